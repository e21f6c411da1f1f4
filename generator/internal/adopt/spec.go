package adopt

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/internal/model"
	"github.com/terrakind/terrakind/generator/internal/tfstate"
)

// A place is where a value lies in a resource.
type place struct {
	state tfstate.Path
	// api is the path below forProvider.
	api []string
	// The engine leaves to the cloud what a spec never named. That does not hold for the
	// items of a collection, which move, or for attributes that hold objects.
	inItem, inAttribute bool
}

func (p place) field(f *model.Field) place {
	p.state, p.api = append(slices.Clip(p.state), f.Name), append(slices.Clip(p.api), f.API)
	return p
}

func (p place) item(key string) place {
	p.state, p.api = append(slices.Clip(p.state), key), append(slices.Clip(p.api), key)
	return p
}

func (p place) String() string { return strings.Join(p.api, ".") }

// fill writes forProvider. A state does not tell what its author wrote from
// what the cloud added, so the rules here leave out what is unlikely to be the author's.
func (r *resource) fill(others neighbours) {
	values := maps.Clone(r.Attributes)
	for _, f := range r.kind.Schema.Fields {
		// Such an output also has the provider block's defaults, which would otherwise be removed.
		if all := r.kind.Schema.Field(f.Name + "_all"); all != nil && !all.InSpec() && f.Type.Shape == kind.ShapeMap && all.Type.Shape == kind.ShapeMap && !empty(values[all.Name]) {
			values[f.Name] = values[all.Name]
		}
		if owner := others.owner(r, f); owner != nil {
			delete(values, f.Name)
			r.note("%s is left out, because %s manages a part of it", f.API, owner.Address())
		}
	}
	if !empty(values[r.kind.NameArgument]) {
		for _, alternative := range r.kind.NameAlternatives {
			delete(values, alternative)
		}
	}
	r.forProvider = r.object(r.kind.APIType(), values, place{})
}

func (r *resource) object(t *model.Type, values object, at place) object {
	spec := object{}
	for _, f := range r.choose(t, values, at) {
		value, at := values[f.Name], at.field(f)
		switch {
		case f.Is(kind.Sensitive):
			if ref := r.secretRef(f, value, at); ref != nil {
				spec[f.SpecName()], r.sensitive = ref, append(r.sensitive, at.String())
			}
			continue
		case r.hidden(f, at):
			r.note("%s is left out, because Terraform marks it sensitive and the kind takes no Secret for it", at)
			continue
		}
		converted := r.field(f, value, at)
		if len(at.state) == 1 && empty(converted) && f.Is(kind.Single) && !f.Is(kind.Required) && !blank(value) {
			// All that the block held was the cloud's.
			continue
		}
		spec[f.API] = converted
		if f.Is(kind.Concealed) && !empty(converted) {
			r.concealed = append(r.concealed, at.String())
		}
		if f.Reference != nil {
			r.slots = append(r.slots, slot{from: r, parent: spec, field: f})
		}
	}
	return spec
}

func (r *resource) field(f *model.Field, value any, at place) any {
	at.inAttribute = at.inAttribute || !f.Is(kind.Block)
	if items, _ := value.([]any); f.Is(kind.Single) && len(items) > 0 {
		at.state, at.inItem = append(at.state, "0"), at.inItem || f.Type.Shape == kind.ShapeSet
		return r.value(f.Type.Elem, items[0], at)
	}
	return r.value(f.Type, value, at)
}

func (r *resource) value(t *model.Type, value any, at place) any {
	at.inItem = at.inItem || t.Elem != nil
	// A released field may be a list or a string where the state now has one item, or a number.
	if _, isList := value.([]any); t.IsList() && !isList && value != nil {
		value = []any{value}
	}
	switch value := value.(type) {
	case bool, json.Number:
		if t.Shape == kind.ShapeString {
			return fmt.Sprint(value)
		}
	case object:
		if t.Shape == kind.ShapeObject {
			return r.object(t, value, at)
		}
		if t.Shape == kind.ShapeMap {
			entries := object{}
			for _, key := range slices.Sorted(maps.Keys(value)) {
				entries[key] = r.value(t.Elem, value[key], at.item(key))
			}
			return entries
		}
	case []any:
		if t.Shape != kind.ShapeDynamic {
			items := make([]any, len(value))
			for n, item := range value {
				items[n] = r.value(itemType(t, n), item, at.item(strconv.Itoa(n)))
			}
			return items
		}
	}
	return value
}

