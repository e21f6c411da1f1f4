package aws

import "github.com/terrakind/terrakind/config"

const (
	function          = "{{ .parameters.function_name }}"
	qualifiedFunction = function + "{{ with .parameters.qualifier }}:{{ . }}{{ end }}"
	exampleCode       = "s3BucketRef: {name: example}, s3KeyRef: {name: code}"
)

var lambda = []config.Resource{
	{Name: "aws_lambda_alias", ExternalName: templated("name", "/", function+"/{{ .external_name }}")},
	{Name: "aws_lambda_event_source_mapping", Example: "eventSourceArnRef: {name: example}"},
	{Name: "aws_lambda_function", Example: "{runtime: python3.13, handler: index.handler, " + exampleCode + "}"},
	{Name: "aws_lambda_function_event_invoke_config", ExternalName: builtFrom(qualifiedFunction), Example: "maximumRetryAttempts: 1"},
	{
		Name:         "aws_lambda_function_url",
		ExternalName: builtFrom(function + "{{ with .parameters.qualifier }}/{{ . }}{{ end }}"),
		Example:      "authorizationType: AWS_IAM",
	},
	{Name: "aws_lambda_layer_version", Example: "{" + exampleCode + "}"},
	{
		Name:         "aws_lambda_permission",
		ExternalName: templated("statement_id", "/", qualifiedFunction+"/{{ .external_name }}"),
		Concealed:    []string{"event_source_token"},
		Example:      "{action: 'lambda:InvokeFunction', principal: sns.amazonaws.com, sourceArnRef: {name: example}}",
	},
}
