package managed

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/zclconf/go-cty/cty"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/terrakind/terrakind/engine/internal/adapt"
	"github.com/terrakind/terrakind/engine/internal/expression"
	"github.com/terrakind/terrakind/engine/internal/inputs"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/report"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/internal/watch"
	"github.com/terrakind/terrakind/engine/kind"
)

// computedAnnotation lists the keys of a Secret that spec.connectionKeys gave, so that removing an entry removes its key.
const computedAnnotation = "terrakind.io/connection-keys"

// withKeys are a resource's Secrets, with the keys of spec.connectionKeys.
type withKeys struct {
	report.Secrets
	kind   *kind.Kind
	decode func(lifecycle.State) (cty.Value, error)
}

// Publish writes the kind's own keys, and those that can be computed, even if others cannot.
func (s withKeys) Publish(ctx context.Context, r lifecycle.Record, details reconcile.Details, confirm func() error) error {
	name, _ := s.Object.SecretNames()
	if name == "" {
		return s.Secrets.Publish(ctx, r, details, confirm)
	}
	secret, err := s.Store.Get(ctx, types.NamespacedName{Namespace: s.Object.GetNamespace(), Name: name})
	if err != nil {
		return err
	}
	var before []string
	if secret != nil {
		before = strings.Fields(secret.Annotations[computedAnnotation])
	}
	wanted := inputs.ExpressionsOf(s.Object.Spec).ConnectionKeys
	if len(wanted)+len(before) == 0 {
		return s.Secrets.Publish(ctx, r, details, confirm)
	}
	variables, err := s.variables(ctx, r, details.Connection, before)
	if err != nil {
		return errors.Join(err, s.Secrets.Publish(ctx, r, details, confirm))
	}
	changes, computed, problem := s.compute(ctx, wanted, variables, details.Connection, before)
	details.Connection, s.Store = changes, annotating{s.Store, name, strings.Join(computed, " ")}
	return errors.Join(s.Secrets.Publish(ctx, r, details, confirm), problem)
}

// variables has the Secret as it will be, without the computed keys.
func (s withKeys) variables(ctx context.Context, r lifecycle.Record, own map[string][]byte, computed []string) (map[string]any, error) {
	state, err := s.decode(r.State)
	if err != nil {
		return nil, err
	}
	current, err := s.Connection(ctx, r)
	self, secret := map[string]any{}, map[string]any{}
	for key, data := range current {
		if _, changes := own[key]; !changes && !slices.Contains(computed, key) {
			secret[key] = string(data)
		}
	}
	for key, data := range own {
		if data != nil {
			secret[key] = string(data)
		}
	}
	err = errors.Join(err, value.Recode(adapt.ToStatus(s.kind, state), &self))
	return map[string]any{"self": self, "secret": secret}, err
}

// compute returns the changes to the Secret, in which nil withdraws a key, and the keys that are computed from now on.
func (s withKeys) compute(ctx context.Context, wanted map[string]string, variables map[string]any, own map[string][]byte, before []string) (changes map[string][]byte, computed []string, problem error) {
	changes = map[string][]byte{}
	for _, key := range before {
		changes[key] = nil
	}
	maps.Copy(changes, own)
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		where := fmt.Sprintf("spec.connectionKeys[%q]", key)
		err := s.checkKey(key, own)
		if err == nil {
			changes[key], err = s.evaluate(ctx, wanted[key], variables)
			computed = append(computed, key)
		}
		if missing, ok := errors.AsType[expression.MissingKeyError](err); ok {
			// A URL goes with the password in it, when that is withdrawn.
			err = lifecycle.WaitingFor("self or secret to have the key %q, for %s", string(missing), where)
		} else if err != nil {
			// A mistake in an edit must not take from an application what it has.
			if _, named := own[key]; !named {
				delete(changes, key)
			}
			err = lifecycle.Errorf(lifecycle.Refused, "%s: %v", where, err)
		}
		if problem == nil {
			problem = err
		}
	}
	return changes, computed, problem
}

// checkKey refuses the kind's own keys, from which a restore reads passwords back.
func (s withKeys) checkKey(key string, own map[string][]byte) error {
	if validation.IsConfigMapKey(key) != nil {
		return errors.New("a key of a Secret has only letters, digits, '-', '_' and '.'")
	}
	if own[key] != nil || s.kind.Connection[key] != "" || strings.HasPrefix(key, "attribute.") {
		return errors.New("the kind publishes that key itself; choose another name")
	}
	return nil
}

func (s withKeys) evaluate(ctx context.Context, text string, variables map[string]any) ([]byte, error) {
	compiled, err := expression.Compile(text, map[string]*kind.Type{"self": s.kind.APIType(), "secret": nil})
	if err != nil {
		return nil, err
	}
	result, err := compiled.Evaluate(ctx, variables)
	key, missing := errors.AsType[expression.MissingKeyError](err)
	switch {
	case err == nil && result == nil:
		return nil, nil
	case err == nil:
		return append([]byte{}, expression.Text(result)...), nil
	case !strings.Contains(text, "secret"), errors.Is(err, expression.ErrLimit), errors.Is(err, expression.ErrTypes), missing && strings.Contains(text, string(key)):
		return nil, err
	default:
		return nil, errors.New("it fails on the Secret's values, and CEL's message is withheld because it may quote them; check its conversions, indexes and patterns")
	}
}

// annotating is a store that marks the connection Secret as it is written.
type annotating struct {
	watch.SecretStore
	name, keys string
}

func (a annotating) Put(ctx context.Context, secret *corev1.Secret) error {
	if secret.Name == a.name {
		if meta.AddAnnotations(secret, map[string]string{computedAnnotation: a.keys}); a.keys == "" {
			meta.RemoveAnnotations(secret, computedAnnotation)
		}
	}
	return a.SecretStore.Put(ctx, secret)
}