// choose returns the fields of an object that its spec should have.
func (r *resource) choose(t *model.Type, values object, at place) []*model.Field {
	var chosen []*model.Field
	for _, f := range t.Fields {
		value := values[f.Name]
		secret := t.Field(strings.TrimSuffix(f.Name, "_version"))
		switch {
		case f.Superseded:
		case f.Is(kind.Omitted) && !f.Is(kind.Computed) && !empty(value) && !zero(value):
			r.note("%s is left out, because the kind has no such field", at.field(f))
		case value == nil || !f.InSpec() || f.Is(kind.Single) && empty(value) || echo(t, f):
		case secret != nil && secret.Is(kind.WriteOnly):
			if !zero(value) {
				r.note("%s is write-only, so the state does not have it: set %s", at.field(secret), secret.SpecName())
			}
		case f.Is(kind.Required) || worthNaming(f, value, at) && !slices.ContainsFunc(f.Companions, r.lacks):
			chosen = append(chosen, f)
		case value == false && !f.Is(kind.Computed|kind.Sensitive) && !f.Deprecated && !r.hidden(f, at.field(f)):
			r.off = append(r.off, at.field(f).String())
		}
	}
	chosen = withoutRivals(t, chosen)
	for _, group := range t.AtLeastOne {
		given := slices.IndexFunc(group, func(f *model.Field) bool { return !empty(values[f.Name]) })
		if given >= 0 && !slices.ContainsFunc(group, func(f *model.Field) bool { return slices.Contains(chosen, f) }) {
			chosen = append(chosen, group[given])
		}
	}
	return chosen
}

// oftenOn matches the switches whose default is often true, for those whose default the probe did not learn.
var oftenOn = regexp.MustCompile(`(^|_)enabled$|^allow_`)

// worthNaming decides on an optional argument. The plugin SDK stores a zero
// for one that is unset, and its validators often refuse that zero in a spec.
func worthNaming(f *model.Field, value any, at place) bool {
	switch {
	case empty(value), f.Deprecated && f.Is(kind.Computed|kind.Block), !allowed(f, value):
		return false
	case value == false && (f.Is(kind.OnDelete) || f.Safe != "" && !f.Deprecated), f.Is(kind.OnDelete) && !zero(value):
		// Left out, it would get the provider's default, which may delete or expose more.
		return true
	case zero(value) && f.ProviderDefault != "" && f.ProviderDefault != fmt.Sprint(value) && !f.Deprecated:
		// The SDK would have stored the default, so the author wrote this.
		return true
	case len(at.state) == 0 && f.Is(kind.Block) && len(f.Type.Object().Fields) > 0 && blank(value):
		// Providers fill such a block in for a feature that is off.
		return false
	case at.inAttribute && f.Name == "id" && f.Flags == kind.Optional && at.inItem:
		// An attribute of objects does not say which of their members the provider computes.
		return false
	case zero(value):
		return !f.Is(kind.Computed) && (at.inAttribute || value == false && (at.inItem || oftenOn.MatchString(f.Name)))
	default:
		return true
	}
}

func zero(value any) bool { return value == false || value == json.Number("0") }

// allowed is false for a value that the cloud reports and that the provider would not take.
func allowed(f *model.Field, value any) bool {
	given, isString := value.(string)
	return !isString || len(f.Allowed.Values) == 0 || slices.ContainsFunc(f.Allowed.Values, func(one string) bool {
		return one == given || f.Allowed.AnyCase && strings.EqualFold(one, given)
	})
}

// lacks reports whether the state has nothing at a path through blocks of one item.
func (r *resource) lacks(path string) bool {
	value := any(r.Attributes)
	for name := range strings.SplitSeq(path, ".") {
		if items, _ := value.([]any); len(items) > 0 {
			value = items[0]
		}
		members, _ := value.(object)
		value = members[name]
	}
	return blank(value)
}

// blank reports whether a value has nothing but zeros and empty strings.
func blank(value any) bool {
	switch value := value.(type) {
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !blank(item) })
	case object:
		return blank(slices.Collect(maps.Values(value)))
	default:
		return empty(value) || zero(value)
	}
}

// echo reports whether a field repeats what the provider knows, though the schema lets a spec set it.
func echo(t *model.Type, f *model.Field) bool {
	base, isMerged := strings.CutSuffix(f.Name, "_all")
	return f.Is(kind.Computed) && isMerged && t.Field(base) != nil
}

// withoutRivals keeps, of arguments that exclude each other, the one that the author most likely wrote.
func withoutRivals(t *model.Type, fields []*model.Field) []*model.Field {
	doubt := func(f *model.Field) int {
		n := 0
		if f.Is(kind.Computed | kind.Block) {
			n += 2
		}
		if f.Reference == nil {
			n++
		}
		return n
	}
	slices.SortStableFunc(fields, func(a, b *model.Field) int {
		return cmp.Or(cmp.Compare(doubt(a), doubt(b)), cmp.Compare(len(a.Name), len(b.Name)))
	})
	var kept []*model.Field
	for _, f := range fields {
		rivalled := slices.ContainsFunc(t.AtMostOne, func(group []*model.Field) bool {
			return slices.Contains(group, f) && slices.ContainsFunc(kept, func(other *model.Field) bool { return slices.Contains(group, other) })
		})
		if !rivalled {
			kept = append(kept, f)
		}
	}
	return kept
}
