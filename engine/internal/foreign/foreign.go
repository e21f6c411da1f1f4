// Package foreign wakes a resource when an object changes that no cache has: a
// ConfigMap, another provider's resource, or one of another shard. It watches a
// kind from when it is first read, and stores none of its objects.
package foreign

import (
	"context"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	kwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/terrakind/terrakind/engine/internal/watch"
)

// retryTime is when to look again for a kind that the cluster does not serve.
const retryTime = 10 * time.Second

// Keys are what the reader of an object depends on. The second stands for all that the watch may have missed.
func Keys(gvk schema.GroupVersionKind, name types.NamespacedName) [2]watch.Key {
	return [2]watch.Key{{Kind: gvk.String(), NamespacedName: name}, {Kind: gvk.String()}}
}

// Watches has one watch for each kind that has been read.
type Watches struct {
	Manager  manager.Manager
	Metadata metadata.Interface
	Index    *watch.Index

	started sync.Map
}

// Follow watches a kind, if that has not begun yet.
func (w *Watches) Follow(gvk schema.GroupVersionKind) {
	if _, started := w.started.LoadOrStore(gvk, true); !started {
		// This fails only while the manager stops.
		_ = w.Manager.Add(manager.RunnableFunc(func(ctx context.Context) error {
			w.run(ctx, follower{gvk, w.Index})
			return nil
		}))
	}
}

func (w *Watches) run(ctx context.Context, f follower) {
	mapping, err := w.Manager.GetRESTMapper().RESTMapping(f.gvk.GroupKind(), f.gvk.Version)
	if err != nil {
		// Those who still want the kind then ask again, so a mistyped one leaves nothing behind.
		time.AfterFunc(retryTime, func() {
			w.started.Delete(f.gvk)
			_ = f.Replace(nil, "") // It never fails.
		})
		return
	}
	all := w.Metadata.Resource(mapping.Resource)
	source := &toolscache.ListWatch{
		ListWithContextFunc:  func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) { return all.List(ctx, o) },
		WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (kwatch.Interface, error) { return all.Watch(ctx, o) },
	}
	toolscache.NewReflector(source, &metav1.PartialObjectMetadata{}, f, 0).RunWithContext(ctx)
}

// follower is a reflector's store that stores nothing.
type follower struct {
	gvk   schema.GroupVersionKind
	index *watch.Index
}

func (f follower) Add(object any) error    { return f.Update(object) }
func (f follower) Delete(object any) error { return f.Update(object) }
func (follower) Resync() error             { return nil }

func (f follower) Update(object any) error {
	f.index.Changed(Keys(f.gvk, client.ObjectKeyFromObject(object.(*metav1.PartialObjectMetadata)))[0]) // The reflector checks the type.
	return nil
}

func (f follower) Replace([]any, string) error {
	f.index.Changed(Keys(f.gvk, types.NamespacedName{})[1])
	return nil
}
