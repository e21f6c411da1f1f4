// Package operation runs applies in the background, within the limits of each
// ProviderConfig, and tells replicas whether one another's are still running.
package operation

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/utils/clock"

	"github.com/terrakind/terrakind/engine/internal/fair"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/watch"
)

const (
	// briefWait is how long a reconcile waits for its turn, and then for the operation that it began.
	briefWait = 2 * time.Second
	// deadline is beyond every provider's own timeouts, for a call that has none.
	deadline = 12 * time.Hour
)

// A Runner serves all resources of a process.
type Runner struct {
	Gate    *fair.Gate[watch.Reader]
	Replica *Replica

	clock clock.WithDelayedExecution
	wake  func(watch.Reader)

	mu sync.Mutex
	// waiting has a channel for each reconcile that waits for its turn.
	waiting map[watch.Reader]chan struct{}
	closed  bool
	running sync.WaitGroup
	count   atomic.Int64
}

// NewRunner returns one that runs at most that many operations at a time. It calls wake for
// each turn that comes, and each operation that ends, after its reconcile has stopped waiting.
func NewRunner(clock clock.WithDelayedExecution, most int, replica *Replica, wake func(watch.Reader)) *Runner {
	r := &Runner{Replica: replica, clock: clock, wake: wake, waiting: map[watch.Reader]chan struct{}{}}
	r.Gate = fair.NewGate(clock, fair.Limits{Concurrent: most}, func(reader watch.Reader, _ int) {
		if !r.endWait(reader) {
			wake(reader)
		}
	})
	return r
}

// beginWait returns a channel that endWait closes.
func (r *Runner) beginWait(reader watch.Reader) <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.waiting[reader] = make(chan struct{})
	return r.waiting[reader]
}

// endWait reports whether the reader's reconcile was waiting.
func (r *Runner) endWait(reader watch.Reader) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	turn, waits := r.waiting[reader]
	if waits {
		delete(r.waiting, reader)
		close(turn)
	}
	return waits
}

// Len counts the running operations.
func (r *Runner) Len() int { return int(r.count.Load()) }

// Close lets no more start, and returns a channel that is closed when the last has ended.
func (r *Runner) Close() <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	ended := make(chan struct{})
	go func() {
		r.running.Wait()
		close(ended)
	}()
	return ended
}

// Operations are the [reconcile.Operations] of one resource.
type Operations struct {
	Runner *Runner
	Reader watch.Reader
	Tenant fair.Tenant
	Limits fair.Limits
	// Busy outlasts the reconcile, and is set while the resource has an operation.
	Busy *atomic.Bool
}

// Process names this replica.
func (o Operations) Process() string { return o.Runner.Replica.Name }

// Running reports whether this replica runs one for the resource.
func (o Operations) Running() bool { return o.Busy.Load() }

// Alive reports whether the replica that began an operation may still be running it.
func (o Operations) Alive(ctx context.Context, op lifecycle.Operation) (bool, error) {
	return o.Runner.Replica.alive(ctx, op)
}

// Admit is false if the operation must wait its turn, or the process is ending.
func (o Operations) Admit() (reconcile.Slot, bool) {
	r := o.Runner
	leave, ok := o.enter()
	if !ok {
		return nil, false
	}
	r.mu.Lock()
	closed := r.closed
	if !closed {
		r.running.Add(1)
	}
	r.mu.Unlock()
	if closed {
		leave()
		return nil, false
	}
	return slot{o, leave}, true
}

// enter waits a little, since a reconcile that ends here must later read and plan all over again.
func (o Operations) enter() (leave func(), ok bool) {
	r := o.Runner
	turn := r.beginWait(o.Reader)
	if leave, ok = r.Gate.Enter(o.Reader, o.Tenant, o.Limits, 0); ok {
		r.endWait(o.Reader)
		return leave, true
	}
	timer := r.clock.NewTimer(briefWait)
	defer timer.Stop()
	select {
	case <-turn:
	case <-timer.C():
		// A turn that comes after this wakes the object, and one that came before is taken below.
		r.endWait(o.Reader)
	}
	return r.Gate.Enter(o.Reader, o.Tenant, o.Limits, 0)
}

type slot struct {
	Operations
	leave func()
}

func (s slot) Cancel() {
	s.leave()
	s.Runner.running.Done()
}

func (s slot) Run(ctx context.Context, work, late func(context.Context)) bool {
	r := s.Runner
	s.Busy.Store(true)
	r.count.Add(1)
	ended, left := make(chan struct{}), make(chan struct{})
	finish := func() {
		r.count.Add(-1)
		s.Busy.Store(false)
		s.Cancel()
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), deadline)
		defer cancel()
		work(ctx)
		// Exactly one of the two takes over from here: the reconcile, or this goroutine.
		select {
		case ended <- struct{}{}:
		case <-left:
			late(context.WithoutCancel(ctx))
			finish()
			r.wake(s.Reader)
		}
	}()
	timer := r.clock.NewTimer(briefWait)
	defer timer.Stop()
	select {
	case <-ended:
		finish()
		return true
	case <-ctx.Done():
	case <-timer.C():
	}
	close(left)
	return false
}
