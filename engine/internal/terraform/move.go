package terraform

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/internal/protocol"
)

// unmoved reports whether a state is of another type than the provider now gives the resource.
func (c *Client) unmoved(s lifecycle.State) bool { return s.Exists() && s.Type != c.kind.RenamedTo }

// move returns a state in the type that the resource was renamed to.
func (c *Client) move(ctx context.Context, s lifecycle.State) (protocol.State, error) {
	if c.kind.RenamedTo == "" {
		return c.resource.None(), lifecycle.Errorf(lifecycle.Refused, "a newer release has moved the state to %s; go back to that release", s.Type)
	}
	from := protocol.Source{Provider: c.provider.Source, Type: cmp.Or(s.Type, c.kind.Resource), SchemaVersion: s.SchemaVersion, Attributes: s.Attributes, Private: s.Private}
	moved, err := c.connection.Move(ctx, c.resource, from)
	if errors.As(err, new(protocol.Refusal)) && s.SchemaVersion == c.kind.SchemaVersion {
		// The plugin SDK cannot move a state. It renames by serving one resource under two names, so the state fits as it is.
		moved = protocol.State{Private: s.Private}
		moved.Value, err = c.connection.Upgrade(ctx, c.resource, s.SchemaVersion, s.Attributes)
	}
	if err == nil && !moved.Exists() {
		err = protocol.Refusal{{Summary: "the provider returned nothing"}}
	}
	if err != nil {
		return c.resource.None(), fmt.Errorf("cannot move the state from %s to %s; orphan this object, and adopt the resource again: %w", from.Type, c.resource.Name, err)
	}
	return moved, nil
}

// lostInMove is the answer to a first read under the new type that finds nothing. That type
// may only spell its IDs otherwise, and to take the resource for gone would make a second one.
func (c *Client) lostInMove() error {
	return lifecycle.Errorf(lifecycle.Refused, "%s is now %s, which does not find the resource by its stored state; orphan this object, and adopt or create the resource again",
		c.kind.Resource, c.resource.Name)
}
