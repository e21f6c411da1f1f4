package manifest

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	yamlv2 "go.yaml.in/yaml/v2"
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

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// YAML returns the text for a YAML parser, line for line. JSON has two escapes that those lack.
func (d Document) YAML() []byte {
	text := bytes.ReplaceAll(d.Text, []byte("\r\n"), []byte("\n"))
	if !bytes.Contains(text, []byte(`\`)) || !stdjson.Valid(text) {
		return text
	}
	return jsonString.ReplaceAllFunc(text, func(literal []byte) []byte {
		var value string
		_ = stdjson.Unmarshal(literal, &value) // The whole is valid.
		return strconv.AppendQuote(nil, value)
	})
}

// Decode returns the document's value as the API server would get it. It is nil if there are only comments.
func (d Document) Decode() (any, error) {
	toJSON := yaml.YAMLToJSONStrict
	if bytes.Contains(d.Text, []byte("<<:")) {
		// The strict reader takes a key that overrides a merged one for a duplicate.
		toJSON = yaml.YAMLToJSON
	}
	source := d.YAML()
	text, err := toJSON(source)
	var value any
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	if err != nil {
		return nil, d.Explain(err)
	}
	// The reader above stops after one value, and the rest would be lost in silence.
	if stream := yamlv2.NewDecoder(bytes.NewReader(source)); stream.Decode(new(any)) == nil && !errors.Is(stream.Decode(new(any)), io.EOF) {
		return nil, fmt.Errorf("%s:%d: more text follows this document; put a line --- between objects, and end lines with LF or CRLF", d.File, d.Line)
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
	offset = max(offset, 1)
	return fmt.Errorf("%s:%d: %s%s", d.File, d.Line+offset-1, cause, d.hint(offset))
}

// hint names what text that was copied from a page brings along, if the line or one beside it has that.
func (d Document) hint(line int) string {
	lines := strings.Split(string(d.Text), "\n")
	for _, text := range lines[min(max(line-2, 0), len(lines)):min(line+1, len(lines))] {
		switch indent := text[:len(text)-len(strings.TrimLeft(text, " \t"))]; {
		case strings.HasPrefix(text, "```"):
			return "; remove the Markdown fence"
		case strings.Contains(indent, "\t"):
			return "; indent with spaces, not tabs"
		case strings.Contains(text, "\u00a0"):
			return "; replace the no-break spaces with plain ones"
		}
	}
	return ""
}
