package graph

import (
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/terrakind/terrakind/engine/internal/watch"
)

// node takes a name, or namespace/name.
func node(name string) Node {
	key := types.NamespacedName{Namespace: "ours", Name: name}
	if namespace, name, ok := strings.Cut(name, "/"); ok {
		key = types.NamespacedName{Namespace: namespace, Name: name}
	}
	return Node{schema.GroupKind{Kind: "K"}, key}
}

type fixture struct {
	*Graph
	woken []string
}

func newFixture() *fixture {
	f := &fixture{}
	f.Graph = New(func(r watch.Reader) { f.woken = append(f.woken, r.Name) })
	return f
}

// put takes "name state target...".
func (f *fixture) put(lines ...string) {
	for _, line := range lines {
		words := strings.Fields(line)
		m := Member{Reader: watch.Reader{Key: watch.Key{NamespacedName: node(words[0]).Key}}, Holds: words[1] != "empty", Deleting: words[1] == "deleting"}
		for _, target := range words[2:] {
			m.Targets = append(m.Targets, node(target))
		}
		f.Put(node(words[0]), m)
	}
}

func (f *fixture) wantWoken(t *testing.T, want ...string) {
	t.Helper()
	if got := slices.Compact(slices.Sorted(slices.Values(f.woken))); !slices.Equal(got, want) {
		t.Errorf("woke %v, want %v", got, want)
	}
	f.woken = nil
}

func TestInUse(t *testing.T) {
	deleted := time.Unix(1000, 0)
	for _, c := range []struct {
		reason       string
		members      []string
		after, until time.Duration
		want         string
	}{
		{"Nothing refers to it.", []string{"b deleting"}, 0, 0, ""},
		{"A live dependant's delete may be on its way.", []string{"b live a"}, 0, Grace, `K "b"`},
		{"After the grace it is not.", []string{"b live a"}, Grace, 0, ""},
		{"One that is being deleted goes first.", []string{"c deleting a", "b deleting a", "d live a"}, time.Hour, 0, `K "b", K "c"`},
		{"One with nothing in the cloud holds nothing.", []string{"b empty a"}, 0, 0, ""},
		{"Another tenant's is not named.", []string{"friend/b deleting a"}, Grace, OtherNamespaces, "1 in other namespaces"},
		{"It holds for a bounded time.", []string{"friend/b deleting a"}, OtherNamespaces, 0, ""},
		{"A stranger holds nothing.", []string{"stranger/b deleting a"}, 0, 0, ""},
		{"A cycle does not wait for itself.", []string{"a deleting b", "b deleting c", "c deleting a", "d deleting a"}, Grace, 0, `K "d"`},
		{"A reference that was removed no longer counts.", []string{"b deleting a", "b deleting"}, 0, 0, ""},
	} {
		f := newFixture()
		f.put(append([]string{"a deleting"}, c.members...)...)
		var got string
		var until time.Duration
		if hold := f.InUse(node("a"), deleted, deleted.Add(c.after), func(namespace string) bool { return namespace != "stranger" }); hold != nil {
			if _, got, _ = strings.Cut(hold.Message, ": "); !hold.Until.IsZero() {
				until = hold.Until.Sub(deleted)
			}
		}
		if got != c.want || until != c.until {
			t.Errorf("%s\ngot %q for %v, want %q for %v", c.reason, got, until, c.want, c.until)
		}
	}
}

func TestADependantThatGoesWakesWhatWaitsForIt(t *testing.T) {
	f := newFixture()
	f.put("a deleting", "b live", "c deleting a b")
	f.woken = nil
	f.Remove(node("c"))
	f.wantWoken(t, "a")
}

func TestACycleIsToldToAllItsMembers(t *testing.T) {
	f := newFixture()
	f.put("a empty", "other/b empty", "other/c empty", "outside empty")
	await := func(from, to string) []Node { return f.Await(node(from), []Wait{{Target: node(to)}}) }
	if await("a", "other/b") != nil || await("other/b", "other/c") != nil || await("other/c", "a") == nil || await("outside", "a") != nil {
		t.Fatal("only the wait that closes the cycle is in one")
	}
	f.wantWoken(t, "a", "b")
	if got, want := DescribeCycle(await("a", "other/b")), `K "a" -> K "other/b" -> a resource in another namespace -> K "a";`; !strings.Contains(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
	f.wantWoken(t)
	f.Await(node("a"), nil)
	f.wantWoken(t, "b", "c")

	if cycle := f.Await(node("a"), []Wait{{Target: node("foreign"), Sources: []Node{node("a")}}}); !slices.Equal(cycle, []Node{node("a"), node("foreign")}) {
		t.Errorf("through another provider: got %v", cycle)
	}
	if cycle := await("a", "a"); len(cycle) != 1 {
		t.Errorf("by itself: got %v", cycle)
	}
}
