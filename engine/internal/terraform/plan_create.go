package terraform

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/protocol"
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
	if err := c.validate(ctx, config); err != nil {
		return nil, err
	}
	facts := lifecycle.Plan{ID: c.ids(config).Predict(ctx), State: lifecycle.State{Named: value.Named(t, config), WriteOnly: writeOnly}}
	if facts.ID != "" {
		facts.Identity = c.identity(region, facts.ID)
	}
	sent, err := c.checkID(ctx, f, config, &facts)
	if err != nil {
		return nil, err
	}
	if facts.ID == "" && f.Kind.Tagged {
		sent = c.withTags(sent, map[string]cty.Value{lifecycle.OwnerTag: cty.StringVal(f.OwnerTag())})
	}
	create, err := c.plan(ctx, c.resource.None(), sent)
	if err != nil {
		return nil, err
	}
	// The tag is no part of what the user asked for.
	create.fields = slices.DeleteFunc(create.fields, func(field value.Change) bool { return field.Key == lifecycle.OwnerTag })
	create.facts, create.writeOnly, create.arguments, create.region = facts, writeOnly, config, region
	create.describe(lifecycle.Create, f)
	return create, nil
}

// checkID looks for a resource under the ID that the create would use, so that nobody else's is
// overwritten, and whatever has that ID later on is ours. It returns the config to create with.
func (c *Client) checkID(ctx context.Context, f lifecycle.Facts, config cty.Value, facts *lifecycle.Plan) (cty.Value, error) {
	id, region := facts.ID, c.connection.Scope.Region
	if c.spec.Pending {
		return config, nil
	}
	if id == "" {
		found, err := c.findExisting(ctx, config, region)
		if err != nil {
			return config, fmt.Errorf("cannot tell whether such a resource exists: %w", err)
		}
		return config, c.noteExisting(ctx, f, found, facts)
	}
	if f.Record.Exists() {
		// A replacement frees its own ID.
		if old, err := c.current(f.Record.State); err != nil || (c.ids(old.Value).Predict(ctx) == id && f.Record.Scope.Region == region) {
			return config, err
		}
	}
	stub, err := c.importByID(ctx, id, region)
	if class := c.classify(err, id); err != nil && !class.Transient() {
		if class != lifecycle.NotFound {
			// The provider cannot import by that ID, so the ID proves nothing.
			facts.ID = ""
		}
		return config, nil
	}
	found, err := c.readImported(ctx, stub, err)
	if err != nil {
		return config, fmt.Errorf("cannot tell whether %q exists: %w", id, err)
	}
	if found.Exists() && c.kind.Implicit {
		var overwrites bool
		if config, overwrites, err = c.fitInto(ctx, found, config, &facts.State); err != nil || !overwrites {
			return config, err
		}
	}
	return config, c.noteExisting(ctx, f, found, facts)
}

// noteExisting passes over the resource that is being replaced, which a cloud may find under the new name too.
func (c *Client) noteExisting(ctx context.Context, f lifecycle.Facts, found protocol.State, facts *lifecycle.Plan) error {
	if !found.Exists() {
		return nil
	}
	existing, err := c.observation(ctx, lifecycle.Record{}, cty.NilVal, found)
	if id := existing.Identity; !f.Record.Exists() || id.ID == "" || id.ID != f.Seen.Identity.ID || id.Place != f.Seen.Identity.Place {
		facts.Existing = &existing
	}
	return err
}

// findExisting returns the resource that a create would return instead of a new one, for the kinds whose config says how to find it.
func (c *Client) findExisting(ctx context.Context, config cty.Value, region string) (protocol.State, error) {
	same := func(found protocol.State) bool {
		return found.Exists() && !slices.ContainsFunc(c.config.UniqueBy, func(path string) bool {
			return value.Text(value.Get(found.Value, path)) != value.Text(value.Get(config, path))
		})
	}
	var ids []string
	var err error
	switch {
	case c.config.UniqueBy == nil:
	case c.config.FindExisting != nil:
		ids, err = c.config.FindExisting(ctx, c.connection.ReadDataSource, config)
	case c.kind.ListQuery != nil:
		err = c.connection.List(ctx, c.resource, value.Type(c.kind.ListQuery), c.query(config, region), func(listed protocol.State) bool {
			if same(listed) {
				ids = append(ids, value.Text(value.Get(listed.Value, "id")))
			}
			return ids == nil
		})
	}
	for i := 0; err == nil && i < len(ids); i++ {
		var found protocol.State
		if found, err = c.lookUpID(ctx, ids[i], config, region); same(found) {
			return found, err
		}
	}
	return c.resource.None(), err
}

// fitInto makes the create of a part of something else keep what the spec does
// not name, and reports whether it would still overwrite what someone put there.
func (c *Client) fitInto(ctx context.Context, found protocol.State, config cty.Value, notes *lifecycle.State) (cty.Value, bool, error) {
	t := c.kind.Schema
	config = c.withProtections(config, found.Value)
	update, err := c.plan(ctx, found, config)
	if err != nil {
		return config, false, err
	}
	overwrites := false
	for _, field := range update.fields {
		switch {
		case !field.Field.Settable() || value.Empty(field.Before):
		case value.Get(config, field.Path).IsNull():
			notes.CloudFilled = append(notes.CloudFilled, field.Path)
		case c.losesContent(field):
			overwrites = true
		}
	}
	notes.CloudFilled = nilIfEmpty(slices.Compact(notes.CloudFilled))
	return value.Keep(t, config, found.Value, notes.CloudFilled), overwrites, nil
}

// losesContent reports whether a change drops items or a document. Setting a single value that the spec names is what the kind is for.
func (c *Client) losesContent(field value.Change) bool {
	before, after := field.Before, field.After
	if before.Type() == cty.String {
		text := before.AsString()
		preset := c.provider.DefaultDocument != nil && c.provider.DefaultDocument.MatchString(text)
		return strings.HasPrefix(text, "{") && text != "{}" && json.Valid([]byte(text)) && !preset
	}
	if !before.Type().IsCollectionType() || !after.IsKnown() || field.Key != "" {
		return false
	}
	// One block that must be there is a setting, which the cloud has given a default.
	if setting := field.Field.Is(kind.Required|kind.Single) && before.Type().ElementType().IsObjectType(); setting && before.LengthInt() == 1 {
		return false
	}
	return slices.ContainsFunc(before.AsValueSlice(), func(item cty.Value) bool {
		return value.Empty(after) || !slices.ContainsFunc(after.AsValueSlice(), item.RawEquals)
	})
}
