// Package pool keeps one provider process for each distinct configuration, and
// shares out the busy ones by namespace.
//
// A process is configured once, since it caches its clients. When it dies, grows
// old or is renewed, or when credentials change, new work gets a new process,
// while work that holds the old one finishes there.
package pool

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"sync"
	"time"

	"k8s.io/utils/clock"

	"github.com/terrakind/terrakind/engine/internal/fair/share"
	"github.com/terrakind/terrakind/internal/protocol"
)

const (
	startTimeout = 2 * time.Minute
	// rememberFailure spares a launch for each resource that shares bad credentials.
	rememberFailure = 10 * time.Second
	// linger is how long after its last use a process is likely to be wanted again,
	// for the next step of a create or the next resource of a round of polls.
	linger = 5 * time.Second
)

var (
	// ErrStopped is returned once the pool is shutting down.
	ErrStopped = errors.New("the provider is shutting down")
	// ErrBusy is returned when the namespace can have no more busy processes for now.
	ErrBusy = errors.New("all provider instances that this namespace may use are busy")
)

// A StartFunc returns a configured provider, and facts about its account.
type StartFunc func(context.Context) (*protocol.Provider, map[string]string, error)

// Options configure a Pool. Zero means no limit.
type Options struct {
	// MaxIdle is the number of processes beyond which idle ones are closed.
	// MaxBusy is the number that may be starting or in use.
	MaxIdle, MaxBusy int
	// MaxAge is the age from which a process takes no new work.
	MaxAge time.Duration
	// Clock is the real one by default.
	Clock clock.WithDelayedExecution
}

// A Request asks for a provider on behalf of a namespace. Key stands for the settings
// and credentials. Source is the config that gave it, which has no more use for its earlier key.
type Request struct{ Namespace, Source, Key string }

// A Pool is safe for concurrent use.
type Pool struct {
	options Options
	closing sync.WaitGroup

	mu        sync.Mutex
	processes map[*process]bool
	// serving has the process that takes each key's new work.
	serving map[string]*process
	// latest has the key that each source last asked for.
	latest   map[string]string
	failures map[string]failure
	renewals map[string]renewal
	// busy counts the processes in use, and held those that each namespace uses.
	busy int
	held map[string]int

	trimming, stopped bool
}

type failure struct {
	err   error
	until time.Time
}

// New returns an empty pool.
func New(options Options) *Pool {
	if options.Clock == nil {
		options.Clock = clock.RealClock{}
	}
	return &Pool{
		options: options, processes: map[*process]bool{}, serving: map[string]*process{}, latest: map[string]string{},
		failures: map[string]failure{}, renewals: map[string]renewal{}, held: map[string]int{},
	}
}

// Acquire returns the instance for the key, and starts it if need be. It waits
// for a start, but never for a slot.
func (p *Pool) Acquire(ctx context.Context, r Request, start StartFunc) (*Instance, error) {
	instance, err := p.claim(ctx, r, start)
	if err != nil {
		return nil, err
	}
	return instance.await(ctx)
}

func (p *Pool) claim(ctx context.Context, r Request, start StartFunc) (*Instance, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stopped {
		return nil, ErrStopped
	}
	now := p.options.Clock.Now()
	p.latest[r.Source] = r.Key
	if failed := p.failures[r.Key]; now.Before(failed.until) {
		return nil, failed.err
	}
	proc := p.serving[r.Key]
	if proc != nil && p.spent(proc, now) {
		p.retire(proc)
		proc = nil
	}
	if !p.hasSlot(r.Namespace, proc) {
		return nil, ErrBusy
	}
	if proc == nil {
		p.makeRoom(now)
		proc = &process{key: r.Key, ready: make(chan struct{}), users: map[string]int{}}
		p.processes[proc], p.serving[r.Key] = true, proc
		// The start is a user too, since those who wait for it may give up.
		go p.use(proc, r.Namespace).start(context.WithoutCancel(ctx), start)
	}
	return p.use(proc, r.Namespace), nil
}

func (p *Pool) hasSlot(namespace string, proc *process) bool {
	busy := p.busy
	if proc != nil && len(proc.users) > 0 {
		if proc.users[namespace] > 0 {
			return true
		}
		// Joining another namespace's process takes no slot, but may keep one for long.
		busy--
	}
	return share.Allows(p.options.MaxBusy, busy, p.held[namespace])
}

