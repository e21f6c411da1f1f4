package simulation

import (
	"context"
	"slices"
	"time"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

// Start returns the apply. The request reaches the cloud at once, and the answer may take a while.
func (c *change) Start() func(context.Context) lifecycle.Outcome {
	return func(ctx context.Context) lifecycle.Outcome {
		t := caller(ctx)
		if t.pause(true); c.process.dead {
			return failure(lifecycle.Unanswered, "the process died")
		}
		fault, takes := c.nextApply, c.takes
		c.nextApply, c.takes = none, 0
		if c.trace != nil {
			c.say("sends %s of %s %v: %s, takes %s", c.plan.Action, c.wanted.name, c.plan.Fields, fault, takes)
		}
		c.changes++
		var outcome lifecycle.Outcome
		var made *resource
		switch {
		case fault == requestLost:
			outcome = failure(lifecycle.Unanswered, "timed out")
		case fault == throttled:
			outcome = failure(lifecycle.Throttled, "too many requests")
		case c.plan.Action == lifecycle.Delete:
			outcome = c.delete(fault)
		case c.wanted.size == refusedSize:
			outcome = failure(lifecycle.Refused, "the size is not allowed")
		case c.plan.Action == lifecycle.Create:
			outcome, made = c.create(fault, takes)
		default:
			outcome = c.update(fault)
		}
		if fault == answerLost {
			outcome = failure(lifecycle.Unanswered, "timed out")
		}
		if t.pause(true); takes > 0 {
			t.sleep(takes)
		}
		if c.plan.Action == lifecycle.Create {
			c.noteCreateAnswer(outcome, made)
		}
		return outcome
	}
}

func failure(class lifecycle.Class, message string) lifecycle.Outcome {
	return lifecycle.Outcome{Error: &lifecycle.Error{Class: class, Message: message}}
}

func (c *change) create(fault fault, takes instant) (lifecycle.Outcome, *resource) {
	alreadyExists := failure(lifecycle.Taken, c.wanted.name+" already exists in the cloud")
	r := c.taken(c.account(), c.wanted.name)
	switch {
	case c.kind.naming == implicit:
		r = c.set(r)
	case r != nil:
		return alreadyExists, nil
	default:
		if fault == failsLate {
			// The provider has read the resource, to learn that it failed.
			c.lag = 0
		}
		r = c.make(takes)
		r.failed = fault == failsLate || fault == failsStateless
	}
	var outcome lifecycle.Outcome
	switch {
	case c.kind.naming == implicit:
	case fault == repeated && c.kind.unique:
		if r.disowned = c.kind.naming != tagged || r.shows >= c.now+20*time.Second; r.disowned {
			r.owner = nil
		}
		return alreadyExists, nil
	case fault == repeated && c.kind.naming == tagged:
		r.twin, c.lag = true, r.shows-c.now
		r = c.make(takes)
	case fault == failsStateless:
		return failure(lifecycle.Failed, "provisioning failed"), r
	case fault == failsLate:
		outcome = failure(lifecycle.Failed, "provisioning failed")
	case fault == cutShort:
		outcome, r.password = failure(lifecycle.Unanswered, "timed out while waiting"), 0
	}
	state := r.attributes
	if outcome.Error != nil {
		state.password = 0
	}
	outcome.Resource = c.observation(state, c.plan.State)
	outcome.Secret = state.password != 0 || state.token != 0
	return outcome, r
}

func (c *change) make(takes instant) *resource {
	others := c.resourcesOf(c.object.manifest)
	r := c.provision(c.wanted)
	r.shows, r.ready, c.lag = c.now+c.lag, c.now+takes, 0
	c.checkCreate(r, others)
	return r
}

// set writes a part of something else, whether or not that holds anything.
func (c *change) set(r *resource) *resource {
	if r == nil {
		c.lag = 0
		return c.make(0)
	}
	c.checkWrite(r)
	if c.wanted.size != ignoredSize {
		r.size, r.working = c.wanted.size, c.wanted.size
	}
	return r
}

func (c *change) update(fault fault) lifecycle.Outcome {
	r := c.find(c.account(), c.prior.id)
	if c.kind.naming == implicit {
		return lifecycle.Outcome{Resource: c.observation(c.set(r).attributes, c.plan.State)}
	}
	if r == nil {
		return failure(lifecycle.NotFound, "not found")
	}
	c.checkWrite(r)
	sends := func(field string) bool { return slices.Contains(c.plan.Fields, field) }
	failed := fault == failsLate || fault == failsStateless
	if r.earlier, r.lastUpdated = r.size, c.now; sends("size") && c.wanted.size != ignoredSize {
		// A failed update shows the new value all the same.
		r.size = c.wanted.size
	}
	if sends("size") && !failed {
		r.working = r.size
	}
	if sends("password") && fault != failsStateless {
		r.password = c.wanted.password
	}
	if sends("protected") {
		if r.protected && !c.wanted.protected {
			c.checkUnprotect(r)
		}
		r.protected = c.wanted.protected
	}
	if failed {
		outcome := failure(lifecycle.Failed, "the update failed")
		outcome.Resource = c.observation(c.prior, c.plan.State)
		return outcome
	}
	return lifecycle.Outcome{Resource: c.observation(c.wanted, c.plan.State), Secret: sends("password")}
}

// delete turns a protection off by itself, as some providers do.
func (c *change) delete(fault fault) lifecycle.Outcome {
	r := c.find(c.account(), c.prior.id)
	if fault == failsLate || fault == failsStateless {
		return failure(lifecycle.Failed, "the delete failed")
	}
	if r != nil {
		c.checkWrite(r)
		if c.checkDelete(r); r.protected && c.prior.protected {
			c.checkUnprotect(r)
		}
		c.destroy(r)
	}
	return lifecycle.Outcome{}
}
