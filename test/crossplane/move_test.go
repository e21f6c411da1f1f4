//go:build crossplane

package crossplane

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
	"github.com/terrakind/terrakind/test/harness"
	"github.com/terrakind/terrakind/test/migrate/upjet"
)

var peer = flag.String("peer", "", "the upjet provider's binary; without it the test of a claim's move is skipped")

// The two providers run outside Crossplane, which would otherwise grant itself this.
const movePrerequisites = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: harbor-kinds, labels: {rbac.crossplane.io/aggregate-to-crossplane: "true"}}
rules: [{apiGroups: [harbor.crossplane.io, harbor.terrakind.io], resources: ["*"], verbs: ["*"]}]
---
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata: {name: ` + functionName + `}
spec: {package: "xpkg.crossplane.io/crossplane-contrib/function-patch-and-transform:v0.11.3"}
`

// resourcesMode is a Composition as Crossplane v1 took it.
const resourcesMode = `
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: stall}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XShop}
  writeConnectionSecretsToNamespace: crossplane-system
  resources:
    - base: {apiVersion: harbor.crossplane.io/v1beta1, kind: Project, spec: {forProvider: {name: stall}}}
      patches:
        - {fromFieldPath: spec.quota, toFieldPath: spec.forProvider.storageQuota}
    - base:
        apiVersion: harbor.crossplane.io/v1beta1
        kind: RobotAccount
        spec:
          forProvider: {name: stall, level: system, permissions: [{kind: project, namespace: library, access: [{resource: repository, action: pull}]}]}
          writeConnectionSecretToRef: {namespace: crossplane-system}
      patches:
        - {fromFieldPath: metadata.uid, toFieldPath: spec.writeConnectionSecretToRef.name, transforms: [{type: string, string: {fmt: "%s-robot"}}]}
      connectionDetails:
        - fromConnectionSecretKey: attribute.secret
`

type moveTest struct {
	upjet.Env
	// repo has the platform's manifests, as a Git repository would.
	repo string
}

// run checks a command's exit code and what it says, and returns its standard output.
func (e moveTest) run(args, input string, wantCode int, want ...string) string {
	e.T.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(e.T.Context(), harness.Build(e.T, "terrakind"), strings.Fields(args)...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = e.repo, []string{"KUBECONFIG=" + e.Kube.Kubeconfig}, strings.NewReader(input), &stderr
	out, err := cmd.Output()
	for _, text := range append(want, "") {
		if cmd.ProcessState.ExitCode() != wantCode || !strings.Contains(string(out)+stderr.String(), text) {
			e.T.Fatalf("terrakind %s: want exit code %d and %q, got %v and\n%s%s", args, wantCode, text, err, out, &stderr)
		}
	}
	return string(out)
}

func (e moveTest) claim(name, more string) *harness.Object {
	return e.Apply(fmt.Sprintf(`{apiVersion: example.org/v1, kind: Shop, metadata: {name: %[1]s},
		spec: {quota: 5, writeConnectionSecretToRef: {name: %[1]s}, %[2]s}}`, name, more))[0].WaitReady()
}

func (e moveTest) compositeOf(claim *harness.Object) *harness.Object {
	return e.Object("example.org/v1", "XShop", claim.Field("spec.resourceRef.name"))
}

// awaitComposing waits until the composite has reconciled with its resources in that API version.
func (e moveTest) awaitComposing(claim *harness.Object, apiVersion string, count int) {
	e.T.Helper()
	composite := e.compositeOf(claim)
	composite.Wait("compose "+apiVersion, func(*unstructured.Unstructured) error {
		if refs := composite.Field("spec.resourceRefs"); strings.Count(refs, apiVersion) != count || strings.Count(refs, `"harbor.`) != count {
			return fmt.Errorf("it has %s", refs)
		}
		return nil
	}).WaitReady()
}

// of returns a claim's managed resources in one API version.
func (e moveTest) of(claim *harness.Object, apiVersion, prefix string) (all []unstructured.Unstructured) {
	for _, kind := range upjet.Kinds {
		list := upjet.ListOf(apiVersion, prefix+kind)
		harness.Check(e.T, e.Kube.List(e.T.Context(), list, client.MatchingLabels{"crossplane.io/claim-name": claim.Name}))
		all = append(all, list.Items...)
	}
	return all
}

func (e moveTest) assertWrites(want int) {
	e.T.Helper()
	if writes := e.Cloud.Writes(); len(writes) != want {
		e.T.Fatalf("Harbor got the writes %v", writes[want:])
	}
}

func startMoveTest(t *testing.T) moveTest {
	p := startPlatform(t)
	e := moveTest{Env: upjet.Env{Env: harness.Harbor(t, fakeharbor.New()), T: t}, repo: t.TempDir()}
	e.Patience = 3 * time.Minute
	e.StartProviders(*peer)
	function := filepath.Join(t.TempDir(), "function.xpkg")
	e.run(fmt.Sprintf("package %s --controller %s --out %s", p.tool("function"), p.tool("function-patch-and-transform"), function), "", 0)
	e.run("push "+p.registry+"/crossplane-contrib/function-patch-and-transform:v0.11.3 "+function, "", 0)
	harness.Check(t, e.Kube.PutAll(t.Context(), movePrerequisites))
	e.Object("pkg.crossplane.io/v1", "Function", functionName).WaitCondition("Healthy", "True", "")

	manifests := e.Read("test/crossplane/testdata/shops.yaml")
	// A copy of the first Composition is for the test to spoil.
	manifests += "---\n" + strings.Replace(strings.Split(manifests, "---\n")[2], "{name: shop}", "{name: mall}", 1)
	harness.Check(t, os.WriteFile(filepath.Join(e.repo, "shops.yaml"), []byte(manifests), 0o600))
	harness.Check(t, e.Kube.PutAll(t.Context(), manifests))
	for _, kind := range []string{"Shop", "XLead"} {
		p.awaitKind(e.Env.Env, schema.GroupKind{Group: "example.org", Kind: kind})
	}
	return e
}

