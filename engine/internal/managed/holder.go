package managed

import (
	"cmp"
	"context"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/state"
)

// ClaimedAs returns the Terraform type under which the kind's resources are claimed, or "" if there is no such kind.
func (k *Kind) ClaimedAs() string {
	if k == nil {
		return ""
	}
	table, err := k.Table()
	if err != nil {
		return k.Resource
	}
	return cmp.Or(table.AliasOf, k.Resource)
}

// Inspect looks up the object that a record or claim belongs to. It may be in another shard, so it asks the API server.
func Inspect(ctx context.Context, live client.Reader, kinds map[string]*Kind, owner string, uid types.UID) (state.Holder, error) {
	groupKind, name := state.SplitOwner(owner)
	k := kinds[groupKind]
	if k == nil {
		// Another package of this provider has that kind, and knows better.
		return state.Holder{Exists: true, Manages: true}, nil
	}
	var found unstructured.Unstructured
	found.SetGroupVersionKind(k.GVK)
	if err := live.Get(ctx, name, &found); apimeta.IsNoMatchError(err) {
		return state.Holder{}, nil
	} else if err != nil || found.GetUID() != uid {
		return state.Holder{}, client.IgnoreNotFound(err)
	}
	var policies xpv2.ManagementPolicies
	_ = fieldpath.Pave(found.Object).GetValueInto("spec.managementPolicies", &policies) // With none it is paused.
	// One that is paused keeps what it has.
	return state.Holder{Exists: true, Manages: len(policies) == 0 || object.PolicyOf(policies).Manages(), Created: found.GetCreationTimestamp().Time}, nil
}
