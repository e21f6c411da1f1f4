//go:build crossplane

package crossplane

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/test/harness"
)

// uncommon has kinds that only the packages with every kind have.
var uncommon = map[string][]sample{
	"aws": {
		{"registries.glue.aws.terrakind.io", `{apiVersion: glue.aws.terrakind.io/v1beta1, kind: Registry, metadata: {name: events},
			spec: {forProvider: {region: us-west-2}}}`},
		{"vpcslookups.ec2.aws.terrakind.io", `{apiVersion: ec2.aws.terrakind.io/v1beta1, kind: VpcsLookup, metadata: {name: all},
			spec: {forProvider: {region: us-west-2}}}`},
	},
	"azure": {
		{"namespaceauthorizationrules.eventhub.azure.terrakind.io", `{apiVersion: eventhub.azure.terrakind.io/v1beta1, kind: NamespaceAuthorizationRule,
			metadata: {name: reader}, spec: {forProvider: {resourceGroupNameRef: {name: kept}, namespaceNameRef: {name: kept-events}, listen: true}}}`},
		{"resourcegrouplookups.azure.terrakind.io", `{apiVersion: azure.terrakind.io/v1beta1, kind: ResourceGroupLookup, metadata: {name: kept},
			spec: {forProvider: {name: kept}}}`},
	},
}

const keptInAzure = `
{apiVersion: azure.terrakind.io/v1beta1, kind: ResourceGroup, metadata: {name: kept}, spec: {forProvider: {location: westus2}}}
---
apiVersion: eventhub.azure.terrakind.io/v1beta1
kind: EventHubNamespace
metadata: {name: kept-events}
spec:
  forProvider: {location: westus2, resourceGroupNameRef: {name: kept}, sku: Standard}
`

// testEveryKind follows "Every kind" in docs/install.md, with a Configuration that depends on the common package.
func (p *platform) testEveryKind(t *testing.T) {
	e := newEnv(t)
	p.installConfigurations(t, e, "sg-allow-outgoing")
	for _, name := range p.names(t, "pkg.crossplane.io/v1", "Configuration") {
		e.Object("pkg.crossplane.io/v1", "Configuration", name).Patch("spec: {skipDependencyResolution: true}")
	}
	e.Eventually("no package to depend on another", func() error {
		if packages := e.Object("pkg.crossplane.io/v1beta1", "Lock", "lock").Field("packages"); strings.Contains(packages, `"constraints"`) {
			return fmt.Errorf("the Lock has %s", packages)
		}
		return nil
	})

	t.Run("aws", func(t *testing.T) {
		e := newEnv(t)
		manifest := strings.ReplaceAll(e.Read(compositions+"sg-allow-outgoing/examples/groups.yaml"), "  name: by-", "  name: kept-by-")
		composite := p.apply(t, e, manifest)[0]
		composed(e, composite, "SecurityGroupRule")
		p.switchToAll(t, e, "aws", allComposed(e, waitReady(e, composite)))
		e.Object("pkg.crossplane.io/v1", "Configuration", "sg-allow-outgoing").WaitCondition("Healthy", "True", "")
		remove(e, waitReady(e, composite))
		p.testConsent(t, e)
	})
	t.Run("azure", func(t *testing.T) {
		e := newEnv(t)
		activateKinds(e, "resourcegroups.azure.terrakind.io", "eventhubnamespaces.eventhub.azure.terrakind.io")
		kept := p.apply(t, e, keptInAzure).WaitReady()
		p.switchToAll(t, e, "azure", kept)
		kept.Delete()
	})
}

// switchToAll moves a provider to its package with every kind, which must leave the kept resources alone.
func (p *platform) switchToAll(t *testing.T, e *harness.Env, name string, kept harness.Objects) {
	t.Helper()
	e.Patience = 20 * time.Minute
	cloud, image := p.clouds[name], "/terrakind/provider-"+name+"-all:v0.1.0"
	p.terrakind(t, "push", p.registry+image, "dist/provider-"+name+"-all.xpkg")
	inventory := func() []string {
		all := slices.Concat(p.names(t, "pkg.crossplane.io/v1", "Provider"), p.names(t, "apiextensions.k8s.io/v1", "CustomResourceDefinition"))
		for _, resource := range kept {
			all = append(all, resource.Field("metadata.uid")+" "+resource.ExternalName())
		}
		return all
	}
	before, writes, start, used := inventory(), len(cloud.Writes()), time.Now(), p.usage(t)

	p.changePackage(t, e, e.Object("pkg.crossplane.io/v1", "Provider", "provider-"+name), "ghcr.io"+image)
	now := p.usage(t)
	t.Logf("provider-%s-all was healthy after %s. Crossplane used %.0f CPU s on that, and has had at most %d MiB.",
		name, time.Since(start).Round(time.Second), now.cpuSeconds-used.cpuSeconds, now.peakBytes>>20)
	for _, resource := range kept {
		awaitReconcile(resource)
	}
	if written := cloud.Writes()[writes:]; len(written) > 0 {
		t.Errorf("the switch wrote to the cloud: %v", written)
	}
	if after := inventory(); !slices.Equal(before, after) {
		t.Errorf("the providers, CRDs and resources were\n%v\nand are now\n%v", before, after)
	}

	var added harness.Objects
	for _, s := range uncommon[name] {
		added = append(added, p.activate(t, e, s)...)
	}
	added.WaitReady()
	if len(cloud.Writes()) == writes {
		t.Error("nothing was created in the cloud")
	}
	added.Delete()
}

// testConsent has a lookup read a secret through the ClusterProviderConfig.
func (p *platform) testConsent(t *testing.T, e *harness.Env) {
	t.Helper()
	const kind = "RandomPasswordLookup.secretsmanager.aws.terrakind.io"
	lookup := p.activate(t, e, sample{"randompasswordlookups.secretsmanager.aws.terrakind.io", `{apiVersion: secretsmanager.aws.terrakind.io/v1beta1,
		kind: RandomPasswordLookup, metadata: {name: secret}, spec: {forProvider: {region: us-west-2}}}`})[0]
	lookup.WaitCondition("Synced", "False", "spec.allowedLookups has "+kind)
	if calls := p.clouds["aws"].Count("GetRandomPassword"); calls != 0 {
		t.Errorf("the lookup called AWS %d times without consent", calls)
	}
	e.Object("aws.terrakind.io/v1beta1", "ClusterProviderConfig", "default").Patch("spec: {allowedLookups: [" + kind + "]}")
	lookup.WaitReady().Delete()
}

// names lists the objects of a cluster-scoped kind, in order.
func (p *platform) names(t *testing.T, apiVersion, kind string) []string {
	t.Helper()
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(schema.FromAPIVersionAndKind(apiVersion, kind+"List"))
	harness.Check(t, p.kube.List(t.Context(), &list))
	var names []string
	for _, item := range list.Items {
		names = append(names, item.Name)
	}
	return names
}

type usage struct {
	cpuSeconds float64
	peakBytes  uint64
}

// usage is that of Crossplane's core since it started.
func (p *platform) usage(t *testing.T) usage {
	t.Helper()
	process, err := procfs.NewProc(p.core.PID())
	harness.Check(t, err)
	stat, err := process.Stat()
	harness.Check(t, err)
	status, err := process.NewStatus()
	harness.Check(t, err)
	return usage{stat.CPUTime(), status.VmHWM}
}
