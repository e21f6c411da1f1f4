package migrate

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator"
)

// A cloud does not return passwords, so our providers send one to a resource that
// they adopt, unless its connection Secret shows that the cloud has it. The old
// provider has sent them all, and this file puts that on record.

// passwords returns the Secret references in a block of arguments, by the key under which a connection Secret has their values.
func passwords(t *generator.APIType, block any, prefix string, found map[string]kind.SecretKeyRef) map[string]kind.SecretKeyRef {
	arguments, _ := block.(map[string]any)
	for _, f := range t.Fields {
		value, path := arguments[f.SpecName()], prefix+strings.TrimSuffix(f.Name, "_wo")
		switch nested := f.Nested(); {
		case value == nil:
		case f.Is(kind.Sensitive) && f.Type.Shape == kind.ShapeString:
			ref, _ := value.(map[string]any)
			found[path] = kind.SecretKeyRef{Name: fmt.Sprint(ref["name"]), Key: fmt.Sprint(ref["key"])}
		case nested == nil:
		case f.Is(kind.Single):
			passwords(nested, value, path+".0.", found)
		case f.Type.IsList():
			items, _ := value.([]any)
			for i, item := range items {
				passwords(nested, item, path+"."+strconv.Itoa(i)+".", found)
			}
		case f.Type == nested:
			passwords(nested, value, path+".", found)
		}
	}
	return found
}

func (v *move) passwords() map[string]kind.SecretKeyRef {
	spec, _ := v.Object.Object["spec"].(map[string]any)
	return passwords(v.Kind.APIType(), spec["forProvider"], "attribute.", map[string]kind.SecretKeyRef{})
}

// interimSecret names the connection Secret that a resource with passwords has
// during its move, if it has none of its own. Otherwise it is empty.
func (v *move) interimSecret() string {
	if text(v.Object, "spec", "writeConnectionSecretToRef", "name") != "" || len(v.passwords()) == 0 {
		return ""
	}
	return string(v.found.GetUID()) + "-moving"
}

// checkPasswordsSent finds a password that has changed in its Secret, and not yet in the cloud.
func (v *move) checkPasswordsSent(ctx context.Context) error {
	originals := map[string]*corev1.Secret{}
	for _, use := range v.Secrets {
		secret, err := v.secret(ctx, use.Namespace, use.Name)
		if err != nil {
			return err
		}
		originals[use.Name] = secret
	}
	connection := originals[text(v.Object, "spec", "writeConnectionSecretToRef", "name")]
	for key, ref := range v.passwords() {
		if given := originals[ref.Name]; connection != nil && given != nil && len(connection.Data[key]) > 0 && !bytes.Equal(connection.Data[key], given.Data[ref.Key]) {
			return fmt.Errorf("%s of its connection Secret is not the value in the Secret %s; wait for the old provider to send that", key, ref.Name)
		}
	}
	return nil
}

// recordPasswords adds to the connection Secret those that it lacks.
func (v *move) recordPasswords(ctx context.Context) error {
	namespace, name := v.Object.GetNamespace(), cmp.Or(v.interimSecret(), text(v.Object, "spec", "writeConnectionSecretToRef", "name"))
	if len(v.passwords()) == 0 {
		return nil
	}
	connection, err := v.secret(ctx, namespace, name)
	if err != nil {
		return err
	}
	if connection == nil {
		connection = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Type: resource.SecretTypeConnection}
	}
	if connection.Data == nil {
		connection.Data = map[string][]byte{}
	}
	changed := false
	for key, ref := range v.passwords() {
		given, err := v.secret(ctx, namespace, ref.Name)
		if err != nil {
			return err
		}
		if given != nil && len(connection.Data[key]) == 0 {
			connection.Data[key], changed = given.Data[ref.Key], true
		}
	}
	if !changed {
		return nil
	}
	return v.store(ctx, connection)
}

func (v *move) deleteInterimSecret(ctx context.Context) error {
	name := v.interimSecret()
	if name == "" {
		return nil
	}
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: v.Object.GetNamespace(), Name: name}}
	return client.IgnoreNotFound(v.migration.cluster.Delete(ctx, secret))
}
