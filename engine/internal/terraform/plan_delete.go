package terraform

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/protocol"
)

// PlanDelete plans the removal of the resource that was just read.
func (c *Client) PlanDelete(ctx context.Context, f lifecycle.Facts) (reconcile.Change, error) {
	current, err := c.current(f.Record.State)
	if err != nil {
		return nil, c.explain(err)
	}
	removal, err := c.planDelete(ctx, f, current)
	if err != nil {
		return nil, c.explain(err, current.Value)
	}
	return removal, nil
}

func (c *Client) planDelete(ctx context.Context, f lifecycle.Facts, current protocol.State) (*Change, error) {
	removal := &Change{client: c, prior: current, read: current, facts: lifecycle.Plan{State: f.Record.State}}
	var err error
	if removal.prior.Value, err = c.withDeleteArguments(ctx, f, current.Value); err != nil {
		return nil, err
	}
	if removal.unlock, removal.facts.Obstacle, err = c.planUnlock(ctx, f, removal.prior); err != nil {
		return nil, err
	}
	if removal.plan, err = c.planLeavingOthers(ctx, f.Record.State, current); removal.plan == nil && err == nil {
		removal.plan, err = c.connection.PlanDelete(ctx, c.resource, removal.prior)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot plan the delete: %w", err)
	}
	removal.keep = !removal.plan.Planned.IsNull()
	removal.describe(lifecycle.Delete, f)
	return removal, nil
}

// withDeleteArguments has the delete follow today's spec and the provider's declared defaults.
// A provider takes those arguments from the state, where they may be old, or an importer's guess.
func (c *Client) withDeleteArguments(ctx context.Context, f lifecycle.Facts, state cty.Value) (cty.Value, error) {
	t, spec := c.kind.Schema, c.merged()
	var unset []string
	for _, field := range t.Fields {
		if !field.Is(kind.OnDelete) {
			continue
		}
		given := value.Get(spec, field.Name)
		if !given.IsWhollyKnown() {
			return state, lifecycle.Errorf(lifecycle.Refused, "cannot delete while spec.forProvider.%s cannot be read", field.SpecName())
		}
		if state = value.Set(state, field.Name, given); given.IsNull() {
			unset = append(unset, field.Name)
		}
	}
	if len(unset) == 0 {
		return state, nil
	}
	// The schema has no defaults, but the plan of a create shows them. The spec may no longer be fit to plan.
	asked, _ := c.withVersions(c.withDefaults(ctx, f, spec), nil)
	create, err := c.plan(ctx, c.resource.None(), asked)
	if err != nil {
		create, err = c.plan(ctx, c.resource.None(), value.Arguments(t, state))
	}
	if err != nil {
		return state, fmt.Errorf("cannot learn the provider's defaults for a delete; set %s in the spec: %w", c.apiNames(unset), err)
	}
	for _, name := range unset {
		state = value.Set(state, name, cty.UnknownAsNull(create.plan.Planned.GetAttr(name)))
	}
	return state, nil
}

func (c *Client) apiNames(paths []string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = "spec.forProvider." + value.APIPath(c.kind.Schema, path)
	}
	return strings.Join(names, " and ")
}

// guardsDelete matches the protections that are against the resource's own deletion.
var guardsDelete = regexp.MustCompile(`^((enable_|is_)?(delet(e|ion)|termination)_protect(ion|ed)\w*|disable_api_termination)(\.0\.\w+)?$`)

// planUnlock turns off the protections that the spec turns off in words. With any other on, the provider is
// not asked to delete at all, since some would turn it off themselves.
func (c *Client) planUnlock(ctx context.Context, f lifecycle.Facts, prior protocol.State) (*Change, *lifecycle.Obstacle, error) {
	config := value.Arguments(c.kind.Schema, prior.Value)
	var on, kept []string
	for _, p := range c.protections(prior.Value) {
		if !guardsDelete.MatchString(p.path) || p.field.Is(kind.OnDelete) && !value.Get(c.spec.ForProvider, p.path).IsNull() {
			continue
		}
		given := value.Get(c.spec.ForProvider, p.path)
		if on = append(on, p.path); value.Text(given) == "" || strings.EqualFold(value.Text(given), p.field.Safe) {
			kept = append(kept, p.path)
		}
		config = value.Set(config, p.path, given)
	}
	obstacle := func(format string, paths []string) (*Change, *lifecycle.Obstacle, error) {
		return nil, &lifecycle.Obstacle{Reason: lifecycle.ReasonDeletionProtected, Message: fmt.Sprintf(format, c.apiNames(paths))}, nil
	}
	switch {
	case len(on) == 0:
		return nil, nil, nil
	case len(kept) > 0:
		return obstacle("the resource is protected from deletion; to delete it, set %s to false, or to the value that turns it off", kept)
	case !f.Object.Policy.Update:
		return obstacle("the resource is protected from deletion, and the management policies do not allow the update of %s; add Update to them", on)
	}
	unlock, err := c.plan(ctx, prior, config)
	if err == nil && len(unlock.forcing) > 0 {
		return obstacle("the resource is protected from deletion, and %s cannot be changed in place; turn it off in the cloud", on)
	}
	return unlock, nil, err
}

// planLeavingOthers is for a part of something else that also holds what others put there, which the provider's
// delete would clear too. It plans the update that takes out only what the spec named, or returns nil.
func (c *Client) planLeavingOthers(ctx context.Context, notes lifecycle.State, current protocol.State) (*protocol.Plan, error) {
	t := c.kind.Schema
	if !c.kind.Implicit {
		return nil, nil
	}
	theirs := slices.DeleteFunc(slices.Clone(notes.CloudFilled), func(path string) bool { return value.Empty(value.Get(current.Value, path)) })
	for _, p := range c.protections(current.Value) {
		if value.Get(c.spec.ForProvider, p.path).IsNull() {
			theirs = append(theirs, p.path)
		}
	}
	if len(theirs) == 0 {
		return nil, nil
	}
	config := value.Arguments(t, current.Value)
	for _, f := range t.Fields {
		ours := !value.Get(c.spec.ForProvider, f.Name).IsNull() && !slices.ContainsFunc(theirs, func(path string) bool { return top(path) == f.Name })
		if ours && f.Type.Elem != nil && !f.Is(kind.Required) {
			config = value.Set(config, f.Name, value.Null(f.Type))
		}
	}
	update, err := c.plan(ctx, current, config)
	if err != nil || len(update.forcing) > 0 {
		return nil, err
	}
	return update.plan, nil
}
