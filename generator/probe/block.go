package probe

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/internal/protocol"
)

// A blockProbe asks about the fields of one place.
type blockProbe struct {
	*place
	facts *Resource
	// ask validates a resource in which the place has these values.
	ask func(values) (refusal protocol.Refusal, answered bool)

	// rivals has, for each field, those that it cannot be set with.
	rivals map[string][]string
	// judged has the fields whose marker drew an answer that has been dealt with.
	judged map[string]bool
}

func (b *blockProbe) run() {
	b.rivals, b.judged = map[string][]string{}, map[string]bool{}
	b.findNeeds()
	b.findSingles()
	b.findCompanions()

	all := b.filled()
	b.try(all)
	// A conflict hides a field's other faults, and its further conflicts: so ask again without the rivals.
	for _, name := range b.settable() {
		for known := 0; len(b.rivals[name]) > known; {
			known = len(b.rivals[name])
			given := maps.Clone(all)
			for _, rival := range b.rivals[name] {
				delete(given, rival)
			}
			b.try(given)
		}
	}
	b.findNumbers()
}

// findNeeds leaves everything out, to hear which groups must have a member.
func (b *blockProbe) findNeeds() {
	if len(b.unset) < 2 {
		return
	}
	refusal, _ := b.ask(nil)
	for _, d := range refusal {
		if group := b.readGroup(d, needsOne); len(group) > 1 {
			b.facts.AtLeastOne = append(b.facts.AtLeastOne, b.paths(group))
		}
	}
}

// findSingles gives each unbounded block two items.
func (b *blockProbe) findSingles() {
	given := values{}
	for name, child := range b.nested {
		if child.unbounded {
			// The items differ, or a set would merge them.
			given[name] = child.holding(child.object(nil), child.object(child.filled()))
		}
	}
	if len(given) == 0 {
		return
	}
	refusal, _ := b.ask(given)
	for _, d := range refusal {
		if name := b.readSingle(d); given[name] != cty.NilVal && !slices.Contains(b.facts.Single, b.path+name) {
			b.facts.Single = append(b.facts.Single, b.path+name)
		}
	}
}

// try notes what the provider says against these values.
func (b *blockProbe) try(given values) {
	refusal, _ := b.ask(given)
	for _, d := range refusal {
		group := b.readGroup(d, excludes)
		for i, one := range group {
			for _, other := range group[:i] {
				if !slices.Contains(b.rivals[one], other) {
					b.rivals[one], b.rivals[other] = append(b.rivals[one], other), append(b.rivals[other], one)
					b.facts.Conflicts = append(b.facts.Conflicts, b.paths([]string{one, other}))
				}
			}
		}
	}

	var claims []claim
	for i, name := range b.settable() {
		var about protocol.Refusal
		for _, d := range refusal {
			if strings.Contains(message(d), marker(i)) {
				about = append(about, d)
			}
		}
		if len(about) == 0 || b.judged[name] {
			continue
		}
		b.judged[name] = true
		// Several objections come from a validator that takes any of several forms.
		if len(about) > 1 {
			continue
		}
		text := message(about[0])
		if c, ok := readClaim(name, text, marker(i)); ok {
			claims = append(claims, c)
		} else if layout := readLayout(text); layout != "" {
			put(&b.facts.Expects, b.path+name, layout)
		} else if wantsUUID.MatchString(text) {
			b.facts.UUIDs = append(b.facts.UUIDs, b.path+name)
		}
	}
	b.confirm(claims, given, refusal)
}

func (b *blockProbe) paths(names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = b.path + name
	}
	return paths
}

func put[V any](table *map[string]V, key string, value V) {
	if *table == nil {
		*table = map[string]V{}
	}
	(*table)[key] = value
}
