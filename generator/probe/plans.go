package probe

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/internal/protocol"
)

const (
	// planTimeout ends a plan that waits for a cloud. Others take milliseconds.
	planTimeout = 20 * time.Second
	// Each crash costs a new start. A resource is given up after maxOwnCrashes, and
	// the provider once that has happened to maxCrashes resources, and to most so far.
	maxOwnCrashes, maxCrashes = 3, 5
)

// A planProbe learns a resource's defaults, and which changes replace it, from plans of made-up values.
type planProbe struct {
	root  *place
	facts *Resource
	// plan returns nil if the provider objects or crashes.
	plan    func(prior, config, proposed cty.Value) *protocol.Plan
	crashes int
}

// probePlans adds to the facts of every resource.
func probePlans(ctx context.Context, s *session, schema *tfjson.ProviderSchema, facts Facts) {
	crashes := 0
	for n, name := range slices.Sorted(maps.Keys(schema.ResourceSchemas)) {
		if crashes >= maxCrashes && crashes > n-crashes {
			return
		}
		r := facts[name]
		p := &planProbe{root: newRoot(schema.ResourceSchemas[name].Block), facts: &r}
		resource := protocol.Resource{Name: name, Type: p.root.objectType}
		p.plan = func(prior, config, proposed cty.Value) (plan *protocol.Plan) {
			if p.crashes >= maxOwnCrashes {
				return nil
			}
			refusal, answered := s.ask(ctx, func(provider *protocol.Provider) (err error) {
				ctx, cancel := context.WithTimeout(ctx, planTimeout)
				defer cancel()
				plan, err = provider.Plan(ctx, resource, protocol.State{Value: prior}, config, proposed)
				return err
			})
			if !answered {
				p.crashes++
			}
			if !answered || len(refusal) > 0 {
				return nil
			}
			return plan
		}
		p.run()
		if facts[name] = r; p.crashes >= maxOwnCrashes {
			crashes++
		}
	}
}

func (p *planProbe) run() {
	optional := slices.DeleteFunc(p.root.settable(), p.root.requires)
	inParts(slices.DeleteFunc(slices.Clone(optional), func(name string) bool { return p.root.nested[name] == nil }), p.findDefaults)
	inParts(optional, p.findReplacements)
	p.facts.Replaces = slices.Compact(slices.Sorted(slices.Values(p.facts.Replaces)))
	p.facts.MayReplace = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(p.facts.MayReplace))), func(path string) bool {
		return slices.Contains(p.facts.Replaces, path)
	})
}

// inParts asks about all optional fields at once. If the provider objects to that mix, it asks about each alone.
func inParts(optional []string, ask func(optional []string) bool) {
	if ask(optional) || !ask(nil) {
		return
	}
	for _, name := range optional {
		ask([]string{name})
	}
}

// findDefaults plans a create that has the blocks, and only their required arguments.
func (p *planProbe) findDefaults(optional []string) bool {
	config := p.root.object(p.madeUp(p.root, optional, 0, false))
	plan := p.plan(cty.NullVal(config.Type()), config, config)
	if plan != nil {
		p.readDefaults(p.root, plan.Planned)
	}
	return plan != nil
}

func (p *planProbe) readDefaults(at *place, planned cty.Value) {
	if planned.IsNull() || !planned.IsKnown() {
		return
	}
	for _, name := range at.settable() {
		value := planned.GetAttr(name)
		child := at.nested[name]
		switch {
		case value.IsNull() || !value.IsKnown():
		case child != nil && value.Type().IsObjectType():
			p.readDefaults(child, value)
		case child != nil && value.LengthInt() == 1:
			p.readDefaults(child, value.AsValueSlice()[0])
		case !at.requires(name):
			// The SDK fills the items of a set with zeros that the provider takes for unset.
			if text := literalOf(value); text != "" && !strings.Contains(text, "probe") && (text != "0" || at.parent == nil) {
				put(&p.facts.Defaults, at.path+name, text)
			}
		}
	}
}

func literalOf(value cty.Value) string {
	switch value.Type() {
	case cty.String:
		return value.AsString()
	case cty.Number:
		return value.AsBigFloat().Text('f', -1)
	case cty.Bool:
		if value.True() {
			return "true"
		}
		return "false"
	default:
		return ""
	}
}

// findReplacements plans a change of every value.
func (p *planProbe) findReplacements(optional []string) bool {
	before, after := p.madeUp(p.root, optional, 0, true), p.madeUp(p.root, optional, 1, true)
	id := values{}
	if p.root.block.Attributes["id"] != nil && p.root.unset["id"].Type() == cty.String && !before.has("id") {
		id["id"] = cty.StringVal(marker(0))
	}
	config := p.root.object(after)
	update := p.plan(p.root.object(before.with(id)), config, p.root.object(after.with(id)))
	if update == nil {
		return false
	}
	// In the plan of a create the SDK lists the arguments that force a replacement whatever their values.
	var always []string
	if create := p.plan(cty.NullVal(config.Type()), config, config); create != nil {
		always = p.arguments(create.RequiresReplace)
	}
	for _, path := range p.arguments(update.RequiresReplace) {
		if slices.Contains(always, path) && p.root.placeAt(path) == nil {
			p.facts.Replaces = append(p.facts.Replaces, path)
		} else {
			p.facts.MayReplace = append(p.facts.MayReplace, path)
		}
	}
	return true
}

// arguments returns the dotted paths of those that a configuration can set.
func (p *planProbe) arguments(paths []cty.Path) []string {
	var all []string
	for _, path := range paths {
		text := dotted(path)
		cut := strings.LastIndex(text, ".")
		if at := p.root.placeAt(text[:max(cut, 0)]); at != nil && slices.Contains(at.settable(), text[cut+1:]) {
			all = append(all, text)
		}
	}
	return all
}

// madeUp gives a place its required fields and, of the optional ones, the
// blocks and perhaps the values. Variants 0 and 1 differ in every value.
func (p *planProbe) madeUp(at *place, optional []string, variant int, withValues bool) values {
	given := values{}
	for i, name := range at.settable() {
		child, required := at.nested[name], at.requires(name)
		switch {
		case !required && !slices.Contains(optional, name):
		case child != nil && p.root.fields <= maxFields:
			given[name] = child.holding(child.object(p.madeUp(child, child.settable(), variant, withValues)))
		case child == nil && (required || withValues) && !at.block.Attributes[name].WriteOnly:
			given[name] = p.value(at.unset[name].Type(), at.path+name, 2*i+variant)
		}
	}
	return given
}

// value makes the nth value of a field. Two that follow each other differ.
func (p *planProbe) value(ty cty.Type, path string, n int) cty.Value {
	item := ty
	if ty.IsListType() || ty.IsSetType() {
		item = ty.ElementType()
	}
	allowed := slices.DeleteFunc(slices.Clone(p.facts.Allowed[path].Values), func(value string) bool { return value == "" })
	switch {
	case item == cty.Bool:
		return wrap(ty, cty.BoolVal(n%2 == 1))
	case item == cty.Number:
		return wrap(ty, cty.NumberIntVal(int64(1+n%2)))
	case item == cty.String && len(allowed) > 0:
		return sample(ty, allowed[n%2%len(allowed)])
	case ty.Equals(cty.Map(cty.String)):
		return cty.MapVal(values{"key": cty.StringVal(marker(n))})
	default:
		return sample(ty, marker(n))
	}
}
