package crd

import (
	"maps"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/internal/model"
)

// Direct returns a kind's CRD straight from the model, for when there is no Go
// toolchain or no time to load Go types. It starts from the schema that
// controller-tools would give those types, and refines that as Generate does.
func Direct(p *model.Provider, k *model.Kind) *extv1.CustomResourceDefinition {
	forProvider := parameters(k.APIType())
	if k.GeneratedPassword != "" {
		forProvider.Properties["autoGeneratePassword"] = props{Type: "boolean", Description: k.GeneratedPasswordDoc()}
	}
	spec := object(k.SpecDoc(), "ManagedResourceSpec")
	spec.Properties["forProvider"] = described(forProvider, model.ForProviderDoc)
	require(&spec, "forProvider")
	if !k.IsLookup() {
		spec.Properties["initProvider"] = described(*forProvider.DeepCopy(), model.InitProviderDoc)
		policy := props{Type: "string", Description: model.DeletionPolicyDoc}
		restrict(&policy, []string{"Delete", "Orphan"}, false)
		spec.Properties["deletionPolicy"] = policy
	}
	if s := k.ExtraSecret; s != nil {
		spec.Properties[s.Field] = described(part("LocalSecretReference"), k.ExtraSecretDoc())
	}
	status := object(k.StatusDoc(), "Status")
	status.Properties["atProvider"] = described(observation(k.APIType()), model.AtProviderDoc)

	def := definition(k.Group, k.Name, k.Plural, withSpec(k.Summary(), spec, status), "managed", p.Name)
	refine(&def.Spec.Versions[0], k)
	return def
}

// DirectConfigs returns the CRDs of a ProviderConfig that is derived from the
// provider block. reachPod has the paths that tenants may not set.
func DirectConfigs(p *model.Provider, reachPod []string) []*extv1.CustomResourceDefinition {
	var defs []*extv1.CustomResourceDefinition
	for _, c := range model.Configs {
		root := rootObject(c.Doc, "TypedProviderConfigUsage")
		if c.HasSpec {
			spec := described(settings(p.SettingsType(), "", reachPod), model.SettingsDoc)
			maps.Copy(spec.Properties, part("Tenancy").Properties)
			root = withSpec(c.Doc, spec, part("ProviderConfigStatus"))
		}
		def := definition(p.Group, c.Name, strings.ToLower(c.Name)+"s", root, "provider", p.Name)
		def.Spec.Scope, def.Spec.Versions[0].AdditionalPrinterColumns = c.Scope, c.Columns
		refineConfig(def)
		defs = append(defs, def)
	}
	return defs
}

func definition(group, name, plural string, root props, categories ...string) *extv1.CustomResourceDefinition {
	subresources := &extv1.CustomResourceSubresources{}
	if _, ok := root.Properties["status"]; ok {
		subresources.Status = &extv1.CustomResourceSubresourceStatus{}
	}
	return &extv1.CustomResourceDefinition{
		TypeMeta:   metav1.TypeMeta{APIVersion: extv1.SchemeGroupVersion.String(), Kind: "CustomResourceDefinition"},
		ObjectMeta: metav1.ObjectMeta{Name: plural + "." + group},
		Spec: extv1.CustomResourceDefinitionSpec{
			Group: group, Scope: extv1.NamespaceScoped,
			Names: extv1.CustomResourceDefinitionNames{
				Kind: name, ListKind: name + "List", Plural: plural, Singular: strings.ToLower(name),
				Categories: append([]string{"crossplane"}, categories...),
			},
			Versions: []extv1.CustomResourceDefinitionVersion{{
				Name: model.Version, Served: true, Storage: true, Subresources: subresources,
				Schema: &extv1.CustomResourceValidation{OpenAPIV3Schema: &root},
			}},
		},
	}
}

func rootObject(description string, embedded ...string) props {
	root := object(description, append(embedded, "TypeMeta")...)
	root.Properties["metadata"] = props{Type: "object"}
	return root
}

func withSpec(description string, spec, status props) props {
	root := rootObject(description)
	root.Properties["spec"], root.Properties["status"] = spec, status
	require(&root, "spec")
	return root
}

func parameters(obj *model.Type) props {
	s := object("")
	for _, f := range obj.Fields {
		switch {
		case !f.InSpec():
			continue
		case !f.Is(kind.Sensitive):
			s.Properties[f.API] = fieldSchema(f, parameters)
		case f.SecretForm() == model.WholeSecret:
			s.Properties[f.SpecName()] = part("LocalSecretReference")
		case f.SecretForm() == model.SecretKeys:
			s.Properties[f.SpecName()] = listOf(part("SecretKeyRef"))
		default:
			s.Properties[f.SpecName()] = part("SecretKeyRef")
		}
		if r := f.Reference; r != nil {
			ref, selector := part("NamespacedReference"), part("NamespacedSelector")
			if r.IsChoice() {
				ref, selector = part("ChoiceReference"), part("ChoiceSelector")
			}
			if f.Type.IsList() {
				ref = listOf(ref)
			}
			s.Properties[r.Ref], s.Properties[r.Selector] = ref, selector
		}
	}
	return s
}

func observation(obj *model.Type) props {
	s := object("")
	for _, f := range obj.Fields {
		if f.InStatus() {
			s.Properties[f.API] = fieldSchema(f, observation)
		}
	}
	return s
}

func settings(obj *model.Type, prefix string, reachPod []string) props {
	s := object("")
	for _, f := range obj.Fields {
		if !f.InSpec() {
			continue
		}
		path, setting := prefix+f.Name, part("CredentialsRef")
		if !f.Is(kind.Sensitive) {
			setting = fieldSchema(f, func(nested *model.Type) props {
				return described(settings(nested, path+".", reachPod), nested.SettingsDoc(path))
			})
		}
		s.Properties[f.SpecName()] = described(setting, f.SettingDoc(slices.Contains(reachPod, path)))
		if f.Demanded() {
			require(&s, f.SpecName())
		}
	}
	return s
}

// fieldSchema is the schema of a field, in which objectSchema gives that of an object.
func fieldSchema(f *model.Field, objectSchema func(*model.Type) props) props {
	if f.Is(kind.FreeForm) {
		return anyJSON()
	}
	return typeSchema(f.Shown(), objectSchema)
}

func typeSchema(t *model.Type, objectSchema func(*model.Type) props) props {
	switch t.Shape {
	case kind.ShapeString:
		return props{Type: "string"}
	case kind.ShapeNumber:
		return part("Number")
	case kind.ShapeBool:
		return props{Type: "boolean"}
	case kind.ShapeList, kind.ShapeSet:
		return listOf(typeSchema(t.Elem, objectSchema))
	case kind.ShapeMap:
		return props{Type: "object", AdditionalProperties: &extv1.JSONSchemaPropsOrBool{Allows: true, Schema: new(typeSchema(t.Elem, objectSchema))}}
	case kind.ShapeObject:
		return objectSchema(t)
	case kind.ShapeTuple:
		return listOf(anyJSON())
	default:
		return anyJSON()
	}
}

func listOf(item props) props {
	return props{Type: "array", Items: &extv1.JSONSchemaPropsOrArray{Schema: &item}}
}

func anyJSON() props { return props{XPreserveUnknownFields: new(true)} }
