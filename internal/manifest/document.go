package manifest

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

// A Document is one YAML document of a file. Joining each one's Separator and Text gives the file back.
type Document struct {
	File string
	// Separator is the line "---" before it, if any, and Line the number of the first line of Text.
	Separator, Text []byte
	Line            int
}

// A document may start on the line of its separator, as in "--- {kind: Secret}".
var separator = regexp.MustCompile(`(?m)^---(?:[ \t]*(?:#.*)?\r?(?:\n|\z)|[ \t]+)`)

// Documents splits the file.
func (f File) Documents() []Document {
	var all []Document
	next, start := Document{File: f.Name, Line: 1}, 0
	for _, at := range separator.FindAllIndex(f.Text, -1) {
		next.Text = f.Text[start:at[0]]
		all = append(all, next)
		next.Separator, next.Line = f.Text[at[0]:at[1]], next.Line+bytes.Count(f.Text[start:at[1]], []byte("\n"))
		start = at[1]
	}
	next.Text = f.Text[start:]
	return append(all, next)
}

// Decode returns the document's value as the API server would get it. It is nil if there are only comments.
func (d Document) Decode() (any, error) {
	toJSON := yaml.YAMLToJSONStrict
	if bytes.Contains(d.Text, []byte("<<:")) {
		// The strict reader takes a key that overrides a merged one for a duplicate.
		toJSON = yaml.YAMLToJSON
	}
	text, err := toJSON(d.Text)
	var value any
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	if err != nil {
		return nil, d.Explain(err)
	}
	return value, nil
}

var (
	// The parser's own complaints are fixed sentences. Those of its later stages quote the text.
	syntaxError = regexp.MustCompile(`^yaml: (?:line (\d+): )?((?:did not find|could not find|found|mapping (?:values|keys)|block sequence|control characters|invalid \w+ UTF-8|exceeded max|document contains) .*)$`)
	repeatedKey = regexp.MustCompile(`line (\d+): key .* already set`)
)

// Explain turns a YAML library's error into one that has the file and its line, and none of the document's text.
func (d Document) Explain(err error) error {
	line, cause := "1", "a value of this document is not valid YAML; put quotes around those that start with one of { [ ! & * ."
	if m := syntaxError.FindStringSubmatch(err.Error()); m != nil {
		line, cause = m[1], m[2]
	} else if m := repeatedKey.FindStringSubmatch(err.Error()); m != nil {
		line, cause = m[1], "the key is repeated; keep one"
	} else if strings.Contains(err.Error(), "unknown anchor") {
		cause = "this document has an alias with no anchor; put quotes around a value that starts with *"
	}
	offset, _ := strconv.Atoi(line) // The parser gives no number for the first line.
	return fmt.Errorf("%s:%d: %s", d.File, d.Line+max(offset, 1)-1, cause)
}
