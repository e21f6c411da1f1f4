package infer

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// findAlias names the resource that stands for the same things in the cloud as e.
func (c *catalog) findAlias(e *entry) {
	other := cmp.Or(c.sameSchema(e), c.sameIDs(e))
	if stated, ok := c.rules.Aliases[e.short]; ok {
		other = c.byShort[stated]
	}
	if other != nil && other != e {
		e.AliasOf = other.name
	}
}

var versionSuffix = regexp.MustCompile(`_v\d+$`)

// sameSchema finds the resource of which e's name is a variant: xwidget_lid or
// widget_lid_v1 for widget_lid. Many unrelated resources have equal schemas, so that alone proves nothing.
func (c *catalog) sameSchema(e *entry) *entry {
	for _, name := range []string{e.short[1:], versionSuffix.ReplaceAllString(e.short, "")} {
		other := c.byShort[name]
		if other != nil && other != e && reflect.DeepEqual(e.block.Attributes, other.block.Attributes) && reflect.DeepEqual(e.block.NestedBlocks, other.block.NestedBlocks) {
			return other
		}
	}
	return nil
}

// sameIDs finds, of the named resources whose IDs are paths of e's layout, the
// one with the shortest name. One without a name only borrows the ID of what it is part of.
func (c *catalog) sameIDs(e *entry) *entry {
	unnamed := func(other *entry) bool { a := other.block.Attributes["name"]; return a == nil || !a.Required }
	if e.facts.IDLayout == "" || strings.Contains(e.facts.IDLayout, "|") || unnamed(e) {
		return nil
	}
	peers := slices.DeleteFunc(slices.Clone(c.byLayout[strings.ToLower(e.facts.IDLayout)]), unnamed)
	return slices.MinFunc(peers, func(a, b *entry) int { return cmp.Or(len(a.name)-len(b.name), cmp.Compare(a.name, b.name)) })
}
