package terraform

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/protocol"
)

const (
	// maxSettlingPlans bounds the first plan's repeats: leaving one field to the cloud can reveal another.
	maxSettlingPlans = 6
	// maxOwed bounds the copy of a value that is kept for an update's repeat. A larger one is sent as if it were new.
	maxOwed = 16 << 10
)

// PlanUpdate plans the change from the state that was just read to the spec. Its action may be Replace, or none.
func (c *Client) PlanUpdate(ctx context.Context, f lifecycle.Facts) (reconcile.Change, error) {
	current, err := c.current(f.Record.State)
	if err != nil {
		return nil, c.explain(err)
	}
	unchanged := &Change{client: c, facts: lifecycle.Plan{State: f.Record.State}, plan: &protocol.Plan{Planned: current.Value}}
	inputs := c.planInputs(f)
	if c.memory.idle.stands(inputs, f.Now) {
		return unchanged, nil
	}
	c.memory.idle = idlePlan{}
	update, err := c.planUpdate(ctx, f, current)
	switch {
	case err != nil && !f.Object.Policy.Manages():
		// The spec of a resource that is only observed need not be complete enough to plan.
		return unchanged, nil
	case err != nil:
		return nil, c.explain(err, current.Value)
	case len(update.fields) == 0 && reflect.DeepEqual(update.facts, unchanged.facts):
		c.memory.idle = idlePlan{inputs: inputs, until: f.Now.Add(idleTime).Unix()}
	}
	return update, nil
}

func (c *Client) planUpdate(ctx context.Context, f lifecycle.Facts, current protocol.State) (*Change, error) {
	t, notes, read := c.kind.Schema, f.Record.State, current.Value
	named, writeOnly := c.withVersions(c.withDefaults(ctx, f, value.Overlay(t, c.spec.ForProvider, c.spec.InitProvider, read)), notes.WriteOnly)
	if !f.Object.Policy.Manages() {
		named = value.Keep(t, named, read, missingRequired(t, named))
	} else if c.memory.valid != c.spec.Digest {
		// What the cloud filled in may break the provider's rules for a config, so the spec is validated without it.
		asked, _ := c.withVersions(c.withDefaults(ctx, f, c.merged()), notes.WriteOnly)
		if err := c.validate(ctx, asked); err != nil {
			return nil, err
		}
	}
	named = c.withTrigger(named, &notes)
	s := settler{Client: c, notes: &notes, config: named, adopted: f.Record.Created.IsZero()}
	s.release()

	var update *Change
	var config cty.Value
	for round := 1; update == nil || (round <= maxSettlingPlans && (s.learn(update) || s.settle(update, &current))); round++ {
		kept := slices.Concat(notes.CloudFilled, c.equalPaths(named, current.Value, notes))
		config = c.withKeptTags(c.withProtections(value.Keep(t, named, current.Value, kept), current.Value), current.Value)
		var err error
		if update, err = c.plan(ctx, current, config); err != nil {
			return nil, err
		}
	}
	// A provider that normalises the config, and not what it reads, plans to change even the state's own value.
	equal := c.equalPaths(named, current.Value, notes)
	update.fields = slices.DeleteFunc(update.fields, func(field value.Change) bool { return slices.Contains(equal, field.Path) })
	notes.Written = stillWritten(notes.Written, update)
	update, err := c.withOwed(ctx, update, config, notes.Owed)
	if err != nil {
		return nil, err
	}
	if !f.Object.Policy.Update {
		// A secret that the cloud does not return, and that nobody may send, is no drift.
		update.fields = slices.DeleteFunc(update.fields, func(field value.Change) bool { return carriesSecret(field) && value.Empty(field.Before) })
	}

	// An observed resource has not had its first plan: the spec may yet be written out.
	if f.Object.Policy.Manages() {
		notes.Reached = c.reached(named, current.Value, notes.Reached)
		if notes.Settled = true; !c.kind.Implicit {
			notes.Named = nil
		} else if len(update.fields) == 0 {
			notes.Named = value.Named(t, named)
		}
	}
	if len(update.fields) == 0 && f.Object.Policy.Update {
		notes.WriteOnly, notes.Content = writeOnly, c.spec.Content
	}
	if update.facts.State, err = c.store(notes, current.Value, current); err != nil || len(update.fields) == 0 {
		return update, err
	}
	update.writeOnly = writeOnly
	update.facts.Owed, update.facts.OwedIfRefused = update.owed(notes.Owed)
	if len(update.forcing) > 0 {
		update.describe(lifecycle.Replace, f)
	} else {
		update.describe(lifecycle.Update, f)
	}
	return update, nil
}

// A settler takes out of a first plan what the user never asked for. It leaves the cloud's own values
// to the cloud, and fills the state in where the cloud does not return a value.
type settler struct {
	*Client
	notes   *lifecycle.State
	config  cty.Value
	adopted bool
	// guessed has the arguments of a delete for which the state has an importer's value.
	guessed []string
}

// release takes back from the cloud what the spec now names, and what the cloud never had.
func (s *settler) release() {
	s.notes.CloudFilled = nilIfEmpty(slices.DeleteFunc(slices.Clone(s.notes.CloudFilled), func(path string) bool {
		if f := s.kind.Schema.Field(path); f != nil && f.Is(kind.OnDelete) {
			s.guessed = append(s.guessed, path)
			return true
		}
		return !value.Get(s.config, path).IsNull()
	}))
}

