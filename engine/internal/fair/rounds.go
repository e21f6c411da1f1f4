package fair

import (
	"maps"
	"sync"
	"time"

	"k8s.io/utils/clock"
)

const (
	// Polls have places of their own, so that an edit never waits for them. One namespace gets three of each.
	workRounds, pollRounds = 5, 4
	// roundPatience is how long a round keeps its place. By then it waits for its cloud, which others must not.
	roundPatience = 3 * time.Second
)

// Rounds gather the waiting keys of each config, and let only a few configs begin at a time. A
// config's provider process then starts once for all of them, and few processes are needed at once.
// A round is open to newcomers until its last key is done. It is safe for concurrent use.
type Rounds[K comparable] struct {
	clock       clock.WithDelayedExecution
	starting    func() bool
	wake        func(K, int)
	work, polls *Gate[string]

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
	// A gate may call back under our lock.
	due := func(config string, _ int) { go r.wakeMembers(config) }
	r.work, r.polls = NewGate(clock, Limits{Concurrent: workRounds}, due), NewGate(clock, Limits{Concurrent: pollRounds}, due)
	return r
}

// Enter adds key to its config's round until Done, and reports whether that is open. Polls have a negative priority.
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
	promoted := joined.priority < 0 && priority >= 0
	r.byKey[key], joined.members[key], joined.priority = joined, priority, max(joined.priority, priority)
	if joined.leave != nil {
		return true
	}
	gate := r.polls
	if joined.priority >= 0 {
		gate = r.work
		r.polls.Cancel(tenant.Config)
	}
	leave, open := gate.Enter(tenant.Config, joined.tenant, Limits{}, joined.priority)
	if !open {
		return false
	}
	if joined.leave = r.expiring(leave); promoted {
		// The polls that waited go along, and no gate will call them.
		waited := maps.Clone(joined.members)
		delete(waited, key)
		go r.wakeAll(waited)
	}
	return true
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
		r.work.Cancel(left.tenant.Config)
		r.polls.Cancel(left.tenant.Config)
	}
}

func (r *Rounds[K]) wakeMembers(config string) {
	var members map[K]int
	r.mu.Lock()
	if due := r.byConfig[config]; due != nil {
		members = maps.Clone(due.members)
	}
	r.mu.Unlock()
	r.wakeAll(members)
}

func (r *Rounds[K]) wakeAll(members map[K]int) {
	for key, priority := range members {
		r.wake(key, priority)
	}
}
