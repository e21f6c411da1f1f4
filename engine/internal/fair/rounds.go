package fair

import (
	"maps"
	"sync"
	"time"

	"k8s.io/utils/clock"
)

const (
	// roundsAtOnce leaves four to one namespace.
	roundsAtOnce = 6
	// roundPatience is how long a round keeps its place. By then it waits for its cloud, which others must not.
	roundPatience = 3 * time.Second
)

// Rounds gather the waiting keys of each config, and let only a few configs begin at a time. A
// config's provider process then starts once for all of them, and few processes are needed at once.
// A round is open to newcomers until its last key is done. It is safe for concurrent use.
type Rounds[K comparable] struct {
	clock    clock.WithDelayedExecution
	starting func() bool
	wake     func(K, int)
	gate     *Gate[string]

	mu       sync.Mutex
	byConfig map[string]*round[K]
	byKey    map[K]*round[K]
}

type round[K comparable] struct {
	tenant Tenant
	// members have their priorities, of which priority is the highest.
	members  map[K]int
	priority int
	// leave is nil until the round has opened.
	leave func()
}

// NewRounds returns rounds that call wake for each key whose turn has come. While starting reports
// that a process is being launched, the machine may be what is slow, and no round loses its place.
func NewRounds[K comparable](clock clock.WithDelayedExecution, starting func() bool, wake func(key K, priority int)) *Rounds[K] {
	r := &Rounds[K]{clock: clock, starting: starting, wake: wake, byConfig: map[string]*round[K]{}, byKey: map[K]*round[K]{}}
	// The gate may call back under our lock.
	r.gate = NewGate(clock, Limits{Concurrent: roundsAtOnce}, func(config string, _ int) { go r.wakeMembers(config) })
	return r
}

// Enter adds key to its config's round until Done, and reports whether that is open.
func (r *Rounds[K]) Enter(key K, tenant Tenant, priority int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	joined := r.byConfig[tenant.Config]
	if r.byKey[key] != joined {
		r.remove(key)
	}
	if joined == nil {
		joined = &round[K]{tenant: tenant, members: map[K]int{}, priority: priority}
		r.byConfig[tenant.Config] = joined
	}
	r.byKey[key], joined.members[key], joined.priority = joined, priority, max(joined.priority, priority)
	if joined.leave == nil {
		if leave, ok := r.gate.Enter(tenant.Config, joined.tenant, Limits{}, joined.priority); ok {
			joined.leave = r.expiring(leave)
		}
	}
	return joined.leave != nil
}

// expiring gives a place up after roundPatience, or when what it returns is called.
func (r *Rounds[K]) expiring(leave func()) func() {
	ended := make(chan struct{})
	timer := r.clock.NewTimer(roundPatience)
	go func() {
		defer timer.Stop()
		for {
			select {
			case <-ended:
				return
			case <-timer.C():
			}
			if !r.starting() {
				leave()
				return
			}
			timer.Reset(roundPatience / 3)
		}
	}()
	return func() {
		close(ended)
		leave()
	}
}

// Done takes key out of its round, if it is in one.
func (r *Rounds[K]) Done(key K) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.remove(key)
}

func (r *Rounds[K]) remove(key K) {
	left := r.byKey[key]
	if left == nil {
		return
	}
	delete(r.byKey, key)
	if delete(left.members, key); len(left.members) > 0 {
		return
	}
	delete(r.byConfig, left.tenant.Config)
	if left.leave != nil {
		left.leave()
	} else {
		r.gate.Cancel(left.tenant.Config)
	}
}

func (r *Rounds[K]) wakeMembers(config string) {
	var members map[K]int
	r.mu.Lock()
	if due := r.byConfig[config]; due != nil {
		members = maps.Clone(due.members)
	}
	r.mu.Unlock()
	for key, priority := range members {
		r.wake(key, priority)
	}
}
