// Package watch wakes a resource when something that it read changes, and
// serves Secrets without caching those that nothing reads.
package watch

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"
)

// A Key names a Kubernetes object. With no name, it is every object of the kind in the namespace.
type Key struct {
	Kind string
	types.NamespacedName
}

// A Reader is a managed resource. Its Kind is Terraform's name for it.
type Reader struct {
	Key
	UID types.UID
}

// An Index knows which resources read which objects.
type Index struct {
	wake func(reader Reader)

	mu      sync.Mutex
	readers map[Key]map[Reader]struct{}
	reads   map[Reader][]Key
}

// NewIndex returns an index that calls wake for each reader of an object that changed.
func NewIndex(wake func(reader Reader)) *Index {
	return &Index{wake: wake, readers: map[Key]map[Reader]struct{}{}, reads: map[Reader][]Key{}}
}

// Note records that reader depends on object. Call it before reading, so that no change is missed.
func (x *Index) Note(reader Reader, object Key) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if _, known := x.readers[object][reader]; known {
		return
	}
	if x.readers[object] == nil {
		x.readers[object] = map[Reader]struct{}{}
	}
	x.readers[object][reader] = struct{}{}
	x.reads[reader] = append(x.reads[reader], object)
}

// Forget drops all that reader depended on.
func (x *Index) Forget(reader Reader) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, object := range x.reads[reader] {
		if delete(x.readers[object], reader); len(x.readers[object]) == 0 {
			delete(x.readers, object)
		}
	}
	delete(x.reads, reader)
}

// Changed wakes the readers of object.
func (x *Index) Changed(object Key) { x.ChangedBy(Reader{}, object) }

// ChangedBy wakes the readers of object, but for the one that changed it.
func (x *Index) ChangedBy(writer Reader, object Key) {
	all := Key{Kind: object.Kind, NamespacedName: types.NamespacedName{Namespace: object.Namespace}}
	var woken []Reader
	x.mu.Lock()
	for _, key := range []Key{object, all} {
		for reader := range x.readers[key] {
			if reader != writer {
				woken = append(woken, reader)
			}
		}
	}
	x.mu.Unlock()
	for _, reader := range woken {
		x.wake(reader)
	}
}
