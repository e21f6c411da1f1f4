package state

import (
	"context"
	"errors"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

// A Stray is a record whose object has gone without us, as when its finalizer was removed by hand.
type Stray struct {
	Owner string
	UID   types.UID
	// Finalized is the version of the object that got our finalizer, if that is known.
	Finalized string
}

// A Filter says whether an object is this process's to look up, and not known to exist.
type Filter func(owner string, uid types.UID) bool

func (s *Store) gone(ctx context.Context, filter Filter, owner string, uid types.UID) (bool, error) {
	if !filter(owner, uid) {
		return false, nil
	}
	holder, err := s.Inspect(ctx, owner, uid)
	return err == nil && !holder.Exists, err
}

// Strays returns those among the records that were first stored since then. Beside an error, it has those that it is sure of.
func (s *Store) Strays(ctx context.Context, since time.Time, filter Filter) ([]Stray, error) {
	var strays []Stray
	secrets, err := s.list(ctx, s.Namespace)
	errs := []error{err}
	for _, secret := range secrets {
		if secret.CreationTimestamp.Time.Before(since) {
			continue
		}
		stray := Stray{secret.Annotations[ownerAnnotation], s.UID(client.ObjectKeyFromObject(&secret)), secret.Annotations[finalizedAnnotation]}
		gone, err := s.gone(ctx, filter, stray.Owner, stray.UID)
		if errs = append(errs, err); gone {
			strays = append(strays, stray)
		}
	}
	return strays, errors.Join(errs...)
}

// Discard removes a stray record. It describes what the record leaves in the cloud, or returns "".
func (s *Store) Discard(ctx context.Context, stray Stray) (left string, err error) {
	record, _, _ := s.read(ctx, s.Key(stray.UID)) // One that cannot be read goes too.
	switch {
	case record.Operation != nil && record.Operation.Action == lifecycle.Delete:
		// The end of a delete is not stored, so this is what a kill leaves just after the finalizer was removed.
	case record.Exists() && !record.Deleted:
		left = "its resource " + record.Name
	case record.Intent != nil:
		left = "whatever its create made at " + record.Intent.Started.Format(time.RFC3339)
	}
	return left, s.remove(ctx, s.Key(stray.UID))
}

// DiscardClaims removes the claims of objects that have gone.
func (s *Store) DiscardClaims(ctx context.Context, filter Filter) error {
	var leases coordinationv1.LeaseList
	errs := []error{s.Client.List(ctx, &leases, client.InNamespace(s.Namespace), client.HasLabels{claimLabel})}
	for i := range leases.Items {
		lease := &leases.Items[i]
		gone, err := s.gone(ctx, filter, lease.Annotations[ownerAnnotation], holderOf(lease))
		if gone {
			err = s.deleteLease(ctx, lease)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
