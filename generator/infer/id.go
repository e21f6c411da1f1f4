package infer

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

const externalName = "{{ .external_name }}"

func parameter(name string) string { return "{{ .parameters." + name + " }}" }

// findID says how the ID follows from the arguments. With a wrong template a
// controller would look in the wrong place, so any doubt leaves none.
func (c *catalog) findID(e *entry) {
	e.Implicit = slices.ContainsFunc(c.rules.Implicit, func(end string) bool { return endsIn(e.short, end) })
	template, stated := c.rules.IDTemplates[e.short]
	switch {
	case stated:
		e.IDTemplate = template
	case c.rules.IdentityIsID && e.identity != nil:
		c.fromIdentity(e)
	case e.facts.IDLayout != "" && e.NameArgument != "":
		e.IDTemplate = c.fromLayout(e)
	}
}

func (c *catalog) fromIdentity(e *entry) {
	var own []string
	for name, a := range e.identity.Attributes {
		// The others, such as the account, come from the provider's settings.
		if a.RequiredForImport || name != c.region && settable(e.block.Attributes[name]) {
			own = append(own, name)
		}
	}
	if len(own) == 0 {
		e.Implicit = true
		// A setting of which each region has one is imported by its region.
		if e.identity.Attributes[c.region] != nil && e.block.Attributes[c.region] != nil {
			e.IDTemplate = parameter(c.region)
		}
	}
	if len(own) != 1 {
		return
	}
	if own[0] == e.NameArgument {
		e.IDTemplate = externalName
	} else if required(e, own[0]) {
		e.IDTemplate = parameter(own[0])
	}
}

// required reports whether a top-level string is always given, and may be shown.
func required(e *entry, name string) bool {
	a := e.block.Attributes[name]
	if a == nil || !a.Required || a.AttributeType != cty.String || secret(a) {
		return false
	}
	e.findSecrets()
	return !slices.Contains(e.Sensitive, name)
}

// fromLayout fills in a path whose last segment is the name.
func (c *catalog) fromLayout(e *entry) string {
	parent, ok := strings.CutSuffix(chooseConstants(e), "/{}")
	if !ok || len(c.rules.IDPrefixes) == 0 || len(c.idsOf(e, e.facts.IDLayout)) > 0 {
		return ""
	}
	if template, ok := c.fill(e, parent); ok {
		return template + "/" + externalName
	}
	return ""
}

// chooseConstants settles each "{a|b}" by the word of the resource's name that is one of the choices.
func chooseConstants(e *entry) string {
	segments := strings.Split(e.facts.IDLayout, "/")
	for i, segment := range segments {
		if !strings.Contains(segment, "|") {
			continue
		}
		choices := slices.DeleteFunc(strings.Split(strings.Trim(segment, "{}"), "|"), func(choice string) bool {
			return !slices.Contains(e.words, strings.ToLower(choice))
		})
		if len(choices) == 1 {
			segments[i] = choices[0]
		}
	}
	return strings.Join(segments, "/")
}

// fill makes a template of the start of a layout, from its end backwards. Each
// variable segment is a parent, which an argument gives by its name or by its whole ID.
func (c *catalog) fill(e *entry, layout string) (string, bool) {
	if template, ok := c.rules.IDPrefixes[layout]; ok || layout == "" {
		return template, true
	}
	if layout == "{...}" {
		return parameter("scope"), required(e, "scope")
	}
	cut := strings.LastIndex(layout, "/")
	start, segment := layout[:max(cut, 0)], layout[cut+1:]
	if segment == "{}" {
		if names := c.namesOf(e, layout); len(names) == 1 {
			if template, ok := c.fill(e, start); ok {
				return template + "/" + parameter(names[0]), true
			}
		}
		if ids := c.idsOf(e, layout); len(ids) == 1 {
			return parameter(ids[0]), true
		}
		return "", false
	}
	if strings.ContainsAny(segment, "{}") {
		return "", false
	}
	template, ok := c.fill(e, start)
	return template + "/" + segment, ok
}

// namesOf lists the required arguments that name a resource of the layout.
func (c *catalog) namesOf(e *entry, layout string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e.References)), func(name string) bool {
		first := e.References[name].Targets[0]
		t := c.byFull[first.Resource]
		return !required(e, name) || first.Attribute != t.NameArgument || !strings.EqualFold(t.facts.IDLayout, layout) || aboutKin(name)
	})
}

// idsOf lists the required arguments that hold an ID of the layout.
func (c *catalog) idsOf(e *entry, layout string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e.block.Attributes)), func(name string) bool {
		expected := e.facts.Expects[name]
		if targets := e.References[name].Targets; expected == "" && len(targets) == 1 && targets[0].Attribute == "id" {
			expected = c.byFull[targets[0].Resource].facts.IDLayout
		}
		return !required(e, name) || !strings.EqualFold(expected, layout) || aboutKin(name)
	})
}

// aboutKin reports whether an argument, such as remote_widget_id, may mean another widget than the parent.
func aboutKin(name string) bool {
	return slices.ContainsFunc(terms(name), func(word string) bool { return slices.Contains(kin, word) })
}
