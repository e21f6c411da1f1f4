package report

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/watch"
)

// resourceAnnotation has the external name of the resource that a Secret is about. It still says so when an orphaning or a backup has left the Secret with no owner.
const resourceAnnotation = "terrakind.io/published-for"

// Secrets are the [reconcile.Secrets] of one object.
type Secrets struct {
	Object *object.Object
	Store  watch.SecretStore
	// ExtraType is that of the kind's extra Secret.
	ExtraType corev1.SecretType
	// Details returns the connection Secret's keys that follow from a record alone.
	Details func(lifecycle.Record) map[string][]byte
}

// A target is one of the two Secrets. Its name is empty if the spec does not ask for it.
type target struct {
	name       string
	secretType corev1.SecretType
}

func (s Secrets) targets() (connection, extra target) {
	connection.name, extra.name = s.Object.SecretNames()
	connection.secretType, extra.secretType = resource.SecretTypeConnection, s.ExtraType
	return connection, extra
}

func (s Secrets) get(ctx context.Context, t target) (*corev1.Secret, error) {
	if t.name == "" {
		return nil, nil
	}
	return s.Store.Get(ctx, types.NamespacedName{Namespace: s.Object.GetNamespace(), Name: t.name})
}

// ours reports whether a Secret is this object's, or was that of the one which it was restored from or took over from.
func (s Secrets) ours(secret *corev1.Secret, t target, r lifecycle.Record) bool {
	about, marked := secret.Annotations[resourceAnnotation]
	if owner := metav1.GetControllerOfNoCopy(secret); owner != nil {
		restored := owner.Kind == s.Object.GVK.Kind && owner.Name == s.Object.GetName() && owner.APIVersion == s.Object.GVK.GroupVersion().String()
		return owner.UID == s.Object.GetUID() || (restored && (!marked || about == r.Name))
	}
	if marked {
		return about == r.Name && secret.Type == t.secretType
	}
	// As in Crossplane, a connection Secret that nobody controls is there to be taken.
	return t.secretType == resource.SecretTypeConnection && secret.Type == t.secretType
}

// predates reports whether a Secret was published for an earlier resource than the one that the record has made.
func (s Secrets) predates(secret *corev1.Secret, r lifecycle.Record) bool {
	_, marked := secret.Annotations[resourceAnnotation]
	return marked && r.Made() && !metav1.IsControlledBy(secret, s.Object)
}

func (s Secrets) data(ctx context.Context, t target, r lifecycle.Record) (map[string][]byte, error) {
	secret, err := s.get(ctx, t)
	if secret == nil || !s.ours(secret, t, r) || s.predates(secret, r) {
		return nil, err
	}
	return secret.Data, nil
}

// Connection returns what the connection Secret holds, if it is this resource's.
func (s Secrets) Connection(ctx context.Context, r lifecycle.Record) (map[string][]byte, error) {
	connection, _ := s.targets()
	return s.data(ctx, connection, r)
}

// Extra is Connection for the extra Secret.
func (s Secrets) Extra(ctx context.Context, r lifecycle.Record) (map[string][]byte, error) {
	_, extra := s.targets()
	return s.data(ctx, extra, r)
}

// Publish brings both Secrets up to date.
func (s Secrets) Publish(ctx context.Context, r lifecycle.Record, details reconcile.Details, confirm func() error) error {
	connection, extra := s.targets()
	err := s.put(ctx, connection, r, details.Connection, confirm, true)
	if details.NoExtra {
		return errors.Join(err, s.delete(ctx, extra))
	}
	return errors.Join(err, s.put(ctx, extra, r, details.Extra, confirm, true))
}

// put makes no empty Secret, with which a pod would start and fail instead of waiting.
func (s Secrets) put(ctx context.Context, t target, r lifecycle.Record, changes map[string][]byte, confirm func() error, owned bool) error {
	was, err := s.get(ctx, t)
	if err != nil || t.name == "" {
		return err
	}
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Object.GetNamespace(), Name: t.name}, Type: t.secretType}
	if was != nil {
		secret = was.DeepCopy()
	}
	data := map[string][]byte{}
	if !owned || !s.predates(secret, r) {
		maps.Copy(data, secret.Data)
	}
	maps.Copy(data, changes)
	maps.DeleteFunc(data, func(key string, _ []byte) bool { withdrawn, named := changes[key]; return named && withdrawn == nil })
	same := maps.EqualFunc(data, secret.Data, bytes.Equal)
	switch {
	case was == nil && len(data) == 0, was != nil && same && metav1.IsControlledBy(was, s.Object) == owned && (owned || !s.ours(was, t, r) || was.Annotations[resourceAnnotation] == r.Name):
		return nil
	case was != nil && !s.ours(was, t, r) && (!same || len(changes) == 0 || metav1.GetControllerOfNoCopy(was) != nil):
		return lifecycle.Errorf(lifecycle.Refused, "Secret %q belongs to something else, and is not overwritten; name another in the spec, or delete it", t.name)
	case was != nil && !same:
		if err := confirm(); err != nil {
			return err
		}
	}
	secret.Data = data
	secret.OwnerReferences = slices.DeleteFunc(secret.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.Controller != nil && *owner.Controller })
	if owned {
		meta.AddOwnerReference(secret, meta.AsController(meta.TypedReferenceTo(s.Object, s.Object.GVK)))
	}
	meta.AddAnnotations(secret, map[string]string{resourceAnnotation: r.Name})
	return s.Store.Put(ctx, secret)
}

// Unpublish deletes the Secrets that the object controls.
func (s Secrets) Unpublish(ctx context.Context) error {
	connection, extra := s.targets()
	return errors.Join(s.delete(ctx, connection), s.delete(ctx, extra))
}

func (s Secrets) delete(ctx context.Context, t target) error {
	secret, err := s.get(ctx, t)
	if secret == nil || !metav1.IsControlledBy(secret, s.Object) {
		return err
	}
	return s.Store.Delete(ctx, secret)
}

// Leave takes the Secrets out of the garbage collector's reach, since they may be the only copy of a password.
// After a deletion in the foreground the connection Secret has gone already, and is written again.
func (s Secrets) Leave(ctx context.Context, r lifecycle.Record) error {
	connection, extra := s.targets()
	confirmed := func() error { return nil }
	for t, details := range map[target]map[string][]byte{connection: s.Details(r), extra: nil} {
		err := s.put(ctx, t, r, details, confirmed, false)
		// Nothing can be left in a namespace that is being deleted, or in another's Secret.
		if err != nil && !kerrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) && lifecycle.AsError(err).Class != lifecycle.Refused {
			return err
		}
	}
	return nil
}
