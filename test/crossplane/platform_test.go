//go:build crossplane

package crossplane

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"text/template"
	"time"

	"github.com/google/go-containerregistry/pkg/registry"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

const (
	system = sandbox.SystemNamespace
	// sysroot has the loader that conda-forge's plugins need.
	sysroot = ".tools/x86_64-conda-linux-gnu/sysroot"
)

// A platform is a cluster with Crossplane, a package registry and a node.
type platform struct {
	box      *sandbox.Sandbox
	kube     *sandbox.Cluster
	registry string
	core     *sandbox.Process
	node     *node
	clouds   map[string]*sandbox.Cloud
}

// Packages keep their public names, and Crossplane fetches them from the loopback registry.
const mirror = `
apiVersion: pkg.crossplane.io/v1beta1
kind: ImageConfig
metadata: {name: %[1]s}
spec:
  matchImages: [{prefix: %[1]s}]
  rewriteImage: {prefix: %[2]s}
`

func startPlatform(t *testing.T) *platform {
	t.Helper()
	p := &platform{}
	p.box, p.kube = harness.Sandbox(t)
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0)), registry.WithBlobHandler(registry.NewDiskBlobHandler(t.TempDir()))))
	t.Cleanup(server.Close)
	p.registry = server.Listener.Addr().String()

	p.installCrossplane(t)
	for _, host := range []string{"ghcr.io", "xpkg.crossplane.io"} {
		harness.Check(t, p.kube.PutAll(t.Context(), fmt.Sprintf(mirror, host, p.registry)))
	}
	p.node = startNode(t, p.box, p.kube)
	return p
}

// newEnv allows for Crossplane, which retries after a minute, and for images of over a gigabyte.
func newEnv(t *testing.T) *harness.Env {
	t.Helper()
	e := harness.New(t)
	e.Patience = 10 * time.Minute
	return e
}

func (p *platform) tool(name string) string {
	return filepath.Join(p.box.Root, ".tools", "crossplane", name)
}

// terrakind runs the command as a user would, from the root of the repository.
func (p *platform) terrakind(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bin/terrakind", args...)
	cmd.Dir, cmd.Env = p.box.Root, []string{"HOME=" + p.box.Dir}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("terrakind %s: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// installCrossplane does what the Helm chart does, with the chart's own roles and no kind activated.
func (p *platform) installCrossplane(t *testing.T) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	harness.Check(t, p.kube.PutAll(ctx, "{apiVersion: v1, kind: Namespace, metadata: {name: "+system+"}}"))
	for _, file := range []string{
		"secret", "serviceaccount", "clusterrole", "clusterrolebinding",
		"rbac-manager-serviceaccount", "rbac-manager-clusterrole", "rbac-manager-clusterrolebinding",
	} {
		harness.Check(t, p.kube.PutAll(ctx, p.renderChart(t, file)))
	}
	certs, cache := filepath.Join(p.box.Dir, "crossplane-client"), filepath.Join(p.box.Dir, "xpkg")
	harness.Check(t, os.Mkdir(cache, 0o700))
	run := func(name, account string, args ...string) *sandbox.Process {
		login, err := p.kube.Login(ctx, system, account)
		harness.Check(t, err)
		cmd := exec.Command(p.tool("crossplane"), args...)
		cmd.Env = []string{
			"KUBECONFIG=" + login.Kubeconfig, "ENABLE_WEBHOOKS=false", "CRDS_PATH=" + p.tool("cluster/crds"),
			"TLS_CA_SECRET_NAME=crossplane-root-ca", "TLS_CLIENT_SECRET_NAME=crossplane-tls-client", "TLS_CLIENT_CERTS_DIR=" + certs,
			"XPKG_CACHE_DIR=" + cache, "NO_PROXY=." + system,
			// The chart derives these from the limits that docs/install.md has for the packages with every kind.
			"GOMAXPROCS=2", "GOMEMLIMIT=4GiB",
		}
		process, err := p.box.Start(name, cmd)
		harness.Check(t, err)
		return process
	}

	// An init container is retried too: it can run before its role is aggregated or its CRDs are served.
	for attempt := 1; ; attempt++ {
		err := run("crossplane-init", "crossplane", "core", "init").Wait()
		if err == nil {
			break
		} else if attempt == 5 {
			t.Fatal(err)
		}
		time.Sleep(time.Second)
	}
	harness.Check(t, writeSecret(ctx, p.kube, "crossplane-tls-client", certs))
	run("crossplane-rbac", "rbac-manager", "rbac", "start")
	p.core = run("crossplane", "crossplane", "core", "start", "--metrics-port=0")
	harness.Check(t, p.core.Await(ctx, sandbox.Answers(p.box.Cert.Client(), "http://127.0.0.1:8081/readyz")))
}

func (p *platform) renderChart(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(p.tool("cluster/charts/crossplane/templates/" + name + ".yaml"))
	harness.Check(t, err)
	// Helm's functions only add labels and pull secrets to these files.
	nothing := func(...any) string { return "" }
	parsed, err := template.New(name).
		Funcs(template.FuncMap{"include": nothing, "indent": nothing, "nindent": nothing, "toYaml": nothing}).
		Parse(`{{define "crossplane.name"}}crossplane{{end}}` + string(text))
	harness.Check(t, err)
	var out strings.Builder
	harness.Check(t, parsed.Execute(&out, map[string]any{
		"Release": map[string]any{"Namespace": system},
		"Values":  map[string]any{"rbacManager": map[string]any{"deploy": true}, "serviceAccount": map[string]any{"create": true}},
	}))
	return out.String()
}

// writeSecret does what mounting a Secret does.
func writeSecret(ctx context.Context, kube client.Client, name, dir string) error {
	var secret corev1.Secret
	if err := kube.Get(ctx, client.ObjectKey{Namespace: system, Name: name}, &secret); err != nil {
		return err
	}
	return writeFiles(dir, secret.Data)
}

func writeFiles(dir string, files map[string][]byte) error {
	err := os.MkdirAll(dir, 0o755)
	for name, data := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	return err
}