func TestMovingAClaim(t *testing.T) {
	if *peer == "" {
		t.Skip("needs an upjet provider: run make test-migrate-claims")
	}
	e := startMoveTest(t)
	migrate := "migrate -n " + e.Namespace + " "
	first, second := e.claim("shop-a", ""), e.claim("shop-b", "compositionRef: {name: mall}")
	token, project, writes := e.Secret("shop-a", "token")["token"], first.Field("status.project"), len(e.Cloud.Writes())
	stopWatching := e.WatchForHarm(8)

	e.run("convert -f . --write", "", 1, "Composition shop: XShop shop-", "uses it; first run terrakind migrate", "0 converted")
	e.run("migrate -n elsewhere", "", 1, "no managed resource")
	e.run(migrate+"shop/shop-a", "", 0, "4 to move", "switches to the Composition shop-terrakind", "+ Composition.apiextensions.crossplane.io lead-terrakind")
	kills := 0
	for e.MigrateUntilKilled(1, "shop/shop-a") {
		kills++
	}
	t.Logf("moved a claim through %d kills, one after each write", kills)
	e.awaitComposing(first.WaitReady(), upjet.OurAPI, 3)
	e.awaitComposing(second, upjet.OldAPI, 3)
	e.run(migrate+"shop/shop-a", "", 0, "0 to move, 4 moved already")
	e.assertWrites(writes)

	e.testGuardsOfTheSwitch(second)

	// A sync of the claim's old manifest brings the old Composition back, which finds its paused objects.
	e.claim("shop-b", "compositionRef: {name: mall}")
	e.awaitComposing(second, upjet.OldAPI, 3)
	e.assertWrites(writes)
	e.run(migrate+"--apply", "", 0, "8 moved, 0 not moved")
	e.awaitComposing(second.WaitReady(), upjet.OurAPI, 3)
	e.run("convert -f . --write", "", 0, "3 converted", "it names the Composition shop; change that to shop-terrakind")
	e.assertWrites(writes)
	stopWatching()
	if e.Secret("shop-a", "token")["token"] != token || first.Field("status.project") != project || meta.IsPaused(second.Get()) {
		t.Errorf("the claim's token or project has changed, or it is paused: %v", first.Get())
	}

	e.testLifeAfterTheMove(first)
	e.testConvertedComposition()
}

// testGuardsOfTheSwitch has a Composition that would lose a resource refused, and one that would change a resource held. Then it moves the claim.
func (e moveTest) testGuardsOfTheSwitch(claim *harness.Object) {
	migrate := "migrate --apply -n " + e.Namespace + " shop/" + claim.Name
	claim.Patch(`metadata: {annotations: {crossplane.io/paused: "true"}}`)
	e.run(migrate, "", 1, "someone has paused")
	claim.Patch("metadata: {annotations: {crossplane.io/paused: null}}")

	converted := strings.Split(e.run("convert -f .", "", 0), "---\n")[4]
	harness.Check(e.T, e.Kube.PutAll(e.T.Context(), strings.Replace(converted, "- name: label", "- name: tag", 1)))
	e.run(migrate, "", 1, `makes a HarborLabel.harbor.terrakind.io called "label"`, "0 moved, 4 not moved")
	harness.Check(e.T, e.Kube.PutAll(e.T.Context(), strings.Replace(converted, "name: tested,", "name: tested, description: new,", 1)))
	e.run(migrate, "", 1, "ours would update it; description", "0 moved, 4 not moved")
	harness.Check(e.T, e.Kube.PutAll(e.T.Context(), converted))
	for _, o := range e.of(claim, upjet.OurAPI, "Harbor") {
		e.Object(upjet.OurAPI, o.GetKind(), o.GetName()).WaitField("spec.forProvider.description", "").WaitReady()
	}
	e.run(migrate, "", 0, "4 moved, 0 not moved")
}

func (e moveTest) testLifeAfterTheMove(claim *harness.Object) {
	claim.Patch("spec: {quota: 7}")
	e.Object(upjet.OurAPI, "HarborProject", e.of(claim, upjet.OurAPI, "Harbor")[0].GetName()).WaitField("status.atProvider.storageQuota", "7")
	writes := len(e.Cloud.Writes())
	claim.Delete()
	e.Eventually("the claim's resources to go", func() error {
		if left := len(e.of(claim, upjet.OurAPI, "Harbor")) + len(e.of(claim, upjet.OldAPI, "")); left > 0 {
			return fmt.Errorf("%d are left", left)
		}
		return nil
	})
	deletes := fmt.Sprint(e.Cloud.Writes()[writes:])
	if !strings.Contains(deletes, "/projects/") || !strings.Contains(deletes, "/users/") || strings.Contains(deletes, "/robots/") {
		e.T.Errorf("want the project and the user deleted, and the robot orphaned; got %s", deletes)
	}
}

// testConvertedComposition has a new claim of the v1 definition make our namespaced kinds.
func (e moveTest) testConvertedComposition() {
	harness.Check(e.T, e.Kube.PutAll(e.T.Context(), e.run("convert -f -", resourcesMode, 0)))
	claim := e.claim("stall", "compositionRef: {name: stall-terrakind}")
	e.awaitComposing(claim, upjet.OurAPI, 2)
	for _, o := range e.of(claim, upjet.OurAPI, "Harbor") {
		want(e.T, "the namespace of "+o.GetKind(), o.GetNamespace(), e.Namespace)
	}
	e.Secret("stall", "attribute.secret")
}
