//go:build crossplane

package crossplane

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/internal/sandbox/fakeazure"
	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
	"github.com/terrakind/terrakind/test/harness"
)

func TestCrossplane(t *testing.T) {
	p := startPlatform(t)
	p.clouds = map[string]*sandbox.Cloud{
		"aws":    harness.AWSAccount(t),
		"azure":  p.box.ServeAzure(fakeazure.New()),
		"harbor": p.box.ServeHarbor(fakeharbor.New()),
	}
	for name, cloud := range p.clouds {
		p.terrakind(t, "push", p.registry+"/terrakind/provider-"+name+":v0.1.0", "dist/provider-"+name+".xpkg")
		p.installProvider(t, cloud)
	}
	t.Run("provider", func(t *testing.T) {
		for name, kinds := range samples {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				p.testProvider(t, name, kinds[0], kinds[1])
			})
		}
	})
	t.Run("docs", p.testDocs)
	t.Run("composition", p.testCompositions)
	t.Run("values", p.testValues)
	t.Run("all", p.testEveryKind)
}

// A sample is a resource, and its kind as an activation policy names it.
type sample struct{ definition, manifest string }

// The first of each pair is activated at once, and the second while the provider runs.
var samples = map[string][2]sample{
	"aws": {
		{"vpcs.ec2.aws.terrakind.io", `{apiVersion: ec2.aws.terrakind.io/v1beta1, kind: VPC, metadata: {name: first},
			spec: {forProvider: {region: us-west-2, cidrBlock: 10.9.0.0/16}}}`},
		{"internetgateways.ec2.aws.terrakind.io", `{apiVersion: ec2.aws.terrakind.io/v1beta1, kind: InternetGateway, metadata: {name: later},
			spec: {forProvider: {region: us-west-2, vpcIdRef: {name: first}}}}`},
	},
	"azure": {
		{"resourcegroups.azure.terrakind.io", `{apiVersion: azure.terrakind.io/v1beta1, kind: ResourceGroup, metadata: {name: first},
			spec: {forProvider: {location: westus2}}}`},
		{"virtualnetworks.network.azure.terrakind.io", `{apiVersion: network.azure.terrakind.io/v1beta1, kind: VirtualNetwork, metadata: {name: later},
			spec: {forProvider: {location: westus2, resourceGroupNameRef: {name: first}, addressSpace: [10.9.0.0/16]}}}`},
	},
	"harbor": {
		{"harborprojects.harbor.terrakind.io", `{apiVersion: harbor.terrakind.io/v1beta1, kind: HarborProject, metadata: {name: first},
			spec: {forProvider: {}}}`},
		{"harborlabels.harbor.terrakind.io", `{apiVersion: harbor.terrakind.io/v1beta1, kind: HarborLabel, metadata: {name: later},
			spec: {forProvider: {projectIdRef: {name: first}}}}`},
	},
}

// The pod's user is one that OpenShift might assign. The arguments keep the
// pods, which share one network, apart, and point the plugin at the emulator.
const providerManifest = `
{apiVersion: v1, kind: Secret, metadata: {name: sandbox-ca, namespace: crossplane-system}, stringData: {ca.crt: %[3]q}}
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata: {name: %[1]s}
spec:
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          volumes: [{name: ca, secret: {secretName: sandbox-ca}}]
          containers:
            - name: package-runtime
              args: %[2]s
              volumeMounts: [{name: ca, mountPath: /sandbox}]
              securityContext: {runAsUser: 1000770000, runAsGroup: 0}
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: provider-%[1]s}
spec:
  package: ghcr.io/terrakind/provider-%[1]s:v0.1.0
  runtimeConfigRef: {name: %[1]s}
`

func (p *platform) installProvider(t *testing.T, cloud *sandbox.Cloud) {
	t.Helper()
	cloud.PluginEnv = append(cloud.PluginEnv, "SSL_CERT_FILE=/sandbox/ca.crt")
	p.applyProvider(t, cloud.Name, cloud.PluginFlags())
	newEnv(t).Eventually(cloud.Name+"'s ClusterProviderConfig", func() error {
		return p.kube.Configure(t.Context(), cloud, "ClusterProviderConfig", system, cloud.Name+"-credentials")
	})
}

func (p *platform) applyProvider(t *testing.T, name string, flags []string) {
	t.Helper()
	ca, err := os.ReadFile(p.box.Cert.File)
	harness.Check(t, err)
	args, err := json.Marshal(append(flags, "--debug", "--poll=1m", "--leader-election", "--metrics-bind-address=0", "--health-probe-bind-address=0"))
	harness.Check(t, err)
	harness.Check(t, p.kube.PutAll(t.Context(), fmt.Sprintf(providerManifest, name, args, ca)))
}

