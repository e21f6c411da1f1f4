package simulation

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
)

const (
	pollInterval = 10 * time.Minute
	// briefWait is how long a reconcile waits for its operation, and silence how long a replica's Lease lasts.
	briefWait = 2 * time.Second
	silence   = 15 * time.Second
)

var errAPI = errors.New("the API server did not answer")

// A process is one life of a replica.
type process struct {
	name    string
	entries []*entry
	dead    bool
	// Its watch of the objects is behind until lagsUntil, and that of the records until recordsLagUntil.
	lagsUntil, recordsLagUntil instant
	// From cutOff until reconnects it cannot reach the API server, or renew its Lease.
	cutOff, reconnects instant
	// fullUntil is when it has room for operations again.
	fullUntil instant
}

// An entry is what a process keeps about an object.
type entry struct {
	object *object
	file
	memory lifecycle.Memory
	// cached is the copy in the informer's cache, and outdated is set if that is known to be old.
	cached   version
	outdated bool

	reconciling, operating bool
	due                    instant
	// idle counts the reconciles in a row that nothing woke, and unsettled is set if the last one asked to be repeated.
	idle      int
	unsettled bool
	// refused is set once the cloud has refused the only create that was in doubt, and failed once it has reported a create as failed.
	refused bool
	failed  *resource
}

func (w *world) start(replica int) {
	p := &process{name: "p" + strconv.Itoa(len(w.processes)+1)}
	w.replicas[replica], w.processes = p, append(w.processes, p)
}

func (w *world) kill(p *process) {
	if p == nil {
		return
	}
	if w.now >= p.reconnects {
		p.cutOff = w.now
	}
	p.dead, p.reconnects = true, never
	for {
		i := slices.IndexFunc(w.tasks, func(t *task) bool { return t.process == p })
		if i < 0 {
			return
		}
		w.resume(w.tasks[i])
	}
}

func (p *process) watching(now instant) bool { return now >= p.lagsUntil && now >= p.reconnects }

// wake has every replica reconcile an object, once its watch has caught up.
func (w *world) wake(o *object) {
	for _, p := range w.replicas {
		for i := 0; p != nil && i < len(p.entries); i++ {
			if e := p.entries[i]; e.object == o {
				e.due, e.idle = min(e.due, max(w.now, p.lagsUntil, p.reconnects)), 0
			}
		}
	}
}

// startReconciles starts those that are due, and returns when the next one is.
func (w *world) startReconciles() instant {
	next := never
	for _, p := range w.replicas {
		if p == nil {
			continue
		}
		watching := p.watching(w.now)
		for _, o := range w.objects[len(p.entries):] {
			p.entries = append(p.entries, &entry{object: o, cached: o.version, due: w.now})
		}
		for _, e := range p.entries {
			if watching && e.cached.number != e.object.number {
				e.cached = e.object.version
			}
			switch {
			case e.reconciling || (e.object.gone && (watching || e.outdated)):
			case e.due > w.now:
				next = min(next, e.due)
			default:
				a := &attempt{task: task{world: w, process: p}, entry: e}
				e.reconciling, e.due = true, never
				w.spawn(&a.task, a.run)
			}
		}
	}
	return next
}

// An attempt is one reconcile. Its ports are views of it.
type attempt struct {
	task
	*entry
	// copy is its version of the object, and resolved the password that goes with that.
	copy     version
	resolved int
	// calls counts the steps, to notice a reconcile that never ends.
	calls int
	sight
}

func (a *attempt) run() {
	defer func() { a.reconciling = false }()
	if a.copy = a.cached; a.outdated {
		a.copy = a.object.version
	}
	k := a.kind
	r := reconcile.Reconciler{
		Now: a.clock, Memory: &a.memory, Kind: lifecycle.Kind{Implicit: k.naming == implicit, Tagged: k.naming == tagged, Stateless: k.stateless, Versioned: k.versioned},
		Object: (*objectPort)(a), Records: (*recordsPort)(a), Claims: (*claimsPort)(a), Inputs: (*inputsPort)(a), Connect: a.connect,
		Secrets: (*secretsPort)(a), Operations: (*operationsPort)(a), Reporter: (*reporterPort)(a),
	}
	result, err := r.Run(a.context())
	if a.process.dead {
		return
	}
	if a.trace != nil {
		a.say("ends by %q: Ready=%s Synced=%s %q, error %v", result.Step.Rule, result.Ready.Reason, result.Synced.Reason, result.Step.Message, err)
	}
	a.schedule(result.Step, err)
	// A person waits for a retry, unless the spec is why the last try came to nothing.
	message := result.Step.Message
	hopeless := (strings.Contains(message, "not allowed") && a.copy.size == refusedSize) || strings.Contains(message, "already exists") || (result.Step.Reason == lifecycle.ReasonUpdateIneffective && a.copy.size == ignoredSize)
	stale := errors.Is(err, reconcile.ErrStale)
	if stale {
		// It is repeated at once.
		a.changes++
	}
	a.unsettled = (err != nil && !stale) || result.Facts.Running == lifecycle.Elsewhere || (!result.Step.RetryAt.IsZero() && (!result.Step.Stalled || !hopeless)) || (result.Step.BackOff && !result.Step.Stalled && message != "waiting for the password")
}

