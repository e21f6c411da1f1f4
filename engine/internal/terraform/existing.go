package terraform

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/protocol"
)

// A draft is a create that is about to be planned.
type draft struct {
	facts  lifecycle.Plan
	config cty.Value
	// prior is null, unless an update stands in for the create.
	prior protocol.State
	// findsOld is set if the create would come upon the resource that is being replaced.
	findsOld bool
}

// checkID looks for a resource under the ID that the create would use, so that nobody else's is
// overwritten, and whatever has that ID later on is ours.
func (c *Client) checkID(ctx context.Context, f lifecycle.Facts, d *draft) error {
	id, region := d.facts.ID, c.connection.Scope.Region
	if c.spec.Pending {
		return nil
	}
	if id == "" {
		found, err := c.findExisting(ctx, d.config, region)
		if err != nil {
			return fmt.Errorf("cannot tell whether such a resource exists: %w", err)
		}
		return c.makeRoom(ctx, f, found, d)
	}
	if f.Record.Exists() {
		// A replacement frees its own ID.
		old, err := c.current(f.Record.State)
		if d.findsOld = err == nil && c.ids(old.Value).Predict(ctx) == id && f.Record.Scope.Region == region; err != nil || d.findsOld {
			return err
		}
	}
	stub, err := c.importByID(ctx, id, region)
	if class := c.classify(err, id); err != nil && !class.Transient() {
		if class != lifecycle.NotFound {
			// The provider cannot import by that ID, so the ID proves nothing.
			d.facts.ID = ""
		}
		return nil
	}
	found, err := c.readImported(ctx, stub, err)
	if err != nil {
		return fmt.Errorf("cannot tell whether %q exists: %w", id, err)
	}
	if check := c.connection.Settings.CheckCreate; check != nil && !found.Exists() {
		err := lifecycle.AsError(check(ctx, c.connection.HTTP, id))
		if err != nil && err.Reason != "" {
			d.facts.Obstacle = &lifecycle.Obstacle{Reason: err.Reason, Message: err.Message}
		} else if err != nil {
			return err
		}
	}
	return c.makeRoom(ctx, f, found, d)
}

// makeRoom fits the create to what was found, or notes that as being in its way.
func (c *Client) makeRoom(ctx context.Context, f lifecycle.Facts, found protocol.State, d *draft) error {
	if !found.Exists() {
		return nil
	}
	if c.kind.Implicit {
		if overwrites, err := c.fitInto(ctx, found, d); err != nil || !overwrites {
			return err
		}
	}
	existing, err := c.observation(ctx, lifecycle.Record{}, cty.NilVal, found)
	// A cloud may find the resource that is being replaced under the new name too.
	id := existing.Identity
	sameID := f.Record.Exists() && id.ID != "" && id.ID == f.Seen.Identity.ID && id.Place == f.Seen.Identity.Place
	if d.findsOld = sameID || c.partOfOld(f, found.Value); !d.findsOld {
		d.facts.Existing = &existing
	}
	return err
}

// findExisting returns the resource that a create would return instead of a new one, for the kinds whose config says how to find it.
func (c *Client) findExisting(ctx context.Context, config cty.Value, region string) (protocol.State, error) {
	// A provider reads a number that is not set as 0.
	text := func(v cty.Value, path string) string {
		if given := value.Get(v, path); !given.RawEquals(cty.Zero) {
			return value.Text(given)
		}
		return ""
	}
	same := func(found protocol.State) bool {
		return found.Exists() && !slices.ContainsFunc(c.existing.UniqueBy, func(path string) bool { return text(found.Value, path) != text(config, path) })
	}
	var ids []string
	var err error
	switch {
	case c.existing.Find != nil:
		ids, err = c.existing.Find(ctx, c.connection.ReadDataSource, config)
	case c.existing.UniqueBy != nil && c.kind.ListQuery != nil:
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
func (c *Client) fitInto(ctx context.Context, found protocol.State, d *draft) (overwrites bool, err error) {
	notes, config := &d.facts.State, c.withProtections(d.config, found.Value)
	update, err := c.plan(ctx, found, config)
	if err != nil {
		return false, err
	}
	for _, field := range update.fields {
		switch {
		case !field.Field.Settable() || (value.Empty(field.Before) && !c.existing.Cleared):
		case value.Get(config, field.Path).IsNull():
			notes.CloudFilled = append(notes.CloudFilled, field.Path)
		case c.losesContent(field) || (c.existing.Cleared && update.forces(field)):
			overwrites = true
		}
	}
	notes.CloudFilled = nilIfEmpty(slices.Compact(notes.CloudFilled))
	if d.config = value.Keep(c.kind.Schema, config, found.Value, notes.CloudFilled); c.existing.Cleared && !overwrites {
		d.prior, d.facts.Identity = found, c.names(ctx, found, c.connection.Scope.Region).Identity
	}
	return overwrites, nil
}

// losesContent reports whether a change drops items or a document. Setting a single value that the spec names is what the kind is for.
func (c *Client) losesContent(field value.Change) bool {
	before, after := field.Before, field.After
	switch {
	case value.Empty(before):
		return false
	case field.Key != "" && after.IsNull():
		return true
	case before.Type() == cty.String:
		text := before.AsString()
		preset := c.provider.DefaultDocument != nil && c.provider.DefaultDocument.MatchString(text)
		return strings.HasPrefix(text, "{") && text != "{}" && json.Valid([]byte(text)) && !preset
	case !before.Type().IsCollectionType() || !after.IsKnown() || field.Key != "":
		return false
	// One block that must be there is a setting, which the cloud has given a default.
	case field.Field.Is(kind.Required|kind.Single) && before.Type().ElementType().IsObjectType() && before.LengthInt() == 1:
		return false
	}
	return slices.ContainsFunc(before.AsValueSlice(), func(item cty.Value) bool {
		preset := c.existing.Preset != nil && c.existing.Preset(item)
		return !preset && (value.Empty(after) || !slices.ContainsFunc(after.AsValueSlice(), item.RawEquals))
	})
}
