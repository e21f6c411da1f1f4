package values_test

import (
	"flag"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/terrakind/terrakind/internal/sandbox/fakeazure"
	"github.com/terrakind/terrakind/test/harness"
)

var plugins = flag.Bool("plugins", false, "run the tests that need the AWS and Azure plugins")

func needsPlugins(t *testing.T) {
	t.Helper()
	if !*plugins {
		t.Skip("make test-values runs it")
	}
	t.Parallel()
}

func TestAWSExamples(t *testing.T) {
	needsPlugins(t)
	e := harness.AWS(t)
	e.StartProvider(noPolls)
	all := e.ApplyFile("examples/aws/irsa.yaml", "examples/aws/queues.yaml", "examples/aws/eks.yaml", "examples/aws/network.yaml").WaitReady()
	arn := func(o *harness.Object) string { return o.Field("status.atProvider.arn") }
	issuer := strings.TrimPrefix(all.Kind("Cluster").Field("status.atProvider.identity[0].oidc[0].issuer"), "https://")
	contains(t, all.Named("Role", "reports").Field("status.atProvider.assumeRolePolicy"),
		`"Federated":"`+arn(all.Kind("OpenIDConnectProvider"))+`"`, `"`+issuer+`:sub":"system:serviceaccount:apps:reports"`)
	contains(t, strings.ReplaceAll(all.Named("Queue", "invoices").Field("status.atProvider.redrivePolicy"), " ", ""),
		`"deadLetterTargetArn":"`+arn(all.Named("Queue", "invoices-dead"))+`"`)

	t.Log("another namespace puts a subnet into the VPC, once that is shared")
	team, vpc := harness.New(t), all.Kind("VPC")
	team.Cloud = e.Cloud
	harness.Check(t, team.Kube.Configure(t.Context(), e.Cloud, "ProviderConfig", team.Namespace, "credentials"))
	team.StartProvider(noPolls)
	subnet := team.Apply(`{apiVersion: ec2.aws.terrakind.io/v1beta1, kind: Subnet, metadata: {name: apps},
  spec: {forProvider: {region: us-west-2, cidrBlock: 10.0.250.0/24, vpcIdRef: {name: ` + vpc.Name + `, namespace: ` + e.Namespace + `}}}}`)[0]
	subnet.WaitCondition("Synced", "False", "terrakind.io/share-with")
	share(vpc, team.Namespace)
	subnet.WaitReady().WaitField("status.atProvider.vpcId", vpc.ExternalName()).Delete()

	all.Delete()
	noWarnings(t, all...)
}

func TestAKSPullsFromARegistry(t *testing.T) {
	needsPlugins(t)
	fake := fakeazure.New()
	e := harness.Azure(t, fake)
	e.StartProvider(noPolls)
	all := e.ApplyFile("examples/azure/aks-registry.yaml").WaitReady()
	inAzure := func(kind, path string) string {
		answer, resource := httptest.NewRecorder(), map[string]any{}
		fake.Portal().ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, all.Kind(kind).Field("status.atProvider.id"), http.NoBody))
		harness.Check(t, json.Unmarshal(answer.Body.Bytes(), &resource))
		text, err := fieldpath.Pave(resource).GetString(path)
		harness.Check(t, err)
		return text
	}
	contains(t, inAzure("RoleAssignment", "properties.principalId"), inAzure("AKSCluster", "properties.identityProfile.kubeletidentity.objectId"))
	contains(t, inAzure("RoleAssignment", "properties.scope"), inAzure("Registry", "id"))
	all.Delete()
	noWarnings(t, all...)
}
