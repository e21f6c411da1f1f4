package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/xcrd"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/convert"
)

// A composite is one of Crossplane's, with the moves of the resources that it composed itself.
type composite struct {
	// object is as it was last read.
	*object
	definition *definition
	parent     *composite
	members    []*move
	// target is the Composition that it uses in the end.
	target *object
}

// crossplaneField returns the path of one of Crossplane's own fields, which composites of v2 keep apart from the user's.
func crossplaneField(o *object, path ...string) []string {
	if _, apart, _ := unstructured.NestedFieldNoCopy(o.Object, "spec", "crossplane"); apart {
		return append([]string{"spec", "crossplane"}, path...)
	}
	return append([]string{"spec"}, path...)
}

func compositionOf(o *object) string { return text(o, crossplaneField(o, "compositionRef", "name")...) }

// useComposition also drops the revision, which belongs to the Composition that was used before.
func useComposition(o *object, name string) {
	if compositionOf(o) != name {
		_ = unstructured.SetNestedField(o.Object, name, crossplaneField(o, "compositionRef", "name")...) // The API server checked the types.
		unstructured.RemoveNestedField(o.Object, crossplaneField(o, "compositionRevisionRef")...)
	}
}

func objectsAt(o map[string]any, path ...string) []*object {
	value, _, _ := unstructured.NestedFieldNoCopy(o, path...)
	items, _ := value.([]any)
	var found []*object
	for _, item := range items {
		if fields, ok := item.(map[string]any); ok {
			found = append(found, &object{Object: fields})
		}
	}
	return found
}

// refersTo reports whether an item of resourceRefs stands for the object, in whichever version.
func refersTo(ref, o *object) bool {
	return ref.GroupVersionKind().GroupKind() == o.GroupVersionKind().GroupKind() && text(ref, "name") == o.GetName() &&
		(o.GetNamespace() == "" || cmp.Or(text(ref, "namespace"), o.GetNamespace()) == o.GetNamespace())
}

func (c *composite) refs() []*object {
	return objectsAt(c.Object, crossplaneField(c.object, "resourceRefs")...)
}

// isSwitched reports whether the composite has its new Composition, and our objects in place of the old ones.
func (c *composite) isSwitched() bool {
	refs := c.refs()
	return compositionOf(c.object) == c.target.GetName() && !slices.ContainsFunc(c.members, func(v *move) bool {
		return !slices.ContainsFunc(refs, func(ref *object) bool { return refersTo(ref, v.Object) })
	})
}

// switched returns the composite with both changes, which must be one write. With
// the new Composition alone, Crossplane would make each resource a second time.
func (c *composite) switched() *object {
	var refs []any
	for _, ref := range c.refs() {
		if !slices.ContainsFunc(c.members, func(v *move) bool { return refersTo(ref, v.found) || refersTo(ref, v.Object) }) {
			refs = append(refs, ref.Object)
		}
	}
	for _, v := range c.members {
		ref := map[string]any{"apiVersion": v.Object.GetAPIVersion(), "kind": v.Object.GetKind(), "name": v.Object.GetName()}
		if c.GetNamespace() == "" {
			ref["namespace"] = v.Object.GetNamespace()
		}
		refs = append(refs, ref)
	}
	next := c.DeepCopy()
	useComposition(next, c.target.GetName())
	_ = unstructured.SetNestedSlice(next.Object, refs, crossplaneField(next, "resourceRefs")...) // The API server checked the types.
	return next
}

