package own_test

import (
	"archive/tar"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

// A workstation has the terrakind binary and a kubeconfig, and no other program.
type workstation struct {
	t   *testing.T
	e   *harness.Env
	dir string
	env []string
}

func newWorkstation(t *testing.T) *workstation {
	e := harness.New(t)
	return &workstation{t: t, e: e, dir: t.TempDir(), env: []string{"PATH=", "KUBECONFIG=" + e.Kube.Kubeconfig, "HOME=" + t.TempDir()}}
}

func (w *workstation) command(args ...string) *exec.Cmd {
	cmd := exec.Command(harness.Build(w.t, "terrakind"), args...)
	cmd.Dir, cmd.Env = w.dir, w.env
	return cmd
}

// terrakind runs a command, and checks its exit status and that its output has the texts.
func (w *workstation) terrakind(args []string, status int, texts ...string) {
	w.t.Helper()
	cmd := w.command(args...)
	out, _ := cmd.CombinedOutput()
	for _, text := range append(texts, "") {
		if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(out), text) {
			w.t.Fatalf("terrakind %v: %s, want status %d and %q in:\n%s", args, cmd.ProcessState, status, text, out)
		}
	}
}

func (w *workstation) write(name, text string) {
	harness.Check(w.t, os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o600))
}

// start starts a provider in the test's namespace, and waits until the cluster serves the group's kinds.
func (w *workstation) start(cmd *exec.Cmd, group string, kinds ...string) *sandbox.Process {
	w.t.Helper()
	box, _ := harness.Sandbox(w.t)
	cmd.Args = append(cmd.Args, "--poll=2s", "--watch-namespace="+w.e.Namespace)
	process, err := box.Start(w.e.Namespace, cmd)
	harness.Check(w.t, err)
	w.t.Cleanup(process.Kill)
	for _, kind := range append(kinds, "ProviderConfig", "ClusterProviderConfig") {
		w.e.Eventually(kind+" to be served", func() error {
			harness.Check(w.t, process.Err())
			_, err := w.e.Kube.RESTMapper().RESTMapping(schema.GroupKind{Group: group, Kind: kind}, "v1beta1")
			return err
		})
	}
	return process
}

// TestRun expects of terrakind run what TestPlugin expects of the compiled provider.
func TestRun(t *testing.T) {
	w := newWorkstation(t)
	w.start(w.command("run", "--plugin", acmePlugin(t)), "acme.terrakind.io", "Shelf", "Widget")
	checkTenantRules(t, w.e)
	checkLifeCycle(t, w.e)
}

const corrections = `
name: depot
group: example.org
resources:
  acme_shelf:
    kind: Rack
    connection: {label: name}
`

const rack = `
apiVersion: depot.example.org/v1beta1
kind: Rack
metadata: {name: top}
spec:
  providerConfigRef: {kind: ProviderConfig, name: default}
  writeConnectionSecretToRef: {name: top}
  forProvider: {name: %s}
---
apiVersion: depot.example.org/v1beta1
kind: Widget
metadata: {name: gear}
spec:
  providerConfigRef: {kind: ProviderConfig, name: default}
  forProvider: {shelfIdRef: {name: top}}
`

