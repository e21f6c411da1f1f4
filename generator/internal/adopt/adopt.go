// Package adopt turns the resources of a Terraform state into manifests that
// take them over. It calls neither a provider nor a cloud.
package adopt

import (
	"context"
	"fmt"
	"slices"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/internal/model"
	"github.com/terrakind/terrakind/generator/internal/tfstate"
	"github.com/terrakind/terrakind/internal/naming"
)

type object = map[string]any

// A Provider has the kinds that one Terraform provider's resources can become.
type Provider struct {
	kinds   map[string]*model.Kind
	schemes map[string]naming.Scheme
	name    string
}

// NewProvider indexes the model that was built from a config.
func NewProvider(written config.Provider, m *model.Provider) *Provider {
	p := &Provider{name: written.Name, kinds: map[string]*model.Kind{}, schemes: map[string]naming.Scheme{}}
	entries := map[string]config.Resource{}
	for _, r := range written.Resources {
		entries[r.Name] = r
	}
	for k := range m.Kinds() {
		p.kinds[k.Resource] = k
		p.schemes[k.Resource] = naming.New(k.NameArgument, k.IDTemplate, entries[k.Resource].ExternalName)
	}
	return p
}

// A Remark is about one address of the state.
type Remark struct{ Address, Text string }

// An Adoption is what becomes of a state.
type Adoption struct {
	resources []*resource
	// Skipped says why an instance has no manifest, and Notes what to check in one that has.
	Skipped, Notes []Remark
	// Sensitive names the fields whose values go to Secrets, and Concealed those that stay in the spec though they may hold one.
	Sensitive, Concealed []Remark
}

// Len counts the adopted resources.
func (a *Adoption) Len() int { return len(a.resources) }

// A resource is an instance on its way to being a manifest.
type resource struct {
	*tfstate.Instance
	kind               *model.Kind
	name, externalName string

	forProvider object
	secrets     []*secret
	// slots are the values in forProvider that references could replace.
	slots    []slot
	refersTo []*resource
	notes    []string
	// off has the switches that are false in the state, and left out of forProvider.
	off []string
	// sensitive and concealed are the paths for the Adoption's lists of those names.
	sensitive, concealed []string
}

func (r *resource) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

func (r *resource) remark(all []Remark, texts []string) []Remark {
	for _, text := range texts {
		all = append(all, Remark{r.Address(), text})
	}
	return all
}

// New works out the manifests. providers is keyed by what the state calls them.
func New(ctx context.Context, instances []*tfstate.Instance, providers map[string]*Provider) *Adoption {
	a := &Adoption{}
	for _, i := range instances {
		if i.Omitted {
			continue
		}
		r, reason := recognise(ctx, i, providers[i.Provider])
		if r == nil {
			a.Skipped = append(a.Skipped, Remark{i.Address(), reason})
			continue
		}
		a.resources = append(a.resources, r)
	}
	giveNames(a.resources)
	others := newNeighbours(instances)
	for _, r := range a.resources {
		r.fill(others)
	}
	link(a.resources)
	for _, r := range a.resources {
		a.Notes, a.Sensitive, a.Concealed = r.remark(a.Notes, r.notes), r.remark(a.Sensitive, r.sensitive), r.remark(a.Concealed, r.concealed)
	}
	return a
}

// recognise finds an instance's kind and external name, or says why it must be skipped.
func recognise(ctx context.Context, i *tfstate.Instance, p *Provider) (*resource, string) {
	switch {
	case i.Data:
		return nil, "it is a data source"
	case i.Deposed != "":
		return nil, fmt.Sprintf("the deposed object %s awaits its deletion by Terraform", i.Deposed)
	case p == nil:
		return nil, fmt.Sprintf("no kinds are known for the provider %s", i.Provider)
	case p.kinds[i.Type] == nil || p.kinds[i.Type].Removed != "":
		return nil, fmt.Sprintf("provider-%s has no kind for it; if your package has one, say so with --all or --kinds", p.name)
	case len(i.Attributes) == 0:
		return nil, "the state has no attributes for it; run `terraform apply -refresh-only` first"
	}
	r := &resource{Instance: i, kind: p.kinds[i.Type]}
	if _, err := conform(r.kind.Schema, i.Attributes, i.Typed, nil); err != nil {
		return nil, fmt.Sprintf("%v; apply with the provider version of provider-%s first", err, p.name)
	}
	// Only the ID needs the ProviderConfig, and the engine builds that.
	setup := object{"configuration": object{}, "client_metadata": object{}}
	ids := naming.IDs{Scheme: p.schemes[i.Type], Parameters: i.Attributes, Setup: setup}
	if r.externalName = ids.Name(ctx, r.identity()); r.externalName == "" {
		return nil, "the state has no id, identity or name by which to find it"
	}
	if i.SchemaVersion != r.kind.SchemaVersion {
		r.note("the state has schema version %d and the kind has %d, so fields may be missing", i.SchemaVersion, r.kind.SchemaVersion)
	}
	if i.Tainted {
		r.note("it is tainted, and is adopted as it is")
	}
	return r, ""
}

// identity returns the attributes that an import requires. A state that has no identity has them all the same.
func (r *resource) identity() []string {
	if r.kind.Identity == nil {
		return nil
	}
	var parts []string
	for _, f := range r.kind.Identity.Fields {
		if !f.Is(kind.Required) {
			continue
		}
		part := text(r.Identity[f.Name])
		if part == "" {
			part = text(r.Attributes[f.Name])
		}
		if part == "" {
			return nil
		}
		parts = append(parts, part)
	}
	return parts
}
