package engine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terrakind/terrakind/internal/preview"
	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
	"github.com/terrakind/terrakind/test/harness"
)

const reader = `
{apiVersion: v1, kind: ServiceAccount, metadata: {name: reader}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: %[1]s}
rules: [{apiGroups: ["", harbor.terrakind.io], resources: ["*"], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[1]s}
subjects: [{kind: ServiceAccount, name: reader, namespace: %[1]s}]
`

// plan runs terrakind plan as someone who may only read, and checks that it tried no write.
func (e env) plan(manifests string, flags ...string) (output string, exitCode int) {
	e.T.Helper()
	e.Apply(fmt.Sprintf(reader, e.Namespace))
	account, err := e.Kube.Login(e.T.Context(), e.Namespace, "reader")
	harness.Check(e.T, err)
	dir := e.T.TempDir()
	harness.Check(e.T, os.WriteFile(filepath.Join(dir, "team.yaml"), []byte(manifests), 0o600))

	cloudWrites := len(e.Cloud.Writes())
	cmd := exec.CommandContext(e.T.Context(), harness.Build(e.T, "terrakind"),
		append([]string{"plan", "-f", ".", "-n", e.Namespace, "--provider", "harbor=" + harness.Build(e.T, "provider-harbor")}, flags...)...)
	cmd.Dir, cmd.Env = dir, []string{"KUBECONFIG=" + account.Kubeconfig}
	text, err := cmd.CombinedOutput()
	if !errors.As(err, new(*exec.ExitError)) {
		harness.Check(e.T, err)
	}
	e.assertWrites(cloudWrites)
	if writes, err := account.Writes(); err != nil || len(writes) > 0 {
		e.T.Fatalf("it wrote to Kubernetes: %v %v", writes, err)
	}
	return strings.ReplaceAll(string(text), e.Namespace, "team"), cmd.ProcessState.ExitCode()
}

func (e env) assertPlan(manifests string, wantCode int, want string) {
	e.T.Helper()
	got, code := e.plan(manifests)
	if diff := cmp.Diff(want, got); diff != "" || code != wantCode {
		e.T.Fatalf("it exited with %d, want %d, and printed (-want +got):\n%s\n%s", code, wantCode, diff, got)
	}
}

func TestPlanShowsWhatApplyingWouldDo(t *testing.T) {
	e := setUp(t)
	e.Install("harbor.terrakind.io/v1beta1", "HarborProject")
	e.Install("harbor.terrakind.io/v1beta1", "HarborLabel")
	e.StartProvider()
	label := manifest("HarborLabel", "name: tested", "forProvider: {color: '#00FF00', projectIdSelector: {matchLabels: {team: shop}}}")
	project := func(forProvider string) string {
		return manifest("HarborProject", "name: shop, labels: {team: shop}", "forProvider: {"+forProvider+"}")
	}

	e.assertPlan(label+project("storageQuota: 5")+"---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}", 2, `+ HarborLabel team/tested (team.yaml)
    color: "#00FF00"
    name: "tested"
    projectId: (known after apply)

+ HarborProject team/shop (team.yaml)
    autoSbomGeneration: false
    enableContentTrust: false
    enableContentTrustCosign: false
    forceDestroy: false
    name: "shop"
    proxyCacheLocalOnNotFound: false
    proxySpeedKb: -1
    public: false
    storageQuota: 5
    vulnerabilityScanning: true

Skipped ConfigMap team/other (team.yaml): it is not a managed resource of these providers.
Plan: 2 to create, 0 to update, 0 to replace, 0 unchanged.
`)

	applied := e.Apply(label + project("storageQuota: 5")).WaitReady()
	e.assertPlan(label+project("storageQuota: 5"), 0, "Plan: 0 to create, 0 to update, 0 to replace, 2 unchanged.\n")
	e.assertPlan(label+project("public: true"), 2, `~ HarborProject team/shop (team.yaml)
    public: false -> true

Plan: 0 to create, 1 to update, 0 to replace, 1 unchanged.
`)

	renamed := label + project("name: store, storageQuota: 5")
	text, code := e.plan(renamed, "--json")
	var report preview.Report
	harness.Check(t, json.Unmarshal([]byte(text), &report))
	if code != 2 || len(report.Resources) != 2 || report.Resources[0].Action != "Replace" || report.Resources[1].Action != "Replace" {
		t.Fatalf("a new name must replace the project and its label, but it exited with %d and printed %s", code, text)
	}
	if text, _ := e.plan(renamed); !strings.Contains(text, `name: "shop" -> "store"  # forces replacement`) {
		t.Errorf("it printed %s", text)
	}
	e.Apply(renamed)
	if got, want := e.awaitPlan(applied.Kind("HarborProject"), "Replace", "").Hash, report.Resources[1].Hash; got != want {
		t.Errorf("the controller wants the hash %q, and the command printed %q", got, want)
	}
}

