package azure

import (
	ujconfig "github.com/crossplane/upjet/v2/pkg/config"

	"github.com/terrakind/terrakind/config"
)

// lookups find the network that another team or tool has made.
var lookups = []config.Resource{
	byName("azurerm_dns_zone"), byName("azurerm_network_security_group"), byName("azurerm_private_dns_zone"),
	byName("azurerm_subnet"), byName("azurerm_virtual_network"),
}

// byName is the lookup of a resource. Its name can also come from an object, which lets its example stand alone.
func byName(resource string) config.Resource {
	return config.Resource{
		Name:       "data." + resource,
		References: ujconfig.References{"name": {TerraformName: resource, Extractor: `ExtractParamPath("name",true)`}},
		Example:    `resourceGroupNameRef: {name: example}`,
	}
}
