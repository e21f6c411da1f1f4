package config

import ujconfig "github.com/crossplane/upjet/v2/pkg/config"

// A Resource ships one Terraform resource as a kind. Only Name is needed: the
// other fields correct what the generator would do by itself.
type Resource struct {
	// Name is Terraform's name for the resource.
	Name string
	// Group is the service part of the API group, and Kind the kind's name.
	Group, Kind string

	// ExternalName says how the external name, the name argument and the
	// Terraform ID relate. With upjet's IdentifierFromProvider the cloud assigns
	// the ID, and that is the external name. With its other constructors the
	// external name is the name argument. A template without .external_name
	// builds the ID from the arguments alone.
	ExternalName ujconfig.ExternalName
	// Implicit marks a resource that reads as existing before it is created,
	// such as a server's settings. It is read before the create, by the ID that
	// ExternalName predicts, so that what the spec does not name is kept.
	Implicit bool

	// References are keyed by field path.
	References ujconfig.References
	// Sensitive lists fields that the provider should have marked so.
	Sensitive []string
	// Concealed lists fields that the spec gives as they are, but that the
	// status and plans never show. NotSecret lists those that are inferred to be
	// sensitive or concealed, and are neither.
	Concealed, NotSecret []string
	// OnDelete says whether a top-level argument only steers a delete, and is not stored by the cloud.
	OnDelete map[string]bool
	// Safe has, for a protection or a security check, the value that has it on. "" says that the field is none.
	Safe map[string]string
	// Health says which attribute tells how the resource is doing. The zero Health says that none does.
	Health *Health
	// Intended has, for a failed value of that attribute, the argument that asks for it by being true.
	Intended map[string]string
	// Stateless says whether the resource holds no data and no identity that others depend on.
	Stateless *bool
	// Versioned says whether the resource is one version of something, so that an edit makes the next.
	Versioned *bool
	// NeedsConsent says whether a data source returns secrets or has effects.
	NeedsConsent *bool
	// Omit lists fields to leave out of the API.
	Omit []string
	// AutoGeneratePassword adds the official providers' field of that name, for this argument.
	AutoGeneratePassword string
	// Columns are added to kubectl get.
	Columns []Column

	// ExactlyOneOf, AtLeastOneOf and Conflicts list groups of arguments of one
	// block, for admission to check. Of a group in Conflicts at most one may be set.
	ExactlyOneOf, AtLeastOneOf, Conflicts [][]string
	// Example is YAML that is merged over spec.forProvider of the generated
	// example, so it uses the API's names. A null removes a field, and a ref
	// named "example" brings the target's example along.
	Example string
	// ExampleVariants are merged over the example in turn, for other kinds'
	// examples that need a second one. A ref picks a variant by its name.
	ExampleVariants map[string]string

	// Connection maps connection Secret keys to attributes. A number in the
	// path picks a list item.
	Connection map[string]string
	// Publish computes further keys of the connection Secret.
	Publish PublishFunc
	// ExtraSecret is a second Secret that users can ask for.
	ExtraSecret *ExtraSecret
}

// A Column shows one attribute in kubectl get.
type Column struct {
	Name, Path string
}

// Health says which values of an attribute keep a resource from being Ready.
type Health struct {
	// Attribute is a path in which a number picks a list item.
	Attribute string
	// Failed has the values of a resource that does not work, and Creating those
	// of one that is still being made. Where either is nil, the words that clouds commonly use count.
	Failed, Creating []string
}
