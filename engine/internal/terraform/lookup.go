package terraform

import (
	"context"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/value"
)

// Lookup reads the data source that the kind stands for, and returns its value and what to publish of it.
func (c *Client) Lookup(ctx context.Context) (cty.Value, reconcile.Details, error) {
	config := value.Complete(c.kind.Schema, c.withDefaults(ctx, lifecycle.Facts{}, c.spec.ForProvider))
	found, err := c.connection.ReadData(ctx, c.resource, config)
	if err != nil {
		return cty.NilVal, reconcile.Details{}, c.explain(fmt.Errorf("the lookup failed: %w", c.locate(err)))
	}
	details, err := c.details(ctx, lifecycle.Record{}, found, true)
	return found, details, err
}
