package adapt

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// FromSpec is [value.FromSpec] for a spec that follows api, which may be nil. It passes over what [Removed] reports.
func FromSpec(api, schema *kind.Type, spec map[string]any, where string, secret value.SecretFunc) (cty.Value, error) {
	if api == nil {
		return value.FromSpec(schema, spec, where, secret)
	}
	root := &scope{t: schema, values: map[string]any{}}
	if err := root.read(api, spec, where); err != nil {
		return cty.NilVal, err
	}
	var withInline value.SecretFunc
	withInline = func(f *kind.Field, ref any, at string) (cty.Value, error) {
		given, ok := ref.(inline)
		if !ok {
			return secret(f, ref, at)
		}
		plain := *f
		plain.Flags &^= kind.Sensitive
		holder, err := value.FromSpec(&kind.Type{Shape: kind.ShapeObject, Fields: []kind.Field{plain}}, map[string]any{f.API: given.value}, where, withInline)
		if err != nil {
			return cty.NilVal, err
		}
		return holder.GetAttr(f.Name), nil
	}
	return value.FromSpec(schema, root.values, where, withInline)
}

// inline stands in the place of a Secret's reference, for a field that became sensitive after it was released.
type inline struct{ value any }

// read adds what an object of the spec gives.
func (s *scope) read(api *kind.Type, given map[string]any, where string) error {
	for i := range api.Fields {
		f := &api.Fields[i]
		if raw := given[f.SpecName()]; raw != nil && f.Settable() && adapter(f).Removed == "" {
			if err := s.readField(f, raw, where+"."+f.SpecName()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *scope) readField(f *kind.Field, raw any, where string) error {
	c := converter{object: func(from, to *kind.Type, given map[string]any, where string) (any, error) {
		inner := &scope{t: to, values: map[string]any{}, outer: s}
		return inner.values, inner.read(from, given, where)
	}}
	if adapter(f).Dissolved {
		_, err := c.convert(f.Shown(), dissolved, raw, where)
		return err
	}
	home, trail := s.find(f)
	if trail == nil {
		return fmt.Errorf("%s stands for no field of the provider, which is a bug in Terrakind", where)
	}
	now := trail[len(trail)-1]
	released, present := forms(f, now)
	converted, err := c.convert(released, present, raw, where)
	if err != nil || converted == nil {
		return err
	}
	if now.Is(kind.Sensitive) && !f.Is(kind.Sensitive) {
		converted = inline{converted}
	}
	nested := map[string]any{now.SpecName(): converted}
	for _, block := range slices.Backward(trail[:len(trail)-1]) {
		if converted = nested; isList(block.Shown()) {
			converted = []any{nested}
		}
		nested = map[string]any{block.API: converted}
	}
	if !merge(home.values, nested) {
		return fmt.Errorf("%s and another field or item both set Terraform's %s; remove one of them", where, now.Name)
	}
	return nil
}

// merge adds more to values, and reports whether the two agree wherever both have a value.
func merge(values, more map[string]any) bool {
	for name, added := range more {
		had := values[name]
		if had == nil {
			values[name] = added
			continue
		}
		a, b := soleObject(had), soleObject(added)
		if !reflect.DeepEqual(had, added) && (a == nil || b == nil || !merge(a, b)) {
			return false
		}
	}
	return true
}

// soleObject returns the object that raw is, or that is its only item.
func soleObject(raw any) map[string]any {
	if items, ok := raw.([]any); ok && len(items) == 1 {
		raw = items[0]
	}
	object, _ := raw.(map[string]any)
	return object
}
