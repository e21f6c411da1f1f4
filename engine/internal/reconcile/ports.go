package reconcile

import (
	"context"
	"errors"
	"time"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/kind"
)

// ErrStale means that the object or its record has changed since it was read. The reconcile starts over, and reports nothing.
var ErrStale = errors.New("the object or its record has changed")

// An Object is the managed resource in the cluster.
type Object interface {
	Facts() lifecycle.Object
	// Annotate adds our finalizer, and changes annotations. An empty one is removed.
	Annotate(ctx context.Context, annotations map[string]string) error
	RemoveFinalizer(ctx context.Context) error
	// Confirm returns ErrStale unless the API server has the version that was read.
	Confirm(ctx context.Context) error
}

// Records hold the object's record. They are safe for concurrent use.
type Records interface {
	// Load returns the latest record that was kept, saved or stored by another replica. A new one has only a key.
	Load(ctx context.Context) (record lifecycle.Record, stored bool, err error)
	// Keep has Load return a record, until the process ends.
	Keep(lifecycle.Record)
	// Save keeps a record and stores it. After ErrStale, Load returns the other replica's.
	Save(context.Context, lifecycle.Record) error
	// Confirm returns ErrStale if another replica has stored a record since.
	Confirm(ctx context.Context) error
	Remove(ctx context.Context) error
}

// Claims say which object owns a resource.
type Claims interface {
	// Take returns nil if the resource is now this object's, and otherwise its owner.
	Take(context.Context, lifecycle.Identity) (*lifecycle.Owner, error)
	// Owner returns the other object that owns the resource, if any.
	Owner(context.Context, lifecycle.Identity) (*lifecycle.Owner, error)
	Release(ctx context.Context, keys []string) error
}

// Inputs are the spec, and the references and Secrets that it names.
type Inputs interface {
	Resolve(context.Context, lifecycle.Record) (lifecycle.Spec, error)
	// Generate stores the missing passwords. known has, by field, those that the resource has already.
	Generate(ctx context.Context, known map[*kind.Field]string) error
}

// A ConnectFunc reaches the cloud for the spec that was last resolved.
type ConnectFunc func(context.Context, lifecycle.Facts) (Cloud, error)

// A Cloud is the provider, set up for one resource.
type Cloud interface {
	Facts() lifecycle.Connection
	Read(context.Context, lifecycle.Record) (lifecycle.Observation, error)
	Import(ctx context.Context, f lifecycle.Facts, name string) (lifecycle.Observation, error)
	Locate(context.Context, lifecycle.Record) (lifecycle.Observation, error)
	Search(context.Context, lifecycle.Facts) (lifecycle.Observation, error)
	Twins(context.Context, lifecycle.Record) ([]string, error)

	PlanCreate(context.Context, lifecycle.Facts) (Change, error)
	PlanUpdate(context.Context, lifecycle.Facts) (Change, error)
	PlanDelete(context.Context, lifecycle.Facts) (Change, error)

	// Passwords returns those of the record's resource that the spec would have generated.
	Passwords(context.Context, lifecycle.Record) (map[*kind.Field]string, error)
	// Details returns what the connection Secrets must hold, with or without what is secret.
	Details(ctx context.Context, r lifecycle.Record, secret bool) (Details, error)
	Close()
}

// A Change is a plan that can be applied.
type Change interface {
	Facts() lifecycle.Plan
	// Show describes it for the status.
	Show() kind.Plan
	// Start returns the apply, which must be run once, and can outlive the Cloud.
	Start() func(context.Context) lifecycle.Outcome
}

// Details are the content of a resource's Secrets. A nil value removes its key, and keys that are not named stay.
type Details struct {
	Connection, Extra map[string][]byte
	// NoExtra is set if the extra Secret must not exist.
	NoExtra bool
	// RenewAt, if set, is when they must be computed again.
	RenewAt time.Time
}

// Secrets are the connection Secret and the kind's extra one.
type Secrets interface {
	// Publish calls confirm before it changes a value, and gives up if that fails.
	Publish(ctx context.Context, r lifecycle.Record, details Details, confirm func() error) error
	Unpublish(ctx context.Context) error
	// Leave makes the Secrets outlive the object.
	Leave(context.Context, lifecycle.Record) error
}

// Operations run the object's applies in the background, one at a time.
type Operations interface {
	// Process names this replica.
	Process() string
	// Running reports whether this replica runs one.
	Running() bool
	// Alive reports whether the replica that began an operation may still be running it.
	Alive(context.Context, lifecycle.Operation) (bool, error)
	// Admit is false if the operation must wait its turn, whose coming wakes the resource.
	Admit() (Slot, bool)
}

// A Slot is the right to run one operation. It needs one call of Run or Cancel.
type Slot interface {
	// Run starts work, and reports whether it ended within a moment. If not,
	// late runs after it, and then the resource is woken.
	Run(ctx context.Context, work, late func(context.Context)) (ended bool)
	Cancel()
}

// A Reporter tells users what happened.
type Reporter interface {
	// Planned is told of a change that is pending or about to be made, and Applied of one that succeeded.
	// Applied may be called after the reconcile has ended.
	Planned(kind.Plan)
	Applied(lifecycle.Action)
	Released(name string)
	// Status stores the result, unless the status says all of it already.
	Status(context.Context, Result) error
}

// A Result is how a reconcile ended.
type Result struct {
	Facts lifecycle.Facts
	Step  lifecycle.Step
	lifecycle.Conclusion
	// Change is the plan that is pending, if the provider made one.
	Change Change
	// Gone is set once the object has been let go, and Unread if its record could not be read.
	Gone, Unread bool
}
