package engine

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	xpmanaged "github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/managed"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/state"
	"github.com/terrakind/terrakind/engine/internal/terraform"
	"github.com/terrakind/terrakind/engine/internal/watch"
)

// raceTime is how long after our finalizer was added a deletion may still have missed it.
const raceTime = time.Minute

// An entry is what the process keeps about one object between reconciles. Only the record must survive a restart.
type entry struct {
	reader watch.Reader
	file   *state.File
	// operating is set while an operation runs, and urgent from when someone waits for a reconcile until that begins.
	operating, urgent atomic.Bool
	// suspect is set from when the provider crashed during its calls until it is up to date again.
	suspect atomic.Bool

	// These are the reconcile's alone.
	lifecycle lifecycle.Memory
	terraform terraform.Memory
	pace      pace
	stall     stall
	// matched is the digest of the last spec that needed no change, and overlap the last shard that was reported.
	matched, overlap string
	// outdated is set if the cache's copy proved to be old.
	outdated bool

	// The watch shares these.
	mu sync.Mutex
	// version is the latest that a reconcile has read or written, and pending one that the watch has seen while that ran.
	version, pending string
	reconciling      bool
	// finalized is when this process added the finalizer. removed is set once the object has left the cache, and last is then its last version.
	finalized time.Time
	removed   bool
	last      object.Managed
}

func (c *controller) entry(r watch.Reader) *entry {
	known, ok := c.entries.Load(r.UID)
	if !ok {
		name := object.Name(c.kinds[r.Kind].GVK.GroupKind(), r.NamespacedName)
		if known, ok = c.entries.LoadOrStore(r.UID, &entry{reader: r, file: c.states.Open(r.UID, name)}); !ok {
			c.resources.Add(1)
		}
	}
	return known.(*entry) // See the field.
}

// known returns nil for an object that this process does not reconcile.
func (c *controller) known(uid types.UID) *entry {
	known, _ := c.entries.Load(uid)
	e, _ := known.(*entry)
	return e
}

func (c *controller) forget(e *entry) {
	c.rounds.Done(e.reader)
	c.turns.Cancel(e.reader)
	c.runner.Gate.Cancel(e.reader)
	c.index.Forget(e.reader)
	c.metrics.moveStall(&e.stall, stall{})
	if c.entries.CompareAndDelete(e.reader.UID, e) {
		c.resources.Add(-1)
	}
}

func newer(version, than string) bool {
	order, err := resourceversion.CompareResourceVersion(version, than)
	return version != "" && (err != nil || order > 0)
}

// changed reports whether a version that the watch has seen needs a reconcile now. Our own writes need none.
func (e *entry) changed(version string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.reconciling {
		e.pending = version
		return false
	}
	return newer(version, e.version)
}

func (e *entry) begin(version string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.reconciling, e.version = true, version
}

// wrote follows each write, so that the next reconcile does not start from an older copy.
func (e *entry) wrote(o object.Managed, addedFinalizer time.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.version = o.GetResourceVersion(); !addedFinalizer.IsZero() {
		e.finalized = addedFinalizer
	}
}

// end reports whether someone else changed the object meanwhile.
func (e *entry) end() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	changed := newer(e.pending, e.version)
	e.reconciling, e.pending = false, ""
	return changed
}

// restore is for an object that has come back to the cache, as when its labels return it to this shard.
func (e *entry) restore() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.removed, e.last = false, nil
}

// holds reports whether the cache has the object, which waits until the cache is filled.
func (c *controller) holds(ctx context.Context, k *managed.Kind, name types.NamespacedName, uid types.UID) bool {
	o := k.Objects().New()
	return c.cached(k).Get(ctx, name, o, client.UnsafeDisableDeepCopy) == nil && o.GetUID() == uid
}

// read returns the object, and the client to write it with. It returns no object if there is nothing to reconcile.
func (c *controller) read(ctx context.Context, k *managed.Kind, e *entry) (object.Managed, client.Client, error) {
	objects := k.Objects()
	o := objects.New()
	err := c.cached(k).Get(ctx, e.reader.NamespacedName, o)
	e.mu.Lock()
	version, removed, last, finalized := e.version, e.removed, e.last, e.finalized
	e.mu.Unlock()
	if err == nil && o.GetUID() == e.reader.UID && (e.outdated || newer(version, o.GetResourceVersion())) {
		o = objects.New()
		err = objects.Live.Get(ctx, e.reader.NamespacedName, o)
	}
	switch {
	case client.IgnoreNotFound(err) != nil:
		return nil, nil, err
	case err == nil && o.GetUID() == e.reader.UID:
		return o, objects.Live, nil
	case !removed || e.operating.Load():
		// The watch will tell of the deletion, and the operation of its end.
		return nil, nil, nil
	}
	// The API server decides to delete an object at once if it sees no finalizer, and goes through with that
	// although ours is added meanwhile. Its resource must be deleted all the same, from the last version.
	if last != nil && meta.FinalizerExists(last, xpmanaged.FinalizerName) && !finalized.IsZero() && last.GetDeletionTimestamp().Sub(finalized) < raceTime {
		live := objects.New()
		if err := client.IgnoreNotFound(objects.Live.Get(ctx, e.reader.NamespacedName, live)); err != nil {
			return nil, nil, err
		}
		if live.GetUID() != e.reader.UID {
			return last.DeepCopyObject().(object.Managed), nil, nil // A copy has the original's type.
		}
	}
	c.forget(e)
	return nil, nil, nil
}

// remove notes that the object has left the cache. last is its last version, if that is known.
func (e *entry) remove(last object.Managed, now time.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.removed, e.last = true, nil
	if last != nil && !meta.WasDeleted(last) {
		e.last = last.DeepCopyObject().(object.Managed) // A copy has the original's type.
		e.last.SetDeletionTimestamp(new(metav1.NewTime(now)))
	}
}

// sawSecret has a record read again that another replica has written, and a deleted one written again from memory.
func (c *controller) sawSecret(name types.NamespacedName, version string) {
	if e := c.known(c.states.UID(name)); e != nil {
		if e.file.Saw(version); version == "" {
			c.enqueue(e.reader, priorityWork)
		}
	}
}

// inspect looks up the object that a record or claim belongs to.
func (c *controller) inspect(ctx context.Context, owner string, uid types.UID) (state.Holder, error) {
	if e := c.known(uid); e != nil {
		e.mu.Lock()
		finishing := e.last != nil
		e.mu.Unlock()
		if finishing {
			return state.Holder{Exists: true, Manages: true}, nil
		}
	}
	holder, err := managed.Inspect(ctx, c.live, c.byOwner, owner, uid)
	if err != nil {
		return holder, fmt.Errorf("cannot tell whether the resource's owner still exists: %w", err)
	}
	return holder, nil
}

// A survey is made once, before the first reconcile.
type survey struct {
	sync.Mutex
	done atomic.Bool
}

func (c *controller) surveyStates(ctx context.Context) error {
	if c.survey.done.Load() {
		return nil
	}
	c.survey.Lock()
	defer c.survey.Unlock()
	if c.survey.done.Load() {
		return nil
	}
	err := c.states.Survey(ctx, func(kind string) string { return c.byOwner[kind].ClaimedAs() })
	c.survey.done.Store(err == nil)
	return err
}