func (p *Pool) spent(proc *process, now time.Time) bool {
	return proc.provider != nil && (proc.provider.Exited() || p.options.MaxAge > 0 && now.Sub(proc.started) >= p.options.MaxAge)
}

// retire gives the process no new work, and closes it if it has none.
func (p *Pool) retire(proc *process) {
	if p.serving[proc.key] == proc {
		delete(p.serving, proc.key)
	}
	if len(proc.users) == 0 {
		p.close(proc)
	}
}

func (p *Pool) close(proc *process) {
	if p.processes[proc] && proc.provider != nil {
		p.closing.Go(proc.provider.Close)
	}
	delete(p.processes, proc)
}

func (p *Pool) wanted() map[string]bool {
	wanted := map[string]bool{}
	for _, key := range p.latest {
		wanted[key] = true
	}
	return wanted
}

// makeRoom closes idle processes until one more fits within MaxIdle.
func (p *Pool) makeRoom(now time.Time) {
	for p.options.MaxIdle > 0 && len(p.processes) >= p.options.MaxIdle {
		victim, lingering := p.victim(now)
		if victim == nil {
			if len(lingering) == 0 {
				return
			}
			// Any fixed order has a pattern of use under which each Acquire misses.
			victim = lingering[rand.IntN(len(lingering))]
		}
		p.retire(victim)
	}
}

// victim returns the idle process to close first, apart from those that linger. Configs
// are polled in a cycle, so the one that finished last is the one needed latest.
func (p *Pool) victim(now time.Time) (victim *process, lingering []*process) {
	wanted := p.wanted()
	for proc := range p.processes {
		switch {
		case len(proc.users) > 0:
		case !wanted[proc.key] || p.spent(proc, now):
			return proc, nil
		case now.Sub(proc.idleSince) < linger:
			lingering = append(lingering, proc)
		case victim == nil || proc.idleSince.After(victim.idleSince):
			victim = proc
		}
	}
	return victim, lingering
}

// trim shrinks a pool that grew while all were busy. It spares those that linger, or else
// every reconcile would start a process for as long as long creates fill the pool.
func (p *Pool) trim() {
	for p.options.MaxIdle > 0 && len(p.processes) > p.options.MaxIdle {
		victim, lingering := p.victim(p.options.Clock.Now())
		if victim != nil {
			p.retire(victim)
			continue
		}
		if len(lingering) > 0 && !p.trimming {
			p.trimming = true
			// The goroutine is for a fake clock, which calls back under its own lock.
			p.options.Clock.AfterFunc(linger, func() { go p.trimAgain() })
		}
		return
	}
}

func (p *Pool) trimAgain() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.trimming = false
	p.trim()
}

// CloseIdle closes the processes that nothing has used for that long, and the idle
// ones that were superseded, have died or are too old.
func (p *Pool) CloseIdle(idle time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now, wanted := p.options.Clock.Now(), p.wanted()
	for proc := range p.processes {
		if len(proc.users) == 0 && (!wanted[proc.key] || p.spent(proc, now) || now.Sub(proc.idleSince) >= idle) {
			p.retire(proc)
		}
	}
	maps.DeleteFunc(p.latest, func(_, key string) bool { return p.serving[key] == nil })
	maps.DeleteFunc(p.failures, func(_ string, f failure) bool { return !now.Before(f.until) })
	maps.DeleteFunc(p.renewals, func(_ string, r renewal) bool { return r.forgotten(now) })
}

// Len counts the processes, those that are starting included.
func (p *Pool) Len() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.processes)
}

// Stop asks every process to end its running calls, and refuses new work.
func (p *Pool) Stop(ctx context.Context) {
	var group sync.WaitGroup
	p.mu.Lock()
	p.stopped = true
	for proc := range p.processes {
		if provider := proc.provider; provider != nil {
			// A provider that cannot be stopped is killed by Close.
			group.Go(func() { _ = provider.Stop(ctx) })
		}
	}
	p.mu.Unlock()
	group.Wait()
}

// Close ends every process. One that is still starting ends when it has started.
func (p *Pool) Close() {
	p.mu.Lock()
	p.stopped = true
	for proc := range p.processes {
		p.close(proc)
	}
	p.mu.Unlock()
	p.closing.Wait()
}
