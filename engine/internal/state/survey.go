package state

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

// A resourceID is as much of a resource's identity as every record has.
type resourceID struct{ resource, id string }

// An unclaimed record has a resource, and lists no claim.
type unclaimed struct {
	uid   types.UID
	owner string
	scope lifecycle.Scope
}

// surveyPage bounds how many records are in memory at a time.
const surveyPage = 500

// Survey finds the records that are in another namespace, and those that have no claims yet. It must run before the
// first reconcile. resourceOf returns the Terraform type of a kind.group, or "" for another provider's.
func (s *Store) Survey(ctx context.Context, resourceOf func(kind string) string) error {
	all, err := s.list(ctx, "")
	s.elsewhere, s.unclaimed = map[types.UID]string{}, map[resourceID][]unclaimed{}
	for _, secret := range all {
		uid := types.UID(strings.TrimPrefix(secret.Name, namePrefix))
		if secret.Namespace != s.Namespace && (s.elsewhere[uid] == "" || secret.Namespace == s.MoveFrom) {
			s.elsewhere[uid] = secret.Namespace
		}
	}
	if err != nil {
		return err
	}
	noClaims, err := labels.Parse("!" + claimsLabel)
	for page := ""; err == nil; {
		var secrets corev1.SecretList
		err = s.Client.List(ctx, &secrets, client.InNamespace(s.Namespace), client.MatchingFields{"type": secretType},
			client.MatchingLabelsSelector{Selector: noClaims}, client.Limit(surveyPage), client.Continue(page))
		for _, secret := range secrets.Items {
			s.noteUnclaimed(secret, resourceOf)
		}
		if page = secrets.Continue; err == nil && page == "" {
			return nil
		}
	}
	return fmt.Errorf("cannot list the state Secrets: %w", err)
}

func (s *Store) noteUnclaimed(secret corev1.Secret, resourceOf func(kind string) string) {
	owner := secret.Annotations[ownerAnnotation]
	kind, _ := SplitOwner(owner)
	var attributes struct {
		ID string `json:"id"`
	}
	record, err := decode(secret.Data)
	if err != nil || !record.Exists() || json.Unmarshal(record.Attributes, &attributes) != nil || attributes.ID == "" {
		return
	}
	if id := (resourceID{resourceOf(kind), attributes.ID}); id.resource != "" {
		s.unclaimed[id] = append(s.unclaimed[id], unclaimed{s.UID(client.ObjectKeyFromObject(&secret)), owner, record.Scope})
	}
}

// unclaimedOwner keeps a resource for an object that had it before there were claims, until that has made its own.
// Of several such, the oldest keeps it.
func (c Claims) unclaimedOwner(ctx context.Context, id lifecycle.Identity) (*lifecycle.Owner, error) {
	s := c.store
	others := s.unclaimed[resourceID{id.Place.Resource, id.ID}]
	inherited := slices.ContainsFunc(others, func(u unclaimed) bool { return u.uid == c.uid })
	for _, other := range others {
		if other.uid == c.uid || (other.scope.Account != "" && other.scope.Account != id.Place.Account) || (id.Place.Region != "" && other.scope.Region != id.Place.Region) {
			continue
		}
		holder, err := s.Inspect(ctx, other.owner, other.uid)
		if err != nil {
			return nil, err
		}
		if older := holder.Created.Before(c.created) || (holder.Created.Equal(c.created) && other.uid < c.uid); !holder.Manages || (inherited && !older) {
			continue
		}
		record, _, err := s.read(ctx, s.Key(other.uid))
		if err != nil || (record.Exists() && len(record.Claims) == 0) {
			return c.describe(other.owner, true), err
		}
	}
	return nil, nil
}
