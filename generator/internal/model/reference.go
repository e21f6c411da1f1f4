package model

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	ujconfig "github.com/crossplane/upjet/v2/pkg/config"
	"github.com/crossplane/upjet/v2/pkg/types/name"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/infer"
)

// link gives a kind its references. A fault in a configured one is reported,
// while an inferred one that does not fit is left out.
func (b *builder) link(k *Kind) {
	inferred, configured := b.inferred[k.Resource].References, b.entries[k.Resource].References
	for _, path := range slices.Sorted(maps.Keys(configured)) {
		ref, err := b.correct(k, path, inferred[path], configured[path])
		if err == nil && len(ref.Targets) > 0 {
			err = b.refer(k, path, ref)
		}
		if !b.fault(k.Resource, fmt.Sprintf("References[%q]", path), err) {
			f, _ := k.Schema.find(path) // correct has found it.
			f.configured = new(configured[path])
		}
	}
	for _, path := range slices.Sorted(maps.Keys(inferred)) {
		if _, corrected := configured[path]; !corrected && len(inferred[path].Targets) > 0 {
			_ = b.refer(k, path, inferred[path])
		}
	}
	if b.Kinds[k.Resource] != nil {
		b.keepReferences(k, k.APIType())
	}
}

// correct applies a config entry to the inferred reference, which may be empty.
func (b *builder) correct(k *Kind, path string, ref infer.Reference, entry ujconfig.Reference) (infer.Reference, error) {
	f, err := k.Schema.find(path)
	if err != nil {
		return ref, err
	}
	switch {
	case entry.Type != "": //nolint:staticcheck // Refused, so that it is not silently ignored.
		return ref, errors.New("name the target with TerraformName, not Type")
	case entry.TerraformName == "" && len(ref.Targets) == 0:
		return ref, errors.New("the entry does nothing: it has no TerraformName, and no reference is inferred here")
	case entry == ujconfig.Reference{}:
		return infer.Reference{}, nil
	}

	if entry.TerraformName != "" || entry.Extractor != "" {
		resource := entry.TerraformName
		if resource == "" {
			resource = ref.Targets[0].Resource
		}
		if err := b.known(resource); err != nil {
			return ref, err
		}
		attribute, err := extracted(entry.Extractor, f.Name, b.kind(resource))
		if err != nil {
			return ref, err
		}
		if _, err := b.kind(resource).Schema.observed(attribute); err != nil {
			return ref, fmt.Errorf("in %s, %w: choose the attribute with Extractor", resource, err)
		}
		ref.Targets = []infer.Target{{Resource: resource, Attribute: attribute}}
	}

	base := name.NewFromSnake(f.Name)
	if entry.RefFieldName != "" || ref.Ref == "" {
		ref.Ref = name.ReferenceFieldName(base, f.Type.IsList(), entry.RefFieldName).LowerCamelComputed
	}
	if entry.SelectorFieldName != "" || ref.Selector == "" {
		ref.Selector = name.SelectorFieldName(base, entry.SelectorFieldName).LowerCamelComputed
	}
	return ref, nil
}

var (
	extractPath = regexp.MustCompile(`\bExtractParamPath\(\s*"([^"]+)"\s*,\s*(?:true|false)\s*\)$`)
	extractID   = regexp.MustCompile(`\b(ExtractResourceID|TerraformID)\(\)$`)
	extractARN  = regexp.MustCompile(`\bARNExtractor\(\)$`)
	indexes     = strings.NewReplacer("[", ".", "]", "")
)

// extracted returns the attribute of target that one of upjet's extractors
// reads. With no extractor, the name of the referring field decides.
func extracted(extractor, field string, target *Kind) (string, error) {
	if m := extractPath.FindStringSubmatch(extractor); m != nil {
		return indexes.Replace(m[1]), nil
	}
	ends := func(word string) bool {
		return extractor == "" && strings.HasSuffix("_"+strings.TrimSuffix(field, "s"), "_"+word)
	}
	switch {
	case extractARN.MatchString(extractor), ends("arn"):
		return "arn", nil
	case extractID.MatchString(extractor), ends("id"):
		return "id", nil
	case extractor == "":
		return cmp.Or(target.NameArgument, "id"), nil
	default:
		return "", fmt.Errorf(`the extractor %q is unknown: use ExtractParamPath("attribute",true) or ExtractResourceID()`, extractor)
	}
}

// refer puts a reference on the field at path. A resource that the provider has removed is no new target.
func (b *builder) refer(k *Kind, path string, ref infer.Reference) error {
	parent, f, err := k.Schema.argument(path)
	if err != nil {
		return err
	}
	ref.Targets = slices.DeleteFunc(slices.Clone(ref.Targets), func(t infer.Target) bool { return b.presentName(t.Resource) == "" })
	if len(ref.Targets) == 0 {
		return errors.New("the provider has removed its target")
	}
	return b.attach(parent, f, ref)
}

// attach puts a reference on a field of parent, with the targets that are generated.
func (b *builder) attach(parent *Type, f *Field, ref infer.Reference) error {
	value := f.Type
	if value.IsList() {
		value = value.Elem
	}
	if f.Is(kind.Sensitive) || value.Shape != kind.ShapeString && value.Shape != kind.ShapeNumber {
		return errors.New("only a string or number that is not sensitive, or a list of them, can be a reference")
	}
	for _, api := range []string{ref.Ref, ref.Selector} {
		if !lowerCamel.MatchString(api) || parent.hasAPIName(api) || ref.Ref == ref.Selector {
			return fmt.Errorf("the name %q is taken or not valid: choose another with RefFieldName or SelectorFieldName", api)
		}
	}

	f.offered = ref

	// Another default would change what manifests mean once the first target is
	// generated too. Its lookup can stand in, if manifests ask for that by kind.
	_, hasDefault := b.target(ref.Targets[0])
	if _, hasLookup := b.target(lookupOf(ref.Targets[0])); !hasDefault && !hasLookup {
		return nil
	}
	var targets []Target
	for _, t := range withLookups(ref.Targets) {
		target, ok := b.target(t)
		if ok && !slices.ContainsFunc(targets, func(other Target) bool { return other.Kind.Name == target.Kind.Name }) {
			targets = append(targets, target)
		}
	}
	f.Reference = &Reference{Ref: ref.Ref, Selector: ref.Selector, Targets: targets, NeedsKind: !hasDefault}
	return nil
}

func (b *builder) target(t infer.Target) (Target, bool) {
	if !b.selected[t.Resource] {
		return Target{}, false
	}
	k := b.kind(t.Resource)
	at, err := k.APIType().observed(t.Attribute)
	return Target{Kind: k, Path: at.path}, err == nil
}

func (t *Type) hasAPIName(api string) bool {
	return slices.ContainsFunc(t.Fields, func(f *Field) bool {
		return f.SpecName() == api || f.Reference != nil && (f.Reference.Ref == api || f.Reference.Selector == api)
	})
}
