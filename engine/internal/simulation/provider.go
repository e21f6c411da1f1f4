package simulation

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/kind"
)

// A provider is the [reconcile.Cloud]. It answers as package terraform does over a real one.
type provider struct {
	*attempt
	spec     spec
	password int
	facts    lifecycle.Connection
}

func (a *attempt) connect(_ context.Context, f lifecycle.Facts) (reconcile.Cloud, error) {
	config := a.copy.config
	p := &provider{attempt: a, spec: a.copy.spec, password: a.resolved}
	p.facts = lifecycle.Connection{Scope: lifecycle.Scope{ProviderConfig: config.name, Account: config.account}, Digest: config.name}
	if f.Record.Intent != nil && !a.kind.assigned() {
		if p.facts.ID = p.nameArgument(&f); !f.Stored && a.object.announced {
			a.object.doubted = append(a.object.doubted, p.facts.ID)
		}
	}
	return p, nil
}

func (p *provider) Facts() lifecycle.Connection { return p.facts }

func (p *provider) Close() {}

func (p *provider) account() string { return p.spec.config.account }

func (p *provider) nameArgument(f *lifecycle.Facts) string {
	name := f.ExternalName()
	if strings.HasPrefix(name, "id-") {
		name = ""
	}
	return cmp.Or(p.spec.name, f.Record.NameArgument, name, p.object.objectName)
}

func (p *provider) identity(id string) lifecycle.Identity {
	return lifecycle.Identity{Keys: []string{p.account() + "/" + id}, ID: id}
}

// call is a read of the cloud.
func (p *provider) call() error {
	if p.pause(false); p.process.dead || p.failingReads > 0 {
		if !p.process.dead {
			p.failingReads--
		}
		return lifecycle.Errorf(lifecycle.Unavailable, "the cloud is unavailable")
	}
	return nil
}

// shown returns a resource as reads show it now.
func (p *provider) shown(r *resource) (attributes, bool) {
	if r == nil || p.now < r.shows {
		return attributes{}, false
	}
	a := r.attributes
	a.password, a.token = 0, 0
	if recent := p.now < r.shows+staleTime && r.maker != nil && p.kind.naming != implicit; p.staleReads > 0 && (recent || p.now < r.lastUpdated+staleTime) {
		p.staleReads--
		p.logf("      a read is stale")
		a.size = r.earlier
		return a, !recent
	}
	return a, true
}

// lookUp reads the resource with an ID. from has the state whose secrets and notes it takes over.
func (p *provider) lookUp(id string, from lifecycle.State) lifecycle.Observation {
	r := p.find(p.account(), id)
	a, there := p.shown(r)
	if !there && p.kind.naming == implicit {
		// A part of something else reads as empty.
		a, there = attributes{account: p.account(), id: id, name: id}, true
	}
	if p.trace != nil {
		p.say("looks up %s: %+v", id, a)
	}
	if !there {
		return lifecycle.Observation{AssignedID: p.kind.assigned()}
	}
	p.lookedAt = r
	was, published := p.decode(from), p.object.published(id)
	if p.kept != nil && (p.object.predates(p.kept) || p.kept.InReplacement()) {
		published = connectionSecret{}
	}
	a.password, a.token = cmp.Or(was.password, published.password), cmp.Or(was.token, published.token)
	seen := p.observation(a, from)
	if seen.KnowsPasswords = a.password != 0; r != nil {
		seen.Health, seen.HealthText = p.health(r), "its state says so"
	}
	if p.kind.token && a.token == 0 {
		seen.Unreturned = "token"
	}
	return seen
}

func (p *provider) observation(a attributes, notes lifecycle.State) lifecycle.Observation {
	notes.Attributes = p.encode(a)
	seen := lifecycle.Observation{State: notes, Name: a.id, NameArgument: a.name, ByName: !p.kind.assigned(), Identity: p.identity(a.id), Tag: a.tag}
	if p.kind.fingerprint {
		seen.Fingerprint = strconv.Itoa(a.serial)
	}
	return seen
}

