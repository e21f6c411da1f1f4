package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/infer"
)

// trail returns the fields along a dotted Terraform path without indexes.
func (t *Type) trail(path string) ([]*Field, error) {
	var trail []*Field
	for name := range strings.SplitSeq(path, ".") {
		f, err := t.Object().member(name)
		if err != nil {
			return nil, err
		}
		trail, t = append(trail, f), f.Type
	}
	return trail, nil
}

// find returns the field at a dotted Terraform path without indexes.
func (t *Type) find(path string) (*Field, error) {
	trail, err := t.trail(path)
	if err != nil {
		return nil, err
	}
	return trail[len(trail)-1], nil
}

// argument is like find, for a field that the spec gives in its own right. It also returns the object around it.
func (t *Type) argument(path string) (parent *Type, f *Field, err error) {
	trail, err := t.trail(path)
	if err != nil {
		return nil, nil, err
	}
	for _, f = range trail {
		switch {
		case t == nil:
			return nil, nil, fmt.Errorf("%s is inside a sensitive or free-form field", f.Name)
		case !f.InSpec():
			return nil, nil, fmt.Errorf("%s is not in the spec", f.Name)
		}
		parent, t = t, f.Nested()
	}
	return parent, f, nil
}

func (t *Type) member(name string) (*Field, error) {
	if t == nil {
		return nil, fmt.Errorf("there is no field %q: what comes before it has no fields", name)
	}
	if f := t.Field(name); f != nil {
		return f, nil
	}
	names := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		names[i] = f.Name
	}
	return nil, fmt.Errorf("there is no field %q%s", name, suggest(name, names))
}

// suggest names the candidate that a mistyped name most likely meant, if any is close.
func suggest(name string, candidates []string) string {
	name = strings.ToLower(name)
	best, least := "", max(len(name)/4, 2)+1
	for _, candidate := range slices.Sorted(slices.Values(candidates)) {
		d := levenshtein.Distance(name, candidate, nil)
		switch {
		case candidate == infer.DataPrefix+name:
			d = 0
		case d == 2 && sameLetters(name, candidate):
			d = 1
		}
		if d < least {
			best, least = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(" (did you mean %q?)", best)
}

// sameLetters tells a swap of two letters, which is one slip, from two wrong ones.
func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}

// A location is one value of a resource.
type location struct {
	// path is a Crossplane field path in API names.
	path     string
	typ      *Type
	inStatus bool
}

// locate follows a dotted Terraform path in which a number picks a list item.
func (t *Type) locate(path string) (location, error) {
	at := location{typ: t, inStatus: true}
	single := false
	for step := range strings.SplitSeq(path, ".") {
		_, notIndex := strconv.ParseUint(step, 10, 31)
		switch {
		case at.typ.IsList() && notIndex == nil:
			if !single {
				at.path += "[" + step + "]"
			}
			at.typ, single = at.typ.Elem, false
			continue
		case at.typ.Shape == kind.ShapeObject && step == "0" && at.typ.Field(step) == nil:
			// A released path still leads through what was then a list of one.
			continue
		case at.typ.IsList() && !single:
			return at, fmt.Errorf("%q follows a list: pick an item first, as in \"0.%s\"", step, step)
		case at.typ.Shape == kind.ShapeMap:
			at.path, at.typ = at.path+"."+step, at.typ.Elem
			continue
		}
		f, err := at.typ.Object().member(step)
		if err != nil {
			return at, err
		}
		at = location{strings.TrimPrefix(at.path+"."+f.API, "."), f.Type, at.inStatus && f.InStatus() && (!f.Is(kind.Concealed) || f.Superseded)}
		single = f.Is(kind.Single)
	}
	return at, nil
}

// observed locates a string, number or bool that the status shows.
func (t *Type) observed(path string) (location, error) {
	at, err := t.locate(path)
	switch {
	case err != nil:
		return at, err
	case !at.inStatus:
		return at, fmt.Errorf("%s is sensitive, concealed or omitted, so the status does not have it", path)
	case at.typ.Shape != kind.ShapeString && at.typ.Shape != kind.ShapeNumber && at.typ.Shape != kind.ShapeBool:
		return at, fmt.Errorf("%s is not a string, number or bool", path)
	}
	return at, nil
}

// objects calls visit for every object in t, parents first.
func (t *Type) objects(visit func(*Type)) {
	switch {
	case t == nil:
	case t.Shape == kind.ShapeObject:
		visit(t)
		for _, f := range t.Fields {
			f.Type.objects(visit)
		}
	default:
		t.Elem.objects(visit)
		for _, item := range t.Items {
			item.objects(visit)
		}
	}
}
