// Package graph knows which resources refer to which, so that they are deleted in order and a cycle is named.
// It is in memory only, and is filled again from the specs after a restart.
package graph

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/terrakind/terrakind/engine/internal/watch"
)

// A Node names an object of any provider.
type Node struct {
	Kind schema.GroupKind
	Key  types.NamespacedName
}

// SeenFrom names the object to a reader in a namespace.
func (n Node) SeenFrom(namespace string) string {
	if n.Key.Namespace == namespace {
		return fmt.Sprintf("%s %q", n.Kind.Kind, n.Key.Name)
	}
	return fmt.Sprintf("%s %q", n.Kind.Kind, n.Key)
}

func compare(a, b Node) int {
	return cmp.Or(cmp.Compare(a.Kind.String(), b.Kind.String()), cmp.Compare(a.Key.String(), b.Key.String()))
}

// A Member is a resource that this process reconciles.
type Member struct {
	Reader watch.Reader
	// Targets are what its spec names.
	Targets []Node
	// Holds is set while it may have something in the cloud.
	Holds, Deleting bool
}

// A Graph has the members of one process.
type Graph struct {
	wake func(watch.Reader)

	mu         sync.Mutex
	members    map[Node]Member
	dependants map[Node]map[Node]struct{}
	awaits     map[Node][]Wait
}

// New returns a graph that calls wake for a member whose answer may have changed.
func New(wake func(watch.Reader)) *Graph {
	return &Graph{wake: wake, members: map[Node]Member{}, dependants: map[Node]map[Node]struct{}{}, awaits: map[Node][]Wait{}}
}

// Put adds a member, or replaces what was known of it.
func (g *Graph) Put(n Node, m Member) {
	g.change(func() []Node {
		was := g.unlink(n)
		g.members[n] = m
		for _, target := range m.Targets {
			if g.dependants[target] == nil {
				g.dependants[target] = map[Node]struct{}{}
			}
			g.dependants[target][n] = struct{}{}
		}
		if was.Holds == m.Holds && was.Deleting == m.Deleting && slices.Equal(was.Targets, m.Targets) {
			return nil
		}
		return g.deleting(slices.Concat(was.Targets, m.Targets))
	})
}

// Remove forgets a member that is gone.
func (g *Graph) Remove(n Node) {
	g.change(func() []Node { return append(g.setWaits(n, nil), g.deleting(g.unlink(n).Targets)...) })
}

func (g *Graph) unlink(n Node) Member {
	was := g.members[n]
	for _, target := range was.Targets {
		if delete(g.dependants[target], n); len(g.dependants[target]) == 0 {
			delete(g.dependants, target)
		}
	}
	delete(g.members, n)
	return was
}

func (g *Graph) deleting(nodes []Node) []Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n Node) bool { return !g.members[n].Deleting })
}

// change runs under the lock, and afterwards wakes the members that it returns.
func (g *Graph) change(change func() []Node) {
	var readers []watch.Reader
	g.mu.Lock()
	for _, n := range change() {
		if m, ok := g.members[n]; ok {
			readers = append(readers, m.Reader)
		}
	}
	g.mu.Unlock()
	for _, r := range readers {
		g.wake(r)
	}
}

// reach searches breadth first. It returns each node that next leads to, with the one before it. from is among them only if it is on a cycle.
func reach(from Node, next func(Node) []Node) map[Node]Node {
	before := map[Node]Node{}
	for queue := []Node{from}; len(queue) > 0; queue = queue[1:] {
		for _, n := range next(queue[0]) {
			if _, seen := before[n]; !seen {
				before[n], queue = queue[0], append(queue, n)
			}
		}
	}
	return before
}
