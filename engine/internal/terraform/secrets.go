package terraform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// attributePrefix starts the key of each sensitive attribute, as in the official providers.
const attributePrefix = "attribute."

var notInSecretKeys = regexp.MustCompile(`[^-._a-zA-Z0-9]`)

func attributeKey(path string) string {
	return attributePrefix + notInSecretKeys.ReplaceAllString(path, "_")
}

// connectionKeys returns the kind's own keys for an attribute.
func (t *Type) connectionKeys(path string) []string {
	var keys []string
	for key, from := range t.kind.Connection {
		if from == path {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// publishedAt returns what a connection Secret holds for an attribute.
func (t *Type) publishedAt(data map[string][]byte, path string) string {
	for _, key := range append([]string{attributeKey(path)}, t.connectionKeys(path)...) {
		if len(data[key]) > 0 {
			return string(data[key])
		}
	}
	return ""
}

// withPublished puts back into a state the secrets that the cloud does not return, and that the
// resource's connection Secret has from before a restore. Only what worked was ever published.
func (c *Client) withPublished(ctx context.Context, r lifecycle.Record, state cty.Value) (cty.Value, error) {
	data, err := c.published.Connection(ctx, r)
	if len(data) == 0 || r.InReplacement() {
		return state, err
	}
	config, _ := c.withVersions(c.spec.ForProvider, r.WriteOnly)
	value.Walk(c.kind.Schema, state, func(path string, f *kind.Field, have cty.Value) bool {
		if !f.Is(kind.Sensitive) || f.Type.Shape != kind.ShapeString {
			return !f.Is(kind.Sensitive)
		}
		given, plain := value.Get(config, path), strings.TrimSuffix(path, writeOnlySuffix)
		switch text := c.publishedAt(data, plain); {
		case text == "" || slices.Contains(r.Withdrawn, plain):
		case f.Is(kind.WriteOnly):
			if text == value.Text(given) && r.WriteOnly[path].Digest == "" {
				state = value.Set(state, path+versionSuffix, value.Get(config, path+versionSuffix))
			}
		case missing(f, have) && (!given.IsNull() || (f.Is(kind.Computed) && value.Get(config, path+writeOnlySuffix).IsNull())):
			state = value.Set(state, path, cty.StringVal(text))
		}
		return false
	})
	return state, nil
}

// Passwords returns those that the spec would have generated, and that the record's resource has already.
func (c *Client) Passwords(ctx context.Context, r lifecycle.Record) (map[*kind.Field]string, error) {
	state, err := c.states.Decode(r.State)
	if err != nil || !r.Exists() {
		return nil, err
	}
	return c.passwords(ctx, r, state)
}

func (c *Client) passwords(ctx context.Context, r lifecycle.Record, state cty.Value) (map[*kind.Field]string, error) {
	data, err := c.published.Connection(ctx, r)
	known, places := map[*kind.Field]string{}, map[*kind.Field]int{}
	value.Walk(c.kind.Schema, state, func(path string, f *kind.Field, have cty.Value) bool {
		if !slices.Contains(c.spec.Ungenerated, f) {
			return true
		}
		text := value.Text(have)
		if f.Is(kind.WriteOnly) {
			text = c.publishedAt(data, strings.TrimSuffix(path, writeOnlySuffix))
		}
		// In a list of blocks, nothing says whose password is whose.
		if places[f]++; text == "" || places[f] > 1 {
			delete(known, f)
		} else {
			known[f] = text
		}
		return false
	})
	return known, err
}

// Details returns what the Secrets must hold. A key that the state knows nothing of is
// left alone, since it may be the only copy of what a create returned.
func (c *Client) Details(ctx context.Context, r lifecycle.Record, secret bool) (reconcile.Details, error) {
	state, err := c.states.Decode(r.State)
	if err != nil {
		return reconcile.Details{}, c.explain(err)
	}
	return c.details(ctx, r, state, secret)
}

func (c *Client) details(ctx context.Context, r lifecycle.Record, state cty.Value, secret bool) (reconcile.Details, error) {
	details := reconcile.Details{Connection: c.plainDetails(r.State, state, c.spec.ForProvider)}
	current, err := c.published.Connection(ctx, r)
	if err != nil {
		return details, err
	}
	if !secret {
		public := c.plainDetails(lifecycle.State{}, value.WithoutSecrets(c.kind.Schema, state), cty.NilVal)
		details.Connection, details.NoExtra = public, true
		for key := range current {
			details.Connection[key] = public[key]
		}
		return details, nil
	}
	if publish := c.config.Publish; publish != nil && c.spec.ConnectionSecret != "" {
		computed, failure := c.compute(ctx, publish, state, current, &details.RenewAt)
		maps.Copy(details.Connection, computed)
		err = failure
	}
	if extra := c.config.ExtraSecret; extra != nil && c.spec.ExtraSecret != "" {
		current, failure := c.published.Extra(ctx, r)
		if failure == nil {
			details.Extra, failure = c.compute(ctx, extra.Publish, state, current, &details.RenewAt)
		}
		err = errors.Join(err, failure)
	}
	return details, err
}

// Details returns the keys that follow from a record alone, for when there is no provider to ask.
func (t *Type) Details(r lifecycle.Record) map[string][]byte {
	state, err := t.NewCodec().Decode(r.State)
	if err != nil {
		return nil
	}
	return (&Client{Type: t}).plainDetails(r.State, state, cty.NilVal)
}

func (c *Client) plainDetails(notes lifecycle.State, state, spec cty.Value) map[string][]byte {
	details := map[string][]byte{}
	put := func(path string, data []byte) {
		for _, key := range c.connectionKeys(path) {
			details[key] = data
		}
	}
	for _, path := range notes.Withdrawn {
		details[attributeKey(path)] = nil
		put(path, nil)
	}
	// What the cloud returns as empty has been withdrawn too, if before this record's time.
	value.Walk(c.kind.Schema, state, func(path string, f *kind.Field, have cty.Value) bool {
		if f.Is(kind.Sensitive) && value.Empty(have) && !missing(f, have) {
			details[attributeKey(path)] = nil
			put(path, nil)
		}
		return !f.Is(kind.Sensitive)
	})
	for path, text := range value.Secrets(c.kind.Schema, state) {
		if !slices.Contains(notes.Assumed, path) {
			details[attributeKey(path)] = []byte(text)
		}
	}
	for _, path := range c.kind.Connection {
		have := value.Get(state, path)
		if text := cmp.Or(value.Text(have), c.sentWriteOnly(notes, state, spec, path+writeOnlySuffix)); text != "" && !slices.Contains(notes.Assumed, path) {
			put(path, []byte(text))
		}
	}
	return details
}

// sentWriteOnly returns the spec's value of a write-only argument, which is never in the state, if the cloud has taken it.
func (c *Client) sentWriteOnly(notes lifecycle.State, state, spec cty.Value, path string) string {
	given := value.Get(spec, path)
	if value.Text(given) == "" || notes.WriteOnly[path].Digest != c.digest(given) {
		return ""
	}
	if version := value.Get(state, path+versionSuffix); version.Type() == cty.Number && (version.IsNull() || version.RawEquals(cty.Zero)) {
		return ""
	}
	return value.Text(given)
}

func (c *Client) compute(ctx context.Context, publish config.PublishFunc, state cty.Value, current map[string][]byte, renewAt *time.Time) (map[string][]byte, error) {
	result, err := publish(ctx, config.Observed{State: state, Settings: c.connection.Block(), Current: current, Read: c.connection.ReadDataSource})
	if err != nil {
		return nil, c.explain(fmt.Errorf("cannot compute what to publish: %w", err), state)
	}
	if !result.RenewAt.IsZero() && (renewAt.IsZero() || result.RenewAt.Before(*renewAt)) {
		*renewAt = result.RenewAt
	}
	return result.Data, nil
}
