package infer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gobuffalo/flect"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terrakind/terrakind/config"
)

// DataPrefix makes a data source's name that of its read-only kind, a lookup.
const DataPrefix = "data."

// nameLookups names the lookup of each data source, keyed by its prefixed name.
// One for which no kind is free is left out, unless the config lists it.
func nameLookups(p config.Provider, schema *tfjson.ProviderSchema, resources map[string]*Resource) (map[string]*Resource, error) {
	n, groups := newNamer(p), map[string]bool{"": true}
	for name, r := range resources {
		n.claim(name, r.Group, r.Kind)
		groups[r.Group] = true
	}
	var candidates []candidate
	for source := range schema.DataSourceSchemas {
		if len(words(source)) > 0 {
			candidates = append(candidates, n.lookup(source, n.corrections[DataPrefix+source], resources, groups))
		}
	}
	slices.SortFunc(candidates, byPrecedence)

	lookups := map[string]*Resource{}
	var errs []error
	for _, c := range candidates {
		kind, err := n.choose(c)
		if _, listed := n.corrections[c.resource]; err != nil && listed {
			errs = append(errs, fmt.Errorf("%s: %w; set its Group or Kind in the provider's config", c.resource, err))
		} else if err == nil {
			lookups[c.resource] = &Resource{Group: c.group, Kind: kind, Plural: plural(kind)}
		}
	}
	return lookups, errors.Join(errs...)
}

// inferLookup does not add the lookup to the catalog, so that only resources are inferred as targets.
func (c *catalog) inferLookup(name string, lookup *Resource, schema *tfjson.ProviderSchema) {
	source := strings.TrimPrefix(name, DataPrefix)
	e := c.newEntry(lookup, name, schema.DataSourceSchemas[source].Block)
	c.findLocalFiles(e)
	e.findSecrets()
	if stated, ok := c.rules.NeedsConsent[e.short]; ok {
		e.NeedsConsent = &stated
	}
	c.findReferences(e)
}

// lookup names a data source after the resource of the same name. Without one
// it follows the rules, but never starts an API group of its own.
func (n *namer) lookup(source string, correction config.Resource, resources map[string]*Resource, groups map[string]bool) candidate {
	name := append(words(source), "lookup")
	group, dropped := n.split(name[:len(name)-1])
	if one := resources[flect.Singularize(source)]; one != nil && one.Group != group {
		group, dropped = one.Group, 0
	} else if !groups[group] {
		group, dropped = "", 0
	}

	c := candidate{resource: DataPrefix + source, fixed: correction.Kind != ""}
	if twin := resources[source]; twin != nil {
		group, c.kinds = twin.Group, []string{twin.Kind + "Lookup"}
	}
	for ; dropped >= 0; dropped-- {
		c.kinds = append(c.kinds, n.kind(name[dropped:]))
	}
	if c.fixed {
		c.kinds = []string{correction.Kind}
	}
	if c.group = cmp.Or(correction.Group, group); c.group == n.provider.Name {
		c.group = ""
	}
	return c
}
