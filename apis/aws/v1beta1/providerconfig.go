package v1beta1

import "github.com/terrakind/terrakind/engine/kind"

// ProviderConfigSpec says how to reach an AWS account.
type ProviderConfigSpec struct {
	kind.Tenancy `json:",inline"`

	// Credentials are what the provider signs in with.
	Credentials Credentials `json:"credentials"`
	// AssumeRoleChain lists roles to assume after signing in, each with the
	// credentials of the one before.
	// +optional
	// +kubebuilder:validation:MaxItems=16
	AssumeRoleChain []AssumeRole `json:"assumeRoleChain,omitempty"`
	// Region is the default for resources that name none.
	// +optional
	Region string `json:"region,omitempty"`
	// Endpoint sends API calls somewhere other than AWS's public endpoints.
	// +optional
	Endpoint *Endpoint `json:"endpoint,omitempty"`
	// DefaultTags go on every resource that has tags. A resource's own tag wins.
	// +optional
	DefaultTags map[string]string `json:"defaultTags,omitempty"`
	// IgnoreTags are left to other systems: they are neither shown nor removed.
	// +optional
	IgnoreTags *IgnoreTags `json:"ignoreTags,omitempty"`

	// Do not check the credentials with STS before using them.
	// +optional
	SkipCredentialsValidation bool `json:"skip_credentials_validation,omitempty"`
	// Accept region names that the provider does not know.
	// +optional
	SkipRegionValidation bool `json:"skip_region_validation,omitempty"`
	// Do not ask for the account ID. ARNs that the provider builds then lack it.
	// +optional
	SkipRequestingAccountID bool `json:"skip_requesting_account_id,omitempty"`
	// Has no effect: the EC2 metadata service is never asked.
	// +optional
	SkipMetadataAPICheck bool `json:"skip_metadata_api_check,omitempty"`
	// Put an S3 bucket's name in the URL's path instead of its host.
	// +optional
	S3UsePathStyle bool `json:"s3_use_path_style,omitempty"`
}

// The sources of credentials and of web identity tokens.
const (
	SourceSecret           = "Secret"
	SourceIRSA             = "IRSA"
	SourceInjectedIdentity = "InjectedIdentity"
	SourceWebIdentity      = "WebIdentity"
	SourcePodIdentity      = "PodIdentity"
	SourceFilesystem       = "Filesystem"
)

// Credentials name the one source that is used. No other is tried if it fails.
// +kubebuilder:validation:XValidation:rule="self.source != 'Secret' || has(self.secretRef)",message="source Secret needs secretRef"
// +kubebuilder:validation:XValidation:rule="self.source != 'WebIdentity' || has(self.webIdentity)",message="source WebIdentity needs webIdentity"
type Credentials struct {
	// Source of the credentials. InjectedIdentity means IRSA.
	// +kubebuilder:validation:Enum=Secret;IRSA;InjectedIdentity;WebIdentity;PodIdentity
	Source string `json:"source"`
	// SecretRef names an AWS credentials file, for the source Secret.
	// +optional
	SecretRef *kind.CredentialsRef `json:"secretRef,omitempty"`
	// Profile is the section of that file to use. It defaults to "default".
	// +optional
	Profile string `json:"profile,omitempty"`
	// WebIdentity configures the source of that name.
	// +optional
	WebIdentity *WebIdentity `json:"webIdentity,omitempty"`
}

// WebIdentity exchanges an OpenID Connect token for a role's credentials.
type WebIdentity struct {
	// RoleARN is the role to assume.
	// +kubebuilder:validation:MinLength=1
	RoleARN string `json:"roleARN"`
	// RoleSessionName identifies the session in CloudTrail.
	// +optional
	RoleSessionName string `json:"roleSessionName,omitempty"`
	// TokenConfig says where the token is. It defaults to the file that the
	// pod's AWS_WEB_IDENTITY_TOKEN_FILE names.
	// +optional
	TokenConfig *TokenConfig `json:"tokenConfig,omitempty"`
}

