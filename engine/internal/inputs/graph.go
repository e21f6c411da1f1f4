package inputs

import (
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/types"

	"github.com/terrakind/terrakind/engine/internal/graph"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/reference"
	"github.com/terrakind/terrakind/engine/kind"
)

// A Graph answers for one object what only all the resources together can tell.
type Graph interface {
	// Await records what it waits for, and returns the cycle that it is in.
	Await([]graph.Wait) []graph.Node
	// InUse is nil once it may be deleted.
	InUse() *lifecycle.Hold
}

// TargetsOf returns all that an object's references and values name.
func TargetsOf(kinds Kinds, t *kind.Type, o object.Managed) []graph.Node {
	spec := asObject(o.Parts().Spec)
	nodes := sourceNodes(ExpressionsOf(spec).Values, o.GetNamespace())
	resolver := reference.Resolver{Finder: Finder{Kinds: kinds}, Namespace: o.GetNamespace(), InLists: reference.DecodeInLists(o.GetAnnotations()[InListsAnnotation])}
	for _, section := range []string{ForProvider, InitProvider} {
		resolver.Targets(t, spec[section], func(resource string, key types.NamespacedName) {
			nodes = append(nodes, graph.Node{Kind: kinds.GVK(resource).GroupKind(), Key: key})
		})
	}
	return slices.Clip(nodes)
}

// await notes a target that is not ready. One that is not there waits for nothing.
func (r *Resolver) await(target *reference.Candidate) {
	if target != nil {
		r.waits = append(r.waits, graph.Wait{Target: target.Node, Sources: target.Sources})
	}
}

// consultGraph returns why a delete must wait, or the cycle that keeps a resource waiting.
func (r *Resolver) consultGraph() (*lifecycle.Hold, error) {
	if r.graph == nil {
		return nil, nil
	}
	if meta.WasDeleted(r.object) {
		r.graph.Await(nil)
		return r.graph.InUse(), nil
	}
	if cycle := r.graph.Await(r.waits); cycle != nil {
		return nil, CycleError(cycle)
	}
	return nil, nil
}

// CycleError is for the first resource of a cycle.
func CycleError(cycle []graph.Node) error {
	return &lifecycle.Error{Class: lifecycle.Refused, Reason: lifecycle.ReasonReferenceCycle, Message: graph.DescribeCycle(cycle)}
}
