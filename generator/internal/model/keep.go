package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/released"
)

// A keeper builds the API of one kind: each released field as it was, then what the provider has gained.
type keeper struct {
	*history
	resource string
	entry    config.Resource
	present  *Type
	// adapts is set once the API needs more than other names and looser checks.
	adapts bool
	faults []error
}

// keep returns the schema and, if it is another, the API.
func (h *history) keep(resource string, entry config.Resource, present *Type) (schema, api *Type, err error) {
	was := h.Kinds[resource]
	if was == nil {
		return present, nil, nil
	}
	k := &keeper{history: h, resource: resource, entry: entry, present: present}
	api = k.object(&was.Object, &place{present: present})
	if !k.adapts {
		present, api = api, nil
	}
	return present, api, errors.Join(k.faults...)
}

// A place is an object of the API, and the object of the schema that it stands for. That is nil if only moved fields are left of it.
type place struct {
	present *Type
	// was and now are Terraform's paths to it, each with a dot at its end.
	was, now string
	outer    *place
}

func (p *place) field(name string) *Field {
	if p.present == nil {
		return nil
	}
	return p.present.Field(name)
}

// object is given nil for an object that was never released.
func (k *keeper) object(was *released.Object, at *place) *Type {
	var fields []*Field
	if was != nil {
		for _, r := range was.Fields {
			// A secret stays one, whatever the provider now says.
			if p := at.field(r.Name); p != nil && r.Sensitive && !slices.Contains(k.entry.NotSecret, at.was+r.Name) {
				p.Flags |= kind.Sensitive
			}
		}
		for _, r := range was.Fields {
			if f := k.field(r, at); f != nil {
				fields = append(fields, f)
			}
		}
	}
	if at.present != nil {
		fields = k.withGained(fields, was != nil, at)
	}
	slices.SortStableFunc(fields, func(a, b *Field) int { return cmp.Compare(a.Name, b.Name) })
	obj := &Type{Shape: kind.ShapeObject, Fields: fields}
	nameGoFields(obj)
	if at.present != nil {
		keepGroups(obj, was, at.present)
	}
	return obj
}

// field returns nil for a field that the config has withdrawn in so many words.
func (k *keeper) field(r *released.Field, at *place) *Field {
	path, p := at.was+r.Name, at.field(r.Name)
	if slices.Contains(k.entry.Omit, path) || r.Sensitive && slices.Contains(k.entry.NotSecret, path) {
		return nil
	}
	fits := p != nil && !p.Is(kind.Omitted) && adapts(r, p)
	if fits && (p.InSpec() || !r.Argument) {
		return k.standIn(r, p, at, at.now+p.Name)
	}
	k.adapts = true
	if f := k.movedField(r, at); f != nil {
		return f
	}
	f := fromRecord(r)
	f.Adapter, f.Superseded = &kind.Adapter{}, true
	switch {
	case k.anyMoved(&r.Object, path+"."):
		f.Adapter.Dissolved, f.Type = true, typeOf(r.Type, k.object(&r.Object, &place{was: path + ".", outer: at}))
		return f
	case !fits:
		// A field of its name may be there with another type, which the status must not try to show.
		f.Adapter.Path = []string{""}
	}
	f.Removed = k.removedIn(r.Fate)
	f.Adapter.Removed = removal(f.Removed)
	return f
}

func (k *keeper) anyMoved(obj *released.Object, prefix string) bool {
	return slices.ContainsFunc(obj.Fields, func(r *released.Field) bool {
		return k.follow(k.resource+".", prefix+r.Name, r.Now, k.present.has) != "" || k.anyMoved(&r.Object, prefix+r.Name+".")
	})
}

// movedField returns nil unless the field has moved.
func (k *keeper) movedField(r *released.Field, at *place) *Field {
	now := k.follow(k.resource+".", at.was+r.Name, r.Now, k.present.has)
	if now == "" {
		return nil
	}
	p, _ := k.present.find(now) // follow has found it.
	p.set(kind.Sensitive, r.Sensitive)
	if !adapts(r, p) || r.Argument && !p.InSpec() {
		if key := k.resource + "." + at.was + r.Name; k.moved[key] != "" {
			k.faults = append(k.faults, fmt.Errorf("Moved[%q]: %s is no argument to which %s can be converted", key, now, r.Type))
		}
		return nil
	}
	// The rules that protected it went by its name.
	p.set(kind.Concealed, r.Concealed && !p.Is(kind.Sensitive))
	p.set(kind.OnDelete, r.OnDelete && !strings.Contains(now, "."))
	if p.Safe == "" && p.Type.Shape == r.Type[0] {
		p.Safe = r.Safe
	}
	f := k.standIn(r, p, at, now)
	f.Adapter, f.Now, f.Superseded, f.Admission.Optional = &kind.Adapter{}, now, true, true
	home := at
	for home.present == nil || !strings.HasPrefix(now, home.now) {
		home = home.outer
		f.Adapter.Up++
	}
	f.Adapter.Path = strings.Split(strings.TrimPrefix(now, home.now), ".")
	return f
}

