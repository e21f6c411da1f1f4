package azure_test

import (
	"crypto/tls"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/internal/sandbox/fakeazure"
	"github.com/terrakind/terrakind/test/harness"
)

func TestAKSLifecycle(t *testing.T) {
	e := start(t)
	objects := e.example("aks").WaitReady()
	cluster, workers := objects.Kind("AKSCluster"), objects.Kind("KubernetesClusterNodePool")
	id := groups + "/platform/providers/Microsoft.ContainerService/managedClusters/platform"
	systemPool, workerPool := id+"/agentPools/system", id+"/agentPools/workers"

	t.Log("it is in Azure, wired by its references")
	inAzure, subnet, role := e.portal(http.MethodGet, id, ""), idOf(objects.Kind("Subnet")), idOf(objects.Kind("RoleAssignment"))
	e.inAzure(systemPool, "properties.vnetSubnetID", subnet)
	e.inAzure(workerPool, "properties.count", "2")
	e.inAzure(role, "properties.scope", subnet)
	e.inAzure(role, "properties.principalId", text(t, inAzure, "identity.principalId"))
	checkKubeconfig(e, cluster, text(t, inAzure, "properties.fqdn"))
	checkColumns(e, cluster, map[string]string{"ENDPOINT": text(t, inAzure, "properties.fqdn"), "LOCATION": "westus2"})

	t.Log("a restart creates nothing, and polls leave alone what Azure and the autoscaler set")
	e.portal(http.MethodPatch, workerPool, `{"properties": {"count": 7}}`)
	workers.WaitField("status.atProvider.nodeCount", "7")
	e.provider.Restart()
	e.AssertIdle()
	if writes := slices.Concat(e.writes(id), e.writes(systemPool), e.writes(workerPool)); len(writes) != 2 {
		t.Fatalf("want one write each for the cluster and the extra pool, got %v", writes)
	}

	t.Log("the node count and the versions change")
	cluster.Patch(`spec: {forProvider: {kubernetesVersion: "1.34", defaultNodePool: {orchestratorVersion: "1.34", nodeCount: 3}}}`)
	e.inAzure(id, "properties.kubernetesVersion", "1.34")
	e.inAzure(systemPool, "properties.orchestratorVersion", "1.34")
	e.inAzure(systemPool, "properties.count", "3")
	workers.Patch(`spec: {forProvider: {orchestratorVersion: "1.34"}}`)
	e.inAzure(workerPool, "properties.orchestratorVersion", "1.34")
	e.inAzure(workerPool, "properties.count", "7")

	t.Log("a change in the portal is repaired")
	e.portal(http.MethodPatch, systemPool, `{"properties": {"count": 5}}`)
	e.inAzure(systemPool, "properties.count", "3")

	t.Log("a downgrade shows Azure's reason")
	cluster.Patch(`spec: {forProvider: {kubernetesVersion: "1.33"}}`).WaitCondition("Synced", "False", "Downgrading Kubernetes version")
	cluster.Patch(`spec: {forProvider: {kubernetesVersion: "1.34"}}`).WaitReady()

	t.Log("a version that Azure refuses can be taken back")
	cluster.Patch(`spec: {forProvider: {kubernetesVersion: "1.99"}}`).WaitCondition("Synced", "False", "is not supported in this region")
	cluster.Patch(`spec: {forProvider: {kubernetesVersion: "1.34"}}`).WaitReady()

	t.Log("an automatic upgrade is left alone")
	e.portal(http.MethodPatch, id, `{"properties": {"kubernetesVersion": "1.35"}}`)
	cluster.WaitField("status.atProvider.kubernetesVersion", "1.35").WaitReady()
	e.AssertIdle()
	e.inAzure(id, "properties.kubernetesVersion", "1.35")

	e.deleteAll()
}

func checkKubeconfig(e *env, cluster *harness.Object, host string) {
	e.t.Helper()
	secret := e.Secret("platform-kubeconfig", "kubeconfig")
	config, err := clientcmd.RESTConfigFromKubeConfig([]byte(secret["kubeconfig"]))
	harness.Check(e.t, err)
	_, err = tls.X509KeyPair(config.CertData, config.KeyData)
	harness.Check(e.t, err)
	e.published("platform-kubeconfig", map[string]string{
		"endpoint": "https://" + host + ":443", "clusterCA": string(config.CAData), "clientCert": string(config.CertData), "clientKey": string(config.KeyData),
	})
	e.AssertHidden(cluster, config.BearerToken)
}

