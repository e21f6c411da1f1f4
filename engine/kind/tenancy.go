package kind

import "slices"

// Tenancy is the part of a ProviderConfig's spec that all providers share.
type Tenancy struct {
	// AllowedNamespaces limits which namespaces may use a ClusterProviderConfig. Unset means all.
	// +optional
	AllowedNamespaces *AllowedNamespaces `json:"allowedNamespaces,omitempty"`
	// AllowedLookups names, as kind.group, the lookups that return secrets or have effects
	// and that a ClusterProviderConfig serves all the same. * stands for any text.
	// +optional
	AllowedLookups []string `json:"allowedLookups,omitempty"`
	// Limits bound the load that this config's resources put on the cloud.
	// +optional
	Limits *Limits `json:"limits,omitempty"`
}

// AllowedNamespaces lists namespaces.
type AllowedNamespaces struct {
	// Names of the namespaces. In each, * stands for any text and ? for one character. An empty list allows none.
	// +optional
	Names []string `json:"names,omitempty"`
}

// Limits bound the work done for one ProviderConfig. The provider's flags set the most that they can be.
type Limits struct {
	// MaxConcurrentOperations is how many creates, updates and deletes run at a time.
	// +kubebuilder:validation:Minimum=1
	// +optional
	MaxConcurrentOperations int32 `json:"maxConcurrentOperations,omitempty"`
	// ReconcilesPerSecond is how many resources are read from the cloud each second.
	// +kubebuilder:validation:Minimum=1
	// +optional
	ReconcilesPerSecond int32 `json:"reconcilesPerSecond,omitempty"`
}

// GetTenancy is how the engine finds t in a spec that embeds it.
func (t *Tenancy) GetTenancy() *Tenancy { return t }

// DeepCopyInto copies t into out.
func (t *Tenancy) DeepCopyInto(out *Tenancy) {
	*out = Tenancy{AllowedLookups: slices.Clone(t.AllowedLookups)}
	if t.AllowedNamespaces != nil {
		out.AllowedNamespaces = &AllowedNamespaces{Names: slices.Clone(t.AllowedNamespaces.Names)}
	}
	if t.Limits != nil {
		out.Limits = new(*t.Limits)
	}
}
