package terraform

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/naming"
	"github.com/terrakind/terrakind/internal/protocol"
)

// ids builds the IDs of the resource with those arguments.
func (c *Client) ids(arguments cty.Value) naming.IDs {
	parameters, _ := value.Plain(arguments).(map[string]any)
	setup := map[string]any{"configuration": c.connection.Settings.Config, "client_metadata": c.connection.Metadata}
	return naming.IDs{Scheme: c.naming, Parameters: parameters, Setup: setup}
}

// importID returns what to import the resource with that external name by.
func (c *Client) importID(ctx context.Context, ids naming.IDs, name string) (string, error) {
	if id, ok := ids.ImportID(ctx, name); ok {
		return id, nil
	}
	needed := make([]string, len(ids.IdentifierFields))
	for i, field := range ids.IdentifierFields {
		needed[i] = value.APIPath(c.kind.Schema, field)
	}
	return "", lifecycle.Errorf(lifecycle.Refused, "cannot look up %q without the arguments that its ID is made of; set %s in spec.forProvider", name, cmp.Or(strings.Join(needed, ", "), "them"))
}

// identityParts returns the attributes that importing a resource requires, or those that it only allows, in the order of their names.
func (c *Client) identityParts(encoded []byte, required bool) []string {
	if c.kind.Identity == nil {
		return nil
	}
	identity, err := msgpack.Unmarshal(encoded, value.Type(c.kind.Identity))
	if err != nil {
		return nil
	}
	var parts []string
	for _, f := range c.kind.Identity.Fields {
		if f.Is(kind.Required) == required {
			parts = append(parts, value.Text(value.Get(identity, f.Name)))
		}
	}
	return parts
}

// identity returns the keys of a resource that goes by those IDs.
//
// An account is only as true as the server that named it. So a config with an
// endpoint of its own claims under that endpoint, and unless it is the
// cluster's, it can yield to the owners in the real account but not keep them out.
func (c *Client) identity(region string, ids ...string) lifecycle.Identity {
	var identity lifecycle.Identity
	// With no account to go by, only the same credentials are known to lead to the same place.
	account := cmp.Or(c.connection.Scope.Account, c.connection.Key)
	if c.RegionField() == "" {
		region = ""
	}
	identity.Place = lifecycle.Place{Resource: cmp.Or(c.kind.AliasOf, c.kind.Resource), Account: c.connection.Scope.Account, Region: region}
	for _, id := range ids {
		if c.provider.IDsIgnoreCase {
			id = strings.ToLower(id)
		}
		key := func(endpoint string) string {
			sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{endpoint, account, region, identity.Place.Resource, id}))
			return hex.EncodeToString(sum[:20])
		}
		endpoint := c.connection.Settings.Endpoint
		identity.Keys = append(identity.Keys, key(endpoint))
		switch {
		case endpoint == "":
		case c.connection.Shared:
			identity.Keys = append(identity.Keys, key(""))
		default:
			identity.Respected = append(identity.Respected, key(""))
		}
	}
	return identity
}

// birthmark matches the attributes that a cloud gives a resource once, and would give differently to another of the same name.
var birthmark = regexp.MustCompile(`^(unique_id|uid|uuid|guid|resource_guid|virtual_machine_id|(create|created|creation)_?(date|time|timestamp|at|date_time|on))$`)

// fingerprint tells a resource from another under the same name, if anything does. assigned is an ID that the cloud chose.
func (c *Client) fingerprint(state cty.Value, assigned string) string {
	var marks []string
	if assigned != "" {
		marks = append(marks, strings.ToLower(assigned))
	}
	// A provider's next release may add such an attribute, so one is enough, and the ID comes first.
	for i := 0; len(marks) == 0 && i < len(c.kind.Schema.Fields); i++ {
		f := &c.kind.Schema.Fields[i]
		if text := value.Text(state.GetAttr(f.Name)); text != "" && !f.Is(kind.Optional|kind.Required|kind.Sensitive) && birthmark.MatchString(f.Name) {
			if when, err := time.Parse(time.RFC3339, text); err == nil {
				text = when.UTC().Format(time.RFC3339)
			}
			marks = append(marks, text)
		}
	}
	return strings.Join(marks, "")
}

// names fills in what a resource is called and known by.
func (c *Client) names(ctx context.Context, found protocol.State, region string) lifecycle.Observation {
	ids := c.ids(found.Value)
	seen := lifecycle.Observation{
		Name:         cmp.Or(ids.Name(ctx, c.identityParts(found.Identity, true)), c.spec.Name),
		NameArgument: value.Text(value.Get(found.Value, c.kind.NameArgument)),
		ByName:       ids.ByName(ctx),
	}
	id, predicted := value.Text(value.Get(found.Value, "id")), ids.Predict(ctx)
	var known []string
	if predicted != "" {
		known = append(known, predicted)
	}
	// A name is always read back, but of several arguments that lead to one resource, an import may fill in others.
	if own := cmp.Or(id, seen.Name); predicted == "" || (!seen.ByName && id != "" && !strings.EqualFold(id, predicted)) {
		own = c.withinParent(ctx, ids, own)
		if id == "" && c.provider.Region == nil {
			// The name leaves out what is optional, such as a namespace. An account and a region would be in the key anyway.
			own = strings.Join(append([]string{own}, c.identityParts(found.Identity, false)...), ",")
		}
		known = append(known, own)
	}
	seen.Identity = c.identity(cmp.Or(c.regionOf(found.Value), region), known...)
	seen.Identity.ID = id
	assigned := id
	if c.naming.Chosen && (!seen.ByName || strings.Contains(strings.ToLower(id), strings.ToLower(seen.NameArgument))) {
		assigned = ""
	}
	seen.Fingerprint = c.fingerprint(found.Value, assigned)
	return seen
}

// withinParent makes an ID whole that is unique only below other arguments.
func (c *Client) withinParent(ctx context.Context, ids naming.IDs, id string) string {
	if whole, ok := ids.ImportID(ctx, id); ok && !c.naming.Chosen {
		return whole
	}
	return id
}

func (c *Client) regionOf(state cty.Value) string {
	if c.RegionField() == "" {
		return ""
	}
	return value.Text(value.Get(state, c.provider.Region.Argument))
}

// cloudsOwn matches the forms that clouds give to the IDs which they assign, and people do not give to names.
var cloudsOwn = regexp.MustCompile(`(?i)^([a-z]+-)+[0-9a-f]{8}[0-9a-z]*$|[0-9a-f]{8}-[0-9a-f]{4}-|^arn:|^https?://|^/|^[0-9]+$|^(?-i:[A-Z0-9]{12,})$`)

// onlyCloudAssigns reports whether no create from these arguments could give a resource that external name.
func (c *Client) onlyCloudAssigns(ctx context.Context, arguments cty.Value, name string) bool {
	ids := c.ids(arguments)
	if c.naming.Chosen {
		return ids.Whole(ctx, name) && !strings.EqualFold(ids.Predict(ctx), name) && !c.kind.Implicit
	}
	// Otherwise it can still be the name that the user wants the new resource to have.
	return c.kind.NameArgument == "" || cloudsOwn.MatchString(name) || value.Text(value.Get(arguments, c.kind.NameArgument)) != name
}
