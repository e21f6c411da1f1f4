// Package managed puts together the parts of a reconcile that are the same in the controller and in terrakind plan.
package managed

import (
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/terraform"
	"github.com/terrakind/terrakind/engine/kind"
)

// A Kind is one of the provider's, active or not.
type Kind struct {
	GVK      schema.GroupVersionKind
	Resource string
	Config   config.Resource
	// Table decodes the kind's table, once.
	Table func() (*kind.Kind, error)

	// Type and the table are set before the objects, by Activate.
	Type     *terraform.Type
	table    *kind.Kind
	objects  atomic.Pointer[object.Kind]
	provider *config.Provider
}

// Activate readies the kind, once the cluster serves it.
func (k *Kind) Activate(objects *object.Kind) (err error) {
	if k.table, err = k.Table(); err != nil {
		return err
	}
	k.Type = terraform.NewType(k.table, k.provider, k.Config)
	k.objects.Store(objects)
	return nil
}

// Objects is nil until the kind is active.
func (k *Kind) Objects() *object.Kind { return k.objects.Load() }

// Schema returns the table of an active kind.
func (k *Kind) Schema() *kind.Kind { return k.table }

// ExtraSecretField names the field of the spec that names the kind's extra Secret, if it has one.
func (k *Kind) ExtraSecretField() string {
	if k.Config.ExtraSecret == nil {
		return ""
	}
	return k.Config.ExtraSecret.Field
}

// Kinds are all of a provider's, by Terraform's name.
type Kinds map[string]*Kind

// NewKinds pairs the tables with the config. adapt, if set, may change a table as it is decoded.
func NewKinds(written *config.Provider, tables []*kind.Kind, adapt func(*kind.Kind) *kind.Kind) Kinds {
	configs := make(map[string]config.Resource, len(written.Resources))
	for _, r := range written.Resources {
		configs[r.Name] = r
	}
	kinds := make(Kinds, len(tables))
	for _, table := range tables {
		kinds[table.Resource] = &Kind{GVK: table.GVK, Resource: table.Resource, Config: configs[table.Resource], provider: written,
			Table: sync.OnceValues(func() (whole *kind.Kind, err error) {
				if whole = table; table.Decode != nil {
					whole, err = table.Decode()
				}
				if err == nil && adapt != nil {
					whole = adapt(whole)
				}
				return whole, err
			}),
		}
	}
	return kinds
}

// GVK returns the Kubernetes kind of a Terraform resource.
func (ks Kinds) GVK(resource string) schema.GroupVersionKind { return ks[resource].GVK }

// Resource returns the Terraform resource of a Kubernetes kind, or "" if it is not among them.
func (ks Kinds) Resource(gvk schema.GroupVersionKind) string {
	for resource, k := range ks {
		if k.GVK == gvk {
			return resource
		}
	}
	return ""
}

// Schema returns the type that a kind's spec and status follow. It is nil until the kind is active.
func (ks Kinds) Schema(resource string) *kind.Type {
	if ks.Objects(resource) == nil {
		return nil
	}
	return ks[resource].table.APIType()
}

// Objects is nil until the kind is active.
func (ks Kinds) Objects(resource string) *object.Kind { return ks[resource].Objects() }

// ByGroupKind returns the kinds by kind.group.
func (ks Kinds) ByGroupKind() map[string]*Kind {
	all := make(map[string]*Kind, len(ks))
	for _, k := range ks {
		all[k.GVK.GroupKind().String()] = k
	}
	return all
}
