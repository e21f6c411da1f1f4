package fair

import (
	"slices"
	"strings"
	"time"

	"github.com/terrakind/terrakind/engine/internal/fair/share"
)

const (
	// pollPatience is the number of rounds for which polls let other tenants' work go first.
	pollPatience = 2
	// siblingShare sets one place in this many aside for a namespace's idle configs.
	siblingShare = 32
)

type namespace[K comparable] struct {
	held     int
	accounts map[string]*account[K]
	waiting  rota[*account[K]]
	seat     seat
}

type config[K comparable] struct {
	budget
	waiting rota[*account[K]]
}

// An account has what one tenant holds and waits for.
type account[K comparable] struct {
	Tenant
	namespace *namespace[K]
	config    *config[K]
	shared    bool
	held      int
	queue     queue[K]

	inNamespace, inConfig seat
}

func (t Tenant) shared() bool {
	return t.Namespace == "" || !strings.HasPrefix(t.Config, t.Namespace+"/")
}

// A rota has those who wait to be served in turn, in the order in which they joined.
type rota[T comparable] struct {
	members []T
	turns   int64
}

// A seat is the turn at which a member joined its rota, or was last served.
type seat int64

func (r *rota[T]) join(member T, s *seat) {
	r.members = append(r.members, member)
	*s = seat(r.turns)
}

func (r *rota[T]) leave(member T) {
	r.members = slices.DeleteFunc(r.members, func(m T) bool { return m == member })
}

func (r *rota[T]) serve(s *seat) {
	r.turns++
	*s = seat(r.turns)
}

// A rank orders the members of a rota.
type rank struct {
	held int
	seat seat
}

// rank puts first the member that holds least, if places are scarce. If they are not,
// one call that hangs must not cost a member its part of the rate.
func (r *rota[T]) rank(s seat, priority, held int, scarce bool) rank {
	if priority < 0 {
		s += seat(pollPatience * len(r.members))
	}
	if !scarce {
		held = 0
	}
	return rank{held, s}
}

// A choice keeps the best account that it was offered.
type choice[K comparable] struct {
	account *account[K]
	rank    rank
}

func (c *choice[K]) offer(a *account[K], r rank) {
	if c.account == nil || r.held < c.rank.held || r.held == c.rank.held && r.seat < c.rank.seat {
		c.account, c.rank = a, r
	}
}

// next returns the account whose turn it is. If there is none, retry is when time
// alone may change that, or zero.
func (g *Gate[K]) next(now time.Time) (_ *account[K], retry time.Time) {
	if ready := g.total.readyAt(); ready.After(now) {
		return nil, ready
	}
	scarce := share.Scarce(g.total.Concurrent, g.total.used)
	var best choice[K]
	for _, n := range g.waiting.members {
		if !share.Allows(g.total.Concurrent, g.total.used, n.held) {
			continue
		}
		var own choice[K]
		// An edit must not wait for its namespace's turn to poll because an overdue poll is ahead of it.
		priority, atShare := -1, g.atShare(n)
		for _, a := range n.waiting.members {
			if !g.hasRoom(a) {
				continue
			}
			if ready := a.config.readyAt(); !ready.After(now) {
				own.offer(a, n.waiting.rank(a.inNamespace, a.queue[0].priority, a.held, atShare))
				priority = max(priority, a.queue[0].priority)
			} else if retry.IsZero() || ready.Before(retry) {
				retry = ready
			}
		}
		if a := own.account; a != nil {
			best.offer(a, g.waiting.rank(n.seat, priority, n.held, scarce))
		}
	}
	if best.account == nil {
		return nil, retry
	}
	return g.nextOfConfig(best.account, now), time.Time{}
}

// nextOfConfig gives a shared config's last place or start to the namespace whose turn
// it is in that config. Otherwise one that is busy with other configs would never get it.
func (g *Gate[K]) nextOfConfig(first *account[K], now time.Time) *account[K] {
	c := first.config
	scarce := share.Scarce(c.Concurrent, c.used)
	if !scarce && !c.lastStart(now) {
		return first
	}
	var best choice[K]
	for _, a := range c.waiting.members {
		if g.hasRoom(a) {
			best.offer(a, c.waiting.rank(a.inConfig, a.queue[0].priority, a.held, scarce))
		}
	}
	return best.account
}

// hasRoom reports whether both the total and the config have a place for the account.
func (g *Gate[K]) hasRoom(a *account[K]) bool {
	// A config that hangs leaves some of its namespace's share to the other configs.
	spare := 0
	if a.held > 0 {
		spare = g.spare()
	}
	// A config that no other namespace can use keeps no places for newcomers.
	held := 0
	if a.shared {
		held = a.held
	}
	return share.Allows(g.total.Concurrent, g.total.used+spare, a.namespace.held+spare) &&
		share.Allows(a.config.Concurrent, a.config.used, held)
}

func (g *Gate[K]) spare() int { return max(g.total.Concurrent, 0) / siblingShare }

// atShare reports whether the next place may be the last that the namespace's busy configs get.
func (g *Gate[K]) atShare(n *namespace[K]) bool {
	more := g.spare() + 1
	return !share.Allows(g.total.Concurrent, g.total.used+more, n.held+more)
}
