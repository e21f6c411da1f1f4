package migrate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

// The guard only reads, so these tests need no controller.
func guardEnv(t *testing.T, kinds ...[3]string) env {
	t.Helper()
	e := env{harness.New(t), t, t.TempDir()}
	for _, k := range kinds {
		crds, err := sandbox.Decode([]byte(strings.Replace(fmt.Sprintf(officialCRD, strings.ToLower(k[0]), k[0], k[1], "Cluster"), "v1beta1", k[2], 1)))
		harness.Check(t, err)
		harness.Check(t, e.Kube.InstallCRDs(t.Context(), crds...))
	}
	return e
}

func (e env) write(name, text string) {
	e.t.Helper()
	path := filepath.Join(e.repo, name)
	harness.Check(e.t, os.MkdirAll(filepath.Dir(path), 0o700))
	harness.Check(e.t, os.WriteFile(path, []byte(text), 0o600))
}

func TestWriteRefusesWhatKustomizeMayHaveRenamed(t *testing.T) {
	e := guardEnv(t, [3]string{"Project", "harbor.crossplane.io", "v1alpha1"})
	const project = "{apiVersion: harbor.crossplane.io/v1alpha1, kind: Project, metadata: {name: %s}, spec: {forProvider: {name: depot}}}\n"
	e.write("base/project.yaml", fmt.Sprintf(project, "depot"))
	e.write("base/kustomization.yaml", "resources: [project.yaml]\n")
	e.write("prod/kustomization.yaml", "\ufeff{\"namePrefix\": \"prod-\", \"namespace\": \"elsewhere\", \"resources\": [\"../base\"]}\r\n")
	live := e.Apply(fmt.Sprintf(project, "prod-depot"))[0]

	// The overlay counts whether or not the command is shown it.
	for _, path := range []string{".", "base", "base/project.yaml"} {
		e.terrakind("convert --write -f "+path, 1, "prod-depot, which may be this one under another name, is live", "0 converted")
	}

	live.Patch(fmt.Sprintf("metadata: {annotations: {crossplane.io/paused: 'true', terrakind.io/moved-to: %s}}", e.Namespace))
	e.terrakind("convert --write -f .", 1, "but a kustomization sets the namespace elsewhere")
	e.write("prod/kustomization.yaml", "namePrefix: prod-\nnamespace: "+e.Namespace+"\nresources: [../base]\n")
	e.Install("harbor.terrakind.io/v1beta1", "HarborProject")
	e.terrakind("convert --write -f .", 1, "without the new object a sync would make a second")
	e.Apply("{apiVersion: harbor.terrakind.io/v1beta1, kind: HarborProject, metadata: {name: prod-depot}, spec: {forProvider: {}}}")

	// After the conversion this patch would match nothing, and the project would be deleted with its object.
	e.write("dev/kustomization.yaml", "resources: [../base]\npatches:\n  - target: {group: harbor.crossplane.io, kind: Project}\n"+
		"    patch: '[{op: add, path: /spec/deletionPolicy, value: Orphan}]'\n")
	e.terrakind("convert --write -f .", 1, "kustomization.yaml:3: error: ", "would no longer apply", "0 converted")
	harness.Check(t, os.RemoveAll(filepath.Join(e.repo, "dev")))
	e.terrakind("convert --write -f .", 0, "1 converted")
}

const composition = `
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: registry}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XRegistry}
  resources:
    - base: {apiVersion: harbor.crossplane.io/v1alpha1, kind: Project}
`

func TestWriteKeepsACompositionThatIsInUse(t *testing.T) {
	e := guardEnv(t, [3]string{"Composition", "apiextensions.crossplane.io", "v1"}, [3]string{"XRegistry", "example.org", "v1"})
	e.commit(composition)
	e.Apply(composition)
	composite := e.Apply("{apiVersion: example.org/v1, kind: XRegistry, metadata: {name: one}, spec: {compositionRef: {name: registry}}}")[0]
	e.terrakind("convert --write -f .", 1, "XRegistry one uses it")
	composite.Patch("spec: {compositionRef: null, crossplane: {compositionRef: {name: registry}}}")
	e.terrakind("convert --write -f .", 1, "XRegistry one uses it")
	if e.committed() != composition {
		t.Fatalf("the file was changed to\n%s", e.committed())
	}

	composite.Patch("spec: {crossplane: {compositionRef: {name: registry-terrakind}}}")
	e.terrakind("convert --write -f .", 0, "1 converted")
	if !strings.Contains(e.committed(), "name: registry-terrakind") {
		t.Errorf("the file has\n%s", e.committed())
	}
}
