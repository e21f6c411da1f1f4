package simulation

import (
	"slices"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

// replacingEdit asks for another resource. Trouble for its create is set up with it, since that follows at once.
var replacingEdit = happening{name: "an edit needs a new resource", do: toSpec(func(w *world, o *object) {
	if o.zone = 2; w.dice.oneIn(2) || !w.kind.assigned() {
		w.editName(o)
	}
	if w.dice.oneIn(2) {
		o.give(lifecycle.ReplaceAnnotation, "stateless")
	}
	w.mayTroubleCreate()
})}

// independent follows the real provider, which cannot know that a name is unique where the cloud assigns the ID.
func (w *world) independent(old attributes, name string) bool {
	return w.kind.naming != implicit && !w.kind.token && (w.kind.assigned() || old.id != name)
}

// deposed returns the resource that a record keeps beside its own, if any.
func (w *world) deposed(record *lifecycle.Record) *resource {
	if record.Deposed == nil {
		return nil
	}
	return w.bySerial(w.decode(record.Deposed.State).serial)
}

// noteNextVersion lets an earlier version go, once a record has the next in its place.
func (a *attempt) noteNextVersion(record *lifecycle.Record) {
	old := a.deposed(&a.object.record)
	if a.kind.versioned && old != nil && a.deposed(record) != old && a.decode(record.State).serial != old.serial && (record.Exists() || record.Deposed != nil) {
		old.keeper, old.owner, old.letGo = nil, nil, true
	}
}

// noteReplacement follows what a record makes of the resource that its own is to replace.
func (a *attempt) noteReplacement(record *lifecycle.Record) {
	o := a.object
	if !o.record.Exists() && (record.Recalled || (record.Former != nil && record.Former.Recalled)) {
		// A restored object has found what its open create made, and does not know what that was to replace.
		for _, name := range record.Aliases {
			a.forget(o, name)
		}
	}
	if r := a.deposed(record); r != nil && slices.Contains(o.doubted, r.id) && !slices.Contains(r.entitled, o) {
		r.entitled = append(r.entitled, o)
	}
}

// checkNoGap is asked for the delete of a replacement. One that a person approved for a faulty resource deletes first.
func (c *change) checkNoGap(r *resource) {
	o := c.object
	switch reason := c.approved(&c.asked).reason; {
	case reason == lifecycle.ReasonCreateFailed, reason == lifecycle.ReasonUnhealthy, reason == lifecycle.ReasonSecretLost:
	case c.kind.versioned:
		c.violate(noGap, "%s deleted its earlier version %s", o.fullName, r.id)
	case c.retires:
		if next := c.bySerial(c.successor); next == nil || next == r {
			c.violate(noGap, "%s deleted %s, which nothing has replaced", o.fullName, r.id)
		}
	case o.record.Deposed != nil:
		// This is a successor that will not do, and the resource before it still stands.
	case c.kind.stateless && c.independent(c.prior, c.wanted.name) && !c.kind.unique:
		c.violate(noGap, "%s deleted %s before it made the new resource", o.fullName, r.id)
	}
}
