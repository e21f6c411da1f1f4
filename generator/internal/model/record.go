package model

import (
	"maps"
	"slices"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/released"
)

// Upgraded reports whether the snapshot is another than the released API was recorded from.
func (p *Provider) Upgraded() bool { return p.history.Schema != p.history.schema }

// Record returns the released API with this model's kinds in it, and a report on what that changes.
func (p *Provider) Record() (record []byte, report string) {
	h := p.history
	now := &released.API{Version: h.version, Schema: h.schema, Stale: slices.Sorted(slices.Values(h.stale)), Kinds: maps.Clone(h.Kinds)}
	for k := range p.Kinds() {
		now.Kinds[k.Resource] = &released.Kind{
			Service: k.Service, Name: k.Name, Plural: k.Plural, NameArgument: k.inferredName,
			Fate: released.Fate{Removed: k.Removed, Now: k.RenamedTo, Deprecated: k.Deprecated}, Object: k.APIType().record(),
		}
	}
	if p.derived {
		now.Kinds[released.Settings] = &released.Kind{Name: ConfigKinds[0], Object: p.SettingsType().record()}
	}
	return now.Encode(), now.Report(h.API)
}

func (t *Type) record() released.Object {
	var obj released.Object
	for _, f := range t.Fields {
		if f.InSpec() || f.InStatus() {
			obj.Fields = append(obj.Fields, f.record())
		}
	}
	for _, group := range t.AtLeastOne {
		obj.AtLeastOne = append(obj.AtLeastOne, terraformNames(group))
	}
	for _, group := range t.AtMostOne {
		obj.AtMostOne = append(obj.AtMostOne, terraformNames(group))
	}
	return obj
}

func (f *Field) record() *released.Field {
	r := &released.Field{
		SpecName: f.SpecName(), Name: f.Name, Type: shapes(f.Shown()), Argument: f.InSpec(), Takes: f.Takes,
		Sensitive: f.Is(kind.Sensitive), Concealed: f.Is(kind.Concealed), FreeForm: f.Is(kind.FreeForm),
		Fate: released.Fate{Removed: f.Removed, Now: f.Now, Deprecated: f.Deprecated},
	}
	if nested := f.Nested(); nested != nil {
		r.Object = nested.record()
	}
	if !r.Argument {
		return r
	}
	needed := f.Is(kind.Required) && f.Default == ""
	r.Required, r.Needed = needed && !f.Admission.Optional, needed && f.Admission.Optional
	r.OnDelete, r.Safe, r.Default, r.Replaces = f.Is(kind.OnDelete), f.Safe, f.ProviderDefault, f.Replaces || f.MayReplace
	r.Values, r.AnyCase = f.Admits().Values, f.Admits().AnyCase
	if !f.Is(kind.Single) {
		r.MaxItems = f.MaxItems
	}
	r.Ref, r.Selector = f.offered.Ref, f.offered.Selector
	for _, t := range f.offered.Targets {
		r.Targets = append(r.Targets, t.Resource+":"+t.Attribute)
	}
	return r
}

// fromRecord returns a field that the provider no longer has. Admission asks nothing of it.
func fromRecord(r *released.Field) *Field {
	f := &Field{Name: r.Name, API: r.API(), Type: typeOf(r.Type, objectFromRecord(&r.Object)), released: r}
	for flag, on := range map[kind.Flags]bool{
		kind.Optional: r.Argument, kind.Computed: !r.Argument, kind.OnDelete: r.OnDelete,
		kind.Sensitive: r.Sensitive, kind.Concealed: r.Concealed, kind.FreeForm: r.FreeForm,
	} {
		f.set(flag, on)
	}
	return f
}

func objectFromRecord(was *released.Object) *Type {
	obj := &Type{Shape: kind.ShapeObject}
	for _, r := range was.Fields {
		obj.Fields = append(obj.Fields, fromRecord(r))
	}
	nameGoFields(obj)
	return obj
}
