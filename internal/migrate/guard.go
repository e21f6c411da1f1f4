package migrate

import (
	"context"
	"fmt"
	"strings"

	apimeta "k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/convert"
	"github.com/terrakind/terrakind/internal/kube"
)

// A Guard decides whether a manifest may be replaced by its conversion. The
// next sync would prune the old object, which deletes its cloud resource, and
// create ours, which makes a second one.
type Guard struct {
	Cluster *kube.Cluster
	// Renamed is set if a tool such as Kustomize changes names or namespaces on the way to the cluster.
	Renamed bool

	lists map[schema.GroupKind][]object
}

// Check returns an error if the object is live and has not moved, or if the cluster cannot tell.
func (g *Guard) Check(ctx context.Context, change convert.Change) error {
	if convert.IsConfig(change.Old.Kind) {
		return nil // Crossplane keeps a ProviderConfig for as long as resources use it.
	}
	live, err := g.list(ctx, change.Old.GroupKind())
	if apimeta.IsNoMatchError(err) {
		// The old provider may be gone. But a cluster that has neither kind is more likely the wrong one.
		_, err = g.Cluster.RESTMapper().RESTMapping(change.New.GroupKind())
	}
	if err != nil {
		return fmt.Errorf("cannot tell whether it is live (%w); choose the cluster that has it, or give --offline if it is in none", err)
	}
	for _, old := range live {
		switch {
		case !g.matches(change.Old, &old):
		case change.Old.GroupKind() == convert.CompositionKind:
			err = g.checkUnused(ctx, &old)
		default:
			err = g.checkMoved(ctx, change.New, &old)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (g *Guard) matches(manifest convert.Identity, live *object) bool {
	if g.Renamed {
		return strings.Contains(live.GetName(), manifest.Name)
	}
	return live.GetName() == manifest.Name && (manifest.Namespace == "" || live.GetNamespace() == "" || manifest.Namespace == live.GetNamespace())
}

func (g *Guard) checkMoved(ctx context.Context, converted convert.Identity, old *object) error {
	if !hasMoved(old) {
		return fmt.Errorf("it is live in the cluster, where a sync of the converted file would delete its cloud resource; first run terrakind migrate --apply %s/%s",
			strings.ToLower(old.GroupVersionKind().GroupKind().String()), old.GetName())
	}
	namespace := old.GetAnnotations()[movedToAnnotation]
	// A namespaced manifest that names no namespace is applied to the same one as before.
	if converted.Namespace != namespace && (converted.Namespace != "" || old.GetNamespace() != namespace) {
		return fmt.Errorf("it has moved to the namespace %s, and in any other a sync would make a second cloud resource; give -n %[1]s", namespace)
	}
	ours := &object{}
	ours.SetGroupVersionKind(converted.GroupVersionKind)
	if err := g.Cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: old.GetName()}, ours); err != nil {
		return fmt.Errorf("it has moved, but without the new object a sync would make a second cloud resource: %w", err)
	}
	return nil
}

// checkUnused looks for composites that would lose their Composition, since the converted one has another name.
func (g *Guard) checkUnused(ctx context.Context, composition *object) error {
	kind := schema.FromAPIVersionAndKind(text(composition, "spec", "compositeTypeRef", "apiVersion"), text(composition, "spec", "compositeTypeRef", "kind"))
	composites, err := g.list(ctx, kind.GroupKind())
	if err != nil && !apimeta.IsNoMatchError(err) {
		return fmt.Errorf("cannot tell whether composites use it: %w", err)
	}
	for _, c := range composites {
		if name := composition.GetName(); text(&c, "spec", "compositionRef", "name") == name || text(&c, "spec", "crossplane", "compositionRef", "name") == name {
			return fmt.Errorf("%s %s uses it, so it must stay; print the conversion without --write, and save that beside it", c.GetKind(), c.GetName())
		}
	}
	return nil
}

// list returns a kind's objects in all namespaces, in whichever version the cluster prefers.
func (g *Guard) list(ctx context.Context, kind schema.GroupKind) ([]object, error) {
	if known, ok := g.lists[kind]; ok {
		return known, nil
	}
	served, err := g.Cluster.RESTMapper().RESTMapping(kind)
	if err != nil {
		return nil, err
	}
	list := kube.Kind{GroupVersionKind: served.GroupVersionKind}.List()
	if err := g.Cluster.List(ctx, list); err != nil {
		return nil, err
	}
	if g.lists == nil {
		g.lists = map[schema.GroupKind][]object{}
	}
	g.lists[kind] = list.Items
	return list.Items, nil
}
