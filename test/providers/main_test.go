// Package providers_test runs stock Terraform providers with terrakind run and
// no config, against real servers. Run it with make test-providers.
package providers_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

// poll is how often the providers look at their servers.
const poll = 3 * time.Second

var tools = flag.String("tools", "", "the folder that make provider-tools fills; without it the suite is skipped")

func TestMain(m *testing.M) { harness.Main(m) }

func plugin(t testing.TB, name string) string {
	t.Helper()
	if *tools == "" {
		t.Skip("slow: run make test-providers or make test-google")
	}
	found, _ := filepath.Glob(filepath.Join(*tools, "plugins/*/*", name, "*/*/terraform-provider-*"))
	if len(found) != 1 {
		t.Fatalf("want one terraform-provider-%s in %s, found %d: run make provider-tools", name, *tools, len(found))
	}
	return found[0]
}

// asUser runs a program as another user than root, since PostgreSQL refuses that one.
func asUser(program string, args ...string) *exec.Cmd {
	if os.Getuid() == 0 {
		return exec.Command("unshare", append([]string{"--map-user=1000", "--map-group=1000", program}, args...)...)
	}
	return exec.Command(program, args...)
}

var managesResource = regexp.MustCompile(`^\w+ manages the Terraform resource (\w+)\.`)

// start starts terrakind run with no Go on the PATH and no cached schema.
func start(t testing.TB, name string, flags ...string) *sandbox.Process {
	t.Helper()
	box, cluster := harness.Sandbox(t)
	cmd := exec.Command(harness.Build(t, "terrakind"), append([]string{"run", "--plugin", plugin(t, name)}, flags...)...)
	cmd.Env = []string{"KUBECONFIG=" + cluster.Kubeconfig, "PATH="}
	process, err := box.Start("provider-"+name, cmd)
	harness.Check(t, err)
	t.Cleanup(process.Stop)
	return process
}

// run starts a provider, and returns the kind of each resource once all are served.
func run(t *testing.T, e *harness.Env, name string) map[string]string {
	t.Helper()
	cluster, process := e.Kube, start(t, name, "--poll="+poll.String(), "--debug")
	e.Eventually("the CRDs", func() error {
		if harness.Check(t, process.Err()); !strings.Contains(process.Log(), "provider-"+name+" runs") {
			return fmt.Errorf("the output is %q", process.Log())
		}
		return nil
	})

	var crds unstructured.UnstructuredList
	crds.SetGroupVersionKind(extv1.SchemeGroupVersion.WithKind("CustomResourceDefinitionList"))
	harness.Check(t, cluster.List(t.Context(), &crds))
	kinds := map[string]string{}
	for _, crd := range crds.Items {
		found := managesResource.FindStringSubmatch(field(&crd, "spec.versions[0].schema.openAPIV3Schema.description"))
		if found != nil && strings.HasPrefix(found[1], name+"_") {
			kinds[found[1]] = field(&crd, "spec.names.kind")
		}
	}
	e.Eventually("the ClusterProviderConfig to be served", func() error {
		_, err := cluster.RESTMapper().RESTMapping(groupKind(name, "ClusterProviderConfig"))
		return err
	})
	return kinds
}
