package model

import (
	"cmp"
	"slices"
	"strings"

	ujconfig "github.com/crossplane/upjet/v2/pkg/config"

	"github.com/terrakind/terrakind/generator/infer"
)

// keepReferences gives the API's fields their released references, and then those that link has found.
func (b *builder) keepReferences(k *Kind, obj *Type) {
	refs := make([]infer.Reference, len(obj.Fields))
	for i, f := range obj.Fields {
		source := f
		if k.API != nil {
			source = cmp.Or(f.present, &Field{Type: f.Type})
		}
		refs[i] = b.keptReference(f, source)
		f.Reference, f.offered = nil, infer.Reference{}
	}
	// A released name comes before a new one that is the same.
	for _, wasReleased := range []bool{true, false} {
		for i, f := range obj.Fields {
			if len(refs[i].Targets) > 0 && f.InSpec() && wasReleased == (f.released != nil && f.released.Ref != "") {
				_ = b.attach(obj, f, refs[i]) // A new reference that does not fit is left out.
			}
		}
	}
	for _, f := range obj.Fields {
		if nested := f.Nested(); nested != nil && f.InSpec() {
			b.keepReferences(k, nested)
		}
	}
}

// keptReference merges the released reference of f with that of source, the field of the schema that it stands for.
func (b *builder) keptReference(f, source *Field) infer.Reference {
	now, sameForm := source.offered, source.Type.IsList() == f.Type.IsList() && f.Now == ""
	if f.released == nil || f.released.Ref == "" {
		if !sameForm {
			return infer.Reference{}
		}
		if f.API != source.API {
			now.Ref, now.Selector = f.API+strings.TrimPrefix(now.Ref, strings.TrimSuffix(now.Selector, "Selector")), f.API+"Selector"
		}
		return now
	}
	ref := infer.Reference{Ref: f.released.Ref, Selector: f.released.Selector}
	// What the config says in so many words stands.
	if entry := source.configured; entry != nil && sameForm && f.API == source.API {
		if entry.RefFieldName != "" || entry.SelectorFieldName != "" {
			ref.Ref, ref.Selector = now.Ref, now.Selector
		}
		if ref.Targets = now.Targets; entry.TerraformName != "" || entry.Extractor != "" || *entry == (ujconfig.Reference{}) {
			return ref
		}
	}
	ref.Targets = nil
	for _, text := range f.released.Targets {
		if resource, attribute, _ := strings.Cut(text, ":"); b.inferred[resource] != nil {
			ref.Targets = append(ref.Targets, infer.Target{Resource: resource, Attribute: attribute})
		}
	}
	for _, t := range now.Targets {
		if !slices.ContainsFunc(ref.Targets, func(kept infer.Target) bool { return kept.Resource == t.Resource }) {
			ref.Targets = append(ref.Targets, t)
		}
	}
	return ref
}
