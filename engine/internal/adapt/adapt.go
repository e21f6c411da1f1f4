// Package adapt converts between a kind's released API and the one that the
// provider's present schema would give, so that an upgrade of the provider
// changes no manifest. It works on JSON, and is pure.
//
// [FromSpec] goes from the released form to Terraform's values, and [Status] back.
package adapt

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// A scope is the object of the schema that an object of the API stands for, within the scopes around it.
type scope struct {
	t      *kind.Type
	values map[string]any
	outer  *scope
}

// dissolved stands in the schema for a block of which only moved fields are left.
var dissolved = &kind.Type{Shape: kind.ShapeObject}

func adapter(f *kind.Field) kind.Adapter { return *cmp.Or(f.Adapter, &kind.Adapter{}) }

// find returns the way to the field that f stands for, and the scope in which it starts. There is none if the field is gone.
func (s *scope) find(f *kind.Field) (home *scope, trail []*kind.Field) {
	names := []string{f.Name}
	if a := adapter(f); a.Path != nil {
		names = a.Path
		for range a.Up {
			s = s.outer
		}
	}
	t := s.t
	for _, name := range names {
		next := cmp.Or(t.Elem, t).Field(name)
		if next == nil {
			return s, nil
		}
		trail, t = append(trail, next), next.Type
	}
	return s, trail
}

// forms returns the two types to convert between. Of a Secret's reference and of
// a free-form field only the list around it can differ, and a string stands for the rest.
func forms(api, now *kind.Field) (released, present *kind.Type) {
	if !api.Is(kind.Sensitive | kind.FreeForm) {
		return api.Shown(), now.Shown()
	}
	outline := func(f *kind.Field) *kind.Type {
		if t := f.Shown(); isList(t) && (!api.Is(kind.Sensitive) || t.Elem.Shape == kind.ShapeString) {
			return kind.ListOf(kind.StringType)
		}
		return kind.StringType
	}
	return outline(api), outline(now)
}

func isList(t *kind.Type) bool { return t.Shape == kind.ShapeList || t.Shape == kind.ShapeSet }

func isScalar(t *kind.Type) bool {
	return t.Shape == kind.ShapeString || t.Shape == kind.ShapeNumber || t.Shape == kind.ShapeBool
}

// A converter changes a value's shape, in either direction.
type converter struct {
	object func(from, to *kind.Type, raw map[string]any, where string) (any, error)
	// lossy is set for the status, which shows what fits: the first of several items, and nothing for a word where a number was.
	lossy bool
}

func (c converter) convert(from, to *kind.Type, raw any, where string) (any, error) {
	if _, unknown := raw.(value.Unknown); unknown || raw == nil || to.Shape == kind.ShapeDynamic {
		return raw, nil
	}
	items, hasItems := raw.([]any)
	entries, hasEntries := raw.(map[string]any)
	switch {
	case from.Shape == to.Shape && to.Elem == nil && to.Shape != kind.ShapeObject, from.Shape == kind.ShapeDynamic && !c.lossy:
		return raw, nil
	case isList(from) && hasItems:
		return c.items(from.Elem, to, items, where)
	case isList(to):
		only, err := c.convert(from, to.Elem, raw, where)
		if only == nil {
			return nil, err
		}
		return []any{only}, nil
	case hasEntries && from.Shape == kind.ShapeObject && to.Shape == kind.ShapeObject:
		return c.object(from, to, entries, where)
	case hasEntries && from.Shape == kind.ShapeMap && to.Shape == kind.ShapeMap:
		return c.entries(from.Elem, to.Elem, entries, where)
	default:
		return c.scalar(to, raw, where)
	}
}

func (c converter) items(from, to *kind.Type, items []any, where string) (any, error) {
	switch {
	case isList(to):
	case len(items) == 0:
		return nil, nil
	case len(items) > 1 && !c.lossy:
		return nil, fmt.Errorf("%s has %d items, and the provider now takes only one; remove the others", where, len(items))
	default:
		return c.convert(from, to, items[0], where+"[0]")
	}
	converted := make([]any, 0, len(items))
	for i, item := range items {
		one, err := c.convert(from, to.Elem, item, where+"["+strconv.Itoa(i)+"]")
		if err != nil {
			return nil, err
		}
		if one != nil {
			converted = append(converted, one)
		}
	}
	return converted, nil
}

func (c converter) entries(from, to *kind.Type, entries map[string]any, where string) (any, error) {
	converted := make(map[string]any, len(entries))
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		one, err := c.convert(from, to, entries[key], where+"["+strconv.Quote(key)+"]")
		if err != nil {
			return nil, err
		}
		if one != nil {
			converted[key] = one
		}
	}
	return converted, nil
}

// scalar converts as Terraform does. Its error never quotes the value, which may be a secret.
func (c converter) scalar(to *kind.Type, raw any, where string) (any, error) {
	text, isText := raw.(string)
	switch raw.(type) {
	case bool:
		text = fmt.Sprint(raw)
	case json.Number, int64, float64:
		text = decimal(fmt.Sprint(raw))
	}
	switch {
	case isText && text == "" && isScalar(to) && to.Shape != kind.ShapeString:
		// Providers keep a number or a bool in a string so that "" can mean unset.
		return nil, nil
	case to.Shape == kind.ShapeString && (isText || text != ""):
		return text, nil
	case to.Shape == kind.ShapeNumber && decimal(text) != "":
		return json.Number(decimal(text)), nil
	case to.Shape == kind.ShapeBool && (text == "true" || text == "false"):
		return text == "true", nil
	case to.Shape == kind.ShapeBool && isText && (text == "1" || text == "0"):
		return text == "1", nil
	case c.lossy:
		return nil, nil
	}
	return nil, fmt.Errorf("%s must hold a value of type %s, which is what the provider now takes", where, value.Type(to).FriendlyName())
}

// decimal writes a number out with all its digits. It returns "" for other text.
func decimal(text string) string {
	// This also bounds the exponent, which could take gigabytes to write out.
	rough, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(rough, 0) || math.IsNaN(rough) {
		return ""
	}
	if rough == 0 {
		return "0"
	}
	exact, err := cty.ParseNumberVal(text)
	if err != nil {
		return ""
	}
	return value.Text(exact)
}
