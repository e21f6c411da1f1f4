package tfstate

import (
	"bytes"
	"encoding/json"
)

// FromJSON makes an instance of a resource that was read from a cloud. Its attributes and identity are as in a state file.
func FromJSON(i Instance, attributes, identity []byte) (*Instance, error) {
	for target, text := range map[*map[string]any][]byte{&i.Attributes: attributes, &i.Identity: identity} {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(target); err != nil && len(text) > 0 {
			return nil, err
		}
		dropNulls(*target)
	}
	i.Typed = true
	return &i, nil
}
