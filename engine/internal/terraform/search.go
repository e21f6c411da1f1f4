package terraform

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/protocol"
)

// Search looks for what the record's open create may have made.
func (c *Client) Search(ctx context.Context, f lifecycle.Facts) (lifecycle.Observation, error) {
	r, arguments := f.Record, c.withDefaults(ctx, f, c.merged())
	var found protocol.State
	var err error
	if r.Intent.ID != "" {
		found, err = c.lookUpID(ctx, r.Intent.ID, arguments, r.Scope.Region)
	} else {
		found, err = c.lookUpTag(ctx, r.Intent.Tag, arguments, r.Scope.Region)
	}
	if class := c.classify(err, r.Intent.ID); err != nil && (class.Transient() && (class != lifecycle.Denied || r.Intent.ID != "") || (r.Intent.ID != "" && class != lifecycle.NotFound)) {
		return lifecycle.Observation{}, c.explain(fmt.Errorf("cannot tell whether the create that began at %s made a resource: %w", r.Intent.Started.Format(time.RFC3339), err))
	}
	// Finding nothing by a tag proves nothing, so a list that these credentials may not make is no worse.
	return c.observation(ctx, lifecycle.Record{Scope: r.Scope, Intent: r.Intent, Deposed: r.Deposed}, cty.NilVal, found)
}

func (c *Client) tagOf(state cty.Value) string {
	if c.provider.OwnerTags == "" {
		return ""
	}
	return value.Text(value.Get(state, c.provider.OwnerTags+"."+lifecycle.OwnerTag))
}

func (c *Client) lookUpTag(ctx context.Context, tag string, arguments cty.Value, region string) (protocol.State, error) {
	all, err := c.listTagged(ctx, c.query(arguments, region))
	if len(all[tag]) == 0 {
		return c.resource.None(), err
	}
	stub, err := c.connection.Import(ctx, c.resource, "", all[tag][0].identity)
	return c.readImported(ctx, stub, err)
}

// query asks for the resources beside one with those arguments. Some kinds are listed only below their parent.
func (c *Client) query(arguments cty.Value, region string) cty.Value {
	query := map[string]cty.Value{}
	for _, f := range c.kind.ListQuery.Fields {
		if given := value.Get(arguments, f.Name); f.Is(kind.Required) && given.IsWhollyKnown() && given.Type().Equals(value.Type(f.Type)) {
			query[f.Name] = given
		}
	}
	if c.provider.Region != nil && region != "" {
		query[c.provider.Region.Argument] = cty.StringVal(region)
	}
	return value.Block(c.kind.ListQuery, query)
}

// A listed resource has an owner tag.
type listed struct {
	id       string
	identity []byte
}

// listTagged returns the resources by their owner tag. Beside an error, it has those that it could read.
func (c *Client) listTagged(ctx context.Context, query cty.Value) (map[string][]listed, error) {
	all := map[string][]listed{}
	add := func(s protocol.State) {
		if tag := c.tagOf(s.Value); tag != "" {
			all[tag] = append(all[tag], listed{c.names(ctx, s, "").Name, s.Identity})
		}
	}
	// Where a listing shows no tags, only a read can tell.
	var untagged [][]byte
	err := c.connection.List(ctx, c.resource, value.Type(c.kind.ListQuery), query, func(s protocol.State) bool {
		if value.Empty(value.Get(s.Value, c.provider.OwnerTags)) {
			untagged = append(untagged, s.Identity)
		}
		add(s)
		return true
	})
	for _, identity := range untagged {
		stub, unread := c.connection.Import(ctx, c.resource, "", identity)
		found, unread := c.readImported(ctx, stub, unread)
		if err == nil {
			err = unread
		}
		add(found)
	}
	return all, err
}

// listingAge is how long a listing serves. Resources that were created together share one.
const listingAge = 30 * time.Second

type listing struct {
	sync.Mutex
	started time.Time
	tagged  map[string][]listed
}

var errListing = errors.New("another resource is listing the kind")

// Twins returns the other resources that carry the recorded one's owner tag.
func (c *Client) Twins(ctx context.Context, r lifecycle.Record) ([]string, error) {
	current, err := c.current(r.State)
	if err != nil || c.kind.ListQuery == nil {
		return nil, err
	}
	query := c.query(current.Value, r.Scope.Region)
	key := c.connection.Key + query.GoString()
	stored, _ := c.listings.LoadOrStore(key, new(listing))
	l := stored.(*listing) // The map holds nothing else.
	if !l.TryLock() {
		return nil, errListing
	}
	defer l.Unlock()
	// The record has the time of the create in whole seconds.
	if now := c.connection.Clock.Now(); l.started.Before(r.Created.Add(time.Second)) || len(r.Twins) > 0 {
		tagged, err := c.listTagged(ctx, query)
		c.connection.Clock.AfterFunc(listingAge, func() { c.listings.CompareAndDelete(key, l) })
		if err != nil {
			return nil, c.explain(err)
		}
		l.started, l.tagged = now, tagged
	}
	var twins []string
	for _, one := range l.tagged[c.tagOf(current.Value)] {
		if one.id != r.Name && string(one.identity) != string(r.Identity) {
			twins = append(twins, one.id)
		}
	}
	slices.Sort(twins)
	return twins, nil
}
