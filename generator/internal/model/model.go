// Package model merges a provider's schema, what is inferred from it and its
// config into the one description that every emitter reads.
package model

import (
	"cmp"
	"iter"
	"path"

	ujconfig "github.com/crossplane/upjet/v2/pkg/config"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/infer"
	"github.com/terrakind/terrakind/generator/probe"
	"github.com/terrakind/terrakind/generator/released"
)

// Version is the API version of every kind.
const Version = "v1beta1"

// ConfigKinds are the kinds that every provider has in its root group.
var ConfigKinds = []string{"ProviderConfig", "ClusterProviderConfig", "ProviderConfigUsage"}

// A Provider is everything to emit for one Terraform provider.
type Provider struct {
	Name string
	// Group is the API group of the ProviderConfig kinds.
	Group string
	// SettingsAPI is to Settings what a kind's API is to its Schema.
	Settings, SettingsAPI *Type
	DataSources           map[string]*Type
	// Packages has the root group's first, then the others by name.
	Packages []*Package
	// Example has the config's values for top-level arguments, by API name.
	Example map[string]any

	history *history
	// derived is set if Settings are the ProviderConfig's spec.
	derived bool
}

// SettingsType returns the type that a derived ProviderConfig's spec follows.
func (p *Provider) SettingsType() *Type { return cmp.Or(p.SettingsAPI, p.Settings) }

// Kinds yields the kinds of all packages.
func (p *Provider) Kinds() iter.Seq[*Kind] {
	return func(yield func(*Kind) bool) {
		for _, pkg := range p.Packages {
			for _, k := range pkg.Kinds {
				if !yield(k) {
					return
				}
			}
		}
	}
}

// A Package is one API group, and one Go package.
type Package struct {
	// Service is empty for the root group.
	Service string
	Group   string
	// Dir is the package's folder in the module.
	Dir   string
	Kinds []*Kind
}

func newPackage(p *Provider, service string) *Package {
	return &Package{Service: service, Group: groupOf(p, service), Dir: path.Join("apis", p.Name, service, Version)}
}

func groupOf(p *Provider, service string) string {
	if service == "" {
		return p.Group
	}
	return service + "." + p.Group
}

// A Kind is one managed resource. Fields without a comment are as in [kind.Kind].
type Kind struct {
	Resource string
	// Service is the first part of Group, or empty in the root group.
	Service, Group string
	Name, Plural   string
	Description    string
	// Page is the address of the provider's documentation of the resource, if that is known.
	Page string
	// GoSpec and GoStatus name the types of the spec and the status.
	GoSpec, GoStatus string

	Schema, API, Identity, ListQuery *Type
	SchemaVersion, IdentityVersion   int64
	// Removed is the provider's first version without the resource. Schema is then as it was released.
	Removed, RenamedTo string
	Deprecated         bool

	NameArgument      string
	NameAlternatives  []string
	IDTemplate        string
	Implicit          bool
	AliasOf           string
	Health            *kind.Health
	Stateless         bool
	Versioned         bool
	Trigger           *kind.Trigger
	NeedsConsent      bool
	GeneratedPassword string
	Connection        map[string]string

	ExtraSecret *config.ExtraSecret
	Columns     []Column
	// Example has the config's values for spec.forProvider, and Variants further ones by name.
	Example  map[string]any
	Variants map[string]map[string]any

	// inferredName is the name argument before the config's ExternalName has had its say.
	inferredName string
}

// APIType returns the type that the spec and the status follow.
func (k *Kind) APIType() *Type { return cmp.Or(k.API, k.Schema) }

// A Column shows the value at Path, below status.atProvider, in kubectl get.
type Column struct {
	Name, Path string
	Shape      kind.Shape
}

// A Type is a [kind.Type] with what only the generator needs. No two fields
// share one, so each can be changed by its path.
type Type struct {
	Shape  kind.Shape
	Elem   *Type
	Fields []*Field
	Items  []*Type

	// Class is the same for the identical types of one kind's Schema, and zero elsewhere.
	Class int
	// GoParameters and GoObservation name an object's Go types in the spec and
	// the status. Identical objects of a kind have the same names.
	GoParameters, GoObservation string
	// AtLeastOne and AtMostOne are groups of an object's fields.
	AtLeastOne, AtMostOne [][]*Field
}

