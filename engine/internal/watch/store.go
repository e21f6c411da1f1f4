package watch

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
)

// A SecretStore is one resource's way to Secrets.
type SecretStore interface {
	// Get returns a Secret that the caller must not change, or nil if there is none.
	Get(context.Context, types.NamespacedName) (*corev1.Secret, error)
	// Put creates a Secret, or changes the version that was read.
	Put(context.Context, *corev1.Secret) error
	Delete(context.Context, *corev1.Secret) error
}

// SecretValue waits for a Secret that lacks the key, as it does for one that is missing.
func SecretValue(ctx context.Context, store SecretStore, name types.NamespacedName, key string) ([]byte, error) {
	secret, err := store.Get(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("cannot read Secret %q: %w", name, err)
	}
	if secret == nil {
		return nil, lifecycle.WaitingFor("Secret %q to exist, with key %q", name, key)
	}
	data, ok := secret.Data[key]
	if !ok {
		return nil, lifecycle.WaitingFor("Secret %q to have key %q", name, key)
	}
	return data, nil
}

// SecretKey names a Secret in an Index.
func SecretKey(name types.NamespacedName) Key { return Key{Kind: "Secret", NamespacedName: name} }

// ClusterSecrets is a SecretStore that has its reader woken when what it read changes.
type ClusterSecrets struct {
	Secrets *Secrets
	Client  client.Client
	Index   *Index
	Reader  Reader
}

// Get returns a Secret or nil.
func (s ClusterSecrets) Get(ctx context.Context, name types.NamespacedName) (*corev1.Secret, error) {
	s.Index.Note(s.Reader, SecretKey(name))
	return s.Secrets.Get(ctx, name)
}

// Put writes a Secret, and wakes its other readers, since the watch will not.
func (s ClusterSecrets) Put(ctx context.Context, secret *corev1.Secret) (err error) {
	name := client.ObjectKeyFromObject(secret)
	if secret.ResourceVersion == "" {
		err = s.Client.Create(ctx, secret)
	} else {
		err = s.Client.Update(ctx, secret)
	}
	if kerrors.IsConflict(err) || kerrors.IsAlreadyExists(err) || (kerrors.IsNotFound(err) && secret.ResourceVersion != "") {
		s.Secrets.Forget(name)
		return reconcile.ErrStale
	}
	if err != nil {
		return fmt.Errorf("cannot write Secret %q: %w", name.Name, err)
	}
	s.Secrets.Wrote(secret)
	s.Index.ChangedBy(s.Reader, SecretKey(name))
	return nil
}

// Delete removes the version of a Secret that was read.
func (s ClusterSecrets) Delete(ctx context.Context, secret *corev1.Secret) error {
	name := client.ObjectKeyFromObject(secret)
	err := s.Client.Delete(ctx, secret.DeepCopy(), client.Preconditions{ResourceVersion: &secret.ResourceVersion})
	s.Secrets.Forget(name)
	s.Index.ChangedBy(s.Reader, SecretKey(name))
	if kerrors.IsConflict(err) {
		return reconcile.ErrStale
	}
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("cannot delete Secret %q: %w", name.Name, err)
	}
	return nil
}
