package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpmanaged "github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"

	"github.com/terrakind/terrakind/engine/internal/graph"
	"github.com/terrakind/terrakind/engine/internal/inputs"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/managed"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/reference"
	"github.com/terrakind/terrakind/engine/internal/watch"
)

// listTime is how long after a kind has started the others' objects may still be missing from the graph.
const listTime = 2 * time.Second

// link puts an object into the graph, as the watch has seen it.
func (c *controller) link(k *managed.Kind, r watch.Reader, o object.Managed) {
	c.linked.CompareAndSwap(nil, new(c.clock.Now()))
	c.graph.Put(inputs.Node(k.GVK, o), graph.Member{
		Reader: r, Targets: inputs.TargetsOf(c.kinds, k.Schema().APIType(), o),
		Holds: slices.Contains(o.GetFinalizers(), xpmanaged.FinalizerName), Deleting: meta.WasDeleted(o),
	})
}

// finder returns the way to what the object refers to.
func (a *attempt) finder() inputs.Finder {
	return inputs.Finder{
		Kinds: a.kinds, For: a.object, Depend: func(key watch.Key) { a.index.Note(a.entry.reader, key) },
		Cached: a.options.shard().Watches, Live: a.live, Follow: a.foreign.Follow,
	}
}

// Await is the first half of [inputs.Graph].
func (a *attempt) Await(waits []graph.Wait) []graph.Node {
	return a.graph.Await(inputs.Node(a.kind.GVK, a.object), waits)
}

// InUse is the other.
func (a *attempt) InUse() *lifecycle.Hold {
	o, now := a.object, a.clock.Now()
	deleted := o.GetDeletionTimestamp().Time
	hold := a.graph.InUse(inputs.Node(a.kind.GVK, o), deleted, now, func(namespace string) bool { return reference.SharedWith(o, namespace) })
	// Nothing may be linked yet if the object has gone, and only its deletion is being finished.
	if complete := cmp.Or(a.linked.Load(), &a.started).Add(listTime); hold == nil && deleted.Before(a.started) && now.Before(complete) {
		return &lifecycle.Hold{Message: "waiting to learn what refers to it, after a restart", Until: complete}
	}
	return hold
}
