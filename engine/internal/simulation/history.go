package simulation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

// A History is a kind, and what happens to objects of it. It is still one without any of its events, which lets it shrink.
type History struct {
	kind   traits
	seed   uint64
	Events []Event
}

// A naming is how a kind's resources get their IDs.
type naming string

const (
	named        naming = "named"
	tagged       naming = "tagged"
	unsearchable naming = "unsearchable"
	implicit     naming = "implicit"
)

// The traits of a kind.
type traits struct {
	naming naming
	// unique is set if the cloud refuses a second resource with the same name argument, and token if it shows a secret only at creation.
	unique, token                                        bool
	fingerprint, health, protection, password, stateless bool
	// versioned is set if an edit makes a new resource and leaves the old.
	versioned bool
}

func (k traits) assigned() bool { return k.naming == tagged || k.naming == unsearchable }

// An Event happens once the engine has run for some calls, for some writes, or for some time.
type Event struct {
	what          *happening
	calls, writes int
	delay         time.Duration
	// seed decides its details, and the order of the calls before it.
	seed uint64
}

var delays = []time.Duration{time.Second, 4 * time.Second, 25 * time.Second, 25 * time.Second, 4 * time.Minute, 12 * time.Minute}

// Generate returns the history of a seed.
func Generate(seed uint64) History {
	d := newDice(seed)
	k := traits{naming: pick(d, named, named, tagged, tagged, unsearchable, implicit), stateless: d.oneIn(4)}
	if k.naming != implicit {
		k.unique, k.fingerprint = !k.assigned() || d.oneIn(2), k.assigned() || d.oneIn(2)
		k.health, k.protection, k.password, k.token = d.oneIn(2), d.oneIn(3), d.oneIn(2), d.oneIn(3)
	}
	// Each history draws on only some sorts of event, so that rare ones meet each other often.
	var deck []*happening
	for len(deck) == 0 {
		for i := range happenings {
			if h := &happenings[i]; d.oneIn(3) {
				for range h.weight {
					deck = append(deck, h)
				}
			}
		}
	}
	h := History{kind: k, seed: d.Uint64(), Events: make([]Event, 2+d.below(15))}
	for i := range h.Events {
		e := Event{what: pick(d, deck...), seed: d.Uint64()}
		switch d.below(8) {
		case 0, 1:
		case 2:
			e.calls = 1 + d.below(12)
		case 3, 4, 5:
			e.writes = 1 + d.below(10)
		default:
			e.delay = pick(d, delays...)
		}
		h.Events[i] = e
	}
	h.kind.versioned = k.assigned() && !k.stateless && !k.unique && !k.token && d.oneIn(2)
	if (k.stateless || h.kind.versioned) && d.oneIn(2) {
		// Few histories would otherwise come to a replacement early enough for other events to meet it.
		edit := Event{what: &replacingEdit, delay: pick(d, delays...), seed: d.Uint64()}
		h.Events = slices.Insert(h.Events, d.below(2), edit)
	}
	return h
}

func (h History) String() string {
	return fmt.Sprintf("%d events for the kind %+v", len(h.Events), h.kind)
}

type dice struct{ rand.PCG }

func newDice(seed uint64) *dice { return &dice{*rand.NewPCG(seed, 0)} }

func (d *dice) below(n int) int { return int(d.Uint64() % uint64(n)) }

func (d *dice) oneIn(n int) bool { return d.below(n) == 0 }

func pick[T any](d *dice, among ...T) T { return among[d.below(len(among))] }
