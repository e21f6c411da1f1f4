// Package example writes a manifest for each kind: the shortest that is
// complete, followed by everything that it refers to.
package example

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/generator/internal/model"
	"github.com/terrakind/terrakind/generator/internal/output"
)

// defaultName is the name of each kind's example, and the value of a string about which nothing is known.
const defaultName = "example"

type object = map[string]any

// Dir is the folder of a provider's examples.
func Dir(provider string) string { return path.Join("examples-generated", provider) }

// Generate adds the examples. In a subset of the kinds, the config's examples
// may use references that were left out with their targets.
func Generate(files *output.Files, p *model.Provider, subset bool) error {
	faults, used := map[string]bool{}, map[instance]bool{}
	for k := range p.Kinds() {
		if k.Removed != "" {
			continue
		}
		m := &manifest{provider: p, subset: subset, faults: faults, secrets: map[string]object{}}
		m.need(instance{k, defaultName})
		documents := m.documents()
		for _, i := range m.instances {
			used[i] = true
		}
		files.Make(path.Join(Dir(p.Name), k.Service, strings.ToLower(k.Name)+".yaml"), func() ([]byte, error) { return encode(documents) })
	}
	for k := range p.Kinds() {
		for name := range k.Variants {
			if !used[instance{k, name}] && !subset && k.Removed == "" {
				faults[fmt.Sprintf("%s: ExampleVariants[%q]: no example refers to it", k.Resource, name)] = true
			}
		}
	}
	if len(faults) > 0 {
		return errors.New(strings.Join(slices.Sorted(maps.Keys(faults)), "\n"))
	}
	return nil
}

// An instance is a kind's example, or one of its variants.
type instance struct {
	kind *model.Kind
	name string
}

// A manifest is one file in the making.
type manifest struct {
	provider  *model.Provider
	subset    bool
	instances []instance
	// secrets has the stringData of each Secret.
	secrets map[string]object
	// faults is a set, because many files can hold the same faulty example.
	faults map[string]bool
}

func (m *manifest) need(i instance) {
	if !slices.Contains(m.instances, i) {
		m.instances = append(m.instances, i)
	}
}

func (m *manifest) documents() []object {
	var documents []object
	// Filling one instance can append others.
	for len(documents) < len(m.instances) {
		i := m.instances[len(documents)]
		documents = append(documents, object{
			"apiVersion": i.kind.Group + "/" + model.Version,
			"kind":       i.kind.Name,
			"metadata":   object{"name": i.name},
			"spec":       object{"forProvider": filler{m, i}.object(i.kind.APIType(), m.given(i), "")},
		})
	}
	for _, name := range slices.Sorted(maps.Keys(m.secrets)) {
		documents = append(documents, object{"apiVersion": "v1", "kind": "Secret", "metadata": object{"name": name}, "stringData": m.secrets[name]})
	}
	return documents
}

// given returns the config's values for an instance.
func (m *manifest) given(i instance) object {
	values := object{}
	for _, f := range i.kind.APIType().Fields {
		if value, ok := m.provider.Example[f.SpecName()]; ok && f.InSpec() && f.Removed == "" && suits(value, f) {
			values[f.SpecName()] = value
		}
	}
	return merge(merge(values, i.kind.Example), i.kind.Variants[i.name])
}

// suits reports whether a value for all kinds is meant for this field. A few
// resources have a block where the others have a string.
func suits(value any, f *model.Field) bool {
	switch value.(type) {
	case object, []any:
		return true
	default:
		return f.Type.Elem == nil && f.Type.Object() == nil
	}
}

// merge returns base with over's values, changing neither. It keeps nulls, which stop a field from being filled in.
func merge(base, over object) object {
	merged := maps.Clone(base)
	for key, value := range over {
		inner, isObject := value.(object)
		if below, ok := merged[key].(object); ok && isObject {
			value = merge(below, inner)
		}
		merged[key] = value
	}
	return merged
}

func encode(documents []object) ([]byte, error) {
	text := []byte("# " + output.Notice + "\n")
	for n, document := range documents {
		data, err := yaml.Marshal(document)
		if err != nil {
			return nil, err
		}
		if n > 0 {
			text = append(text, "---\n"...)
		}
		text = append(text, data...)
	}
	return text, nil
}