func TestBuildPlanAndImportWithAConfig(t *testing.T) {
	w, cloud := newWorkstation(t), newService(t)
	e := w.e
	with := func(args ...string) []string {
		return append(args, "--plugin", acmePlugin(t), "--config", "depot.yaml")
	}
	w.write("depot.yaml", corrections+"    sensitive: [nama]\n")
	w.terrakind(with("build", "--out", "depot.xpkg"), 1, `depot.yaml:8: acme_shelf: Sensitive "nama"`, `did you mean "name"`)
	w.write("depot.yaml", corrections)
	w.terrakind(with("build", "--out", "depot.xpkg"), 0, "provider-depot, with 2 kinds")

	file := filepath.Join(w.dir, "depot.xpkg")
	objects, err := sandbox.Decode(harness.PackageYAML(t, file))
	harness.Check(t, err)
	harness.Check(t, e.Kube.InstallCRDs(t.Context(), objects[1:]...))
	harness.Check(t, e.Kube.PutAll(t.Context(), "{apiVersion: v1, kind: Namespace, metadata: {name: crossplane-system}}"))
	w.start(w.unpack(file), "depot.example.org", "Rack", "Widget")
	e.SetSecret("acme", map[string]string{"token": acmeToken})
	e.Apply(fmt.Sprintf(`{apiVersion: depot.example.org/v1beta1, kind: ProviderConfig, metadata: {name: default},
		spec: {endpoint: %q, tokenSecretRef: {name: acme, key: token}, limits: {maxConcurrentOperations: 1}}}`, cloud.url))
	made := e.Apply(fmt.Sprintf(rack, "upper"))
	made.Kind("Widget").WaitReady()
	if label := e.Secret("top", "label")["label"]; label != "upper" {
		t.Errorf("the connection Secret's label is %q", label)
	}

	w.write("same.yaml", fmt.Sprintf(rack, "upper"))
	w.write("renamed.yaml", fmt.Sprintf(rack, "lower"))
	w.terrakind(with("plan", "-n", e.Namespace, "-f", "same.yaml"), 0)
	w.terrakind(with("plan", "-n", e.Namespace, "-f", "renamed.yaml"), 2, "Rack", `"upper"`, `"lower"`)

	w.write("terraform.tfstate", `{"version": 4, "resources": [{"mode": "managed", "type": "acme_shelf", "name": "old",
		"provider": "provider[\"registry.terraform.io/acme/acme\"]", "instances": [{"attributes": {"id": "shelf-7", "name": "old"}}]}]}`)
	w.terrakind(with("import", "--state", "terraform.tfstate"), 0, "depot.example.org/v1beta1", "kind: Rack", "crossplane.io/external-name: shelf-7")

	// Without the racks, a widget would have no shelfIdRef, and the API server would drop the one in use.
	w.terrakind(with("run", "--kinds", "acme_widget"), 1, "widgets.depot.example.org has objects", "spec.forProvider.shelfIdRef")
}

// unpack extracts a package's image, and returns its entry point with its environment.
func (w *workstation) unpack(file string) *exec.Cmd {
	t, root := w.t, w.t.TempDir()
	image, err := tarball.ImageFromPath(file, nil)
	harness.Check(t, err)
	files := tar.NewReader(mutate.Extract(image))
	for header, err := files.Next(); err == nil; header, err = files.Next() {
		if name := filepath.Join(root, header.Name); header.Typeflag == tar.TypeReg {
			content, err := io.ReadAll(files)
			harness.Check(t, err)
			harness.Check(t, os.MkdirAll(filepath.Dir(name), 0o755))
			harness.Check(t, os.WriteFile(name, content, header.FileInfo().Mode()))
		}
	}
	config, err := image.ConfigFile()
	harness.Check(t, err)
	entry := config.Config.Entrypoint
	cmd := exec.Command(root+entry[0], append(entry[1:], "--metrics-bind-address=0", "--health-probe-bind-address=0")...)
	cmd.Env = w.env
	for _, variable := range config.Config.Env {
		cmd.Env = append(cmd.Env, strings.Replace(variable, "=", "="+root, 1))
	}
	return cmd
}

func TestGenerateOutsideACheckout(t *testing.T) {
	w := newWorkstation(t)
	w.env = os.Environ()
	w.terrakind([]string{"generate", "--provider", "harbor", "--kinds", "harbor_label"}, 0, "harbor: 1 kinds")
	vet := exec.CommandContext(t.Context(), "go", "vet", "./cmd/provider-harbor")
	vet.Dir = w.dir
	if out, err := vet.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	w.terrakind([]string{"kinds", "--provider", "aws", "--kinds", "+aws_glue_registry"}, 0, "aws_glue_registry", "aws_vpc ")
	w.terrakind([]string{"--version"}, 0, "terrakind ", "hashicorp/aws")
	w.env = append(w.env, "COMP_LINE=terrakind run --plu")
	w.terrakind(nil, 0, "--plugin\n")
}
