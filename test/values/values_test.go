package values_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

func TestValuesWaitWakeAndFollow(t *testing.T) {
	e := setUp(t)
	e.Install(harbor, "HarborProject")
	e.StartProvider(noPolls)
	label := e.apply("Label", "name: facts", "forProvider: {}, values: ["+
		entry("description", of("Project", "shop"), `{"project": x.name, "quota": x.storageQuota + 1}`)+", "+entry("color", settings, "x.color")+"]")
	label.WaitCondition("Synced", "False", `Waiting waiting for HarborProject "shop" to exist, for spec.values[0] (description)`)
	project := e.apply("Project", "name: shop", "forProvider: {}, values: ["+entry("storageQuota", settings, "x.quota")+", "+entry("forceDestroy", settings, "x.force")+"]")
	project.WaitCondition("Synced", "False", `ConfigMap "settings" to exist`)
	e.Apply(configMap("name: settings", "quota: '5', force: 'true'"))
	label.WaitCondition("Synced", "False", `x to have the key "color", for spec.values[1] (color)`)

	e.Apply(configMap("name: settings", "quota: '5', force: 'true', color: '#00AB9A'"))
	label.WaitReady().WaitField("status.atProvider.description", `{"project":"shop","quota":6}`).WaitField("status.atProvider.color", "#00AB9A")
	source := e.Apply(configMap("name: settings", "quota: '7', force: 'true', color: '#00AB9A'"))[0]
	label.WaitField("status.atProvider.description", `{"project":"shop","quota":8}`)
	if spec := label.Field("spec.forProvider"); spec != "{}" || label.Get().GetGeneration() != 1 {
		t.Errorf("the spec was written to: %s", spec)
	}

	t.Log("removing an entry removes its value")
	e.apply("Label", "name: facts", "forProvider: {}").WaitField("status.atProvider.description", "")

	t.Log("a source that has gone changes nothing, and does not keep a delete from knowing its arguments")
	writes := len(e.Cloud.Writes())
	source.Delete()
	project.WaitCondition("Synced", "False", `ConfigMap "settings" to exist`)
	if project.Condition("Ready").Status != "True" || len(e.Cloud.Writes()) != writes {
		t.Errorf("Ready is %v, and Harbor got %v", project.Condition("Ready"), e.Cloud.Writes()[writes:])
	}
	project.Delete()
	noWarnings(t, label, project)
}

func TestAWrongValueNamesItsEntryAndCause(t *testing.T) {
	e := setUp(t)
	e.Install(harbor, "HarborRobotAccount")
	e.StartProvider(noPolls)
	e.Apply(configMap("name: settings", "size: big"))
	cases := []struct{ field, source, expression, want string }{
		{"name", settings, "x.size +", "Syntax error"},
		{"storageQuota", settings, "x.size", "the result is of type string, and the field takes type number"},
		{"quota", settings, "1", `forProvider has no field "quota"`},
		{"name", of("RobotAccount", "absent"), "x.secret", "x.secret is sensitive"},
		{"name", "{apiVersion: v1, kind: Secret, name: credentials}", "x.credentials", "from.x: a value cannot read a Secret"},
		{"name", settings, "lists.range(9000).map(a, lists.range(9000))", "it exceeds the cost limit"},
	}
	var projects harness.Objects
	for i, c := range cases {
		projects = append(projects, e.apply("Project", fmt.Sprint("name: p", i), "forProvider: {}, values: ["+entry(c.field, c.source, c.expression)+"]"))
	}
	for i, c := range cases {
		projects[i].WaitCondition("Synced", "False", "ReconcileError spec.values[0] ("+c.field+"): "+c.want)
	}
	if writes := e.Cloud.Writes(); len(writes) > 0 {
		t.Errorf("Harbor got %v", writes)
	}
}

