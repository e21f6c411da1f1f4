package azure

import (
	"regexp"
	"slices"

	"github.com/terrakind/terrakind/engine"
)

// recoverable are the resources whose create can recover a soft-deleted one.
var recoverable = []string{
	"azurerm_api_management", "azurerm_app_configuration", "azurerm_backup_protected_vm",
	"azurerm_key_vault", "azurerm_key_vault_certificate", "azurerm_key_vault_key", "azurerm_key_vault_secret",
	"azurerm_key_vault_managed_hardware_security_module_key",
}

// namesRecoverable reports whether the object asks for a resource that may be
// soft-deleted. Other kinds stay out of it, since other features mean another
// plugin process, which does not share the first one's locks on networks.
func namesRecoverable(access engine.Access) bool {
	return access.Named() && slices.Contains(recoverable, access.Resource())
}

// softDeleted matches the words of azurerm, Resource Manager and a vault for a name that a deleted resource holds.
var softDeleted = regexp.MustCompile(`An existing soft-deleted |already exists in deleted state|in a deleted but recoverable state`)

// advice says how to go on after such a refusal, whose own advice is for users of Terraform.
func advice(message string) string {
	if !softDeleted.MatchString(message) {
		return ""
	}
	return recoverByName
}

const recoverByName = "a soft-deleted resource has this name, and may be someone else's; to recover it, set the annotation crossplane.io/external-name to its name; " +
	"otherwise choose another name, or purge it in Azure."
