package azure

// These correct what the names of fields and data sources suggest about secrets.

var sensitive = []string{
	"primary_key", "secondary_key", "insights_key", "connection_string_0", "connection_string_1", "connection_string.value",
	"callback_url", "query_keys.key", "certificate_blob_base64", "https_key_base64", "bot_channel_slack:verification_token",
	"nginx_api_key:secret_text",
}

var concealed = []string{
	"container_registry_webhook:service_uri", "webhook_receiver.service_uri", "monitor_action_group:http_trigger_url",
	"http_proxy_config.http_proxy", "http_proxy_config.https_proxy",
	"extension.settings", "virtual_machine_extension:^settings", "virtual_machine_scale_set_extension:^settings", "arc_machine_extension:^settings",
	"parameters_content", "output_content", "api_connection:parameter_values", "automation_connection$:^values",
	"environment_properties", "logic_app_action:^body", "logic_app_workflow:^parameters", "connection_string_insecure",
	"automation_variable:^value", "data_factory_linked_custom_service:type_properties_json", "resource_deployment_script:^outputs",
}

var notSecret = []string{
	// These name a header that is masked in logs, and which of two keys to use.
	"data_masking.headers.value", "key_vault_managed_storage_account$:storage_account_key",
}

// needsConsent has the data sources that return what users stored.
var needsConsent = map[string]bool{"app_configuration_key": true, "app_configuration_keys": true, "storage_table_entity": true, "storage_table_entities": true}
