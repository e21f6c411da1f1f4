package pool

import (
	"context"
	"fmt"
	"time"

	"github.com/terrakind/terrakind/internal/protocol"
)

// The age that a process needs for Renew to count doubles between these two.
const (
	firstRenewalAge   = 10 * time.Second
	longestRenewalAge = 10 * time.Minute
)

// A process is a provider that is starting or running. The pool's lock guards it.
type process struct {
	key string
	// ready is closed once provider, metadata and err have their final values.
	ready    chan struct{}
	provider *protocol.Provider
	metadata map[string]string
	err      error
	// users counts the uses by each namespace.
	users              map[string]int
	started, idleSince time.Time
}

// A renewal says when a key was last renewed, and how old its process must be for the next.
type renewal struct {
	at  time.Time
	age time.Duration
}

func (r renewal) forgotten(now time.Time) bool { return now.Sub(r.at) > 3*longestRenewalAge }

// An Instance is one namespace's use of a configured provider. Each Acquire and
// Retain needs one Release.
type Instance struct {
	*protocol.Provider
	Metadata map[string]string

	pool      *Pool
	process   *process
	namespace string
}

func (p *Pool) use(proc *process, namespace string) *Instance {
	if len(proc.users) == 0 {
		p.busy++
	}
	if proc.users[namespace]++; proc.users[namespace] == 1 {
		p.held[namespace]++
	}
	return &Instance{pool: p, process: proc, namespace: namespace}
}

func (i *Instance) start(ctx context.Context, start StartFunc) {
	p, proc := i.pool, i.process
	defer close(proc.ready)
	defer i.Release()
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	provider, metadata, err := start(ctx)

	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.options.Clock.Now()
	switch {
	case err != nil:
		proc.err = err
		p.failures[proc.key] = failure{err, now.Add(rememberFailure)}
		p.retire(proc)
	case p.stopped:
		proc.err = ErrStopped
		p.retire(proc)
		go provider.Close()
	default:
		proc.provider, proc.metadata, proc.started = provider, metadata, now
	}
}

func (i *Instance) await(ctx context.Context) (*Instance, error) {
	var err error
	select {
	case <-i.process.ready:
		err = i.process.err
	case <-ctx.Done():
		err = fmt.Errorf("the provider is still starting: %w", ctx.Err())
	}
	if err != nil {
		i.Release()
		return nil, err
	}
	i.Provider, i.Metadata = i.process.provider, i.process.metadata
	return i, nil
}

// Retain keeps the instance open for work that outlives its first user.
func (i *Instance) Retain() {
	i.pool.mu.Lock()
	defer i.pool.mu.Unlock()
	i.pool.use(i.process, i.namespace)
}

// Release ends one use.
func (i *Instance) Release() {
	p, proc := i.pool, i.process
	p.mu.Lock()
	defer p.mu.Unlock()
	if proc.users[i.namespace]--; proc.users[i.namespace] > 0 {
		return
	}
	delete(proc.users, i.namespace)
	if p.held[i.namespace]--; p.held[i.namespace] == 0 {
		delete(p.held, i.namespace)
	}
	if len(proc.users) == 0 {
		p.busy--
		proc.idleSince = p.options.Clock.Now()
		if p.serving[proc.key] != proc || p.spent(proc, proc.idleSince) {
			p.retire(proc)
		}
		p.trim()
	}
}

// Renew gives the key's new work a new process, because this one fails to authenticate
// or has cached a key that was rotated. It is ignored while the process is young, and for
// longer each time, so that credentials that are simply wrong cause no loop of restarts.
func (i *Instance) Renew() {
	p, proc := i.pool, i.process
	p.mu.Lock()
	defer p.mu.Unlock()
	now, age := p.options.Clock.Now(), firstRenewalAge
	if last, ok := p.renewals[proc.key]; ok && !last.forgotten(now) {
		age = last.age
	}
	if p.serving[proc.key] != proc || now.Sub(proc.started) < age {
		return
	}
	p.renewals[proc.key] = renewal{now, min(2*age, longestRenewalAge)}
	p.retire(proc)
}
