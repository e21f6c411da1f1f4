// Package crd runs controller-tools over the emitted types, for their deep
// copies and CRDs, and adds to each CRD what a Go type cannot say: forProvider
// and initProvider have one type but differ in their rules.
package crd

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"regexp"

	yaml "go.yaml.in/yaml/v2"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/deepcopy"
	"sigs.k8s.io/controller-tools/pkg/genall"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/terrakind/terrakind/generator/internal/model"
	"github.com/terrakind/terrakind/generator/internal/module"
	"github.com/terrakind/terrakind/generator/internal/output"
)

// Dir is the folder of a provider's CRDs.
func Dir(provider string) string { return path.Join("package", provider, "crds") }

// Generate adds the deep copies and CRDs of the types in files.
func Generate(ctx context.Context, files *output.Files, p *model.Provider, mod module.Module) error {
	sources, err := load(ctx, files, p, mod)
	if err != nil {
		return err
	}
	collector := &markers.Collector{Registry: &markers.Registry{}}
	checker := &loader.TypeChecker{}
	for _, g := range []interface {
		genall.Generator
		genall.NeedsTypeChecking
	}{crd.Generator{}, deepcopy.Generator{}} {
		if err := g.RegisterMarkers(collector.Registry); err != nil {
			return err
		}
		checker.NodeFilters = append(checker.NodeFilters, g.CheckFilter())
	}

	for _, src := range sources {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := src.parse(); err != nil {
			return err
		}
		var copies buffer
		run := &genall.GenerationContext{Collector: collector, Checker: checker, Roots: []*loader.Package{src.loaded}, OutputRule: &copies}
		if err := (deepcopy.Generator{}).Generate(run); err != nil {
			return err
		}
		files.Add(path.Join(src.Dir, "zz_generated.deepcopy.go"), copies.Bytes())
		if err := src.addCRDs(files, p, &crd.Parser{Collector: collector, Checker: checker}); err != nil {
			return err
		}
		src.release()
	}
	return nil
}

func (s *source) addCRDs(files *output.Files, p *model.Provider, parser *crd.Parser) error {
	crd.AddKnownTypes(parser)
	parser.NeedPackage(s.loaded)
	add := func(name string, k *model.Kind) error {
		gk := schema.GroupKind{Group: s.Group, Kind: name}
		parser.NeedCRDFor(gk, nil)
		if err := s.err(); err != nil {
			return err
		}
		def, ok := parser.CustomResourceDefinitions[gk]
		if !ok {
			return fmt.Errorf("%s: controller-tools made no CRD for %s", s.Dir, gk)
		}
		files.Make(path.Join(Dir(p.Name), s.Group+"_"+def.Spec.Names.Plural+".yaml"), func() ([]byte, error) {
			crd.FixTopLevelMetadata(def)
			if k != nil {
				refine(&def.Spec.Versions[0], k)
			} else {
				refineConfig(&def)
			}
			return encode(&def)
		})
		return nil
	}
	if s.Service == "" {
		for _, name := range model.ConfigKinds {
			if err := add(name, nil); err != nil {
				return err
			}
		}
	}
	for _, k := range s.Kinds {
		if err := add(k.Name, k); err != nil {
			return err
		}
	}
	return nil
}

// encode writes a CRD as YAML, without its status.
func encode(def *extv1.CustomResourceDefinition) ([]byte, error) {
	data, err := json.Marshal(map[string]any{"apiVersion": def.APIVersion, "kind": def.Kind, "metadata": def.ObjectMeta, "spec": def.Spec})
	if err != nil {
		return nil, err
	}
	// sigs.k8s.io/yaml would read the JSON with a YAML parser, which is several times slower.
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		return nil, err
	}
	text, err := yaml.Marshal(tree)
	if bytes.Contains(data, []byte(`"="`)) {
		text = bareEquals.ReplaceAll(text, []byte(`$1 "="`))
	}
	return append([]byte("# "+output.Notice+"\n"), text...), err
}

// bareEquals is an item that YAML 1.1 parsers, such as Python's, refuse unless it is quoted.
var bareEquals = regexp.MustCompile(`(?m)^( *-) =$`)

// A buffer is an output rule that keeps the one file written to it.
type buffer struct{ bytes.Buffer }

func (b *buffer) Open(*loader.Package, string) (io.WriteCloser, error) { return b, nil }
func (b *buffer) Close() error                                         { return nil }
