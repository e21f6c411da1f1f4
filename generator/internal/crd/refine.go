package crd

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/internal/model"
)

type props = extv1.JSONSchemaProps

// refine adds columns, descriptions and validation to a managed resource's CRD.
func refine(version *extv1.CustomResourceDefinitionVersion, k *model.Kind) {
	version.AdditionalPrinterColumns = columns(k)
	if k.Removed != "" {
		version.Deprecated, version.DeprecationWarning = true, new(k.Name+" is removed from the Terraform provider, and its objects are no longer reconciled.")
	}
	root := version.Schema.OpenAPIV3Schema
	edit(root, "spec", func(spec *props) {
		edit(spec, "forProvider", func(s *props) {
			arguments(s, k.APIType(), k.Page)
			allowEmptying(s)
		})
		if !k.IsLookup() {
			edit(spec, "initProvider", func(s *props) {
				arguments(s, k.APIType(), k.Page)
				allowEmptying(s)
				dropInnerDescriptions(s)
			})
		}
		addExpressions(spec)
		admit(spec, k)
	})
	edit(root, "status", func(status *props) {
		// Without it, kstatus takes an object that no controller has seen yet for Current.
		status.Default = &extv1.JSON{Raw: []byte(`{"observedGeneration":-1}`)}
		edit(status, "atProvider", func(s *props) { attributes(s, k.APIType()) })
	})
}

func columns(k *model.Kind) []extv1.CustomResourceColumnDefinition {
	all := []extv1.CustomResourceColumnDefinition{
		{Name: "SYNCED", Type: "string", JSONPath: ".status.conditions[?(@.type=='Synced')].status"},
		{Name: "READY", Type: "string", JSONPath: ".status.conditions[?(@.type=='Ready')].status"},
		{Name: "EXTERNAL-NAME", Type: "string", JSONPath: `.metadata.annotations.crossplane\.io/external-name`},
	}
	types := map[kind.Shape]string{kind.ShapeString: "string", kind.ShapeNumber: "number", kind.ShapeBool: "boolean"}
	for _, c := range k.Columns {
		all = append(all, extv1.CustomResourceColumnDefinition{Name: strings.ToUpper(c.Name), Type: types[c.Shape], JSONPath: ".status.atProvider." + c.Path})
	}
	return append(all, extv1.CustomResourceColumnDefinition{Name: "AGE", Type: "date", JSONPath: ".metadata.creationTimestamp"})
}

// edit changes one property of an object's schema.
func edit(object *props, name string, change func(*props)) {
	property := object.Properties[name]
	change(&property)
	object.Properties[name] = property
}

// innermost returns the schema of what s holds through any lists and maps.
func innermost(s *props) *props {
	switch {
	case s.Items != nil:
		return innermost(s.Items.Schema)
	case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
		return innermost(s.AdditionalProperties.Schema)
	default:
		return s
	}
}

// undescribe removes the descriptions that s and its items took from their Go types.
func undescribe(s *props) {
	s.Description = ""
	innermost(s).Description = ""
}

// dropInnerDescriptions saves repeating, below s, what is described elsewhere.
func dropInnerDescriptions(s *props) {
	s = innermost(s)
	for name := range s.Properties {
		edit(s, name, func(property *props) {
			undescribe(property)
			dropInnerDescriptions(property)
		})
	}
}

func arguments(s *props, obj *model.Type, page string) {
	for _, f := range obj.Fields {
		if !f.InSpec() {
			continue
		}
		edit(s, f.SpecName(), func(s *props) {
			undescribe(s)
			s.Description = describeArgument(obj, f, page)
			if f.Is(kind.Sensitive | kind.FreeForm) {
				return
			}
			if !f.Mandatory() {
				allowEmptying(s)
			}
			if f.MaxItems > 0 && !f.Is(kind.Single) {
				s.MaxItems = &f.MaxItems
			}
			if nested := f.Nested(); nested != nil {
				arguments(innermost(s), nested, page)
			} else if value := innermost(s); value.Type == "string" {
				restrict(value, f.Admits().Values, f.Admits().AnyCase)
			} else if f.Whole && value.Type == "number" {
				value.Type = "integer"
			}
		})
		if r := f.Reference; r != nil {
			edit(s, r.Ref, func(s *props) { referrer(s, f, "Names") })
			edit(s, r.Selector, func(s *props) { referrer(s, f, "Selects, by labels,") })
		}
	}
}

// allowEmptying lets a server-side apply remove the last key of a map or an
// object. The API server makes that a null, which it would then refuse.
func allowEmptying(s *props) { s.Nullable = s.Type == "object" }

// referrer refines the ref or the selector of f.
func referrer(s *props, f *model.Field, verb string) {
	// Crossplane's text for these few fields would be most of the CRD.
	undescribe(s)
	dropInnerDescriptions(s)
	s.Description = verb + " " + describeTargets(f)
	r := f.Reference
	if !r.IsChoice() {
		return
	}
	kinds := make([]string, len(r.Targets))
	for i, t := range r.Targets {
		kinds[i] = t.Kind.Name
	}
	ref, description := innermost(s), "The kind to refer to."
	if r.NeedsKind {
		ref.Required = append(slices.Clip(ref.Required), "kind")
	} else {
		description += " The default is " + kinds[0] + "."
	}
	edit(ref, "kind", func(s *props) {
		s.Description = description
		restrict(s, kinds, false)
	})
}

// restrict allows a string only the values, if there are any.
func restrict(s *props, values []string, anyCase bool) {
	var patterns []string
	for _, value := range values {
		if anyCase {
			patterns = append(patterns, regexp.QuoteMeta(value))
		} else {
			s.Enum = append(s.Enum, jsonString(value))
		}
	}
	if patterns != nil {
		s.Pattern = anyCaseStart + strings.Join(patterns, "|") + anyCaseEnd
	}
}

func jsonString(value string) extv1.JSON {
	raw, _ := json.Marshal(value) // A string always encodes.
	return extv1.JSON{Raw: raw}
}

func attributes(s *props, obj *model.Type) {
	for _, f := range obj.Fields {
		if !f.InStatus() {
			continue
		}
		edit(s, f.API, func(s *props) {
			undescribe(s)
			s.Description = describeAttribute(f)
			if nested := f.Nested(); nested != nil {
				attributes(innermost(s), nested)
			}
		})
	}
}

// refineConfig refuses in a namespaced ProviderConfig what only a ClusterProviderConfig acts on.
// Leaving the fields out would not do, since most clients drop an unknown field in silence.
func refineConfig(def *extv1.CustomResourceDefinition) {
	if def.Spec.Names.Kind != "ProviderConfig" {
		return
	}
	edit(def.Spec.Versions[0].Schema.OpenAPIV3Schema, "spec", func(spec *props) {
		for _, name := range []string{"allowedLookups", "allowedNamespaces"} {
			if _, ok := spec.Properties[name]; ok {
				edit(spec, name, func(s *props) {
					dropInnerDescriptions(s)
					s.Description = "Refused: " + onlyClusterWide + "."
					s.XValidations = extv1.ValidationRules{{Rule: "false", Message: onlyClusterWide}}
				})
			}
		}
	})
}

const onlyClusterWide = "this is only for a ClusterProviderConfig; a ProviderConfig serves its own namespace, with every lookup"
