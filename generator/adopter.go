package generator

import (
	"context"
	"fmt"
	"slices"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator/internal/adopt"
	"github.com/terrakind/terrakind/generator/internal/tfstate"
)

// An Adopter makes manifests for resources that were read from a cloud, by the rules of [Import].
type Adopter struct {
	Kinds []*APIKind

	name     string
	provider *adopt.Provider
	versions map[string]int64
}

// An Existing is a resource that was read from a cloud.
type Existing struct {
	// Resource is Terraform's name for its type. Name is its object's, and unique within the type.
	Resource, Name string
	// Attributes and Identity are as in a state file.
	Attributes, Identity []byte
	// Omitted is set for one that gets no manifest. What it manages is still left out of the others.
	Omitted bool
	// Observed is set for one that is only observed, whatever the options say.
	Observed bool
}

// Address is what the lines of an [Imported] call it.
func (e Existing) Address() string { return e.Resource + "." + e.Name }

// NewAdopter returns one for the kinds that Generate would generate.
func NewAdopter(ctx context.Context, p config.Provider, o Options) (*Adopter, error) {
	m, err := buildModel(ctx, p, o)
	if err != nil {
		return nil, err
	}
	a := &Adopter{Kinds: slices.Collect(m.Kinds()), name: p.Name, provider: adopt.NewProvider(p, m), versions: map[string]int64{}}
	for _, k := range a.Kinds {
		a.versions[k.Resource] = k.SchemaVersion
	}
	return a, nil
}

// Adopt returns the manifests. It ignores the options' Resources.
func (a *Adopter) Adopt(ctx context.Context, all []Existing, o ImportOptions) (*Imported, error) {
	var instances []*tfstate.Instance
	observed := map[string]bool{}
	for _, e := range all {
		i, err := tfstate.FromJSON(tfstate.Instance{
			Type: e.Resource, Name: e.Name, Provider: a.name, SchemaVersion: a.versions[e.Resource], Omitted: e.Omitted,
		}, e.Attributes, e.Identity)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.Address(), err)
		}
		instances, observed[i.Address()] = append(instances, i), e.Observed
	}
	return imported(adopt.New(ctx, instances, map[string]*adopt.Provider{a.name: a.provider}), o, observed)
}
