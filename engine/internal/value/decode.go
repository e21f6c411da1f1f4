package value

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/kind"
)

// Parse reads JSON into out, keeping the digits of numbers.
func Parse(data []byte, out any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(out)
}

// Recode copies from into out by way of JSON.
func Recode(from, out any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return Parse(data, out)
}

// A SecretFunc supplies a sensitive field's value. ref is what the spec has
// under the field's SpecName, and where is its path in the API.
type SecretFunc func(f *kind.Field, ref any, where string) (cty.Value, error)

// UnknownSecrets stands in for secrets where only their presence matters.
func UnknownSecrets(f *kind.Field, _ any, _ string) (cty.Value, error) {
	return cty.UnknownVal(Type(f.Type)), nil
}

// Unknown stands in a spec for a value that only an apply can tell.
type Unknown struct{}

// FromSpec converts spec.forProvider or spec.initProvider, which where names.
// Whatever the spec leaves out is null, blocks too: see [Complete].
func FromSpec(t *kind.Type, spec map[string]any, where string, secret SecretFunc) (cty.Value, error) {
	return decoder{secret: secret}.object(t, spec, where)
}

// FromJSON converts JSON that has Terraform's own names and shapes.
func FromJSON(t *kind.Type, data []byte, where string) (cty.Value, error) {
	var parsed any
	if err := Parse(data, &parsed); err != nil {
		// The parser's message quotes the text, which may be secret.
		return cty.NilVal, fmt.Errorf("%s must be JSON", where)
	}
	return decoder{}.value(t, parsed, where)
}

// FromGo converts Go data that has Terraform's own names and shapes.
func FromGo(t *kind.Type, data any, where string) (cty.Value, error) {
	text, err := json.Marshal(data)
	if err != nil {
		return cty.NilVal, fmt.Errorf("%s: %w", where, err)
	}
	return FromJSON(t, text, where)
}

// A decoder reads the API's form if it has a SecretFunc, and otherwise Terraform's.
type decoder struct {
	secret SecretFunc
}

func (d decoder) value(t *kind.Type, raw any, where string) (cty.Value, error) {
	if raw == nil {
		return Null(t), nil
	}
	shape := t.Shape
	switch raw := raw.(type) {
	case Unknown:
		return cty.UnknownVal(Type(t)), nil
	case string:
		if shape == kind.ShapeString || shape == kind.ShapeDynamic {
			return cty.StringVal(raw), nil
		}
	case bool:
		if shape == kind.ShapeBool || shape == kind.ShapeDynamic {
			return cty.BoolVal(raw), nil
		}
	case json.Number:
		if shape == kind.ShapeNumber || shape == kind.ShapeDynamic {
			return number(raw, where)
		}
	case []any:
		if shape == kind.ShapeList || shape == kind.ShapeSet || shape == kind.ShapeDynamic || (shape == kind.ShapeTuple && len(raw) == len(t.Items)) {
			return d.items(t, raw, where)
		}
	case map[string]any:
		if shape == kind.ShapeObject {
			return d.object(t, raw, where)
		}
		if shape == kind.ShapeMap || shape == kind.ShapeDynamic {
			return d.entries(t, raw, where)
		}
	}
	return cty.NilVal, fmt.Errorf("%s must be of type %s", where, Type(t).FriendlyName())
}

func number(raw json.Number, where string) (cty.Value, error) {
	// An exponent beyond this would take gigabytes to write out.
	if _, err := raw.Float64(); err != nil {
		return cty.NilVal, fmt.Errorf("%s is too large a number", where)
	}
	return cty.ParseNumberVal(raw.String())
}

func (d decoder) items(t *kind.Type, raw []any, where string) (cty.Value, error) {
	items := make([]cty.Value, len(raw))
	for i, one := range raw {
		var err error
		if items[i], err = d.value(itemType(t, i), one, where+"["+strconv.Itoa(i)+"]"); err != nil {
			return cty.NilVal, err
		}
	}
	if t.Elem == nil {
		return cty.TupleVal(items), nil
	}
	if len(items) > 0 && !cty.CanListVal(items) {
		return cty.NilVal, fmt.Errorf("all items of %s must have the same type", where)
	}
	return sequence(t, items), nil
}

func (d decoder) entries(t *kind.Type, raw map[string]any, where string) (cty.Value, error) {
	entries := make(map[string]cty.Value, len(raw))
	for _, key := range slices.Sorted(maps.Keys(raw)) {
		var err error
		if entries[key], err = d.value(itemType(t, 0), raw[key], where+"["+strconv.Quote(key)+"]"); err != nil {
			return cty.NilVal, err
		}
	}
	if t.Elem == nil {
		return cty.ObjectVal(entries), nil
	}
	if len(entries) > 0 && !cty.CanMapVal(entries) {
		return cty.NilVal, fmt.Errorf("all values of %s must have the same type", where)
	}
	return mapping(t, entries), nil
}

// itemType is the type of the i-th part of a collection, tuple or dynamic value.
func itemType(t *kind.Type, i int) *kind.Type {
	switch {
	case i < len(t.Items):
		return t.Items[i]
	case t.Elem != nil:
		return t.Elem
	default:
		return kind.DynamicType
	}
}

func (d decoder) object(t *kind.Type, raw map[string]any, where string) (cty.Value, error) {
	attributes := make(map[string]cty.Value, len(t.Fields))
	for i := range t.Fields {
		f := &t.Fields[i]
		var err error
		if attributes[f.Name], err = d.field(f, raw, where); err != nil {
			return cty.NilVal, err
		}
	}
	return cty.ObjectVal(attributes), nil
}

func (d decoder) field(f *kind.Field, parent map[string]any, where string) (cty.Value, error) {
	name := f.Name
	if d.secret != nil {
		name = f.SpecName()
	}
	raw := parent[name]
	if raw == nil || (d.secret != nil && !f.Settable()) {
		return Null(f.Type), nil
	}
	where += "." + name
	switch {
	case d.secret == nil:
		return d.value(f.Type, raw, where)
	case f.Is(kind.Sensitive):
		return d.secret(f, raw, where)
	case f.Is(kind.FreeForm):
		if err := refuseUnknownKeys(f.Type, raw, where); err != nil {
			return cty.NilVal, err
		}
	}
	if !f.Is(kind.Single) {
		return d.value(f.Type, raw, where)
	}
	only, err := d.value(f.Type.Elem, raw, where)
	if err != nil {
		return cty.NilVal, err
	}
	return sequence(f.Type, []cty.Value{only}), nil
}

// refuseUnknownKeys does for a free-form field what the API server does for the others.
func refuseUnknownKeys(t *kind.Type, raw any, where string) error {
	switch raw := raw.(type) {
	case []any:
		for i := 0; t.Elem != nil && i < len(raw); i++ {
			if err := refuseUnknownKeys(t.Elem, raw[i], where+"["+strconv.Itoa(i)+"]"); err != nil {
				return err
			}
		}
	case map[string]any:
		if t.Shape != kind.ShapeMap && holdsObjects(t) {
			t = t.Elem
		}
		for _, key := range slices.Sorted(maps.Keys(raw)) {
			inner := itemType(t, 0)
			if t.Shape == kind.ShapeObject {
				i := slices.IndexFunc(t.Fields, func(f kind.Field) bool { return f.API == key && f.Settable() })
				if i < 0 {
					return fmt.Errorf("%s has no field %q", where, key)
				}
				inner = t.Fields[i].Type
			}
			if err := refuseUnknownKeys(inner, raw[key], where+"."+key); err != nil {
				return err
			}
		}
	}
	return nil
}
