package value

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/kind"
)

// Overlay fills what spec leaves out and initial names, with the value that
// source has there. source is initial itself for a create, and the state
// afterwards, which makes the plan ignore those fields.
func Overlay(t *kind.Type, spec, initial, source cty.Value) cty.Value {
	switch {
	case initial.IsNull() || !spec.IsKnown():
		return spec
	case spec.IsNull():
		return Arguments(t, source)
	case !initial.IsKnown():
		return spec
	case t.Shape == kind.ShapeObject:
		return object(t, func(f *kind.Field) cty.Value {
			inner, innerInitial, innerSource := spec.GetAttr(f.Name), initial.GetAttr(f.Name), attribute(source, f)
			if f.Is(kind.Single) && !Empty(inner) && !Empty(innerInitial) && !f.Is(kind.Sensitive) {
				// The API shows one object, whether Terraform has a list or a set.
				return sequence(f.Type, []cty.Value{Overlay(f.Type.Elem, first(f.Type, inner), first(f.Type, innerInitial), first(f.Type, innerSource))})
			}
			return Overlay(f.Type, inner, innerInitial, innerSource)
		})
	case t.Shape == kind.ShapeList && holdsObjects(t):
		return eachItem(t, spec, func(key, one cty.Value) cty.Value {
			return Overlay(t.Elem, one, item(t, initial, key), item(t, source, key))
		})
	case t.Shape == kind.ShapeMap:
		entries := map[string]cty.Value{}
		maps.Copy(entries, spec.AsValueMap())
		for key, one := range initial.Elements() {
			if merged := Overlay(t.Elem, item(t, spec, key), one, item(t, source, key)); !merged.IsNull() {
				entries[key.AsString()] = merged
			}
		}
		return mapping(t, entries)
	default:
		return spec
	}
}

func first(t *kind.Type, v cty.Value) cty.Value {
	if !present(v) || Empty(v) {
		return Null(t.Elem)
	}
	return v.AsValueSlice()[0]
}

// Arguments returns a piece of state as a config could hold it: without the fields that only the provider sets.
func Arguments(t *kind.Type, v cty.Value) cty.Value {
	return Rewrite(t, v, func(f *kind.Field, v cty.Value) cty.Value {
		if !f.Is(kind.Required | kind.Optional) {
			return Null(f.Type)
		}
		return v
	})
}

// Complete gives absent blocks the form that Terraform sends: empty, not null.
func Complete(t *kind.Type, v cty.Value) cty.Value {
	return Rewrite(t, v, func(f *kind.Field, v cty.Value) cty.Value {
		switch {
		case !f.Is(kind.Block) || !v.IsNull():
			return v
		case f.Is(kind.Group):
			return object(f.Type, func(f *kind.Field) cty.Value { return Null(f.Type) })
		case f.Type.Shape == kind.ShapeMap:
			return mapping(f.Type, nil)
		case f.Type.Elem != nil:
			return sequence(f.Type, nil)
		default:
			return v
		}
	})
}

// Block returns a complete block of type t that has only these arguments.
func Block(t *kind.Type, arguments map[string]cty.Value) cty.Value {
	return Complete(t, object(t, func(f *kind.Field) cty.Value {
		if given := arguments[f.Name]; !given.IsNull() {
			return given
		}
		return Null(f.Type)
	}))
}

// WithoutSecrets returns v with null for each sensitive field.
func WithoutSecrets(t *kind.Type, v cty.Value) cty.Value {
	return Rewrite(t, v, func(f *kind.Field, v cty.Value) cty.Value {
		if f.Is(kind.Sensitive) {
			return Null(f.Type)
		}
		return v
	})
}

// Rewrite passes every field of v through change, parents first.
func Rewrite(t *kind.Type, v cty.Value, change func(*kind.Field, cty.Value) cty.Value) cty.Value {
	switch {
	case !present(v):
		return v
	case t.Shape == kind.ShapeObject:
		return object(t, func(f *kind.Field) cty.Value { return Rewrite(f.Type, change(f, v.GetAttr(f.Name)), change) })
	case holdsObjects(t):
		return eachItem(t, v, func(_, one cty.Value) cty.Value { return Rewrite(t.Elem, one, change) })
	default:
		return v
	}
}

// Keep returns config with the state's value at each path, so that a plan leaves those fields alone.
func Keep(t *kind.Type, config, state cty.Value, paths []string) cty.Value {
	if len(paths) == 0 {
		return config
	}
	state = Arguments(t, state)
	for _, path := range paths {
		config = Set(config, path, Get(state, path))
	}
	return config
}

// Proposed is the new state that Terraform proposes to a provider: the config,
// with the prior value of each computed field that it leaves out.
func Proposed(t *kind.Type, prior, config cty.Value) cty.Value {
	switch {
	case !present(config):
		return config
	case t.Shape == kind.ShapeObject:
		return object(t, func(f *kind.Field) cty.Value {
			wanted := config.GetAttr(f.Name)
			switch {
			case f.Is(kind.WriteOnly):
				return Null(f.Type)
			case f.Is(kind.Computed) && wanted.IsNull():
				return attribute(prior, f)
			default:
				return Proposed(f.Type, attribute(prior, f), wanted)
			}
		})
	case !holdsObjects(t):
		return config
	case t.Shape == kind.ShapeSet:
		return proposedSet(t, prior, config)
	default:
		return eachItem(t, config, func(key, one cty.Value) cty.Value { return Proposed(t.Elem, item(t, prior, key), one) })
	}
}

// proposedSet pairs each item with a prior one that differs only in what the provider computed.
func proposedSet(t *kind.Type, prior, config cty.Value) cty.Value {
	// Items that can pair agree on every field that is not computed, so only those are tried against each other.
	unpaired := map[string][]cty.Value{}
	if present(prior) {
		for _, one := range prior.Elements() {
			key := givenTexts(t.Elem, one)
			unpaired[key] = append(unpaired[key], one)
		}
	}
	return eachItem(t, config, func(_, one cty.Value) cty.Value {
		key := givenTexts(t.Elem, one)
		for i, candidate := range unpaired[key] {
			if Proposed(t.Elem, candidate, one).RawEquals(candidate) {
				unpaired[key] = slices.Delete(unpaired[key], i, i+1)
				return candidate
			}
		}
		return Proposed(t.Elem, Null(t.Elem), one)
	})
}

func givenTexts(t *kind.Type, v cty.Value) string {
	var key strings.Builder
	for i := range t.Fields {
		if f := &t.Fields[i]; !f.Is(kind.Computed | kind.WriteOnly) {
			key.WriteString(Text(attribute(v, f)) + "\x00")
		}
	}
	return key.String()
}
