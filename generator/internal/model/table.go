package model

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/engine/kind"
)

// Table returns what the engine needs to know of the provider, but for Go types.
func (p *Provider) Table() kind.Provider {
	table := kind.Provider{
		GroupVersion: schema.GroupVersion{Group: p.Group, Version: Version},
		Settings:     p.Settings.Table(),
		SettingsAPI:  p.SettingsAPI.Table(),
		DataSources:  map[string]*kind.Type{},
	}
	for name, t := range p.DataSources {
		table.DataSources[name] = t.Table()
	}
	for k := range p.Kinds() {
		table.Kinds = append(table.Kinds, k.Table())
	}
	return table
}

// Table returns what the engine needs to know of the kind.
func (k *Kind) Table() *kind.Kind {
	types := tables{}
	table := &kind.Kind{
		GVK:      schema.GroupVersionKind{Group: k.Group, Version: Version, Kind: k.Name},
		Resource: k.Resource,

		Schema: types.of(k.Schema), API: types.of(k.API), RenamedTo: k.RenamedTo, SchemaVersion: k.SchemaVersion,
		Identity: types.of(k.Identity), IdentityVersion: k.IdentityVersion,
		ListQuery: types.of(k.ListQuery),

		NameArgument: k.NameArgument, IDTemplate: k.IDTemplate, Implicit: k.Implicit,
		AliasOf: k.AliasOf, Health: k.Health, Stateless: k.Stateless, NeedsConsent: k.NeedsConsent,
		Versioned: k.Versioned, Trigger: k.Trigger,
		GeneratedPassword: k.GeneratedPassword,
	}
	if k.Removed != "" {
		table.Removed = removal(k.Removed)
	}
	if len(k.NameAlternatives) > 0 {
		table.NameAlternatives = k.NameAlternatives
	}
	if len(k.Connection) > 0 {
		table.Connection = k.Connection
	}
	return table
}

// Table returns what the engine needs to know of the type.
func (t *Type) Table() *kind.Type { return tables{}.of(t) }

// tables has the objects of one kind by their Class, so that identical ones are one value.
type tables map[int]*kind.Type

func (shared tables) of(t *Type) *kind.Type {
	if t == nil {
		return nil
	}
	if table := shared[t.Class]; table != nil {
		return table
	}
	table := &kind.Type{Shape: t.Shape, Elem: shared.of(t.Elem)}
	switch t.Shape {
	case kind.ShapeObject:
		table.Fields = make([]kind.Field, 0, len(t.Fields))
	case kind.ShapeTuple:
		table.Items = make([]*kind.Type, 0, len(t.Items))
	}
	for _, item := range t.Items {
		table.Items = append(table.Items, shared.of(item))
	}
	for _, f := range t.Fields {
		table.Fields = append(table.Fields, kind.Field{
			Name: f.Name, API: f.API, Type: shared.of(f.Type), Flags: f.Flags, Reference: f.Reference.table(), Safe: f.Safe, Adapter: f.Adapter,
		})
	}
	if t.Class != 0 && t.Shape == kind.ShapeObject {
		shared[t.Class] = table
	}
	return table
}

func (r *Reference) table() *kind.Reference {
	if r == nil {
		return nil
	}
	table := &kind.Reference{Ref: r.Ref, Selector: r.Selector}
	for _, t := range r.Targets {
		table.Targets = append(table.Targets, kind.Target{Resource: t.Kind.Resource, Path: t.Path})
	}
	return table
}
