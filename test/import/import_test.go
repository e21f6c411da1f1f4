// Package import_test applies HCL with OpenTofu, imports the state or discovers the resources, and has the providers take them over.
package import_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox/fakeazure"
	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
	"github.com/terrakind/terrakind/test/harness"
)

// password is the one in the HCL.
const password = "From-Terraform-1"

func TestMain(m *testing.M) { harness.Main(m) }

const serverPassword = `PATCH \S+/flexibleServers/orders-db`

func TestAWS(t *testing.T) {
	t.Parallel()
	w := onAWS(t)
	w.tofu("apply -auto-approve")
	objects, report := w.takeOver(16)

	for _, want := range []string{"skipped data.aws_caller_identity.me", "skipped terraform_data.marker", "16 imported, 2 skipped"} {
		if !strings.Contains(report, want) {
			t.Errorf("the report lacks %q:\n%s", want, report)
		}
	}
	objects.Named("Subnet", "network-private-1").WaitField("spec.forProvider.vpcIdRef.name", "network-main")
	objects.Named("SecurityGroupRule", "web-https").WaitField("spec.forProvider.securityGroupIdRef.name", "web")
	objects.Kind("RolePolicyAttachment").WaitField("spec.forProvider.policyArnRef.name", "read")
	objects.Kind("VPC").Patch(`spec: {forProvider: {tags: {Name: renamed}}}`).WaitField("status.atProvider.tags.Name", "renamed")
}

func TestAzure(t *testing.T) {
	t.Parallel()
	w := onAzure(t)
	w.tofu("apply -auto-approve")
	objects, _ := w.takeOver(6, serverPassword)

	objects.Named("Subnet", "tier-web").WaitField("spec.forProvider.virtualNetworkNameRef.name", "main").
		WaitField("status.atProvider.defaultOutboundAccessEnabled", "false")
	server := objects.Kind("FlexibleServer")
	if got := w.e.Secret(server.Field("spec.forProvider.administratorPasswordSecretRef.name")); got["administratorPassword"] != password {
		t.Errorf("the server's Secret holds %v", got)
	}
}

func TestHarbor(t *testing.T) {
	t.Parallel()
	w := onHarbor(t)
	w.tofu("apply -auto-approve")

	fromFile, _ := w.terrakind("--state", "terraform.tfstate")
	w.tofu("show -json > shown.json")
	if shown, _ := w.terrakind("--state", "shown.json"); shown != fromFile {
		t.Errorf("the output of show gives\n%s\nand the state file gives\n%s", shown, fromFile)
	}
	objects, _ := w.takeOver(6, `PUT \S+/users/\d+/password`, `PATCH \S+/robots/`)

	// Harbor shows a robot's secret only once, so it can have come only from the state.
	objects.Kind("HarborRobotAccount").Patch(`spec: {writeConnectionSecretToRef: {name: robot}}`)
	state, err := os.ReadFile(filepath.Join(w.dir, "terraform.tfstate"))
	harness.Check(t, err)
	if secret := w.e.Secret("robot", "password")["password"]; !bytes.Contains(state, fmt.Appendf(nil, "%q", secret)) {
		t.Error("the robot's connection Secret has a password that the state does not")
	}
}

// A workspace is a folder with the cloud's HCL, ready for OpenTofu to apply.
type workspace struct {
	t   *testing.T
	e   *harness.Env
	dir string
	env []string
}

func onAWS(t *testing.T) *workspace { return newWorkspace(t, harness.AWS(t), "") }

func onAzure(t *testing.T) *workspace {
	e := harness.Azure(t, fakeazure.New())
	var login map[string]string
	harness.Check(t, json.Unmarshal([]byte(e.Cloud.Credentials), &login))
	return newWorkspace(t, e, "", "ARM_METADATA_HOSTNAME="+strings.TrimPrefix(e.Cloud.URL, "https://"),
		"ARM_SUBSCRIPTION_ID="+login["subscriptionId"], "ARM_TENANT_ID="+login["tenantId"],
		"ARM_CLIENT_ID="+login["clientId"], "ARM_CLIENT_SECRET="+login["clientSecret"])
}

