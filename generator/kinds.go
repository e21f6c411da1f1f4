package generator

import (
	"context"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator/internal/model"
)

// A Kind says what a Terraform resource becomes.
type Kind struct {
	Resource   string      `json:"resource"`
	Group      string      `json:"group"`
	Kind       string      `json:"kind"`
	References []Reference `json:"references"`
	// These are as in package kind.
	Stateless    bool   `json:"stateless,omitempty"`
	Versioned    bool   `json:"versioned,omitempty"`
	NeedsConsent bool   `json:"needsConsent,omitempty"`
	AliasOf      string `json:"aliasOf,omitempty"`
}

// A Reference is an argument that another resource can supply.
type Reference struct {
	// Field is a dotted Terraform path.
	Field string `json:"field"`
	// Target is the Terraform resource that it refers to by default.
	Target string `json:"target"`
	// Alternatives are the other resources that it can refer to.
	Alternatives []string `json:"alternatives,omitempty"`
}

// Kinds lists, by group and kind, what Generate would generate.
func Kinds(ctx context.Context, p config.Provider, o Options) ([]Kind, error) {
	m, err := buildModel(ctx, p, o)
	if err != nil {
		return nil, err
	}
	kinds := []Kind{}
	for k := range m.Kinds() {
		kinds = append(kinds, Kind{
			Resource: k.Resource, Group: k.Group, Kind: k.Name, References: references(k.APIType(), ""),
			Stateless: k.Stateless, Versioned: k.Versioned, NeedsConsent: k.NeedsConsent, AliasOf: k.AliasOf,
		})
	}
	return kinds, nil
}

func references(obj *model.Type, prefix string) []Reference {
	found := []Reference{}
	for _, f := range obj.Fields {
		if f.Reference != nil {
			r := Reference{Field: prefix + f.Name, Target: f.Reference.Targets[0].Kind.Resource}
			for _, t := range f.Reference.Targets[1:] {
				r.Alternatives = append(r.Alternatives, t.Kind.Resource)
			}
			found = append(found, r)
		}
		if nested := f.Nested(); nested != nil {
			found = append(found, references(nested, prefix+f.Name+".")...)
		}
	}
	return found
}
