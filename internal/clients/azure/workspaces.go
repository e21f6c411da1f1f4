package azure

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/hashicorp/go-azure-sdk/sdk/auth"
	"github.com/hashicorp/go-azure-sdk/sdk/environments"
	"golang.org/x/oauth2"

	"github.com/terrakind/terrakind/engine"
)

// Azure answers the create of a Log Analytics workspace by recovering a soft-deleted one of that name, with all its
// logs. azurerm has no setting against that, and no data source that shows it, so Resource Manager is asked directly.
const workspaceResource = "azurerm_log_analytics_workspace"

// maxAnswer is far more than the deleted workspaces of one group take.
const maxAnswer = 16 << 20

// signInOnce guards the library's one client for signing in. Every call is given the same.
var signInOnce sync.Once

// refuseDeletedWorkspace returns a Settings.CheckCreate for a provider block. token is a workload identity's.
func refuseDeletedWorkspace(block map[string]any, token string) func(context.Context, *http.Client, string) error {
	return func(ctx context.Context, client *http.Client, id string) error {
		var deleted struct{ Value []struct{ Name string } }
		// The workspace's group may be still to come, and has then no deleted ones either.
		err := askResourceManager(ctx, client, block, token, path.Dir(path.Dir(id))+"/deletedWorkspaces?api-version=2023-09-01", &deleted)
		if err != nil {
			return fmt.Errorf("cannot tell whether a soft-deleted workspace has this name: %w", err)
		}
		for _, workspace := range deleted.Value {
			if strings.EqualFold(workspace.Name, path.Base(id)) {
				return engine.NameTaken(recoverByName)
			}
		}
		return nil
	}
}

// askResourceManager signs in as the provider does, and reads a path. One that is not found leaves the answer as it is.
func askResourceManager(ctx context.Context, client *http.Client, block map[string]any, token, path string, answer any) error {
	signInOnce.Do(func() { auth.Client = client })
	setting := func(name string) string {
		text, _ := block[name].(string)
		return text
	}
	cloud, err := environment(ctx, client, setting("environment"), setting("metadata_host"))
	if err != nil {
		return err
	}
	certificate, _ := base64.StdEncoding.DecodeString(setting("client_certificate")) // The provider has refused any other.
	authorizer, err := auth.NewAuthorizerFromCredentials(ctx, auth.Credentials{
		Environment: *cloud, TenantID: setting("tenant_id"), ClientID: setting("client_id"),

		EnableAuthenticatingUsingClientCertificate: true, ClientCertificateData: certificate, ClientCertificatePassword: setting("client_certificate_password"),
		EnableAuthenticatingUsingClientSecret: true, ClientSecret: setting("client_secret"),
		EnableAuthenticationUsingOIDC: true, OIDCAssertionToken: token,
		EnableAuthenticatingUsingManagedIdentity: block["use_msi"] == true, CustomManagedIdentityEndpoint: setting("msi_endpoint"),
	}, cloud.ResourceManager)
	if err != nil {
		return err
	}
	access, err := authorizer.Token(ctx, nil)
	if err != nil {
		return err
	}
	address, _ := cloud.ResourceManager.Endpoint() // Every cloud has one.
	return getJSON(ctx, client, strings.TrimSuffix(*address, "/")+path, access, answer)
}

// environment reads a metadata host by itself, since the library would not go through the client.
func environment(ctx context.Context, client *http.Client, name, metadataHost string) (*environments.Environment, error) {
	if metadataHost == "" {
		return environments.FromName(name)
	}
	var metadata struct {
		ResourceManager string
		Authentication  struct{ LoginEndpoint string }
	}
	err := getJSON(ctx, client, "https://"+metadataHost+"/metadata/endpoints?api-version=2022-09-01", nil, &metadata)
	if err == nil && (metadata.ResourceManager == "" || metadata.Authentication.LoginEndpoint == "") {
		err = fmt.Errorf("%s does not say where Resource Manager is, and where to sign in", metadataHost)
	}
	return &environments.Environment{
		ResourceManager: environments.ResourceManagerAPI(strings.TrimSuffix(metadata.ResourceManager, "/")),
		Authorization:   &environments.Authorization{LoginEndpoint: strings.TrimSuffix(metadata.Authentication.LoginEndpoint, "/")},
	}, err
}

func getJSON(ctx context.Context, client *http.Client, address string, token *oauth2.Token, answer any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return err
	}
	if token != nil {
		token.SetAuthHeader(request)
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return json.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(answer)
	case http.StatusNotFound:
		return nil
	default:
		return fmt.Errorf("GET %s answered %s", request.URL.Path, response.Status)
	}
}