// settle reports whether the plan must be made again.
func (s *settler) settle(plan *Change, current *protocol.State) bool {
	notes, before, filled := s.notes, current.Value, len(s.notes.CloudFilled)
	first := !notes.Settled
	for _, c := range plan.fields {
		// The plugin SDK plans a computed collection as unknown for as long as the state has none.
		if first && !c.After.IsKnown() && c.Before.IsNull() && c.After.Type().IsCollectionType() && value.Get(s.config, c.Path).IsNull() {
			current.Value = value.Set(current.Value, c.Path, value.EmptyOf(c.After.Type()))
		}
		if !c.Field.Is(kind.Optional|kind.Required) || c.Field.Is(kind.WriteOnly) || !c.After.IsWhollyKnown() {
			continue
		}
		named := slices.Contains(notes.Named, c.Path) || !value.Get(s.config, c.Path).IsNull()
		switch {
		case s.fillsIn(plan, c, named, value.Get(before, c.Path)):
			current.Value = value.Set(current.Value, c.Path, value.Get(plan.plan.Planned, c.Path))
			if s.adopted && carriesSecret(c) {
				notes.Assumed = append(slices.Clip(notes.Assumed), strings.TrimSuffix(c.Path, writeOnlySuffix+versionSuffix))
			}
		// What is part of something else shares that with others, who may add to it at any time.
		case (first || s.kind.Implicit) && !named && !slices.Contains(notes.CloudFilled, c.Path):
			notes.CloudFilled = append(slices.Clip(notes.CloudFilled), c.Path)
		}
	}
	return len(notes.CloudFilled) > filled || !current.Value.RawEquals(before)
}

// fillsIn reports whether the state takes a planned value with no update. A secret that the spec gives is sent if it can be.
func (s *settler) fillsIn(plan *Change, c value.Change, named bool, was cty.Value) bool {
	if s.notes.Settled {
		return slices.Contains(s.guessed, c.Path)
	}
	unreturned := was.IsNull() || (carriesSecret(c) && value.Empty(was))
	return c.Field.Is(kind.OnDelete) || (unreturned && (!named || plan.forces(c) || slices.Contains(s.provider.Switches, c.Path)))
}

// carriesSecret reports whether making the change sends a secret.
func carriesSecret(c value.Change) bool {
	return c.Field.Is(kind.Sensitive) || strings.HasSuffix(c.Path, writeOnlySuffix+versionSuffix)
}

// withOwed plans again from the earlier values of what a failed update changed.
// Some clouds show the new value although the change did not take effect.
func (c *Client) withOwed(ctx context.Context, update *Change, config cty.Value, owed map[string]json.RawMessage) (*Change, error) {
	earlier := update.prior
	for name, text := range owed {
		f := c.kind.Schema.Field(name)
		if f == nil {
			continue
		}
		was, err := ctyjson.Unmarshal(text, value.Type(f.Type))
		// Where the plan changes the argument as it is, the cloud's value is the one to start from.
		if err == nil && (!update.changes(name) || !earlier.Value.GetAttr(name).Type().IsPrimitiveType()) {
			earlier.Value = value.Set(earlier.Value, name, was)
		}
	}
	if len(update.forcing) > 0 || earlier.Value.RawEquals(update.prior.Value) {
		return update, nil
	}
	again, err := c.plan(ctx, earlier, config)
	if err != nil || len(again.forcing) > 0 || slices.ContainsFunc(update.fields, func(field value.Change) bool { return !again.changes(top(field.Path)) }) {
		return update, err
	}
	again.read = update.prior
	return again, nil
}

func top(path string) string {
	name, _, _ := strings.Cut(path, ".")
	return name
}

func (ch *Change) changes(name string) bool {
	return slices.ContainsFunc(ch.fields, func(field value.Change) bool { return top(field.Path) == name })
}

// owed returns what the state owes if the update's outcome is in doubt, and if it is refused.
// A secret is owed as if it had never been sent, since the cloud may have either value.
func (ch *Change) owed(earlier map[string]json.RawMessage) (inDoubt, ifRefused map[string]json.RawMessage) {
	t := ch.client.kind.Schema
	inDoubt, ifRefused = map[string]json.RawMessage{}, map[string]json.RawMessage{}
	for _, field := range ch.fields {
		name, prior := top(field.Path), ch.prior.Value
		if carriesSecret(field) {
			prior = value.Set(prior, field.Path, cty.NullVal(cty.DynamicPseudoType))
		}
		text, err := ctyjson.Marshal(prior.GetAttr(name), value.Type(t.Field(name).Type))
		if err != nil || len(text) > maxOwed {
			text = json.RawMessage("null")
		}
		// An update of several fields may be several calls, of which only the last was refused.
		if carriesSecret(field) && len(ch.fields) > 1 {
			ifRefused[name] = text
		}
		if inDoubt[name] == nil || carriesSecret(field) {
			inDoubt[name] = text
		}
	}
	// What is owed must differ from what is sent, or a second failure would plan nothing.
	return overlay(earlier, inDoubt), overlay(earlier, ifRefused)
}

func overlay(earlier, later map[string]json.RawMessage) map[string]json.RawMessage {
	if len(later) == 0 {
		return earlier
	}
	all := map[string]json.RawMessage{}
	maps.Copy(all, earlier)
	maps.Copy(all, later)
	return all
}
