package scaffold

import (
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terrakind/terrakind/generator/internal/output"
	"github.com/terrakind/terrakind/generator/snapshot"
)

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// TestLibraryIsWhole fails when the library gains a package or a file that the root package does not embed, or that is not copied.
func TestLibraryIsWhole(t *testing.T) {
	files := &output.Files{}
	if err := errors.Join(addLibrary(files, "example.com/provider-acme"), files.Wait()); err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(files.Names(), libraryDir+"/engine/kind/kind.go") {
		t.Errorf("the copy has only %v", files.Names())
	}
	for _, name := range files.Names() {
		content, _ := files.Get(name)
		for line := range strings.Lines(string(content)) {
			embedded, ok := strings.CutPrefix(strings.TrimSpace(line), "//go:embed ")
			if ok && !slices.Contains(files.Names(), path.Join(path.Dir(name), embedded)) {
				t.Errorf("%s embeds %s, which is not copied", name, embedded)
			}
		}
	}
}

func TestConstructors(t *testing.T) {
	pkg := goPackage{Dir: t.TempDir(), ImportPath: "p", GoFiles: []string{"sdk.go", "framework.go"}}
	write(t, pkg.Dir, "sdk.go", `package p; import sdk "`+sdkPackage+`"
		func Provider() *sdk.Provider; func New(version string) func() *sdk.Provider
		func hidden() *sdk.Provider; func (T) Method() *sdk.Provider; func Two(a, b string) *sdk.Provider; func Resource() *sdk.Resource; func None()`)
	write(t, pkg.Dir, "framework.go", `package p; import "`+frameworkPackage+`"; import "other/schema"
		func Framework(string) provider.Provider; func Other() *schema.Provider; func Numbered(int) provider.Provider`)
	got, err := constructors(pkg)
	want := []*constructor{{pkg: "p", name: "Provider"}, {pkg: "p", name: "New", takesVersion: true, curried: true}, {pkg: "p", name: "Framework", framework: true, takesVersion: true}}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(constructor{})); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestAFailureLeavesTheFolderAsItWas(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	library := t.TempDir()
	write(t, library, "go.mod", "module example.com/plain\n")
	write(t, library, "plain.go", "package plain\n")
	broken := func(context.Context) (*snapshot.Snapshot, error) { return nil, errors.New("it is no plugin") }
	for want, c := range map[string]struct {
		module Module
		has    string
	}{
		"already has go.mod":            {Module{Plugin: "/terraform-provider-acme_v1.0.0"}, "go.mod"},
		"does not tell the provider's":  {Module{Plugin: "/acme"}, "README.md"},
		`the name "Acme!" is not valid`: {Module{Name: "Acme!", Plugin: "/acme"}, "README.md"},
		"malformed import path":         {Module{Name: "acme", Import: "-x"}, "README.md"},
		"it is no plugin":               {Module{Name: "acme", Plugin: "/acme", Snapshot: broken}, "README.md"},
		"exports no function":           {Module{Name: "acme", Import: library}, "README.md"},
	} {
		m := c.module
		m.Dir, m.RootGroup, m.Progress = t.TempDir(), "example.org", io.Discard
		write(t, m.Dir, c.has, "mine")
		if err := m.Make(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		left, _ := os.ReadDir(m.Dir)
		if content, _ := os.ReadFile(filepath.Join(m.Dir, c.has)); len(left) != 1 || string(content) != "mine" {
			t.Errorf("after %q the folder has %v, and %s has %q", want, left, c.has, content)
		}
	}
}
