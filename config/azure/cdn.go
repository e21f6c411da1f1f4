package azure

import (
	ujconfig "github.com/crossplane/upjet/v2/pkg/config"

	"github.com/terrakind/terrakind/config"
)

var cdn = []config.Resource{
	{Name: "azurerm_cdn_frontdoor_endpoint", Connection: map[string]string{"endpoint": "host_name"}},
	{Name: "azurerm_cdn_frontdoor_firewall_policy", Example: `{skuName: Standard_AzureFrontDoor, mode: Prevention}`},
	{
		Name:         "azurerm_cdn_frontdoor_origin",
		ExternalName: childOf("cdn_frontdoor_origin_group_id", "origins"),
		Example:      `{hostName: app.example.net, certificateNameCheckEnabled: true}`,
	},
	{Name: "azurerm_cdn_frontdoor_origin_group"},
	{Name: "azurerm_cdn_frontdoor_profile", Example: `skuName: Standard_AzureFrontDoor`},
	{
		Name:         "azurerm_cdn_frontdoor_route",
		ExternalName: childOf("cdn_frontdoor_endpoint_id", "routes"),
		Example:      `{cdnFrontdoorOriginIdsRefs: [{name: example}], patternsToMatch: ["/*"], supportedProtocols: [Http, Https]}`,
	},
	{
		Name: "azurerm_cdn_frontdoor_security_policy",
		References: ujconfig.References{
			"security_policies.firewall.association.domain.cdn_frontdoor_domain_id": {TerraformName: "azurerm_cdn_frontdoor_endpoint", Extractor: "ExtractResourceID()"},
		},
		// A replacement would leave the domains without a firewall for a while.
		Stateless: new(false),
	},
}
