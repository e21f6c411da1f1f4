package convert

import (
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// These edit YAML trees. Those that read take nil, or a node of another kind, for an empty mapping.

func isMapping(n *yaml.Node) bool { return n != nil && n.Kind == yaml.MappingNode }
func isList(n *yaml.Node) bool    { return n != nil && n.Kind == yaml.SequenceNode }
func isNull(n *yaml.Node) bool    { return n == nil || n.ShortTag() == "!!null" }

func indexOf(n *yaml.Node, key string) int {
	for i := 0; isMapping(n) && i < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return i
		}
	}
	return -1
}

func get(n *yaml.Node, path ...string) *yaml.Node {
	for _, key := range path {
		at := indexOf(n, key)
		if at < 0 {
			return nil
		}
		n = n.Content[at+1]
	}
	return n
}

func text(n *yaml.Node, path ...string) string {
	if n = get(n, path...); isNull(n) {
		return ""
	}
	return n.Value
}

// isTrue reads a boolean as Kubernetes does, for which yes and on are true too.
func isTrue(n *yaml.Node) bool {
	var value bool
	return n != nil && n.Decode(&value) == nil && value
}

func items(n *yaml.Node, path ...string) []*yaml.Node {
	if n = get(n, path...); isList(n) {
		return n.Content
	}
	return nil
}

// pairs yields a mapping's keys and values as they were when it was called.
func pairs(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if !isMapping(n) {
			return
		}
		for pair := range slices.Chunk(slices.Clone(n.Content), 2) {
			if !yield(pair[0], pair[1]) {
				return
			}
		}
	}
}

// scalar returns a node for a string or a boolean, with the quotes that it needs.
func scalar[T string | bool](value T) *yaml.Node {
	n := &yaml.Node{}
	_ = n.Encode(value) // Neither can fail.
	return n
}

func list(content ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq", Content: content}
}

// mapping returns a mapping of strings, from keys and values in turn.
func mapping(strings ...string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map"}
	for _, s := range strings {
		n.Content = append(n.Content, scalar(s))
	}
	return n
}

// replace gives a node another's content, and keeps the comments of both.
func replace(n, with *yaml.Node) {
	old := *n
	*n = *with
	n.Line, n.Column = old.Line, old.Column
	n.HeadComment, n.FootComment = joined(old.HeadComment, n.HeadComment), joined(n.FootComment, old.FootComment)
	n.LineComment = strings.TrimSpace(old.LineComment + " " + n.LineComment)
}

func joined(comments ...string) string { return strings.Trim(strings.Join(comments, "\n"), "\n") }

// set adds the key at the end, or replaces its value.
func set(n *yaml.Node, key string, value *yaml.Node) {
	if old := get(n, key); old != nil {
		replace(old, value)
		return
	}
	insert(n, len(n.Content), key, value)
}

func insert(n *yaml.Node, at int, key string, value *yaml.Node) {
	name := scalar(key)
	name.Line = max(value.Line, n.Line)
	value.Line = name.Line
	n.Content = slices.Insert(n.Content, at, name, value)
}

// setAfter is set, but puts a new key right after another, or else first.
func setAfter(n *yaml.Node, after, key string, value *yaml.Node) {
	switch at := indexOf(n, after); {
	case get(n, key) != nil:
		set(n, key, value)
	case at < 0:
		insert(n, 0, key, value)
	default:
		insert(n, at+2, key, value)
	}
}

// ensure returns the mapping at the path, and makes it where there is none.
func ensure(n *yaml.Node, path ...string) *yaml.Node {
	for _, key := range path {
		if !isMapping(get(n, key)) {
			set(n, key, mapping())
		}
		n = get(n, key)
	}
	return n
}

// remove takes a key out and returns its value. The comments above and below it stay.
func remove(n *yaml.Node, key string) *yaml.Node {
	at := indexOf(n, key)
	if at < 0 {
		return nil
	}
	name, value := n.Content[at], n.Content[at+1]
	n.Content = slices.Delete(n.Content, at, at+2)
	comments := joined(name.HeadComment, name.LineComment, value.LineComment, name.FootComment)
	if value.LineComment = ""; at < len(n.Content) {
		n.Content[at].HeadComment = joined(comments, n.Content[at].HeadComment)
	} else if at > 0 {
		n.Content[at-2].FootComment = joined(n.Content[at-2].FootComment, comments)
	}
	return value
}

// move takes a key, with its comments, to the end of another mapping.
func move(from *yaml.Node, key string, to *yaml.Node, name string) {
	if at := indexOf(from, key); at >= 0 {
		pair := slices.Clone(from.Content[at : at+2])
		pair[0].Value = name
		from.Content = slices.Delete(from.Content, at, at+2)
		to.Content = append(to.Content, pair...)
	}
}

// clone copies a tree, and writes its aliases and merge keys out. Otherwise
// converting one place would change another that shares its anchor.
func clone(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return clone(n.Alias)
	}
	copied := *n
	copied.Anchor, copied.Content = "", nil
	for _, child := range n.Content {
		copied.Content = append(copied.Content, clone(child))
	}
	if at := indexOf(&copied, "<<"); at >= 0 && copied.Content[at].ShortTag() == "!!merge" {
		merge(&copied, at)
	}
	return &copied
}

// merge writes out the merge key at that index. As in kubectl's reader, it overrides the keys before it, and not those after.
func merge(n *yaml.Node, at int) {
	sources, later := []*yaml.Node{n.Content[at+1]}, &yaml.Node{Kind: yaml.MappingNode, Content: slices.Clone(n.Content[at+2:])}
	if isList(sources[0]) {
		sources = sources[0].Content
	}
	n.Content = n.Content[:at]
	slices.Reverse(sources)
	for _, source := range append(sources, later) {
		for key, value := range pairs(source) {
			remove(n, key.Value)
			n.Content = append(n.Content, key, value)
		}
	}
}

func walk(n *yaml.Node, visit func(*yaml.Node)) {
	visit(n)
	for _, child := range n.Content {
		walk(child, visit)
	}
}
