package migrate_test

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

// The official provider cannot be built here, so this test has its objects with no controller behind them.
const officialCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]ss.%[3]s}
spec:
  group: %[3]s
  scope: %[4]s
  names: {kind: %[2]s, plural: %[1]ss}
  versions: [{name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
`

const network = `
apiVersion: ec2.aws.upbound.io/v1beta1
kind: VPC
metadata: {name: shop, labels: {repo: REPO, app.kubernetes.io/instance: shop}}
spec:
  deletionPolicy: Delete
  forProvider: {region: us-west-2, cidrBlock: 10.7.0.0/16}
  providerConfigRef: {name: prod}
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: Subnet
metadata: {name: shop, labels: {repo: REPO}}
spec:
  deletionPolicy: Orphan
  forProvider: {region: us-west-2, cidrBlock: 10.7.1.0/24, vpcIdRef: {name: shop}, mapPublicIpOnLaunch: true}
  providerConfigRef: {name: prod}
`

const others = `
apiVersion: aws.upbound.io/v1beta1
kind: ProviderConfig
metadata: {name: prod}
spec:
  credentials: {source: Secret, secretRef: {namespace: REPO, name: credentials, key: credentials}}
---
apiVersion: sns.aws.m.upbound.io/v1beta1
kind: Topic
metadata: {name: orders, namespace: REPO, annotations: {crossplane.io/external-name: orders-1}}
spec:
  managementPolicies: ["*"]
  forProvider: {region: us-west-2}
  providerConfigRef: {kind: ProviderConfig, name: default}
  writeConnectionSecretToRef: {name: orders}
---
apiVersion: sns.aws.m.upbound.io/v1beta1
kind: Topic
metadata:
  name: composed
  namespace: REPO
  annotations: {crossplane.io/external-name: composed}
  ownerReferences: [{apiVersion: example.org/v1, kind: XShop, name: shop, uid: "1", controller: true}]
spec: {forProvider: {region: us-west-2}}
`

// aws calls moto behind the providers' backs, and returns the first ID in the answer.
func (e env) aws(service, form string) string {
	e.t.Helper()
	request, err := http.NewRequestWithContext(e.t.Context(), http.MethodPost, e.Cloud.DirectURL, strings.NewReader(form))
	harness.Check(e.t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=console/20300101/us-west-2/"+service+"/aws4_request")
	response, err := e.Cloud.Client().Do(request)
	harness.Check(e.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		e.t.Fatalf("%s: %v %s", form, err, answer)
	}
	return string(regexp.MustCompile(`(vpc|subnet)-[0-9a-f]{8,}`).Find(answer))
}

func TestMovingAWSResourcesWithAGitOpsSync(t *testing.T) {
	e := env{harness.AWS(t), t, t.TempDir()}
	for _, k := range [][3]string{
		{"VPC", "ec2.aws.upbound.io", "Cluster"}, {"Subnet", "ec2.aws.upbound.io", "Cluster"},
		{"ProviderConfig", "aws.upbound.io", "Cluster"}, {"Topic", "sns.aws.m.upbound.io", "Namespaced"},
	} {
		crds, err := sandbox.Decode(fmt.Appendf(nil, officialCRD, strings.ToLower(k[0]), k[0], k[1], k[2]))
		harness.Check(t, err)
		harness.Check(t, e.Kube.InstallCRDs(t.Context(), crds...))
	}
	const ec2, sns = "ec2.aws.terrakind.io/v1beta1", "sns.aws.terrakind.io/v1beta1"
	e.Install(ec2, "VPC")
	e.Install(ec2, "Subnet")
	e.Install(sns, "Topic")
	e.StartProvider()

	vpc := e.aws("ec2", "Action=CreateVpc&CidrBlock=10.7.0.0/16")
	e.aws("ec2", "Action=CreateTags&Tag.1.Key=crossplane-name&Tag.1.Value=shop&ResourceId.1="+vpc)
	subnet := e.aws("ec2", "Action=CreateSubnet&CidrBlock=10.7.1.0/24&VpcId="+vpc)
	e.aws("sns", "Action=CreateTopic&Name=orders-1")
	prunable := []string{"ec2.aws.upbound.io/v1beta1/VPC", "ec2.aws.upbound.io/v1beta1/Subnet", ec2 + "/VPC", ec2 + "/Subnet"}
	e.commit(strings.ReplaceAll(network, "REPO", e.Namespace))
	e.sync(prunable...)
	harness.Check(t, e.Kube.PutAll(t.Context(), strings.ReplaceAll(others, "REPO", e.Namespace)))
	const reconciled = "metadata: {annotations: {crossplane.io/external-name: %s}, finalizers: [finalizer.managedresource.crossplane.io]}\n"
	oldVPC := e.Object("ec2.aws.upbound.io/v1beta1", "VPC", "shop").Patch(fmt.Sprintf(reconciled, vpc) + "spec: {forProvider: {tags: {crossplane-name: shop}}}")
	oldSubnet := e.Object("ec2.aws.upbound.io/v1beta1", "Subnet", "shop").Patch(fmt.Sprintf(reconciled, subnet))

	e.terrakind("convert -f . --write", 1, "shop.yaml:2: error: VPC shop: it is live in the cluster")
	e.terrakind("migrate", 1, "3 to move, 0 moved already, 1 cannot move", "XShop shop controls it", "It is made from the old provider's")
	e.terrakind("migrate vcp", 1, "matches vcp")

	// The subnet differs from its spec, so it stays with the old provider.
	e.terrakind("migrate --apply --old-provider-stopped vpcs.ec2 subnet topic/orders", 1, "2 moved, 1 not moved", "mapPublicIpOnLaunch: false -> true")
	if got := oldSubnet.Get().GetAnnotations()["crossplane.io/paused"]; got != "" {
		t.Errorf("the subnet's pause is %q", got)
	}
	if got := e.Secret("orders", "arn")["arn"]; !strings.HasSuffix(got, ":orders-1") {
		t.Errorf("the topic's Secret has the ARN %q", got)
	}
	if labels := e.Object(ec2, "VPC", "shop").Get().GetLabels(); len(labels) != 1 {
		t.Errorf("Argo CD would prune an object with the labels %v", labels)
	}
	e.terrakind("convert -f . --write", 1, "Subnet shop: it is live", "0 converted")

	// Until the old provider confirms its pause, ours only observes.
	e.aws("ec2", "Action=ModifySubnetAttribute&MapPublicIpOnLaunch.Value=true&SubnetId="+subnet)
	e.terrakind("migrate --apply --timeout=10s subnet", 1, "waiting for the old provider to confirm the pause")
	e.Object(ec2, "Subnet", "shop").WaitField("spec.managementPolicies[0]", "Observe").WaitField("spec.managementPolicies[1]", "")
	oldSubnet.Patch("status: {conditions: [{type: Synced, status: 'False', reason: ReconcilePaused}]}")
	e.sync(prunable...)
	e.terrakind("migrate --apply subnet", 0, "1 moved, 0 not moved")

	e.terrakind("convert -f . --write", 0, "2 converted")
	e.sync(prunable...)
	oldVPC.WaitGone()
	oldSubnet.WaitGone()
	e.Object(ec2, "VPC", "shop").WaitReady().WaitField("status.atProvider.id", vpc)
	e.Object(ec2, "Subnet", "shop").WaitReady().WaitField("spec.managementPolicies[3]", "LateInitialize")
	e.AwaitPolls(2)
	e.assertWrites(0)
}
