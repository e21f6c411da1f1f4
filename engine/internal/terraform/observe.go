package terraform

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/scrub"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/protocol"
)

// Read refreshes the record's state.
func (c *Client) Read(ctx context.Context, r lifecycle.Record) (lifecycle.Observation, error) {
	prior, err := c.prior(ctx, r.State)
	if err != nil {
		return lifecycle.Observation{}, c.explain(err)
	}
	found, err := c.connection.Read(ctx, c.resource, prior)
	if err != nil {
		return lifecycle.Observation{}, c.explain(fmt.Errorf("cannot read the resource: %w", err), prior.Value)
	}
	if !found.Exists() && c.unmoved(r.State) {
		return lifecycle.Observation{}, c.lostInMove()
	}
	if !found.Exists() {
		return lifecycle.Observation{AssignedID: !c.naming.Chosen}, nil
	}
	seen, err := c.observation(ctx, r, prior.Value, found)
	if r.Fingerprint != "" && r.Fingerprint != seen.Fingerprint {
		// An earlier release may have taken it from another attribute. The stored state then says what it would be today.
		if was := c.names(ctx, prior, r.Scope.Region).Fingerprint; was != r.Fingerprint && (was == "" || was == seen.Fingerprint) {
			seen.Fingerprint = r.Fingerprint
		}
	}
	return seen, err
}

// observation describes a resource that was found. r has the notes that its state takes over, and was its earlier value.
func (c *Client) observation(ctx context.Context, r lifecycle.Record, was cty.Value, found protocol.State) (lifecycle.Observation, error) {
	if !found.Exists() {
		return lifecycle.Observation{}, nil
	}
	region := r.Scope.Region
	if !r.Exists() && r.Intent == nil {
		region = c.connection.Scope.Region
	}
	seen := c.names(ctx, found, region)
	if r.Name == "" {
		r.Name = seen.Name
	}
	var err error
	if found.Value, err = c.withPublished(ctx, r, found.Value); err != nil {
		return seen, err
	}
	if seen.State, err = c.store(r.State, was, found); err != nil {
		return seen, err
	}
	c.memory.upgraded = true
	seen.Health, seen.HealthText = c.health(found.Value)
	seen.Tag, seen.Unreturned = c.tagOf(found.Value), c.unreturned(found.Value)
	if c.spec.Ungenerated != nil {
		passwords, err := c.passwords(ctx, r, found.Value)
		seen.KnowsPasswords = len(passwords) == len(c.spec.Ungenerated)
		return seen, err
	}
	return seen, nil
}

// Import finds a resource by external name, with no help from a stored state.
func (c *Client) Import(ctx context.Context, f lifecycle.Facts, name string) (lifecycle.Observation, error) {
	if c.spec.Pending && f.Object.Policy.Create {
		// What it refers to is still to be made, so it cannot be there either.
		return lifecycle.Observation{}, nil
	}
	arguments := c.withDefaults(ctx, f, c.merged())
	found, err := c.lookUp(ctx, name, arguments, c.connection.Scope.Region)
	if err != nil {
		return lifecycle.Observation{}, c.explain(err)
	}
	if !found.Exists() {
		return lifecycle.Observation{AssignedID: c.onlyCloudAssigns(ctx, arguments, name)}, nil
	}
	return c.observation(ctx, lifecycle.Record{Name: name, Deposed: f.Record.Deposed}, cty.NilVal, found)
}

// Locate finds the recorded resource through a ProviderConfig that may lead elsewhere. It sends no secret there.
func (c *Client) Locate(ctx context.Context, r lifecycle.Record) (lifecycle.Observation, error) {
	prior, err := c.prior(ctx, r.State)
	if err != nil {
		return lifecycle.Observation{}, c.explain(err)
	}
	id := value.Get(prior.Value, "id")
	if r.Scope.Account == "" && r.Scope.ProviderConfig == c.connection.Scope.ProviderConfig {
		// The record does not say which account it is in, but an ID that holds the account does.
		if predicted := c.ids(prior.Value).Predict(ctx); predicted == "" || strings.EqualFold(predicted, value.Text(id)) {
			return lifecycle.Observation{State: r.State}, nil
		}
	}
	found, err := c.lookUp(ctx, r.Name, prior.Value, r.Scope.Region)
	if err != nil {
		return lifecycle.Observation{}, c.explain(err, prior.Value)
	}
	sameIdentity := len(found.Identity) == 0 || len(prior.Identity) == 0 || bytes.Equal(found.Identity, prior.Identity)
	// An ID can be the same in two accounts, and an ARN is not.
	sameARN := value.Text(value.Get(found.Value, "arn")) == value.Text(value.Get(prior.Value, "arn"))
	if !found.Exists() || !sameIdentity || !sameARN || !value.Get(found.Value, "id").RawEquals(id) {
		return lifecycle.Observation{}, nil
	}
	return lifecycle.Observation{State: r.State}, nil
}

