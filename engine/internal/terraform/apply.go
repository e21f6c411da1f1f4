package terraform

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/protocol"
)

// Start returns the apply. It works on a client of its own, since the reconcile goes on beside it.
func (ch *Change) Start() func(context.Context) lifecycle.Outcome {
	c := *ch.client
	c.states, c.memory = c.NewCodec(), new(Memory)
	c.connection.Retain()
	return func(ctx context.Context) lifecycle.Outcome {
		defer c.connection.Release()
		switch ch.facts.Action {
		case lifecycle.Create:
			return c.create(ctx, ch)
		case lifecycle.Delete:
			return lifecycle.Outcome{Error: c.failure("delete", c.remove(ctx, ch), ch.prior.Value)}
		default:
			return c.update(ctx, ch)
		}
	}
}

func (c *Client) failure(verb string, err error, states ...cty.Value) *lifecycle.Error {
	if err == nil {
		c.connection.Succeeded()
		return nil
	}
	return c.explain(fmt.Errorf("cannot %s the resource: %w", verb, c.locate(err)), states...)
}

// apply holds the provider to Terraform's rules for a result.
func (c *Client) apply(ctx context.Context, plan *protocol.Plan) (made protocol.State, whole bool, err error) {
	made, err = c.connection.Apply(ctx, c.resource, plan)
	if err != nil {
		return made, false, err
	}
	return made, made.Exists(), checkResult(c.kind.Schema, plan, made.Value)
}

var (
	// settledOtherwise has the classes after which the lifecycle looks for the resource, or must not take it.
	settledOtherwise = []lifecycle.Class{lifecycle.Unanswered, lifecycle.Failed, lifecycle.Taken}
	// readBack matches the refusal of a read, which says nothing of the write before it.
	readBack = regexp.MustCompile(`^(retrieving|reading|GET) `)
)

func (c *Client) create(ctx context.Context, ch *Change) lifecycle.Outcome {
	made, whole, err := c.apply(ctx, ch.plan)
	unread := false
	if class := c.classify(err, ch.facts.ID); !made.Exists() && ch.facts.ID != "" && !c.kind.Implicit && !slices.Contains(settledOtherwise, class) {
		// A create may be several calls, and some providers return no state when a later one is refused. The
		// ID was free a moment ago, so what has it now is ours. Later on it could be a stranger's.
		var failure error
		made, failure = c.lookUpID(ctx, ch.facts.ID, ch.arguments, ch.region)
		unread = failure != nil && readBack.MatchString(err.Error())
	}
	outcome := lifecycle.Outcome{Error: c.failure("create", err, made.Value)}
	if unread {
		outcome.Error.Class = lifecycle.Unanswered
	}
	if !made.Exists() {
		return outcome
	}
	notes := ch.facts.State
	if notes.Written = (&lifecycle.Written{Spec: c.spec.Digest}); !whole {
		// The provider's state has the secrets of the spec, whether or not it got as far as sending them.
		made.Value = withoutSent(c.kind.Schema, made.Value, ch.arguments)
	}
	return c.outcome(ctx, outcome, ch, notes, made)
}

func withoutSent(t *kind.Type, state, config cty.Value) cty.Value {
	value.Walk(t, config, func(path string, f *kind.Field, given cty.Value) bool {
		if f.Is(kind.WriteOnly) {
			path += versionSuffix
		}
		if f.Is(kind.Sensitive) && !given.IsNull() {
			state = value.Set(state, path, cty.NullVal(cty.DynamicPseudoType))
		}
		return !f.Is(kind.Sensitive)
	})
	return state
}

func (c *Client) update(ctx context.Context, ch *Change) lifecycle.Outcome {
	made, whole, err := c.apply(ctx, ch.plan)
	outcome, notes := lifecycle.Outcome{Error: c.failure("update", err, ch.prior.Value, made.Value)}, ch.facts.State
	switch {
	case whole:
		for path := range notes.WriteOnly {
			if _, still := ch.writeOnly[path]; !still {
				notes.Withdrawn = append(slices.Clip(notes.Withdrawn), strings.TrimSuffix(path, writeOnlySuffix))
			}
		}
		notes.WriteOnly, notes.Written, notes.Content = ch.writeOnly, ch.sentNotes(), c.spec.Content
	case made.Exists():
		made.Value = c.withOutputs(ch.read.Value, made.Value)
	default:
		return outcome
	}
	return c.outcome(ctx, outcome, ch, notes, made)
}

// withOutputs takes from the state beside a failed update only what the provider computed, such as a
// new ID. Its arguments are those that were asked for, whether or not the cloud took them.
func (c *Client) withOutputs(prior, failed cty.Value) cty.Value {
	for _, f := range c.kind.Schema.Fields {
		if output := failed.GetAttr(f.Name); !f.Is(kind.Optional|kind.Required) && !value.Empty(output) && !slices.Contains(c.provider.Outputs, f.Name) {
			prior = value.Set(prior, f.Name, output)
		}
	}
	return prior
}

func (c *Client) outcome(ctx context.Context, outcome lifecycle.Outcome, ch *Change, notes lifecycle.State, made protocol.State) lifecycle.Outcome {
	state, err := c.store(notes, ch.read.Value, made)
	if err != nil {
		return lifecycle.Outcome{Error: &lifecycle.Error{Class: lifecycle.Unanswered, Message: c.explain(err).Message}}
	}
	outcome.Resource = c.names(ctx, made, c.connection.Scope.Region)
	outcome.Resource.State = state
	outcome.Secret = len(ch.writeOnly) > 0 || !maps.Equal(value.Secrets(c.kind.Schema, ch.read.Value), value.Secrets(c.kind.Schema, made.Value))
	return outcome
}

func (c *Client) remove(ctx context.Context, ch *Change) error {
	plan := ch.plan
	if ch.keep && plan.Planned.RawEquals(ch.read.Value) {
		return nil
	}
	if ch.unlock != nil {
		unlocked, _, err := c.apply(ctx, ch.unlock.plan)
		if err != nil {
			return err
		}
		for _, f := range c.kind.Schema.Fields {
			if f.Is(kind.OnDelete) {
				unlocked.Value = value.Set(unlocked.Value, f.Name, ch.prior.Value.GetAttr(f.Name))
			}
		}
		if plan, err = c.connection.PlanDelete(ctx, c.resource, unlocked); err != nil {
			return err
		}
	}
	_, _, err := c.apply(ctx, plan)
	return err
}
