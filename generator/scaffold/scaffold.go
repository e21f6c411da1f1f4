// Package scaffold makes a Go module for a Crossplane provider of someone's own.
package scaffold

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"golang.org/x/mod/module"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/terrakind/terrakind/generator/internal/output"
	"github.com/terrakind/terrakind/generator/snapshot"
)

// A Module describes what to make. It has either Plugin or Import.
type Module struct {
	// Dir is the folder to make it in, and Path its import path.
	Dir, Path string
	// Name and RootGroup are as in config.Provider. Name defaults to the one in Plugin or Import.
	Name, RootGroup string
	// Kinds are Terraform names or globs.
	Kinds []string

	// Plugin is the path of a provider's binary, and Snapshot takes its schema.
	Plugin   string
	Snapshot func(context.Context) (*snapshot.Snapshot, error)
	// Import is a Go package with a provider's constructor: a folder, or an
	// import path and perhaps @version. Constructor picks one of several.
	Import, Constructor string

	// Progress is told of each slow step.
	Progress io.Writer
}

// Of the names that a module has, the optional ones are left as they are if the folder has them.
var (
	needed   = []string{"go.mod", "go.sum", "Makefile", "apis", "cmd", "config", "examples-generated", "internal", "package", "third_party"}
	optional = []string{"README.md", ".gitignore"}
)

// Make writes the module and generates its kinds. If it fails, it leaves nothing behind.
func (m *Module) Make(ctx context.Context) error {
	if err := m.complete(); err != nil {
		return err
	}
	var fresh []string
	for _, name := range slices.Concat(needed, optional) {
		if _, err := os.Lstat(filepath.Join(m.Dir, name)); errors.Is(err, fs.ErrNotExist) {
			fresh = append(fresh, name)
		} else if !slices.Contains(optional, name) {
			return cmp.Or(err, fmt.Errorf("%s already has %s: run this in an empty folder", m.Dir, name))
		}
	}
	err := m.fill(ctx, fresh)
	if err != nil {
		for _, name := range fresh {
			err = errors.Join(err, os.RemoveAll(filepath.Join(m.Dir, name)))
		}
	}
	return err
}

var providerName = regexp.MustCompile(`terraform-provider-([a-z][a-z0-9-]*)`)

// NameIn returns the provider's name in the path of its binary or its package, or "".
func NameIn(path string) string {
	found := providerName.FindAllStringSubmatch(path, -1)
	if found == nil {
		return ""
	}
	return found[len(found)-1][1]
}

// complete fills in the defaults, and checks what can be checked at once.
func (m *Module) complete() (err error) {
	if isFolder(m.Import) {
		if m.Import, err = filepath.Abs(m.Import); err != nil {
			return err
		}
	}
	if m.Name = cmp.Or(m.Name, NameIn(m.Plugin+m.Import)); m.Name == "" {
		return fmt.Errorf("%s does not tell the provider's name: give it, as in `terrakind init acme`", m.Plugin+m.Import)
	}
	if reasons := validation.IsDNS1035Label(m.Name); len(reasons) > 0 {
		return fmt.Errorf("the name %q is not valid: %s", m.Name, reasons[0])
	}
	if reasons := validation.IsDNS1123Subdomain(m.RootGroup); len(reasons) > 0 {
		return fmt.Errorf("the group %q is not valid: %s", m.RootGroup, reasons[0])
	}
	if strings.ContainsAny(m.Plugin, "\r\n\\") {
		return fmt.Errorf("a Makefile cannot hold the path %q: move the plugin", m.Plugin)
	}
	if len(m.Kinds) == 0 {
		m.Kinds = []string{"*"}
	}
	if _, err := exec.LookPath("go"); err != nil {
		return fmt.Errorf("install Go first: %w", err)
	}
	m.Path = cmp.Or(m.Path, "example.com/provider-"+m.Name)
	return module.CheckImportPath(m.Path)
}

func (m *Module) fill(ctx context.Context, fresh []string) error {
	files := &output.Files{}
	if err := errors.Join(addLibrary(files, m.Path), m.addTemplates(files, fresh)); err != nil {
		return err
	}
	var linked *constructor
	if m.Plugin != "" {
		fmt.Fprintln(m.Progress, "Reading the schema of", filepath.Base(m.Plugin))
		s, err := m.Snapshot(ctx)
		if err != nil {
			return err
		}
		files.Make("config/schema.json.gz", s.Encode)
	} else {
		// The go command needs the module around it to fetch the package.
		err := m.write(files)
		if err == nil {
			fmt.Fprintln(m.Progress, "Getting", m.Import)
			linked, err = m.link(ctx)
		}
		if err != nil {
			return err
		}
		files = &output.Files{}
	}
	m.addGo(files, linked)
	files.Add(record, nil)
	if err := m.write(files); err != nil {
		return err
	}
	fmt.Fprintln(m.Progress, "Generating (a first run compiles for a few minutes)")
	report, err := goCommand(ctx, m.Dir, "run", "-trimpath", "./cmd/generate")
	fmt.Fprint(m.Progress, report)
	return err
}

func (m *Module) write(files *output.Files) error {
	if err := files.Wait(); err != nil {
		return err
	}
	plan, err := output.Compare(m.Dir, files, nil)
	if err != nil {
		return err
	}
	return plan.Apply()
}

//go:embed templates
var templates embed.FS

func (m *Module) addTemplates(files *output.Files, fresh []string) error {
	all, err := template.New("").Funcs(template.FuncMap{"base": filepath.Base, "make": strings.NewReplacer("$", "$$", "#", `\#`).Replace}).ParseFS(templates, "templates/*")
	if err != nil {
		return err
	}
	names := []string{"Makefile", "README.md", ".gitignore", path.Join("package", m.Name, "crossplane.yaml")}
	if m.Plugin != "" {
		names = append(names, path.Join("package", m.Name, "NOTICE"))
	}
	for _, name := range names {
		if slices.Contains(optional, name) && !slices.Contains(fresh, name) {
			continue
		}
		var text bytes.Buffer
		if err := all.ExecuteTemplate(&text, strings.TrimPrefix(path.Base(name), ".")+".tmpl", m); err != nil {
			return err
		}
		files.Add(name, text.Bytes())
	}
	return nil
}

// WritePackage writes only what a package needs besides CRDs, and returns the folder that has it.
func (m *Module) WritePackage() (string, error) {
	files := &output.Files{}
	if err := m.addTemplates(files, nil); err != nil {
		return "", err
	}
	return filepath.Join(m.Dir, "package", m.Name), m.write(files)
}

func goCommand(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	var stderr bytes.Buffer
	// A workspace around the folder does not list the new module. Cgo is off as in the Makefile, which so finds the cache warm.
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), "GOWORK=off", "CGO_ENABLED=0"), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %s", strings.Join(args, " "), cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return string(out), nil
}
