package terraform

import (
	"context"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terrakind/terrakind/engine/internal/connect"
	"github.com/terrakind/terrakind/engine/internal/inputs"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
)

// A Memory spares the provider calls whose answers are known. It lasts from one reconcile to the next.
type Memory struct {
	// upgraded is set once the stored state has come from this release's provider.
	upgraded bool
	// valid is the digest of the last spec that the provider validated.
	valid string
	idle  idlePlan
}

// Published gives what the resource's Secrets hold now, if they are its own.
type Published interface {
	Connection(context.Context, lifecycle.Record) (map[string][]byte, error)
	Extra(context.Context, lifecycle.Record) (map[string][]byte, error)
}

// A Client is a [reconcile.Cloud]. It is not safe for concurrent use.
type Client struct {
	*Type
	connection *connect.Connection
	spec       inputs.Spec
	published  Published
	memory     *Memory
	states     *Codec

	facts lifecycle.Connection
	// key signs digests.
	key lifecycle.Record
}

// Open returns a client for a resource. Close releases the connection.
func (t *Type) Open(ctx context.Context, f lifecycle.Facts, connection *connect.Connection, spec inputs.Spec, published Published, memory *Memory, states *Codec) *Client {
	c := &Client{Type: t, connection: connection, spec: spec, published: published, memory: memory, states: states, key: lifecycle.Record{Key: f.Record.Key}}
	c.facts = lifecycle.Connection{Scope: connection.Scope, Digest: c.key.Digest([]byte(connection.Key)), Annotations: connection.Annotations}
	if f.Record.Intent != nil {
		c.facts.ID = c.ids(c.withOwnSuffix(ctx, f, c.withDefaults(ctx, f, c.merged()))).Predict(ctx)
	}
	return c
}

// Facts describes the connection.
func (c *Client) Facts() lifecycle.Connection { return c.facts }

// Close releases the connection. An apply that has started keeps its own hold.
func (c *Client) Close() { c.connection.Release() }

// digest stands for values that may be secret.
func (c *Client) digest(values ...cty.Value) string {
	parts := make([][]byte, len(values))
	for i, v := range values {
		// This fails only for values that are marked or do not have their own type.
		parts[i], _ = msgpack.Marshal(v, v.Type())
	}
	return c.key.Digest(parts...)
}

// merged is the spec as a create would see it, but for the secrets of initProvider.
func (c *Client) merged() cty.Value {
	return value.Overlay(c.kind.Schema, c.spec.ForProvider, c.spec.InitProvider, c.spec.InitProvider)
}
