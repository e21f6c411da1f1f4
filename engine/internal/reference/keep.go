package reference

import (
	"reflect"

	"github.com/terrakind/terrakind/engine/kind"
)

// KeepResolved copies into spec what resolving had added to its earlier
// version, for each ref and selector that is the same in both. An apply keeps those too.
func KeepResolved(t *kind.Type, earlier, spec any) {
	switch spec := spec.(type) {
	case []any:
		earlier, _ := earlier.([]any)
		for i := 0; t.Elem != nil && i < min(len(earlier), len(spec)); i++ {
			KeepResolved(t.Elem, earlier[i], spec[i])
		}
	case map[string]any:
		earlier, _ := earlier.(map[string]any)
		switch {
		case t.Shape == kind.ShapeMap:
			for key := range spec {
				KeepResolved(t.Elem, earlier[key], spec[key])
			}
		case t.Elem != nil:
			KeepResolved(t.Elem, earlier, spec)
		}
		for i := range t.Fields {
			keepField(&t.Fields[i], earlier, spec)
		}
	}
}

func keepField(f *kind.Field, earlier, spec map[string]any) {
	if f.Reference == nil {
		KeepResolved(f.Type, earlier[f.API], spec[f.API])
		return
	}
	for _, step := range causes(f) {
		if spec[step.cause] != nil && spec[step.effect] == nil && earlier[step.effect] != nil && reflect.DeepEqual(spec[step.cause], earlier[step.cause]) {
			spec[step.effect] = earlier[step.effect]
		}
	}
}
