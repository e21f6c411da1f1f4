package azure

import "github.com/terrakind/terrakind/config"

var logic = []config.Resource{
	{Name: "azurerm_logic_app_trigger_recurrence", ExternalName: childOf("logic_app_id", "triggers"), Example: `{frequency: Hour, interval: 1}`},
	{
		Name:         "azurerm_logic_app_action_custom",
		ExternalName: childOf("logic_app_id", "actions"),
		// An action's inputs often hold the credentials of what it calls.
		Concealed: []string{"body"},
		Example:   `body: '{"type": "Compose", "inputs": "done", "runAfter": {}}'`,
	},
	// The values of SecureString parameters are given among the others.
	{Name: "azurerm_logic_app_workflow", Concealed: []string{"parameters"}},
}
