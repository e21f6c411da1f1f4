package inputs

import (
	"cmp"
	"context"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/reference"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/internal/watch"
)

// Kinds are the provider's kinds, by their Terraform names.
type Kinds interface {
	// Name returns the Kubernetes kind, and Objects nil until the cluster serves it.
	Name(resource string) string
	Objects(resource string) *object.Kind
}

// A Finder looks up the targets of one object's references in the cluster.
type Finder struct {
	Kinds Kinds
	// For is the object. Depend is told of all that is read for it.
	For    metav1.Object
	Depend func(watch.Key)
}

// Kind returns the Kubernetes kind of a Terraform resource.
func (f Finder) Kind(resource string) string { return f.Kinds.Name(resource) }

func (f Finder) objects(resource, name string) (*object.Kind, types.NamespacedName) {
	key := types.NamespacedName{Namespace: f.For.GetNamespace(), Name: name}
	f.Depend(watch.Key{Kind: resource, NamespacedName: key})
	return f.Kinds.Objects(resource), key
}

// Get returns nil if there is no such object.
func (f Finder) Get(ctx context.Context, resource, name string) (*reference.Candidate, error) {
	objects, key := f.objects(resource, name)
	if objects == nil {
		return nil, nil
	}
	found := objects.New()
	if err := objects.Targets.Get(ctx, key, found, client.UnsafeDisableDeepCopy); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return Candidate(found), nil
}

// List returns the objects that have the labels, oldest first.
func (f Finder) List(ctx context.Context, name string, labels map[string]string) ([]*reference.Candidate, error) {
	objects, key := f.objects(name, "")
	if objects == nil {
		return nil, nil
	}
	list := objects.NewList()
	if err := objects.Targets.List(ctx, list, client.InNamespace(key.Namespace), client.MatchingLabels(labels), client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	items := list.GetItems()
	slices.SortFunc(items, func(a, b resource.Managed) int {
		return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time), cmp.Compare(a.GetName(), b.GetName()))
	})
	var candidates []*reference.Candidate
	for _, item := range items {
		if o, ok := item.(object.Managed); ok && !meta.WasDeleted(o) && o.GetUID() != f.For.GetUID() {
			candidates = append(candidates, Candidate(o))
		}
	}
	return candidates, nil
}

// Candidate describes an object as the target of a reference.
func Candidate(o object.Managed) *reference.Candidate {
	c := &reference.Candidate{Name: o.GetName(), Ready: object.Ready(o)}
	if owner := metav1.GetControllerOfNoCopy(o); owner != nil {
		c.Controller = string(owner.UID)
	}
	c.Value = func(path string) any {
		var status map[string]any
		if value.Recode(o.Parts().AtProvider, &status) != nil {
			return nil
		}
		return ValueAt(status, path)
	}
	return c
}

// ValueAt is nil for a path that leads nowhere, which is awaited like a value that is not there yet.
func ValueAt(status any, path string) any {
	fields, _ := status.(map[string]any)
	found, _ := fieldpath.Pave(fields).GetValue(path)
	return found
}
