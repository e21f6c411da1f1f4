package crd

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"sigs.k8s.io/controller-tools/pkg/loader"

	"github.com/terrakind/terrakind/generator/internal/model"
	"github.com/terrakind/terrakind/generator/internal/module"
	"github.com/terrakind/terrakind/generator/internal/output"
	"github.com/terrakind/terrakind/internal/textfile"
)

// stage is a folder that exists only in an overlay. Loading the packages from
// there keeps whatever was generated before, and may be broken, out of sight.
const stage = "zz_stage"

// A source is one API package, as controller-tools sees it.
type source struct {
	*model.Package
	files  map[string][]byte
	fset   *token.FileSet
	loaded *loader.Package
}

// load resolves the imports of all API packages, in one run of the go command.
func load(ctx context.Context, files *output.Files, p *model.Provider, mod module.Module) ([]*source, error) {
	cfg := &packages.Config{Context: ctx, Dir: mod.Dir, Fset: token.NewFileSet(), Overlay: map[string][]byte{}}
	byDir := map[string]*source{}
	var sources []*source
	for _, pkg := range p.Packages {
		byDir[pkg.Dir] = &source{Package: pkg, files: map[string][]byte{}, fset: cfg.Fset}
		sources = append(sources, byDir[pkg.Dir])
	}
	for _, name := range files.Names() {
		if src := byDir[path.Dir(name)]; src != nil {
			src.files[name], _ = files.Get(name)
		}
	}
	if err := sources[0].addWritten(mod.Dir); err != nil {
		return nil, err
	}

	byImport := map[string]*source{}
	for _, src := range sources {
		byImport[path.Join(mod.Path, stage, src.Dir)] = src
		for name, content := range src.files {
			cfg.Overlay[filepath.Join(mod.Dir, stage, filepath.FromSlash(name))] = content
		}
	}
	roots, err := loader.LoadRootsWithConfig(cfg, slices.Collect(maps.Keys(byImport))...)
	if err != nil {
		return nil, err
	}
	seen := map[*loader.Package]bool{}
	for _, root := range roots {
		if src := byImport[root.PkgPath]; src != nil {
			src.loaded = root
		}
		skipMarshallers(root, seen)
	}
	for _, src := range sources {
		if src.loaded == nil {
			return nil, fmt.Errorf("the go command did not load %s", src.Dir)
		}
	}
	return sources, nil
}

// marshallers are the files of a Kubernetes package that declare no API type, and are most of what would be parsed.
var marshallers = []string{
	"generated.pb.go", "generated.protomessage.pb.go", "types_swagger_doc_generated.go",
	"zz_generated.conversion.go", "zz_generated.model_name.go", "zz_generated.prerelease-lifecycle.go",
}

// skipMarshallers leaves them out of pkg and what it imports.
func skipMarshallers(pkg *loader.Package, seen map[*loader.Package]bool) {
	if seen[pkg] {
		return
	}
	seen[pkg] = true
	if strings.HasPrefix(pkg.PkgPath, "k8s.io/") {
		pkg.CompiledGoFiles = slices.DeleteFunc(pkg.CompiledGoFiles, func(name string) bool { return slices.Contains(marshallers, filepath.Base(name)) })
	}
	for _, imported := range pkg.Imports() {
		skipMarshallers(imported, seen)
	}
}

// addWritten adds the package's files that are not generated: they declare ProviderConfigSpec.
func (s *source) addWritten(root string) error {
	entries, err := os.ReadDir(filepath.Join(root, s.Dir))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "zz_") || strings.ContainsAny(name[:1], "._") {
			continue
		}
		content, err := os.ReadFile(filepath.Join(root, s.Dir, name))
		if err != nil {
			return err
		}
		if s.files[path.Join(s.Dir, name)], err = textfile.Decode(content); err != nil {
			return err
		}
	}
	return nil
}

// parse gives the loaded package its syntax, which the loader would look for on disk.
func (s *source) parse() error {
	hasSpec := false
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		file, err := parser.ParseFile(s.fset, name, s.files[name], parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		s.loaded.Syntax = append(s.loaded.Syntax, file)
	}
	loader.EachType(s.loaded, func(_ *ast.File, _ *ast.GenDecl, spec *ast.TypeSpec) {
		hasSpec = hasSpec || spec.Name.Name == "ProviderConfigSpec"
	})
	if s.Service == "" && !hasSpec {
		return fmt.Errorf("%s has no type ProviderConfigSpec: declare it there, in providerconfig.go", s.Dir)
	}
	for _, imported := range slices.Sorted(maps.Keys(s.loaded.Imports())) {
		if pkg := s.loaded.Imports()[imported]; len(pkg.GoFiles) == 0 && len(pkg.Errors) > 0 {
			return fmt.Errorf("%s imports %s: %s", s.Dir, imported, pkg.Errors[0].Msg)
		}
	}
	return nil
}

// err returns what controller-tools found wrong. It checks only some imports, so type errors mean nothing.
func (s *source) err() error {
	var errs []error
	for _, err := range s.loaded.Errors {
		if err.Kind != packages.TypeError {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// release frees what is needed only while the package is worked on.
func (s *source) release() {
	s.loaded.Syntax, s.loaded.Types, s.loaded.TypesInfo, s.loaded.Errors = nil, nil, nil, nil
}
