package v1beta1

// Features are the blocks of azurerm's features, under the same names in camel case.
type Features struct {
	// APIManagement is about API Management services.
	// +optional
	APIManagement APIManagementFeatures `json:"apiManagement,omitzero"`
	// AppConfiguration is about App Configuration stores.
	// +optional
	AppConfiguration AppConfigurationFeatures `json:"appConfiguration,omitzero"`
	// ApplicationInsights is about Application Insights.
	// +optional
	ApplicationInsights ApplicationInsightsFeatures `json:"applicationInsights,omitzero"`
	// CognitiveAccount is about Cognitive Services accounts.
	// +optional
	CognitiveAccount CognitiveAccountFeatures `json:"cognitiveAccount,omitzero"`
	// DatabricksWorkspace is about Databricks workspaces.
	// +optional
	DatabricksWorkspace DatabricksWorkspaceFeatures `json:"databricksWorkspace,omitzero"`
	// KeyVault is about Key Vaults and what they hold.
	// +optional
	KeyVault KeyVaultFeatures `json:"keyVault,omitzero"`
	// LogAnalyticsWorkspace is about Log Analytics workspaces.
	// +optional
	LogAnalyticsWorkspace LogAnalyticsWorkspaceFeatures `json:"logAnalyticsWorkspace,omitzero"`
	// MachineLearning is about Machine Learning workspaces.
	// +optional
	MachineLearning MachineLearningFeatures `json:"machineLearning,omitzero"`
	// ManagedDisk is about managed disks.
	// +optional
	ManagedDisk ManagedDiskFeatures `json:"managedDisk,omitzero"`
	// NetApp is about NetApp Files.
	// +optional
	NetApp NetAppFeatures `json:"netapp,omitzero"`
	// PostgreSQLFlexibleServer is about PostgreSQL flexible servers.
	// +optional
	PostgreSQLFlexibleServer PostgreSQLFlexibleServerFeatures `json:"postgresqlFlexibleServer,omitzero"`
	// RecoveryService is about backups in Recovery Services vaults.
	// +optional
	RecoveryService RecoveryServiceFeatures `json:"recoveryService,omitzero"`
	// RecoveryServicesVaults is about soft-deleted backups.
	// +optional
	RecoveryServicesVaults RecoveryServicesVaultsFeatures `json:"recoveryServicesVaults,omitzero"`
	// ResourceGroup is about resource groups.
	// +optional
	ResourceGroup ResourceGroupFeatures `json:"resourceGroup,omitzero"`
	// Subscription is about subscriptions.
	// +optional
	Subscription SubscriptionFeatures `json:"subscription,omitzero"`
	// TemplateDeployment is about template deployments.
	// +optional
	TemplateDeployment TemplateDeploymentFeatures `json:"templateDeployment,omitzero"`
	// VirtualMachine is about virtual machines.
	// +optional
	VirtualMachine VirtualMachineFeatures `json:"virtualMachine,omitzero"`
	// VirtualMachineScaleSet is about virtual machine scale sets.
	// +optional
	VirtualMachineScaleSet VirtualMachineScaleSetFeatures `json:"virtualMachineScaleSet,omitzero"`
}

// APIManagementFeatures are about API Management services.
type APIManagementFeatures struct {
	// PurgeSoftDeleteOnDestroy purges a deleted service, which can then not be recovered.
	// +optional
	PurgeSoftDeleteOnDestroy bool `json:"purgeSoftDeleteOnDestroy,omitempty"`
	// RecoverSoftDeleted says when a create recovers a soft-deleted service. Unset recovers it only for an
	// object that names it in crossplane.io/external-name, true for any object of that name, and false
	// never.
	// +optional
	RecoverSoftDeleted *bool `json:"recoverSoftDeleted,omitempty"`
}

// AppConfigurationFeatures are about App Configuration stores.
type AppConfigurationFeatures struct {
	// PurgeSoftDeleteOnDestroy purges a deleted store, which can then not be recovered.
	// +optional
	PurgeSoftDeleteOnDestroy bool `json:"purgeSoftDeleteOnDestroy,omitempty"`
	// RecoverSoftDeleted says when a create recovers a soft-deleted store. Unset recovers it only for an
	// object that names it in crossplane.io/external-name, true for any object of that name, and false
	// never.
	// +optional
	RecoverSoftDeleted *bool `json:"recoverSoftDeleted,omitempty"`
}

// ApplicationInsightsFeatures are about Application Insights.
type ApplicationInsightsFeatures struct {
	// DisableGeneratedRule turns off the alert rule that Azure makes with each component.
	// +optional
	DisableGeneratedRule bool `json:"disableGeneratedRule,omitempty"`
}

// CognitiveAccountFeatures are about Cognitive Services accounts.
type CognitiveAccountFeatures struct {
	// PurgeSoftDeleteOnDestroy purges a deleted account, which can then not be recovered.
	// +optional
	PurgeSoftDeleteOnDestroy bool `json:"purgeSoftDeleteOnDestroy,omitempty"`
}

