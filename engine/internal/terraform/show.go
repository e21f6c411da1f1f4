package terraform

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/scrub"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// These bound how many changes status.plan shows, and how many bytes of each value.
const (
	maxShownChanges = 25
	maxShownValue   = 256
)

// Show describes the change for status.plan.
func (ch *Change) Show() kind.Plan { return ch.ShowUpTo(maxShownChanges, maxShownValue) }

// ShowUpTo describes at most so many changes, with so many bytes of each value.
func (ch *Change) ShowUpTo(changes, bytes int) kind.Plan {
	c, fields := ch.client, ch.shownFields()
	plan := kind.Plan{Action: string(ch.facts.Action), More: max(len(fields)-changes, 0)}
	// What forces a replacement must not be among the changes that are left out.
	forcing := slices.DeleteFunc(slices.Clone(fields), func(f value.Change) bool { return !ch.forces(f) })
	fields = slices.Concat(forcing, slices.DeleteFunc(fields, ch.forces))
	secrets := c.secrets(ch.prior.Value)
	for _, f := range fields[:len(fields)-plan.More] {
		plan.Changes = append(plan.Changes, kind.Change{
			Path:              scrub.Shorten(f.Where(c.kind.Schema), bytes),
			Current:           scrub.Shorten(secrets.Hide(f.Show(f.Before)), bytes),
			Wanted:            scrub.Shorten(secrets.Hide(f.Show(f.After)), bytes),
			ForcesReplacement: ch.forces(f),
		})
	}
	return plan
}

// shownFields adds the references and values that are not known yet. A plan takes unknown values for the provider's own, but these come from the spec.
func (ch *Change) shownFields() []value.Change {
	c, fields := ch.client, slices.Clone(ch.fields)
	if !c.spec.Pending {
		return fields
	}
	value.Walk(c.kind.Schema, c.spec.ForProvider, func(path string, f *kind.Field, given cty.Value) bool {
		listed := slices.ContainsFunc(fields, func(other value.Change) bool { return value.Within(path, other.Path) })
		// A block that is known in part is shown by its fields.
		whole := !given.IsKnown() || cmp.Or(f.Type.Elem, f.Type).Fields == nil
		if whole && !f.Is(kind.Sensitive) && !given.IsWhollyKnown() && !listed {
			fields = append(fields, value.Change{Path: path, Field: f, Before: value.Get(ch.prior.Value, path), After: cty.UnknownVal(given.Type())})
		}
		return true
	})
	return fields
}
