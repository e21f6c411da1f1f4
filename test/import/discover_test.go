package import_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

// discover runs the command with the test's ProviderConfig, and checks its exit code, its report, and that it wrote nothing.
func (w *workspace) discover(flags string, wantCode int, wantReport ...string) (manifests string) {
	w.t.Helper()
	e := w.e
	box, _ := harness.Sandbox(w.t)
	args := []string{"discover", "--provider", e.Cloud.Name, "-n", e.Namespace, "--namespaced", "--binary", harness.Build(w.t, "provider-"+e.Cloud.Name)}
	if e.Cloud.Plugin != "" {
		plugin, err := box.Plugin(e.Cloud.Plugin)
		harness.Check(w.t, err)
		args = append(args, "--plugin", plugin)
	}
	for _, flag := range e.Cloud.PluginFlags() {
		args = append(args, "--provider-flag="+flag)
	}
	var report strings.Builder
	cmd, before := exec.CommandContext(w.t.Context(), harness.Build(w.t, "terrakind"), append(args, strings.Fields(flags)...)...), len(e.Cloud.Writes())
	cmd.Dir, cmd.Env, cmd.Stderr = w.dir, []string{"KUBECONFIG=" + e.Kube.Kubeconfig}, &report
	out, err := cmd.Output()
	w.t.Logf("terrakind discover %s\n%s", flags, &report)
	for _, want := range append(wantReport, "") {
		if cmd.ProcessState.ExitCode() != wantCode || !strings.Contains(report.String(), want) {
			w.t.Fatalf("want exit code %d and %q, got %v and\n%s", wantCode, want, err, out)
		}
	}
	if writes := e.Cloud.Writes()[before:]; len(writes) > 0 {
		w.t.Fatalf("discovering wrote %v to the cloud", writes)
	}
	return string(out)
}

// assertObjects takes "Kind/name" for each manifest. A name that ends in * is a prefix.
func (w *workspace) assertObjects(manifests string, want ...string) {
	w.t.Helper()
	objects, err := sandbox.Decode([]byte(manifests))
	harness.Check(w.t, err)
	var got []string
	for _, o := range objects {
		got = append(got, o.GetKind()+"/"+o.GetName())
	}
	if !slices.EqualFunc(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)), func(name, pattern string) bool {
		match, _ := filepath.Match(pattern, name)
		return match
	}) {
		w.t.Fatalf("got %v, want %v, in\n%s", got, want, manifests)
	}
}

// manage has the real controller take the manifests over, and checks that it changes nothing.
func (w *workspace) manage(manifests string) harness.Objects {
	w.t.Helper()
	before := len(w.e.Cloud.Writes())
	objects := w.e.Apply(manifests)
	provider := w.e.StartProvider()
	for _, o := range objects.WaitReady() {
		o.WaitField("status.plan", "")
	}
	w.e.AwaitPolls(1)
	provider.Stop()
	if writes := w.e.Cloud.Writes()[before:]; len(writes) > 0 {
		w.t.Fatalf("managing what was discovered wrote %v to the cloud", writes)
	}
	return objects
}

func (w *workspace) add(name, hcl string) {
	w.t.Helper()
	harness.Check(w.t, os.WriteFile(filepath.Join(w.dir, name), []byte(hcl), 0o600))
}

const taggedRoutes = `
resource "aws_route_table" "tagged" {
  vpc_id = module.network.vpc_id
  tags   = { Name = "Tagged Routes", team = "shop" }
}
resource "aws_internet_gateway" "spare" {}
resource "aws_route" "tagged" {
  route_table_id         = aws_route_table.tagged.id
  destination_cidr_block = "192.0.2.0/24"
  gateway_id             = aws_internet_gateway.spare.id
}
resource "aws_ssm_parameter" "token" {
  name  = "/shop/token"
  type  = "SecureString"
  value = "From-Terraform-1"
}
`