func (c *Client) lookUp(ctx context.Context, name string, arguments cty.Value, region string) (protocol.State, error) {
	id, err := c.importID(ctx, c.ids(arguments), name)
	if err != nil {
		return c.resource.None(), err
	}
	found, err := c.lookUpID(ctx, id, arguments, region)
	if malformed := c.provider.MalformedID; refused(err) && malformed != nil && malformed.MatchString(err.Error()) {
		return c.resource.None(), nil
	}
	if err != nil {
		return found, fmt.Errorf("cannot look up %q: %w", name, err)
	}
	return found, nil
}

// lookUpID imports and reads a resource. If the provider cannot import it by
// that ID, it reads a state that is rebuilt from the arguments instead.
func (c *Client) lookUpID(ctx context.Context, id string, arguments cty.Value, region string) (protocol.State, error) {
	stub, err := c.importByID(ctx, id, region)
	if err != nil && !c.classify(err, id).Transient() && (c.naming.Chosen || c.kind.Schema.Field("id") != nil) {
		return c.readImported(ctx, c.rebuilt(id, arguments), nil)
	}
	found, err := c.readImported(ctx, stub, err)
	if err != nil || found.Exists() || !stub.Exists() || c.naming.Chosen || value.Text(value.Get(stub.Value, "id")) != id {
		return found, err
	}
	// Some importers only copy the ID, while their read goes by the arguments. Such a read counts
	// only if it gives the wanted ID itself, or a mistyped external name would adopt what the spec describes.
	if again, err := c.readImported(ctx, c.rebuilt(id+"-unconfirmed", arguments), nil); err == nil && again.Exists() && value.Text(value.Get(again.Value, "id")) == id {
		return again, nil
	}
	return found, nil
}

// rebuilt is a state that has only the ID and the arguments that are no secret.
func (c *Client) rebuilt(id string, arguments cty.Value) protocol.State {
	state := cty.UnknownAsNull(value.Complete(c.kind.Schema, value.WithoutSecrets(c.kind.Schema, arguments)))
	return protocol.State{Value: value.Set(state, "id", cty.StringVal(id))}
}

func (c *Client) importByID(ctx context.Context, id, region string) (protocol.State, error) {
	placed := id
	if region != "" && c.RegionField() != "" {
		placed = c.provider.Region.ImportID(id, region)
	}
	stub, err := c.connection.Import(ctx, c.resource, placed, nil)
	// A read that misses by ID may try again by name, and with an empty one find some other resource.
	if argument := c.kind.NameArgument; stub.Exists() && value.Empty(value.Get(stub.Value, argument)) && c.ids(stub.Value).NameIsID(ctx) {
		stub.Value = value.Set(stub.Value, argument, cty.StringVal(id))
	}
	return stub, err
}

func (c *Client) readImported(ctx context.Context, stub protocol.State, err error) (protocol.State, error) {
	if err != nil || !stub.Exists() {
		return c.resource.None(), err
	}
	return c.connection.Read(ctx, c.resource, stub)
}

// The words that clouds commonly use for a resource that does not work, and for one that is being made.
var (
	failedWords   = regexp.MustCompile(`(?i)fail|error|expired|incompatible|inaccessible`)
	creatingWords = regexp.MustCompile(`(?i)^(creating|provisioning|pending|create_in_progress)$`)
)

func (c *Client) health(state cty.Value) (lifecycle.Health, string) {
	h := c.kind.Health
	if h == nil {
		return lifecycle.Healthy, ""
	}
	text := value.Text(value.Get(state, h.Attribute))
	among := func(listed []string, common *regexp.Regexp) bool {
		if listed == nil {
			return common.MatchString(text)
		}
		return slices.ContainsFunc(listed, func(one string) bool { return strings.EqualFold(one, text) })
	}
	quoted := fmt.Sprintf("status.atProvider.%s is %q", value.APIPath(c.kind.Schema, h.Attribute), scrub.Shorten(text, maxShownValue))
	switch {
	case among(h.Failed, failedWords) && !value.Get(c.spec.ForProvider, c.config.Intended[text]).RawEquals(cty.True):
		return lifecycle.Unhealthy, quoted
	case among(h.Creating, creatingWords):
		return lifecycle.Provisioning, quoted
	default:
		return lifecycle.Healthy, ""
	}
}

// unreturned names a secret that the resource publishes and that no read has given.
// One that the cloud returns as empty, such as a login that is turned off, is not lost.
func (c *Client) unreturned(state cty.Value) string {
	for i := range c.kind.Schema.Fields {
		f := &c.kind.Schema.Fields[i]
		if !f.Is(kind.Sensitive) || !f.Is(kind.Computed) || f.Type.Shape != kind.ShapeString || !missing(f, state.GetAttr(f.Name)) {
			continue
		}
		given := !value.Get(c.spec.ForProvider, f.Name).IsNull() || !value.Get(c.spec.ForProvider, f.Name+writeOnlySuffix).IsNull()
		if !given && len(c.connectionKeys(f.Name)) > 0 {
			return f.API
		}
	}
	return ""
}

// missing reports whether the cloud has said nothing about a sensitive field.
func missing(f *kind.Field, v cty.Value) bool {
	return v.IsNull() || (f.Is(kind.Optional|kind.Required) && value.Empty(v))
}
