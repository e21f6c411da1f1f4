package aws

import "github.com/terrakind/terrakind/config"

// Rules describes the habits of the AWS provider's names and IDs.
func Rules() config.Rules {
	return config.Rules{
		Services:     true,
		Groups:       groups,
		Kinds:        kinds,
		Nouns:        nouns,
		References:   fieldTargets,
		IdentityIsID: true,
		NameArguments: map[string]string{
			"account_alternate_contact":      "",
			"cloudformation_type":            "",
			"cur_report_definition":          "report_name",
			"db_snapshot_copy":               "target_db_snapshot_identifier",
			"cloudwatch_log_resource_policy": "policy_name",
			"ecs_task_definition":            "family",
			"cognito_user":                   "username",
			"eip_domain_name":                "",
			"iam_virtual_mfa_device":         "virtual_mfa_device_name",
			"lambda_layer_version":           "layer_name",
			"rds_cluster_snapshot_copy":      "target_db_cluster_snapshot_identifier",
			"account_region":                 "",
			"autoscaling_schedule":           "scheduled_action_name",
			"cloudfrontkeyvaluestore_key":    "",
			"codeartifact_domain":            "domain",
			"controltower_baseline":          "",
			"controltower_control":           "",
			"directory_service_region":       "",
			"dms_s3_endpoint":                "endpoint_id",
			"dynamodb_table_item":            "",
			"ec2_availability_zone_group":    "",
			"elasticache_user":               "user_id",
			"iam_account_alias":              "account_alias",
			"msk_serverless_cluster":         "cluster_name",
			"rds_certificate":                "",
			"rds_cluster_endpoint":           "cluster_endpoint_identifier",
			"rum_metrics_destination":        "",
			"s3_directory_bucket":            "bucket",
			"service_discovery_instance":     "instance_id",
			"ses_domain_identity":            "domain",
			"ssm_service_setting":            "",
		},
		IDTemplates: map[string]string{
			// Its ID is assigned, though it is imported by name.
			"cloudfront_key_value_store": "",
			// These cannot be imported.
			"ec2_image_block_public_access": "", "iot_logging_options": "",
			// Creating these removes whatever they do not list, so they must be read first.
			"cloudfrontkeyvaluestore_keys_exclusive": "{{ .parameters.key_value_store_arn }}",
			"default_network_acl":                    "{{ .parameters.default_network_acl_id }}",
			"iam_group_policies_exclusive":           "{{ .parameters.group_name }}",
			"iam_group_policy_attachments_exclusive": "{{ .parameters.group_name }}",
			"iam_role_policies_exclusive":            "{{ .parameters.role_name }}",
			"iam_role_policy_attachments_exclusive":  "{{ .parameters.role_name }}",
			"iam_user_policies_exclusive":            "{{ .parameters.user_name }}",
			"iam_user_policy_attachments_exclusive":  "{{ .parameters.user_name }}",
			"route53_records_exclusive":              "{{ .parameters.zone_id }}",
			"vpc_security_group_rules_exclusive":     "{{ .parameters.security_group_id }}",
			"kms_key_policy":                         "{{ .parameters.key_id }}",
			"vpc_endpoint_policy":                    "{{ .parameters.vpc_endpoint_id }}",
		},
		Implicit: []string{
			"acm_certificate_validation", "application_assignment_configuration", "config_configuration_recorder_status", "exclusive",
			"default_network_acl", "kms_key_policy", "vpc_endpoint_policy",
			"s3_bucket_acl", "s3_bucket_notification", "s3_bucket_ownership_controls", "s3_bucket_public_access_block",
			"s3_bucket_server_side_encryption_configuration", "s3_bucket_versioning", "s3files_synchronization_configuration",
			"secretsmanager_secret_rotation", "securityhub_standards_control", "sns_topic_data_protection_policy", "sns_topic_policy",
			"workmail_default_domain", "xray_indexing_rule", "zonal_autoshift_configuration",
		},
		SingularRefs: []string{
			"^subnet_ids", "^security_group_ids", "^vpc_security_group_ids", "iam_roles", "source_security_group_ids",
			"vpc_config.subnet_ids", "vpc_config.security_group_ids",
			"autoscaling_group:target_group_arns", "iam_group_membership:users", "iam_user_group_membership:groups",
			"lb:security_groups", "lb:subnets", "mq_broker:security_groups", "mskconnect:security_groups", "mskconnect:subnets",
			"ecs_service:security_groups", "ecs_service:subnets",
		},
		LocalFiles: []string{
			"dataexchange_revision_assets:filename", "s3_bucket_object:^source", "s3_object$:^source",
		},
		Sensitive: sensitive, Concealed: concealed, NotSecret: notSecret, NeedsConsent: needsConsent,
		OnDelete: onDelete, Safe: safe, Health: health, Aliases: aliases, Stateless: stateless,
	}
}
