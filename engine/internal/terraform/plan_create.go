package terraform

import (
	"context"
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/value"
)

// PlanCreate plans a new resource, or the one with which a replacement ends.
func (c *Client) PlanCreate(ctx context.Context, f lifecycle.Facts) (reconcile.Change, error) {
	create, err := c.planCreate(ctx, f)
	if err != nil {
		return nil, c.explain(err)
	}
	return create, nil
}

func (c *Client) planCreate(ctx context.Context, f lifecycle.Facts) (*Change, error) {
	initial, err := c.spec.Initial(ctx)
	if err != nil {
		return nil, err
	}
	t, region := c.kind.Schema, c.connection.Scope.Region
	config, writeOnly := c.withVersions(c.withDefaults(ctx, f, value.Overlay(t, c.spec.ForProvider, initial, initial)), nil)
	config = c.withOwnSuffix(ctx, f, config)
	if err := c.validate(ctx, config); err != nil {
		return nil, err
	}
	d := draft{config: config, prior: c.resource.None()}
	d.facts = lifecycle.Plan{ID: c.ids(config).Predict(ctx), State: lifecycle.State{Named: value.Named(t, config), WriteOnly: writeOnly, Content: c.spec.Content}}
	if d.facts.ID != "" {
		d.facts.Identity = c.identity(region, d.facts.ID)
	}
	if err := c.checkID(ctx, f, &d); err != nil {
		return nil, err
	}
	if d.facts.ID == "" && f.Kind.Tagged {
		d.config = c.withTags(d.config, map[string]cty.Value{lifecycle.OwnerTag: cty.StringVal(f.OwnerTag())})
	}
	create, err := c.plan(ctx, d.prior, d.config)
	if err != nil {
		return nil, err
	}
	d.facts.Independent = f.Record.Exists() && !d.findsOld && c.independent(f, create.plan.Planned)
	// The tag is no part of what the user asked for.
	create.fields = slices.DeleteFunc(create.fields, func(field value.Change) bool { return field.Key == lifecycle.OwnerTag })
	create.facts, create.writeOnly, create.arguments, create.region = d.facts, writeOnly, config, region
	create.describe(lifecycle.Create, f)
	return create, nil
}

// ownSuffix matches what withOwnSuffix adds.
var ownSuffix = regexp.MustCompile(`-tk[0-9a-f]{8}$`)

// withOwnSuffix makes a name differ from all others where it must: for a create that would return the resource which has it, and
// for the next version of something that is known by a name which the spec does not give. The suffix stays the same until a create has made a resource.
func (c *Client) withOwnSuffix(ctx context.Context, f lifecycle.Facts, config cty.Value) cty.Value {
	argument := c.existing.Distinct
	if next := f.Record.Exists() || f.Record.Replacing != ""; next && c.kind.Versioned && c.ids(config).ByName(ctx) && value.Get(c.merged(), c.kind.NameArgument).IsNull() {
		argument = c.kind.NameArgument
	}
	name := value.Text(value.Get(config, argument))
	if argument == "" || name == "" {
		return config
	}
	return value.Set(config, argument, cty.StringVal(ownSuffix.ReplaceAllString(name, "")+"-tk"+f.OwnerTag()[:8]))
}
