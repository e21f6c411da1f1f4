// Package azure turns a ProviderConfig into the settings of the azurerm provider.
package azure

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/apis/azure/v1beta1"
	"github.com/terrakind/terrakind/engine"
)

// A signIn is what one source of credentials contributes. The spec's own fields override it.
type signIn struct {
	subscription, tenant, client, cloud string
	// secrets and settings are arguments of the provider block.
	secrets  map[string]string
	settings map[string]any
	origin   string
	// token is a secret that reaches the plugin some other way than in its block.
	token string
}

// Configure returns settings that allow exactly the way of signing in that spec names.
func Configure(ctx context.Context, spec *v1beta1.ProviderConfigSpec, access engine.Access) (engine.Settings, error) {
	in, err := credentials(ctx, spec, access)
	if err != nil {
		return engine.Settings{}, err
	}
	block := providerBlock(spec, access)
	if err := setIdentifiers(block, spec, in); err != nil {
		return engine.Settings{}, fmt.Errorf("%s: %w", in.origin, err)
	}
	if err := setCloud(block, spec, in); err != nil {
		return engine.Settings{}, err
	}
	maps.Copy(block, in.settings)

	// azurerm reads a resource where its ID says, but sends many updates to the
	// configured subscription, where they would make a second resource.
	subscription, _ := block["subscription_id"].(string)
	settings := engine.Settings{Config: block, Account: subscription, Endpoint: spec.MetadataHost, Origin: in.origin, Advice: advice}
	if access.Resource() == workspaceResource && !access.Named() {
		settings.CheckCreate = refuseDeletedWorkspace(block, in.token)
	}
	if in.token != "" {
		settings.Secrets = []string{in.token}
	}
	for _, name := range slices.Sorted(maps.Keys(in.secrets)) {
		if value := in.secrets[name]; value != "" {
			block[name] = value
			settings.Secrets = append(settings.Secrets, value)
		}
	}
	return settings, nil
}

func providerBlock(spec *v1beta1.ProviderConfigSpec, access engine.Access) map[string]any {
	return map[string]any{
		// The provider would otherwise try these when the credentials are incomplete.
		"use_cli":                   false,
		"use_msi":                   false,
		"use_oidc":                  false,
		"use_aks_workload_identity": false,

		// Registering takes a permission that few identities have, and Azure checks locations itself.
		"resource_provider_registrations": "none",
		"enhanced_validation":             one(map[string]any{"locations": false, "resource_providers": false}),

		"storage_use_azuread": spec.StorageUseAzureAD,
		"features":            features(spec, namesRecoverable(access), access.Gives("os_managed_disk_id")),
	}
}

func one(block map[string]any) []any { return []any{block} }

func credentials(ctx context.Context, spec *v1beta1.ProviderConfigSpec, access engine.Access) (signIn, error) {
	source := spec.Credentials.Source
	if source == v1beta1.SourceSecret {
		return servicePrincipal(ctx, spec.Credentials.SecretRef, access)
	}
	if err := access.PodIdentity("credentials.source " + string(source)); err != nil {
		return signIn{}, err
	}
	switch source {
	case v1beta1.SourceOIDCTokenFile:
		return workloadIdentity(spec)
	case v1beta1.SourceSystemAssignedManagedIdentity, v1beta1.SourceUserAssignedManagedIdentity:
		return managedIdentity(spec), nil
	default:
		return signIn{}, fmt.Errorf("credentials.source %q is not supported", source)
	}
}

func managedIdentity(spec *v1beta1.ProviderConfigSpec) signIn {
	in := signIn{settings: map[string]any{"use_msi": true}, origin: "the node's managed identity"}
	if spec.MSIEndpoint != "" {
		in.settings["msi_endpoint"] = spec.MSIEndpoint
	}
	return in
}

// setIdentifiers checks what Azure would otherwise refuse in words that name no field.
func setIdentifiers(block map[string]any, spec *v1beta1.ProviderConfigSpec, in signIn) error {
	source := spec.Credentials.Source
	managed := source == v1beta1.SourceSystemAssignedManagedIdentity || source == v1beta1.SourceUserAssignedManagedIdentity
	for _, id := range []struct {
		argument, field, value string
		optional, anyName      bool
	}{
		{argument: "client_id", field: "clientID", value: cmp.Or(spec.ClientID, in.client), optional: source == v1beta1.SourceSystemAssignedManagedIdentity},
		// A tenant is also known by its domain names.
		{argument: "tenant_id", field: "tenantID", value: cmp.Or(spec.TenantID, in.tenant), optional: managed, anyName: true},
		{argument: "subscription_id", field: "subscriptionID", value: cmp.Or(spec.SubscriptionID, in.subscription)},
	} {
		value := strings.ToLower(strings.TrimSpace(id.value))
		switch {
		case value == "" && id.optional:
			continue
		case value == "":
			return fmt.Errorf("no %s is given: set spec.%[1]s in the provider config", id.field)
		case !guidSyntax.MatchString(value) && (!id.anyName || !domainSyntax.MatchString(value)):
			// The value is not shown, because it may be a secret in the wrong place.
			return fmt.Errorf("the %s is not a GUID", id.field)
		}
		block[id.argument] = value
	}
	return nil
}

var (
	guidSyntax   = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	domainSyntax = regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)+$`)
)
