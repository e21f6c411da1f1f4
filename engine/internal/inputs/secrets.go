package inputs

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/internal/watch"
	"github.com/terrakind/terrakind/engine/kind"
)

// secrets reads sensitive arguments from the Secrets of the resource's own namespace.
type secrets struct {
	kind   *kind.Kind
	object *object.Object
	store  watch.SecretStore
	// missing has the passwords that are to be generated.
	missing []password

	// texts are all that were read. An operation asks for them while the reconcile goes on.
	mu    sync.Mutex
	texts []string
}

// A password is a key of a Secret that a field asks to have generated.
type password struct {
	field *kind.Field
	ref   kind.SecretKeyRef
}

func (p password) describe() string { return fmt.Sprintf("key %q of Secret %q", p.ref.Key, p.ref.Name) }

func newSecrets(k *kind.Kind, o *object.Object, store watch.SecretStore) *secrets {
	return &secrets{kind: k, object: o, store: store}
}

func (s *secrets) read() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.texts)
}

func (s *secrets) local(name string) types.NamespacedName {
	return types.NamespacedName{Namespace: s.object.GetNamespace(), Name: name}
}

// value is unknown if a password in it is still to be generated.
func (s *secrets) value(ctx context.Context, f *kind.Field, raw any, where string) (cty.Value, error) {
	missing := len(s.missing)
	input, err := s.decode(ctx, f, raw, where)
	if err != nil {
		return cty.NilVal, err
	}
	if len(s.missing) > missing {
		return value.UnknownSecrets(f, raw, where)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.texts = append(s.texts, value.Texts(input)...)
	return input, nil
}

func (s *secrets) decode(ctx context.Context, f *kind.Field, raw any, where string) (cty.Value, error) {
	ofStrings := f.Type.Elem != nil && f.Type.Elem.Shape == kind.ShapeString
	if ofStrings && f.Type.Shape != kind.ShapeMap {
		return s.list(ctx, f, raw, where)
	}
	var ref kind.SecretKeyRef
	if err := value.Recode(raw, &ref); err != nil {
		return cty.NilVal, fmt.Errorf("%s: %w", where, err)
	}
	if ofStrings {
		return s.whole(ctx, f, ref.Name, where)
	}
	if f == s.kind.Schema.Field(s.kind.GeneratedPassword) && s.object.Section(ForProvider)["autoGeneratePassword"] == true {
		ref.Generate = true
	}
	ref.Generate = ref.Generate && f.Type.Shape == kind.ShapeString
	text, err := s.text(ctx, f, ref, where)
	if err != nil || f.Type.Shape == kind.ShapeString {
		return cty.StringVal(text), err
	}
	return value.FromJSON(f.Type, []byte(text), password{ref: ref}.describe())
}

func (s *secrets) list(ctx context.Context, f *kind.Field, raw any, where string) (cty.Value, error) {
	var refs []kind.SecretKeyRef
	if err := value.Recode(raw, &refs); err != nil {
		return cty.NilVal, fmt.Errorf("%s: %w", where, err)
	}
	texts := make([]string, len(refs))
	for i, ref := range refs {
		var err error
		if texts[i], err = s.text(ctx, f, ref, where); err != nil {
			return cty.NilVal, err
		}
	}
	return value.FromGo(f.Type, texts, where)
}

func (s *secrets) whole(ctx context.Context, f *kind.Field, name, where string) (cty.Value, error) {
	secret, err := s.store.Get(ctx, s.local(name))
	if err != nil {
		return cty.NilVal, err
	}
	if secret == nil {
		return cty.NilVal, lifecycle.WaitingFor("Secret %q, for %s", name, where)
	}
	texts := make(map[string]string, len(secret.Data))
	for key, data := range secret.Data {
		if texts[key], err = asText(data, kind.SecretKeyRef{Name: name, Key: key}); err != nil {
			return cty.NilVal, err
		}
	}
	return value.FromGo(f.Type, texts, where)
}

func (s *secrets) text(ctx context.Context, f *kind.Field, ref kind.SecretKeyRef, where string) (string, error) {
	data, err := watch.SecretValue(ctx, s.store, s.local(ref.Name), ref.Key)
	waiting := err != nil && lifecycle.AsError(err).Class == lifecycle.Waiting
	switch {
	case waiting && ref.Generate:
		s.missing = append(s.missing, password{f, ref})
		return "", nil
	case waiting:
		return "", fmt.Errorf("%w, for %s", err, where)
	case err != nil:
		return "", err
	case ref.Generate && len(data) == 0:
		return "", lifecycle.Errorf(lifecycle.Refused, "%s is empty, and only a missing key gets a generated password; remove the key, or give it a value", password{ref: ref}.describe())
	case ref.Generate:
		err = s.disown(ctx, ref.Name)
	}
	text, unfit := asText(data, ref)
	return text, first(unfit, err)
}

// disown takes the object out of a generated Secret's owners. The garbage collector would delete
// the password while the resource, its snapshots or the Secret's other readers still need it.
func (s *secrets) disown(ctx context.Context, name string) error {
	secret, err := s.store.Get(ctx, s.local(name))
	ours := func(owner metav1.OwnerReference) bool {
		return owner.UID == s.object.GetUID() && owner.Controller == nil
	}
	if err != nil || secret == nil || !slices.ContainsFunc(secret.OwnerReferences, ours) {
		return err
	}
	secret = secret.DeepCopy()
	secret.OwnerReferences = slices.DeleteFunc(secret.OwnerReferences, ours)
	return s.store.Put(ctx, secret)
}

func (s *secrets) generate(ctx context.Context, known map[*kind.Field]string) error {
	for _, p := range s.missing {
		secret, err := s.store.Get(ctx, s.local(p.ref.Name))
		if err != nil {
			return err
		}
		if secret = secret.DeepCopy(); secret == nil {
			secret = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.object.GetNamespace(), Name: p.ref.Name}}
		}
		if _, there := secret.Data[p.ref.Key]; there {
			continue
		}
		if secret.Data == nil {
			secret.Data = map[string][]byte{}
		}
		secret.Data[p.ref.Key] = []byte(cmp.Or(known[p.field], newPassword()))
		if err := s.store.Put(ctx, secret); err != nil {
			return err
		}
	}
	s.missing = nil
	return nil
}

// newPassword has 130 random bits in 29 characters. It starts with a letter and
// has both cases, a digit and no symbol, which is what databases agree on.
func newPassword() string {
	text := rand.Text()
	return "Tk7" + text[:len(text)/2] + strings.ToLower(text[len(text)/2:])
}

// asText refuses what would not reach the cloud byte for byte. Terraform's values, in the provider too, are in Unicode's composed form.
func asText(data []byte, ref kind.SecretKeyRef) (string, error) {
	switch text := string(data); {
	case !utf8.Valid(data):
		return "", lifecycle.Errorf(lifecycle.Refused, "%s is not UTF-8 text; the provider takes binary data as base64", password{ref: ref}.describe())
	case cty.NormalizeString(text) != text:
		return "", lifecycle.Errorf(lifecycle.Refused, "%s has a character, such as a separate accent, that a Terraform provider would send as other bytes; write it in Unicode's composed form (NFC)", password{ref: ref}.describe())
	default:
		return text, nil
	}
}
