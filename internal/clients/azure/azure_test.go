package azure

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/terrakind/terrakind/apis/azure/v1beta1"
	"github.com/terrakind/terrakind/engine"
	"github.com/terrakind/terrakind/engine/kind"
)

const (
	subscriptionID = "aaaaaaaa-0000-0000-0000-000000000001"
	tenantID       = "bbbbbbbb-0000-0000-0000-000000000002"
	clientID       = "cccccccc-0000-0000-0000-000000000003"
	clientSecret   = "Xy8Q~hush"

	sdkAuth = `{
  "clientId": "` + clientID + `",
  "clientSecret": "` + clientSecret + `",
  "subscriptionId": "` + subscriptionID + `",
  "tenantId": "` + tenantID + `",
  "resourceManagerEndpointUrl": "https://management.azure.com/"
}
`
	plain = `{"appId": "` + clientID + `", "displayName": "ci", "password": "` + clientSecret + `", "tenant": "` + tenantID + `"}`
)

var (
	errTenant  = errors.New("a tenant may not use the pod's identity")
	errMissing = errors.New("no such Secret")
)

// access holds one Secret, unless that is nil.
type access struct {
	secret          []byte
	tenant, named   bool
	resource, given string
}

func (a access) Secret(context.Context, kind.CredentialsRef) ([]byte, error) {
	if a.secret == nil {
		return nil, errMissing
	}
	return a.secret, nil
}

func (access) Describe(ref kind.CredentialsRef) string { return ref.Name + "/" + ref.Key }
func (access) Region() string                          { return "" }

func (a access) Gives(argument string) bool { return argument == a.given }

func (a access) Named() bool      { return a.named }
func (a access) Resource() string { return a.resource }

func (a access) PodIdentity(string) error {
	if a.tenant {
		return errTenant
	}
	return nil
}

func fromSecret(t *testing.T, secret string, spec v1beta1.ProviderConfigSpec) (engine.Settings, error) {
	t.Helper()
	spec.Credentials = v1beta1.Credentials{Source: v1beta1.SourceSecret, SecretRef: &kind.CredentialsRef{Name: "azure", Key: "json"}}
	return Configure(t.Context(), &spec, access{secret: append([]byte{}, secret...), tenant: true})
}

