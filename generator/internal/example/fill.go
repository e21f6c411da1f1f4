package example

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/internal/model"
)

// A filler completes the arguments of one instance, and checks those that the config gave.
type filler struct {
	*manifest
	instance
}

func (f filler) fault(path, format string, args ...any) {
	f.faults[fmt.Sprintf("%s: Example: %s: %s", f.kind.Resource, strings.TrimPrefix(path, "."), fmt.Sprintf(format, args...))] = true
}

// keys are the names under which the spec can give a field.
func keys(field *model.Field) []string {
	if r := field.Reference; r != nil {
		return []string{field.API, r.Ref, r.Selector}
	}
	return []string{field.SpecName()}
}

var referenceKey = regexp.MustCompile(`(Refs?|Selector)$`)

func (f filler) object(obj *model.Type, given object, path string) object {
	values := object{}
	maps.Copy(values, given)
	has := func(field *model.Field) bool {
		return slices.ContainsFunc(keys(field), func(key string) bool { _, ok := values[key]; return ok })
	}
	for _, field := range obj.Fields {
		if r := field.Reference; r != nil && f.subset && !offers(r, values[r.Ref]) {
			delete(values, r.Ref)
		}
		if field.InSpec() && field.Is(kind.Required) && (field.Default == "" || field.Reference != nil) && !has(field) {
			f.invent(values, field)
		}
	}
	for _, group := range obj.AtLeastOne {
		if !slices.ContainsFunc(group, func(field *model.Field) bool { return has(field) || field.Default != "" }) {
			f.invent(values, simplest(group))
		}
	}
	maps.DeleteFunc(values, func(_ string, value any) bool { return value == nil })

	known := map[string]bool{"autoGeneratePassword": obj == f.kind.APIType() && f.kind.GeneratedPassword != ""}
	for _, field := range obj.Fields {
		if field.InSpec() {
			for _, key := range keys(field) {
				known[key] = true
			}
			f.field(values, field, path)
		}
	}
	for key := range values {
		switch {
		case known[key]:
		case f.subset && referenceKey.MatchString(key):
			delete(values, key)
		default:
			f.fault(path+"."+key, "the spec has no such field")
		}
	}
	return values
}

// offers reports whether r has the targets that a ref, or a list of them, asks for.
func offers(r *model.Reference, value any) bool {
	if items, ok := value.([]any); ok {
		return !slices.ContainsFunc(items, func(item any) bool { return !offers(r, item) })
	}
	ref, ok := value.(object)
	return !ok || chosen(r, ref) != nil
}

// chosen returns the kind that a ref points at, or nil.
func chosen(r *model.Reference, ref object) *model.Kind {
	for _, t := range r.Targets {
		if ref["kind"] == nil && !r.NeedsKind || ref["kind"] == t.Kind.Name && r.IsChoice() {
			return t.Kind
		}
	}
	return nil
}

// simplest picks the field of a group that needs the least else.
func simplest(group []*model.Field) *model.Field {
	if i := slices.IndexFunc(group, func(f *model.Field) bool { return f.Type.Object() == nil && !f.Deprecated }); i >= 0 {
		return group[i]
	}
	return group[0]
}

// invent gives a field a value that field will then complete.
func (f filler) invent(values object, field *model.Field) {
	var value any
	key, many := field.SpecName(), false
	switch r := field.Reference; {
	case r != nil && r.Targets[0].Kind != f.kind:
		ref := object{"name": defaultName}
		if r.NeedsKind {
			ref["kind"] = r.Targets[0].Kind.Name
		}
		key, value, many = r.Ref, ref, field.Type.IsList()
	case field.Is(kind.Sensitive):
		ref := object{"name": defaultName + "-" + strings.ToLower(f.kind.Name)}
		if field.SecretForm() != model.WholeSecret {
			ref["key"] = field.API
		}
		if field.Type.Shape == kind.ShapeString {
			ref["generate"] = true
		}
		value, many = ref, field.SecretForm() == model.SecretKeys
	default:
		value = placeholder(field, field.Shown())
	}
	if many {
		value = []any{value}
	}
	values[key] = value
}

