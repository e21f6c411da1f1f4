package values_test

import (
	"strings"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

func TestADeletedNamespaceEmpties(t *testing.T) {
	e := setUp(t)
	// The namespace's own credentials would go with it.
	harness.Check(t, e.Kube.Configure(t.Context(), e.Cloud, "ClusterProviderConfig", sandbox.SystemNamespace, e.Namespace))
	e.StartProvider(noPolls)
	all := e.Apply(strings.ReplaceAll(manifest("Registry", "name: hub", "forProvider: {providerName: docker-hub, endpointUrl: 'https://hub.example.com'}")+
		manifest("Project", "name: cache", "forProvider: {registryIdRef: {name: hub}}")+
		manifest("Label", "name: a", "forProvider: {projectIdRef: {name: cache}}")+
		manifest("Label", "name: b", described(of("Label", "a"), "x.name")), "kind: ProviderConfig", "kind: ClusterProviderConfig")).WaitReady()
	// Resources that are ready may refer to each other, and must not wait for each other's delete.
	all[2].Patch("spec: {values: ["+entry("description", of("Label", "b"), "x.name")+"]}").WaitField("status.atProvider.description", "b")
	writes := len(e.Cloud.Writes())

	e.Object("v1", "Namespace", e.Namespace).StartDelete()
	for _, o := range all {
		o.WaitGone()
	}
	if got := e.deletes(writes); got != "labels labels projects registries" {
		t.Errorf("Harbor got the deletes %s", got)
	}
}
