package expression

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"

	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// A Field is the place in forProvider that a value is for.
type Field struct {
	// Top is the top-level argument that it is in.
	Top *kind.Field

	// steps has a string for each field or key, and an int for each item.
	steps []any
	t     *kind.Type
}

// ParseField follows a path such as rule[0].tags["a.b"] through a kind's arguments.
func ParseField(schema *kind.Type, path string) (Field, error) {
	segments, err := fieldpath.Parse(path)
	if err != nil || len(segments) == 0 {
		return Field{}, errors.New(`the field must be a path such as name, tags.owner, tags["a.b"] or rule[0].arn`)
	}
	field := Field{t: schema}
	for i, segment := range segments {
		where, name := strings.TrimSuffix("forProvider."+segments[:i].String(), "."), segment.Field
		if segment.Type == fieldpath.SegmentIndex {
			name = strconv.FormatUint(uint64(segment.Index), 10)
		}
		if err := field.descend(name, segment.Type == fieldpath.SegmentIndex, where); err != nil {
			return Field{}, err
		}
	}
	return field, nil
}

func (f *Field) descend(name string, indexed bool, where string) error {
	switch f.t.Shape {
	case kind.ShapeObject:
		if indexed {
			return fmt.Errorf("%s is an object, not a list; leave out [%s]", where, name)
		}
		inner, t, err := argument(f.t, name, where)
		if f.steps, f.t = append(f.steps, name), t; f.Top == nil {
			f.Top = inner
		}
		return err
	case kind.ShapeMap:
		f.steps, f.t = append(f.steps, strings.Trim(name, `"'`)), f.t.Elem
	case kind.ShapeList, kind.ShapeSet:
		index, err := strconv.Atoi(name)
		if err != nil || index < 0 {
			return fmt.Errorf("%s is a list; pick an item, as in [0]", where)
		}
		f.steps, f.t = append(f.steps, index), f.t.Elem
	default:
		return fmt.Errorf("%s has no parts to set", where)
	}
	return nil
}

// argument returns a field that a value can set, and its type as the API shows it.
func argument(object *kind.Type, name, where string) (*kind.Field, *kind.Type, error) {
	i := slices.IndexFunc(object.Fields, func(f kind.Field) bool { return f.Settable() && (f.API == name || f.SpecName() == name) })
	switch {
	case i < 0 && where == "forProvider" && (name == "spec" || name == where):
		return nil, nil, errors.New("the field's path starts inside forProvider; leave out what comes before")
	case i < 0:
		return nil, nil, fmt.Errorf("%s has no field %q that a value can set", where, name)
	}
	f := &object.Fields[i]
	switch {
	case f.Is(kind.Sensitive):
		return nil, nil, fmt.Errorf("%s.%s is sensitive, and comes only from a Secret; set %s", where, f.API, f.SpecName())
	case f.Is(kind.Single):
		return f, f.Type.Elem, nil
	default:
		return f, f.Type, nil
	}
}

// Fit converts a result to the field's type, where that loses nothing. A map or list becomes JSON for a string.
func (f Field) Fit(result any) (any, error) { return fit(f.t, result, "the result") }

func fit(t *kind.Type, v any, where string) (any, error) {
	if _, unknown := v.(value.Unknown); unknown || v == nil {
		return v, nil
	}
	items, isList := v.([]any)
	entries, isMap := v.(map[string]any)
	switch shape := t.Shape; {
	case shape == kind.ShapeDynamic, shape == kind.ShapeTuple && isList && len(items) == len(t.Items):
		return v, nil
	case shape == kind.ShapeString:
		return Text(v), nil
	case shape == kind.ShapeNumber:
		// A ConfigMap has only text.
		if number := json.Number(""); json.Unmarshal([]byte(Text(v)), &number) == nil && number != "" {
			return number, nil
		}
	case shape == kind.ShapeBool:
		if text := strings.TrimSpace(Text(v)); text == "true" || text == "false" {
			return text == "true", nil
		}
	case isList && (shape == kind.ShapeList || shape == kind.ShapeSet):
		return fitItems(t.Elem, items, where)
	case isMap && (shape == kind.ShapeMap || shape == kind.ShapeObject):
		return fitEntries(t, entries, where)
	}
	return nil, fmt.Errorf("%s is of type %s, and the field takes type %s", where, typeName(v), value.Type(t).FriendlyName())
}

func fitItems(t *kind.Type, items []any, where string) (_ any, err error) {
	fitted := make([]any, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		if items[i] == nil {
			return nil, fmt.Errorf("%s[%d] is null", where, i)
		}
		fitted[i], err = fit(t, items[i], fmt.Sprintf("%s[%d]", where, i))
	}
	return fitted, err
}

func fitEntries(t *kind.Type, entries map[string]any, where string) (_ any, err error) {
	fitted := make(map[string]any, len(entries))
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		inner := t.Elem
		if t.Shape == kind.ShapeObject {
			if _, inner, err = argument(t, key, where); err != nil {
				return nil, err
			}
		}
		if entries[key] == nil {
			continue
		}
		if fitted[key], err = fit(inner, entries[key], where+"."+key); err != nil {
			return nil, err
		}
	}
	return fitted, nil
}

func typeName(v any) string {
	switch v.(type) {
	case string:
		return "string"
	case bool:
		return "bool"
	case []any:
		return "list"
	case map[string]any:
		return "map"
	default:
		return "number"
	}
}

// Set returns forProvider with the field set, and leaves its argument as it was. It adds objects on the way, and a list's next item.
func (f Field) Set(forProvider map[string]any, v any) (map[string]any, error) {
	changed, err := set(forProvider, f.steps, v)
	if err != nil {
		return forProvider, err
	}
	return changed.(map[string]any), nil // The first step is a field.
}

func set(within any, steps []any, v any) (_ any, err error) {
	if len(steps) == 0 {
		return v, nil
	}
	if _, unknown := within.(value.Unknown); unknown {
		return within, nil
	}
	if key, isKey := steps[0].(string); isKey {
		entries, _ := within.(map[string]any)
		changed := make(map[string]any, len(entries)+1)
		maps.Copy(changed, entries)
		changed[key], err = set(entries[key], steps[1:], v)
		return changed, err
	}
	items, _ := within.([]any)
	index, changed := steps[0].(int), slices.Clone(items) // See the field.
	if index > len(items) {
		return nil, fmt.Errorf("the list has %d items, so [%d] would leave a gap", len(items), index)
	} else if index == len(items) {
		changed = append(changed, nil)
	}
	changed[index], err = set(changed[index], steps[1:], v)
	return changed, err
}
