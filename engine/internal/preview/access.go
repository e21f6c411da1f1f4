package preview

import (
	"bytes"
	"context"
	"maps"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/internal/connect"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// access is one draft's way to Secrets and to the cloud. Manifests often come from a pull
// request, so what only they say must never lead one of the cluster's secrets anywhere.
type access struct {
	planner *planner
	draft   *draft
	// fromCluster is the first Secret that was read from there, and overridden is set once one of the manifests has stood in for the cluster's.
	fromCluster string
	overridden  bool
}

// Get prefers the manifests' Secrets.
func (a *access) Get(ctx context.Context, name types.NamespacedName) (*corev1.Secret, error) {
	given, own := a.planner.secrets[name], name.Namespace == a.draft.object.GetNamespace()
	if own && !a.draft.applied && !slices.Contains(a.planner.namespaces, name.Namespace) {
		if a.overridden = a.overridden || given != nil; given != nil {
			return given, nil
		}
		return nil, lifecycle.Errorf(lifecycle.Refused, "only the manifests name namespace %q, so its Secrets are not read; if you trust them, add --allow-namespace=%[1]s", name.Namespace)
	}
	stored := &corev1.Secret{}
	if err := a.planner.live.Get(ctx, name, stored); kerrors.IsNotFound(err) || (err != nil && given != nil) {
		stored = nil
	} else if err != nil {
		return nil, err
	}
	if given != nil {
		a.overridden = a.overridden || stored == nil || !maps.EqualFunc(given.Data, stored.Data, bytes.Equal)
		return given, nil
	}
	if stored != nil && a.fromCluster == "" {
		a.fromCluster = name.String()
	}
	return stored, nil
}

// Put has later reads see a generated password.
func (a *access) Put(_ context.Context, secret *corev1.Secret) error {
	a.planner.secrets[client.ObjectKeyFromObject(secret)] = secret
	return nil
}

// Delete does nothing.
func (*access) Delete(context.Context, *corev1.Secret) error { return nil }

func (a *access) connect(ctx context.Context, r connect.Request) (*connect.Connection, error) {
	p, key := a.planner, connect.KeyOf(a.draft.object)
	config, err := connect.ReadConfig(ctx, p.live, p.connector.Generated.GroupVersion, key)
	unmerged := false
	if given := p.configs[key]; given != nil {
		unmerged = err != nil || !sameSpec(given, config.Object)
		config, err = connect.NewConfig(key.Kind, given)
	}
	if err == nil {
		err = config.Allows(r.Namespace, a.draft.kind.Schema())
	}
	if err != nil {
		return nil, err
	}
	// From here on, a Secret that stands in is one of the credentials, which can name an address too.
	a.overridden = false
	r.Config, r.Signals = config, connect.Signals{Throttled: func() {}, Succeeded: func() {}, Crashed: func() {}}
	r.Vet = func(usesPod bool) error { return a.vet(config, unmerged || a.overridden, usesPod) }
	return p.connector.Connect(ctx, r)
}

func (a *access) vet(config connect.Config, unmerged, usesPod bool) error {
	var what string
	switch {
	case !unmerged:
		return nil
	case a.fromCluster != "":
		what = "the cluster's Secret " + a.fromCluster
	case usesPod:
		what = "this machine's identity"
	case a.draft.applied && hasSecrets(a.draft.kind.Schema().Schema):
		what = "the secrets in the resource's state"
	default:
		return nil
	}
	return lifecycle.Errorf(lifecycle.Refused, "the manifests add or change %s or its credentials, which could lead anywhere, so it is not given %s; apply that change first, and then plan the rest", config, what)
}

func hasSecrets(t *kind.Type) bool {
	if t.Elem != nil {
		return hasSecrets(t.Elem)
	}
	return slices.ContainsFunc(t.Fields, func(f kind.Field) bool { return f.Is(kind.Sensitive|kind.Concealed) || hasSecrets(f.Type) })
}

// sameSpec reports whether applying a manifest leaves the stored spec as it is, but for defaults that the API server adds.
func sameSpec(given, stored client.Object) bool {
	var a, b struct {
		Spec any `json:"spec"`
	}
	if value.Recode(given, &a) != nil || value.Recode(stored, &b) != nil {
		return false
	}
	return reflect.DeepEqual(withSource(a.Spec), withSource(b.Spec))
}

// withSource drops credentials.source where it is Secret, the one default that the ProviderConfigs have.
func withSource(spec any) any {
	fields, _ := spec.(map[string]any)
	if credentials, _ := fields["credentials"].(map[string]any); credentials["source"] == "Secret" {
		delete(credentials, "source")
	}
	return spec
}
