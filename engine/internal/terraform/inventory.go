package terraform

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
	"golang.org/x/sync/errgroup"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/internal/protocol"
)

const (
	// A list call reads each resource too, so it takes as long as an account is large.
	inventoryListTime = 30 * time.Minute
	inventoryReadTime = 5 * time.Minute
	inventoryReaders  = 8
)

// An Existing is a resource that a list call has shown, as an import and a read give it.
type Existing struct {
	Value cty.Value
	// Seen has its external name and the keys of its claim.
	Seen lifecycle.Observation
	// Marked is set if it has one of the tags that a provider of Crossplane's adds. Attributes lacks those.
	Marked bool
	// Attributes and Identity are as in a Terraform state file.
	Attributes, Identity json.RawMessage
}

// Inventory returns the resources of the kind. arguments has those that its list call requires.
// Beside errors, it has the resources that could be read.
func (c *Client) Inventory(ctx context.Context, arguments cty.Value) ([]Existing, []error) {
	if c.kind.ListQuery == nil {
		return nil, []error{errors.New("this version of its Terraform provider has no list call for it")}
	}
	listing, cancel := context.WithTimeout(ctx, inventoryListTime)
	defer cancel()
	var listed []protocol.State
	err := c.connection.List(listing, c.resource, value.Type(c.kind.ListQuery), c.query(arguments, c.connection.Scope.Region), func(s protocol.State) bool {
		listed = append(listed, s)
		return true
	})
	states, failures := make([]protocol.State, len(listed)), make([]error, len(listed))
	var readers errgroup.Group
	readers.SetLimit(inventoryReaders)
	for i, s := range listed {
		readers.Go(func() error {
			reading, cancel := context.WithTimeout(ctx, inventoryReadTime)
			defer cancel()
			stub, err := c.connection.Import(reading, c.resource, "", s.Identity)
			states[i], failures[i] = c.readImported(reading, stub, err)
			return nil
		})
	}
	_ = readers.Wait() // Each has its own error.

	var all []Existing
	var errs []error
	if err != nil {
		errs = append(errs, c.explain(err))
	}
	for i, state := range states {
		// One that does not exist was deleted after it was listed.
		if err = failures[i]; err == nil && state.Exists() {
			var found Existing
			if found, err = c.inventoried(ctx, state); err == nil {
				all = append(all, found)
			}
		}
		if err != nil {
			errs = append(errs, c.explain(fmt.Errorf("cannot read %q: %w", c.identityParts(listed[i].Identity, true), err), listed[i].Value))
		}
	}
	return all, errs
}

func (c *Client) inventoried(ctx context.Context, state protocol.State) (found Existing, err error) {
	found = Existing{Value: state.Value, Seen: c.names(ctx, state, c.connection.Scope.Region)}
	for _, field := range []string{c.tagsField(), c.tagsField() + "_all"} {
		tags := value.Get(found.Value, field)
		if value.Empty(tags) || !tags.Type().Equals(cty.Map(cty.String)) {
			continue
		}
		own, left := tags.AsValueMap(), cty.MapValEmpty(cty.String)
		maps.DeleteFunc(own, func(key string, _ cty.Value) bool { return slices.Contains(keptTags, key) })
		if found.Marked = found.Marked || len(own) < tags.LengthInt(); len(own) > 0 {
			left = cty.MapVal(own)
		}
		found.Value = value.Set(found.Value, field, left)
	}
	if c.kind.Identity != nil {
		// With no identity, a resource is named by its attributes.
		if identity, err := msgpack.Unmarshal(state.Identity, value.Type(c.kind.Identity)); err == nil {
			found.Identity, _ = ctyjson.Marshal(identity, identity.Type())
		}
	}
	found.Attributes, err = ctyjson.Marshal(found.Value, c.resource.Type)
	return found, err
}