// DatabricksWorkspaceFeatures are about Databricks workspaces.
type DatabricksWorkspaceFeatures struct {
	// ForceDelete deletes a workspace's managed resource group with the Unity Catalog data in it.
	// +optional
	ForceDelete bool `json:"forceDelete,omitempty"`
}

// KeyVaultFeatures are about Key Vaults and what they hold.
type KeyVaultFeatures struct {
	// PurgeSoftDeleteOnDestroy purges a deleted vault, which can then not be recovered.
	// +optional
	PurgeSoftDeleteOnDestroy bool `json:"purgeSoftDeleteOnDestroy,omitempty"`
	// PurgeSoftDeletedCertificatesOnDestroy purges a deleted certificate, which can then not be recovered.
	// +optional
	PurgeSoftDeletedCertificatesOnDestroy bool `json:"purgeSoftDeletedCertificatesOnDestroy,omitempty"`
	// PurgeSoftDeletedKeysOnDestroy purges a deleted key, which can then not be recovered.
	// +optional
	PurgeSoftDeletedKeysOnDestroy bool `json:"purgeSoftDeletedKeysOnDestroy,omitempty"`
	// PurgeSoftDeletedSecretsOnDestroy purges a deleted secret, which can then not be recovered.
	// +optional
	PurgeSoftDeletedSecretsOnDestroy bool `json:"purgeSoftDeletedSecretsOnDestroy,omitempty"`
	// PurgeSoftDeletedHardwareSecurityModulesOnDestroy purges a deleted managed HSM, which can then not be
	// recovered.
	// +optional
	PurgeSoftDeletedHardwareSecurityModulesOnDestroy bool `json:"purgeSoftDeletedHardwareSecurityModulesOnDestroy,omitempty"`
	// PurgeSoftDeletedHardwareSecurityModuleKeysOnDestroy purges a deleted key of a managed HSM, which can
	// then not be recovered.
	// +optional
	PurgeSoftDeletedHardwareSecurityModuleKeysOnDestroy bool `json:"purgeSoftDeletedHardwareSecurityModuleKeysOnDestroy,omitempty"`
	// RecoverSoftDeletedKeyVaults says when a create recovers a soft-deleted vault. Unset recovers it only
	// for an object that names it in crossplane.io/external-name, true for any object of that name, and
	// false never.
	// +optional
	RecoverSoftDeletedKeyVaults *bool `json:"recoverSoftDeletedKeyVaults,omitempty"`
	// RecoverSoftDeletedCertificates says when a create recovers a soft-deleted certificate. Unset
	// recovers it only for an object that names it in crossplane.io/external-name, true for any object of
	// that name, and false never.
	// +optional
	RecoverSoftDeletedCertificates *bool `json:"recoverSoftDeletedCertificates,omitempty"`
	// RecoverSoftDeletedKeys says when a create recovers a soft-deleted key. Unset recovers it only for an
	// object that names it in crossplane.io/external-name, true for any object of that name, and false
	// never.
	// +optional
	RecoverSoftDeletedKeys *bool `json:"recoverSoftDeletedKeys,omitempty"`
	// RecoverSoftDeletedSecrets says when a create recovers a soft-deleted secret. Unset recovers it only
	// for an object that names it in crossplane.io/external-name, true for any object of that name, and
	// false never.
	// +optional
	RecoverSoftDeletedSecrets *bool `json:"recoverSoftDeletedSecrets,omitempty"`
	// RecoverSoftDeletedHardwareSecurityModuleKeys says when a create recovers a soft-deleted key of a
	// managed HSM. Unset recovers it only for an object that names it in crossplane.io/external-name, true
	// for any object of that name, and false never.
	// +optional
	RecoverSoftDeletedHardwareSecurityModuleKeys *bool `json:"recoverSoftDeletedHardwareSecurityModuleKeys,omitempty"`
}

// LogAnalyticsWorkspaceFeatures are about Log Analytics workspaces.
type LogAnalyticsWorkspaceFeatures struct {
	// PermanentlyDeleteOnDestroy purges a deleted workspace, which can then not be recovered.
	// +optional
	PermanentlyDeleteOnDestroy bool `json:"permanentlyDeleteOnDestroy,omitempty"`
}

// MachineLearningFeatures are about Machine Learning workspaces.
type MachineLearningFeatures struct {
	// PurgeSoftDeletedWorkspaceOnDestroy purges a deleted workspace, which can then not be recovered.
	// +optional
	PurgeSoftDeletedWorkspaceOnDestroy bool `json:"purgeSoftDeletedWorkspaceOnDestroy,omitempty"`
}

// ManagedDiskFeatures are about managed disks.
type ManagedDiskFeatures struct {
	// ExpandWithoutDowntime grows a disk while its machine runs, where Azure can. It defaults to true.
	// +optional
	ExpandWithoutDowntime *bool `json:"expandWithoutDowntime,omitempty"`
}

