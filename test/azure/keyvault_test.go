package azure_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/internal/sandbox/fakeazure"
)

const (
	teamVault        = groups + "/secrets/providers/Microsoft.KeyVault/vaults/team"
	deletedTeamVault = "/subscriptions/" + fakeazure.SubscriptionID + "/providers/Microsoft.KeyVault/locations/westus2/deletedVaults/team"
	inTeamVault      = "https://team." + fakeazure.VaultDomain
)

// vaultInAzure makes a vault in the portal. The provider would wait over two minutes for a public one of its own making.
func (e *env) vaultInAzure() {
	e.t.Helper()
	e.portal(http.MethodPut, groups+"/secrets", `{"location": "westus2"}`)
	e.portal(http.MethodPut, teamVault, fmt.Sprintf(
		`{"location": "westus2", "properties": {"tenantId": %q, "sku": {"family": "A", "name": "standard"}, "publicNetworkAccess": "Disabled"}}`, fakeazure.TenantID))
}

// Each new value of a vault's secret changes its ID.
func TestKeyVaultSecretRotates(t *testing.T) {
	e := start(t)
	e.vaultInAzure()

	e.SetSecret("api", map[string]string{"token": "first-token"})
	secret := e.Apply(fmt.Sprintf(`
apiVersion: keyvault.azure.terrakind.io/v1beta1
kind: Secret
metadata: {name: token}
spec:
  forProvider:
    keyVaultId: %s
    valueSecretRef: {name: api, key: token}`, teamVault))[0].WaitReady()
	const inVault = inTeamVault + "/secrets/token"
	e.inAzure(inVault, "value", "first-token")

	e.SetSecret("api", map[string]string{"token": "second-token"})
	e.inAzure(inVault, "value", "second-token")
	secret.WaitField("status.atProvider.id", text(t, e.portal(http.MethodGet, inVault, ""), "id"))
	e.AssertIdle()
	// Each write is first sent without a token, and refused.
	if writes := slices.DeleteFunc(e.writes("/secrets/token"), func(c sandbox.Call) bool { return c.Status != http.StatusOK }); len(writes) != 2 {
		t.Fatalf("want two versions, got %v", writes)
	}
	e.AssertHidden(secret, "second-token")
}
