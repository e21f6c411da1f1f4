package adapt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/kind"
)

// The reasons of Synced for an object that uses what the provider no longer has.
const (
	ReasonFieldRemoved    lifecycle.Reason = "FieldRemoved"
	ReasonResourceRemoved lifecycle.Reason = "ResourceRemoved"
)

const orphan = "set spec.deletionPolicy to Orphan and delete this object"

// A Removal is the use of something that the provider no longer has. The zero value is none.
type Removal struct {
	Problem error
	// Halts is set if the provider must not be asked for anything on its account, and HaltsDelete if it must not be asked to delete.
	Halts, HaltsDelete bool
}

// Removed looks for such a use in the sections of a spec, which are keyed by their paths.
func Removed(k *kind.Kind, sections map[string]map[string]any) Removal {
	if k.Removed != "" {
		message := fmt.Sprintf("%s was %s, so the resource is left as it is; %s, and then adopt the resource with the kind that took its place", k.Resource, k.Removed, orphan)
		if strings.HasPrefix(k.Resource, "data.") {
			message = fmt.Sprintf("%s was %s, so it is no longer read; use another lookup, and delete this one", k.Resource, k.Removed)
		}
		return Removal{Problem: &lifecycle.Error{Class: lifecycle.Refused, Reason: ReasonResourceRemoved, Message: message}, Halts: true}
	}
	if k.API == nil {
		return Removal{}
	}
	var removal Removal
	var uses []string
	for _, where := range slices.Sorted(maps.Keys(sections)) {
		eachRemoved(k.API, sections[where], where, func(f *kind.Field, where string) {
			uses = append(uses, where+" was "+f.Adapter.Removed)
			// A delete that ignored such an argument could destroy what the spec asks to keep.
			removal.HaltsDelete = removal.HaltsDelete || f.Is(kind.OnDelete)
		})
	}
	if uses != nil {
		removal.Problem = &lifecycle.Error{Class: lifecycle.Refused, Reason: ReasonFieldRemoved, Message: fmt.Sprintf(
			"%s, so the resource is left as it is; take that out of the spec (the provider's upgrade guide says what took its place), or %s", list(uses), orphan)}
	}
	return removal
}

// RemovedSetting is like Removed, for a ProviderConfig's spec.
func RemovedSetting(api *kind.Type, spec map[string]any) error {
	var uses []string
	if api != nil {
		eachRemoved(api, spec, "spec", func(f *kind.Field, where string) { uses = append(uses, where+" was "+f.Adapter.Removed) })
	}
	if uses == nil {
		return nil
	}
	return fmt.Errorf("%s; take that out of the spec", list(uses))
}

// list keeps a condition short, however many items of a list use the field.
func list(uses []string) string { return strings.Join(uses[:min(len(uses), 5)], ", and ") }

func eachRemoved(t *kind.Type, raw any, where string, visit func(*kind.Field, string)) {
	switch raw := raw.(type) {
	case []any:
		for i := 0; t.Elem != nil && i < len(raw); i++ {
			eachRemoved(t.Elem, raw[i], where+"["+strconv.Itoa(i)+"]", visit)
		}
	case map[string]any:
		if t.Shape == kind.ShapeMap {
			for _, key := range slices.Sorted(maps.Keys(raw)) {
				eachRemoved(t.Elem, raw[key], where+"["+strconv.Quote(key)+"]", visit)
			}
		}
		for i := range t.Fields {
			eachRemovedIn(&t.Fields[i], raw, where, visit)
		}
	}
}

func eachRemovedIn(f *kind.Field, parent map[string]any, where string, visit func(*kind.Field, string)) {
	if adapter(f).Removed == "" {
		if inner := parent[f.API]; inner != nil && !f.Is(kind.Sensitive|kind.FreeForm) {
			eachRemoved(f.Shown(), inner, where+"."+f.API, visit)
		}
		return
	}
	r := cmp.Or(f.Reference, &kind.Reference{})
	for _, name := range []string{r.Selector, r.Ref, f.SpecName()} {
		if items, isList := parent[name].([]any); parent[name] != nil && (!isList || len(items) > 0) {
			visit(f, where+"."+name)
			return
		}
	}
}
