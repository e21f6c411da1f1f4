//go:build crossplane

package crossplane

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/test/harness"
)

const (
	callerIdentities = "calleridentitylookups.sts.aws.terrakind.io"
	callerIdentity   = `{apiVersion: sts.aws.terrakind.io/v1beta1, kind: CallerIdentityLookup, metadata: {name: own}, spec: {forProvider: {}}}`

	// namedAfterAccount is a resource in which one field comes from the AWS provider.
	namedAfterAccount = `
apiVersion: %s/v1beta1
kind: %s
metadata: {name: account}
spec:
  forProvider: %s
  values:
    - field: %s
      from: {aws: {apiVersion: sts.aws.terrakind.io/v1beta1, kind: CallerIdentityLookup, name: own}}
      expression: '"aws-" + aws.accountId'
`
)

// testValues has spec.values read another provider's resource, with only the rights that Crossplane gives.
func (p *platform) testValues(t *testing.T) {
	name := "aws-" + p.clouds["aws"].Account
	withAccount := func(t *testing.T) *harness.Env {
		e := newEnv(t)
		activateKinds(e, callerIdentities)
		p.apply(t, e, callerIdentity).WaitReady()
		return e
	}

	t.Run("family", func(t *testing.T) {
		t.Parallel()
		e := withAccount(t)
		activateKinds(e, "harborprojects.harbor.terrakind.io")
		project := p.apply(t, e, fmt.Sprintf(namedAfterAccount, "harbor.terrakind.io", "HarborProject", "{}", "name")).WaitReady()
		if projects := p.harbor(t, "/projects"); !strings.Contains(projects, `"`+name+`"`) {
			t.Errorf("Harbor has no project %s: %s", name, projects)
		}
		project.Delete()
	})

	t.Run("stranger", func(t *testing.T) {
		t.Parallel()
		e := withAccount(t)
		revision := p.installOwnProvider(t, e)
		made := p.apply(t, e, fmt.Sprintf(namedAfterAccount, "kubernetes.terrakind.io", "ConfigMapV1",
			"{metadata: {name: account, namespace: "+e.Namespace+"}}", "data.account"))[0]
		made.WaitCondition("Synced", "False", "the right to get, list and watch "+callerIdentities+" is missing")

		harness.Check(t, p.kube.PutAll(t.Context(), fmt.Sprintf(readAccounts, revision)))
		made.WaitReady()
		var written corev1.ConfigMap
		harness.Check(t, p.kube.Get(t.Context(), client.ObjectKey{Namespace: e.Namespace, Name: "account"}, &written))
		want(t, "the ConfigMap's account", written.Data["account"], name)
		made.Delete()
	})
}

const readAccounts = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: read-accounts}
rules: [{apiGroups: [sts.aws.terrakind.io], resources: [calleridentitylookups], verbs: [get, list, watch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: read-accounts}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: read-accounts}
subjects: [{kind: ServiceAccount, namespace: crossplane-system, name: %s}]
`

// installOwnProvider installs what terrakind build makes of Terraform's Kubernetes provider,
// which is not of our family. It points that at this cluster, and returns the revision's name.
func (p *platform) installOwnProvider(t *testing.T, e *harness.Env) string {
	t.Helper()
	plugins, _ := filepath.Glob(filepath.Join(p.box.Root, ".cache/providers/plugins/*/*/kubernetes/*/*/terraform-provider-*"))
	if len(plugins) != 1 {
		t.Fatalf("found %d of terraform-provider-kubernetes: run make provider-tools", len(plugins))
	}
	file := filepath.Join(t.TempDir(), "own.xpkg")
	p.terrakind(t, "build", "--plugin", plugins[0], "--kinds", "kubernetes_config_map_v1", "--sysroot", sysroot, "--out", file)
	p.terrakind(t, "push", p.registry+"/terrakind/provider-kubernetes:v0.1.0", file)
	p.applyProvider(t, "kubernetes", nil)
	activateKinds(e, "configmapv1s.kubernetes.terrakind.io")

	ca, err := os.ReadFile(p.kube.Config.CAFile)
	harness.Check(t, err)
	e.SetSecret("admin", map[string]string{"token": p.kube.Config.BearerToken})
	p.apply(t, e, fmt.Sprintf(`{apiVersion: kubernetes.terrakind.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: default}, spec: {
 host: %q, clusterCaCertificate: %q, tokenSecretRef: {namespace: %s, name: admin, key: token}}}`, p.kube.Config.Host, ca, e.Namespace))
	provider := e.Object("pkg.crossplane.io/v1", "Provider", "provider-kubernetes")
	provider.WaitCondition("Healthy", "True", "")
	return provider.Field("status.currentRevision")
}
