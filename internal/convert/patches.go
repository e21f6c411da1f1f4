package convert

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// patch returns what stands for one patch of a template, and whether that differs from it.
func (r *resource) patch(patch *yaml.Node) (converted []*yaml.Node, changed bool) {
	way, from := text(patch, "type"), get(patch, "fromFieldPath")
	if strings.Contains(way, "ToComposite") || strings.Contains(way, "ToEnvironment") {
		if from != nil && get(patch, "toFieldPath") == nil {
			setAfter(patch, "fromFieldPath", "toFieldPath", scalar(from.Value))
		}
		changed = r.readPath(from)
		for _, variable := range items(patch, "combine", "variables") {
			changed = r.readPath(get(variable, "fromFieldPath")) || changed
		}
		return []*yaml.Node{patch}, changed
	}

	to := cmp.Or(get(patch, "toFieldPath"), from)
	if to == nil {
		return []*yaml.Node{patch}, false
	}
	place, ok := r.locate(to)
	switch {
	case !ok:
		return nil, true
	case place.gone != "":
		r.note(to, "the patch to %s is left out: %s", to.Value, place.gone)
		return nil, true
	case len(place.parts) > 0:
		return r.split(patch, to, place), true
	case place.reshaped:
		r.problem(to, "the patch to %s sets a whole block or list, whose form differs in our kind; patch its fields one by one", to.Value)
	case place.path == to.Value:
		return []*yaml.Node{patch}, false
	}
	setAfter(patch, "fromFieldPath", "toFieldPath", scalar(place.path))
	return []*yaml.Node{patch}, true
}

// split makes a patch for each field of a reference, since the whole would bring a namespace or lack a kind.
func (r *resource) split(patch, to *yaml.Node, place place) []*yaml.Node {
	from := text(patch, "fromFieldPath")
	if from == "" || len(items(patch, "transforms")) > 0 {
		r.problem(to, "the patch to %s sets a whole reference, whose fields differ in our kind; patch its %s alone", to.Value, strings.Join(place.parts, " and "))
		return nil
	}
	var patches []*yaml.Node
	for _, part := range place.parts {
		next := clone(patch)
		set(next, "fromFieldPath", scalar(from+"."+part))
		setAfter(next, "fromFieldPath", "toFieldPath", scalar(place.path+"."+part))
		patches = append(patches, next)
	}
	return patches
}

// readPath converts a path from which something reads the composed resource, and reports whether it changed.
func (r *resource) readPath(path *yaml.Node) bool {
	if path == nil {
		return false
	}
	place, ok := r.locate(path)
	switch {
	case !ok:
	case place.gone != "":
		r.problem(path, "%s cannot be read: %s; read another field", path.Value, place.gone)
	case place.reshaped:
		r.problem(path, "%s is a whole block or list, whose form differs in our kind; read its fields one by one", path.Value)
	case place.path != path.Value:
		replace(path, scalar(place.path))
		return true
	}
	return false
}

// connectionKey checks that our kind publishes a key that the composite passes on.
func (r *resource) connectionKey(key *yaml.Node) {
	if key == nil || r.kind.Connection[key.Value] != "" {
		return
	}
	if name, ok := strings.CutPrefix(key.Value, "attribute."); ok {
		if name, _, _ = strings.Cut(name, "."); r.kind.APIType().Field(name) != nil {
			return
		}
	}
	if entry, _ := r.from.entry(r.kind); entry.Publish != nil {
		r.note(key, "check that the connection Secret of a %s has the key %s", r.kind.Name, key.Value)
		return
	}
	keys := append(slices.Sorted(maps.Keys(r.kind.Connection)), "attribute.<name> for each sensitive attribute")
	r.problem(key, "a %s publishes no key %s, only %s; use one of those, or fromFieldPath", r.kind.Name, key.Value, strings.Join(keys, ", "))
}

func formatPatch(from, format, to string) *yaml.Node {
	patch, transform := mapping("type", "FromCompositeFieldPath", "fromFieldPath", from, "toFieldPath", to), mapping("type", "string")
	set(transform, "string", mapping("type", "Format", "fmt", format))
	set(patch, "transforms", list(transform))
	return patch
}

// patchSets are shared by templates of several kinds, for which one path may convert differently.
type patchSets struct {
	input *yaml.Node
	// inlined has the sets that some template now has its own copy of.
	inlined map[string]bool
}

func newPatchSets(input *yaml.Node) patchSets {
	return patchSets{input: input, inlined: map[string]bool{}}
}

// convert keeps a template's use of a set if the set suits our kind as it is, and otherwise returns a converted copy.
func (s patchSets) convert(r *resource, use *yaml.Node) []*yaml.Node {
	name := text(use, "patchSetName")
	var copied []*yaml.Node
	for _, patchSet := range items(s.input, "patchSets") {
		if text(patchSet, "name") != name {
			continue
		}
		differs := false
		for _, patch := range items(patchSet, "patches") {
			converted, changed := r.patch(clone(patch))
			copied, differs = append(copied, converted...), differs || changed
		}
		if differs {
			s.inlined[name] = true
			return copied
		}
	}
	return []*yaml.Node{use}
}

func (s patchSets) dropUnused() {
	for _, template := range items(s.input, "resources") {
		for _, patch := range items(template, "patches") {
			delete(s.inlined, text(patch, "patchSetName"))
		}
	}
	if all := get(s.input, "patchSets"); isList(all) && len(s.inlined) > 0 {
		if all.Content = slices.DeleteFunc(all.Content, func(n *yaml.Node) bool { return s.inlined[text(n, "name")] }); len(all.Content) == 0 {
			remove(s.input, "patchSets")
		}
	}
}
