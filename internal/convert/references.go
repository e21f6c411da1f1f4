package convert

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator"
)

// neighbours are the other resources of the input. A reference does not say
// its target's kind, and they show which one is meant where ours would differ.
type neighbours struct {
	all []*neighbour
	// index has them by "name" and by "label=value".
	index   map[string][]*neighbour
	renamed renames
}

type neighbour struct {
	object *yaml.Node
	kind   *generator.APIKind
}

func newNeighbours() *neighbours { return &neighbours{index: map[string][]*neighbour{}} }

// meet adds an object, if it is a managed resource that can be converted.
func (c *Converter) meet(ctx context.Context, known *neighbours, object *yaml.Node) error {
	from, foreign := c.originOf(identify(object).GroupVersionKind)
	if !foreign || IsConfig(from.kind) {
		return nil
	}
	if err := from.load(ctx); err != nil || from.ours() == nil {
		return err
	}
	n := &neighbour{object: object, kind: from.ours()}
	known.all = append(known.all, n)
	name := text(object, "metadata", "name")
	known.index[name] = append(known.index[name], n)
	for key, value := range pairs(get(object, "metadata", "labels")) {
		label := key.Value + "=" + value.Value
		known.index[label] = append(known.index[label], n)
	}
	return nil
}

// meant returns the neighbours that a ref or a selector could mean.
func (r *resource) meant(ref *yaml.Node) []*neighbour {
	var found []*neighbour
	if name := text(ref, "name"); name != "" {
		found = r.known.index[name]
	} else if r.composed && isTrue(get(ref, "matchControllerRef")) {
		found = r.known.all
	}
	labels := get(ref, "matchLabels")
	for key, value := range pairs(labels) {
		if having := r.known.index[key.Value+"="+value.Value]; found == nil || len(having) < len(found) {
			found = having
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(n *neighbour) bool {
		for key, value := range pairs(labels) {
			if text(n.object, "metadata", "labels", key.Value) != value.Value {
				return true
			}
		}
		return n.object == r.object
	})
}

var referenceKeys = map[role][]string{
	asRef:      {"name", "namespace", "policy"},
	asSelector: {"matchLabels", "matchControllerRef", "namespace", "policy"},
}

func (r *resource) reference(n *yaml.Node, s slot, name string) {
	refs := []*yaml.Node{n}
	switch many := s.role == asRef && s.Type.IsList(); {
	case many && isList(n):
		refs = n.Content
	case many:
		refs[0] = clone(n)
		*n = *list(refs[0])
	case isList(n) && len(n.Content) == 1:
		replace(n, n.Content[0])
	}
	for _, ref := range refs {
		if !isMapping(ref) {
			r.problem(ref, "%s must be an object", name)
			continue
		}
		for key := range pairs(ref) {
			if !slices.Contains(referenceKeys[s.role], key.Value) {
				r.problem(key, "%s has no field %s; it takes %s", name, key.Value, strings.Join(referenceKeys[s.role], ", "))
			}
		}
		if other := text(ref, "namespace"); other != "" && other != r.namespace {
			r.note(ref, "%s looks in the namespace %s; annotate the target with terrakind.io/share-with", name, other)
		}
		kind := r.chooseKind(ref, s)
		if s.role == asRef && text(ref, "policy", "resolution") != "Optional" {
			r.targets = append(r.targets, Identity{
				GroupVersionKind: schema.GroupVersionKind{Group: kind.Group, Version: version, Kind: kind.Name},
				Namespace:        cmp.Or(text(ref, "namespace"), r.namespace), Name: text(ref, "name"),
			})
		}
	}
}

// valueAndReference is for an argument that has both. upjet keeps the value, and we follow the reference.
func (r *resource) valueAndReference(block *yaml.Node, f *generator.APIField, path string) {
	value := get(block, f.API)
	switch {
	case f.Reference == nil || value == nil || cmp.Or(get(block, f.Reference.Ref), get(block, f.Reference.Selector)) == nil:
	case r.live:
		remove(block, f.API) // The old provider resolved it.
	default:
		r.note(value, "spec.%s.%s has a value and a reference, and now the reference counts; remove the one that should not", path, f.API)
	}
}

// chooseKind returns the target's kind, and names it if the input shows that it is not our default.
func (r *resource) chooseKind(ref *yaml.Node, s slot) *generator.APIKind {
	meant := r.meant(ref)
	for i, t := range s.Reference.Targets {
		if slices.ContainsFunc(meant, func(n *neighbour) bool { return n.kind == t.Kind }) {
			if i > 0 {
				set(ref, "kind", scalar(t.Kind.Name))
			}
			return t.Kind
		}
	}
	return s.Reference.Targets[0].Kind
}

// missingReference is for a ref or a selector on an argument that has none in our API.
func (r *resource) missingReference(block, key *yaml.Node, s slot, path string) {
	name, ref := "spec."+path+"."+key.Value, get(block, key.Value)
	if !isNull(get(block, s.API)) {
		r.note(key, "%s is left out: our kind has no such reference, and %s has its value", name, s.API)
		remove(block, key.Value)
		return
	}
	field, inForProvider := strings.CutPrefix(path+"."+s.API, "forProvider.")
	var sources []*neighbour
	for _, n := range r.meant(ref) {
		if supplies(n.kind, s.APIField) != nil && text(n.object, "metadata", "name") != "" {
			sources = append(sources, n)
		}
	}
	if len(sources) != 1 || !inForProvider || r.composed || s.Type.IsList() {
		r.problem(key, "%s: our kind has no reference on %s; give the value itself, or take it from the other resource with spec.values", name, s.API)
		return
	}
	from := sources[0].kind
	value := mapping("field", field, "expression", "target."+supplies(from, s.APIField).API)
	setAfter(value, "field", "from", mapping())
	set(get(value, "from"), "target", mapping("apiVersion", from.Group+"/"+version, "kind", from.Name, "name", text(sources[0].object, "metadata", "name")))
	if get(r.spec, "values") == nil {
		set(r.spec, "values", list())
	}
	values := get(r.spec, "values")
	values.Content = append(values.Content, value)
	remove(block, key.Value)
	r.note(key, "%s is now an entry of spec.values that reads a %s; check its expression", name, from.Name)
}

// supplies returns the attribute of a kind that an argument plainly asks for:
// one of its own name, or the arn of a Role for roleArn.
func supplies(k *generator.APIKind, argument *generator.APIField) *generator.APIField {
	word := attribute.FindString(argument.Name)
	f := k.APIType().Field(argument.Name)
	if noun := target(argument.API); word == argument.Name {
		return nil
	} else if f == nil && word != "" && (strings.HasSuffix(noun, strings.ToLower(k.Name)) || strings.HasSuffix(strings.ToLower(k.Name), noun)) {
		f = k.APIType().Field(word)
	}
	if f == nil || !f.InStatus() || f.Type.Shape != kind.ShapeString || argument.Type.Shape != kind.ShapeString {
		return nil
	}
	return f
}
