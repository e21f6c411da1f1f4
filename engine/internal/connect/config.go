package connect

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/internal/watch"
	"github.com/terrakind/terrakind/engine/kind"
)

// The kinds that every provider has.
const (
	NamespacedKind = "ProviderConfig"
	ClusterKind    = "ClusterProviderConfig"
	UsageKind      = "ProviderConfigUsage"
)

// A Config is a ProviderConfig or a ClusterProviderConfig.
type Config struct {
	Kind    string
	Object  resource.ProviderConfig
	Tenancy kind.Tenancy
}

func (c Config) String() string { return fmt.Sprintf("%s %q", c.Kind, c.Object.GetName()) }

// KeyOf names the config that a resource uses.
func KeyOf(o resource.ModernManaged) watch.Key {
	ref := cmp.Or(o.GetProviderConfigReference(), &xpv2.ProviderConfigReference{Kind: ClusterKind, Name: "default"})
	return Key(ref.Kind, o.GetNamespace(), ref.Name)
}

// Key names a config as a resource in some namespace does.
func Key(kind, usersNamespace, name string) watch.Key {
	if kind == ClusterKind {
		usersNamespace = ""
	}
	return watch.Key{Kind: kind, NamespacedName: types.NamespacedName{Namespace: usersNamespace, Name: name}}
}

// ReadConfig returns a config, or what the resource is waiting for.
func ReadConfig(ctx context.Context, kube client.Client, version schema.GroupVersion, key watch.Key) (Config, error) {
	if key.Kind != NamespacedKind && key.Kind != ClusterKind {
		return Config{}, lifecycle.Errorf(lifecycle.Refused, "spec.providerConfigRef.kind is %q; it must be %s or %s", key.Kind, NamespacedKind, ClusterKind)
	}
	found := resource.MustCreateObject(version.WithKind(key.Kind), kube.Scheme()).(resource.ProviderConfig) // The generator emits them so.
	if err := kube.Get(ctx, key.NamespacedName, found); kerrors.IsNotFound(err) {
		return Config{}, lifecycle.WaitingFor("%s %q to exist", key.Kind, key.Name)
	} else if err != nil {
		return Config{}, err
	}
	return NewConfig(key.Kind, found)
}

// NewConfig reads the part of the spec that all providers share. It goes by the JSON, since the spec's Go type is the provider's own.
func NewConfig(configKind string, o resource.ProviderConfig) (Config, error) {
	var shared struct {
		Spec kind.Tenancy `json:"spec"`
	}
	if err := value.Recode(o, &shared); err != nil {
		return Config{}, lifecycle.Errorf(lifecycle.Refused, "cannot read %s %q: %s", configKind, o.GetName(), err)
	}
	return Config{Kind: configKind, Object: o, Tenancy: shared.Spec}, nil
}

// Allows refuses a resource that a ClusterProviderConfig does not serve.
func (c Config) Allows(namespace string, k *kind.Kind) error {
	if c.Kind != ClusterKind {
		return nil
	}
	if allowed := c.Tenancy.AllowedNamespaces; allowed != nil && !matches(allowed.Names, namespace) {
		return lifecycle.Errorf(lifecycle.Refused, "%s does not serve namespace %q; its owner can add that to spec.allowedNamespaces.names", c, namespace)
	}
	if lookup := k.GVK.GroupKind().String(); k.NeedsConsent && !matches(c.Tenancy.AllowedLookups, lookup) {
		return lifecycle.Errorf(lifecycle.Refused, "this lookup returns secrets or has effects, so %s serves it only if its spec.allowedLookups has %s", c, lookup)
	}
	return nil
}

func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		match, _ := path.Match(strings.ToLower(strings.TrimSpace(pattern)), strings.ToLower(name)) // A bad pattern allows nothing.
		return match
	})
}

// access holds a ProviderConfig to the tenant rules.
type access struct {
	Request
	tenantPodIdentity, usedPod bool
	// given has the arguments for which Gives was true.
	given []string
}

func (a *access) name(ref kind.CredentialsRef) types.NamespacedName {
	return types.NamespacedName{Namespace: cmp.Or(ref.Namespace, a.Config.Object.GetNamespace()), Name: ref.Name}
}

func (a *access) Secret(ctx context.Context, ref kind.CredentialsRef) ([]byte, error) {
	switch own, name := a.Config.Object.GetNamespace(), a.name(ref); {
	case name.Namespace == "":
		return nil, fmt.Errorf("give the namespace of Secret %q", ref.Name)
	case own != "" && name.Namespace != own:
		return nil, fmt.Errorf("it can read only Secrets of its own namespace, not %q; move the Secret, or use a %s", name, ClusterKind)
	default:
		return watch.SecretValue(ctx, a.Secrets, name, ref.Key)
	}
}

func (a *access) Describe(ref kind.CredentialsRef) string {
	return fmt.Sprintf("key %q of Secret %q", ref.Key, a.name(ref))
}

func (a *access) PodIdentity(what string) error {
	if a.Config.Kind == ClusterKind || a.tenantPodIdentity {
		a.usedPod = true
		return nil
	}
	return fmt.Errorf("%s would use the pod's identity or files; use a %s, or run the provider with --allow-tenant-pod-identity", what, ClusterKind)
}

func (a *access) Region() string { return a.Request.Region }

func (a *access) Resource() string { return a.Request.Resource }

func (a *access) Named() bool { return a.Request.Named }

func (a *access) Gives(argument string) bool {
	given := !value.Get(a.Arguments, argument).IsNull()
	if given {
		a.given = append(a.given, argument)
	}
	return given
}
