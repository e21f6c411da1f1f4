package migrate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apimeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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

	lists map[schema.GroupKind][]object
}

// Check returns an error if the object is live and has not moved, or if the cluster cannot tell.
func (g *Guard) Check(ctx context.Context, change convert.Change, kustomized Kustomized) error {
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
	for _, old := range madeFrom(change.Old, live, kustomized) {
		if change.Old.GroupKind() == convert.CompositionKind {
			err = g.checkUnused(ctx, &old)
		} else {
			err = g.checkMoved(ctx, change.New, &old, kustomized)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// madeFrom returns the live objects that a manifest may have made. Kustomize adds to names and replaces
// namespaces, and so can a GitOps tool whose settings are in no file here, which shows in that none matches exactly.
func madeFrom(manifest convert.Identity, live []object, kustomized Kustomized) []object {
	exact := slices.DeleteFunc(slices.Clone(live), func(o object) bool {
		return o.GetName() != manifest.Name || manifest.Namespace != "" && o.GetNamespace() != "" && manifest.Namespace != o.GetNamespace()
	})
	if len(exact) > 0 && !kustomized.Used {
		return exact
	}
	return slices.DeleteFunc(slices.Clone(live), func(o object) bool {
		// No file holds a composed resource.
		return !strings.Contains(o.GetName(), manifest.Name) || o.GetName() != manifest.Name && metav1.GetControllerOf(&o) != nil
	})
}

func (g *Guard) checkMoved(ctx context.Context, converted convert.Identity, old *object, kustomized Kustomized) error {
	if !hasMoved(old) {
		subject, otherwise := "it", ""
		if old.GetName() != converted.Name {
			subject, otherwise = old.GetName()+", which may be this one under another name,", ", or give --offline if it is not"
		}
		return fmt.Errorf("%s is live in the cluster, where a sync of the converted file would delete its cloud resource; first run terrakind migrate --apply %s/%s%s",
			subject, strings.ToLower(old.GroupVersionKind().GroupKind().String()), old.GetName(), otherwise)
	}
	namespace := old.GetAnnotations()[movedToAnnotation]
	if set := kustomized.Namespaces; len(set) > 0 && !slices.Contains(set, namespace) {
		return fmt.Errorf("it has moved to the namespace %s, but a kustomization sets the namespace %s, where a sync would make a second cloud resource; change that",
			namespace, strings.Join(set, " or "))
	}
	// A manifest that names no namespace is applied to Kustomize's, or to the same one as before.
	if converted.Namespace != namespace && (converted.Namespace != "" || old.GetNamespace() != namespace && len(kustomized.Namespaces) == 0) {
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
		if compositionOf(&c) == composition.GetName() {
			return fmt.Errorf("%s %s uses it; first run terrakind migrate -A --apply %s, or print the conversion without --write and save that beside it",
				c.GetKind(), c.GetName(), strings.ToLower(kind.GroupKind().String()))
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
