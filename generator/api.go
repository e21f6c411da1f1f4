package generator

import (
	"context"
	"slices"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator/internal/model"
)

// The parts of the model that describe a kind's API, for tools that write manifests.
type (
	// An APIKind is one managed resource.
	APIKind = model.Kind
	// An APIType is the type of a kind or of one of its fields.
	APIType = model.Type
	// An APIField is one argument or attribute.
	APIField = model.Field
)

// API describes the kinds that Generate would generate.
func API(ctx context.Context, p config.Provider, o Options) ([]*APIKind, error) {
	m, err := buildModel(ctx, p, o)
	if err != nil {
		return nil, err
	}
	return slices.Collect(m.Kinds()), nil
}
