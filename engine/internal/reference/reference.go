// Package reference fills a spec's fields from the resources that its xRef and
// xSelector fields name.
//
// It resolves every reference each time, so a changed target or selector is
// followed. In another namespace it sees only what is shared with the resource's own.
package reference

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/types"

	"github.com/terrakind/terrakind/engine/internal/graph"
	"github.com/terrakind/terrakind/engine/kind"
)

// A Finder looks up the resources that the one being resolved may know of.
type Finder interface {
	// Kind returns the Kubernetes kind of a Terraform resource.
	Kind(resource string) string
	// Get returns nil if there is no such resource.
	Get(ctx context.Context, resource string, key types.NamespacedName) (*Candidate, error)
	// List returns the resources that have the labels, oldest first.
	List(ctx context.Context, resource, namespace string, labels map[string]string) ([]*Candidate, error)
}

// A Candidate is a resource that a reference may point at.
type Candidate struct {
	Node graph.Node
	// Controller is the UID of its controlling owner.
	Controller string
	Ready      bool
	// Attributes returns its status.atProvider, or a ConfigMap's data. In a plan, it or any of its fields may be a value.Unknown.
	Attributes func() any
	// Sources are those of its spec.values, if it is another provider's.
	Sources []graph.Node
}

// MissingError is the error for a target that may yet arrive.
type MissingError string

func (m MissingError) Error() string { return string(m) }

// A Resolver resolves the references of one resource.
type Resolver struct {
	Finder    Finder
	Namespace string
	// Controller is the UID of the resource's controlling owner.
	Controller string
	// Once leaves alone each field that already has a value.
	Once bool
	// Filled is told what references give, and knows what they gave.
	Filled  *Filled
	InLists *InLists
	// Await, if set, is told of each target that must become ready.
	Await func(*Candidate)
	// Found, if set, is told of each target that gives a field its value, and can read more of it by a path.
	Found func(f *kind.Field, at func(path string) any)

	inList bool
}

// Resolve writes values, and the refs that selectors chose, into spec. It returns a merge patch of
// what it changed outside lists. It goes on past the first error, so that every target is asked for.
func (r Resolver) Resolve(ctx context.Context, t *kind.Type, spec map[string]any, where string) (patch map[string]any, problem error) {
	patch = map[string]any{}
	for i := range t.Fields {
		var changed map[string]any
		var err error
		switch f := &t.Fields[i]; {
		case f.Reference != nil && r.inList:
			err = r.inItem(ctx, f, spec, where)
		case f.Reference != nil:
			changed, err = r.field(ctx, f, spec, where)
			maps.Copy(patch, changed)
		case spec[f.API] != nil:
			if changed, err = r.within(ctx, f.Type, spec[f.API], where+"."+f.API); len(changed) > 0 {
				patch[f.API] = changed
			}
		}
		problem = cmp.Or(problem, err)
	}
	return patch, problem
}

// within resolves inside a value, and returns its patch.
func (r Resolver) within(ctx context.Context, t *kind.Type, raw any, where string) (patch map[string]any, problem error) {
	switch raw := raw.(type) {
	case []any:
		r.inList = true
		for i := 0; t.Elem != nil && i < len(raw); i++ {
			_, err := r.within(ctx, t.Elem, raw[i], where+"["+strconv.Itoa(i)+"]")
			problem = cmp.Or(problem, err)
		}
	case map[string]any:
		if t.Shape != kind.ShapeMap {
			// A list of at most one is shown as its item.
			return r.Resolve(ctx, cmp.Or(t.Elem, t), raw, where)
		}
		patch = map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(raw)) {
			inner, err := r.within(ctx, t.Elem, raw[key], fmt.Sprintf("%s[%q]", where, key))
			if problem = cmp.Or(problem, err); len(inner) > 0 {
				patch[key] = inner
			}
		}
	}
	return patch, problem
}
