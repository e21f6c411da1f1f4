package preview

import (
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/terrakind/terrakind/engine/internal/adapt"
	"github.com/terrakind/terrakind/engine/internal/graph"
	"github.com/terrakind/terrakind/engine/internal/inputs"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/reference"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/internal/watch"
	"github.com/terrakind/terrakind/engine/kind"
)

// A finder shows each target as its own plan would leave it.
type finder struct {
	inputs.Finder
	planner *planner
	// missing is set if a target that was asked for is nowhere, or is not shared.
	missing bool
}

func newFinder(p *planner, o *object.Object) *finder {
	return &finder{planner: p, Finder: inputs.Finder{
		Kinds: p, For: o, Live: p.live, Cached: func(string) bool { return true }, Depend: func(watch.Key) {}, Follow: func(schema.GroupVersionKind) {},
	}}
}

func (f *finder) note(found *reference.Candidate, err error) (*reference.Candidate, error) {
	f.missing = f.missing || found == nil
	return found, err
}

func (f *finder) Get(ctx context.Context, resource string, key types.NamespacedName) (*reference.Candidate, error) {
	d := f.planner.byKey[watch.Key{Kind: resource, NamespacedName: key}]
	switch {
	case d == nil:
		return f.note(f.Finder.Get(ctx, resource, key))
	case !reference.SharedWith(d.object, f.For.GetNamespace()):
		return f.note(nil, nil)
	case slices.Contains(f.planner.planning, d):
		return f.closeCycle(ctx, d, key)
	}
	f.planner.plan(ctx, d)
	found := inputs.Candidate(d.kind.GVK, d.object)
	found.Ready, found.Attributes = !d.after.IsNull(), func() any { return adapt.Status(d.kind.Schema(), attributes(d.kind.Schema().Schema, d.after)) }
	return found, nil
}

// closeCycle is for a target whose own plan has led here. That works only if one of the resources on the way is ready already.
func (f *finder) closeCycle(ctx context.Context, d *draft, key types.NamespacedName) (*reference.Candidate, error) {
	members := f.planner.planning[slices.Index(f.planner.planning, d):]
	var nodes []graph.Node
	for _, member := range members {
		nodes = append(nodes, inputs.Node(member.kind.GVK, member.object))
	}
	if live, err := f.Finder.Get(ctx, d.kind.Resource, key); err != nil || (live != nil && live.Ready) {
		return live, err
	}
	found := inputs.Candidate(d.kind.GVK, d.object)
	if found.Ready = slices.ContainsFunc(members, func(member *draft) bool { return member.ready }); found.Ready {
		found.Attributes = func() any { return value.Unknown{} }
		return found, nil
	}
	for i, member := range members {
		member.cycle = inputs.CycleError(slices.Concat(nodes[i:], nodes[:i]))
	}
	return found, nil
}

// attributes is the status.atProvider of a planned state. Each attribute that only the apply will tell in full is unknown.
func attributes(t *kind.Type, planned cty.Value) any {
	if !planned.IsKnown() {
		return value.Unknown{}
	}
	status := map[string]any{}
	_ = value.Recode(value.ToStatus(t, planned), &status) // It is fit for JSON.
	for _, f := range t.Fields {
		inner := planned.GetAttr(f.Name)
		switch {
		case f.Is(kind.Sensitive|kind.Concealed|kind.Omitted) || inner.IsWhollyKnown():
		case f.Is(kind.Single) && inner.IsKnown():
			status[f.API] = attributes(f.Type.Elem, inner.AsValueSlice()[0])
		default:
			status[f.API] = value.Unknown{}
		}
	}
	return status
}

func (f *finder) List(ctx context.Context, resource, namespace string, match map[string]string) ([]*reference.Candidate, error) {
	candidates, err := f.Finder.List(ctx, resource, namespace, match)
	for _, d := range f.planner.drafts {
		if d.kind == nil || d.kind.Resource != resource || d.object.GetNamespace() != namespace || d.object.GetUID() == f.For.GetUID() {
			continue
		}
		same := func(c *reference.Candidate) bool { return c.Node.Key.Name == d.object.GetName() }
		if !labels.SelectorFromSet(match).Matches(labels.Set(d.object.GetLabels())) || !reference.SharedWith(d.object, f.For.GetNamespace()) {
			candidates = slices.DeleteFunc(candidates, same)
		} else if !slices.ContainsFunc(candidates, same) {
			candidates = append(candidates, inputs.Candidate(d.kind.GVK, d.object))
		}
	}
	f.missing = f.missing || len(candidates) == 0
	return candidates, err
}

// Source takes a ConfigMap from the manifests first. Another provider's resource is as the cluster has it, and unknown if it is new.
func (f *finder) Source(ctx context.Context, gvk schema.GroupVersionKind, key types.NamespacedName) (*reference.Candidate, error) {
	if resource := f.Kinds.Resource(gvk); resource != "" {
		return f.Get(ctx, resource, key)
	}
	given := f.planner.foreign[graph.Node{Kind: gvk.GroupKind(), Key: key}]
	if given == nil {
		return f.note(f.Finder.Source(ctx, gvk, key))
	}
	live, err := f.Foreign(ctx, gvk, key)
	if err != nil && gvk != inputs.ConfigMap && lifecycle.AsError(err).Class != lifecycle.Waiting {
		return nil, err
	}
	applied := given.DeepCopy()
	if live != nil {
		applied.SetAnnotations(merged(live.GetAnnotations(), given.GetAnnotations()))
		applied.Object["status"] = live.Object["status"]
	}
	if !reference.SharedWith(applied, f.For.GetNamespace()) {
		return f.note(nil, nil)
	}
	found := inputs.ForeignCandidate(applied)
	if !found.Ready {
		found.Ready, found.Attributes = true, func() any { return value.Unknown{} }
	}
	return found, nil
}
