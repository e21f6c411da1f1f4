// Package azure lists the Azure resources that ship as kinds, a file per service.
package azure

import (
	"regexp"
	"slices"

	"github.com/terrakind/terrakind/config"
)

// Provider describes provider-azure.
func Provider() config.Provider {
	return config.Provider{
		Name:      "azure",
		RootGroup: "terrakind.io",
		Source:    "registry.terraform.io/hashicorp/azurerm",
		Version:   "4.74.0",
		Snapshot:  snapshot,
		Released:  released,
		Rules:     Rules(),
		Example:   `location: westus2`,

		// A vault's secret is named to recover it, and only its URL can be looked up.
		MalformedID:    regexp.MustCompile(`expected 2 or 3 path segments`),
		IDsIgnoreCase:  true,
		RisingVersions: []string{"kubernetes_version", "orchestrator_version", "default_node_pool.0.orchestrator_version"},

		Resources: slices.Concat(
			apiManagement,
			authorization,
			cache,
			cdn,
			compute,
			containerRegistry,
			containerService,
			dns,
			eventGrid,
			eventHub,
			firewallPolicies,
			keyVault,
			loadBalancing,
			logic,
			lookups,
			managedIdentity,
			network,
			operationalInsights,
			postgreSQL,
			resources,
			storage,
		),
	}
}

// exampleTenantID is written out, because a tenant has no kind to refer to.
const exampleTenantID = "11111111-1111-1111-1111-111111111111"