// schedule lets an object that only waits be reconciled ever later, as on a busy controller, which keeps histories short.
func (a *attempt) schedule(step lifecycle.Step, err error) {
	a.outdated = a.outdated || errors.Is(err, reconcile.ErrStale)
	wait := pollInterval
	if err != nil || step.BackOff {
		wait = time.Second
	}
	if !step.RetryAt.IsZero() {
		wait = min(wait, step.RetryAt.Sub(a.clock()))
	}
	a.due = min(a.due, a.now+max(wait, min(time.Second<<min(2*a.idle, 20)/4, pollInterval)))
	a.idle++
}

func (a *attempt) say(format string, arguments ...any) {
	a.logf(a.process.name+" "+a.object.fullName+" "+format, arguments...)
}

// A context says which task makes a call, since an operation shares ports with the reconcile that began it.
type taskContext struct {
	context.Context
	task *task
}

type taskKey struct{}

func (c taskContext) Value(key any) any {
	if key == (taskKey{}) {
		return c.task
	}
	return nil
}

func (t *task) context() context.Context { return taskContext{context.Background(), t} }

func caller(ctx context.Context) *task { return ctx.Value(taskKey{}).(*task) }

// read is a call to the API server that changes nothing.
func (t *task) read() error {
	if t.pause(false); t.now < t.process.reconnects {
		return errAPI
	}
	return nil
}

// write is a call to the API server. The process can die before or after it, and lose the request or the answer.
// answered, if not nil, runs at once if the answer arrives, as under the lock of a state.File.
func (t *task) write(do func() error, answered func()) error {
	if t.pause(true); t.now < t.process.reconnects {
		return errAPI
	}
	failure := t.nextWrite
	if t.nextWrite = none; failure == requestLost {
		t.logf("      a request to the API server is lost")
		return errAPI
	}
	err := do()
	if failure == answerLost {
		t.logf("      the API server's answer is lost")
		err = errAPI
	}
	if err == nil && answered != nil {
		answered()
	}
	t.pause(true)
	return err
}

type operationsPort attempt

func (a *operationsPort) Process() string { return a.process.name }

func (a *operationsPort) Running() bool { return a.operating }

func (a *operationsPort) Alive(_ context.Context, op lifecycle.Operation) (bool, error) {
	err := a.read()
	p := a.processes[slices.IndexFunc(a.processes, func(p *process) bool { return p.name == op.Process })]
	renewing := a.now >= p.reconnects && slices.ContainsFunc(p.entries, func(e *entry) bool { return e.operating })
	return err == nil && (renewing || a.clock().Sub(op.Started) < silence || (a.now < p.reconnects && a.now-p.cutOff < silence)), err
}

func (a *operationsPort) Admit() (reconcile.Slot, bool) {
	if a.now < a.process.fullUntil {
		a.due = min(a.due, a.process.fullUntil)
		return nil, false
	}
	a.asked, a.renamings = a.object.version, a.object.renamings
	return a, true
}

func (a *operationsPort) Cancel() {}

func (a *operationsPort) Run(_ context.Context, work, late func(context.Context)) bool {
	op := &task{world: a.world, process: a.process}
	var ended, left bool
	a.operating = true
	a.spawn(op, func() {
		if work(op.context()); !left {
			ended, a.wakeAt = true, 0
			return
		}
		late(op.context())
		a.operating, a.due, a.idle = false, min(a.due, a.now), 0
	})
	if a.sleep(briefWait); ended {
		a.operating = false
	}
	left = !ended
	return ended
}
