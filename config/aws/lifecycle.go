package aws

import "github.com/terrakind/terrakind/config"

// These correct what names suggest about deletes, protections, health and replacement.

var onDelete = map[string]bool{
	"acmpca_certificate_authority:permanent_deletion_time_in_days": true,
	"bedrockagent:skip_resource_in_use_check":                      true,
	"ec2_fleet:^terminate_instances":                               true,
	"codebuild_report_group:delete_reports":                        true,
	"fsx_data_repository_association:delete_data_in_filesystem":    true,
	"synthetics_canary:delete_lambda":                              true,
	"workmail_organization:delete_directory":                       true,
	"workmail_organization:delete_identity_center_application":     true,
	"fsx_ontap_volume:bypass_snaplock_enterprise_retention":        true,
	"fsx_openzfs_volume:delete_volume_options":                     true,
	"glacier_vault_lock:ignore_deletion_error":                     true,
	"kinesis_stream:enforce_consumer_deletion":                     true,
	"lambda_function:replacement_security_group_ids":               true,
	"servicecatalog_provisioned_product:ignore_errors":             true,
}

var safe = map[string]string{
	"cognito_user_pool:^mfa_configuration":                "ON",
	"gamelift_fleet:new_game_session_protection_policy":   "FullProtection",
	"gamelift_game_server_group:server_protection_policy": "FULL_PROTECTION",
	"instance$:ebs_block_device.delete_on_termination":    "false",
	"instance$:root_block_device.delete_on_termination":   "false",
	"s3_bucket$:versioning.enabled":                       "true",
}

// beingMade leaves out "pending", for resources that are pending until someone else acts.
// That someone often refers to them, and so waits until they are Ready.
var beingMade = []string{"creating", "provisioning", "initiating", "initiating-request", "initiatingRequest"}

func awaitsOthers(attribute string, failed ...string) config.Health {
	return config.Health{Attribute: attribute, Failed: failed, Creating: beingMade}
}

var health = map[string]config.Health{
	"acm_certificate":                                       awaitsOthers("status", "FAILED", "EXPIRED", "REVOKED", "VALIDATION_TIMED_OUT"),
	"apprunner_connection":                                  awaitsOthers("status"),
	"apprunner_custom_domain_association":                   awaitsOthers("status"),
	"codeconnections_connection":                            awaitsOthers("connection_status"),
	"codestarconnections_connection":                        awaitsOthers("connection_status"),
	"codestarconnections_host":                              awaitsOthers("status"),
	"dx_hosted_connection":                                  awaitsOthers("state"),
	"ec2_transit_gateway_peering_attachment":                awaitsOthers("state", "failed", "failing", "rejected", "rejecting"),
	"kms_external_key":                                      awaitsOthers("key_state"),
	"kms_replica_external_key":                              awaitsOthers("key_state"),
	"licensemanager_grant":                                  awaitsOthers("status"),
	"mwaa_environment":                                      awaitsOthers("status"),
	"networkmanager_connect_attachment":                     awaitsOthers("state", "FAILED", "REJECTED"),
	"networkmanager_dx_gateway_attachment":                  awaitsOthers("state", "FAILED", "REJECTED"),
	"networkmanager_site_to_site_vpn_attachment":            awaitsOthers("state", "FAILED", "REJECTED"),
	"networkmanager_transit_gateway_route_table_attachment": awaitsOthers("state", "FAILED", "REJECTED"),
	"networkmanager_vpc_attachment":                         awaitsOthers("state", "FAILED", "REJECTED"),
	"opensearch_outbound_connection":                        awaitsOthers("connection_status", "VALIDATION_FAILED", "REJECTED"),
	"vpc_peering_connection":                                awaitsOthers("accept_status", "failed", "expired", "rejected"),
	"vpc_peering_connection_accepter":                       awaitsOthers("accept_status", "failed", "expired", "rejected"),
	"vpclattice_domain_verification":                        awaitsOthers("status", "VERIFICATION_TIMED_OUT"),
	// Plain "pending" is a create under way, and "pendingAcceptance" is not.
	"vpc_endpoint": {Attribute: "state", Failed: []string{"failed", "expired", "rejected"}, Creating: []string{"pending"}},

	// The first side of a trust is VerifyFailed until the second is made.
	"directory_service_trust": {Attribute: "trust_state", Failed: []string{"Failed"}},
	"db_instance": {Attribute: "status", Failed: []string{
		"failed", "inaccessible-encryption-credentials", "inaccessible-encryption-credentials-recoverable", "incompatible-create",
		"incompatible-network", "incompatible-option-group", "incompatible-parameters", "incompatible-restore",
		"insufficient-capacity", "restore-error", "storage-full", "upgrade-failed",
	}},
	"route":                 {Attribute: "state", Failed: []string{"blackhole"}},
	"backup_report_plan":    {Attribute: "deployment_status"},
	"backup_framework":      {Attribute: "deployment_status"},
	"spot_fleet_request":    {Attribute: "spot_request_state"},
	"spot_instance_request": {Attribute: "spot_request_state"},

	// These tell of the last run, of a schedule or of a setting's origin.
	"budgets_budget_action": {}, "cloudwatch_alarm_mute_rule": {}, "ssm_service_setting": {},
}

var aliases = map[string]string{
	"ami_copy": "ami", "ami_from_instance": "ami", "ebs_snapshot_copy": "ebs_snapshot", "ebs_snapshot_import": "ebs_snapshot",
	"default_network_acl": "network_acl", "default_route_table": "route_table", "default_security_group": "security_group",
	"default_subnet": "subnet", "default_vpc": "vpc", "default_vpc_dhcp_options": "vpc_dhcp_options",
	"docdb_cluster": "rds_cluster", "neptune_cluster": "rds_cluster",
	"docdb_subnet_group": "db_subnet_group", "neptune_subnet_group": "db_subnet_group",
	"elasticsearch_domain": "opensearch_domain", "elasticsearch_domain_policy": "opensearch_domain_policy",
	"kms_external_key": "kms_key", "kms_replica_external_key": "kms_key", "kms_replica_key": "kms_key",
	"s3_bucket_object": "s3_object", "s3_object_copy": "s3_object",
}

var stateless = map[string]bool{
	// These have an ARN or tags, but nothing refers to them.
	"listener_rule": true, "security_group_egress_rule": true, "security_group_ingress_rule": true,
	"pod_identity_association": true,
	"^cloudwatch_event_target": true, "listener_certificate": true, "^lambda_permission": true,

	// Taking these away, however briefly, pulls a disk or an interface from a running machine, or loses what was in it.
	"volume_attachment": false, "disk_attachment": false, "network_interface_attachment": false, "cidr_block_association": false,
	"internet_gateway_attachment": false, "vpn_gateway_attachment": false,
	// Others build on what these share or name.
	"ram_principal_association": false, "ram_resource_association": false, "member_association": false,
	"custom_domain_association": false, "access_point_attachment": false, "dedicated_ip_assignment": false,
}

// versioned has those that cannot be edited, and of which AWS keeps many side by side.
var versioned = map[string]bool{
	"ecs_task_definition": true, "launch_configuration": true, "api_gateway_deployment": true, "apigatewayv2_deployment": true,
	"lexv2models_bot_version": true,
	// A revision is a folder that assets are put into.
	"dataexchange_revision": false,
}
