package azure

// nouns are the names by which arguments, in any service, call the common resources.
var nouns = map[string]string{
	"action_group":              "monitor_action_group",
	"app_insights":              "application_insights",
	"bot":                       "bot_channels_registration bot_service_azure_bot bot_web_app",
	"function_app":              "linux_function_app windows_function_app function_app",
	"identity":                  "user_assigned_identity",
	"key":                       "key_vault_key",
	"logic_app":                 "logic_app_workflow",
	"public_ip_address":         "public_ip",
	"recovery_vault":            "recovery_services_vault",
	"secret":                    "key_vault_secret",
	"sql_server":                "mssql_server",
	"storage":                   "storage_account",
	"virtual_machine":           "linux_virtual_machine windows_virtual_machine virtual_machine",
	"virtual_machine_scale_set": "linux_virtual_machine_scale_set windows_virtual_machine_scale_set orchestrated_virtual_machine_scale_set",
	"vm":                        "linux_virtual_machine windows_virtual_machine",
	"vnet":                      "virtual_network",
	"web_app":                   "linux_web_app windows_web_app",
	"workspace":                 "log_analytics_workspace",
}

const (
	// Arguments that take the ID of any resource get the usual ones.
	anyResource = "storage_account key_vault linux_virtual_machine windows_virtual_machine linux_virtual_machine_scale_set " +
		"kubernetes_cluster virtual_network cosmosdb_account mssql_server postgresql_flexible_server container_registry redis_cache"
	anyScope = "resource_group management_group application_insights log_analytics_workspace subnet " +
		"dns_zone private_dns_zone storage_container user_assigned_identity route_table " + anyResource

	scalable     = "linux_virtual_machine_scale_set windows_virtual_machine_scale_set service_plan"
	identityID   = "user_assigned_identity"
	principals   = identityID + ".principal_id kubernetes_cluster.identity.0.principal_id linux_virtual_machine.identity.0.principal_id"
	blobEndpoint = "storage_account.primary_blob_endpoint"
	iotEndpoints = "iothub_endpoint_storage_container.name iothub_endpoint_eventhub.name " +
		"iothub_endpoint_servicebus_queue.name iothub_endpoint_servicebus_topic.name"
)

