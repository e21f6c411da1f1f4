package convert

import (
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"go.yaml.in/yaml/v3"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator"
)

// A place is what a field path into the old resource leads to in ours.
type place struct {
	path string
	// gone says why our kind needs no such field.
	gone string
	// parts are the fields to copy if the path leads to a reference that has others in ours.
	parts []string
	// reshaped is set if the value there may be a list in one API and an object in the other.
	reshaped bool
}

const ownNamespace = "a resource's Secrets are in its own namespace"

// locate reports a problem, and false, if the path leads to nothing in our kind.
func (r *resource) locate(n *yaml.Node) (place, bool) {
	segments, err := fieldpath.Parse(r.modernPath(n.Value))
	if err != nil {
		r.problem(n, "%q is not a field path", n.Value)
		return place{}, false
	}
	found := place{path: n.Value}
	if len(segments) < 2 {
		found.reshaped = len(segments) == 1 && segments[0].Field == "spec"
		return found, true
	}
	rest := segments[2:]
	switch section := segments[:2].String(); section {
	case "spec.forProvider", "spec.initProvider", "status.atProvider":
		w := pathWalk{resource: r, at: n, status: section == "status.atProvider", done: slices.Clone(segments[:2])}
		return w.object(r.kind.APIType(), rest)
	case "spec.providerConfigRef", "spec.providerRef":
		// A patch that sets only the name would leave the reference without its kind.
		r.configRef(ensure(r.spec, "providerConfigRef"))
		found.path = slices.Concat(fieldpath.Segments{fieldpath.Field("spec"), fieldpath.Field("providerConfigRef")}, rest).String()
		if len(rest) == 0 && !r.from.namespaced {
			found.parts = []string{"name"}
		}
	case "spec.writeConnectionSecretToRef":
		return r.secretPlace(n.Value, rest, "name"), true
	case "spec.publishConnectionDetailsTo":
		r.problem(n, "Crossplane v2 has no publishConnectionDetailsTo; use writeConnectionSecretToRef")
		return found, false
	}
	return found, true
}

// modernPath does for a path what modernise does for a hand-written kind's spec.
func (r *resource) modernPath(path string) string {
	inSpec, ok := strings.CutPrefix(path, "spec.")
	if r.from.older().resource == "" || !ok {
		return path
	}
	argument, ok := strings.CutPrefix(inSpec, "forProvider.")
	if !ok && slices.ContainsFunc(sharedFields, func(field string) bool { return strings.HasPrefix(inSpec, field) }) {
		return path
	}
	return "spec.forProvider." + r.olderPath(argument)
}

func (r *resource) secretPlace(path string, rest fieldpath.Segments, parts ...string) place {
	switch {
	case len(rest) > 0 && rest[len(rest)-1].Field == "namespace":
		return place{gone: ownNamespace}
	case len(rest) == 0 && !r.from.namespaced:
		return place{path: path, parts: parts}
	}
	return place{path: path}
}

// A pathWalk follows a path through our schema, and keeps our form of it in done.
type pathWalk struct {
	*resource
	at     *yaml.Node
	status bool
	done   fieldpath.Segments
}

func (w pathWalk) object(t *generator.APIType, rest fieldpath.Segments) (place, bool) {
	if len(rest) == 0 {
		return place{path: w.done.String(), reshaped: slices.ContainsFunc(t.Fields, w.mayDiffer)}, true
	}
	key, rest := rest[0].Field, rest[1:]
	s, found := findSlot(t, key)
	name := ""
	switch {
	case !found && w.needless(t, key) != "":
		return place{gone: w.needless(t, key)}, true
	case !found && key == "autoGeneratePassword" && w.kind.GeneratedPassword != "":
		return place{path: w.at.Value}, true
	case !found:
	case w.status && s.role == asValue && s.InStatus():
		name = s.API
	case !w.status && s.InSpec():
		name = s.key()
	}
	if name == "" {
		w.problem(w.at, "%s is not a field of our %s; %s", w.at.Value, w.kind.Name, nearest(t, key))
		return place{}, false
	}
	w.done = append(w.done, fieldpath.Field(name))
	whole := slices.Concat(w.done, rest).String()
	switch {
	case s.role == asSecret && s.Type.Shape == kind.ShapeMap:
		return w.secretPlace(whole, rest, "name"), true
	case s.role == asSecret:
		return w.secretPlace(whole, rest, "name", "key"), true
	case s.role != asValue:
		return place{path: whole}, true
	case len(rest) == 0:
		return w.end(s.APIField), true
	}
	return w.value(s.Shown(), rest)
}

// end is for a path that stops at a field.
func (w pathWalk) end(f *generator.APIField) place {
	// The hand-written Subnet has one prefix where ours has a list.
	if w.from.handWritten && strings.HasSuffix(w.at.Value, ".addressPrefix") {
		return place{path: w.done.String() + "[0]"}
	}
	return place{path: w.done.String(), reshaped: w.mayDiffer(f)}
}

func (w pathWalk) value(t *generator.APIType, rest fieldpath.Segments) (place, bool) {
	indexed := len(rest) > 0 && (rest[0].Type == fieldpath.SegmentIndex || rest[0].Field == "*")
	switch {
	case t.Shape == kind.ShapeObject && indexed && rest[0].Index == 0:
		return w.object(t, rest[1:])
	case t.IsList() && indexed, t.Shape == kind.ShapeMap && len(rest) > 0 && !indexed:
		w.done = append(w.done, rest[0])
		return w.value(t.Elem, rest[1:])
	case t.IsList() && len(rest) > 0:
		w.done = append(w.done, fieldpath.FieldOrIndex("0"))
		return w.value(t.Elem, rest)
	case t.Shape == kind.ShapeObject && !indexed:
		return w.object(t, rest)
	case len(rest) == 0, t.Shape == kind.ShapeDynamic, t.Shape == kind.ShapeTuple:
		return place{path: slices.Concat(w.done, rest).String()}, true
	}
	w.problem(w.at, "%s leads to nothing in our %s, where %s has another form; see kubectl explain", w.at.Value, w.kind.Name, w.done)
	return place{}, false
}

// mayDiffer reports whether a field's whole value may not fit the other API.
// Only upjet's namespaced kinds surely show a block of one item as an object.
func (w pathWalk) mayDiffer(f *generator.APIField) bool {
	if w.from.handWritten && (f.API == "serviceEndpoints" || f.API == "tags" && w.from.provider.Name == "aws") {
		return true
	}
	if f.Is(kind.Single) && (!w.from.namespaced || f.MaxItems != 1) || f.Is(kind.Sensitive) && !w.from.namespaced && !w.status {
		return true
	}
	nested := f.Type.Object()
	return nested != nil && slices.ContainsFunc(nested.Fields, w.mayDiffer)
}