// NetAppFeatures are about NetApp Files.
type NetAppFeatures struct {
	// DeleteBackupsOnBackupVaultDestroy deletes the backups in a backup vault along with it.
	// +optional
	DeleteBackupsOnBackupVaultDestroy bool `json:"deleteBackupsOnBackupVaultDestroy,omitempty"`
	// PreventVolumeDestruction refuses to delete a volume. It defaults to true.
	// +optional
	PreventVolumeDestruction *bool `json:"preventVolumeDestruction,omitempty"`
}

// PostgreSQLFlexibleServerFeatures are about PostgreSQL flexible servers.
type PostgreSQLFlexibleServerFeatures struct {
	// RestartServerOnConfigurationValueChange restarts a server when a setting changes that takes effect
	// no other way. It defaults to true.
	// +optional
	RestartServerOnConfigurationValueChange *bool `json:"restartServerOnConfigurationValueChange,omitempty"`
}

// RecoveryServiceFeatures are about backups in Recovery Services vaults.
type RecoveryServiceFeatures struct {
	// PurgeProtectedItemsFromVaultOnDestroy deletes a vault's backups along with it.
	// +optional
	PurgeProtectedItemsFromVaultOnDestroy bool `json:"purgeProtectedItemsFromVaultOnDestroy,omitempty"`
	// VMBackupStopProtectionAndRetainDataOnDestroy keeps a machine's backups when its protection is
	// deleted. It defaults to true.
	// +optional
	VMBackupStopProtectionAndRetainDataOnDestroy *bool `json:"vmBackupStopProtectionAndRetainDataOnDestroy,omitempty"`
	// VMBackupSuspendProtectionAndRetainDataOnDestroy suspends the protection instead, so that the backups
	// expire by their policy.
	// +optional
	VMBackupSuspendProtectionAndRetainDataOnDestroy bool `json:"vmBackupSuspendProtectionAndRetainDataOnDestroy,omitempty"`
}

// RecoveryServicesVaultsFeatures are about soft-deleted backups.
type RecoveryServicesVaultsFeatures struct {
	// RecoverSoftDeletedBackupProtectedVM says when a create recovers a soft-deleted backup of a machine.
	// Unset recovers it only for an object that names it in crossplane.io/external-name, true for any
	// object of that name, and false never.
	// +optional
	RecoverSoftDeletedBackupProtectedVM *bool `json:"recoverSoftDeletedBackupProtectedVm,omitempty"`
}

// ResourceGroupFeatures are about resource groups.
type ResourceGroupFeatures struct {
	// PreventDeletionIfContainsResources deletes only an empty group. It defaults to true. With false, all
	// that is in a group goes with it, whoever made it.
	// +optional
	PreventDeletionIfContainsResources *bool `json:"preventDeletionIfContainsResources,omitempty"`
}

// SubscriptionFeatures are about subscriptions.
type SubscriptionFeatures struct {
	// PreventCancellationOnDestroy deletes only the alias, and leaves the subscription running. It
	// defaults to true.
	// +optional
	PreventCancellationOnDestroy *bool `json:"preventCancellationOnDestroy,omitempty"`
}

// TemplateDeploymentFeatures are about template deployments.
type TemplateDeploymentFeatures struct {
	// DeleteNestedItemsDuringDeletion deletes the resources that a deployment's template names along with
	// it, even those that were there before.
	// +optional
	DeleteNestedItemsDuringDeletion bool `json:"deleteNestedItemsDuringDeletion,omitempty"`
}

// VirtualMachineFeatures are about virtual machines.
type VirtualMachineFeatures struct {
	// DeleteOSDiskOnDeletion deletes a machine's OS disk along with it. It defaults to true,
	// but for a machine that is given an existing disk in osManagedDiskId.
	// +optional
	DeleteOSDiskOnDeletion *bool `json:"deleteOsDiskOnDeletion,omitempty"`
	// DetachImplicitDataDiskOnDeletion keeps an implicit data disk when its object is deleted, and only
	// detaches it.
	// +optional
	DetachImplicitDataDiskOnDeletion bool `json:"detachImplicitDataDiskOnDeletion,omitempty"`
	// SkipShutdownAndForceDelete deletes a machine without shutting it down.
	// +optional
	SkipShutdownAndForceDelete bool `json:"skipShutdownAndForceDelete,omitempty"`
}

// VirtualMachineScaleSetFeatures are about virtual machine scale sets.
type VirtualMachineScaleSetFeatures struct {
	// ForceDelete deletes instances without shutting them down.
	// +optional
	ForceDelete bool `json:"forceDelete,omitempty"`
	// ReimageOnManualUpgrade erases each instance's OS disk when an update is rolled out in the upgrade
	// mode Manual.
	// +optional
	ReimageOnManualUpgrade bool `json:"reimageOnManualUpgrade,omitempty"`
	// RollInstancesWhenRequired brings running instances up to date after an update. It defaults to true.
	// +optional
	RollInstancesWhenRequired *bool `json:"rollInstancesWhenRequired,omitempty"`
	// ScaleToZeroBeforeDeletion removes the instances before the scale set. It defaults to true.
	// +optional
	ScaleToZeroBeforeDeletion *bool `json:"scaleToZeroBeforeDeletion,omitempty"`
}
