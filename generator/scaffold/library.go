package scaffold

import (
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/terrakind/terrakind"
	"github.com/terrakind/terrakind/generator/internal/output"
)

const (
	library    = "github.com/terrakind/terrakind"
	libraryDir = "third_party/terrakind"
)

// addLibrary adds a copy of the packages that a provider imports, and a go.mod that uses it.
func addLibrary(files *output.Files, modulePath string) error {
	source := terrakind.Source()
	packages := []string{"generator", "engine/derived"}
	for n := 0; n < len(packages); n++ {
		imported, err := addPackage(files, source, packages[n])
		if err != nil {
			return err
		}
		for _, dir := range imported {
			if !slices.Contains(packages, dir) {
				packages = append(packages, dir)
			}
		}
	}

	mod, err := fs.ReadFile(source, "go.mod")
	if err != nil {
		return err
	}
	sum, err := fs.ReadFile(source, "go.sum")
	if err != nil {
		return err
	}
	files.Add(path.Join(libraryDir, "go.mod"), mod)
	files.Add("go.sum", sum)
	// The new module starts from the versions that the library was tested with.
	files.Make("go.mod", func() ([]byte, error) {
		file, err := modfile.Parse("go.mod", mod, nil)
		if err != nil {
			return nil, err
		}
		if err := errors.Join(file.AddModuleStmt(modulePath), file.AddRequire(library, "v0.0.0"), file.AddReplace(library, "", "./"+libraryDir, "")); err != nil {
			return nil, err
		}
		file.SortBlocks()
		return file.Format()
	})
	return nil
}

// addPackage copies one package without its tests, and returns the folders of the library that it imports.
func addPackage(files *output.Files, source fs.FS, dir string) ([]string, error) {
	entries, err := fs.ReadDir(source, dir)
	if err != nil {
		return nil, fmt.Errorf("this terrakind was built without the source of a package: %w", err)
	}
	var imported []string
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			continue
		}
		content, err := fs.ReadFile(source, name)
		if err != nil {
			return nil, err
		}
		// A file that is not Go may be embedded.
		if files.Add(path.Join(libraryDir, name), content); path.Ext(name) != ".go" {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, content, parser.ImportsOnly)
		if err != nil {
			return nil, err
		}
		for _, spec := range file.Imports {
			if dir, ours := strings.CutPrefix(importPath(spec), library+"/"); ours {
				imported = append(imported, dir)
			}
		}
	}
	return imported, nil
}
