package aws

// These correct what the names of fields and data sources suggest about secrets.

var sensitive = []string{
	"acmpca_certificate$:certificate_signing_request", "acmpca_certificate_authority_certificate:^certificate",
	"acmpca_certificate_authority_certificate:certificate_chain", "cloudfront_function:code",
	"api_gateway_api_keys:items.value", "iam_virtual_mfa_device:qr_code_png", "ivs_stream_key:^value",
	"medialive_channel:static_key_value", "wafv2_api_key:^api_key",
}

var concealed = []string{
	"batch_job_definition:ecs_properties", "batch_job_definition:node_properties",
	"cloudformation:^parameters", "cloudwatch_event_target:^input", "scheduler_schedule:target.input", "codepipeline:action.configuration",
	"amplify_app:custom_headers", "api_gateway_integration:request_parameters", "apigatewayv2_integration:request_parameters",
	"cognito_identity_provider:provider_details", "db_option_group:option_settings.value", "dynamodb_table_item:^item",
	"ecs:log_configuration.options", "ecs_task_definition:driver_opts", "eks_addon:configuration_values",
	"elastic_beanstalk:setting.value", "elastic_beanstalk:all_settings.value", "emr_cluster:configurations_json",
	"dms:extra_connection_attributes", "lambda_invocation:^input", "mskconnect_connector:connector_configuration",
	"s3_bucket_object:^content", "s3_bucket_object:^content_base64", "s3_object:^content", "s3_object:^content_base64",
	"sns_topic_subscription:^endpoint", "ssm_association:^parameters", "ssm_document:^content", "cloudfront_continuous_deployment_policy:single_header_config.value",
	"glue:connection_properties", "kinesis_firehose_delivery_stream:common_attributes.value",
}

var notSecret = []string{
	// These name a secret, a file, a host or a unit of time.
	"appmesh:file.private_key", "bedrockagent_knowledge_base:connection_string", "workspaces_connection_alias:connection_string",
	"fsx:domain_join_service_account_secret", "apprunner_service:runtime_environment_secrets",
	"token_validity_units.access_token", "token_validity_units.id_token", "token_validity_units.refresh_token",
	// These are sent to every client.
	"lb_listener:header_value", "alb_listener:header_value", "host_header.values", "ses_receipt_rule:header_value",
	"glue_script:python_script",
}

// needsConsent has the data sources that run something, or that return what users stored.
var needsConsent = map[string]bool{
	"ecs_task_execution": true, "lambda_invocation": true, "kms_ciphertext": true, "kms_secret": true,
	"dynamodb_table_item": true, "s3_bucket_object": true, "s3_object": true, "cloudcontrolapi_resource": true,
	"api_gateway_export": true, "apigatewayv2_export": true,
}
