package migrate_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/internal/sandbox/fakeazure"
	"github.com/terrakind/terrakind/test/harness"
)

var older = flag.String("older", "", "a file of the older providers' manifests to take to Ready beside those of testdata, or testdata for none; without it the test is skipped")

// convertAndRun takes the manifests of the test's cloud to Ready.
func (e env) convertAndRun() {
	e.t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", e.Cloud.Name+".yaml"))
	harness.Check(e.t, err)
	if *older != "testdata" {
		more, err := os.ReadFile(*older)
		harness.Check(e.t, err)
		text = append(append(text, "---\n"...), more...)
	}
	e.commit(string(text))
	e.terrakind("convert -f . --write --offline", 0)
	objects, err := sandbox.Decode([]byte(e.committed()))
	harness.Check(e.t, err)
	var applied harness.Objects
	for _, o := range objects {
		// The harness gives each the ProviderConfig of the test's own account.
		delete(o.Object["spec"].(map[string]any), "providerConfigRef")
		if manifest, _ := o.MarshalJSON(); strings.HasSuffix("."+o.GroupVersionKind().Group, "."+e.Cloud.Group()) {
			applied = append(applied, e.Apply(string(manifest))...)
		}
	}
	e.StartProvider("--poll=1m")
	e.t.Logf("%d converted resources are Ready", len(applied.WaitReady()))
}

func TestConvertedManifestsBecomeReady(t *testing.T) {
	if *older == "" {
		t.Skip("the AWS provider waits for minutes: run make test-converted")
	}
	t.Run("aws", func(t *testing.T) {
		t.Parallel()
		e := env{harness.AWS(t), t, t.TempDir()}
		e.convertAndRun()
		e.Secret("ledger-database", "username", "password", "endpoint", "port")
		secret := e.Secret("ledger-cluster", "kubeconfig", "endpoint", "clusterCA")
		config, err := clientcmd.Load([]byte(secret["kubeconfig"]))
		harness.Check(t, err)
		if config.Clusters["ledger"].Server != secret["endpoint"] || !strings.HasPrefix(config.AuthInfos["ledger"].Token, "k8s-aws-v1.") {
			t.Errorf("ClusterAuth's kubeconfig does not lead to %s with a token", secret["endpoint"])
		}
	})
	t.Run("azure", func(t *testing.T) {
		t.Parallel()
		e := env{harness.Azure(t, fakeazure.New()), t, t.TempDir()}
		e.convertAndRun()
		secret := e.Secret("hub-cluster", "kubeconfig")
		config, err := clientcmd.Load([]byte(secret["kubeconfig"]))
		harness.Check(t, err)
		current := config.Contexts[config.CurrentContext]
		for key, want := range map[string][]byte{
			"kubeconfig.clustercacertificate": config.Clusters[current.Cluster].CertificateAuthorityData,
			"kubeconfig.clientcertificate":    config.AuthInfos[current.AuthInfo].ClientCertificateData,
			"kubeconfig.clientkey":            config.AuthInfos[current.AuthInfo].ClientKeyData,
		} {
			if len(want) == 0 || secret[key] != string(want) {
				t.Errorf("%s is not what the kubeconfig has", key)
			}
		}
	})
}
