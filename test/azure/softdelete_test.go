package azure_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox/fakeazure"
	"github.com/terrakind/terrakind/test/harness"
)

func (e *env) vault() *harness.Object {
	e.t.Helper()
	return e.Apply(`
apiVersion: keyvault.azure.terrakind.io/v1beta1
kind: Vault
metadata: {name: team}
spec:
  forProvider: {resourceGroupName: secrets, location: westus2, skuName: standard, publicNetworkAccessEnabled: false, tenantId: ` + fakeazure.TenantID + `}`)[0]
}

func (e *env) defaultConfig() *harness.Object {
	return e.Object("azure.terrakind.io/v1beta1", "ProviderConfig", "default")
}

func TestAVaultStaysRecoverable(t *testing.T) {
	e := start(t)
	e.vaultInAzure()
	e.portal(http.MethodPut, inTeamVault+"/secrets/token", `{"value": "kept"}`)
	e.portal(http.MethodDelete, teamVault, "")

	t.Log("the same name alone does not recover a vault")
	vault := e.vault()
	vault.WaitCondition("Synced", "False", "soft-deleted")
	if writes := e.Cloud.Writes(); len(writes) > 0 {
		t.Fatalf("a stranger's vault was written to: %v", writes)
	}

	t.Log("the annotation does")
	vault.WaitCondition("Synced", "False", "crossplane.io/external-name")
	vault.Patch(`metadata: {annotations: {crossplane.io/external-name: team}}`).WaitReady()
	e.inAzure(inTeamVault+"/secrets/token", "value", "kept")

	t.Log("a vault of ours that is deleted in the portal comes back")
	e.portal(http.MethodDelete, teamVault, "")
	e.inAzure(inTeamVault+"/secrets/token", "value", "kept")

	t.Log("deleting the object purges nothing")
	vault.WaitReady().Delete()
	e.inAzure(teamVault, "error.code", "ResourceNotFound")
	e.inAzure(deletedTeamVault, "name", "team")
}

func TestFeaturesRecoverAndPurgeAVault(t *testing.T) {
	e := start(t)
	e.vaultInAzure()
	e.portal(http.MethodDelete, teamVault, "")
	e.defaultConfig().Patch(`spec: {features: {keyVault: {recoverSoftDeletedKeyVaults: true, purgeSoftDeleteOnDestroy: true}}}`)
	e.vault().WaitReady().Delete()
	e.inAzure(teamVault, "error.code", "ResourceNotFound")
	e.inAzure(deletedTeamVault, "error.code", "ResourceNotFound")
}

func TestSecretsAndKeysStayRecoverable(t *testing.T) {
	e := start(t)
	e.vaultInAzure()
	e.SetSecret("api", map[string]string{"token": "first-token"})
	manifest := fmt.Sprintf(`
apiVersion: keyvault.azure.terrakind.io/v1beta1
kind: Secret
metadata: {name: token}
spec:
  forProvider: {keyVaultId: %[1]s, valueSecretRef: {name: api, key: token}}
---
apiVersion: keyvault.azure.terrakind.io/v1beta1
kind: Key
metadata: {name: signing}
spec:
  forProvider: {keyVaultId: %[1]s, keyType: RSA, keySize: 2048, keyOpts: [sign]}`, teamVault)
	e.Apply(manifest).WaitReady().Delete()
	e.inAzure(inTeamVault+"/deletedsecrets/token", "value", "first-token")
	modulus := text(t, e.portal(http.MethodGet, inTeamVault+"/deletedkeys/signing", ""), "key.n")

	for _, o := range e.Apply(manifest) {
		o.WaitCondition("Synced", "False", "recoverable state")
		o.WaitCondition("Synced", "False", "crossplane.io/external-name")
		o.Patch(`metadata: {annotations: {crossplane.io/external-name: ` + o.Name + `}}`)
	}
	// The provider goes on to wait for two minutes, which the test does not.
	e.inAzure(inTeamVault+"/secrets/token", "value", "first-token")
	e.inAzure(inTeamVault+"/keys/signing", "key.n", modulus)
}

func TestAWorkspaceIsRecoveredOnlyByName(t *testing.T) {
	e := start(t)
	const logs = groups + "/logs/providers/Microsoft.OperationalInsights/workspaces/audit"
	e.portal(http.MethodPut, groups+"/logs", `{"location": "westus2"}`)
	e.portal(http.MethodPut, logs, `{"location": "westus2"}`)
	key := text(t, e.portal(http.MethodPost, logs+"/sharedKeys", ""), "primarySharedKey")
	e.portal(http.MethodDelete, logs, "")

	apply := func(name string) *harness.Object {
		return e.Apply(`{apiVersion: operationalinsights.azure.terrakind.io/v1beta1, kind: Workspace, metadata: {name: ` + name + `},
  spec: {forProvider: {resourceGroupName: logs, location: westus2}}}`)[0]
	}
	workspace := apply("audit")
	apply("other").WaitReady()
	workspace.WaitCondition("Synced", "False", "soft-deleted")
	if writes := e.writes(logs); len(writes) > 0 {
		t.Fatalf("a stranger's workspace was written to: %v", writes)
	}
	workspace.Patch(`metadata: {annotations: {crossplane.io/external-name: audit}}`).WaitReady()
	if now := text(t, e.portal(http.MethodPost, logs+"/sharedKeys", ""), "primarySharedKey"); now != key {
		t.Error("the workspace is not the one that was deleted")
	}
}