// familyRole is what Crossplane adds for the providers of one family.
const familyRole = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: %[1]s-family}
rules: [{apiGroups: [sts.aws.terrakind.io], resources: [calleridentitylookups], verbs: [get, list, watch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[1]s-family}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[1]s-family}
subjects: [{kind: ServiceAccount, name: %[1]s-provider-0, namespace: %[2]s}]
`

// The test writes the other provider's status itself, which is all that passes between two providers.
func TestValuesOfAnotherProvider(t *testing.T) {
	e := setUp(t)
	const sts = "sts.aws.terrakind.io/v1beta1"
	account := e.Apply("{apiVersion: " + sts + ", kind: CallerIdentityLookup, metadata: {name: own}, spec: {forProvider: {}}}")[0]
	e.StartProvider(noPolls)
	source := "{apiVersion: " + sts + ", kind: CallerIdentityLookup, name: own}"
	e.apply("Label", "name: typo", described(strings.Replace(source, "Lookup", "", 1), "x.accountId")).
		WaitCondition("Synced", "False", "waiting for the cluster to serve the kind CallerIdentity of "+sts)
	label := e.apply("Label", "name: account", described(source, `"aws-" + x.accountId`))
	label.WaitCondition("Synced", "False", "the right to get, list and watch calleridentitylookups.sts.aws.terrakind.io is missing")

	e.Apply(fmt.Sprintf(familyRole, e.Namespace, sandbox.SystemNamespace))
	label.WaitCondition("Synced", "False", `CallerIdentityLookup "own" to be ready`)
	for _, id := range []string{"111111111111", "222222222222"} {
		lookup := account.Get()
		ready := map[string]any{"type": "Ready", "status": "True", "reason": "Available", "lastTransitionTime": "2026-01-01T00:00:00Z"}
		lookup.Object["status"] = map[string]any{"conditions": []any{ready}, "atProvider": map[string]any{"accountId": id}}
		harness.Check(t, e.Kube.Status().Update(t.Context(), lookup))
		label.WaitField("status.atProvider.description", "aws-"+id)
	}
}

func TestConnectionKeys(t *testing.T) {
	e := setUp(t)
	e.StartProvider(noPolls)
	e.SetSecret("given", map[string]string{"secret": "Fir5t/p@ss word"})
	apply := func(keys string) *harness.Object {
		return e.apply("RobotAccount", "name: ci", `writeConnectionSecretToRef: {name: ci}, connectionKeys: {`+keys+`}, forProvider: {level: system,
  secretSecretRef: {name: given, key: secret}, permissions: [{kind: project, namespace: library, access: [{resource: repository, action: pull}]}]}`)
	}
	published := func(key, want string) {
		t.Helper()
		e.Eventually("the key "+key, func() error {
			if got := e.Secret("ci")[key]; got != want {
				return fmt.Errorf("it is %q, want %q", got, want)
			}
			return nil
		})
	}
	const url = `URL: '"https://" + self.name + ":" + urlEncode(secret.password) + "@registry"'`
	robot := apply(url + ", LEVEL: self.level").WaitReady()
	published("URL", "https://ci:Fir5t%2Fp%40ss%20word@registry")
	published("LEVEL", "system")

	t.Log("a key follows the password, and goes with its entry")
	e.SetSecret("given", map[string]string{"secret": "Sec0ndPassword"})
	published("URL", "https://ci:Sec0ndPassword@registry")
	apply(url).WaitReady()
	published("LEVEL", "")

	t.Log("a mistake is named, shows no secret, and takes nothing away")
	apply(`URL: 'self[secret.password]'`).WaitCondition("Synced", "False", `spec.connectionKeys["URL"]: it fails on the Secret's values`)
	apply(url+`, password: '"other"'`).WaitCondition("Synced", "False", `spec.connectionKeys["password"]: the kind publishes that key itself`)
	published("URL", "https://ci:Sec0ndPassword@registry")
	published("password", "Sec0ndPassword")
	e.AssertHidden(robot, "Sec0ndPassword", "Fir5t")
}

func TestPlanShowsValues(t *testing.T) {
	e := setUp(t)
	e.Install(harbor, "HarborLabel")
	e.StartProvider(noPolls)
	e.Apply(configMap("name: settings", "team: old"))
	e.apply("Project", "name: shop", "forProvider: {}").WaitReady()
	e.apply("Label", "name: edited", described(settings, "x.team")).WaitReady()

	dir := t.TempDir()
	harness.Check(t, os.WriteFile(filepath.Join(dir, "all.yaml"), []byte(configMap("name: settings", "team: new")+
		manifest("Label", "name: edited", described(settings, "x.team"))+
		manifest("Label", "name: live", described(of("Project", "shop"), `"of " + x.name`))+
		manifest("Label", "name: early", described(of("Project", "fresh"), `"number " + string(x.projectId)`))+
		manifest("Label", "name: named", described(of("Project", "fresh"), `"of " + x.name`))+
		manifest("Project", "name: fresh", "forProvider: {}")+
		manifest("Label", "name: dangling", described(of("Project", "nowhere"), "x.name"))+
		manifest("Label", "name: a", described(of("Label", "b"), "x.name"))+
		manifest("Label", "name: b", described(of("Label", "a"), "x.name"))), 0o600))
	cmd := exec.CommandContext(t.Context(), harness.Build(t, "terrakind"), "plan", "-f", dir, "-n", e.Namespace, "--provider", "harbor="+harness.Build(t, "provider-harbor"))
	cmd.Env = []string{"KUBECONFIG=" + e.Kube.Kubeconfig}
	output, err := cmd.CombinedOutput()
	if !errors.As(err, new(*exec.ExitError)) {
		t.Errorf("a plan with errors ended with %v", err)
	}
	t.Log(string(output))
	contains(t, string(output), `description: "old" -> "new"`, `"of shop"`, `"of fresh"`, "description: (known after apply)", `it would be waiting for HarborProject "nowhere" to exist`,
		`HarborLabel "a" -> HarborLabel "b" -> HarborLabel "a"`, `HarborLabel "b" -> HarborLabel "a" -> HarborLabel "b"`)
}
