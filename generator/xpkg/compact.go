package xpkg

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// appendCRDs adds CRDs to package.yaml in the form that Crossplane parses
// soonest. It parses the whole file on each reconcile, within a minute and on
// half a core, so the usual layout would be too slow for thousands of kinds.
func appendCRDs(ctx context.Context, stream []byte, defs iter.Seq[*extv1.CustomResourceDefinition]) ([]byte, error) {
	for def := range defs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		text, err := json.Marshal(def.Spec)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", def.Name, err)
		}
		var spec any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&spec); err != nil {
			return nil, fmt.Errorf("%s: %w", def.Name, err)
		}
		stream = fmt.Appendf(stream, "---\napiVersion: %s\nkind: %s\nmetadata:\n  name: %s\nspec: ", def.APIVersion, def.Kind, def.Name)
		if stream = append(appendFlow(stream, spec), '\n'); len(stream) > maxStream {
			return nil, errTooLarge
		}
	}
	return stream, nil
}

// appendFlow writes a JSON value as one line of YAML, in which each repeat of a part is an alias.
func appendFlow(out []byte, value any) []byte {
	all := parts{}
	root := all.of(value)
	root.count()
	return root.appendTo(out)
}

// A part is a distinct value. Its text is its pieces, with a child between each two.
type part struct {
	id, uses int
	pieces   []string
	children []*part
	written  bool
}

// parts are keyed by their text, in which ids stand for the children.
type parts map[string]*part

func (all parts) of(value any) *part {
	p := &part{}
	switch v := value.(type) {
	case map[string]any:
		piece := "{"
		for _, key := range slices.Sorted(maps.Keys(v)) {
			p.pieces, p.children = append(p.pieces, piece+quote(key)+": "), append(p.children, all.of(v[key]))
			piece = ","
		}
		p.close("{", "}")
	case []any:
		piece := "["
		for _, item := range v {
			p.pieces, p.children = append(p.pieces, piece), append(p.children, all.of(item))
			piece = ","
		}
		p.close("[", "]")
	case string:
		p.pieces = []string{quote(v)}
	case nil:
		p.pieces = []string{"null"}
	default:
		p.pieces = []string{fmt.Sprint(v)}
	}
	var key []byte
	for i, piece := range p.pieces {
		if key = append(key, piece...); i < len(p.children) {
			key = strconv.AppendInt(key, int64(p.children[i].id), 10)
		}
	}
	if same := all[string(key)]; same != nil {
		return same
	}
	p.id, all[string(key)] = len(all), p
	return p
}

func (p *part) close(opening, closing string) {
	if len(p.children) == 0 {
		closing = opening + closing
	}
	p.pieces = append(p.pieces, closing)
}

// quote uses only escapes that YAML has too, and leaves no character that YAML treats specially.
func quote(text string) string { return strconv.QuoteToASCII(text) }

// count counts the places in which each part would be written, given that its repeats are aliases.
func (p *part) count() {
	if p.uses++; p.uses == 1 {
		for _, child := range p.children {
			child.count()
		}
	}
}

// minAliased is the length below which a scalar is as quick to parse as an alias.
const minAliased = 16

func (p *part) appendTo(out []byte) []byte {
	if p.uses > 1 && (len(p.children) > 0 || len(p.pieces[0]) >= minAliased) {
		if p.written {
			return strconv.AppendInt(append(out, '*'), int64(p.id), 36)
		}
		p.written, out = true, append(strconv.AppendInt(append(out, '&'), int64(p.id), 36), ' ')
	}
	for i, piece := range p.pieces {
		if out = append(out, piece...); i < len(p.children) {
			out = p.children[i].appendTo(out)
		}
	}
	return out
}