// The tests of discover run before the parallel ones, whose objects have the same names in clouds of their own.
func TestDiscoverAWS(t *testing.T) {
	w := onAWS(t)
	w.add("more.tf", taggedRoutes)
	w.tofu("apply -auto-approve")

	const here = "--region eu-west-1 "
	tagged := w.discover(here+"--kinds route,RouteTable --tag team=shop", 0, "2 discovered")
	w.assertObjects(tagged, "RouteTable/tagged-routes", "Route/*")
	if strings.Count(tagged, "- Observe\n") != 2 {
		t.Errorf("want two observed resources in\n%s", tagged)
	}

	const kinds = "--kinds vpc,subnet,security_group*,route,route_table,internet_gateway,iam_role*,iam_policy,s3_bucket,ssm_parameter "
	manifests := w.discover(here+kinds+"--manage", 0, "no list call for these: ", "aws_security_group_rule", "aws_ssm_parameter.shop-token: value may hold a secret")
	if strings.Contains(manifests, "- Observe\n") || strings.Contains(manifests, password) {
		t.Fatalf("want full management and no secret in\n%s", manifests)
	}
	objects := w.manage(manifests)
	objects.Kind("RolePolicyAttachment").WaitField("spec.forProvider.policyArnRef.name", "read").WaitField("spec.forProvider.roleRef.name", "app")
	objects.Named("SecurityGroup", "inline").WaitField("spec.forProvider.vpcIdRef.name", objects.Kind("VPC").Name)

	// The two that it finds belong to the default groups of the VPCs.
	w.discover(here+"--kinds vpc_security_group_egress_rule", 0, "SecurityGroup inline manages it, in spec.forProvider.egress", "2 discovered")
	w.discover(here+kinds+"--out found", 0, fmt.Sprintf("1 discovered, %d managed already", len(objects)))
	if info, err := os.Stat(filepath.Join(w.dir, "found", "secrets.yaml")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the parameter's Secret: %v %v", info, err)
	}
}

func TestDiscoverAzure(t *testing.T) {
	w := onAzure(t)
	w.add("more.tf", `resource "azurerm_resource_group" "far" {
		name     = "far"
		location = "North Europe"
	}`)
	w.tofu("apply -auto-approve")

	w.assertObjects(w.discover("--kinds subnet,resource_group --region northeurope", 0), "ResourceGroup/far")
	manifests := w.discover("--manage", 0, "azurerm_postgresql_flexible_server,")
	w.assertObjects(manifests, "ResourceGroup/far", "ResourceGroup/orders", "VirtualNetwork/main", "Subnet/data", "Subnet/web")
	w.manage(manifests).Named("Subnet", "web").WaitField("spec.forProvider.virtualNetworkNameRef.name", "main").WaitField("spec.managementPolicies", `["*"]`)
}

func TestDiscoverHarbor(t *testing.T) {
	w := onHarbor(t)
	w.tofu("apply -auto-approve")

	w.discover("--kinds prjoect", 1, `"prjoect" matches no kind`)
	w.discover("--tag a=b", 1, "have no tags")
	w.discover("--provider-config other", 1, `there is no ProviderConfig called "other"`)

	// The object blue stands for another project, and an observer is enough to count as managed.
	w.e.Apply(`{apiVersion: harbor.terrakind.io/v1beta1, kind: HarborProject, metadata: {name: blue, annotations: {crossplane.io/external-name: /projects/1}},
		spec: {managementPolicies: [Observe], forProvider: {}}}`)
	manifests := w.discover("--manage", 0, "1 managed already")
	w.assertObjects(manifests, "HarborProject/blue-*", "HarborProject/green", "HarborProjectMemberUser/*", "HarborProjectMemberUser/*", "HarborProjectMemberUser/*",
		"HarborProjectMemberUser/*", "HarborRetentionPolicy/*", "HarborRobotAccount/ci", "HarborUser/dev")
	objects := w.manage(manifests)
	objects.Kind("HarborRetentionPolicy").WaitField("spec.managementPolicies", `["*"]`)
	w.discover("", 0, fmt.Sprintf("0 discovered, %d managed already", len(objects)+1))

	w.e.Cloud.Intercept(func(call sandbox.Call, emulator http.Handler) http.Handler {
		if !strings.HasSuffix(call.Action, "/users") {
			return emulator
		}
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	})
	w.discover("--kinds user,project", 1, "error   harbor_user: ", "3 managed already")
}
