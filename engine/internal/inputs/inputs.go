// Package inputs turns a spec, with the references, values and Secrets that it names,
// into Terraform values, or says what it is waiting for.
package inputs

import (
	"context"
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terrakind/terrakind/engine/internal/adapt"
	"github.com/terrakind/terrakind/engine/internal/graph"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/internal/watch"
	"github.com/terrakind/terrakind/engine/kind"
)

// The two sections of a spec that hold arguments.
const (
	ForProvider  = "forProvider"
	InitProvider = "initProvider"
)

// A Spec is what a resource asks for. What could not be read is unknown.
type Spec struct {
	// The secrets of InitProvider are always unknown: they are read only to create.
	ForProvider, InitProvider cty.Value
	// Content changes with what the kind's Trigger leads to. It is empty if no reference gives that.
	Content string
	// Digest stands for all three.
	Digest string
	// Pending is set if a reference's target is only planned, as in terrakind plan.
	Pending bool
	// Removal is the use of a field or resource that the provider no longer has.
	Removal adapt.Removal
	// Ungenerated has the fields whose password is to be generated, and is not in its Secret.
	Ungenerated []*kind.Field

	// Name and ExternalName are the object's, and the other two name its Secrets.
	Name, ExternalName, ConnectionSecret, ExtraSecret string

	// Initial returns InitProvider with its secrets, and Secrets all that have been read.
	Initial func(context.Context) (cty.Value, error)
	Secrets func() []string
}

// A Resolver is the [reconcile.Inputs] of one reconcile.
type Resolver struct {
	kind    *kind.Kind
	object  *object.Object
	targets Targets
	graph   Graph
	secrets *secrets
	spec    Spec

	// forProvider is the object's, with its values set, and waits has the targets that are not ready.
	forProvider map[string]any
	waits       []graph.Wait
	// content is as in Spec.
	content string
}

// NewResolver returns the resolver for an object. A plan has no graph.
func NewResolver(k *kind.Kind, o *object.Object, targets Targets, g Graph, store watch.SecretStore) *Resolver {
	return &Resolver{kind: k, object: o, targets: targets, graph: g, secrets: newSecrets(k, o, store)}
}

// Spec returns what Resolve has found.
func (r *Resolver) Spec() Spec { return r.spec }

// Resolve reads as much as it can, so that a resource with a missing input can still be observed and deleted.
func (r *Resolver) Resolve(ctx context.Context, record lifecycle.Record) (lifecycle.Spec, error) {
	o := r.object.Facts()
	r.waits, r.content = nil, ""
	problem := r.resolveReferences(ctx, record.Exists())
	if problem = worst(problem, r.resolveValues(ctx)); errors.Is(problem, reconcile.ErrStale) {
		return lifecycle.Spec{}, problem
	}
	inUse, cycle := r.consultGraph()
	// A value that is unknown for want of its source is not one that a plan will supply.
	resolved := problem == nil
	problem = first(cycle, problem)
	spec := Spec{Name: r.object.GetName(), ExternalName: o.Annotations[lifecycle.ExternalNameAnnotation], Initial: r.initial, Secrets: r.secrets.read}
	spec.ConnectionSecret, spec.ExtraSecret = r.object.SecretNames()

	r.secrets.missing = nil
	var secretless, initial error
	spec.ForProvider, secretless = r.decode(ForProvider, func(f *kind.Field, raw any, where string) (cty.Value, error) {
		secret, err := r.secrets.value(ctx, f, raw, where)
		if err != nil {
			problem = first(problem, err)
			return value.UnknownSecrets(f, raw, where)
		}
		return secret, nil
	})
	spec.InitProvider, initial = r.decode(InitProvider, value.UnknownSecrets)
	if err := first(secretless, initial); err != nil {
		problem = &lifecycle.Error{Class: lifecycle.Refused, Message: err.Error()}
		spec.ForProvider, spec.InitProvider = cty.UnknownVal(value.Type(r.kind.Schema)), value.Null(r.kind.Schema)
	}
	spec.Removal = adapt.Removed(r.kind, map[string]map[string]any{"spec." + ForProvider: r.forProvider, "spec." + InitProvider: r.object.Section(InitProvider)})
	problem = first(spec.Removal.Problem, problem)
	spec.Content, spec.Digest = r.content, record.Digest(encode(spec.ForProvider), encode(spec.InitProvider), []byte(r.content))
	spec.Pending = resolved && !value.WithoutSecrets(r.kind.Schema, spec.ForProvider).IsWhollyKnown()
	if o.Policy.Manages() {
		problem = first(problem, r.awaitReferable(spec))
	}

	facts := lifecycle.Spec{Digest: spec.Digest, Pending: spec.Pending, Problem: lifecycle.AsError(problem), InUse: inUse}
	for _, password := range r.secrets.missing {
		spec.Ungenerated, facts.Ungenerated = append(spec.Ungenerated, password.field), password.describe()
	}
	r.spec = spec
	return facts, nil
}

func first(a, b error) error {
	if a != nil {
		return a
	}
	return b
}

// worst is first, but for that a mistake goes before a wait, and a stale object before both.
func worst(a, b error) error {
	if a != nil && b != nil && (errors.Is(b, reconcile.ErrStale) || lifecycle.AsError(a).Class == lifecycle.Waiting && lifecycle.AsError(b).Class != lifecycle.Waiting) {
		return b
	}
	return first(a, b)
}

func encode(v cty.Value) []byte {
	data, _ := msgpack.Marshal(v, v.Type()) // This fails only for values that are marked or do not have their own type.
	return data
}

func (r *Resolver) decode(section string, secrets value.SecretFunc) (cty.Value, error) {
	given := r.forProvider
	if section == InitProvider {
		if given = r.object.Section(section); len(given) == 0 {
			return value.Null(r.kind.Schema), nil
		}
	}
	return adapt.FromSpec(r.kind.API, r.kind.Schema, given, "spec."+section, secrets)
}

// initial generates the passwords of initProvider as it goes, since only a create reads them.
func (r *Resolver) initial(ctx context.Context) (cty.Value, error) {
	read := func(f *kind.Field, raw any, where string) (cty.Value, error) {
		return r.secrets.value(ctx, f, raw, where)
	}
	initial, err := r.decode(InitProvider, read)
	if err != nil || len(r.secrets.missing) == 0 {
		return initial, err
	}
	if err := r.Generate(ctx, nil); err != nil {
		return initial, err
	}
	return r.decode(InitProvider, read)
}

// Generate stores the missing passwords.
func (r *Resolver) Generate(ctx context.Context, known map[*kind.Field]string) error {
	return r.secrets.generate(ctx, known)
}

// awaitReferable waits for a required field that admission let pass, because a composition may patch it in.
func (r *Resolver) awaitReferable(spec Spec) error {
	var err error
	t := r.kind.Schema
	value.Walk(t, value.Overlay(t, spec.ForProvider, spec.InitProvider, spec.InitProvider), func(path string, f *kind.Field, given cty.Value) bool {
		if err == nil && f.Reference != nil && f.Is(kind.Required) && given.IsNull() && path != r.kind.NameArgument {
			err = lifecycle.WaitingFor("spec.forProvider.%s, or its %s or %s", value.APIPath(t, path), f.Reference.Ref, f.Reference.Selector)
		}
		return err == nil
	})
	return err
}
