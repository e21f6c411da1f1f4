package state

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
)

const (
	claimPrefix = "terrakind-claim-"
	// claimLabel marks a Lease as a claim. Its value is the version of the claim's format.
	claimLabel  = "terrakind.io/claim"
	claimFormat = "1"
	// recordTime is how long a claim stands before its holder's record lists it.
	recordTime = time.Minute
)

// A Holder is what the cluster says of an object that a claim or a record names.
type Holder struct {
	// Manages is false if the object is gone, or only observes.
	Exists, Manages bool
	Created         time.Time
}

// Claims are the [reconcile.Claims] of one object. A claim is a Lease that is named after the resource, so only one object can make it.
type Claims struct {
	store *Store
	uid   types.UID
	owner string
	// created is when the object was made.
	created time.Time
	// First is set if the object has asked for no claim yet. Nearly all are then free, so it writes without reading.
	First bool
}

// Claims returns those of the object with that UID and name.
func (s *Store) Claims(uid types.UID, owner string, created time.Time) Claims {
	return Claims{store: s, uid: uid, owner: owner, created: created}
}

func (s *Store) claimKey(key string) types.NamespacedName {
	return types.NamespacedName{Namespace: s.Namespace, Name: claimPrefix + key}
}

// Take returns nil if the resource is now this object's, and otherwise its owner.
func (c Claims) Take(ctx context.Context, id lifecycle.Identity) (*lifecycle.Owner, error) {
	if owner, err := c.Owner(ctx, lifecycle.Identity{Respected: id.Respected, Place: id.Place, ID: id.ID}); owner != nil || err != nil {
		return owner, err
	}
	for i, key := range id.Keys {
		if owner, err := c.take(ctx, key); owner != nil || err != nil {
			// Two objects that each hold a part would keep each other out.
			return owner, first(err, c.Release(ctx, id.Keys[:i]))
		}
	}
	return nil, nil
}

func first(a, b error) error {
	if a != nil {
		return a
	}
	return b
}

func (c Claims) take(ctx context.Context, key string) (*lifecycle.Owner, error) {
	s, name := c.store, c.store.claimKey(key)
	ours := &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: name.Namespace, Name: name.Name,
			Labels: map[string]string{claimLabel: claimFormat}, Annotations: map[string]string{ownerAnnotation: c.owner},
		},
		Spec: coordinationv1.LeaseSpec{HolderIdentity: new(string(c.uid)), AcquireTime: new(metav1.NewMicroTime(s.Clock.Now()))},
	}
	if c.First && s.Client.Create(ctx, ours.DeepCopy()) == nil {
		return nil, nil
	}
	lease, err := s.lease(ctx, key)
	if err != nil {
		return nil, err
	}
	if holderOf(lease) == c.uid {
		// One that has lapsed, or is about to, is written anew, since a rival may be taking it at this moment.
		if lasts, err := c.lasts(ctx, key, lease); lasts || err != nil {
			return nil, err
		}
	} else if lease != nil {
		if owner, err := c.ownerOf(ctx, lease); owner != nil || err != nil {
			return owner, err
		}
	}
	if lease == nil {
		err = s.Client.Create(ctx, ours)
	} else {
		ours.ResourceVersion = lease.ResourceVersion
		err = s.Client.Update(ctx, ours)
	}
	if kerrors.IsAlreadyExists(err) || kerrors.IsConflict(err) {
		return nil, reconcile.ErrStale
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write the claim %s: %w", name, err)
	}
	return nil, nil
}

// lasts reports whether a claim of ours will still stand when the next record has been stored.
func (c Claims) lasts(ctx context.Context, key string, lease *coordinationv1.Lease) (bool, error) {
	s := c.store
	if acquired := lease.Spec.AcquireTime; acquired != nil && s.Clock.Since(acquired.Time) < recordTime/2 {
		return true, nil
	}
	record, _, err := s.read(ctx, s.Key(c.uid))
	return slices.Contains(record.Claims, key), err
}

