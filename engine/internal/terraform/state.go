package terraform

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/protocol"
)

// maxState is the most that a state may take up, compressed. A Secret holds 1 MiB, and the rest of the record needs room too.
const maxState = 900 << 10

// A Codec converts stored attributes, and remembers the last. A value is
// several times their size, so a Codec lasts for one reconcile only.
type Codec struct {
	kind       *kind.Kind
	attributes []byte
	value      cty.Value
}

// NewCodec returns a Codec for the type's states.
func (t *Type) NewCodec() *Codec { return &Codec{kind: t.kind} }

// Decode fails for a state that only the provider can bring into the current schema.
func (c *Codec) Decode(s lifecycle.State) (cty.Value, error) {
	switch {
	case !s.Exists():
		return value.Null(c.kind.Schema), nil
	case s.SchemaVersion != c.kind.SchemaVersion || s.Type != c.kind.RenamedTo:
		return cty.NilVal, errors.New("the state has another schema version")
	case bytes.Equal(s.Attributes, c.attributes):
		return c.value, nil
	}
	decoded, err := ctyjson.Unmarshal(s.Attributes, value.Type(c.kind.Schema))
	if err == nil {
		c.attributes, c.value = s.Attributes, decoded
	}
	return decoded, err
}

func (c *Codec) encode(v cty.Value) (json.RawMessage, error) {
	if c.attributes != nil && c.value.RawEquals(v) {
		return c.attributes, nil
	}
	attributes, err := ctyjson.Marshal(v, value.Type(c.kind.Schema))
	if err == nil && tooLarge(attributes) {
		// No such resource is ever created, but one can be adopted, and must then be deletable.
		v = value.Rewrite(c.kind.Schema, v, func(f *kind.Field, inner cty.Value) cty.Value {
			if value.Long(inner) {
				return value.Null(f.Type)
			}
			return inner
		})
		attributes, err = ctyjson.Marshal(v, value.Type(c.kind.Schema))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot store the provider's state: %w", err)
	}
	c.attributes, c.value = bytes.Clone(attributes), v
	return c.attributes, nil
}

func tooLarge(attributes []byte) bool {
	if len(attributes) <= maxState {
		return false
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(attributes) // A buffer takes it all.
	_ = writer.Close()
	return packed.Len() > maxState
}

// prior returns a recorded state in the provider's current schema.
func (c *Client) prior(ctx context.Context, s lifecycle.State) (protocol.State, error) {
	if c.unmoved(s) {
		return c.move(ctx, s)
	}
	if s.SchemaVersion > c.kind.SchemaVersion {
		return c.resource.None(), lifecycle.Errorf(lifecycle.Refused, "the state has schema version %d, and this release knows only %d; go back to the newer release", s.SchemaVersion, c.kind.SchemaVersion)
	}
	decoded, err := c.states.Decode(s)
	if err != nil || !c.memory.upgraded {
		decoded, err = c.connection.Upgrade(ctx, c.resource, s.SchemaVersion, s.Attributes)
	}
	if err == nil && decoded.IsNull() {
		err = protocol.Refusal{{Summary: "the provider returned nothing"}}
	}
	if err != nil {
		return c.resource.None(), fmt.Errorf("cannot upgrade the stored state: %w", err)
	}
	return c.withValue(s, decoded), nil
}

// current is prior for a state that this reconcile has read.
func (c *Client) current(s lifecycle.State) (protocol.State, error) {
	decoded, err := c.states.Decode(s)
	return c.withValue(s, decoded), err
}

func (c *Client) withValue(s lifecycle.State, v cty.Value) protocol.State {
	state := protocol.State{Value: v, Private: s.Private}
	// An identity in an older schema is left out, and the next read supplies a new one.
	if s.IdentityVersion == c.kind.IdentityVersion {
		state.Identity = s.Identity
	}
	return state
}

// store returns s with the provider's state in it. was is the value that s had.
func (c *Client) store(s lifecycle.State, was cty.Value, now protocol.State) (lifecycle.State, error) {
	attributes, err := c.states.encode(now.Value)
	if err != nil {
		return s, err
	}
	if !bytes.Equal(attributes, s.Attributes) {
		had, has := value.Secrets(c.kind.Schema, was), value.Secrets(c.kind.Schema, now.Value)
		s.Withdrawn = withdrawn(slices.Concat(s.Withdrawn, slices.Collect(maps.Keys(had))), has)
		s.Assumed = nilIfEmpty(slices.DeleteFunc(slices.Clone(s.Assumed), func(path string) bool { return had[path] != has[path] }))
		s.Attributes = attributes
	}
	s.Type, s.SchemaVersion, s.IdentityVersion = c.kind.RenamedTo, c.kind.SchemaVersion, c.kind.IdentityVersion
	s.Private, s.Identity = nilIfEmpty(now.Private), nilIfEmpty(now.Identity)
	return s, nil
}

func withdrawn(paths []string, has map[string]string) []string {
	paths = slices.DeleteFunc(paths, func(path string) bool { return has[path] != "" })
	return nilIfEmpty(slices.Compact(slices.Sorted(slices.Values(paths))))
}

// nilIfEmpty keeps a record equal to itself after a trip through JSON.
func nilIfEmpty[T any](items []T) []T {
	if len(items) == 0 {
		return nil
	}
	return items
}
