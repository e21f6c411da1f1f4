package lifecycle

import (
	"encoding/json"
	"time"
)

// Facts are all that a decision may depend on. The pointers are nil until a step has gathered them.
type Facts struct {
	Now    time.Time
	Kind   Kind
	Object Object
	Record Record
	// Stored is set if the record has ever been written.
	Stored  bool
	Memory  Memory
	Running Running

	Spec       *Spec
	Connection *Connection
	// Seen is the cloud's answer to a read, a search or an import.
	Seen *Observation
	// Owner is the other object that holds a claim which this one asked for.
	Owner *Owner
	// Twins is the answer to a search by the owner tag.
	Twins *Twins
	// Create, Update and Delete are the provider's plans. An update's action may be Replace, or none.
	Create, Update, Delete *Plan
	// SeenDeposed is the answer to a read of the deposed resource, and Retire the plan to delete that.
	SeenDeposed *Observation
	Retire      *Plan
	// OtherOwner holds the claim of the resource that would replace the record's, or of the deposed one.
	OtherOwner *Owner

	// Applied is set once this reconcile has seen an operation through, Queued if one
	// must wait its turn, and Unpublished once the connection Secrets are known to be gone.
	Applied, Queued, Unpublished bool
	// Claimed has the keys that this reconcile has taken or checked, and Unowned is set if FindOwner found nobody.
	Claimed []string
	Unowned bool
	// Unready is what the read before an operation showed to be wrong. It stands until the next read.
	Unready Condition
}

// A Kind is what the rules need to know of a resource's type.
type Kind struct {
	// Implicit is set if the resource is part of something else, and so can be created twice.
	Implicit bool
	// Tagged is set if a resource with a cloud-assigned ID gets an owner tag and can be found by it.
	Tagged bool
	// Stateless is set if the resource holds no data and no identity that others depend on.
	Stateless bool
	// Versioned is set if the resource is one version of something, and a replacement leaves it where it is.
	Versioned bool
}

// An Object is the managed resource, as far as the rules look at it.
type Object struct {
	// Name is unique in the cluster, and the same after a restore.
	Name        string
	Annotations map[string]string
	Policy      Policy
	Paused      bool
	Deleting    bool
	// Finalizer is ours. Foreground is the garbage collector's, which OtherFinalizers includes.
	Finalizer, Foreground, OtherFinalizers bool
	// Ready is what the status says now.
	Ready bool
	// WantsSecret is set if the spec names a Secret to write.
	WantsSecret bool
}

// A Policy says which writes to the cloud are allowed.
type Policy struct {
	Create, Update, Delete bool
}

// Manages is false for an object that only observes.
func (p Policy) Manages() bool { return p.Create || p.Update || p.Delete }

// A Memory lasts from one reconcile to the next. Losing it costs only time.
type Memory struct {
	// Missing is when reads began to find nothing.
	Missing time.Time
	// TwinsSought is the last owner tag that has been searched for.
	TwinsSought string
	// SearchRefused is since when every search for it has been denied or refused.
	SearchRefused time.Time
	// UpdatedFor is the digest of the last spec that was applied to let a delete through.
	UpdatedFor string
}

// Running says where the record's operation runs.
type Running int

// An operation whose process has died runs Nowhere.
const (
	Nowhere Running = iota
	Here
	Elsewhere
)

// A Spec stands for the spec, with its references and Secrets resolved as far as they can be.
type Spec struct {
	Digest string
	// Problem is why it cannot be applied.
	Problem *Error
	// Pending is set if a reference's target is only planned, as in terrakind plan.
	Pending bool
	// Ungenerated names a password that is to be generated and is not in its Secret.
	Ungenerated string
	// InUse is set for an object that is being deleted, while its dependants must go first.
	InUse *Hold
}

// A Hold is a wait for other resources.
type Hold struct {
	Message string
	// Until is when to look again. It is zero if only their going ends the wait.
	Until time.Time
}

