package aws

import (
	"context"
	"regexp"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/config"
)

// AWS answers some creates with the resource that has the same arguments already, whoever made it.

// findByFilters finds such a resource through an EC2 data source, whose attribute id names it. Each filter is paired with the argument
// that it matches, and live has those that rule out what is deleted.
func findByFilters(source, id string, arguments map[string]string, live map[string][]string) config.FindFunc {
	return func(ctx context.Context, read config.ReadFunc, given cty.Value) ([]string, error) {
		var filters []cty.Value
		add := func(name string, values ...string) {
			items := make([]cty.Value, len(values))
			for i, value := range values {
				items[i] = cty.StringVal(value)
			}
			filters = append(filters, cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal(name), "values": cty.SetVal(items)}))
		}
		for filter, argument := range arguments {
			if value := text(given, argument); value != "" {
				add(filter, value)
			}
		}
		for filter, values := range live {
			add(filter, values...)
		}
		found, err := read(ctx, source, map[string]cty.Value{"region": given.GetAttr("region"), "filter": cty.SetVal(filters)})
		if err != nil {
			return nil, unlessNoMatch(err)
		}
		return texts(found.GetAttr(id)), nil
	}
}

// texts returns a string, or the strings of a list.
func texts(value cty.Value) []string {
	switch {
	case value.IsNull() || value.RawEquals(cty.StringVal("")):
		return nil
	case value.Type() == cty.String:
		return []string{value.AsString()}
	}
	var all []string
	for _, item := range value.Elements() {
		all = append(all, item.AsString())
	}
	return all
}

// findAssociation finds the one that an address has already, which a create would take the address from.
func findAssociation(ctx context.Context, read config.ReadFunc, given cty.Value) ([]string, error) {
	if text(given, "allocation_id") == "" || given.GetAttr("allow_reassociation").RawEquals(cty.True) {
		return nil, nil
	}
	address, err := read(ctx, "aws_eip", map[string]cty.Value{"region": given.GetAttr("region"), "id": given.GetAttr("allocation_id")})
	if err != nil {
		return nil, unlessNoMatch(err)
	}
	return texts(address.GetAttr("association_id")), nil
}

var noSingleMatch = regexp.MustCompile(`no matching|empty result|matched; use additional constraints|too many results`)

// unlessNoMatch also passes over several matches: with more than one, the create makes another too.
func unlessNoMatch(err error) error {
	if noSingleMatch.MatchString(err.Error()) {
		return nil
	}
	return err
}