// TokenConfig says where a web identity token is.
// +kubebuilder:validation:XValidation:rule="self.source != 'Secret' || has(self.secretRef)",message="source Secret needs secretRef"
// +kubebuilder:validation:XValidation:rule="self.source != 'Filesystem' || has(self.fs)",message="source Filesystem needs fs"
type TokenConfig struct {
	// Source of the token.
	// +kubebuilder:validation:Enum=Secret;Filesystem
	Source string `json:"source"`
	// SecretRef names the token, for the source Secret.
	// +optional
	SecretRef *kind.CredentialsRef `json:"secretRef,omitempty"`
	// Fs names the token, for the source Filesystem.
	// +optional
	Fs *File `json:"fs,omitempty"`
}

// A File is in the provider's pod.
type File struct {
	// Path of the file.
	// +kubebuilder:validation:MinLength=1
	Path string `json:"path"`
}

// AssumeRole is one step of a role chain.
type AssumeRole struct {
	// RoleARN is the role to assume.
	// +kubebuilder:validation:MinLength=1
	RoleARN string `json:"roleARN"`
	// ExternalID is what the role's trust policy asks for, if anything.
	// +optional
	ExternalID string `json:"externalID,omitempty"`
	// RoleSessionName identifies the session in CloudTrail.
	// +optional
	RoleSessionName string `json:"roleSessionName,omitempty"`
	// Tags are session tags.
	// +optional
	Tags []SessionTag `json:"tags,omitempty"`
	// TransitiveTagKeys name the session tags that pass on to later roles.
	// +optional
	TransitiveTagKeys []string `json:"transitiveTagKeys,omitempty"`
}

// A SessionTag is attached to an assumed role's session.
type SessionTag struct {
	// Key of the tag.
	Key string `json:"key"`
	// Value of the tag.
	Value string `json:"value"`
}

// IgnoreTags picks tags by their keys.
type IgnoreTags struct {
	// Keys are whole keys.
	// +optional
	Keys []string `json:"keys,omitempty"`
	// KeyPrefixes are the starts of keys.
	// +optional
	KeyPrefixes []string `json:"keyPrefixes,omitempty"`
}

// Endpoint replaces AWS's public endpoints.
type Endpoint struct {
	// URL says where calls go.
	URL EndpointURL `json:"url"`
	// Services limits that to the services listed, named as in the Terraform
	// provider's endpoints block. A Static URL with no list serves them all.
	// +optional
	Services []string `json:"services,omitempty"`
	// HostnameImmutable keeps bucket names out of the host, as s3_use_path_style does.
	// +optional
	HostnameImmutable bool `json:"hostnameImmutable,omitempty"`
	// PartitionID is the partition, such as aws-cn, for when no region tells it.
	// +optional
	PartitionID string `json:"partitionId,omitempty"`
	// SigningRegion is the region for which calls to STS are signed.
	// +optional
	SigningRegion string `json:"signingRegion,omitempty"`
	// Source has no effect. It is accepted so that existing manifests apply.
	// +optional
	// +kubebuilder:validation:Enum=ServiceMetadata;Custom
	Source string `json:"source,omitempty"`
}

// The types of EndpointURL.
const (
	URLStatic  = "Static"
	URLDynamic = "Dynamic"
	URLAuto    = "Auto"
)

// An EndpointURL is one address, or a pattern for many.
// +kubebuilder:validation:XValidation:rule="self.type != 'Static' || has(self.static)",message="type Static needs static"
// +kubebuilder:validation:XValidation:rule="self.type != 'Dynamic' || has(self.dynamic)",message="type Dynamic needs dynamic"
type EndpointURL struct {
	// Type says which other field counts. Auto keeps AWS's own endpoints.
	// +kubebuilder:validation:Enum=Static;Dynamic;Auto
	Type string `json:"type"`
	// Static is one URL for every region.
	// +optional
	Static string `json:"static,omitempty"`
	// Dynamic builds protocol://service.region.host for each of the services.
	// +optional
	Dynamic *DynamicURL `json:"dynamic,omitempty"`
}

// A DynamicURL holds the parts that all services' URLs share.
type DynamicURL struct {
	// Protocol is the URL's scheme.
	// +kubebuilder:validation:Enum=http;https
	Protocol string `json:"protocol"`
	// Host follows the service and the region, as amazonaws.com does.
	Host string `json:"host"`
}