// fieldTargets has the arguments whose name does not tell the target, or tells a wrong one.
var fieldTargets = map[string]string{
	// These belong to Entra ID, or only look like references.
	"tenant_id": "", "client_id": "", "object_id": "", "^application_id": "", "display_name": "", "sku_name": "", "sku.name": "",
	"host_name": "", "user_name": "", "app_id": "", "app_ids": "",
	"^rule_id": "", "rule.rule_id": "", "rule.id": "", "key_name": "", "host_names": "", "docker_image_name": "", "docker.image_name": "",
	"client_application_id": "", "cluster_application_id": "", "key_vault_certificate_issuer:account_id": "", "json": "", "role.database": "",
	"stream_analytics:shared_access_policy_name": "", "stream_analytics_stream_input_iothub:shared_access_policy_name": "iothub_shared_access_policy.name",
	"policy_group_names": "", "rule_group_name": "", "ssl_policy.policy_name": "", "provision_after_extensions": "", "rule.alert": "",
	"subscription_id": "", "subscription_ids": "", "automation:subscription_name": "", "allowed_identities": "", "input_mapping_fields.topic": "",
	"data_factory:table_name": "", "data_factory:account_name": "", "cosmosdb:role_name": "", "integration_service_environment_id": "",
	"service_principal_id": "", "vhd_containers": "", "rest_proxy.security_group_id": "", "rest_proxy.security_group_name": "", "base_policy_name": "",
	// These name what Azure makes for the resource.
	"node_resource_group": "", "managed_resource_group_name": "", "network_resource_group": "", "infrastructure_resource_group_name": "",
	"ingress_application_gateway.gateway_name": "", "databricks:nat_gateway_name": "", "databricks:public_ip_name": "",
	"time_zone_id":    "",
	"function_app_id": "linux_function_app windows_function_app", "web_app_id": "linux_web_app windows_web_app",
	"spring_cloud_app_id": "spring_cloud_app", "logic_app_id": "logic_app_workflow", "container_app_id": "container_app",

	// Identities and scopes.
	"principal_id": principals,
	"role:^scope":  anyScope, "management_lock:scope": anyScope, "lighthouse:scope": anyScope, "monitor:scopes": anyScope,
	"monitor_scheduled_query_rules:scopes": "application_insights log_analytics_workspace",
	"identity":                             identityID, "identity_client_id": identityID + ".client_id",
	"federated_identity_credential:parent_id": identityID,
	"role_definition_id":                      "role_definition.role_definition_resource_id",
	"cosmosdb:role_definition_id":             "cosmosdb_sql_role_definition",
	"key_vault:role_definition_id":            "key_vault_managed_hardware_security_module_role_definition.resource_manager_id",
	"role_definition$:role_definition_id":     "",
	"role_definition_name":                    "",
	"assignable_scopes":                       anyScope, "pim:scope": "management_group resource_group",
	"private_link_resource_id": anyResource, "source_resource_id": anyResource, "source_arm_resource_id": anyResource,
	"service_resource_id": anyResource, "^resource_id": anyResource, "eventgrid:^scope": anyScope,
	"dns:target_resource_id": "public_ip traffic_manager_profile cdn_endpoint", "traffic_manager:target_resource_id": "public_ip traffic_manager_profile",
	"monitor_autoscale_setting:resource_id": scalable, "contact_groups": "monitor_action_group",
	"monitor_alert_prometheus_rule_group:scopes": "monitor_workspace kubernetes_cluster",
	"target_resource_id":                         anyResource, "private_link_target_id": anyResource, "private_connection_resource_id": anyResource,
	"network_watcher_flow_log:target_resource_id": "network_security_group virtual_network subnet",
	"monitor:data_source_id":                      "log_analytics_workspace application_insights",
	"monitor:action_groups":                       "monitor_action_group", "monitor:action.action_group": "monitor_action_group",

	// Storage.
	"data_share:container_name": "storage_container.name", "data_share:storage_account.name": "storage_account.name", "media_link": "storage_blob",
	"storage_endpoint": blobEndpoint, "blob_storage_endpoint": blobEndpoint, "storage_account_uri": blobEndpoint,
	"blob_uri": "storage_blob", "script_uri": "storage_blob", "file_share_name": "storage_share.name",

	// Services' own habits.
	"logic_app_receiver.resource_id": "logic_app_workflow", "monitor_account_id": "monitor_workspace",
	"data_share:file_system_name": "storage_data_lake_gen2_filesystem.name", "rbac_authorization.resource_id": "data_factory_integration_runtime_self_hosted",
	"catalog_info.server_endpoint": "mssql_server.fully_qualified_domain_name", "diagnostics_config.blob_endpoint": blobEndpoint,
	"mssql_managed_instance_active_directory_administrator:object_id": principals, "mysql:object_id": principals, "stream_analytics:^user": "mssql_server.administrator_login",
	"spring_cloud_app_mysql_association:username":      "mysql_flexible_server.administrator_login",
	"spring_cloud_app_mysql_association:database_name": "mysql_flexible_database.name",
	"private_link_resource_region":                     "storage_account.location", "monitor_alert_prometheus_rule_group:cluster_name": "kubernetes_cluster.name",
	"gallery_application_version:target_region.name": "gallery_application.location", "shared_image_version:target_region.name": "shared_image.location",
	"kubernetes_cluster:snapshot_id": "", "custom_network_interface_name": "", "endpoint_resource_id": "",
	"managed_hsm_key_id":  "key_vault_managed_hardware_security_module_key.versioned_id",
	"snapshot:source_uri": "managed_disk", "snapshot:source_resource_id": "managed_disk snapshot", "managed_disk:source_resource_id": "managed_disk snapshot",
	"app_service_source_control:app_id": "linux_web_app windows_web_app", "federated_identity_credential:issuer": "kubernetes_cluster.oidc_issuer_url",
	"lb$:^public_ip_address_id": "", "default_database_name": "",
	"network_packet_capture:target_resource_id":     "linux_virtual_machine windows_virtual_machine",
	"network_connection_monitor:target_resource_id": "linux_virtual_machine windows_virtual_machine",
	"web_pubsub:target_resource_id":                 "key_vault", "signalr:target_resource_id": "key_vault",
	"vault_key_reference":               "key_vault_secret",
	"linux_web_app_slot:app_service_id": "linux_web_app", "windows_web_app_slot:app_service_id": "windows_web_app",
	"windows_function_app_slot:function_app_id": "windows_function_app", "stream_analytics:^table": "",
	"stream_analytics_output_table:^table": "storage_table.name", "stream_analytics:^server": "mssql_server.fully_qualified_domain_name",
	"^key_name": "key_vault_key.name", "ip_groups": "ip_group", "lab_virtual_network_id": "dev_test_virtual_network",
	"application_gateway_backend_address_pool_ids": "", "service_endpoint_policy_ids": "subnet_service_endpoint_storage_policy",
	"image_names": "", "job_schedule_id": "",
	"sentinel:log_analytics_workspace_id":    "sentinel_log_analytics_workspace_onboarding.workspace_id log_analytics_workspace",
	"traffic_analytics.workspace_id":         "log_analytics_workspace.workspace_id",
	"key_vault_password.linked_service_name": "data_factory_linked_service_key_vault.name",
	"iothub:endpoint_names":                  iotEndpoints,
	"virtual_network$:security_group":        "network_security_group", "public_ips": "public_ip", "managed_image_id": "image",
	"outbound_ip_address_ids": "public_ip", "outbound_ip_prefix_ids": "public_ip_prefix", "health_probe_id": "lb_probe",
	"load_balancer_inbound_nat_rules_ids": "lb_nat_rule", "source_vault_id": "key_vault", "key_vault_uri": "key_vault.vault_uri",
	"kubelet_identity.client_id": identityID + ".client_id", "kubelet_identity.object_id": identityID + ".principal_id",
	"access_policy.object_id": principals, "key_vault_access_policy:object_id": principals, "redis:object_id": principals,
	"managed_redis:object_id": principals, "postgresql:object_id": principals, "synapse:object_id": principals, "azuread_administrator.object_id": principals,
	"linux_virtual_machine$:virtual_machine_scale_set_id":               "orchestrated_virtual_machine_scale_set",
	"windows_virtual_machine$:virtual_machine_scale_set_id":             "orchestrated_virtual_machine_scale_set",
	"virtual_machine_implicit_data_disk_from_source:source_resource_id": "snapshot managed_disk",
	"network_manager_connectivity_configuration:resource_id":            "virtual_network", "site_recovery:network_id": "virtual_network",
	"source_vm_id":                "linux_virtual_machine windows_virtual_machine virtual_machine",
	"linked_redis_cache_location": "redis_cache.location", "key_versionless_id": "key_vault_key.versionless_id",
	"storage:storage_container_resource_manager_id": "storage_container.resource_manager_id", "permission_scope.resource_name": "storage_container.name storage_share.name",
	"log_analytics:destination_resource_id": "storage_account eventhub", "read_access_id": "automation_account",
	"monitor:linked_resource_id": "application_insights log_analytics_workspace", "scope_resource_ids": "application_insights",
	"monitor:criteria.resource_id": anyResource, "iothub:container_name": "storage_container.name", "iothub_namespace": "iothub.name",
	"kusto_endpoint": "kusto_cluster.uri", "virtual_hub_routing_intent:next_hop": "firewall",
	"virtual_hub_route_table:next_hop": "virtual_hub_connection", "eventhub_authorization_rule_id": "eventhub_namespace_authorization_rule",
	"api_management_api_tag:^name": "api_management_tag.name", "api_management_product_tag:^name": "api_management_tag.name",
	"spring_cloud_active_deployment:deployment_name": "spring_cloud_java_deployment.name spring_cloud_build_deployment.name",
	"mssql_failover_group:databases":                 "mssql_database",
	"mssql_failover_group:partner_server.id":         "mssql_server",
}
