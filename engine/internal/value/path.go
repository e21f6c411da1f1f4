package value

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/kind"
)

func join(path, step string) string {
	if path == "" {
		return step
	}
	return path + "." + step
}

// Get returns what is at path, or a null. A number picks an item of a set too.
func Get(v cty.Value, path string) cty.Value {
	for step := range strings.SplitSeq(path, ".") {
		v = child(v, step)
	}
	return v
}

// At is Get for a provider's path.
func At(v cty.Value, path cty.Path) cty.Value {
	for _, step := range path {
		if !v.IsKnown() {
			return v
		}
		v = child(v, Dotted(cty.Path{step}))
	}
	return v
}

func child(v cty.Value, step string) cty.Value {
	none := cty.NullVal(cty.DynamicPseudoType)
	if !present(v) {
		return none
	}
	switch ty := v.Type(); {
	case ty.IsObjectType() && ty.HasAttribute(step):
		return v.GetAttr(step)
	case ty.IsMapType() && v.HasIndex(cty.StringVal(step)).True():
		return v.Index(cty.StringVal(step))
	case ty.IsListType() || ty.IsSetType() || ty.IsTupleType():
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < v.LengthInt() {
			return v.AsValueSlice()[i]
		}
	}
	return none
}

// Set returns v with the field at path changed. It changes nothing if the
// object that holds the field is absent, or is inside a set or map.
func Set(v cty.Value, path string, to cty.Value) cty.Value {
	step, rest, nested := strings.Cut(path, ".")
	if !present(v) {
		return v
	}
	switch ty := v.Type(); {
	case ty.IsObjectType() && ty.HasAttribute(step):
		attributes := v.AsValueMap()
		switch {
		case nested:
			to = Set(attributes[step], rest, to)
		case to.IsNull():
			to = cty.NullVal(ty.AttributeType(step))
		}
		attributes[step] = to
		return cty.ObjectVal(attributes)
	case ty.IsListType() && nested:
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < v.LengthInt() {
			items := v.AsValueSlice()
			items[i] = Set(items[i], rest, to)
			return cty.ListVal(items)
		}
	}
	return v
}

// Walk calls visit with every field of v, parents first, and goes into those for which it returns true.
func Walk(t *kind.Type, v cty.Value, visit func(path string, f *kind.Field, v cty.Value) bool) {
	walk(t, v, "", visit)
}

func walk(t *kind.Type, v cty.Value, path string, visit func(string, *kind.Field, cty.Value) bool) {
	if !present(v) {
		return
	}
	for i := range t.Fields {
		f := &t.Fields[i]
		if inner, at := v.GetAttr(f.Name), join(path, f.Name); visit(at, f, inner) {
			walk(f.Type, inner, at, visit)
		}
	}
	if t.Elem != nil && (t.Elem.Elem != nil || t.Elem.Fields != nil) {
		for step, inner := range steps(v) {
			walk(t.Elem, inner, join(path, step), visit)
		}
	}
}

// steps yields the parts of v, each with the step that leads to it.
func steps(v cty.Value) func(yield func(string, cty.Value) bool) {
	return func(yield func(string, cty.Value) bool) {
		i := 0
		for key, inner := range v.Elements() {
			step := strconv.Itoa(i)
			if v.Type().IsMapType() || v.Type().IsObjectType() {
				step = key.AsString()
			}
			if i++; !yield(step, inner) {
				return
			}
		}
	}
}

// Named returns the path of every field to which v gives a value.
func Named(t *kind.Type, v cty.Value) []string {
	var paths []string
	Walk(t, v, func(path string, f *kind.Field, v cty.Value) bool {
		if !v.IsNull() {
			paths = append(paths, path)
		}
		return f.Type.Shape != kind.ShapeSet
	})
	return paths
}

// Secrets returns each text under a sensitive field of v, by path.
func Secrets(t *kind.Type, v cty.Value) map[string]string {
	found := map[string]string{}
	Walk(t, v, func(path string, f *kind.Field, v cty.Value) bool {
		if f.Is(kind.Sensitive) {
			collectTexts(v, path, found)
		}
		return !f.Is(kind.Sensitive)
	})
	return found
}

// Texts returns every string, number and bool in v that is not empty.
func Texts(v cty.Value) []string {
	found := map[string]string{}
	collectTexts(v, "", found)
	return slices.Collect(maps.Values(found))
}

func collectTexts(v cty.Value, path string, found map[string]string) {
	if text := Text(v); text != "" {
		found[path] = text
	} else if present(v) && v.CanIterateElements() {
		for step, inner := range steps(v) {
			collectTexts(inner, join(path, step), found)
		}
	}
}

// Dotted turns a provider's path into ours.
func Dotted(from cty.Path) string {
	path := ""
	for _, step := range from {
		switch step := step.(type) {
		case cty.GetAttrStep:
			path = join(path, step.Name)
		case cty.IndexStep:
			path = join(path, Text(step.Key))
		}
	}
	return path
}

// APIPath spells a path as the spec does: "defaultPool.size".
func APIPath(t *kind.Type, path string) string {
	spelled, single := "", false
	for path != "" {
		step, rest, _ := strings.Cut(path, ".")
		switch f := t.Field(step); {
		case f != nil && f.Settable():
			spelled, t, single = join(spelled, f.SpecName()), f.Type, f.Is(kind.Single)
		case f != nil:
			spelled, t, single = join(spelled, f.API), f.Type, f.Is(kind.Single)
		case t.Shape == kind.ShapeMap || t.Elem == nil:
			// A key may hold dots itself.
			return spelled + "[" + strconv.Quote(path) + "]"
		case single:
			t = t.Elem
		default:
			spelled, t = spelled+"["+step+"]", t.Elem
		}
		path = rest
	}
	return spelled
}

// Within reports whether path is outer or lies below it.
func Within(path, outer string) bool { return path == outer || strings.HasPrefix(path, outer+".") }