// lease returns nil if nobody has the claim.
func (s *Store) lease(ctx context.Context, key string) (*coordinationv1.Lease, error) {
	var lease coordinationv1.Lease
	if err := s.Client.Get(ctx, s.claimKey(key), &lease); kerrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the claim %s: %w", s.claimKey(key), err)
	}
	return &lease, nil
}

func holderOf(lease *coordinationv1.Lease) types.UID {
	if lease == nil || lease.Spec.HolderIdentity == nil {
		return ""
	}
	return types.UID(*lease.Spec.HolderIdentity)
}

// Owner returns the other object that owns the resource, if any.
func (c Claims) Owner(ctx context.Context, id lifecycle.Identity) (*lifecycle.Owner, error) {
	for _, key := range slices.Concat(id.Keys, id.Respected) {
		lease, err := c.store.lease(ctx, key)
		if err != nil {
			return nil, err
		}
		if lease == nil || holderOf(lease) == c.uid {
			continue
		}
		if owner, err := c.ownerOf(ctx, lease); owner != nil || err != nil {
			return owner, err
		}
	}
	return c.unclaimedOwner(ctx, id)
}

// ownerOf returns nil for a claim that its holder has left behind, as when it was restored under a new UID.
// One that now only observes keeps a claim until its record drops it, or it would manage again with a claim that another has taken.
func (c Claims) ownerOf(ctx context.Context, lease *coordinationv1.Lease) (*lifecycle.Owner, error) {
	s, uid, name := c.store, holderOf(lease), lease.Annotations[ownerAnnotation]
	holder, err := s.Inspect(ctx, name, uid)
	if err != nil || !holder.Exists {
		return nil, err
	}
	record, version, err := s.read(ctx, s.Key(uid))
	listed := slices.Contains(record.Claims, strings.TrimPrefix(lease.Name, claimPrefix))
	young := lease.Spec.AcquireTime != nil && s.Clock.Since(lease.Spec.AcquireTime.Time) < recordTime
	if err == nil && !listed && (!holder.Manages || (version != "" && !young)) {
		return nil, nil
	}
	// A holder whose record is lost or damaged keeps its resource.
	owner := c.describe(name, listed && record.Exists())
	owner.Fingerprint = record.Fingerprint
	return owner, nil
}

// describe names an owner only to its own namespace.
func (c Claims) describe(owner string, hasResource bool) *lifecycle.Owner {
	theirKind, theirs := SplitOwner(owner)
	if _, ours := SplitOwner(c.owner); ours.Namespace != theirs.Namespace {
		return &lifecycle.Owner{HasResource: hasResource}
	}
	kind, _, _ := strings.Cut(theirKind, ".")
	return &lifecycle.Owner{Name: fmt.Sprintf("%s %q", kind, theirs.Name), HasResource: hasResource}
}

// SplitOwner returns the kind.group and the name of the object that a record or claim belongs to.
func SplitOwner(owner string) (kind string, name types.NamespacedName) {
	kind, rest, _ := strings.Cut(owner, " ")
	name.Namespace, name.Name, _ = strings.Cut(rest, "/")
	return kind, name
}

// Release gives up those of the claims that are this object's.
func (c Claims) Release(ctx context.Context, keys []string) error {
	for _, key := range keys {
		lease, err := c.store.lease(ctx, key)
		if err == nil && holderOf(lease) == c.uid {
			err = c.store.deleteLease(ctx, lease)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) deleteLease(ctx context.Context, lease *coordinationv1.Lease) error {
	err := s.Client.Delete(ctx, lease, client.Preconditions{ResourceVersion: &lease.ResourceVersion})
	if client.IgnoreNotFound(err) != nil && !kerrors.IsConflict(err) {
		return fmt.Errorf("cannot delete the claim %s: %w", lease.Name, err)
	}
	return nil
}