func placeholder(field *model.Field, t *model.Type) any {
	switch t.Shape {
	case kind.ShapeNumber:
		return 1.0
	case kind.ShapeBool:
		return false
	case kind.ShapeObject:
		return object{}
	case kind.ShapeMap:
		return object{defaultName: placeholder(field, t.Elem)}
	case kind.ShapeList, kind.ShapeSet:
		return slices.Repeat([]any{placeholder(field, t.Elem)}, int(min(max(field.MinItems, 1), 10)))
	case kind.ShapeTuple:
		items := []any{}
		for _, item := range t.Items {
			items = append(items, placeholder(field, item))
		}
		return items
	default:
		if len(field.Allowed.Values) > 0 {
			return field.Allowed.Values[0]
		}
		return defaultName
	}
}

// field completes what values has for a field, and notes what that refers to.
func (f filler) field(values object, field *model.Field, path string) {
	if value, ok := values[field.SpecName()]; ok {
		if field.Is(kind.Sensitive) {
			f.refs(value, field.SecretForm() == model.SecretKeys, path+"."+field.SpecName(), func(ref object, name string) { f.secret(field, ref, name) })
		} else {
			values[field.API] = f.value(field.Shown(), value, path+"."+field.API)
		}
	}
	if r := field.Reference; r != nil && values[r.Ref] != nil {
		f.refs(values[r.Ref], field.Type.IsList(), path+"."+r.Ref, func(ref object, name string) { f.target(r, ref, name, path+"."+r.Ref) })
	}
}

// refs visits one object with a name, or a list of them.
func (f filler) refs(value any, many bool, path string, visit func(ref object, name string)) {
	items, isList := value.([]any)
	if isList != many {
		f.fault(path, "it takes a list only if the argument is one")
		return
	}
	if !many {
		items = []any{value}
	}
	for _, item := range items {
		ref, _ := item.(object)
		if name, ok := ref["name"].(string); ok {
			visit(ref, name)
		} else {
			f.fault(path, "a reference needs a name")
		}
	}
}

func (f filler) target(r *model.Reference, ref object, name, path string) {
	target := chosen(r, ref)
	if target == nil {
		if ref["kind"] == nil {
			f.fault(path, "it needs a kind, such as %s", r.Targets[0].Kind.Name)
		} else {
			f.fault(path, "it cannot choose the kind %v", ref["kind"])
		}
		return
	}
	if _, ok := target.Variants[name]; !ok && name != defaultName {
		f.fault(path, "%s has no ExampleVariants[%q]", target.Resource, name)
		return
	}
	f.need(instance{target, name})
}

// secret adds the Secret that ref names, unless the provider generates it.
func (f filler) secret(field *model.Field, ref object, name string) {
	if ref["generate"] == true {
		return
	}
	if f.secrets[name] == nil {
		f.secrets[name] = object{}
	}
	key, ok := ref["key"].(string)
	if !ok {
		key = defaultName
	}
	f.secrets[name][key] = defaultName
	if field.SecretForm() == model.SecretKey && field.Type.Shape != kind.ShapeString {
		text, _ := json.Marshal(placeholder(field, field.Shown())) // A placeholder always encodes.
		f.secrets[name][key] = string(text)
	}
}

// value returns a completed copy of a value of type t.
func (f filler) value(t *model.Type, value any, path string) any {
	fits := t.Shape == kind.ShapeDynamic
	switch v := value.(type) {
	case object:
		if t.Shape == kind.ShapeObject {
			return f.object(t, v, path)
		}
		if t.Shape == kind.ShapeMap {
			entries := object{}
			for _, key := range slices.Sorted(maps.Keys(v)) {
				entries[key] = f.value(t.Elem, v[key], path+"."+key)
			}
			return entries
		}
	case []any:
		if t.IsList() {
			items := make([]any, len(v))
			for i := range v {
				items[i] = f.value(t.Elem, v[i], fmt.Sprintf("%s[%d]", path, i))
			}
			return items
		}
		fits = fits || t.Shape == kind.ShapeTuple
	case string:
		fits = fits || t.Shape == kind.ShapeString
	case float64:
		fits = fits || t.Shape == kind.ShapeNumber
	case bool:
		fits = fits || t.Shape == kind.ShapeBool
	}
	if !fits {
		f.fault(path, "it must be %s", shapeNames[t.Shape])
	}
	return value
}

var shapeNames = map[kind.Shape]string{
	kind.ShapeString: "a string", kind.ShapeNumber: "a number", kind.ShapeBool: "true or false",
	kind.ShapeList: "a list", kind.ShapeSet: "a list", kind.ShapeTuple: "a list",
	kind.ShapeMap: "a map", kind.ShapeObject: "an object",
}