func checkColumns(e *env, cluster *harness.Object, want map[string]string) {
	e.t.Helper()
	crd := e.Object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "aksclusters."+cluster.GVK.Group)
	var columns []apiextensionsv1.CustomResourceColumnDefinition
	harness.Check(e.t, json.Unmarshal([]byte(crd.Field("spec.versions[0].additionalPrinterColumns")), &columns))
	got := map[string]string{}
	for _, column := range columns {
		got[column.Name] = cluster.Field(strings.TrimPrefix(column.JSONPath, "."))
	}
	for name, value := range want {
		if got[name] != value {
			e.t.Errorf("column %s shows %q, want %q", name, got[name], value)
		}
	}
}

const batchCluster = groups + "/batch/providers/Microsoft.ContainerService/managedClusters/batch"

func TestAKSWithAServicePrincipal(t *testing.T) {
	e := start(t)

	t.Log("the provider is killed while Azure creates the cluster")
	e.Cloud.Intercept(func(call sandbox.Call, azure http.Handler) http.Handler {
		if strings.HasPrefix(call.Path, "/operations/") && len(e.writes(batchCluster)) > 0 {
			return http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		}
		return azure
	})
	objects := e.example("aks-service-principal")
	e.inAzure(batchCluster, "properties.servicePrincipalProfile.clientId", fakeazure.ClientID)
	e.provider.Kill()
	e.Cloud.Intercept(nil)
	e.provider.Start()
	cluster := objects.WaitReady().Kind("AKSCluster")

	t.Log("an update keeps the autoscaler's node count")
	e.portal(http.MethodPatch, batchCluster+"/agentPools/system", `{"properties": {"count": 4}}`)
	cluster.WaitField("status.atProvider.defaultNodePool.nodeCount", "4")
	if writes := e.writes(batchCluster); len(writes) != 1 {
		t.Fatalf("want the cluster written once, got %v", writes)
	}
	cluster.Patch(`spec: {forProvider: {defaultNodePool: {maxCount: 6}}}`)
	e.inAzure(batchCluster+"/agentPools/system", "properties.maxCount", "6")
	e.inAzure(batchCluster+"/agentPools/system", "properties.count", "4")

	t.Log("a new secret reaches Azure")
	e.SetSecret("batch-principal", map[string]string{"password": "rotated-secret"})
	e.Eventually("the service principal to be reset", func() error {
		return e.sent(batchCluster+"/resetServicePrincipalProfile", "rotated-secret")
	})
	e.AssertHidden(cluster, "rotated-secret")
	e.deleteAll()
}

// shortestCluster lacks only a DNS prefix.
const shortestCluster = `
apiVersion: containerservice.azure.terrakind.io/v1beta1
kind: AKSCluster
metadata: {name: batch}
spec:
  forProvider:
    resourceGroupName: batch
    location: West US 2
    identity: {type: SystemAssigned}
    defaultNodePool: {name: system, vmSize: Standard_D2s_v5}
`

func TestAKSAdoption(t *testing.T) {
	e := start(t)
	if _, err := e.TryApply(shortestCluster); err == nil || !strings.Contains(err.Error(), "dnsPrefixPrivateCluster") {
		t.Fatalf("a cluster with no DNS prefix: got %v, want a refusal that names both fields", err)
	}

	e.portal(http.MethodPut, groups+"/batch", `{"location": "westus2"}`)
	e.portal(http.MethodPut, batchCluster, `{"location": "westus2", "identity": {"type": "SystemAssigned"}, "properties": {"dnsPrefix": "batch",
		"autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"},
		"agentPoolProfiles": [{"name": "system", "mode": "System", "vmSize": "Standard_D2s_v5", "count": 3}]}}`)

	t.Log("the same name alone does not take a cluster over")
	cluster := e.Apply(shortestCluster + "    dnsPrefix: batch\n").Kind("AKSCluster")
	cluster.WaitCondition("Synced", "False", "external-name")

	t.Log("the annotation does, and changes nothing")
	cluster.Patch(`metadata: {annotations: {crossplane.io/external-name: batch}}`).WaitReady()
	cluster.WaitField("status.atProvider.defaultNodePool.nodeCount", "3")
	e.AwaitPolls(1)
	if writes := e.Cloud.Writes(); len(writes) > 0 {
		t.Fatalf("adoption wrote to Azure: %v", writes)
	}

	cluster.Delete()
	e.inAzure(batchCluster, "error.code", "ResourceNotFound")
}