// chooseCompositions finds the Composition that each composite of the tree will use, and converts those that the cluster lacks.
func (t *tree) chooseCompositions(ctx context.Context) error {
	m := t.migration
	var current []*object
	for _, c := range t.composites {
		found, err := m.composition(ctx, compositionOf(c.object))
		if err == nil && found == nil {
			err = fmt.Errorf("its Composition %q is gone; restore it", compositionOf(c.object))
		}
		if err == nil && text(found, "spec", "mode") == "Resources" {
			err = errors.New("its Composition is in Resources mode; upgrade to Crossplane v2 first, which our providers need")
		}
		if err == nil {
			found, err = asWritten(found)
		}
		if err != nil {
			return err
		}
		current = append(current, found)
	}
	// With a namespace written into it, a Composition would put every team's resources there.
	namespace := m.Namespace
	if root := t.composites[0]; root.definition.claim.Kind != "" || root.GetNamespace() != "" {
		namespace = ""
	}
	for i, converted := range m.converter.Compositions(ctx, current, namespace) {
		c := t.composites[i]
		existing, err := m.composition(ctx, converted.Name)
		switch {
		case err != nil:
			return err
		case existing == nil && converted.Err != nil:
			return fmt.Errorf("its Composition %s does not convert (%w); write one called %s", current[i].GetName(), converted.Err, converted.Name)
		case existing == nil:
			if err := m.cluster.Create(ctx, converted.Object.DeepCopy(), client.DryRunAll); err != nil {
				return fmt.Errorf("the cluster would refuse the new Composition: %w", err)
			}
			existing, m.compositions[converted.Name] = converted.Object, converted.Object
		}
		c.target = existing
	}
	return nil
}

// composition returns nil if there is none. One that this run is to make has no UID.
func (m *Migration) composition(ctx context.Context, name string) (found *object, err error) {
	if m.compositions[name] == nil && name != "" {
		m.compositions[name], err = fetch(ctx, m.cluster, convert.Identity{GroupVersionKind: convert.CompositionKind.WithVersion("v1"), Name: name})
	}
	return m.compositions[name], err
}

// bases returns what the patch-and-transform steps of a Composition make, by the names of their resources.
func bases(composition *object) map[string]*object {
	found := map[string]*object{}
	for _, step := range objectsAt(composition.Object, "spec", "pipeline") {
		for _, template := range objectsAt(step.Object, "input", "resources") {
			if base, ok := template.Object["base"].(map[string]any); ok && text(step, "input", "apiVersion") == convert.PatchAndTransform {
				found[text(template, "name")] = &object{Object: base}
			}
		}
	}
	return found
}

// check makes sure that Crossplane will keep what the move gives it. It deletes a composed resource that its Composition does not name.
func (c *composite) check() error {
	name := c.target.GetName()
	if enforced := c.definition.enforced; enforced != "" && enforced != name {
		return fmt.Errorf("its definition enforces the Composition %s; make that its defaultCompositionRef until all have moved", enforced)
	}
	if c.parent != nil && setByComposition(c.object, crossplaneField(c.object, "compositionRef")...) {
		if base := bases(c.parent.target)[xcrd.GetCompositionResourceName(c.object)]; compositionOf(c.object) != name && (base == nil || compositionOf(base) != name) {
			return fmt.Errorf("the Composition %s would set %s back to its old Composition; name %s in the base, with no patch", c.parent.target.GetName(), describe(c.object), name)
		}
	}
	made := bases(c.target)
	for _, v := range c.members {
		resource := xcrd.GetCompositionResourceName(v.found)
		if base := made[resource]; base == nil || base.GroupVersionKind() != v.Object.GroupVersionKind() {
			return fmt.Errorf("no patch-and-transform step of the Composition %s makes a %s called %q; add that", name, v.Object.GroupVersionKind().GroupKind(), resource)
		}
		if old := meta.GetExternalName(v.found); compositionOf(c.object) != name && c.target.GetUID() == "" && old != v.externalName &&
			setByComposition(v.found, "metadata", "annotations", meta.AnnotationKeyExternalName) {
			return fmt.Errorf("its Composition gives %q the external name %q, where ours needs %q; convert the Composition, mend that patch, and apply it", resource, old, v.externalName)
		}
	}
	return nil
}

// setByComposition reports whether Crossplane applies the field for the object's composite.
func setByComposition(o *object, path ...string) bool {
	return slices.ContainsFunc(o.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		fields := fieldsOf(entry)
		for _, key := range path {
			fields = fields["f:"+key]
		}
		return fields != nil && strings.HasPrefix(entry.Manager, "apiextensions.crossplane.io/composed")
	})
}

// claimOf names the claim of a composite, if it has one.
func claimOf(o *object) (convert.Identity, bool) {
	ref := func(field string) string { return text(o, "spec", "claimRef", field) }
	return convert.Identity{GroupVersionKind: schema.FromAPIVersionAndKind(ref("apiVersion"), ref("kind")), Namespace: ref("namespace"), Name: ref("name")}, ref("name") != ""
}