func (p *platform) testProvider(t *testing.T, name string, first, later sample) {
	e, cloud := newEnv(t), p.clouds[name]
	provider := e.Object("pkg.crossplane.io/v1", "Provider", "provider-"+name)
	provider.WaitCondition("Healthy", "True", "")
	revision := provider.Field("status.currentRevision")
	if p.node.starts(revision) != 0 {
		t.Error("a pod runs though no kind is active")
	}

	resources := p.activate(t, e, first).WaitReady()
	starts := p.node.starts(revision)
	resources = append(resources, p.activate(t, e, later).WaitReady()...)
	if now := p.node.starts(revision); now != starts || now == 0 {
		t.Errorf("the pod had started %d times before the activation, and %d times after", starts, now)
	}

	externalName, writes := resources[0].ExternalName(), len(cloud.Writes())
	p.upgrade(t, e, provider)
	for _, resource := range resources {
		awaitReconcile(resource)
	}
	if now := cloud.Writes(); len(now) != writes || resources[0].ExternalName() != externalName {
		t.Errorf("the upgrade wrote %v, and %s is now %s", now[writes:], externalName, resources[0].ExternalName())
	}

	resources.Delete()
	if len(cloud.Writes()) == writes {
		t.Error("the second build deleted nothing in the cloud")
	}
}

// activate checks that a kind is not served until a policy names it, and then applies the sample.
func (p *platform) activate(t *testing.T, e *harness.Env, s sample) harness.Objects {
	t.Helper()
	manifest := strings.ReplaceAll(s.manifest, "\t", " ")
	objects, err := sandbox.Decode([]byte(manifest))
	harness.Check(t, err)
	kind := objects[0].GroupVersionKind().GroupKind()
	e.Object("apiextensions.crossplane.io/v1alpha1", "ManagedResourceDefinition", s.definition).WaitCondition("Established", "False", "Inactive")
	if _, err := p.kube.RESTMapper().RESTMapping(kind); !meta.IsNoMatchError(err) {
		t.Fatalf("%s is served before its activation: %v", kind, err)
	}
	activateKinds(e, s.definition)
	return p.apply(t, e, manifest)
}

func activateKinds(e *harness.Env, definitions ...string) {
	for _, name := range definitions {
		e.Apply(fmt.Sprintf(`{apiVersion: apiextensions.crossplane.io/v1alpha1, kind: ManagedResourceActivationPolicy,
 metadata: {name: %[1]s}, spec: {activate: [%[1]s]}}`, name))
	}
}

func (p *platform) awaitKind(e *harness.Env, kind schema.GroupKind) {
	e.Eventually(kind.String(), func() error {
		_, err := p.kube.RESTMapper().RESTMapping(kind)
		return err
	})
}

// upgrade moves to a package whose controller is another build: the one in bin/.
func (p *platform) upgrade(t *testing.T, e *harness.Env, provider *harness.Object) {
	t.Helper()
	name, file := strings.TrimPrefix(provider.Name, "provider-"), filepath.Join(t.TempDir(), "second.xpkg")
	p.terrakind(t, "package", "package/"+name, "--out", file, "--controller", "bin/"+provider.Name,
		"--plugin", p.terrakind(t, "plugin", "--provider", name), "--sysroot", sysroot)
	p.terrakind(t, "push", p.registry+"/terrakind/"+provider.Name+":v0.2.0", file)
	p.changePackage(t, e, provider, "ghcr.io/terrakind/"+provider.Name+":v0.2.0")
}

// changePackage edits spec.package, and returns once the new pod has taken over.
func (p *platform) changePackage(t *testing.T, e *harness.Env, provider *harness.Object, image string) {
	t.Helper()
	oldRevision := provider.Field("status.currentRevision")
	provider.Patch(fmt.Sprintf("spec: {package: %q}", image))
	e.Eventually("the new revision to replace the old", func() error {
		if revision := provider.Field("status.currentRevision"); revision == oldRevision || p.node.starts(revision) == 0 {
			return fmt.Errorf("no pod of a new revision runs; the current one is %s, and its health %v", revision, provider.Condition("Healthy"))
		}
		if err := p.kube.Get(t.Context(), client.ObjectKey{Namespace: system, Name: oldRevision}, &appsv1.Deployment{}); !apierrors.IsNotFound(err) {
			return fmt.Errorf("the old Deployment is not gone: %w", err)
		}
		return nil
	})
	provider.WaitCondition("Healthy", "True", "")
}

// awaitReconcile returns once the provider has been through the resource again.
func awaitReconcile(resource *harness.Object) {
	resource.Patch("metadata: {annotations: {crossplane.io/reconcile-requested-at: upgraded}}").
		WaitField("status.lastHandledReconcileAt", "upgraded").WaitReady()
}
