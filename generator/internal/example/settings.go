package example

import (
	"path"
	"slices"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/internal/model"
	"github.com/terrakind/terrakind/generator/internal/output"
)

// Settings adds an example of a ClusterProviderConfig that was derived from the
// provider block: the required settings, and the first of its secrets.
func Settings(files *output.Files, p *model.Provider) {
	secret := object{"name": "provider-" + p.Name, "namespace": "crossplane-system"}
	data := object{}
	var sample func(t *model.Type) any
	sample = func(t *model.Type) any {
		switch t.Shape {
		case kind.ShapeNumber:
			return 1
		case kind.ShapeBool:
			return false
		case kind.ShapeList, kind.ShapeSet:
			return []any{sample(t.Elem)}
		case kind.ShapeMap:
			return object{defaultName: sample(t.Elem)}
		case kind.ShapeTuple:
			return slices.Repeat([]any{defaultName}, len(t.Items))
		case kind.ShapeObject:
			values := object{}
			for _, f := range t.Fields {
				if f.Is(kind.Sensitive) && (f.Is(kind.Required) || len(data) == 0 && f.InSpec() && !f.Superseded) {
					values[f.SpecName()], data[f.API] = merge(secret, object{"key": f.API}), defaultName
				} else if f.Is(kind.Required) {
					values[f.API] = sample(f.Shown())
				}
			}
			return values
		default:
			return defaultName
		}
	}
	documents := []object{{"apiVersion": p.Group + "/" + model.Version, "kind": "ClusterProviderConfig", "metadata": object{"name": "default"}, "spec": sample(p.SettingsType())}}
	if len(data) > 0 {
		documents = append(documents, object{"apiVersion": "v1", "kind": "Secret", "metadata": secret, "stringData": data})
	}
	files.Make(path.Join(Dir(p.Name), "clusterproviderconfig.yaml"), func() ([]byte, error) { return encode(documents) })
}
