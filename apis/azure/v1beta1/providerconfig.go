package v1beta1

import "github.com/terrakind/terrakind/engine/kind"

// ProviderConfigSpec says which Azure subscription to use, and how to sign in to it.
type ProviderConfigSpec struct {
	kind.Tenancy `json:",inline"`

	// Credentials with which to sign in.
	Credentials Credentials `json:"credentials"`

	// SubscriptionID is the subscription that holds the resources. It overrides
	// the one in the credentials, and is required if they have none.
	// +optional
	SubscriptionID string `json:"subscriptionID,omitempty"`

	// TenantID is the Microsoft Entra tenant. It overrides the one in the
	// credentials. With OIDCTokenFile it defaults to the pod's AZURE_TENANT_ID.
	// +optional
	TenantID string `json:"tenantID,omitempty"`

	// ClientID is the application or user-assigned identity to sign in as. It
	// overrides the one in the credentials. With OIDCTokenFile it defaults to
	// the pod's AZURE_CLIENT_ID.
	// +optional
	ClientID string `json:"clientID,omitempty"`

	// MSIEndpoint is the URL that issues a managed identity's tokens. It
	// defaults to the node's instance metadata service.
	// +optional
	MSIEndpoint string `json:"msiEndpoint,omitempty"`

	// OIDCTokenFilePath is the file that holds the workload identity's token. It
	// defaults to the pod's AZURE_FEDERATED_TOKEN_FILE, then to
	// /var/run/secrets/azure/tokens/azure-identity-token.
	// +optional
	OIDCTokenFilePath string `json:"oidcTokenFilePath,omitempty"`

	// Environment is the cloud: public, usgovernment or china. The names that
	// "az cloud list" prints work too. It defaults to the cloud that the
	// credentials name, then to public.
	// +optional
	Environment string `json:"environment,omitempty"`

	// MetadataHost is the host, with an optional port, of the Resource Manager
	// of a cloud that Environment has no name for. It overrides Environment.
	// +kubebuilder:validation:Pattern=`^[^/\s]+$`
	// +optional
	MetadataHost string `json:"metadataHost,omitempty"`

	// StorageUseAzureAD signs in to the storage services with Microsoft Entra
	// instead of the account's key.
	// +optional
	StorageUseAzureAD bool `json:"storageUseAzureAD,omitempty"`

	// SkipStorageDataPlane manages storage accounts without calling their own
	// hosts, which a firewall may keep the provider from reaching. An account's
	// queueProperties and staticWebsite then cannot be set.
	// +optional
	SkipStorageDataPlane bool `json:"skipStorageDataPlane,omitempty"`

	// Features say how resources are deleted, recovered and updated. With none
	// set, nothing is purged or forced, and what is soft-deleted is recovered
	// only for an object that names it in crossplane.io/external-name.
	// +optional
	Features Features `json:"features,omitzero"`
}

// A CredentialsSource is a way to sign in.
// +kubebuilder:validation:Enum=Secret;OIDCTokenFile;SystemAssignedManagedIdentity;UserAssignedManagedIdentity
type CredentialsSource string

// The ways to sign in. All but SourceSecret use the pod's identity.
const (
	SourceSecret                        CredentialsSource = "Secret"
	SourceOIDCTokenFile                 CredentialsSource = "OIDCTokenFile"
	SourceSystemAssignedManagedIdentity CredentialsSource = "SystemAssignedManagedIdentity"
	SourceUserAssignedManagedIdentity   CredentialsSource = "UserAssignedManagedIdentity"
)

// Credentials choose a way to sign in.
// +kubebuilder:validation:XValidation:rule="self.source != 'Secret' || has(self.secretRef)",message="secretRef is required when source is Secret"
type Credentials struct {
	// Source is Secret for a service principal, OIDCTokenFile for workload
	// identity, or one of the two kinds of managed identity.
	Source CredentialsSource `json:"source"`

	// SecretRef holds the JSON that "az ad sp create-for-rbac" prints, with or
	// without --sdk-auth.
	// +optional
	SecretRef *kind.CredentialsRef `json:"secretRef,omitempty"`
}
