package kind

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A Provider is everything that the generator emits for one Terraform provider.
type Provider struct {
	// GroupVersion holds the three ProviderConfig kinds.
	GroupVersion schema.GroupVersion
	// AddToScheme registers the ProviderConfig kinds and all of Kinds.
	AddToScheme func(*runtime.Scheme) error
	// Settings is the type of Terraform's provider block.
	Settings *Type
	// SettingsAPI is to Settings what a kind's API is to its Schema.
	SettingsAPI *Type
	// DataSources has the type of each data source that the config reads.
	DataSources map[string]*Type
	Kinds       []*Kind
}

// A Kind ties a Kubernetes kind to a Terraform resource.
type Kind struct {
	GVK schema.GroupVersionKind
	// Resource is Terraform's name for it. A data source's starts with "data.", and its kind only reads.
	Resource string
	// Decode is set if the fields below are still to be read. It returns the
	// whole Kind, and the engine calls it only once the kind is activated.
	Decode func() (*Kind, error)

	// Schema is an Object with every field of the resource, omitted ones too.
	Schema        *Type
	SchemaVersion int64
	// API is set if the released spec and status differ from what Schema would
	// give. Each of its fields stands for the field of Schema that has the same
	// Name, or for the one that its Adapter names, and several may stand for one.
	API *Type
	// Removed is set if the provider no longer has the resource, and says since when.
	Removed string
	// RenamedTo is the provider's name for the resource, if that is no longer Resource.
	RenamedTo string
	// Identity is nil if the resource has no identity schema.
	Identity        *Type
	IdentityVersion int64
	// ListQuery is the type of the list block, nil if the provider cannot list the resource.
	ListQuery *Type

	// NameArgument is the top-level argument that defaults to the external
	// name, then to metadata.name. It is empty if there is none.
	NameArgument string
	// NameAlternatives are the arguments that switch that default off.
	NameAlternatives []string
	// IDTemplate builds the Terraform ID in the syntax of upjet's
	// TemplatedStringAsIdentifier. A config's own ExternalName overrides it.
	// With neither, the cloud assigns the ID, and the ID is the external name.
	IDTemplate string
	// Implicit marks a resource that reads as existing before it is created,
	// such as a server's settings.
	Implicit bool
	// AliasOf is the resource of which this one is another name, if any.
	AliasOf string
	// Health is nil if no attribute says how the resource is doing.
	Health *Health
	// Stateless marks a resource that holds no data and no identity that others depend on.
	Stateless bool
	// Versioned marks a resource that is one version of something. An edit makes the next, and leaves the earlier ones.
	Versioned bool
	// Trigger is nil unless the resource is a copy of content that one of its references leads to.
	Trigger *Trigger
	// NeedsConsent marks a data source that returns secrets or has effects. A
	// ClusterProviderConfig serves it only if its allowedLookups name it.
	NeedsConsent bool

	// GeneratedPassword is the top-level argument that
	// spec.forProvider.autoGeneratePassword generates, if the kind has that field.
	GeneratedPassword string
	// Connection maps connection Secret keys to dotted Terraform paths, in
	// which a number picks a list item: "kube_config.0.host".
	Connection map[string]string
}

// APIType returns the type that the spec and the status follow.
func (k *Kind) APIType() *Type {
	if k.API != nil {
		return k.API
	}
	return k.Schema
}

// A Trigger says how a resource follows content that changes under the same name, such as a function's code.
type Trigger struct {
	// Reference is the top-level argument that refers to the content, and Path
	// leads from that target's status.atProvider to a value that changes with it.
	Reference, Path string
	// Argument is the top-level argument whose change has the provider fetch the content again.
	Argument string
}

// Health says which values of an attribute keep a resource from being Ready.
type Health struct {
	// Attribute is a dotted Terraform path, as in Connection.
	Attribute string
	// Failed has the values of a resource that does not work, and Creating
	// those of one that is still being made. Letter case does not count. Where
	// either is nil, the engine goes by the words that clouds commonly use.
	Failed, Creating []string
}

// Parts points at the pieces of a managed resource whose Go type differs by kind.
type Parts struct {
	Spec       any
	AtProvider any
	Status     *Status
}