func wantConfig(t *testing.T, settings engine.Settings, err error, want map[string]any) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range want {
		if diff := cmp.Diff(value, settings.Config[name]); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestServicePrincipalAsUsersSaveIt(t *testing.T) {
	powerShell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(sdkAuth, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	for name, secret := range map[string]string{
		"with --sdk-auth":     sdkAuth,
		"without --sdk-auth":  plain,
		"by PowerShell":       powerShell,
		"with a UTF-8 mark":   "\ufeff" + sdkAuth,
		"with az's warnings":  "WARNING: Option '--sdk-auth' has been deprecated.\r\nWARNING: Protect these {credentials}.\n" + sdkAuth,
		"in another case":     strings.NewReplacer("clientId", "ClientID", clientID, strings.ToUpper(clientID)).Replace(sdkAuth),
		"with padded values":  strings.ReplaceAll(sdkAuth, `",`, ` ",`),
		"with an unused null": strings.Replace(plain, "{", `{"clientSecret": null, `, 1),
	} {
		t.Run(name, func(t *testing.T) {
			spec := v1beta1.ProviderConfigSpec{}
			if strings.Contains(secret, "appId") {
				spec.SubscriptionID = subscriptionID
			}
			settings, err := fromSecret(t, secret, spec)
			wantConfig(t, settings, err, map[string]any{
				"client_id": clientID, "client_secret": clientSecret, "tenant_id": tenantID, "subscription_id": subscriptionID,
				"environment": "public", "use_cli": false, "use_msi": false, "use_oidc": false,
			})
			if !slices.Equal(settings.Secrets, []string{clientSecret}) || settings.Origin != "azure/json" {
				t.Errorf("got secrets %q from %q", settings.Secrets, settings.Origin)
			}
		})
	}
}

func TestServicePrincipalWithACertificate(t *testing.T) {
	secret := strings.Replace(sdkAuth, `"clientSecret"`, `"clientCertificate": "TUlJ", "clientCertificatePassword"`, 1)
	settings, err := fromSecret(t, secret, v1beta1.ProviderConfigSpec{})
	wantConfig(t, settings, err, map[string]any{"client_certificate": "TUlJ", "client_certificate_password": clientSecret, "client_secret": nil})
}

func TestBadServicePrincipalNamesTheSecretAndTheCause(t *testing.T) {
	for secret, cause := range map[string]string{
		" \n":                "it is empty",
		clientSecret:         "not valid JSON at line 1",
		sdkAuth[:90]:         "not valid JSON at line 4",
		"[" + sdkAuth + "]":  "not one JSON object",
		`{"clientId": 7}`:    "clientId is not a string",
		`{"password": null}`: "no clientSecret, password or clientCertificate",
		plain:                "set spec.subscriptionID",
		strings.Replace(sdkAuth, clientID, "", 1):                      "no clientID",
		strings.Replace(sdkAuth, clientID, clientSecret, 1):            "clientID is not a GUID",
		strings.Replace(sdkAuth, tenantID, "../other", 1):              "tenantID is not a GUID",
		strings.Replace(sdkAuth, "azure.com", "stack.example.test", 1): "set spec.metadataHost",
	} {
		_, err := fromSecret(t, secret, v1beta1.ProviderConfigSpec{})
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "azure/json") || strings.Contains(err.Error(), clientSecret) {
			t.Errorf("%q: got %v, want the Secret's name, %q and no secret", secret, err, cause)
		}
	}
}

func TestAMissingSecretCanBeAwaited(t *testing.T) {
	spec := &v1beta1.ProviderConfigSpec{Credentials: v1beta1.Credentials{Source: v1beta1.SourceSecret, SecretRef: &kind.CredentialsRef{}}}
	if _, err := Configure(t.Context(), spec, access{}); !errors.Is(err, errMissing) {
		t.Errorf("got %v, want it to wrap %v", err, errMissing)
	}
}

func TestCloud(t *testing.T) {
	government := strings.Replace(sdkAuth, "azure.com", "usgovcloudapi.net", 1)
	for name, tc := range map[string]struct {
		secret string
		spec   v1beta1.ProviderConfigSpec
		want   map[string]any
	}{
		"named by the Secret":   {government, v1beta1.ProviderConfigSpec{}, map[string]any{"environment": "usgovernment"}},
		"named by the spec":     {government, v1beta1.ProviderConfigSpec{Environment: "china"}, map[string]any{"environment": "china"}},
		"in the CLI's words":    {sdkAuth, v1beta1.ProviderConfigSpec{Environment: "AzureUSGovernment"}, map[string]any{"environment": "usgovernment"}},
		"found by its metadata": {sdkAuth, v1beta1.ProviderConfigSpec{MetadataHost: "arm.example.test"}, map[string]any{"environment": nil, "metadata_host": "arm.example.test"}},
	} {
		t.Run(name, func(t *testing.T) {
			settings, err := fromSecret(t, tc.secret, tc.spec)
			wantConfig(t, settings, err, tc.want)
			if settings.Account != subscriptionID || settings.Endpoint != tc.spec.MetadataHost {
				t.Errorf("the account is %q, at the endpoint %q", settings.Account, settings.Endpoint)
			}
		})
	}
	if _, err := fromSecret(t, sdkAuth, v1beta1.ProviderConfigSpec{Environment: "german"}); err == nil || !strings.Contains(err.Error(), `"german" is not public`) {
		t.Errorf("a cloud that has closed: got %v", err)
	}
}

func TestWorkloadIdentityFollowsThePod(t *testing.T) {
	file := filepath.Join(t.TempDir(), "token")
	t.Setenv("AZURE_FEDERATED_TOKEN_FILE", file)
	t.Setenv("AZURE_CLIENT_ID", clientID)
	t.Setenv("AZURE_TENANT_ID", tenantID)
	spec := &v1beta1.ProviderConfigSpec{Credentials: v1beta1.Credentials{Source: v1beta1.SourceOIDCTokenFile}, SubscriptionID: subscriptionID}
	if _, err := Configure(t.Context(), spec, access{}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("with no token file: got %v", err)
	}
	var first map[string]any
	for _, token := range []string{"first", "renewed"} {
		if err := os.WriteFile(file, []byte(token+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		settings, err := Configure(t.Context(), spec, access{})
		wantConfig(t, settings, err, map[string]any{"use_oidc": true, "use_msi": false, "client_id": clientID, "tenant_id": tenantID})
		if first == nil {
			first = settings.Config
		}
		wantConfig(t, settings, nil, first)
		if got := askForToken(t, first["oidc_request_url"], first["oidc_request_token"]); got != `{"value":"`+token+`"}` || !slices.Contains(settings.Secrets, token) {
			t.Errorf("the plugin gets %s, want %s; the secrets are %q", got, token, settings.Secrets)
		}
	}
	for _, password := range []string{"", "wrong", file} {
		if got := askForToken(t, first["oidc_request_url"], password); !strings.Contains(got, "not known") {
			t.Errorf("the request token %q gets %s", password, got)
		}
	}
}

func askForToken(t *testing.T, url, password any) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, fmt.Sprint(url), nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", fmt.Sprint("Bearer ", password))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(body))
}

func TestAUserAssignedIdentityMustBeNamed(t *testing.T) {
	spec := &v1beta1.ProviderConfigSpec{Credentials: v1beta1.Credentials{Source: v1beta1.SourceUserAssignedManagedIdentity}, SubscriptionID: subscriptionID}
	if _, err := Configure(t.Context(), spec, access{}); err == nil || !strings.Contains(err.Error(), "set spec.clientID") {
		t.Errorf("got %v", err)
	}
}

func TestATenantCannotUseThePodsIdentity(t *testing.T) {
	for _, source := range []v1beta1.CredentialsSource{
		v1beta1.SourceOIDCTokenFile, v1beta1.SourceSystemAssignedManagedIdentity, v1beta1.SourceUserAssignedManagedIdentity,
	} {
		spec := &v1beta1.ProviderConfigSpec{Credentials: v1beta1.Credentials{Source: source}, OIDCTokenFilePath: filepath.Join(t.TempDir(), "token")}
		if _, err := Configure(t.Context(), spec, access{tenant: true}); !errors.Is(err, errTenant) {
			t.Errorf("%s: got %v, want %v", source, err, errTenant)
		}
	}
}

func TestOnlyANamedKindWithSoftDeleteGetsSettingsOfItsOwn(t *testing.T) {
	for _, c := range []struct {
		access
		want bool
	}{
		{access{resource: "azurerm_key_vault", named: true}, true},
		{access{resource: "azurerm_key_vault"}, false},
		{access{resource: "azurerm_subnet", named: true}, false},
	} {
		if got := namesRecoverable(c.access); got != c.want {
			t.Errorf("%+v: got %v", c.access, got)
		}
	}
}
