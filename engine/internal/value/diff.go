package value

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/kind"
)

// A Change is one difference between a state and the provider's plan for it.
type Change struct {
	// Path leads to the field, and Key on to one entry if the field is a map.
	Path, Key     string
	Field         *kind.Field
	Before, After cty.Value
}

// Changes describes a plan. It does not decide anything: the provider did.
// What merely follows from other changes is left out, unless there is nothing else.
func Changes(t *kind.Type, before, after cty.Value) []Change {
	all := diffObject(t, before, after, "", nil)
	if causes := slices.DeleteFunc(slices.Clone(all), Change.incidental); len(causes) > 0 {
		return causes
	}
	return all
}

// incidental is true of what the provider will compute, and of the swaps
// between null and empty that its SDK mixes into a plan.
func (c Change) incidental() bool {
	return !c.Field.Is(kind.Required|kind.Optional) || !c.After.IsKnown() || (c.Key == "" && Empty(c.Before) && Empty(c.After))
}

func diffObject(t *kind.Type, before, after cty.Value, path string, changes []Change) []Change {
	for i := range t.Fields {
		f := &t.Fields[i]
		if was, will := attribute(before, f), attribute(after, f); !was.RawEquals(will) {
			changes = diffField(Change{Path: join(path, f.Name), Field: f, Before: was, After: will}, changes)
		}
	}
	return changes
}

func diffField(c Change, changes []Change) []Change {
	t, both := c.Field.Type, present(c.Before) && present(c.After)
	switch {
	case c.Field.Is(kind.Sensitive | kind.Concealed):
	case both && t.Shape == kind.ShapeObject:
		return diffObject(t, c.Before, c.After, c.Path, changes)
	case both && t.Shape == kind.ShapeList && holdsObjects(t) && c.Before.LengthInt() == c.After.LengthInt():
		for key, was := range c.Before.Elements() {
			changes = diffObject(t.Elem, was, c.After.Index(key), join(c.Path, Text(key)), changes)
		}
		return changes
	case t.Shape == kind.ShapeMap && c.After.IsKnown() && (!Empty(c.Before) || !Empty(c.After)):
		return diffMap(c, changes)
	}
	return append(changes, c)
}

func diffMap(c Change, changes []Change) []Change {
	keys := map[string]cty.Value{}
	for _, side := range []cty.Value{c.Before, c.After} {
		if present(side) {
			maps.Copy(keys, side.AsValueMap())
		}
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		was, will := item(c.Field.Type, c.Before, cty.StringVal(key)), item(c.Field.Type, c.After, cty.StringVal(key))
		if !was.RawEquals(will) {
			changes = append(changes, Change{Path: c.Path, Key: key, Field: c.Field, Before: was, After: will})
		}
	}
	return changes
}

// Where spells the changed field as the API does. t is the resource's type.
func (c Change) Where(t *kind.Type) string {
	if c.Key == "" {
		return APIPath(t, c.Path)
	}
	return APIPath(t, join(c.Path, c.Key))
}

// Show returns Before or After as JSON in the API's form, with no secret in it.
func (c Change) Show(v cty.Value) string {
	var shown any
	switch {
	case !v.IsKnown():
		return "(known after apply)"
	case c.Field.Is(kind.Sensitive|kind.Omitted) || (c.Field.Is(kind.Concealed) && !Empty(v)):
		return "(hidden)"
	case c.Key != "":
		shown = ToStatus(c.Field.Type.Elem, v)
	default:
		shown = fieldToStatus(c.Field, v)
	}
	text, err := json.Marshal(shown)
	if err != nil {
		return "(not a finite number)"
	}
	return string(text)
}
