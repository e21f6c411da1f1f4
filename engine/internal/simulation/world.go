package simulation

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"time"
)

// A ViolationError is a broken promise.
type ViolationError struct {
	Promise, Detail string
}

func (v *ViolationError) Error() string { return v.Promise + ": " + v.Detail }

// A Runner plays histories one after another. It keeps its coroutines, whose stacks are costly to grow.
type Runner struct {
	// Reasons counts the conditions that a person had to follow.
	Reasons map[string]int
	idle    []*coroutine
}

// NewRunner returns a Runner, which must be closed.
func NewRunner() *Runner { return &Runner{Reasons: map[string]int{}} }

// Close ends the coroutines.
func (r *Runner) Close() {
	for _, c := range r.idle {
		c.stop()
	}
}

// Run plays a history, and returns the first promise that it breaks. trace, if not nil, is told every step.
func (r *Runner) Run(h History, trace io.Writer) *ViolationError {
	w := &world{Runner: r, kind: h.kind, dice: newDice(h.seed), trace: trace, cluster: cluster{claims: map[string]claim{}}}
	w.start(0)
	w.addFirstObject()
	for _, e := range h.Events {
		w.dice = newDice(e.seed)
		if w.runBefore(e); w.violation != nil {
			break
		}
		w.dice = newDice(^e.seed)
		w.logf("EVENT %s", e.what.name)
		e.what.do(w)
	}
	w.dice = newDice(^h.seed)
	w.end()
	for _, p := range w.replicas {
		w.kill(p)
	}
	return w.violation
}

// An instant is the time since the history began.
type instant = time.Duration

const never = instant(1 << 62)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

type world struct {
	*Runner
	cluster
	cloud
	kind  traits
	dice  *dice
	now   instant
	trace io.Writer

	replicas  [2]*process
	processes []*process
	tasks     []*task
	// changes counts the writes to the cluster and the cloud, and serial makes values that are new.
	changes, serial int
	violation       *ViolationError
}

func (w *world) clock() time.Time { return epoch.Add(w.now) }

func (w *world) fresh() int {
	w.serial++
	return w.serial
}

func (w *world) logf(format string, arguments ...any) {
	if w.trace != nil && w.violation == nil {
		fmt.Fprintf(w.trace, "%9s %s\n", w.now, fmt.Sprintf(format, arguments...))
	}
}

func (w *world) violate(promise, format string, arguments ...any) {
	if w.violation == nil {
		w.violation = &ViolationError{Promise: promise, Detail: fmt.Sprintf(format, arguments...)}
	}
}

// A task is a reconcile or an operation. No time passes while it runs, unless it sleeps.
type task struct {
	*world
	process   *process
	coroutine *coroutine
	wakeAt    instant
	// atWrite is set while it pauses just before or just after a write.
	atWrite, done bool
}

type coroutine struct {
	resume func() (struct{}, bool)
	stop   func()
	yield  func(struct{}) bool
	work   func()
}

func (w *world) spawn(t *task, work func()) {
	if n := len(w.idle); n > 0 {
		t.coroutine, w.idle = w.idle[n-1], w.idle[:n-1]
	} else {
		c := new(coroutine)
		c.resume, c.stop = iter.Pull(func(yield func(struct{}) bool) {
			c.yield = yield
			c.work()
			for yield(struct{}{}) {
				c.work()
			}
		})
		t.coroutine = c
	}
	t.coroutine.work = func() {
		defer func() {
			t.done = true
			if cause := recover(); cause != nil {
				w.violate(converges, "panic: %v", cause)
			}
		}()
		work()
	}
	w.tasks = append(w.tasks, t)
}

// pause lets anything else happen. The tasks of a dead process run to their end, and none of their calls has an effect.
func (t *task) pause(atWrite bool) {
	if t.atWrite = atWrite; !t.process.dead {
		t.coroutine.yield(struct{}{})
	}
}

func (t *task) sleep(d time.Duration) {
	t.wakeAt = t.now + d
	t.pause(false)
}

func (w *world) resume(t *task) {
	if t.coroutine.resume(); t.done {
		t.atWrite = false
		w.idle = append(w.idle, t.coroutine)
		w.tasks = slices.DeleteFunc(w.tasks, func(other *task) bool { return other == t })
	}
}

// step runs one task up to its next call. It returns nil if none can run by the deadline, which the clock has then reached.
func (w *world) step(deadline instant) *task {
	for w.violation == nil {
		next := w.startReconciles()
		var chosen *task
		ready := 0
		for _, t := range w.tasks {
			if t.wakeAt > w.now {
				next = min(next, t.wakeAt)
			} else if ready++; ready == 1 || w.dice.oneIn(ready) {
				chosen = t
			}
		}
		if chosen != nil {
			w.resume(chosen)
			return chosen
		}
		if w.now = min(next, deadline); next > deadline {
			break
		}
	}
	return nil
}

// maxSteps is far more calls than any stretch of a history takes, unless the engine spins.
const maxSteps = 20_000

func (w *world) runFor(d time.Duration) {
	for deadline, steps := w.now+d, 0; w.step(deadline) != nil; steps++ {
		if steps == maxSteps {
			w.violate(converges, "the engine does not come to rest")
		}
	}
}

func (w *world) runBefore(e Event) {
	if e.delay > 0 {
		w.runFor(e.delay)
	}
	for deadline := w.now + 30*time.Second; e.calls > 0 || e.writes > 0; e.calls-- {
		t := w.step(deadline)
		if t == nil {
			return
		}
		if t.atWrite {
			e.writes--
		}
	}
}
