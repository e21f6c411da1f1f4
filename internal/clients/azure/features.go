package azure

import (
	"k8s.io/utils/ptr"

	"github.com/terrakind/terrakind/apis/azure/v1beta1"
)

// features sets every one of azurerm's features. Its own defaults purge what
// is deleted and recover what a stranger deleted, and some of them change
// when a block is given in part. named is the default for recovering, and
// givenDisk is set for a machine that boots from a disk which was there before it.
func features(spec *v1beta1.ProviderConfigSpec, named, givenDisk bool) []any {
	type block = map[string]any
	f := spec.Features
	return one(block{
		"api_management": one(block{
			"purge_soft_delete_on_destroy": f.APIManagement.PurgeSoftDeleteOnDestroy,
			"recover_soft_deleted":         ptr.Deref(f.APIManagement.RecoverSoftDeleted, named),
		}),
		"app_configuration": one(block{
			"purge_soft_delete_on_destroy": f.AppConfiguration.PurgeSoftDeleteOnDestroy,
			"recover_soft_deleted":         ptr.Deref(f.AppConfiguration.RecoverSoftDeleted, named),
		}),
		"application_insights": one(block{"disable_generated_rule": f.ApplicationInsights.DisableGeneratedRule}),
		"cognitive_account":    one(block{"purge_soft_delete_on_destroy": f.CognitiveAccount.PurgeSoftDeleteOnDestroy}),
		"databricks_workspace": one(block{"force_delete": f.DatabricksWorkspace.ForceDelete}),
		"key_vault": one(block{
			"purge_soft_delete_on_destroy":                                f.KeyVault.PurgeSoftDeleteOnDestroy,
			"purge_soft_deleted_certificates_on_destroy":                  f.KeyVault.PurgeSoftDeletedCertificatesOnDestroy,
			"purge_soft_deleted_keys_on_destroy":                          f.KeyVault.PurgeSoftDeletedKeysOnDestroy,
			"purge_soft_deleted_secrets_on_destroy":                       f.KeyVault.PurgeSoftDeletedSecretsOnDestroy,
			"purge_soft_deleted_hardware_security_modules_on_destroy":     f.KeyVault.PurgeSoftDeletedHardwareSecurityModulesOnDestroy,
			"purge_soft_deleted_hardware_security_module_keys_on_destroy": f.KeyVault.PurgeSoftDeletedHardwareSecurityModuleKeysOnDestroy,

			"recover_soft_deleted_key_vaults":                    ptr.Deref(f.KeyVault.RecoverSoftDeletedKeyVaults, named),
			"recover_soft_deleted_certificates":                  ptr.Deref(f.KeyVault.RecoverSoftDeletedCertificates, named),
			"recover_soft_deleted_keys":                          ptr.Deref(f.KeyVault.RecoverSoftDeletedKeys, named),
			"recover_soft_deleted_secrets":                       ptr.Deref(f.KeyVault.RecoverSoftDeletedSecrets, named),
			"recover_soft_deleted_hardware_security_module_keys": ptr.Deref(f.KeyVault.RecoverSoftDeletedHardwareSecurityModuleKeys, named),
		}),
		"log_analytics_workspace": one(block{"permanently_delete_on_destroy": f.LogAnalyticsWorkspace.PermanentlyDeleteOnDestroy}),
		"machine_learning":        one(block{"purge_soft_deleted_workspace_on_destroy": f.MachineLearning.PurgeSoftDeletedWorkspaceOnDestroy}),
		"managed_disk":            one(block{"expand_without_downtime": ptr.Deref(f.ManagedDisk.ExpandWithoutDowntime, true)}),
		"netapp": one(block{
			"delete_backups_on_backup_vault_destroy": f.NetApp.DeleteBackupsOnBackupVaultDestroy,
			"prevent_volume_destruction":             ptr.Deref(f.NetApp.PreventVolumeDestruction, true),
		}),
		"postgresql_flexible_server": one(block{
			"restart_server_on_configuration_value_change": ptr.Deref(f.PostgreSQLFlexibleServer.RestartServerOnConfigurationValueChange, true),
		}),
		"recovery_service": recoveryService(f.RecoveryService),
		"recovery_services_vaults": one(block{
			"recover_soft_deleted_backup_protected_vm": ptr.Deref(f.RecoveryServicesVaults.RecoverSoftDeletedBackupProtectedVM, named),
		}),
		"resource_group":      one(block{"prevent_deletion_if_contains_resources": ptr.Deref(f.ResourceGroup.PreventDeletionIfContainsResources, true)}),
		"storage":             one(block{"data_plane_available": !spec.SkipStorageDataPlane}),
		"subscription":        one(block{"prevent_cancellation_on_destroy": ptr.Deref(f.Subscription.PreventCancellationOnDestroy, true)}),
		"template_deployment": one(block{"delete_nested_items_during_deletion": f.TemplateDeployment.DeleteNestedItemsDuringDeletion}),
		"virtual_machine": one(block{
			// A disk that was made with the machine is part of its spec. Left behind, it would belong
			// to no object, and keep its resource group from ever being deleted.
			"delete_os_disk_on_deletion":            ptr.Deref(f.VirtualMachine.DeleteOSDiskOnDeletion, !givenDisk),
			"detach_implicit_data_disk_on_deletion": f.VirtualMachine.DetachImplicitDataDiskOnDeletion,
			"skip_shutdown_and_force_delete":        f.VirtualMachine.SkipShutdownAndForceDelete,
		}),
		"virtual_machine_scale_set": one(block{
			"force_delete":                  f.VirtualMachineScaleSet.ForceDelete,
			"reimage_on_manual_upgrade":     f.VirtualMachineScaleSet.ReimageOnManualUpgrade,
			"roll_instances_when_required":  ptr.Deref(f.VirtualMachineScaleSet.RollInstancesWhenRequired, true),
			"scale_to_zero_before_deletion": ptr.Deref(f.VirtualMachineScaleSet.ScaleToZeroBeforeDeletion, true),
		}),
	})
}

// recoveryService names only one way to keep a machine's backups, because azurerm refuses a block with both.
func recoveryService(f v1beta1.RecoveryServiceFeatures) []any {
	block := map[string]any{"purge_protected_items_from_vault_on_destroy": f.PurgeProtectedItemsFromVaultOnDestroy}
	if f.VMBackupSuspendProtectionAndRetainDataOnDestroy {
		block["vm_backup_suspend_protection_and_retain_data_on_destroy"] = true
	} else {
		block["vm_backup_stop_protection_and_retain_data_on_destroy"] = ptr.Deref(f.VMBackupStopProtectionAndRetainDataOnDestroy, true)
	}
	return one(block)
}
