// Package terraform reads, plans, applies, imports and lists one resource, by
// Terraform's rules. It answers in the facts of package lifecycle, and its
// errors have a class and hold no secret.
//
// A [Type] serves all resources of a kind, and a [Client] one reconcile of one of them.
package terraform

import (
	"cmp"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/naming"
	"github.com/terrakind/terrakind/internal/protocol"
)

// A Type is a kind's table, with what the config adds to it.
type Type struct {
	kind     *kind.Kind
	provider *config.Provider
	config   config.Resource
	existing config.Existing
	resource protocol.Resource
	naming   naming.Scheme
	lookup   bool
	// listings has the latest *listing for each account and query.
	listings sync.Map
}

// NewType returns the type of a kind.
func NewType(k *kind.Kind, provider *config.Provider, written config.Resource) *Type {
	t := &Type{kind: k, provider: provider, config: written, existing: provider.Existing[k.Resource], naming: naming.New(k.NameArgument, k.IDTemplate, written.ExternalName)}
	t.resource.Name, t.lookup = strings.CutPrefix(cmp.Or(k.RenamedTo, k.Resource), "data.")
	t.resource.Type = value.Type(k.Schema)
	return t
}

// IsLookup reports whether the kind stands for a data source.
func (t *Type) IsLookup() bool { return t.lookup }

// Facts returns what the lifecycle must know of the kind.
func (t *Type) Facts() lifecycle.Kind {
	tags := t.kind.Schema.Field(t.provider.OwnerTags)
	tagged := t.kind.ListQuery != nil && tags != nil && tags.Settable() && tags.Type.Shape == kind.ShapeMap
	return lifecycle.Kind{Implicit: t.kind.Implicit, Tagged: tagged, Stateless: t.kind.Stateless, Versioned: t.kind.Versioned}
}

// RegionField names the field in which resources of this kind choose their region, if they do.
func (t *Type) RegionField() string {
	if t.provider.Region == nil {
		return ""
	}
	f := t.kind.Schema.Field(t.provider.Region.Argument)
	if f == nil || f.Type.Shape != kind.ShapeString || !f.Is(kind.Optional) || !f.Is(kind.Computed) {
		return ""
	}
	return f.API
}

// Region is the one that the spec asks for, or else the one where the resource has been.
func (t *Type) Region(forProvider, initProvider cty.Value, recorded string) string {
	if t.provider.Region == nil {
		return ""
	}
	argument := t.provider.Region.Argument
	return cmp.Or(value.Text(value.Get(forProvider, argument)), recorded, value.Text(value.Get(initProvider, argument)))
}
