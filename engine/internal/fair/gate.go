// Package fair shares out concurrency and rate among tenants: by namespace
// first, and then by ProviderConfig within the namespace.
//
// A Gate never blocks, so work that waits holds no worker. gate.go keeps the
// accounts, turn.go chooses who is next, and budget.go has the limits. rounds.go
// puts a second gate before it, for configs that each need a process.
package fair

import (
	"container/heap"
	"maps"
	"sync"
	"time"

	"k8s.io/utils/clock"
)

const (
	// lapse frees the place of a key that never comes back, as when its object is gone.
	lapse      = 10 * time.Second
	sweepEvery = time.Minute
)

// A Tenant is a namespace's use of one config. Config is unique in the cluster.
// One that starts with Namespace and a slash belongs to that namespace, which may
// use all of its limit. Any other may be shared, so it keeps places for newcomers.
type Tenant struct{ Namespace, Config string }

// Limits bound the work that runs at once, and that starts each second. The rate
// allows a burst of one second's worth. Zero means no limit.
type Limits struct {
	Concurrent int
	PerSecond  float64
}

// A Gate admits keys in turn. It is safe for concurrent use.
type Gate[K comparable] struct {
	clock clock.WithDelayedExecution
	wake  func(K, int)

	mu         sync.Mutex
	total      budget
	tickets    map[K]*ticket[K]
	namespaces map[string]*namespace[K]
	configs    map[string]*config[K]
	waiting    rota[*namespace[K]]
	arrivals   int64
	swept      time.Time
	// alarm rings at alarmAt, when a rate or a back-off next lets a waiting key in.
	alarm   clock.Timer
	alarmAt time.Time
}

// NewGate returns a gate that keeps all tenants together within total. It calls
// wake when it has reserved a place for a key. That happens outside the gate's
// lock, but possibly within a call of any of its methods, or of a leave.
func NewGate[K comparable](clock clock.WithDelayedExecution, total Limits, wake func(key K, priority int)) *Gate[K] {
	return &Gate[K]{
		clock: clock, wake: wake, total: budget{Limits: total},
		tickets: map[K]*ticket[K]{}, namespaces: map[string]*namespace[K]{}, configs: map[string]*config[K]{},
	}
}

// Enter takes a place for key, which leave gives back. If it is not key's turn,
// Enter queues it, and succeeds when called again within ten seconds of the wake.
// limits are the config's own, over all namespaces. Polls have a negative priority.
func (g *Gate[K]) Enter(key K, tenant Tenant, limits Limits, priority int) (leave func(), ok bool) {
	g.mu.Lock()
	now := g.clock.Now()
	g.sweep(now)
	g.config(tenant.Config).setLimits(limits, now)
	t := g.tickets[key]
	if t != nil && t.account.Tenant != tenant {
		g.drop(t)
		t = nil
	}
	switch {
	case t == nil:
		t = g.enqueue(key, tenant, priority)
	case !t.reserved:
		t.priority = priority
		heap.Fix(&t.account.queue, t.index)
	}
	woken := g.dispatch(t)
	if ok = t.reserved; ok {
		g.forget(t)
		leave = sync.OnceFunc(func() { g.update(func() { g.release(t.account) }) })
	}
	g.mu.Unlock()
	g.wakeAll(woken)
	return leave, ok
}

// Cancel drops a key that is queued or has a reservation.
func (g *Gate[K]) Cancel(key K) {
	g.update(func() {
		if t := g.tickets[key]; t != nil {
			g.drop(t)
		}
	})
}

// Throttled gives the config no new place for a while, which doubles each time
// from a second to a minute, less up to half for jitter. Reports during the pause
// come from calls that were already running, and do not count.
func (g *Gate[K]) Throttled(config string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.config(config).backOff(g.clock.Now())
}

// Succeeded makes the config's next pause the shortest again.
func (g *Gate[K]) Succeeded(config string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if c := g.configs[config]; c != nil {
		c.pause = 0
	}
}

// update makes a change under the lock, and wakes the keys that it made room for.
func (g *Gate[K]) update(change func()) {
	g.mu.Lock()
	change()
	woken := g.dispatch(nil)
	g.mu.Unlock()
	g.wakeAll(woken)
}

func (g *Gate[K]) wakeAll(woken []*ticket[K]) {
	for _, t := range woken {
		g.wake(t.key, t.priority)
	}
}

// after updates in a goroutine, since a fake clock calls back under its own lock.
func (g *Gate[K]) after(delay time.Duration, change func()) clock.Timer {
	return g.clock.AfterFunc(delay, func() { go g.update(change) })
}

