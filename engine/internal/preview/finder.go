package preview

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/terrakind/terrakind/engine/internal/inputs"
	"github.com/terrakind/terrakind/engine/internal/reference"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/internal/watch"
)

// A finder shows each reference target as its own plan would leave it.
type finder struct {
	inputs.Finder
	planner *planner
	// missing is set if the last target that was asked for is nowhere.
	missing bool
}

func (f *finder) Get(ctx context.Context, resource, name string) (*reference.Candidate, error) {
	d := f.planner.byKey[watch.Key{Kind: resource, NamespacedName: types.NamespacedName{Namespace: f.For.GetNamespace(), Name: name}}]
	if d == nil {
		found, err := f.Finder.Get(ctx, resource, name)
		f.missing = found == nil
		return found, err
	}
	f.planner.plan(ctx, d)
	found := inputs.Candidate(d.object)
	found.Ready, f.missing = !d.after.IsNull(), false
	found.Value = func(path string) any {
		if known := inputs.ValueAt(value.ToStatus(d.kind.Schema().Schema, d.after), path); known != nil || d.after.IsWhollyKnown() {
			return known
		}
		return value.Unknown{}
	}
	return found, nil
}

func (f *finder) List(ctx context.Context, resource string, match map[string]string) ([]*reference.Candidate, error) {
	candidates, err := f.Finder.List(ctx, resource, match)
	for _, d := range f.planner.drafts {
		if d.kind == nil || d.kind.Resource != resource || d.object.GetNamespace() != f.For.GetNamespace() || d.object.GetUID() == f.For.GetUID() {
			continue
		}
		same := func(c *reference.Candidate) bool { return c.Name == d.object.GetName() }
		if !labels.SelectorFromSet(match).Matches(labels.Set(d.object.GetLabels())) {
			candidates = slices.DeleteFunc(candidates, same)
		} else if !slices.ContainsFunc(candidates, same) {
			candidates = append(candidates, inputs.Candidate(d.object))
		}
	}
	f.missing = len(candidates) == 0
	return candidates, err
}
