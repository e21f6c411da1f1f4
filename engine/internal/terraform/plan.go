package terraform

import (
	"context"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/scrub"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/protocol"
)

// A Change is a [reconcile.Change].
type Change struct {
	client *Client
	facts  lifecycle.Plan
	prior  protocol.State
	plan   *protocol.Plan
	fields []value.Change
	// forcing has the paths that cannot change in place.
	forcing []string

	// read is the state as the cloud has it, where prior has values that are owed.
	read protocol.State
	// writeOnly is what the state notes once the change is made.
	writeOnly map[string]lifecycle.Sent
	// unlock is the update that must come before a delete, and keep is set if an update stands in for the delete.
	unlock *Change
	keep   bool
	// arguments and region are those of a create, by which to look for it.
	arguments cty.Value
	region    string
}

// Facts describes the change to the lifecycle.
func (ch *Change) Facts() lifecycle.Plan { return ch.facts }

// Planned is the state that the resource would have.
func (ch *Change) Planned() cty.Value { return ch.plan.Planned }

// Replacement is Planned for a resource that is made anew: what the provider computes, and the spec does not give, is unknown.
func (ch *Change) Replacement() cty.Value {
	c, planned := ch.client, ch.plan.Planned
	for _, f := range c.kind.Schema.Fields {
		if f.Is(kind.Computed) && value.Get(c.spec.ForProvider, f.Name).IsNull() && f.Name != c.kind.NameArgument {
			planned = value.Set(planned, f.Name, cty.UnknownVal(value.Type(f.Type)))
		}
	}
	return planned
}

func (ch *Change) forces(field value.Change) bool {
	own := field.Path
	if field.Key != "" {
		own += "." + field.Key
	}
	return slices.ContainsFunc(ch.forcing, func(path string) bool { return value.Within(own, path) || value.Within(path, own) })
}

func (c *Client) validate(ctx context.Context, config cty.Value) error {
	err := c.connection.Validate(ctx, c.resource, value.Complete(c.kind.Schema, config))
	if refused(err) {
		return fmt.Errorf("the spec is not valid: %w", c.locate(err))
	}
	if err == nil {
		c.memory.valid = c.spec.Digest
	}
	return err
}

// plan asks the provider what it takes to get from prior to config.
func (c *Client) plan(ctx context.Context, prior protocol.State, config cty.Value) (*Change, error) {
	t := c.kind.Schema
	config = value.Complete(t, config)
	plan, err := c.connection.Plan(ctx, c.resource, prior, config, value.Proposed(t, prior.Value, config))
	if err == nil {
		err = checkPlan(t, prior.Value, config, plan)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot plan: %w", c.locate(err))
	}
	ch := &Change{client: c, prior: prior, read: prior, plan: plan, fields: value.Changes(t, prior.Value, plan.Planned)}
	for _, path := range plan.RequiresReplace {
		// A provider may list a path whether or not it changes.
		if prior.Exists() && differs(prior.Value, plan.Planned, path) {
			ch.forcing = append(ch.forcing, value.Dotted(path))
		}
	}
	return ch, nil
}

// differs follows the path step by step, since a map's key may hold dots.
func differs(before, after cty.Value, path cty.Path) bool {
	was, will := value.At(before, path), value.At(after, path)
	return !was.RawEquals(will) && (!was.IsNull() || !will.IsNull())
}

// describe fills in the facts that follow from the plan.
func (ch *Change) describe(action lifecycle.Action, f lifecycle.Facts) {
	c := ch.client
	ch.facts.Action = action
	for _, field := range ch.fields {
		name := scrub.Shorten(field.Where(c.kind.Schema), maxShownValue)
		if ch.facts.Fields = append(ch.facts.Fields, name); ch.forces(field) {
			ch.facts.Forcing = append(ch.facts.Forcing, name)
		}
	}
	if len(ch.forcing) > 0 && len(ch.facts.Forcing) == 0 {
		ch.facts.Forcing = []string{value.APIPath(c.kind.Schema, ch.forcing[0])}
	}

	what := fmt.Sprint(action, c.spec.Digest, c.connection.Scope, f.Record.Name, f.Record.Applied)
	parts := []cty.Value{cty.StringVal(what), value.Arguments(c.kind.Schema, ch.prior.Value)}
	// The plan for a create follows from the spec, but for values that a provider makes up anew each time.
	for i := 0; action != lifecycle.Create && i < len(ch.fields); i++ {
		parts = append(parts, cty.StringVal(ch.fields[i].Path), ch.fields[i].After)
	}
	ch.facts.Hash = c.digest(parts...)

	if action == lifecycle.Delete {
		return
	}
	if state, err := ctyjson.Marshal(cty.UnknownAsNull(ch.plan.Planned), c.resource.Type); err == nil && tooLarge(state) {
		ch.facts.Obstacle = &lifecycle.Obstacle{Reason: lifecycle.ReasonTooLarge, Message: fmt.Sprintf(
			"the resource's state would take over %d KiB even when compressed, and would not fit its Secret, so nothing was sent; keep large content outside the spec", maxState>>10)}
	}
}
