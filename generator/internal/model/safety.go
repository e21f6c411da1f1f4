package model

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/kind"
)

// conceal marks the secrets that were inferred, as the config corrects them.
func (b *builder) conceal(k *Kind, entry config.Resource) {
	inferred := b.inferred[k.Resource]
	for flag, paths := range map[kind.Flags][]string{kind.Sensitive: inferred.Sensitive, kind.Concealed: inferred.Concealed} {
		for _, path := range paths {
			f, err := k.Schema.find(path)
			if err == nil && !f.Is(kind.Sensitive) && !slices.Contains(entry.NotSecret, path) && !slices.Contains(entry.Concealed, path) {
				f.Flags |= flag
			}
		}
	}
	for _, path := range entry.Concealed {
		f, err := k.Schema.find(path)
		if err == nil && f.Is(kind.Sensitive) {
			err = errors.New("the field is sensitive, which hides it already")
		}
		if !b.fault(k.Resource, fmt.Sprintf("Concealed %q", path), err) {
			f.Flags |= kind.Concealed
		}
	}
	for _, path := range entry.NotSecret {
		_, err := k.Schema.find(path)
		if err == nil && !slices.Contains(inferred.Sensitive, path) && !slices.Contains(inferred.Concealed, path) {
			err = errors.New("the entry does nothing: the field is not inferred to be a secret, and the provider's own marks stand")
		}
		b.fault(k.Resource, fmt.Sprintf("NotSecret %q", path), err)
	}
}

// protect marks the arguments that steer a delete, and those that protect the resource.
func (b *builder) protect(k *Kind, entry config.Resource) {
	inferred := b.inferred[k.Resource]
	onDelete, safe := map[string]bool{}, map[string]string{}
	for _, name := range inferred.OnDelete {
		onDelete[name] = true
	}
	maps.Copy(onDelete, entry.OnDelete)
	maps.Copy(safe, inferred.Safe)
	maps.Copy(safe, entry.Safe)

	for _, name := range slices.Sorted(maps.Keys(onDelete)) {
		f, err := k.Schema.member(name)
		if _, stated := entry.OnDelete[name]; stated && err == nil && !f.InSpec() {
			err = errors.New("it is not in the spec")
		}
		if !b.fault(k.Resource, fmt.Sprintf("OnDelete[%q]", name), err) {
			f.set(kind.OnDelete, onDelete[name])
		}
	}
	for _, path := range slices.Sorted(maps.Keys(safe)) {
		f, err := k.Schema.find(path)
		if err == nil && safe[path] != "" {
			err = f.canHold(safe[path], b.facts(k).Allowed[path].Values)
		}
		if !b.fault(k.Resource, fmt.Sprintf("Safe[%q]", path), err) {
			f.Safe = safe[path]
		}
	}
}

// canHold refuses a value, given as text, that the field never has.
func (f *Field) canHold(value string, allowed []string) error {
	switch f.Type.Shape {
	case kind.ShapeBool:
		allowed = []string{"true", "false"}
	case kind.ShapeString, kind.ShapeNumber:
	default:
		return errors.New("only a string, number or bool can be a protection")
	}
	if len(allowed) > 0 && !slices.Contains(allowed, value) {
		return fmt.Errorf("%q is not one of its values, %q", value, allowed)
	}
	return nil
}

// classify settles what the engine must know about the resource as a whole.
func (b *builder) classify(k *Kind, entry config.Resource) {
	inferred := b.inferred[k.Resource]
	k.AliasOf, k.Stateless = inferred.AliasOf, inferred.Stateless
	if entry.Stateless != nil {
		k.Stateless = *entry.Stateless
	}
	k.Versioned, k.Trigger = *cmp.Or(entry.Versioned, &inferred.Versioned), inferred.Trigger
	if entry.NeedsConsent != nil {
		b.fault(k.Resource, "NeedsConsent", errors.New("the entry does nothing: only a data source can need consent"))
	}

	switch h := entry.Health; {
	case h == nil && inferred.Health != nil:
		// The config may have hidden the attribute, and a condition would quote it.
		if _, err := k.Schema.observed(inferred.Health.Attribute); err == nil {
			k.Health = new(kind.Health(*inferred.Health))
		}
	case h == nil || h.Attribute == "" && h.Failed == nil && h.Creating == nil:
	default:
		_, err := k.Schema.observed(h.Attribute)
		if !b.fault(k.Resource, "Health.Attribute", err) {
			k.Health = new(kind.Health(*h))
		}
	}
}
