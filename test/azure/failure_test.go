package azure_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

const clusterType = "Microsoft.ContainerService/managedClusters"

// count returns the number of the provider's writes to a resource with a method.
func (e *env) count(method, id string) int {
	return len(slices.DeleteFunc(e.writes(id), func(c sandbox.Call) bool { return c.Method != method }))
}

func (e *env) wantCount(method, id string, want int) {
	e.t.Helper()
	if got := e.count(method, id); got != want {
		e.t.Fatalf("got %d of %s, want %d: %v", got, method, want, e.writes(id))
	}
}

// wantCondition checks a condition as it is now.
func (e *env) wantCondition(o *harness.Object, conditionType, reason, words string) {
	e.t.Helper()
	if c := o.Condition(conditionType); c.Status != "False" || c.Reason != reason || !strings.Contains(c.Message, words) {
		e.t.Fatalf("got %s=%s %s %q, want False %s with %q", conditionType, c.Status, c.Reason, c.Message, reason, words)
	}
}

// failedCluster applies a cluster whose create Azure accepts and then fails. Later operations succeed.
func (e *env) failedCluster() *harness.Object {
	e.t.Helper()
	e.portal(http.MethodPut, groups+"/batch", `{"location": "westus2"}`)
	lift := e.fake.FailOperations(clusterType, "VMExtensionProvisioningError", "Unable to establish outbound connection from agents.")
	cluster := e.Apply(strings.Replace(shortestCluster, "{name: system,", "{name: system, nodeCount: 1,", 1) + "    dnsPrefix: batch\n")[0]
	cluster.WaitCondition("Ready", "False", "CreateFailed")
	lift()
	return cluster
}

// answer sets one of the annotations that end a failed create to the hash of the plan.
func (e *env) answer(o *harness.Object, annotation string) {
	e.t.Helper()
	e.Eventually("a plan", func() error {
		if o.Field("status.plan.hash") == "" {
			return fmt.Errorf("the status is %s", o.Field("status"))
		}
		return nil
	})
	o.Patch(fmt.Sprintf("metadata: {annotations: {%s: %q}}", annotation, o.Field("status.plan.hash")))
}

func TestAFailedCreateIsNotReadyUntilItIsReplaced(t *testing.T) {
	e := start(t)
	cluster := e.failedCluster()
	e.provider.Restart()
	// The ways out need a read of the failed cluster, which the restart may have cut off.
	cluster.WaitCondition("Ready", "False", "terrakind.io/approve")
	e.AwaitPolls(2)
	for _, words := range []string{"Unable to establish outbound connection", "terrakind.io/approve", "terrakind.io/accept"} {
		e.wantCondition(cluster, "Ready", "CreateFailed", words)
	}
	e.wantCount(http.MethodDelete, batchCluster, 0)

	e.answer(cluster, "terrakind.io/approve")
	cluster.WaitReady()
	e.wantCount(http.MethodDelete, batchCluster, 1)
	e.inAzure(batchCluster, "properties.provisioningState", "Succeeded")
	e.AssertIdle()
}

func TestAFailedCreateIsAcceptedAndAFailedUpdateSentAgain(t *testing.T) {
	e := start(t)
	cluster := e.failedCluster()
	e.answer(cluster, "terrakind.io/accept")
	cluster.WaitReady()
	e.wantCount(http.MethodDelete, batchCluster, 0)
	e.AssertIdle()

	t.Log("an update fails, and Azure shows its value all the same")
	before := e.count(http.MethodPut, batchCluster)
	lift := e.fake.FailOperations(clusterType, "UpgradeFailed", "The drain of a node timed out.")
	cluster.Patch(`spec: {forProvider: {skuTier: Standard}}`).WaitCondition("Synced", "False", "UpdateFailed")
	e.inAzure(batchCluster, "sku.tier", "Standard")
	e.provider.Restart()
	e.Eventually("the update to be sent again", func() error {
		e.wantCondition(cluster, "Synced", "UpdateFailed", "The drain of a node timed out.")
		if sent := e.count(http.MethodPut, batchCluster) - before; sent < 2 {
			return fmt.Errorf("it was sent %d times", sent)
		}
		return nil
	})

	lift()
	e.inAzure(batchCluster, "properties.provisioningState", "Succeeded")
	cluster.WaitReady()
	e.AssertIdle()
}

func TestAnotherSubscriptionGetsNoDuplicate(t *testing.T) {
	e := start(t)
	const other = "00000000-0000-0000-0000-000000000002"
	e.portal(http.MethodPut, groups+"/dns", `{"location": "westus2"}`)
	zone := e.Apply(`
apiVersion: network.azure.terrakind.io/v1beta1
kind: PrivateDNSZone
metadata: {name: a.example.internal}
spec:
  forProvider: {resourceGroupName: dns}`)[0].WaitReady()
	id := idOf(zone)
	// A whole ID finds the zone from any subscription.
	e.portal(http.MethodPut, strings.Replace(id, "/a.example", "/b.example", 1), `{"location": "global"}`)
	byID := e.Apply(fmt.Sprintf(`
apiVersion: network.azure.terrakind.io/v1beta1
kind: PrivateDNSZone
metadata: {name: b.example.internal, annotations: {crossplane.io/external-name: %s}}
spec:
  forProvider: {resourceGroupName: dns}`, strings.Replace(id, "/a.example", "/b.example", 1)))[0].WaitReady()

	before := len(e.Cloud.Writes())
	e.defaultConfig().Patch("spec: {subscriptionID: " + other + "}")
	zone.WaitCondition("Synced", "False", other)
	for _, o := range []*harness.Object{zone, byID} {
		o.Patch(`spec: {forProvider: {tags: {team: a}}}`).WaitCondition("Synced", "False", other)
	}
	e.AwaitPolls(1)
	if writes := e.Cloud.Writes()[before:]; len(writes) > 0 {
		t.Fatalf("the provider wrote with the wrong subscription: %v", writes)
	}

	e.defaultConfig().Patch("spec: {subscriptionID: null}")
	e.inAzure(id, "tags.team", "a")
	e.inAzure(idOf(byID), "tags.team", "a")
}

func TestThrottlingLagAndRecasedIDsPass(t *testing.T) {
	e := start(t)
	e.fake.RecaseIDs()
	throttle := e.Cloud.Throttle("^PUT .*/virtualNetworks/", 2)
	lag := e.Cloud.Lag("^PUT .*/subnets/", "^GET .*/subnets/", 1)
	e.example("network").WaitReady()
	e.AssertIdle()
	if throttle.Hits() != 2 || lag.Hits() != 1 {
		t.Errorf("%d calls were throttled, and %d lagged", throttle.Hits(), lag.Hits())
	}
}
