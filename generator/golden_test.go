package generator_test

import (
	"context"
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	ujconfig "github.com/crossplane/upjet/v2/pkg/config"
	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator"
)

var update = flag.Bool("update", false, "rewrite the files in each case's want folder")

// A goldenCase is the case.yaml of a folder in testdata.
type goldenCase struct {
	// Config is a config.Provider. NameArguments stands for ExternalName, which has functions.
	Config        config.Provider
	NameArguments map[string]string
	// Schema is one provider of terraform providers schema -json, and Facts are probe.Facts.
	Schema, Facts json.RawMessage
	// Before, if set, is the schema from which the API was released.
	Before  json.RawMessage
	Options generator.Options
	// Show has globs of the generated files to compare. An error is always compared.
	Show []string
}

// TestGolden replays the cases in testdata, and compiles what they generate.
func TestGolden(t *testing.T) {
	cases, err := os.ReadDir("testdata")
	must(t, err)
	for _, entry := range cases {
		t.Run(entry.Name(), func(t *testing.T) {
			t.Parallel()
			c, want := readCase(t, entry.Name()), filepath.Join("testdata", entry.Name(), "want")
			c.Options.Dir = newModule(t)
			if c.Options.Settings != nil {
				must(t, os.RemoveAll(filepath.Join(c.Options.Dir, "apis")))
			}
			if c.Before != nil {
				release(t, c)
			}
			got := map[string]string{}
			if result, err := generator.Generate(t.Context(), c.Config, c.Options); err != nil {
				got["error.txt"] = err.Error() + "\n"
			} else {
				got = shown(t, c.Options.Dir, c.Show)
				if result.Report != "" {
					got["report.md"] = result.Report
				}
				goCommand(t, c.Options.Dir, "vet", "./...")
				checkAsData(t, c, result.Kinds)
			}
			if *update {
				must(t, os.RemoveAll(want))
				for name, content := range got {
					write(t, filepath.Join(want, name), content)
				}
			}
			if diff := cmp.Diff(readTree(t, want), got); diff != "" {
				t.Errorf("if this is right, run go test ./generator -update (-want +got):\n%s", diff)
			}
		})
	}
}

func readCase(t *testing.T, name string) *goldenCase {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name, "case.yaml"))
	must(t, err)
	c := &goldenCase{Config: config.Provider{Name: "acme", RootGroup: "example.org"}}
	must(t, yaml.UnmarshalStrict(data, c))
	c.Config.Snapshot, err = json.Marshal(map[string]any{"terrakindSnapshot": 1, "schema": c.Schema, "facts": c.Facts})
	must(t, err)
	for i := range c.Config.Resources {
		r := &c.Config.Resources[i]
		if argument, ok := c.NameArguments[r.Name]; ok {
			r.ExternalName = ujconfig.ParameterAsIdentifier(argument)
		}
		if r.ExtraSecret != nil {
			r.ExtraSecret.Publish = publishNothing
		}
	}
	return c
}

func publishNothing(context.Context, config.Observed) (config.Published, error) {
	return config.Published{}, nil
}

func shown(t *testing.T, dir string, globs []string) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, glob := range globs {
		matches, err := filepath.Glob(filepath.Join(dir, glob))
		must(t, err)
		if len(matches) == 0 {
			t.Fatalf("nothing was generated at %s", glob)
		}
		for _, name := range matches {
			content, err := os.ReadFile(name)
			must(t, err)
			files[filepath.Base(name)] = string(content)
		}
	}
	return files
}

// newModule makes a module such as a user of the generator has, with the dependencies of this one.
func newModule(t *testing.T) string {
	t.Helper()
	const terrakind = "github.com/terrakind/terrakind"
	root, err := filepath.Abs("..")
	must(t, err)
	dir := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(root, name))
		must(t, err)
		write(t, filepath.Join(dir, name), string(content))
	}
	goCommand(t, dir, "mod", "edit", "-module=example.org/acme", "-require="+terrakind+"@v0.0.0", "-replace="+terrakind+"="+root)
	write(t, filepath.Join(dir, "apis/acme/v1beta1/providerconfig.go"), strings.ReplaceAll(`package v1beta1

// ProviderConfigSpec says where the service is.
type ProviderConfigSpec struct {
	// +kubebuilder:validation:MinLength=1
	URL string 'json:"url"'
}
`, "'", "`"))
	return dir
}

func goCommand(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
}

func readTree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = strings.ReplaceAll(string(content), "\r\n", "\n")
		return err
	}))
	return files
}

func write(t *testing.T, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, []byte(content), 0o644))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