// Object returns the object that t is or, through any collections, holds. It is nil if there is none.
func (t *Type) Object() *Type {
	for t.Elem != nil {
		t = t.Elem
	}
	if t.Shape != kind.ShapeObject {
		return nil
	}
	return t
}

// IsList reports whether t is a list or a set.
func (t *Type) IsList() bool { return t.Shape == kind.ShapeList || t.Shape == kind.ShapeSet }

// Field returns the field that Terraform calls name, or nil.
func (t *Type) Field(name string) *Field {
	for _, f := range t.Fields {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// A Field is a [kind.Field] with what only the generator needs.
type Field struct {
	// Name is Terraform's name, API the JSON name and Go the struct field's.
	Name, API, Go string
	Type          *Type
	Flags         kind.Flags
	Reference     *Reference
	Safe          string

	Description string
	Deprecated  bool
	// Default says in words what the engine gives an argument that the spec leaves out.
	Default string
	// MinItems and MaxItems are zero if there is no limit.
	MinItems, MaxItems int64
	Allowed            probe.Allowed
	// These are as in probe.Resource. Whole numbers keep the Go type of all numbers, which the release has.
	Whole, Replaces, MayReplace bool
	Range                       probe.Range
	ProviderDefault             string
	// Companions are the Terraform paths, from the root, that must be set whenever this field is.
	Companions []string

	// The rest says how a released field differs from what the provider now has.
	Adapter   *kind.Adapter
	Admission Admission
	// Takes, Now and Removed are as in released.Field.
	Takes, Now, Removed string
	// Superseded is set if the field cannot say all that the provider takes in its place.
	Superseded bool

	released *released.Field
	// present is the field of the provider's schema that this one stands for.
	present *Field
	// offered is the reference with all its targets, generated or not, and configured the config's entry for it.
	offered    infer.Reference
	configured *ujconfig.Reference
}

// Is reports whether the field has any of the flags.
func (f *Field) Is(flags kind.Flags) bool { return f.Flags&flags != 0 }

// InSpec reports whether the spec can give the field a value.
func (f *Field) InSpec() bool { return f.Is(kind.Required|kind.Optional) && !f.Is(kind.Omitted) }

// InStatus reports whether the status has a place for the field. That of a concealed one stays empty.
func (f *Field) InStatus() bool { return !f.Is(kind.Sensitive | kind.Omitted) }

// SpecName is the JSON name under which the spec gives the field.
func (f *Field) SpecName() string { return (&kind.Field{API: f.API, Flags: f.Flags}).SpecName() }

// SuppliedLater reports whether a manifest is complete without the field even
// if Terraform needs it: the engine defaults it, or waits for it.
func (f *Field) SuppliedLater() bool { return f.Default != "" || f.Reference != nil }

// Mandatory reports whether admission asks for the field.
func (f *Field) Mandatory() bool {
	return f.Is(kind.Required) && f.InSpec() && !f.SuppliedLater() && !f.Admission.Optional
}

// Shown is the field's type as the API shows it.
func (f *Field) Shown() *Type {
	if f.Is(kind.Single) {
		return f.Type.Elem
	}
	return f.Type
}

// Nested returns the object in the field, if the API describes that object's fields.
func (f *Field) Nested() *Type {
	if f.Is(kind.Sensitive | kind.Omitted | kind.FreeForm) {
		return nil
	}
	return f.Type.Object()
}

// A SecretForm is the way in which the spec gives a sensitive argument.
type SecretForm int

// The forms that [kind.Sensitive] describes.
const (
	SecretKey SecretForm = iota
	SecretKeys
	WholeSecret
)

// SecretForm says how the spec gives the field if it is sensitive.
func (f *Field) SecretForm() SecretForm {
	switch {
	case f.Type.Elem == nil || f.Type.Elem.Shape != kind.ShapeString:
		return SecretKey
	case f.Type.IsList():
		return SecretKeys
	default:
		return WholeSecret
	}
}

// A Reference is a [kind.Reference] with the Go names of its two fields.
type Reference struct {
	Ref, Selector     string
	GoRef, GoSelector string
	Targets           []Target
	// NeedsKind is set if no target is the default.
	NeedsKind bool
}

// IsChoice reports whether the ref and the selector have a field for the target's kind.
func (r *Reference) IsChoice() bool { return len(r.Targets) > 1 || r.NeedsKind }

// A Target is a value, at Path below status.atProvider, of a generated kind.
type Target struct {
	Kind *Kind
	Path string
}
