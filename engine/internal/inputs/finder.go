package inputs

import (
	"cmp"
	"context"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/internal/foreign"
	"github.com/terrakind/terrakind/engine/internal/graph"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/reference"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/internal/watch"
	"github.com/terrakind/terrakind/engine/kind"
)

// Kinds are the provider's kinds, by their Terraform names.
type Kinds interface {
	// GVK returns the Kubernetes kind, and Resource is its reverse, which is "" for another provider's.
	GVK(resource string) schema.GroupVersionKind
	Resource(schema.GroupVersionKind) string
	// Objects and Schema are nil until the cluster serves the kind.
	Objects(resource string) *object.Kind
	Schema(resource string) *kind.Type
}

// Targets are what one object's references and values can read.
type Targets interface {
	reference.Finder
	// Source returns nil if there is no such object, or it is not shared.
	Source(context.Context, schema.GroupVersionKind, types.NamespacedName) (*reference.Candidate, error)
	// Schema is nil for a kind that is not one of the provider's active ones.
	Schema(schema.GroupVersionKind) *kind.Type
}

// A Finder looks up the [Targets] of one object in the cluster.
type Finder struct {
	Kinds Kinds
	// For is the object. Depend is told of all that is read for it.
	For    metav1.Object
	Depend func(watch.Key)
	// Cached reports whether the provider's own resources in a namespace are in its caches.
	Cached func(namespace string) bool
	// Live reads ConfigMaps and other providers' kinds. Follow is told of each kind that is read past the caches.
	Live   client.Client
	Follow func(schema.GroupVersionKind)
}

// Kind returns the Kubernetes kind of a Terraform resource.
func (f Finder) Kind(resource string) string { return f.Kinds.GVK(resource).Kind }

// Schema returns the type of a kind's status.atProvider.
func (f Finder) Schema(gvk schema.GroupVersionKind) *kind.Type {
	if resource := f.Kinds.Resource(gvk); resource != "" {
		return f.Kinds.Schema(resource)
	}
	return nil
}

// objects returns no reader if the cluster does not serve the kind.
func (f Finder) objects(resource string, key types.NamespacedName) (*object.Kind, client.Reader) {
	f.Depend(watch.Key{Kind: resource, NamespacedName: key})
	objects, cached := f.Kinds.Objects(resource), f.Cached(key.Namespace)
	if !cached {
		f.dependPastCaches(f.Kinds.GVK(resource), key)
		f.Follow(f.Kinds.GVK(resource))
	}
	switch {
	case objects == nil:
		return nil, nil
	case cached:
		return objects, objects.Targets
	default:
		return objects, objects.Live
	}
}

func (f Finder) dependPastCaches(gvk schema.GroupVersionKind, name types.NamespacedName) {
	for _, key := range foreign.Keys(gvk, name) {
		f.Depend(key)
	}
}

// Get returns nil if there is no such object, or it is not shared.
func (f Finder) Get(ctx context.Context, resource string, key types.NamespacedName) (*reference.Candidate, error) {
	objects, reader := f.objects(resource, key)
	if reader == nil {
		return nil, nil
	}
	found := objects.New()
	if err := reader.Get(ctx, key, found, client.UnsafeDisableDeepCopy); err != nil || !reference.SharedWith(found, f.For.GetNamespace()) {
		return nil, client.IgnoreNotFound(err)
	}
	return Candidate(objects.GVK, found), nil
}

// List returns the objects that have the labels and are shared, oldest first.
func (f Finder) List(ctx context.Context, name, namespace string, labels map[string]string) ([]*reference.Candidate, error) {
	objects, reader := f.objects(name, types.NamespacedName{Namespace: namespace})
	if reader == nil {
		return nil, nil
	}
	list := objects.NewList()
	if err := reader.List(ctx, list, client.InNamespace(namespace), client.MatchingLabels(labels), client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	items := list.GetItems()
	slices.SortFunc(items, func(a, b resource.Managed) int {
		return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time), cmp.Compare(a.GetName(), b.GetName()))
	})
	var candidates []*reference.Candidate
	for _, item := range items {
		if o, ok := item.(object.Managed); ok && !meta.WasDeleted(o) && o.GetUID() != f.For.GetUID() && reference.SharedWith(o, f.For.GetNamespace()) {
			candidates = append(candidates, Candidate(objects.GVK, o))
		}
	}
	return candidates, nil
}

// Node names an object in the graph.
func Node(gvk schema.GroupVersionKind, o client.Object) graph.Node {
	return graph.Node{Kind: gvk.GroupKind(), Key: client.ObjectKeyFromObject(o)}
}

// Candidate describes an object as the target of a reference.
func Candidate(gvk schema.GroupVersionKind, o object.Managed) *reference.Candidate {
	c := &reference.Candidate{Node: Node(gvk, o), Ready: object.Ready(o)}
	if owner := metav1.GetControllerOfNoCopy(o); owner != nil {
		c.Controller = string(owner.UID)
	}
	c.Attributes = func() any { return asObject(o.Parts().AtProvider) }
	return c
}

// asObject copies a value into JSON's types. It is empty for what is no object, whose keys are then awaited.
func asObject(v any) map[string]any {
	var fields map[string]any
	if value.Recode(v, &fields) != nil || fields == nil {
		return map[string]any{}
	}
	return fields
}