// dispatch reserves every place that can be had, and returns the tickets to wake.
// The one that is entering needs no wake.
func (g *Gate[K]) dispatch(entering *ticket[K]) (woken []*ticket[K]) {
	now := g.clock.Now()
	for len(g.waiting.members) > 0 {
		next, retry := g.next(now)
		if next == nil {
			g.setAlarm(retry, now)
			break
		}
		t := g.reserve(next, now)
		if t == entering {
			continue
		}
		woken = append(woken, t)
		t.lapse = g.after(lapse, func() {
			if g.tickets[t.key] == t {
				g.drop(t)
			}
		})
	}
	return woken
}

func (g *Gate[K]) setAlarm(at, now time.Time) {
	if at.IsZero() || g.alarmAt.After(now) && !g.alarmAt.After(at) {
		return
	}
	if g.alarm != nil {
		g.alarm.Stop()
	}
	g.alarm, g.alarmAt = g.after(at.Sub(now), func() {}), at
}

func (g *Gate[K]) enqueue(key K, tenant Tenant, priority int) *ticket[K] {
	a := g.account(tenant)
	g.arrivals++
	t := &ticket[K]{key: key, account: a, priority: priority, arrival: g.arrivals}
	g.tickets[key] = t
	if len(a.queue) == 0 {
		if len(a.namespace.waiting.members) == 0 {
			g.waiting.join(a.namespace, &a.namespace.seat)
		}
		a.namespace.waiting.join(a, &a.inNamespace)
		a.config.waiting.join(a, &a.inConfig)
	}
	heap.Push(&a.queue, t)
	return t
}

func (g *Gate[K]) dequeue(t *ticket[K]) {
	a := t.account
	heap.Remove(&a.queue, t.index)
	if len(a.queue) > 0 {
		return
	}
	a.queue = nil
	a.config.waiting.leave(a)
	a.namespace.waiting.leave(a)
	if len(a.namespace.waiting.members) == 0 {
		g.waiting.leave(a.namespace)
	}
}

// reserve gives a place to the first key of the account's queue.
func (g *Gate[K]) reserve(a *account[K], now time.Time) *ticket[K] {
	t := a.queue[0]
	t.reserved = true
	g.total.take(now)
	a.config.take(now)
	a.namespace.held++
	a.held++
	g.waiting.serve(&a.namespace.seat)
	a.namespace.waiting.serve(&a.inNamespace)
	a.config.waiting.serve(&a.inConfig)
	g.dequeue(t)
	return t
}

func (g *Gate[K]) release(a *account[K]) {
	g.total.used--
	a.config.used--
	a.namespace.held--
	a.held--
	g.closeIfIdle(a)
}

func (g *Gate[K]) drop(t *ticket[K]) {
	g.forget(t)
	if t.reserved {
		g.release(t.account)
		return
	}
	g.dequeue(t)
	g.closeIfIdle(t.account)
}

func (g *Gate[K]) forget(t *ticket[K]) {
	delete(g.tickets, t.key)
	if t.lapse != nil {
		t.lapse.Stop()
	}
}

func (g *Gate[K]) config(name string) *config[K] {
	if g.configs[name] == nil {
		g.configs[name] = &config[K]{}
	}
	return g.configs[name]
}

func (g *Gate[K]) account(tenant Tenant) *account[K] {
	n := g.namespaces[tenant.Namespace]
	if n == nil {
		n = &namespace[K]{accounts: map[string]*account[K]{}}
		g.namespaces[tenant.Namespace] = n
	}
	if n.accounts[tenant.Config] == nil {
		n.accounts[tenant.Config] = &account[K]{Tenant: tenant, namespace: n, config: g.config(tenant.Config), shared: tenant.shared()}
	}
	return n.accounts[tenant.Config]
}

func (g *Gate[K]) closeIfIdle(a *account[K]) {
	if a.held > 0 || len(a.queue) > 0 {
		return
	}
	delete(a.namespace.accounts, a.Config)
	if len(a.namespace.accounts) == 0 {
		delete(g.namespaces, a.Namespace)
	}
}

// sweep forgets idle configs. They outlive their work, or else a config that runs
// one key at a time would escape its rate and its back-off.
func (g *Gate[K]) sweep(now time.Time) {
	if now.Sub(g.swept) < sweepEvery {
		return
	}
	g.swept = now
	maps.DeleteFunc(g.configs, func(_ string, c *config[K]) bool { return len(c.waiting.members) == 0 && c.rested(now) })
}
