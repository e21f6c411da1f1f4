package providers_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

// An apiServer is the sandbox's own. Setup is a manifest, Read a field path and Drift a merge patch.
type apiServer struct{}

func TestKubernetes(t *testing.T) {
	plugin(t, "kubernetes")
	e := harness.New(t)
	kinds := run(t, e, "kubernetes")
	configure(t, e, "kubernetes.terrakind.io")
	startControllers(t)
	trySuite(t, "kubernetes", kinds, apiServer{}, func(c *lifeCycle) {
		c.Create = strings.NewReplacer(
			"$NAMESPACED", "metadata: {name: $NAME, namespace: $NAME, labels: {stage: one}}",
			"$CLUSTER", "metadata: {name: $NAME, labels: {stage: one}}",
			"$TEMPLATE", "template: {metadata: {labels: {app: a}}, spec: {container: [{name: app, image: app}]}}",
			"$JOB", "template: {metadata: {}, spec: {restartPolicy: Never, container: [{name: app, image: app}]}}",
		).Replace(c.Create)
		c.Update, c.Drift = cmp.Or(c.Update, "{metadata: {labels: {stage: two}}}"), cmp.Or(c.Drift, "{metadata: {labels: {stage: drifted}}}")
		c.Read, c.Created, c.Updated = cmp.Or(c.Read, "metadata.labels.stage"), cmp.Or(c.Created, "one"), cmp.Or(c.Updated, "two")
	})
}

// configure points the provider of a group at the sandbox's own API server.
func configure(t testing.TB, e *harness.Env, group string) {
	ca, err := os.ReadFile(e.Kube.Config.CAFile)
	harness.Check(t, err)
	e.SetSecret("admin", map[string]string{"token": e.Kube.Config.BearerToken})
	e.Apply(fmt.Sprintf(`{apiVersion: %s/v1beta1, kind: ClusterProviderConfig, metadata: {name: default}, spec: {
		host: %q, clusterCaCertificate: %q, tokenSecretRef: {namespace: %s, name: admin, key: token}}}`, group, e.Kube.Config.Host, ca, e.Namespace))
}

// startControllers adds those that the provider waits for when it makes a volume, a claim or a quota.
func startControllers(t *testing.T) {
	box, cluster := harness.Sandbox(t)
	process, err := box.Start("more-controllers", exec.Command(box.Tool("kube-controller-manager"), "--kubeconfig="+cluster.Kubeconfig,
		"--controllers=persistentvolume-binder,pv-protection,pvc-protection,resourcequota", "--leader-elect=false", "--secure-port=0"))
	harness.Check(t, err)
	t.Cleanup(process.Stop)
}

func (apiServer) object(e *harness.Env, c lifeCycle) *unstructured.Unstructured {
	words := append(strings.Fields(c.Object), e.Namespace)
	u := &unstructured.Unstructured{Object: map[string]any{"apiVersion": words[0], "kind": words[1]}}
	u.SetName(words[2])
	u.SetNamespace(e.Namespace) // The client ignores it for cluster-scoped kinds.
	return u
}

func (apiServer) setup(t *testing.T, e *harness.Env, c lifeCycle) {
	e.SetSecret("values", map[string]string{"stage": "one"})
	objects, err := sandbox.Decode([]byte(c.Setup))
	harness.Check(t, err)
	for _, object := range objects {
		harness.Check(t, e.Kube.Create(t.Context(), object))
	}
}

func (s apiServer) read(t *testing.T, e *harness.Env, c lifeCycle) (value, version string) {
	u := s.object(e, c)
	err := e.Kube.Get(t.Context(), client.ObjectKeyFromObject(u), u)
	if apierrors.IsNotFound(err) {
		return "", ""
	}
	harness.Check(t, err)
	return field(u, c.Read), u.GetResourceVersion()
}

func (s apiServer) drift(t *testing.T, e *harness.Env, c lifeCycle) {
	patch, err := yaml.YAMLToJSON([]byte(c.Drift))
	harness.Check(t, err)
	harness.Check(t, e.Kube.Patch(t.Context(), s.object(e, c), client.RawPatch(types.MergePatchType, patch)))
}
