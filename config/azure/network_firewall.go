package azure

import "github.com/terrakind/terrakind/config"

var firewallPolicies = []config.Resource{
	{Name: "azurerm_web_application_firewall_policy", Example: `managedRules: {managedRuleSet: [{type: OWASP, version: "3.2"}]}`},
}
