package providers_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

// A dry run has the API server check a CRD as fully as a create does, without the memory that serving it takes.
func TestGoogle(t *testing.T) {
	file := filepath.Join(t.TempDir(), "provider-google.xpkg")
	args := []string{"build", "--plugin", plugin(t, "google"), "--kinds", "*,data.*", "--out", file}
	_, cluster := harness.Sandbox(t)
	out, err := exec.CommandContext(t.Context(), harness.Build(t, "terrakind"), args...).CombinedOutput()
	t.Logf("%s", out)
	harness.Check(t, err)

	objects, err := sandbox.Decode(harness.PackageYAML(t, file))
	harness.Check(t, err)
	if len(objects) < 1000 {
		t.Fatalf("the package has only %d objects", len(objects))
	}
	var work errgroup.Group
	work.SetLimit(2)
	for _, crd := range objects[1:] {
		work.Go(func() error {
			if err := cluster.Create(t.Context(), crd.DeepCopy(), client.DryRunAll, client.FieldValidation("Strict")); err != nil {
				t.Errorf("%s: %v", crd.GetName(), err)
			}
			return nil
		})
	}
	harness.Check(t, work.Wait())
	t.Logf("tried %d CRDs", len(objects)-1)
}
