// Package infer works out, from a provider's schema alone, what a contributor
// would otherwise write for each resource: its group and kind, how it is
// identified, which of its arguments refer to other resources, and which of its
// fields are secrets, protections or parameters of a delete.
//
// It knows no provider. A provider's habits come in as config.Rules.
package infer

import (
	"errors"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/probe"
)

// A Resource is what the rules say about one Terraform resource. Paths are
// Terraform's names joined by dots, without indexes.
type Resource struct {
	// Group is the service part of the API group, empty for the root group.
	Group string
	// Kind and Plural are unique within the group.
	Kind, Plural string

	// These are as in kind.Kind.
	NameArgument     string
	NameAlternatives []string
	IDTemplate       string
	Implicit         bool
	AliasOf          string
	Health           *config.Health
	Stateless        bool
	Versioned        bool
	Trigger          *kind.Trigger
	// NeedsConsent is nil unless the rules state it. Otherwise it follows from the sensitive attributes.
	NeedsConsent *bool

	// LocalFiles are the paths of arguments that name a file on the provider's machine.
	LocalFiles []string
	// Sensitive are the paths of fields that the provider should have marked so.
	Sensitive []string
	// Concealed and OnDelete are the paths of the fields with those flags of package kind.
	Concealed, OnDelete []string
	// Safe has, by path, the value that has a protection on.
	Safe map[string]string
	// References are keyed by path.
	References map[string]Reference
}

// A Reference says which resources can supply an argument.
type Reference struct {
	// Ref and Selector are the JSON names of the two fields beside the value.
	Ref, Selector string
	// Targets has the default first.
	Targets []Target
}

// A Target is an attribute of a resource.
type Target struct {
	// Resource is a Terraform name. Attribute is a path in it, in which a number picks a list item.
	Resource, Attribute string
}

// Provider infers every resource of the schema, shipped or not, so that no
// result depends on which ones are generated. Of the corrections in
// p.Resources it applies only Group and Kind. The facts may be nil.
func Provider(p config.Provider, schema *tfjson.ProviderSchema, facts probe.Facts) (map[string]*Resource, error) {
	c, err := startCatalog(p, schema, facts, slices.Clip)
	if err != nil {
		return nil, err
	}
	for _, e := range c.entries {
		c.complete(e)
	}
	return c.resources(), nil
}

// OnDemand is like Provider, and adds the data sources' lookups. Each has only its names until complete is called for it.
// tolerate is given the faults of the rules that match nothing, and returns those that are to stop it.
func OnDemand(p config.Provider, schema *tfjson.ProviderSchema, facts probe.Facts, tolerate func([]error) []error) (all map[string]*Resource, complete func(name string), err error) {
	c, err := startCatalog(p, schema, facts, tolerate)
	if err != nil {
		return nil, nil, err
	}
	all = c.resources()
	lookups, err := nameLookups(p, schema, all)
	maps.Copy(all, lookups)
	done := map[string]bool{}
	return all, func(name string) {
		switch {
		case done[name]:
		case lookups[name] != nil:
			c.inferLookup(name, lookups[name], schema)
		default:
			c.complete(c.byFull[name])
		}
		done[name] = true
	}, err
}

func (c *catalog) resources() map[string]*Resource {
	resources := make(map[string]*Resource, len(c.entries))
	for _, e := range c.entries {
		resources[e.name] = e.Resource
	}
	return resources
}

// startCatalog finds out what the inference of one resource reads about the others.
func startCatalog(p config.Provider, schema *tfjson.ProviderSchema, facts probe.Facts, tolerate func([]error) []error) (*catalog, error) {
	resources, err := nameAll(p, schema)
	if err != nil {
		return nil, err
	}
	c := newCatalog(p, schema, facts, resources)
	if err := errors.Join(tolerate(c.checkRules(schema))...); err != nil {
		return nil, err
	}
	for _, e := range c.entries {
		c.findLocalFiles(e)
		c.findName(e)
	}
	return c, nil
}

func (c *catalog) complete(e *entry) {
	e.findSecrets()
	c.findReferences(e)
	c.findID(e)
	c.findOnDelete(e)
	c.findSafe(e)
	c.findHealth(e)
	c.findAlias(e)
	c.findStateless(e)
	c.findVersioned(e)
	c.findTrigger(e)
}
