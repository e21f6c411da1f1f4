package state

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

// Each released format keeps a sample in testdata, which is never edited.
func TestReleasedFormatOpensWhole(t *testing.T) {
	sample, err := os.ReadFile("testdata/format-1.json")
	if err != nil {
		t.Fatal(err)
	}
	record, err := decode(map[string][]byte{"format": []byte("1"), "record.json": sample})
	if err != nil {
		t.Fatal(err)
	}
	data, err := encode(record)
	if err != nil {
		t.Fatal(err)
	}
	var want, got map[string]any
	if json.Unmarshal(sample, &want) != nil || json.Unmarshal(data["record.json"], &got) != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("it is written back as %s", data["record.json"])
	}
	if !bytes.Contains(record.Attributes, []byte("9007199254740993")) {
		t.Errorf("a number was rounded: %s", record.Attributes)
	}
}

func TestLargeRecordFitsASecret(t *testing.T) {
	want := lifecycle.Record{State: lifecycle.State{Attributes: json.RawMessage(`"` + strings.Repeat("policy ", 1<<20) + `"`)}}
	data, err := encode(want)
	if err != nil || len(data[plainKey])+len(data[gzipKey]) > 1<<20 {
		t.Fatalf("%d and %d bytes, %v", len(data[plainKey]), len(data[gzipKey]), err)
	}
	if got, err := decode(data); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("it came back changed: %v", err)
	}
}

func TestUnreadableRecordIsRefusedAndNotQuoted(t *testing.T) {
	for want, data := range map[string]map[string][]byte{
		`it has format "2"`: {formatKey: []byte("2"), plainKey: []byte(`{}`)},
		`it has format ""`:  nil,
		"is damaged":        {formatKey: []byte(format), plainKey: []byte(`{"name": hunter2`)},
		"restore it":        {formatKey: []byte(format), gzipKey: []byte("hunter2")},
	} {
		if _, err := decode(data); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
