package azure_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/internal/sandbox/fakeazure"
	"github.com/terrakind/terrakind/test/harness"
)

// config applies an example of a provider config, and points it at the fake before anything uses it.
func (e *env) config(name string) *harness.Object {
	e.t.Helper()
	return e.example("providerconfig/" + name)[0].Patch(fmt.Sprintf(
		`spec: {metadataHost: %q, msiEndpoint: %q}`, e.Cloud.Settings["metadataHost"], e.Cloud.URL+fakeazure.ManagedIdentityPath))
}

// groupUsing applies a resource group that is named after its provider config.
func (e *env) groupUsing(config *harness.Object) *harness.Object {
	e.t.Helper()
	return e.Apply(fmt.Sprintf(`
apiVersion: azure.terrakind.io/v1beta1
kind: ResourceGroup
metadata: {name: %s}
spec:
  providerConfigRef: {kind: %s, name: %[1]s}
  forProvider: {location: westus2}`, config.Name, config.GVK.Kind))[0]
}

func (e *env) signedIn(client, proof string) {
	e.t.Helper()
	e.Eventually("a sign-in as "+client, func() error {
		if got := e.fake.SignIns(); !slices.Contains(got, fakeazure.SignIn{ClientID: client, Proof: proof}) {
			return fmt.Errorf("there were only %v", got)
		}
		return nil
	})
}

func plainAzOutput(password string) map[string]string {
	return map[string]string{"credentials": fmt.Sprintf("\ufeff{\r\n  \"appId\": %q,\r\n  \"password\": %q,\r\n  \"tenant\": %q\r\n}\r\n",
		fakeazure.ClientID, password, fakeazure.TenantID)}
}

// The other tests sign in with the output of --sdk-auth.
func TestServicePrincipal(t *testing.T) {
	e := start(t)
	config := e.config("service-principal")
	group := e.groupUsing(config)

	for _, step := range []struct {
		data  map[string]string
		cause string
	}{
		{nil, "Waiting"},
		{map[string]string{"credentials": "appId=1"}, "not valid JSON"},
		{map[string]string{"other": "{}"}, "Waiting"},
		{plainAzOutput("expired-secret"), "Invalid client secret"},
	} {
		if step.data != nil {
			e.SetSecret("azure", step.data)
		}
		message := group.WaitCondition("Synced", "False", step.cause).Message
		if !strings.Contains(message, "azure") || !strings.Contains(message, `"credentials"`) {
			t.Errorf("the condition does not name the Secret and its key: %s", message)
		}
	}
	e.AssertHidden(group, "expired-secret")
	if e.Cloud.Count("GET "+fakeazure.ManagedIdentityPath) > 0 || len(e.fake.SignIns()) > 0 {
		t.Fatalf("the provider fell back to another identity: %v", e.Cloud.Calls())
	}

	e.SetSecret("azure", plainAzOutput(fakeazure.ClientSecret))
	group.WaitReady()
	e.signedIn(fakeazure.ClientID, fakeazure.ClientSecret)

	t.Log("a config in use outlives its deletion")
	config.WaitField("status.users", "1")
	config.StartDelete()
	e.AwaitPolls(1)
	config.Get()
	e.deleteAll()
	config.WaitGone()
}

// The fake stands in for the cloud through metadataHost, as a private cloud would.
func TestSovereignCloud(t *testing.T) {
	e := start(t)
	e.SetSecret("azure", plainAzOutput(fakeazure.ClientSecret))
	e.groupUsing(e.config("sovereign-cloud")).WaitReady()
	e.inAzure(groups+"/sovereign-cloud", "location", "westus2")
}

func TestPodIdentity(t *testing.T) {
	e := start(t)
	tokenFile := filepath.Join(t.TempDir(), "token")
	renewToken := func() string {
		token := e.fake.ServiceAccountToken()
		harness.Check(t, os.WriteFile(tokenFile+".new", []byte(token), 0o600))
		harness.Check(t, os.Rename(tokenFile+".new", tokenFile))
		return token
	}
	token := renewToken()

	t.Log("a tenant cannot borrow it")
	for _, source := range []string{"OIDCTokenFile", "SystemAssignedManagedIdentity", "UserAssignedManagedIdentity"} {
		config := e.Apply(fmt.Sprintf(`
apiVersion: azure.terrakind.io/v1beta1
kind: ProviderConfig
metadata: {name: %s}
spec: {credentials: {source: %s}, subscriptionID: %q, tenantID: %q, clientID: %q, metadataHost: %q, msiEndpoint: %q, oidcTokenFilePath: %q}`,
			strings.ToLower(source), source, fakeazure.SubscriptionID, fakeazure.TenantID, fakeazure.ClientID,
			e.Cloud.Settings["metadataHost"], e.Cloud.URL+fakeazure.ManagedIdentityPath, tokenFile))[0]
		e.groupUsing(config).WaitCondition("Synced", "False", "--allow-tenant-pod-identity")
	}
	if calls := e.Cloud.Calls(); len(calls) > 0 {
		t.Fatalf("a tenant's config reached Azure: %v", calls)
	}

	t.Log("workload identity, also when the token expires during a create")
	e.fake.ShortenAccessTokens()
	renewed := make(chan struct{})
	e.Cloud.Intercept(func(call sandbox.Call, azure http.Handler) http.Handler {
		if call.Action == "PUT "+groups+"/workload-identity" {
			select {
			case <-renewed:
			case <-t.Context().Done():
			}
		}
		return azure
	})
	group := e.groupUsing(e.config("workload-identity").Patch(fmt.Sprintf(`spec: {oidcTokenFilePath: %q}`, tokenFile)))
	e.Eventually("the create", func() error { return e.sent(groups+"/workload-identity", "westus2") })
	e.signedIn(fakeazure.ClientID, token)
	next := renewToken()
	e.fake.ExpireToken(token)
	close(renewed)
	if warnings := group.WaitReady().Warnings(); len(warnings) > 0 {
		t.Errorf("the create did not go on with the new token: %q", warnings)
	}
	e.signedIn(fakeazure.ClientID, next)
	e.AssertHidden(group, token, next)

	t.Log("both kinds of managed identity")
	config := e.config("managed-identity")
	group = e.groupUsing(config).WaitReady()
	e.signedIn(fakeazure.UserAssignedClientID, "")
	config.Patch(`spec: {credentials: {source: SystemAssignedManagedIdentity}, clientID: null}`)
	e.signedIn(fakeazure.SystemAssignedClientID, "")
	group.Patch(`spec: {forProvider: {tags: {by: node}}}`)
	e.inAzure(groups+"/managed-identity", "tags.by", "node")
}
