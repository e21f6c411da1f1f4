package infer

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A fieldPattern is "start_of_resource:end_of.path". Both parts match whole
// words. The first is optional, and matches a whole name if it ends in "$". The
// second matches a whole path if it starts with "^".
type fieldPattern struct {
	text, resource, path string
}

// fieldPatterns are keyed by the last word of their path. Of each key the most particular comes first.
type fieldPatterns map[string][]fieldPattern

func parseFieldPatterns(texts []string) fieldPatterns {
	patterns := fieldPatterns{}
	for _, text := range texts {
		p := fieldPattern{text: text, path: text}
		if resource, path, ok := strings.Cut(text, ":"); ok {
			p.resource, p.path = resource, path
		}
		patterns[lastWord(p.path)] = append(patterns[lastWord(p.path)], p)
	}
	for _, rivals := range patterns {
		slices.SortFunc(rivals, func(a, b fieldPattern) int {
			return cmp.Or(len(b.resource)-len(a.resource), len(b.path)-len(a.path), cmp.Compare(a.text, b.text))
		})
	}
	return patterns
}

// lastWord is asked about every field for every table, and strings.LastIndexAny is several times slower.
func lastWord(path string) string {
	i := len(path)
	for i > 0 && path[i-1] != '^' && path[i-1] != '.' && path[i-1] != '_' {
		i--
	}
	return path[i:]
}

func keyPatterns[V any](table map[string]V) fieldPatterns {
	return parseFieldPatterns(slices.Collect(maps.Keys(table)))
}

// match returns the text of the best pattern for a path of the resource, whose name has no prefix.
func (patterns fieldPatterns) match(resource, path string) (string, bool) {
	for _, p := range patterns[lastWord(path)] {
		if endsIn(path, p.path) && p.covers(resource) {
			return p.text, true
		}
	}
	return "", false
}

func (p fieldPattern) covers(resource string) bool {
	return p.resource == "" || startsWith(resource, p.resource)
}

func startsWith(name, start string) bool {
	if whole, ok := strings.CutSuffix(start, "$"); ok {
		return name == whole
	}
	rest, ok := strings.CutPrefix(name, start)
	return ok && (rest == "" || rest[0] == '_')
}

func endsIn(path, end string) bool {
	if whole, ok := strings.CutPrefix(end, "^"); ok {
		return path == whole
	}
	rest, ok := strings.CutSuffix(path, end)
	return ok && (rest == "" || rest[len(rest)-1] == '_' || rest[len(rest)-1] == '.')
}

// A fieldTable gives each field the value of the pattern that matches it best.
type fieldTable[V any] struct {
	patterns fieldPatterns
	values   map[string]V
}

func newFieldTable[V any](values map[string]V) fieldTable[V] {
	return fieldTable[V]{keyPatterns(values), values}
}

func (t fieldTable[V]) lookup(resource, path string) (V, bool) {
	text, ok := t.patterns.match(resource, path)
	return t.values[text], ok
}
