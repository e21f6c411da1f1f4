package engine

import (
	"context"
	"hash/crc64"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/terrakind/terrakind/engine/internal/inputs"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/managed"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/reference"
	"github.com/terrakind/terrakind/engine/internal/watch"
)

// Work that someone waits for goes before polls.
const (
	priorityWork = 0
	priorityPoll = handler.LowPriority
)

func (c *controller) enqueue(r watch.Reader, priority int) {
	if e := c.known(r.UID); e != nil && priority == priorityWork {
		e.urgent.Store(true)
	}
	if q := c.queue.Load(); q != nil {
		(*q).AddWithOpts(priorityqueue.AddOpts{Priority: &priority}, r)
	}
}

// handler says which events reconcile a resource. On the way, it wakes those that refer to it.
func (c *controller) handler(k *managed.Kind) handler.TypedFuncs[client.Object, watch.Reader] {
	reader := func(o client.Object) watch.Reader {
		return watch.Reader{Key: watch.Key{Kind: k.Resource, NamespacedName: client.ObjectKeyFromObject(o)}, UID: o.GetUID()}
	}
	add := func(o client.Object, q queue, urgent bool) {
		e, priority := c.entry(reader(o)), priorityPoll
		if urgent {
			priority = priorityWork
			e.urgent.Store(true)
		}
		q.(priorityqueue.PriorityQueue[watch.Reader]).AddWithOpts(priorityqueue.AddOpts{Priority: &priority}, e.reader) // See UsePriorityQueue.
	}
	remove := func(o client.Object, last object.Managed, q queue) {
		c.entry(reader(o)).remove(last, c.clock.Now())
		add(o, q, true)
	}
	return handler.TypedFuncs[client.Object, watch.Reader]{
		CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) {
			c.index.Changed(reader(e.Object).Key)
			c.entry(reader(e.Object)).restore()
			// After a restart, what was edited meanwhile goes before the polls of all the rest.
			o := e.Object.(object.Managed) // The informer has only these.
			c.link(k, reader(o), o)
			add(o, q, !e.IsInInitialList || meta.WasDeleted(o) || !object.Ready(o) || o.Parts().Status.ObservedGeneration != o.GetGeneration())
		},
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) {
			c.index.Changed(reader(e.Object).Key)
			last := e.Object.(object.Managed) // The informer has only these.
			c.graph.Remove(inputs.Node(k.GVK, last))
			if e.DeleteStateUnknown {
				last = nil
			}
			remove(e.Object, last, q)
		},
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) {
			old, now := e.ObjectOld.(object.Managed), e.ObjectNew.(object.Managed) // The informer has only these.
			if old.GetUID() != now.GetUID() {
				remove(old, nil, q)
			}
			if concernsItself(old, now) {
				c.link(k, reader(now), now)
			}
			if concernsReferrers(old, now) {
				c.index.Changed(reader(now).Key)
			}
			if concernsItself(old, now) && c.entry(reader(now)).changed(now.GetResourceVersion()) {
				add(now, q, true)
			}
		},
	}
}

func concernsReferrers(old, now object.Managed) bool {
	return object.Ready(old) != object.Ready(now) || meta.WasDeleted(old) != meta.WasDeleted(now) || !maps.Equal(old.GetLabels(), now.GetLabels()) ||
		old.GetAnnotations()[reference.ShareAnnotation] != now.GetAnnotations()[reference.ShareAnnotation] || !reflect.DeepEqual(old.Parts().AtProvider, now.Parts().AtProvider)
}

func concernsItself(old, now object.Managed) bool {
	return old.GetUID() != now.GetUID() || old.GetGeneration() != now.GetGeneration() || !maps.Equal(old.GetAnnotations(), now.GetAnnotations()) ||
		!maps.Equal(old.GetLabels(), now.GetLabels()) || !slices.Equal(old.GetFinalizers(), now.GetFinalizers())
}

const (
	firstBackOff = time.Second
	maxBackOff   = time.Minute
	// A stale copy is read again at once, unless that keeps happening.
	firstStaleBackOff = 10 * time.Millisecond
)

// pollAnnotation sets a resource's own interval, as Crossplane's crossplane.io/poll-interval does.
const pollAnnotation = "terrakind.io/poll"

// pollOf returns the interval at which an object is checked for drift.
func (o *options) pollOf(resource metav1.Object) time.Duration {
	poll, asked := meta.GetPollInterval(resource)
	if own, err := time.ParseDuration(strings.ToLower(strings.TrimSpace(resource.GetAnnotations()[pollAnnotation]))); err == nil && own > 0 {
		poll, asked = own, true
	}
	if !asked {
		return o.Poll
	}
	return max(poll, min(o.MinPoll, o.Poll))
}

// A pace says when one object is reconciled next, if nothing wakes it.
type pace struct {
	// failures counts the reconciles in a row that backed off.
	failures int
	// spread is set until the first poll of an object from before the process started.
	spread, polled bool
	// together names the config whose resources are polled at the same moment, so that its plugin is needed once an interval.
	together string
}

var phases = crc64.MakeTable(crc64.ECMA)

func (p *pace) backOff(first time.Duration) time.Duration {
	p.failures++
	wait := min(first<<min(p.failures-1, 20), maxBackOff)
	// Objects that failed together, as for a lock that one of them held, must not return together.
	return wait - rand.N(wait/5)
}

// next returns how long to wait after a step, and whether someone is waiting for that.
func (p *pace) next(step lifecycle.Step, poll time.Duration, now time.Time) (wait time.Duration, urgent bool) {
	// Resources that began together drift apart. After a restart they all do, so then they spread over the whole interval.
	spread := poll / 10
	if p.spread && !p.polled {
		spread *= 9
	}
	p.polled, wait = true, poll-rand.N(spread+1)
	if p.together != "" {
		phase := time.Duration(crc64.Checksum([]byte(p.together), phases) % uint64(poll))
		wait = poll - (time.Duration(now.UnixNano())+phase)%poll
	}
	if step.BackOff {
		// Only the first retries are urgent, or what fails for good would starve the polls.
		wait, urgent = min(wait, p.backOff(firstBackOff)), p.failures <= 3
	} else {
		p.failures = 0
	}
	if due := step.RetryAt.Sub(now); !step.RetryAt.IsZero() && due < wait {
		return max(due, time.Millisecond), true
	}
	return wait, urgent
}