// standIn returns the present field p in the released name and shape. now is p's path.
func (k *keeper) standIn(r *released.Field, p *Field, at *place, now string) *Field {
	f := *p
	f.Name, f.API, f.released, f.present = r.Name, r.API(), r, p
	f.Flags &^= kind.FreeForm | kind.Sensitive
	f.set(kind.Sensitive, r.Sensitive)
	f.set(kind.FreeForm, r.FreeForm && !p.Is(kind.Sensitive) && !hides(p.Type))
	if p.Is(kind.Sensitive) && !r.Sensitive {
		f.Flags = f.Flags&^kind.WriteOnly | kind.Concealed
		f.Superseded = true
	}

	inner := p.Type.Object()
	if inner != nil && !f.Is(kind.Sensitive|kind.FreeForm) {
		inner = k.object(&r.Object, &place{present: inner, was: at.was + r.Name + ".", now: now + ".", outer: at})
		limitGained(inner, p.Is(kind.FreeForm) || r.FreeForm)
	}
	k.reshape(&f, r.Type, inner)
	f.keepAdmission(r)
	return &f
}

// reshape gives a field the released type, around the object inner.
func (k *keeper) reshape(f *Field, was released.Type, inner *Type) {
	p := f.present
	now := shapes(p.Shown())
	if slices.Equal(was, now) || f.Is(kind.Sensitive) && secretForm(was) == secretForm(now) {
		f.Type = p.Type.around(inner)
		return
	}
	f.Flags &^= kind.Single
	f.Takes = now.String()
	if slices.Equal(was, shapes(p.Type)) {
		// A list that now has room for one item is still a list to Terraform.
		f.Type = p.Type.around(inner)
		return
	}
	_, saysAll := was.AdaptsTo(now)
	k.adapts, f.Type, f.Superseded = true, typeOf(was, inner), f.Superseded || !saysAll
	if f.Type.Shape == kind.ShapeObject {
		f.Type, f.Flags = &Type{Shape: kind.ShapeList, Elem: f.Type}, f.Flags|kind.Single
	}
	if was.Leaf() != now.Leaf() {
		f.Whole, f.Allowed.Values = false, nil
	}
}

// withGained adds each present field that no released one can stand for in full. wasReleased is about the object.
func (k *keeper) withGained(fields []*Field, wasReleased bool, at *place) []*Field {
	names, kept := scope{}, slices.Clone(fields)
	for _, f := range kept {
		names[f.API], names[f.SpecName()], names[f.released.Ref], names[f.released.Selector] = true, true, true, true
	}
	for _, p := range at.present.Fields {
		namesakes := slices.DeleteFunc(slices.Clone(kept), func(f *Field) bool { return f.Name != p.Name })
		if len(namesakes) > 1 {
			k.adapts = true
			leaveOneRequired(namesakes)
		}
		if slices.ContainsFunc(namesakes, func(f *Field) bool { return !f.Superseded }) || p.Is(kind.Omitted) && len(namesakes) > 0 {
			continue
		}
		f := *p
		f.present, f.Admission.Optional = p, wasReleased
		if nested := p.Nested(); nested != nil {
			f.Type = p.Type.around(k.object(nil, &place{present: nested}))
		}
		if names[f.SpecName()] {
			f.API += shapeSuffix(f.Shown())
		}
		for names[f.SpecName()] {
			f.API += "_"
		}
		if names[f.SpecName()] = true; len(namesakes) > 0 {
			k.adapts = true
			leaveOneRequired(append(namesakes, &f))
		}
		fields = append(fields, &f)
	}
	return fields
}

// leaveOneRequired is for the fields that stand for one of Terraform's. Admission asks for none, and an example shows one.
func leaveOneRequired(fields []*Field) {
	for _, f := range fields {
		if f.Admission.Optional = true; f.Superseded && f.Is(kind.Required) {
			f.Flags = f.Flags&^kind.Required | kind.Optional
		}
	}
}

// limitGained keeps new blocks free-form where the kind is too large to describe them.
func limitGained(obj *Type, tooLarge bool) {
	if tooLarge {
		freeForm(slices.DeleteFunc(slices.Clone(obj.Fields), func(f *Field) bool { return f.released != nil }))
		for _, f := range obj.Fields {
			if nested := f.Nested(); nested != nil && f.released != nil {
				limitGained(nested, true)
			}
		}
	}
}

// nameGoFields names the fields that have no namesake in the schema.
func nameGoFields(obj *Type) {
	names := scope{"DeepCopy": true, "DeepCopyInto": true}
	own := func(f *Field) bool { return f.present != nil && f.present.Name == f.Name && f.present.API == f.API }
	for _, f := range obj.Fields {
		names[f.Go] = names[f.Go] || own(f) && !f.Is(kind.Sensitive)
	}
	for _, f := range obj.Fields {
		if own(f) {
			continue
		}
		f.Go = strings.ToUpper(f.API[:1]) + f.API[1:]
		if suffix, ok := strings.CutPrefix(f.API, apiName(f.Name)); ok {
			f.Go = words(f.Name).Camel + suffix
		}
		f.Go = names.claim(exported(f.Go))
	}
}