func TestPlanReadsSecretsFromTheManifestsAndHidesThem(t *testing.T) {
	e := setUp(t)
	e.StartProvider()
	user := func(password string) string {
		return "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: " + password + "}}\n" +
			manifest("HarborUser", "name: lead", "forProvider: {fullName: Lead, email: lead@example.com, passwordSecretRef: {name: login, key: password}}")
	}
	e.Apply(user("First-password-1")).WaitReady()
	e.assertPlan(user("Other-password-2"), 2, `~ HarborUser team/lead (team.yaml)
    passwordSecretRef: (hidden) -> (hidden)

Plan: 0 to create, 1 to update, 0 to replace, 0 unchanged.
`)
}

func TestPlanNamesTheFileAndTheCause(t *testing.T) {
	e := setUp(t)
	e.Install("harbor.terrakind.io/v1beta1", "HarborProject")
	e.Install("harbor.terrakind.io/v1beta1", "HarborRegistry")
	for cause, manifests := range map[string]string{
		"has no kind HarborProjekt":               manifest("HarborProjekt", "name: a", "forProvider: {}"),
		`unknown field "spec.forProvider.pubic"`:  manifest("HarborProject", "name: a", "forProvider: {pubic: true}"),
		"deploymentSecurity":                      manifest("HarborProject", "name: a", "forProvider: {deploymentSecurity: strict}"),
		"already exists":                          manifest("HarborProject", "name: library", "forProvider: {}"),
		"it refers to nothing":                    manifest("HarborProject", "name: a", "forProvider: {registryIdRef: {name: nowhere}}"),
		`no resource with the external name "no"`: manifest("HarborProject", "name: a, annotations: {crossplane.io/external-name: 'no'}", "managementPolicies: [Observe], forProvider: {}"),
		"provider-awz is not on the PATH":         "{apiVersion: ec2.awz.terrakind.io/v1beta1, kind: VPC, metadata: {name: a}}",
	} {
		if text, code := e.plan(manifests); code != 1 || !strings.Contains(text, cause) || !strings.Contains(text, "team.yaml") {
			t.Errorf("want exit code 1, the file and %q; got %d and %s", cause, code, text)
		}
	}
}

func TestPlanSendsNoSecretOfTheClusterWhereOnlyTheFilesSay(t *testing.T) {
	e := setUp(t)
	e.Install("harbor.terrakind.io/v1beta1", "HarborProject")
	e.Install("harbor.terrakind.io/v1beta1", "HarborUser")
	e.SetSecret("password", map[string]string{"password": "Marker-password-1"})
	elsewhere := harness.Harbor(t, fakeharbor.New())
	project := manifest("HarborProject", "name: pr", "forProvider: {}")
	config := func(kind, name, namespace string) string {
		return fmt.Sprintf("{apiVersion: harbor.terrakind.io/v1beta1, kind: %s, metadata: {name: %s}, spec: {url: %q, credentials: {secretRef: {namespace: %s, name: credentials, key: credentials}}}}\n",
			kind, name, elsewhere.Cloud.URL, namespace)
	}
	credentials := fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: credentials}, stringData: {credentials: %q}}\n", elsewhere.Cloud.Credentials)
	for name, c := range map[string]struct{ manifests, want string }{
		"a new config": {
			config("ClusterProviderConfig", "pr", elsewhere.Namespace) + strings.Replace(project, "kind: ProviderConfig, name: default", "kind: ClusterProviderConfig, name: pr", 1),
			"is not given the cluster's Secret",
		},
		"a changed config": {config("ProviderConfig", "default", e.Namespace) + project, "is not given the cluster's Secret"},
		"changed credentials": {
			credentials + manifest("HarborUser", "name: pr", "forProvider: {fullName: A, email: a@example.com, passwordSecretRef: {name: password, key: password}}"),
			"is not given the cluster's Secret team/password",
		},
		"another namespace": {manifest("HarborProject", "name: pr, namespace: "+elsewhere.Namespace, "forProvider: {}"), "--allow-namespace="},
	} {
		if text, code := e.plan(c.manifests); code != 1 || !strings.Contains(text, c.want) {
			t.Errorf("%s: want exit code 1 and %q; got %d and %s", name, c.want, code, text)
		}
	}
	if calls := elsewhere.Cloud.Calls(); len(calls) > 0 {
		t.Fatalf("the other Harbor got %v", calls)
	}
	// What the files hold themselves can go where they say.
	if text, code := e.plan(credentials + project); code != 2 || len(elsewhere.Cloud.Calls()) == 0 {
		t.Errorf("with its own credentials it exited with %d and printed %s", code, text)
	}
}
