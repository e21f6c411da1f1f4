package fakeazure

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestAFailedOperationLeavesTheNewValues(t *testing.T) {
	s := New()
	p := portal{t, s.Portal()}
	p.must("PUT", testGroup, `{"location": "westus2"}`)
	put := func(tag string) (outcome, resource object) {
		w := httptest.NewRecorder()
		p.handler.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodPut, testNetwork,
			strings.NewReader(`{"location": "westus2", "tags": {"a": "`+tag+`"}, "properties": {"addressSpace": {"addressPrefixes": ["10.1.0.0/16"]}}}`)))
		operation, err := url.Parse(w.Header().Get("Azure-AsyncOperation"))
		if err != nil || w.Code >= http.StatusBadRequest {
			t.Fatalf("the write was not accepted: %d %s %v", w.Code, w.Body, err)
		}
		return p.get(operation.Path), p.get(testNetwork)
	}
	lift := s.FailOperations(networkType, "Broken", "It broke.")
	for _, step := range []struct{ tag, state, code string }{{"created", "Failed", "Broken"}, {"updated", "Failed", "Broken"}, {"repaired", "Succeeded", ""}} {
		if step.code == "" {
			lift()
		}
		outcome, resource := put(step.tag)
		if outcome.text("status") != step.state || outcome.text("error.code") != step.code ||
			resource.text("tags.a") != step.tag || resource.text("properties.provisioningState") != step.state {
			t.Errorf("%s: the operation is %v, and the resource %v", step.tag, outcome, resource)
		}
	}

	s.RecaseIDs()
	if got, want := p.get(testNetwork).text("id"), strings.Replace(testNetwork, "resourceGroups/g", "resourcegroups/G", 1); got != want {
		t.Errorf("the ID is %s, want %s", got, want)
	}
}

func TestADeletedVaultComesBackWithWhatItHeld(t *testing.T) {
	p := newPortal(t)
	const (
		id      = testGroup + "/providers/" + vaultType + "/v"
		deleted = string(subscription) + "/providers/Microsoft.KeyVault/locations/westus2/deletedVaults/v"
		secret  = "/secrets/s"
	)
	body := func(location, properties string) string {
		return `{"location": "` + location + `", "properties": {"tenantId": "t", "sku": {"name": "standard"}` + properties + `}}`
	}
	vault := portal{t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Host = "v." + VaultDomain
		p.handler.ServeHTTP(w, r)
	})}
	refused := func(p portal, method, id, body, code string) {
		t.Helper()
		if _, answer := send(t, p.handler, method, id, body); answer.text("error.code") != code {
			t.Errorf("%s %s: got %v, want %s", method, id, answer, code)
		}
	}
	refused(p, "PUT", id, body("westus2", `, "createMode": "recover"`), "SoftDeletedVaultDoesNotExist")
	p.must("PUT", id, body("westus2", `, "enablePurgeProtection": true`))
	vault.must("PUT", secret, `{"value": "kept"}`)
	vault.must("DELETE", secret, "")
	refused(vault, "DELETE", "/deletedsecrets/s", "", "Forbidden")

	p.must("DELETE", id, "")
	if p.get(deleted).has("contents") {
		t.Error("a deleted vault shows what it held")
	}
	refused(p, "PUT", id, body("eastus", ""), "ConflictError")
	refused(p, "POST", deleted+"/purge", "", "MethodNotAllowed")
	p.must("PUT", id, body("westus2", `, "createMode": "recover"`))
	vault.must("POST", "/deletedsecrets/s/recover", "")
	if got := vault.get(secret).text("value"); got != "kept" || !p.get(id).is("properties.enablePurgeProtection") {
		t.Errorf("the secret is %q, and the vault %v", got, p.get(id))
	}
	refused(p, "GET", deleted, "", "ResourceNotFound")
}
