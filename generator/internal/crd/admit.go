package crd

import (
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/internal/model"
)

// maxPolicies bounds managementPolicies, which has six possible values. Without
// a bound the API server prices each search of it at a million steps.
const maxPolicies = 32

// observeOnly is true of a spec that never sends its arguments to the cloud.
const observeOnly = "!self.managementPolicies.exists(p, p in ['*', 'Create', 'Update'])"

// admit adds to the spec's schema the rules about which arguments must and must not be there.
func admit(spec *props, k *model.Kind) {
	edit(spec, "managementPolicies", func(s *props) { s.MaxItems = new(int64(maxPolicies)) })
	block{spec: spec, lookup: k.IsLookup()}.admit(k.APIType())
}

// A block is an object of the arguments that no list or map is around.
type block struct {
	spec *props
	path []string
	// lookup is set if only a value excuses a missing argument: there is no initProvider, and observing needs them all.
	lookup bool
}

func (b block) admit(obj *model.Type) {
	for _, f := range obj.Fields {
		switch {
		case !f.InSpec():
			continue
		case f.Mandatory() && selectable(f):
			b.require([]*model.Field{f}, b.name(f)+isRequired)
		case f.Mandatory():
			b.demand(props{Required: []string{f.SpecName()}}, f)
		}
		inner := block{b.spec, append(slices.Clip(b.path), f.API), b.lookup}
		switch nested := f.Nested(); {
		case nested == nil:
		case f.Shown() == nested && selectable(f):
			inner.admit(nested)
		default:
			if items, needed := required(f.Shown()); needed && f.API != sealed {
				b.demand(props{Properties: map[string]props{f.API: items}}, f)
			}
		}
	}
	for _, group := range obj.AtLeastOne {
		if !slices.ContainsFunc(group, func(f *model.Field) bool { return f.SuppliedLater() || !selectable(f) }) {
			b.require(group, b.name(nil)+needsOneOf+specNames(group))
		}
	}
	for _, group := range obj.AtMostOne {
		b.exclude(slices.DeleteFunc(slices.Clone(group), func(f *model.Field) bool { return !selectable(f) }))
	}
}

// require asks for one of the fields, in forProvider, initProvider or values, wherever forProvider has the block.
func (b block) require(fields []*model.Field, message string) {
	var ways []string
	if len(b.path) > 0 {
		ways = append(ways, "!"+optional("forProvider", b.path)+".hasValue()")
	}
	sides := []string{"forProvider", "initProvider"}
	if b.lookup {
		sides = sides[:1]
	}
	for _, side := range sides {
		for _, f := range fields {
			ways = append(ways, b.field(side, f)+".hasValue()")
		}
	}
	if computed := b.computed(fields...); computed != "" {
		ways = append(ways, computed)
	}
	b.rule(strings.Join(ways, " || "), message)
}

// exclude allows forProvider and values at most one of the fields. To Terraform an empty list of blocks is none.
func (b block) exclude(fields []*model.Field) {
	if len(fields) < 2 {
		return
	}
	counts := make([]string, len(fields))
	for i, f := range fields {
		present := b.field("forProvider", f) + ".hasValue()"
		if f.Shown().Elem != nil && !f.Is(kind.Sensitive) {
			present += " && size(" + b.field("forProvider", f) + ".value()) > 0"
		}
		if computed := b.computed(f); computed != "" {
			present += " || " + computed
		}
		counts[i] = "(" + present + " ? 1 : 0)"
	}
	b.rule(strings.Join(counts, " + ")+" <= 1", b.name(nil)+takesOnlyOne+specNames(fields))
}

func (b block) rule(condition, message string) {
	if !b.lookup {
		condition += " || " + observeOnly
	}
	b.spec.XValidations = append(b.spec.XValidations, extv1.ValidationRule{Rule: condition, Message: message})
}

// name is how messages call a field of the block or, for nil, the block.
func (b block) name(f *model.Field) string {
	path := append([]string{"spec", "forProvider"}, b.path...)
	if f != nil {
		path = append(path, f.SpecName())
	}
	return strings.Join(path, ".")
}

func (b block) field(side string, f *model.Field) string {
	return optional(side, append(slices.Clip(b.path), f.SpecName()))
}

// optional is a CEL expression for what may be at the path below one side of the spec.
func optional(side string, path []string) string {
	steps := []string{"self", side}
	for _, name := range path {
		if slices.Contains(celReserved, name) {
			name = "__" + name + "__"
		}
		steps = append(steps, name)
	}
	return strings.Join(steps, ".?")
}

var celReserved = strings.Fields(`true false null in as break const continue else for function if import
	let loop package namespace return var void while`)

// selectable reports whether CEL can see the field: it needs an identifier for a name, and a type.
func selectable(f *model.Field) bool {
	if f.API[0] <= '9' || strings.Contains(f.API, "_") {
		return false
	}
	t := f.Type
	for t.Elem != nil {
		t = t.Elem
	}
	return f.Is(kind.Sensitive) || !f.Is(kind.FreeForm) && t.Shape != kind.ShapeDynamic && t.Shape != kind.ShapeTuple
}

// sealed is the name of a field that the API server lets no allOf look into, at
// any depth. What is required in there is left to the provider.
const sealed = "metadata"

// demand makes forProvider's block fit a schema, unless initProvider or values has the
// field. This is for what CEL cannot say: it cannot afford to walk lists of
// unknown length, and some fields it cannot see.
func (b block) demand(schema props, f *model.Field) {
	if slices.Contains(b.path, sealed) {
		return
	}
	inForProvider, inInitProvider := schema, props{Required: []string{f.SpecName()}}
	for _, name := range slices.Backward(b.path) {
		inForProvider = props{Properties: map[string]props{name: inForProvider}}
		inInitProvider = props{Required: []string{name}, Properties: map[string]props{name: inInitProvider}}
	}
	given := props{Properties: map[string]props{"forProvider": inForProvider}}
	excused := props{AnyOf: []props{b.computedSchema(f)}}
	if !b.lookup {
		passive := props{Enum: []extv1.JSON{jsonString("Observe"), jsonString("Delete"), jsonString("LateInitialize")}}
		excused.AnyOf = append(excused.AnyOf,
			props{Required: []string{"initProvider"}, Properties: map[string]props{"initProvider": inInitProvider}},
			props{Properties: map[string]props{"managementPolicies": {Items: &extv1.JSONSchemaPropsOrArray{Schema: &passive}}}})
	}
	b.spec.AllOf = append(b.spec.AllOf, props{AnyOf: []props{
		given,
		// The API server reports the errors of the branch that matched most.
		// Negated twice, this one matches nothing, so the missing field is named.
		{Not: &props{Not: &excused}},
	}})
}

// required returns a schema that only asks for the mandatory fields in t, and whether there are any.
func required(t *model.Type) (props, bool) {
	if t.IsList() {
		items, needed := required(t.Elem)
		return props{Items: &extv1.JSONSchemaPropsOrArray{Schema: &items}}, needed
	}
	s := props{Properties: map[string]props{}}
	for _, f := range t.Fields {
		if f.Mandatory() {
			s.Required = append(s.Required, f.SpecName())
		}
		if f.InSpec() && f.Nested() != nil && f.API != sealed {
			if inner, needed := required(f.Shown()); needed {
				s.Properties[f.API] = inner
			}
		}
	}
	return s, len(s.Required)+len(s.Properties) > 0
}
