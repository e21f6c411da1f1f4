package graph

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

const (
	// Grace is how long a resource waits for the deletes of its dependants to arrive.
	Grace = 10 * time.Second
	// OtherNamespaces is the longest that another tenant's dependants can hold a resource.
	OtherNamespaces = 2 * time.Minute
)

// InUse says why a resource that was deleted at a time must not go yet, or is nil.
// Dependants in another namespace count only if it is shared with them.
func (g *Graph) InUse(n Node, deleted, now time.Time, sharedWith func(namespace string) bool) *lifecycle.Hold {
	g.mu.Lock()
	defer g.mu.Unlock()
	// Those that it refers to in turn would wait for it.
	targets := reach(n, func(n Node) []Node { return g.deleting(g.members[n].Targets) })
	hold, others := &lifecycle.Hold{}, 0
	var own []Node
	for d := range g.dependants[n] {
		m, local := g.members[d], d.Key.Namespace == n.Key.Namespace
		if _, mutual := targets[d]; mutual || d == n || !m.Holds || !sharedWith(d.Key.Namespace) {
			continue
		}
		if until, bounded := holdsUntil(m, local, deleted); bounded && !now.Before(until) {
			continue
		} else if bounded && (hold.Until.IsZero() || until.Before(hold.Until)) {
			hold.Until = until
		}
		if local {
			own = append(own, d)
		} else {
			others++
		}
	}
	if len(own)+others == 0 {
		return nil
	}
	hold.Message = "waiting for what refers to it to be deleted first: " + describeDependants(own, others)
	return hold
}

func holdsUntil(m Member, local bool, deleted time.Time) (until time.Time, bounded bool) {
	if !m.Deleting {
		return deleted.Add(Grace), true
	}
	return deleted.Add(OtherNamespaces), !local
}

func describeDependants(own []Node, others int) string {
	var names []string
	slices.SortFunc(own, compare)
	for _, d := range own[:min(len(own), maxNamed)] {
		names = append(names, d.SeenFrom(d.Key.Namespace))
	}
	if len(own) > maxNamed {
		names = append(names, fmt.Sprintf("%d more", len(own)-maxNamed))
	}
	if others > 0 {
		names = append(names, fmt.Sprintf("%d in other namespaces", others))
	}
	return strings.Join(names, ", ")
}
