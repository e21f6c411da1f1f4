package harbor_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
	"github.com/terrakind/terrakind/test/harness"
)

// One provider serves two namespaces here, so only its rules keep them apart.
func TestTenants(t *testing.T) {
	t.Parallel()
	fake := fakeharbor.New()
	ours, theirs := connect(t, fake), connect(t, fake)
	ours.provider = ours.StartProvider("--watch-namespace=" + theirs.Namespace)
	theirs.SetSecret("password", map[string]string{"password": "Their-password-1"})
	vault := theirs.Apply(`{apiVersion: ` + apiVersion + `, kind: HarborProject, metadata: {name: vault, labels: {team: theirs}}, spec: {forProvider: {}}}`)[0].WaitReady()

	theirLogin := fmt.Sprintf("{credentials: {secretRef: {namespace: %s, name: credentials, key: credentials}}}", theirs.Namespace)
	ours.apply("ProviderConfig", "borrowed", theirLogin)
	ours.wantUnsynced(ours.projectOf("borrowed"), "only Secrets of its own namespace")

	theirs.Apply(manifest("ProviderConfig", "unshared", theirLogin))
	ours.wantUnsynced(ours.projectOf("unshared"), "Waiting", `ProviderConfig "unshared"`)

	user := ours.apply("HarborUser", "user", "{forProvider: {fullName: A, email: a@example.com, passwordSecretRef: {name: password, key: password}}}")
	ours.wantUnsynced(user, "Waiting", ours.Namespace+"/password")

	ours.wantUnsynced(ours.apply("HarborLabel", "by-name", "{forProvider: {projectIdRef: {name: vault}}}"), "Waiting", "vault")
	ours.wantUnsynced(ours.apply("HarborLabel", "by-label", "{forProvider: {projectIdSelector: {matchLabels: {team: theirs}}}}"), "Waiting", "HarborProject")
	for name, reference := range map[string]string{
		"across-by-name":  "projectIdRef: {name: vault, namespace: %s}",
		"across-by-label": "projectIdSelector: {matchLabels: {team: theirs}, namespace: %s}",
	} {
		// Admission may refuse it before the provider does.
		if label, err := ours.TryApply(manifest("HarborLabel", name, "{forProvider: {"+fmt.Sprintf(reference, theirs.Namespace)+"}}")); err == nil {
			ours.wantUnsynced(label[0], "Waiting", "terrakind.io/share-with")
		} else if !strings.Contains(err.Error(), "namespace") {
			t.Error(err)
		}
	}

	// A tenant can write status, so an ID there proves nothing.
	claim := ours.apply("HarborProject", "vault", "{forProvider: {public: true}}")
	ours.wantUnsynced(claim, "crossplane.io/external-name")
	status := fmt.Sprintf(`{"status": {"atProvider": {"id": %q, "name": "vault"}}}`, idOf(vault))
	harness.Check(t, ours.Kube.Status().Patch(t.Context(), claim.Get(), client.RawPatch(types.MergePatchType, []byte(status))))
	claim.Delete()
	ours.inHarbor("/projects/vault", map[string]string{"metadata.public": "false"})
	if writes := ours.Cloud.Writes(); len(writes) > 0 {
		t.Errorf("the provider wrote %v for this namespace", writes)
	}

	// Sharing is the operator's choice, made with a ClusterProviderConfig.
	ours.apply("ClusterProviderConfig", ours.Namespace, theirLogin)
	ours.apply("HarborProject", "shared", fmt.Sprintf("{forProvider: {}, providerConfigRef: {kind: ClusterProviderConfig, name: %s}}", ours.Namespace)).WaitReady()
}
