package apidiff

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Change is one difference between two APIs.
type Change struct {
	// Kind is Kind.version.group or, between snapshots, a Terraform resource.
	Kind string
	// Path is empty if the change is to the kind itself.
	Path     string
	What     string
	Breaking bool
}

func (c Change) String() string { return strings.TrimSpace(c.Kind+" "+c.Path) + ": " + c.What }

// Compare lists what newer adds to older, and what it breaks, by kind and path.
func Compare(older, newer *API) ([]Change, error) {
	if older.fromSchema != newer.fromSchema {
		return nil, errors.New("a schema cannot be compared with CRDs: give two snapshots, or two sets of CRDs")
	}
	var changes []Change
	for _, name := range keys(older.Kinds, newer.Kinds) {
		c := comparison{kind: name, older: older.Kinds[name], newer: newer.Kinds[name]}
		for _, path := range keys(c.older, c.newer) {
			c.path = path
			c.field(c.older[path], c.newer[path])
		}
		changes = append(changes, c.changes...)
	}
	return changes, nil
}

func keys[M ~map[string]V, V any](a, b M) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

// A comparison is of one kind, at one path after another.
type comparison struct {
	kind, path   string
	older, newer fields
	changes      []Change
}

func (c *comparison) note(breaking bool, format string, args ...any) {
	c.changes = append(c.changes, Change{Kind: c.kind, Path: c.path, What: fmt.Sprintf(format, args...), Breaking: breaking})
}

// parentKept reports whether what holds the field is alike in both. If not, that is the change.
func (c *comparison) parentKept() bool {
	parent, isItem := strings.CutSuffix(c.path, "[*]")
	if !isItem {
		parent = c.path[:max(0, strings.LastIndex(c.path, "."))]
	}
	a, b := c.older[parent], c.newer[parent]
	return c.path == "" || a != nil && b != nil && (a.Type == b.Type || parent == "")
}

func (c *comparison) field(a, b *field) {
	switch {
	case !c.parentKept():
	case b == nil:
		c.note(true, "removed")
	case a == nil && b.Required && !c.inStatus():
		c.note(true, "added, and required")
	case a == nil:
		c.note(false, "added")
	case a.Type == "number" && b.Type == "integer":
		// The generator says so only of a field whose fractions the provider refuses, so no manifest that worked has one.
		c.note(false, "now takes only whole numbers")
		c.values(a, b)
	case a.Type == "integer" && b.Type == "number":
		c.note(false, "now takes fractions")
		c.values(a, b)
	case a.Type != b.Type:
		// What was free-form has the same names and types once it is described, and the reverse.
		described := a.Type == freeForm && (b.Type == "object" || b.Type == "array")
		c.note(b.Type != freeForm && !described, "changed from %s to %s", a.Type, b.Type)
	case !c.inStatus():
		c.values(a, b)
		c.groups(a, b)
		c.targets(a.Targets, b.Targets)
	}
}

// inStatus reports whether only the provider writes the field, so that its validation binds no user.
func (c *comparison) inStatus() bool { return strings.HasPrefix(c.path+".", "status.") }

func (c *comparison) values(a, b *field) {
	if b.Required && !a.Required {
		c.note(true, "now required")
	}
	if a.Default != b.Default {
		c.note(true, "the default changed from %s to %s", cmp.Or(a.Default, "none"), cmp.Or(b.Default, "none"))
	}
	switch lost, gained := b.refuses(a.Enum), a.refuses(b.Enum); {
	case a.Enum == nil && b.Enum != nil:
		c.note(true, "now limited to %q", b.Enum)
	case lost != nil:
		c.note(true, "no longer allows %q", lost)
	case a.AnyCase && !b.AnyCase && b.Enum != nil:
		c.note(true, "case now matters")
	case gained != nil:
		c.note(false, "now allows %q", gained)
	}
	for _, name := range keys(b.Limits, nil) {
		was, had := a.Limits[name]
		if limit := b.Limits[name]; !had || limit != was && (limit < was) == strings.HasPrefix(name, "max") {
			c.note(true, "%s is now %v", name, limit)
		}
	}
	for _, check := range b.Checks {
		if !slices.Contains(a.Checks, check) {
			c.note(true, "must now satisfy %s", check)
		}
	}
}

// refuses returns the values that the field does not allow.
func (f *field) refuses(values []string) (refused []string) {
	for _, value := range values {
		same := func(allowed string) bool { return allowed == value || f.AnyCase && strings.EqualFold(allowed, value) }
		if f.Enum != nil && !slices.ContainsFunc(f.Enum, same) {
			refused = append(refused, value)
		}
	}
	return refused
}

func (c *comparison) groups(a, b *field) {
	for _, group := range b.AtLeastOne {
		wasRequired := func(name string) bool { f := c.older[join(c.path, name)]; return f != nil && f.Required }
		if !slices.ContainsFunc(group, wasRequired) && !slices.ContainsFunc(a.AtLeastOne, func(old []string) bool { return within(old, group) }) {
			c.note(true, "now needs one of %s", strings.Join(group, ", "))
		}
	}
	for _, group := range b.AtMostOne {
		// Fields that are new cannot be in an existing manifest.
		existing := slices.DeleteFunc(slices.Clone(group), func(name string) bool { return c.older[join(c.path, name)] == nil })
		if !excluded(existing, a.AtMostOne) {
			c.note(true, "now takes only one of %s", strings.Join(existing, ", "))
		}
	}
}

// excluded reports whether each two of the names are together in one of the groups.
func excluded(names []string, groups [][]string) bool {
	for i, a := range names {
		for _, b := range names[i+1:] {
			if !slices.ContainsFunc(groups, func(group []string) bool { return within([]string{a, b}, group) }) {
				return false
			}
		}
	}
	return true
}

func within(part, whole []string) bool {
	return !slices.ContainsFunc(part, func(name string) bool { return !slices.Contains(whole, name) })
}

func (c *comparison) targets(a, b []string) {
	kind := cmp.Or(c.older[c.path+".kind"], c.older[c.path+"[*].kind"], &field{})
	switch {
	case a == nil || b == nil:
	case a[0] != b[0] && !kind.Required || !within(a, b):
		c.note(true, "refers to %s, no longer to %s", strings.Join(b, " or "), strings.Join(a, " or "))
	case len(b) > len(a):
		c.note(false, "can now refer to %s", strings.Join(b, " or "))
	}
}
