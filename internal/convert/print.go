package convert

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A layout is how a document was written, so that its diff shows only what changed.
type layout struct {
	separator           []byte
	indent              int
	json, crlf, compact bool
	comments            []string
}

// blank stands in for an empty line, which the YAML library would drop.
const blank = "#terrakind:blank"

var (
	firstIndent = regexp.MustCompile(`(?m)^\w+:.*\n( +)\w`)
	blankLine   = regexp.MustCompile(`(?m)^ *` + blank + `$`)
)

// layoutOf also marks the empty lines in the tree.
func layoutOf(d document) layout {
	l := layout{separator: d.Separator, indent: 2, json: json.Valid(d.Text), crlf: bytes.Contains(d.Text, []byte("\r\n"))}
	if m := firstIndent.FindSubmatch(d.Text); m != nil {
		l.indent = len(m[1])
	}
	lines := bytes.Split(d.Text, []byte("\n"))
	walk(d.tree, func(n *yaml.Node) {
		l.comments = slices.AppendSeq(l.comments, strings.Lines(joined(n.HeadComment, n.LineComment, n.FootComment)))
		if n.Style&yaml.FlowStyle != 0 {
			return
		}
		for key, value := range pairs(n) {
			l.compact = l.compact || isList(value) && value.Style == 0 && value.Column == key.Column
		}
	})
	walk(d.root(), func(n *yaml.Node) {
		for i, child := range n.Content {
			if n.Style&yaml.FlowStyle != 0 || i == 0 || isMapping(n) && i%2 == 1 {
				continue
			}
			above := child.Line - 2 - len(slices.Collect(strings.Lines(child.HeadComment)))
			if above >= 0 && above < len(lines) && len(bytes.TrimSpace(lines[above])) == 0 {
				child.HeadComment = joined(blank, child.HeadComment)
			}
		}
	})
	return l
}

// print writes a converted document, and the objects that it gained.
func (l layout) print(tree *yaml.Node, added []*yaml.Node) ([]byte, error) {
	root := tree.Content[0]
	if len(added) > 0 && l.json && get(root, "items") == nil {
		// A JSON file holds one value.
		wrapped := mapping("apiVersion", "v1", "kind", "List")
		set(wrapped, "items", list(root))
		root, tree.Content[0] = wrapped, wrapped
	}
	if all := get(root, "items"); isList(all) {
		all.Content, added = append(all.Content, added...), nil
	}
	var out bytes.Buffer
	var err error
	if l.json {
		err = json.Indent(&out, append(appendJSON(nil, root), '\n'), "", "  ")
	} else {
		err = l.printYAML(&out, append([]*yaml.Node{tree}, added...))
	}
	if err != nil {
		return nil, err
	}
	text := blankLine.ReplaceAll(out.Bytes(), nil)
	if len(l.separator) > 0 && !bytes.HasSuffix(l.separator, []byte("\n")) {
		l.separator, text = []byte("---"), append([]byte("\n"), text...)
	}
	if l.crlf {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return slices.Concat(l.separator, text), nil
}

func (l layout) printYAML(out *bytes.Buffer, trees []*yaml.Node) error {
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(l.indent)
	if l.compact {
		encoder.CompactSeqIndent()
	}
	for _, tree := range trees {
		walk(tree, func(n *yaml.Node) {
			// The library adds lines to folded text that has indented ones, and quotes an empty value in braces.
			if n.Style&yaml.FoldedStyle != 0 {
				n.Style = yaml.LiteralStyle
			}
			if n.Kind == yaml.ScalarNode && isNull(n) {
				n.Value = "null"
			}
		})
		if err := encoder.Encode(tree); err != nil {
			return err
		}
	}
	if err := encoder.Close(); err != nil {
		return err
	}
	// A comment inside a block that is gone has no place left, so it ends the document.
	printed := map[string]bool{}
	for line := range strings.Lines(out.String()) {
		for at := range line {
			if line[at] == '#' {
				printed[strings.TrimSpace(line[at:])] = true
			}
		}
	}
	for _, comment := range l.comments {
		if comment = strings.TrimSpace(comment); comment != "" && !printed[comment] {
			out.WriteString(comment + "\n")
		}
	}
	return nil
}

// appendJSON keeps the keys' order and the numbers' digits, which decoding would lose.
func appendJSON(out []byte, n *yaml.Node) []byte {
	if n.Kind == yaml.ScalarNode {
		if n.ShortTag() != "!!str" {
			return append(out, n.Value...)
		}
		quoted := bytes.NewBuffer(out)
		encoder := json.NewEncoder(quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(n.Value) // A string always encodes.
		return bytes.TrimSuffix(quoted.Bytes(), []byte("\n"))
	}
	brackets, separators := "[]", ",,"
	if isMapping(n) {
		brackets, separators = "{}", ",:"
	}
	out = append(out, brackets[0])
	for i, child := range n.Content {
		if i > 0 {
			out = append(out, separators[i%2])
		}
		out = appendJSON(out, child)
	}
	return append(out, brackets[1])
}
