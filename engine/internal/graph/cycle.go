package graph

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// maxNamed bounds the resources that one message names.
const maxNamed = 10

// A Wait is for a target that exists and is not ready.
type Wait struct {
	Target Node
	// Sources are those of the target's spec.values, if another provider has it. Its own waits are not known here.
	Sources []Node
}

// Await records what a member waits for. It returns the shortest cycle through it, which starts with it, or nil.
func (g *Graph) Await(n Node, waits []Wait) (cycle []Node) {
	g.change(func() []Node {
		if _, member := g.members[n]; !member {
			return nil
		}
		woken := g.setWaits(n, waits)
		before := g.awaited(n)
		if _, closed := before[n]; closed {
			for at := before[n]; at != n; at = before[at] {
				cycle = append(cycle, at)
			}
			cycle = append(cycle, n)
			slices.Reverse(cycle)
		}
		return woken
	})
	return cycle
}

// setWaits returns the nodes to wake: those of a cycle that it has closed or broken.
func (g *Graph) setWaits(n Node, waits []Wait) []Node {
	if reflect.DeepEqual(g.awaits[n], waits) {
		return nil
	}
	was := g.awaited(n)
	if g.awaits[n] = waits; waits == nil {
		delete(g.awaits, n)
	}
	var woken []Node
	for _, reached := range []map[Node]Node{was, g.awaited(n)} {
		if _, closed := reached[n]; closed {
			delete(reached, n)
			woken = slices.AppendSeq(woken, maps.Keys(reached))
		}
	}
	return woken
}

func (g *Graph) awaited(from Node) map[Node]Node {
	foreign := map[Node][]Node{}
	return reach(from, func(n Node) []Node {
		next := slices.Clone(foreign[n])
		for _, wait := range g.awaits[n] {
			next, foreign[wait.Target] = append(next, wait.Target), wait.Sources
		}
		return next
	})
}

// DescribeCycle is for the first of its nodes. Of other namespaces, that one may know only its own target.
func DescribeCycle(cycle []Node) string {
	var names []string
	namespace := cycle[0].Key.Namespace
	for i, n := range cycle[:min(len(cycle), maxNamed)] {
		if n.Key.Namespace == namespace || i == 1 {
			names = append(names, n.SeenFrom(namespace))
		} else {
			names = append(names, "a resource in another namespace")
		}
	}
	if len(cycle) > maxNamed {
		names = append(names, fmt.Sprintf("%d more", len(cycle)-maxNamed))
	}
	return fmt.Sprintf("these wait for each other in a cycle: %s -> %s; remove one of the references or values, or move it to a resource of its own", strings.Join(names, " -> "), names[0])
}
