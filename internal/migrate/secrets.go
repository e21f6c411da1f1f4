package migrate

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/convert"
)

// copiedFromAnnotation marks a Secret that this command made, with the namespace of its original.
const copiedFromAnnotation = "terrakind.io/copied-from"

// secretCopies has the namespace of the original for each copy that a run will make.
type secretCopies map[client.ObjectKey]string

// secret returns nil if there is none.
func (v *move) secret(ctx context.Context, namespace, name string) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	if err := v.migration.cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, secret); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return secret, nil
}

// checkSecrets makes sure that each Secret can have its name in our object's namespace.
func (v *move) checkSecrets(ctx context.Context, copies secretCopies) error {
	namespace := v.Object.GetNamespace()
	for _, use := range v.Secrets {
		original, err := v.secret(ctx, use.Namespace, use.Name)
		if err != nil {
			return err
		}
		// With none, ours would generate a password and send it to the cloud.
		if use.Argument != "" && (original == nil || use.Key != "" && len(original.Data[use.Key]) == 0) {
			return fmt.Errorf("the Secret %s/%s has no value for %s; restore it", use.Namespace, use.Name, use.Argument)
		}
		if use.Namespace == namespace {
			continue
		}
		key := client.ObjectKey{Namespace: namespace, Name: use.Name}
		existing, err := v.secret(ctx, namespace, use.Name)
		if err != nil {
			return err
		}
		if from, planned := copies[key]; planned && from != use.Namespace || existing != nil && !standsFor(existing, original, use) {
			return fmt.Errorf("the name of its Secret %s/%s is taken in the namespace %s; rename one, or use another namespace", use.Namespace, use.Name, namespace)
		}
		copies[key] = use.Namespace
	}
	return v.checkPasswordsSent(ctx)
}

// standsFor reports whether a Secret in our object's namespace is a copy of the original, or as good as one.
func standsFor(existing, original *corev1.Secret, use convert.SecretUse) bool {
	if existing.Annotations[copiedFromAnnotation] == use.Namespace {
		return true
	}
	return use.Argument != "" && use.Key != "" && bytes.Equal(existing.Data[use.Key], original.Data[use.Key])
}

// carryInputs gives our object's namespace the Secrets that its arguments come from.
func (v *move) carryInputs(ctx context.Context) error {
	for _, extra := range v.Extra {
		existing, err := v.secret(ctx, extra.GetNamespace(), extra.GetName())
		if err == nil && existing == nil {
			err = v.migration.cluster.Create(ctx, extra.DeepCopy())
		}
		if err != nil {
			return err
		}
	}
	for _, use := range v.Secrets {
		if use.Argument != "" {
			if err := v.copySecret(ctx, use); err != nil {
				return err
			}
		}
	}
	return nil
}

// carryConnection frees the connection Secret for ours to adopt. It is never deleted, so its readers never lack it.
func (v *move) carryConnection(ctx context.Context) error {
	for _, use := range v.Secrets {
		if err := v.copySecret(ctx, use); err != nil {
			return err
		}
	}
	if err := v.disown(ctx); err != nil {
		return err
	}
	return v.recordPasswords(ctx)
}

// copySecret copies only the keys that are used, since the namespace may have other readers than the original's.
func (v *move) copySecret(ctx context.Context, use convert.SecretUse) error {
	namespace := v.Object.GetNamespace()
	original, err := v.secret(ctx, use.Namespace, use.Name)
	if err != nil || original == nil || use.Namespace == namespace {
		return err
	}
	existing, err := v.secret(ctx, namespace, use.Name)
	switch {
	case err != nil:
		return err
	case existing != nil && !standsFor(existing, original, use):
		return fmt.Errorf("someone made the Secret %s/%s meanwhile", namespace, use.Name)
	case existing != nil && existing.Annotations[copiedFromAnnotation] == "":
		return nil
	case existing == nil:
		existing = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: use.Name}}
		meta.AddAnnotations(existing, map[string]string{copiedFromAnnotation: use.Namespace})
		// The other types demand keys that may not be copied.
		if original.Type == resource.SecretTypeConnection {
			existing.Type = original.Type
		}
	}
	if existing.Data == nil {
		existing.Data = map[string][]byte{}
	}
	changed := existing.UID == ""
	for key, value := range original.Data {
		if (use.Key == "" || key == use.Key) && !bytes.Equal(existing.Data[key], value) {
			existing.Data[key], changed = value, true
		}
	}
	if !changed {
		return nil
	}
	return v.store(ctx, existing)
}

func (v *move) store(ctx context.Context, secret *corev1.Secret) error {
	if secret.UID == "" {
		return v.migration.cluster.Create(ctx, secret)
	}
	return v.migration.cluster.Update(ctx, secret)
}

// disown keeps Kubernetes from deleting the old object's Secrets with it. upjet owns generated passwords too.
func (v *move) disown(ctx context.Context) error {
	for _, use := range v.Secrets {
		secret, err := v.secret(ctx, use.Namespace, use.Name)
		if err != nil {
			return err
		}
		isOld := func(owner metav1.OwnerReference) bool { return owner.UID == v.old.GetUID() }
		if secret == nil || !slices.ContainsFunc(secret.OwnerReferences, isOld) {
			continue
		}
		secret.OwnerReferences = slices.DeleteFunc(secret.OwnerReferences, isOld)
		if err := v.migration.cluster.Update(ctx, secret); err != nil {
			return err
		}
	}
	return nil
}