func onHarbor(t *testing.T) *workspace {
	e := harness.Harbor(t, fakeharbor.New())
	mirror := t.TempDir()
	plugin := filepath.Join(mirror, "example.com/terrakind/harbor/1.0.0", runtime.GOOS+"_"+runtime.GOARCH, "terraform-provider-harbor")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", plugin, "./terraform-provider-harbor").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return newWorkspace(t, e, mirror, "TF_VAR_url="+e.Cloud.URL)
}

// newWorkspace installs the plugins from a mirror, which by default has those of the sandbox.
func newWorkspace(t *testing.T, e *harness.Env, mirror string, env ...string) *workspace {
	t.Helper()
	box, _ := harness.Sandbox(t)
	if mirror == "" {
		mirror = filepath.Join(box.Root, ".tools", "plugins")
	}
	w := &workspace{t: t, e: e, dir: t.TempDir()}
	w.env = append(append(env, e.Cloud.PluginEnv...), "HOME="+w.dir, "TOFU="+box.Tool("tofu"), "TF_CLI_ARGS=-no-color")
	harness.Check(t, os.CopyFS(w.dir, os.DirFS(filepath.Join("testdata", e.Cloud.Name))))
	harness.Check(t, os.WriteFile(filepath.Join(w.dir, ".tofurc"), fmt.Appendf(nil, "provider_installation {\n filesystem_mirror { path = %q }\n}\n", mirror), 0o600))
	w.tofu("init")
	return w
}

func (w *workspace) tofu(args string) {
	w.t.Helper()
	box, _ := harness.Sandbox(w.t)
	cmd := exec.Command("/bin/sh", "-c", `"$TOFU" `+args)
	cmd.Dir, cmd.Env = w.dir, w.env
	process, err := box.Start(w.e.Namespace+"-tofu", cmd)
	harness.Check(w.t, err)
	harness.Check(w.t, process.Wait())
}

func (w *workspace) terrakind(args ...string) (manifests, report string) {
	w.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(w.t.Context(), harness.Build(w.t, "terrakind"), append([]string{"import", "--show-secrets"}, args...)...)
	cmd.Dir, cmd.Stderr = w.dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		w.t.Fatalf("terrakind import: %v\n%s", err, &stderr)
	}
	return string(out), stderr.String()
}

// takeOver observes the state's resources, and then manages them. The only writes to the cloud
// must be those that send secrets which it never returns, one for each pattern.
func (w *workspace) takeOver(count int, secretWrites ...string) (harness.Objects, string) {
	w.t.Helper()
	e, before := w.e, len(w.e.Cloud.Writes())
	observed, report := w.terrakind("--state", "terraform.tfstate")
	w.t.Log(observed, report)
	if got := strings.Count(observed, "- Observe\n"); got != count || strings.Contains(observed, password) {
		w.t.Fatalf("want %d observed resources and no password, got %d", count, got)
	}
	objects := e.Apply(observed)
	e.StartProvider()
	objects.WaitReady()
	if writes := e.Cloud.Writes()[before:]; len(writes) > 0 {
		w.t.Fatalf("observing wrote to the cloud: %v", writes)
	}

	managed, _ := w.terrakind("--state", "terraform.tfstate", "--manage")
	for _, o := range e.Apply(managed).WaitReady() {
		if o.GVK.Kind == "Secret" {
			continue
		}
		// A switch that only the state holds, such as forceDestroy, takes an update that writes nothing.
		o.WaitField("spec.managementPolicies", `["*"]`).WaitField("status.plan", "")
	}
	e.AwaitPolls(2)
	writes := e.Cloud.Writes()[before:]
	if len(writes) != len(secretWrites) || slices.ContainsFunc(secretWrites, func(want string) bool {
		return !regexp.MustCompile(want).MatchString(fmt.Sprint(writes))
	}) {
		w.t.Fatalf("taking over wrote %v to the cloud, want %v", writes, secretWrites)
	}
	return objects, report
}
