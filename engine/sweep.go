package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpmanaged "github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	kwatch "k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/internal/managed"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/state"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/internal/watch"
)

const (
	// recentRecords is how far back a process that has just started looks for deletions that its predecessor left unfinished.
	recentRecords = time.Hour
	// historySeconds bounds the wait for an object's history, which the API server sends at once if it has it.
	historySeconds = int64(2)

	reasonLeftBehind event.Reason = "ResourceLeftBehind"
)

// sweep deals with the records and claims of objects that have gone without us.
func (c *controller) sweep(ctx context.Context) error {
	// The kinds start one by one, and a deletion that missed our finalizer may still be on its way for raceTime.
	for _, pause := range []time.Duration{raceTime / 12, raceTime / 4, raceTime} {
		c.sweepAfter(ctx, min(pause, c.options.Sync), c.resumeDeletions)
	}
	for ctx.Err() == nil {
		c.sweepAfter(ctx, c.options.Sync, c.discardStrays)
	}
	return nil
}

func (c *controller) sweepAfter(ctx context.Context, pause time.Duration, sweep func(context.Context) error) {
	select {
	case <-ctx.Done():
	case <-c.clock.After(pause):
		if err := sweep(ctx); err != nil && ctx.Err() == nil {
			c.log.Error(err, "Cannot see to the state Secrets and claims that have no object")
		}
	}
}

// unaccounted is a [state.Filter].
func (c *controller) unaccounted(owner string, uid types.UID) bool {
	kind, name := state.SplitOwner(owner)
	return c.byOwner[kind] != nil && c.known(uid) == nil && c.options.shard().Watches(name.Namespace)
}

func (c *controller) resumeDeletions(ctx context.Context) error {
	strays, err := c.states.Strays(ctx, c.started.Add(-recentRecords), func(owner string, uid types.UID) bool {
		kind, name := state.SplitOwner(owner)
		return c.unaccounted(owner, uid) && c.byOwner[kind].Objects() != nil && !c.holds(ctx, c.byOwner[kind], name, uid)
	})
	for _, stray := range strays {
		_, failure := c.resumeDeletion(ctx, stray)
		err = errors.Join(err, failure)
	}
	return err
}

func (c *controller) discardStrays(ctx context.Context) error {
	strays, err := c.states.Strays(ctx, time.Time{}, c.unaccounted)
	for _, stray := range strays {
		owed, failure := c.resumeDeletion(ctx, stray)
		if !owed && failure == nil {
			failure = c.discard(ctx, stray)
		}
		err = errors.Join(err, failure)
	}
	return errors.Join(err, c.states.DiscardClaims(ctx, c.unaccounted))
}

// discard says what stays in the cloud, since the record is the last trace of it.
func (c *controller) discard(ctx context.Context, stray state.Stray) error {
	left, err := c.states.Discard(ctx, stray)
	if left == "" || err != nil {
		return err
	}
	groupKind, name := state.SplitOwner(stray.Owner)
	version, kind := c.byOwner[groupKind].GVK.ToAPIVersionAndKind()
	warning := fmt.Errorf("the object went without the provider, so %s may still be in the cloud", left)
	c.events.Event(&corev1.ObjectReference{APIVersion: version, Kind: kind, Namespace: name.Namespace, Name: name.Name, UID: stray.UID}, event.Warning(reasonLeftBehind, warning))
	c.log.Error(warning, "A resource may have no object", "kind", kind, "resource", name)
	return nil
}

// resumeDeletion reports whether the API server deleted an object past our finalizer, and has this shard's resource deleted if so.
// Nothing that we store could tell that from a finalizer removed by hand in order to keep the resource. The object's last version does.
func (c *controller) resumeDeletion(ctx context.Context, stray state.Stray) (owed bool, err error) {
	kind, name := state.SplitOwner(stray.Owner)
	k := c.byOwner[kind]
	if stray.Finalized == "" || k.Objects() == nil {
		return false, nil
	}
	last, err := c.lastVersion(ctx, k, name, stray)
	if err != nil || last == nil || meta.WasDeleted(last) || !meta.FinalizerExists(last, xpmanaged.FinalizerName) {
		return false, err
	}
	if c.options.shard().Has(name.Namespace, last.GetLabels()) {
		e, now := c.entry(watch.Reader{Key: watch.Key{Kind: k.Resource, NamespacedName: name}, UID: stray.UID}), c.clock.Now()
		e.wrote(last, now)
		e.remove(last, now)
		c.enqueue(e.reader, priorityWork)
	}
	return true, nil
}

// lastVersion returns an object as it was deleted, or nil if the API server's history no longer reaches that far back.
func (c *controller) lastVersion(ctx context.Context, k *managed.Kind, name types.NamespacedName, stray state.Stray) (object.Managed, error) {
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(k.GVK)
	history, err := c.live.Watch(ctx, &list, client.InNamespace(name.Namespace), client.MatchingFields{"metadata.name": name.Name},
		&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: stray.Finalized, TimeoutSeconds: new(historySeconds)}})
	if err != nil {
		return nil, fmt.Errorf("cannot read the history of %s: %w", stray.Owner, err)
	}
	defer history.Stop()
	for change := range history.ResultChan() {
		if found, ok := change.Object.(*unstructured.Unstructured); ok && change.Type == kwatch.Deleted && found.GetUID() == stray.UID {
			last := k.Objects().New()
			return last, value.Recode(found.Object, last)
		}
	}
	return nil, ctx.Err()
}
