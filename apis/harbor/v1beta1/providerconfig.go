package v1beta1

import "github.com/terrakind/terrakind/engine/kind"

// ProviderConfigSpec says where Harbor is and how to log in.
type ProviderConfigSpec struct {
	kind.Tenancy `json:",inline"`

	// URL of Harbor, if the credentials do not give it. With no scheme it means https.
	// +optional
	URL string `json:"url,omitempty"`
	// Credentials to log in with.
	Credentials Credentials `json:"credentials"`
	// CABundle holds the PEM certificates to trust instead of the system's.
	// +optional
	CABundle string `json:"caBundle,omitempty"`
	// CABundleSecretRef names a Secret key that holds further such certificates.
	// +optional
	CABundleSecretRef *kind.CredentialsRef `json:"caBundleSecretRef,omitempty"`
	// Insecure skips the verification of Harbor's certificate.
	// +optional
	Insecure bool `json:"insecure,omitempty"`
}

// Credentials say where the login is kept.
type Credentials struct {
	// Source of the credentials.
	// +kubebuilder:validation:Enum=Secret
	// +kubebuilder:default=Secret
	// +optional
	Source string `json:"source,omitempty"`
	// SecretRef names a key that holds a JSON or YAML object with url, and
	// either username and password or bearer_token.
	SecretRef kind.CredentialsRef `json:"secretRef"`
}
