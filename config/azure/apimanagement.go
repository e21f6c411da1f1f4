package azure

import (
	ujconfig "github.com/crossplane/upjet/v2/pkg/config"

	"github.com/terrakind/terrakind/config"
)

var apiManagement = []config.Resource{
	{
		Name: "azurerm_api_management",
		// Despite their name, these take the URL of a certificate, and not the ID of a vault.
		References: ujconfig.References{
			"hostname_configuration.developer_portal.key_vault_id": {}, "hostname_configuration.management.key_vault_id": {},
			"hostname_configuration.portal.key_vault_id": {}, "hostname_configuration.proxy.key_vault_id": {},
			"hostname_configuration.scm.key_vault_id": {},
		},
		Connection: map[string]string{"endpoint": "gateway_url"},
		Example:    `{skuName: Consumption_0, publisherName: Example, publisherEmail: api@example.com}`,
	},
	{Name: "azurerm_api_management_api", Example: `{revision: "1", displayName: Orders, path: orders, protocols: [https]}`},
}