func (p *provider) Read(_ context.Context, r lifecycle.Record) (lifecycle.Observation, error) {
	if err := p.call(); err != nil {
		return lifecycle.Observation{}, err
	}
	prior := p.decode(r.State)
	seen := p.lookUp(prior.id, r.State)
	if p.readAt = p.serial; r.Deposed == nil || !bytes.Equal(r.Deposed.Attributes, r.Attributes) {
		// Only the object's own resource has a say in Ready.
		p.noteRead(prior, &seen)
	}
	return seen, nil
}

func (p *provider) Import(_ context.Context, _ lifecycle.Facts, name string) (lifecycle.Observation, error) {
	if err := p.call(); err != nil {
		return lifecycle.Observation{}, err
	}
	seen := p.lookUp(name, lifecycle.State{})
	p.noteRead(p.decode(seen.State), &seen)
	return seen, nil
}

func (p *provider) Locate(_ context.Context, r lifecycle.Record) (lifecycle.Observation, error) {
	// The same ID in another account has another ARN.
	prior := p.decode(r.State)
	if err := p.call(); err != nil || prior.account != p.account() {
		return lifecycle.Observation{}, err
	}
	if seen := p.lookUp(prior.id, lifecycle.State{}); !seen.State.Exists() {
		return lifecycle.Observation{}, nil
	}
	return lifecycle.Observation{State: r.State}, nil
}

func (p *provider) listed(tag string) (ids []string) {
	for _, r := range p.resources {
		if !r.deleted && r.tag == tag && r.account == p.account() && p.now >= r.shows {
			ids = append(ids, r.id)
		}
	}
	return ids
}

func (p *provider) Search(_ context.Context, f lifecycle.Facts) (lifecycle.Observation, error) {
	if err := p.call(); err != nil {
		return lifecycle.Observation{}, err
	}
	id := f.Record.Intent.ID
	if id == "" {
		id = cmp.Or(p.listed(f.Record.Intent.Tag)...)
	}
	seen := p.lookUp(id, lifecycle.State{})
	seen.AssignedID = false
	p.noteRead(p.decode(seen.State), &seen)
	return seen, nil
}

func (p *provider) Twins(_ context.Context, r lifecycle.Record) ([]string, error) {
	if err := p.call(); err != nil {
		return nil, err
	}
	own := p.decode(r.State)
	if twins := slices.DeleteFunc(p.listed(own.tag), func(id string) bool { return id == own.id }); len(twins) > 0 {
		return twins, nil
	}
	return nil, nil
}

func (p *provider) Passwords(_ context.Context, r lifecycle.Record) (map[*kind.Field]string, error) {
	return map[*kind.Field]string{nil: strconv.Itoa(p.decode(r.State).password)}, nil
}

func (p *provider) Details(_ context.Context, r lifecycle.Record, secret bool) (reconcile.Details, error) {
	a, details := p.decode(r.State), map[string][]byte{}
	for key, value := range map[string]int{"key": a.serial, "password": a.password, "token": a.token} {
		if !secret {
			details[key] = nil
		} else if value != 0 {
			details[key] = strconv.AppendInt(nil, int64(value), 10)
		}
	}
	return reconcile.Details{Connection: details}, nil
}

// A change is a plan.
type change struct {
	*provider
	plan          lifecycle.Plan
	prior, wanted attributes
	// planned is the last serial that had been given out.
	planned int
	// retires is set for the delete of a deposed resource, and successor is then the serial of the one that replaced it.
	retires   bool
	successor int
}

func (c *change) Facts() lifecycle.Plan { return c.plan }

func (c *change) Show() kind.Plan { return kind.Plan{} }