// A Connection is the way to the cloud that the ProviderConfig gives now.
type Connection struct {
	Scope Scope
	// Digest changes with the settings and the credentials.
	Digest string
	// Annotations are the ProviderConfig's.
	Annotations map[string]string
	// ID is what a create would make, if there is no resource and the arguments decide that.
	ID string
}

// Health is what a resource's own attribute says of it.
type Health int

// A resource with no such attribute is Healthy.
const (
	Healthy Health = iota
	Provisioning
	Unhealthy
)

// An Observation is a resource as the cloud has it. Its state is empty if there is none.
type Observation struct {
	State State
	// Name is the external name that it would get, and NameArgument the value of that argument.
	Name, NameArgument string
	// ByName is set if the external name is the name argument.
	ByName bool
	// AssignedID is set if only the cloud could have chosen the ID that was looked for.
	AssignedID  bool
	Fingerprint string
	Identity    Identity

	Health Health
	// HealthText quotes the attribute and its value.
	HealthText string
	// Tag is the value of its owner tag.
	Tag string
	// Unreturned names a secret that the cloud shows only at creation, and that is not known.
	Unreturned string
	// KnowsPasswords is set if the state has every password that is Ungenerated.
	KnowsPasswords bool
}

// An Identity is what makes a resource one and the same for all objects in the cluster.
type Identity struct {
	// Keys are claimed by its owner. If another object holds one of Respected, that one is the owner too.
	Keys, Respected []string
	// ID is Terraform's. Records from before there were claims are compared by it and its Place.
	ID    string
	Place Place
}

// A Place is where an ID is unique.
type Place struct {
	Resource, Account, Region string
}

// An Owner is another object that manages a resource.
type Owner struct {
	// Name is empty if it is in another namespace.
	Name string
	// HasResource is false if its create is still to come. Fingerprint is that of the resource that it has.
	HasResource bool
	Fingerprint string
}

// Twins are the IDs of other resources with the same owner tag.
type Twins struct {
	IDs []string
	// Error is why the search failed.
	Error *Error
}

// A Plan is the provider's answer to what it would do.
type Plan struct {
	// Action is empty if nothing differs.
	Action Action
	// Hash changes with the spec, with the arguments in the cloud, and after each apply.
	Hash string
	// Fields are those that differ, and Forcing those that cannot change in place, as the API names them.
	Fields, Forcing []string
	// Obstacle is why the plan must not be applied.
	Obstacle *Obstacle

	// ID is what a create would be imported by, and Identity what it would make, if the arguments decide that.
	ID       string
	Identity Identity
	// Existing is the resource that has this ID already.
	Existing *Observation
	// Independent is set for the create of a replacement, if the new resource can be there beside the old.
	Independent bool

	// State is the record's state with what this plan has learned.
	State State
	// Owed is what the state owes if the outcome of an update is in doubt, and OwedIfRefused if part of it was refused.
	Owed, OwedIfRefused map[string]json.RawMessage
}

// An Obstacle is something that only a person can clear away.
type Obstacle struct {
	Reason  Reason
	Message string
}

// An Outcome is the result of an apply.
type Outcome struct {
	// Resource is what there is afterwards, even beside an error. Only its state, names, identity and fingerprint are set.
	Resource Observation
	Error    *Error
	// Secret is set if the state has a secret that could not be read again.
	Secret bool
}

func (f *Facts) found() bool { return f.Seen != nil && f.Seen.State.Exists() }

func (f *Facts) notFound() bool { return f.Seen != nil && !f.Seen.State.Exists() }

// inputs stands for all that a person can change to make an operation end differently.
func (f *Facts) inputs() string { return f.Spec.Digest + f.Connection.Digest }

// Forget drops what the cloud and the provider have said, once the record stands for something else.
func (f *Facts) Forget() {
	f.Seen, f.Twins, f.Create, f.Update, f.Delete = nil, nil, nil, nil, nil
	f.SeenDeposed, f.Retire, f.OtherOwner = nil, nil, nil
}
