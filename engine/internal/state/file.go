package state

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"reflect"
	"sync"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
)

// A File is the [reconcile.Records] of one object. It keeps the record in memory between reconciles.
type File struct {
	store *Store
	uid   types.UID
	owner string

	// mu is held during calls to the API server. The watch must not wait for those, so what it sees has a lock of its own.
	mu sync.Mutex
	// record is nil until it is read. stored is what the Secret held at version, which is "" if there is no Secret.
	record, stored *lifecycle.Record
	version        string
	// everStored outlasts the loss of the Secret, and moved is set until a record from another namespace is stored here.
	everStored, moved bool
	// opened is set by the first Load.
	opened bool
	// finalized is the value of finalizedAnnotation.
	finalized string

	watched struct {
		sync.Mutex
		latest  string
		deleted bool
	}
}

// Open returns the file of the object with that UID and name.
func (s *Store) Open(uid types.UID, owner string) *File {
	return &File{store: s, uid: uid, owner: owner}
}

// Untouched spares the read for an object that no provider has written to. A record is stored only after
// the finalizer, so it had none at that version, and one that has come since makes the first Save stale.
func (f *File) Untouched() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.opened && f.store.elsewhere[f.uid] == "" {
		f.opened, f.record = true, &lifecycle.Record{Key: []byte(rand.Text())}
	}
}

// Saw notes a version of the Secret, or "" for its deletion, after which the next Save writes it again from memory.
func (f *File) Saw(version string) {
	f.watched.Lock()
	defer f.watched.Unlock()
	f.watched.latest, f.watched.deleted = version, version == ""
}

// Finalized notes the version of the object that got our finalizer. It is stored with the next record.
func (f *File) Finalized(version string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.finalized = version
}

// Load returns the record.
func (f *File) Load(ctx context.Context) (lifecycle.Record, bool, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.watched.Lock()
	latest, deleted := f.watched.latest, f.watched.deleted
	f.watched.latest, f.watched.deleted = "", false
	f.watched.Unlock()

	f.opened = true
	order, err := resourceversion.CompareResourceVersion(latest, f.version)
	if latest != "" && (err != nil || order > 0) {
		f.record = nil
	}
	if deleted {
		f.stored, f.version = nil, ""
	}
	if f.record == nil {
		if err := f.read(ctx); err != nil {
			return lifecycle.Record{}, false, err
		}
	}
	return *f.record, f.everStored, nil
}

func (f *File) read(ctx context.Context) error {
	s, key := f.store, f.store.Key(f.uid)
	record, secret, err := s.readWithMetadata(ctx, key)
	version := secret.ResourceVersion
	f.version, f.stored, f.moved = version, nil, false
	f.finalized = cmp.Or(secret.Annotations[finalizedAnnotation], f.finalized)
	if version != "" {
		f.stored = new(record)
	} else if key.Namespace = s.elsewhere[f.uid]; err == nil && key.Namespace != "" {
		// Anyone can make such a Secret in a namespace of their own, so only the operator can say that it is ours.
		if record, version, err = s.read(ctx, key); version != "" && key.Namespace != s.MoveFrom {
			return lifecycle.Errorf(lifecycle.Refused, "the state is in Secret %s, and this provider keeps state in namespace %q; run it with --namespace=%s, or with --move-state-from=%[3]s to take the state over",
				key, s.Namespace, key.Namespace)
		}
		f.moved, record.Claims = version != "", nil
	}
	if err != nil {
		return err
	}
	if record.Key == nil {
		record.Key = []byte(rand.Text())
	}
	f.record, f.everStored = &record, version != ""
	return nil
}

// read returns a zero record and no version if there is no Secret.
func (s *Store) read(ctx context.Context, key types.NamespacedName) (record lifecycle.Record, version string, err error) {
	record, secret, err := s.readWithMetadata(ctx, key)
	return record, secret.ResourceVersion, err
}

func (s *Store) readWithMetadata(ctx context.Context, key types.NamespacedName) (record lifecycle.Record, none metav1.ObjectMeta, err error) {
	var secret corev1.Secret
	if err = s.Client.Get(ctx, key, &secret); kerrors.IsNotFound(err) {
		return record, none, nil
	}
	if err == nil {
		record, err = decode(secret.Data)
	}
	if err != nil {
		return record, none, fmt.Errorf("cannot read the state Secret %s: %w", key, err)
	}
	return record, secret.ObjectMeta, nil
}

// Keep has Load return a record.
func (f *File) Keep(r lifecycle.Record) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.record = &r
}

// Save writes a record, unless the Secret holds it already.
func (f *File) Save(ctx context.Context, r lifecycle.Record) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.record = &r; f.stored != nil && reflect.DeepEqual(&r, f.stored) {
		f.record = f.stored
		return nil
	}
	data, err := encode(r)
	if err != nil {
		return err
	}
	s, key := f.store, f.store.Key(f.uid)
	secret := &corev1.Secret{Type: secretType, Data: data, ObjectMeta: metav1.ObjectMeta{
		Namespace: key.Namespace, Name: key.Name, ResourceVersion: f.version, Annotations: map[string]string{ownerAnnotation: f.owner},
	}}
	if f.finalized != "" {
		secret.Annotations[finalizedAnnotation] = f.finalized
	}
	if len(r.Claims) > 0 {
		secret.Labels = map[string]string{claimsLabel: "listed"}
	}
	if f.version != "" {
		// One empty entry has the API server drop the managed fields, and track them no more.
		secret.ManagedFields = []metav1.ManagedFieldsEntry{{}}
		err = s.Client.Update(ctx, secret)
	}
	if f.version == "" || kerrors.IsNotFound(err) {
		secret.ResourceVersion, secret.ManagedFields = "", nil
		err = s.Client.Create(ctx, secret)
	}
	if kerrors.IsConflict(err) || kerrors.IsAlreadyExists(err) {
		f.record = nil
		return reconcile.ErrStale
	}
	if err != nil {
		return fmt.Errorf("cannot write the state Secret %s: %w", key, err)
	}
	f.stored, f.version, f.everStored = &r, secret.ResourceVersion, true
	if f.moved {
		f.moved = false
		return s.remove(ctx, types.NamespacedName{Namespace: s.MoveFrom, Name: key.Name})
	}
	return nil
}

// Confirm returns [reconcile.ErrStale] if another replica has stored a record since.
func (f *File) Confirm(ctx context.Context) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, version, err := f.store.read(ctx, f.store.Key(f.uid))
	if err == nil && version != "" && version != f.version {
		f.record = nil
		return reconcile.ErrStale
	}
	return err
}

// Remove deletes the Secret, and any that was to be moved here.
func (f *File) Remove(ctx context.Context) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	key := f.store.Key(f.uid)
	if f.moved {
		key.Namespace = f.store.MoveFrom
	}
	if !f.everStored {
		return nil
	}
	return f.store.remove(ctx, key)
}