func (p *provider) newChange(action lifecycle.Action, f *lifecycle.Facts) *change {
	c := &change{provider: p, prior: p.decode(f.Record.State), plan: lifecycle.Plan{Action: action, State: f.Record.State}, planned: p.serial}
	c.wanted = c.prior
	c.wanted.account, c.wanted.name, c.wanted.zone, c.wanted.size, c.wanted.password = p.account(), p.nameArgument(f), p.spec.zone, p.spec.size, p.password
	if p.spec.protected != unset && p.kind.protection {
		c.wanted.protected = p.spec.protected == on
	}
	return c
}

// hashed follows Change.describe, which takes in the arguments and nothing that the cloud computes.
func (c *change) hashed(f *lifecycle.Facts) *change {
	text := string(c.plan.Action) + f.Spec.Digest + c.spec.config.name + f.Record.Name + string(f.Record.Key) + c.prior.name + strconv.FormatBool(c.prior.protected)
	c.plan.Hash = digest(text, f.Record.Applied, c.prior.zone, c.prior.size, c.prior.password)
	return c
}

func (p *provider) PlanCreate(_ context.Context, f lifecycle.Facts) (reconcile.Change, error) {
	if err := p.call(); err != nil {
		return nil, err
	}
	c := p.newChange(lifecycle.Create, &f)
	replaced := c.prior
	c.prior, c.plan.State, c.wanted.tag = attributes{}, lifecycle.State{}, ""
	c.wanted.protected = p.spec.protected == on && p.kind.protection
	if p.kind.naming == tagged {
		c.wanted.tag = f.OwnerTag()
	}
	c.plan.Independent = f.Record.Exists() && p.independent(replaced, c.wanted.name)
	if id := c.wanted.name; !p.kind.assigned() {
		c.plan.ID, c.plan.Identity = id, p.identity(id)
		if replaced.id != id {
			// A part of something else is in the way only if the create would overwrite what it holds.
			existing := p.lookUp(id, lifecycle.State{})
			if size := p.decode(existing.State).size; existing.State.Exists() && (p.kind.naming != implicit || (size != 0 && size != c.wanted.size)) {
				if c.plan.Existing = &existing; !f.Record.Exists() {
					p.noteRead(p.decode(existing.State), &existing)
				}
			}
		}
	}
	return c.hashed(&f), nil
}

func (p *provider) PlanUpdate(_ context.Context, f lifecycle.Facts) (reconcile.Change, error) {
	c := p.newChange("", &f)
	plan, owed := &c.plan, f.Record.Owed
	differs := func(field string, differs bool) {
		if differs || owed[field] != nil {
			plan.Fields = append(plan.Fields, field)
		}
	}
	differs("name", c.wanted.name != c.prior.name)
	differs("zone", c.wanted.zone != c.prior.zone && p.kind.naming != implicit)
	plan.Forcing = slices.Clone(plan.Fields)
	differs("size", c.wanted.size != c.prior.size)
	differs("protected", c.wanted.protected != c.prior.protected)
	differs("password", c.wanted.password != c.prior.password && (f.Object.Policy.Update || c.prior.password != 0))
	if len(plan.Fields) == 0 {
		return c, nil
	}
	plan.Action, plan.Owed, plan.OwedIfRefused = lifecycle.Update, map[string]json.RawMessage{}, owed
	if len(plan.Forcing) > 0 {
		plan.Action = lifecycle.Replace
	}
	for _, field := range plan.Fields {
		plan.Owed[field] = json.RawMessage("null")
	}
	maps.Copy(plan.Owed, owed)
	return c.hashed(&f), nil
}

func (p *provider) PlanDelete(_ context.Context, f lifecycle.Facts) (reconcile.Change, error) {
	c := p.newChange(lifecycle.Delete, &f)
	if c.retires = f.SeenDeposed != nil && f.Seen == f.SeenDeposed; c.retires && f.Update != nil {
		c.successor = p.decode(f.Update.State).serial
	}
	if c.prior.protected && (p.spec.protected != off || !f.Object.Policy.Update) {
		c.plan.Obstacle = &lifecycle.Obstacle{Reason: lifecycle.ReasonDeletionProtected, Message: "set protected to false, and allow Update"}
	}
	return c.hashed(&f), nil
}
