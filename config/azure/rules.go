package azure

import "github.com/terrakind/terrakind/config"

// Rules describes the habits of the azurerm provider's names and IDs.
func Rules() config.Rules {
	return config.Rules{
		Services:      true,
		Groups:        groups,
		Spellings:     spellings,
		Abbreviations: map[string]string{"lb": "load_balancer"},
		Kinds:         kinds,
		Nouns:         nouns,
		References:    fieldTargets,
		IDPrefixes:    map[string]string{"/subscriptions/{}": "/subscriptions/{{ .setup.configuration.subscription_id }}"},
		NameArguments: map[string]string{
			"api_management_notification_recipient_email": "", "data_factory_customer_managed_key": "",
			"api_management_api_diagnostic": "identifier", "api_management_diagnostic": "identifier",
			"app_service_custom_hostname_binding": "hostname", "app_service_slot_custom_hostname_binding": "hostname",
			// These must be called "default", which the official provider's manifests give as the object's name.
			"spring_cloud_accelerator": "name", "spring_cloud_api_portal": "name", "spring_cloud_application_live_view": "name",
			"spring_cloud_configuration_service": "name", "spring_cloud_dev_tool_portal": "name", "spring_cloud_gateway": "name",
			// Like every other record, though the provider would default these to the zone's apex.
			"dns_mx_record": "name", "private_dns_mx_record": "name",
		},
		IDTemplates: map[string]string{
			// The ID ends in something other than the name.
			"api_management_api": "", "api_management_api_tag": "", "application_insights_api_key": "", "cosmosdb_sql_role_definition": "",
			"lighthouse_definition": "", "log_analytics_solution": "", "palo_alto_local_rulestack_rule": "",
			// These take the group from one argument and the parent from another.
			"databricks_virtual_network_peering": "", "dev_center_catalog": "", "log_analytics_data_export_rule": "",
			"log_analytics_storage_insights": "", "virtual_network_gateway_nat_rule": "",
		},
		Implicit: []string{
			"coordinator_configuration", "flexible_server_configuration", "log_analytics_workspace_table", "node_configuration",
			"postgresql_configuration", "resource_provider_feature_registration", "resource_provider_registration",
			"sentinel_alert_rule_anomaly_built_in", "sentinel_alert_rule_fusion",
		},
		LocalFiles:    []string{"storage_blob$:^source", "storage_share_file:^source", "zip_deploy_file"},
		NotLocalFiles: []string{"data_share:file_path", "data_factory:filename"},

		Sensitive: sensitive, Concealed: concealed, NotSecret: notSecret, NeedsConsent: needsConsent,
		OnDelete: onDelete, Safe: safe, Health: health, Stateless: stateless,
	}
}
