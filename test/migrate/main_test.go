// Package migrate_test runs terrakind migrate and convert --write against a real API server and our real providers.
package migrate_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type env struct {
	*harness.Env
	t *testing.T
	// repo stands for the Git repository that is synced to the cluster.
	repo string
}

func (e env) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(e.t.Context(), program, args...)
	cmd.Dir, cmd.Env = e.repo, []string{"KUBECONFIG=" + e.Kube.Kubeconfig, "HOME=" + e.t.TempDir()}
	return cmd
}

// terrakind runs a command in the test's namespace, and checks its exit code and what it prints.
func (e env) terrakind(args string, wantCode int, want ...string) {
	e.t.Helper()
	cmd := e.command(harness.Build(e.t, "terrakind"), slices.Insert(strings.Fields(args), 1, "-n", e.Namespace)...)
	output, err := cmd.CombinedOutput()
	if !errors.As(err, new(*exec.ExitError)) {
		harness.Check(e.t, err)
	}
	for _, text := range append(want, "") {
		if code := cmd.ProcessState.ExitCode(); code != wantCode || !strings.Contains(string(output), text) {
			e.t.Fatalf("terrakind %s: want exit code %d and %q, got %d and\n%s", args, wantCode, text, code, output)
		}
	}
}

func (e env) commit(manifests string) {
	e.t.Helper()
	harness.Check(e.t, os.WriteFile(filepath.Join(e.repo, "shop.yaml"), []byte(manifests), 0o600))
}

func (e env) committed() string {
	e.t.Helper()
	text, err := os.ReadFile(filepath.Join(e.repo, "shop.yaml"))
	harness.Check(e.t, err)
	return string(text)
}

// sync applies the repository, and prunes the objects of those kinds that it no longer has.
func (e env) sync(kinds ...string) {
	e.t.Helper()
	box, _ := harness.Sandbox(e.t)
	args := []string{"apply", "-f", ".", "-n", e.Namespace, "--prune", "-l", "repo=" + e.Namespace}
	for _, kind := range kinds {
		args = append(args, "--prune-allowlist="+kind)
	}
	if output, err := e.command(box.Tool("kubectl"), args...).CombinedOutput(); err != nil {
		e.t.Fatalf("kubectl apply: %v\n%s", err, output)
	}
}

func (e env) secret(namespace, name string) *corev1.Secret {
	e.t.Helper()
	secret := &corev1.Secret{}
	harness.Check(e.t, e.Kube.Get(e.t.Context(), client.ObjectKey{Namespace: namespace, Name: name}, secret))
	return secret
}

func (e env) assertWrites(want int) {
	e.t.Helper()
	if writes := e.Cloud.Writes(); len(writes) != want {
		e.t.Fatalf("the cloud got the writes %v", writes[want:])
	}
}
