package reference

import (
	"cmp"

	"k8s.io/apimachinery/pkg/types"

	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// Targets visits each resource that a spec names, or that its selectors have chosen. It looks none of them up.
func (r Resolver) Targets(t *kind.Type, spec any, visit func(resource string, key types.NamespacedName)) {
	switch spec := spec.(type) {
	case []any:
		for i := 0; t.Elem != nil && i < len(spec); i++ {
			r.Targets(t.Elem, spec[i], visit)
		}
	case map[string]any:
		if t.Shape == kind.ShapeMap {
			for _, inner := range spec {
				r.Targets(t.Elem, inner, visit)
			}
			return
		}
		// A list of at most one is shown as its item.
		fields := cmp.Or(t.Elem, t).Fields
		for i := range fields {
			if f := &fields[i]; f.Reference != nil {
				r.targetsOf(f, spec, visit)
			} else {
				r.Targets(f.Type, spec[f.API], visit)
			}
		}
	}
}

func (r Resolver) targetsOf(f *kind.Field, parent map[string]any, visit func(string, types.NamespacedName)) {
	if key, _ := r.InLists.restore(f, parent); key == "" {
		return
	}
	var refs []pointer
	_ = value.Recode(asList(parent[f.Reference.Ref]), &refs) // Resolve reports what is wrong with them.
	for _, ref := range refs {
		if target, err := r.target(f, ref, ""); err == nil {
			visit(target.Resource, r.key(ref))
		}
	}
}
