package azure_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// azurerm keeps a storage account's key for as long as its process runs.
func TestARotatedStorageKeyIsPublished(t *testing.T) {
	e := start(t)
	const id = groups + "/files/providers/Microsoft.Storage/storageAccounts/reports"
	e.defaultConfig().Patch(`spec: {skipStorageDataPlane: false}`)
	e.portal(http.MethodPut, groups+"/files", `{"location": "westus2"}`)
	e.portal(http.MethodPut, id, `{"location": "westus2", "kind": "StorageV2", "sku": {"name": "Standard_LRS"}}`)
	account := e.Apply(`
apiVersion: storage.azure.terrakind.io/v1beta1
kind: Account
metadata: {name: reports, annotations: {crossplane.io/external-name: reports}}
spec:
  managementPolicies: [Observe]
  forProvider: {resourceGroupName: files}
  writeConnectionSecretToRef: {name: reports}`)[0].WaitReady()
	e.published("reports", map[string]string{"password": text(t, e.portal(http.MethodPost, id+"/listKeys", ""), "keys[0].value")})

	rotated := text(t, e.portal(http.MethodPost, id+"/regenerateKey", `{"keyName": "key1"}`), "keys[0].value")
	e.published("reports", map[string]string{"password": rotated})
	e.AssertHidden(account.WaitReady(), rotated)
}

func TestARegistrysSecretsAreHiddenAndWithdrawn(t *testing.T) {
	e := start(t)
	e.portal(http.MethodPut, groups+"/images", `{"location": "westus2"}`)
	objects := e.Apply(`
apiVersion: containerregistry.azure.terrakind.io/v1beta1
kind: Registry
metadata: {name: images}
spec:
  forProvider: {resourceGroupName: images, location: westus2, sku: Basic, adminEnabled: true}
  writeConnectionSecretToRef: {name: images}
---
apiVersion: containerregistry.azure.terrakind.io/v1beta1
kind: Webhook
metadata: {name: builds}
spec:
  forProvider:
    resourceGroupName: images
    location: westus2
    registryNameRef: {name: images}
    actions: [push]
    serviceUri: https://ci.example.com/hook`).WaitReady()
	registry, webhook := objects[0], objects[1]

	t.Log("a header that was set in the portal shows nowhere")
	e.portal(http.MethodPatch, idOf(webhook), `{"properties": {"customHeaders": {"Authorization": "Bearer set-in-the-portal"}}}`)
	e.Eventually("an event about the header", func() error {
		if events := fmt.Sprint(webhook.Events()); !strings.Contains(events, "customHeaders") {
			return fmt.Errorf("there are only %s", events)
		}
		return nil
	})
	e.AssertHidden(webhook, "set-in-the-portal")

	t.Log("the password goes with the admin user")
	e.Secret("images", "username", "password")
	registry.Patch(`spec: {forProvider: {adminEnabled: false}}`)
	e.Eventually("the password to be withdrawn", func() error {
		if _, published := e.Secret("images", "endpoint")["password"]; published {
			return fmt.Errorf("the Secret of %s still has it", registry)
		}
		return nil
	})
}
