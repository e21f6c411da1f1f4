package convert

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// renames has the names of the input's Compositions that get a new one.
type renames map[string]bool

// findRenames includes a Composition that only composes a composite whose own Composition is renamed.
func (c *Converter) findRenames(all []*yaml.Node) renames {
	compositions := slices.DeleteFunc(slices.Clone(all), func(n *yaml.Node) bool { return identify(n).GroupKind() != CompositionKind })
	found := renames{}
	changes := func(base *yaml.Node) bool {
		_, foreign := c.originOf(identify(base).GroupVersionKind)
		return foreign || found[text(compositionName(base))]
	}
	for before := -1; before < len(found); {
		before = len(found)
		for _, composition := range compositions {
			if name := text(composition, "metadata", "name"); name != "" && slices.ContainsFunc(bases(composition), changes) {
				found[name] = true
			}
		}
	}
	return found
}

// bases returns those of a Composition in either mode.
func bases(composition *yaml.Node) []*yaml.Node {
	templates := slices.Clone(items(composition, "spec", "resources"))
	for _, step := range items(composition, "spec", "pipeline") {
		if text(step, "input", "apiVersion") == PatchAndTransform {
			templates = append(templates, items(step, "input", "resources")...)
		}
	}
	for i, template := range templates {
		templates[i] = get(template, "base")
	}
	return templates
}

// compositionName returns the name by which a claim or a composite chooses its Composition, or nil.
func compositionName(object *yaml.Node) *yaml.Node {
	if name := get(object, "spec", "crossplane", "compositionRef", "name"); name != nil {
		return name
	}
	return get(object, "spec", "compositionRef", "name")
}

// follow points a composed composite at the new Composition, and reports whether it had to.
func (r renames) follow(base *yaml.Node) bool {
	name := compositionName(base)
	if !r[text(name)] {
		return false
	}
	replace(name, scalar(name.Value+nameSuffix))
	return true
}

// remind is for a claim, a composite or a definition. It is not changed, since a live one that switched would make its resources again.
func (r renames) remind(object *yaml.Node, log *report) {
	for _, name := range []*yaml.Node{compositionName(object), get(object, "spec", "defaultCompositionRef", "name"), get(object, "spec", "enforcedCompositionRef", "name")} {
		if r[text(name)] {
			log.note(name, "it names the Composition %s; change that to %[1]s%s once terrakind migrate has moved what uses it", name.Value, nameSuffix)
		}
	}
}
