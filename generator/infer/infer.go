// Package infer works out, from a provider's schema alone, what a contributor
// would otherwise write for each resource: its group and kind, how it is
// identified, which of its arguments refer to other resources, and which of its
// fields are secrets, protections or parameters of a delete.
//
// It knows no provider. A provider's habits come in as config.Rules.
package infer

import (
	"errors"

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
	c, err := inferResources(p, schema, facts, func(string) bool { return true }, func(faults []error) []error { return faults })
	if err != nil {
		return nil, err
	}
	return c.resources(), nil
}

// Wanted is like Provider, and adds the data sources' lookups. Of the kinds
// that are not wanted it gives only the names and the secret and local fields.
// tolerate is given the faults of the rules that match nothing, and returns those that are to stop it.
func Wanted(p config.Provider, schema *tfjson.ProviderSchema, facts probe.Facts, wanted func(name string) bool, tolerate func([]error) []error) (map[string]*Resource, error) {
	c, err := inferResources(p, schema, facts, wanted, tolerate)
	if err != nil {
		return nil, err
	}
	all := c.resources()
	lookups, err := nameLookups(p, schema, all)
	for name, lookup := range lookups {
		if all[name] = lookup; wanted(name) {
			c.inferLookup(name, lookup, schema)
		}
	}
	return all, err
}

func (c *catalog) resources() map[string]*Resource {
	resources := make(map[string]*Resource, len(c.entries))
	for _, e := range c.entries {
		resources[e.name] = e.Resource
	}
	return resources
}

func inferResources(p config.Provider, schema *tfjson.ProviderSchema, facts probe.Facts, wanted func(string) bool, tolerate func([]error) []error) (*catalog, error) {
	resources, err := nameAll(p, schema)
	if err != nil {
		return nil, err
	}
	c := newCatalog(p, schema, facts, resources)
	if err := errors.Join(tolerate(c.checkRules(schema))...); err != nil {
		return nil, err
	}
	// Each pass reads what the one before found out about other resources.
	for _, pass := range []func(*entry){c.findLocalFiles, c.findSecrets, c.findName} {
		for _, e := range c.entries {
			pass(e)
		}
	}
	for _, e := range c.entries {
		if wanted(e.name) {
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
	}
	return c, nil
}
