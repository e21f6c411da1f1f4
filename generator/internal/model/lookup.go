package model

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/infer"
)

func isLookup(name string) bool { return strings.HasPrefix(name, infer.DataPrefix) }

// DataSource returns the name of the data source that the kind reads, and whether it is such a lookup.
func (k *Kind) DataSource() (string, bool) { return strings.CutPrefix(k.Resource, infer.DataPrefix) }

// IsLookup reports whether the kind only reads a data source.
func (k *Kind) IsLookup() bool { return isLookup(k.Resource) }

// checkLookup refuses the settings that concern a resource's life, which a lookup does not have.
func (b *builder) checkLookup(entry config.Resource) {
	set := map[string]bool{
		"ExternalName":         !reflect.ValueOf(entry.ExternalName).IsZero(),
		"Implicit":             entry.Implicit,
		"AutoGeneratePassword": entry.AutoGeneratePassword != "",
		"OnDelete":             entry.OnDelete != nil,
		"Safe":                 entry.Safe != nil,
		"Health":               entry.Health != nil,
		"Stateless":            entry.Stateless != nil,
		"Versioned":            entry.Versioned != nil,
	}
	for _, setting := range slices.Sorted(maps.Keys(set)) {
		if set[setting] {
			b.fault(entry.Name, setting, errors.New("the entry does nothing: a data source is only read"))
		}
	}
}

// askConsent decides whether a ClusterProviderConfig must allow the lookup by name.
func (b *builder) askConsent(k *Kind, entry config.Resource) {
	if stated := cmp.Or(entry.NeedsConsent, b.inferred[k.Resource].NeedsConsent); stated != nil {
		k.NeedsConsent = *stated
		return
	}
	k.Schema.objects(func(obj *Type) {
		for _, f := range obj.Fields {
			k.NeedsConsent = k.NeedsConsent || f.Is(kind.Sensitive) && !f.Is(kind.Required)
		}
	})
}

// withLookups appends, for each target, the same attribute of its resource's lookup.
func withLookups(targets []infer.Target) []infer.Target {
	all := slices.Clone(targets)
	for _, t := range targets {
		all = append(all, lookupOf(t))
	}
	return all
}

func lookupOf(t infer.Target) infer.Target {
	return infer.Target{Resource: infer.DataPrefix + t.Resource, Attribute: t.Attribute}
}
