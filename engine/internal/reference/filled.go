package reference

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/terrakind/terrakind/engine/internal/value"
)

// Filled remembers which fields of a spec references have filled in, so that removing a reference removes its value.
type Filled struct {
	// Digests has, by path, those of the values that were filled in before.
	Digests map[string]string
	// SetByUser reports whether a manifest gives the field at a path itself.
	SetByUser func(path string) (bool, error)

	now map[string]string
}

func digest(v any) string {
	// A ref that was just chosen is a struct, whose keys would be in another order than when it is read back.
	var plain any
	_ = value.Recode(v, &plain) // It is fit for JSON.
	text, _ := json.Marshal(plain)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:4])
}

// note records that a reference gives the value at a path.
func (f *Filled) note(path string, v any) {
	if v == nil {
		return
	}
	if f.now == nil {
		f.now = map[string]string{}
	}
	f.now[path] = digest(v)
}

// leftBehind reports whether a value is one that a reference gave, and that nobody has asked for since.
func (f *Filled) leftBehind(path string, v any) (bool, error) {
	if v == nil || f.Digests[path] == "" || f.Digests[path] != digest(v) {
		return false, nil
	}
	set, err := f.SetByUser(path)
	return !set, err
}

// Encode returns the Digests for next time as JSON, or "" if there are none.
func (f *Filled) Encode() string {
	if len(f.now) == 0 {
		return ""
	}
	text, _ := json.Marshal(f.now) // Strings always encode.
	return string(text)
}
