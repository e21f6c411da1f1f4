package preview

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/zclconf/go-cty/cty"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/internal/connect"
	"github.com/terrakind/terrakind/engine/internal/inputs"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/terraform"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/internal/preview"
)

// A discoverer answers terrakind discover. It makes only list, import and read calls.
type discoverer struct {
	*planner
	preview.Discovery
	config connect.Config
	// found has the resources of each type so far, for the types that are listed below them.
	found map[string][]cty.Value
}

func (p *planner) discover(ctx context.Context, request preview.Discovery) ([]preview.Listing, error) {
	config, err := connect.ReadConfig(ctx, p.live, p.connector.Generated.GroupVersion, connect.Key(request.ConfigKind, request.Namespace, request.ConfigName))
	if err != nil && lifecycle.AsError(err).Class == lifecycle.Waiting {
		err = fmt.Errorf("there is no %s called %q; choose one with --provider-config, and give --namespaced for a ProviderConfig", request.ConfigKind, request.ConfigName)
	}
	if err != nil {
		return nil, err
	}
	d := discoverer{planner: p, Discovery: request, config: config, found: map[string][]cty.Value{}}
	var listings []preview.Listing
	for _, query := range request.Queries {
		listing, err := d.list(ctx, query)
		if err != nil {
			return nil, err
		}
		listings = append(listings, listing)
	}
	return listings, nil
}

// open fails for what would be the same for every type, such as bad credentials.
func (d *discoverer) open(ctx context.Context, resource string) (*terraform.Client, error) {
	k := d.kinds[resource]
	if k == nil {
		return nil, fmt.Errorf("it has no kind for %s; use terrakind and the provider from one release", resource)
	}
	if err := d.activate(k); err != nil {
		return nil, err
	}
	if err := d.config.Allows(d.Namespace, k.Schema()); err != nil {
		return nil, err
	}
	connection, err := d.connector.Connect(ctx, connect.Request{
		Config: d.config, Namespace: d.Namespace, Region: d.Region, Resource: resource, Secrets: clusterSecrets{d.live},
		Signals: connect.Signals{Throttled: func() {}, Succeeded: func() {}, Crashed: func() {}},
	})
	if err != nil {
		return nil, err
	}
	if connection.Scope.Region == "" && k.Type.RegionField() != "" {
		connection.Release()
		return nil, fmt.Errorf("%s has no default region; give --region", d.config)
	}
	spec := inputs.Spec{ForProvider: value.Null(k.Schema().Schema), InitProvider: value.Null(k.Schema().Schema), Secrets: func() []string { return nil }}
	return k.Type.Open(ctx, lifecycle.Facts{}, connection, spec, nil, new(terraform.Memory), k.Type.NewCodec()), nil
}

func (d *discoverer) list(ctx context.Context, query preview.Query) (preview.Listing, error) {
	listing := preview.Listing{Resource: query.Resource}
	cloud, err := d.open(ctx, query.Resource)
	if err != nil {
		return listing, err
	}
	defer cloud.Close()
	parents := d.found[query.Parent]
	if query.Parent == "" {
		parents = []cty.Value{cty.EmptyObjectVal}
	}
	claims := &parts{Claims: d.states.Claims("", "", time.Time{})}
	seen := map[string]bool{}
	for at, parent := range parents {
		arguments := map[string]cty.Value{}
		for argument, attribute := range query.Arguments {
			arguments[argument] = value.Get(parent, attribute)
		}
		all, errs := cloud.Inventory(ctx, cty.ObjectVal(arguments))
		for _, err := range errs {
			listing.Errors = append(listing.Errors, err.Error())
		}
		for _, one := range all {
			// What joins two resources can be listed below each.
			key := fmt.Sprint(one.Seen.Identity.Keys, string(one.Identity))
			if seen[key] {
				continue
			}
			owner, err := claims.Owner(ctx, one.Seen.Identity)
			if err != nil {
				return listing, err
			}
			seen[key], d.found[query.Resource] = true, append(d.found[query.Resource], one.Value)
			listing.Found = append(listing.Found, preview.Found{
				ExternalName: one.Seen.Name, Parent: at, Claimed: owner != nil, Marked: one.Marked, Attributes: one.Attributes, Identity: one.Identity,
			})
		}
	}
	return listing, ctx.Err()
}

// clusterSecrets reads a ProviderConfig's credentials.
type clusterSecrets struct{ live client.Reader }

var errReadOnly = errors.New("a discovery writes no Secret")

func (s clusterSecrets) Get(ctx context.Context, name types.NamespacedName) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	if err := s.live.Get(ctx, name, secret); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return secret, nil
}

func (clusterSecrets) Put(context.Context, *corev1.Secret) error    { return errReadOnly }
func (clusterSecrets) Delete(context.Context, *corev1.Secret) error { return errReadOnly }
