package aws

import (
	ujconfig "github.com/crossplane/upjet/v2/pkg/config"

	"github.com/terrakind/terrakind/config"
)

const (
	inRestAPI = "{{ .parameters.rest_api_id }}/{{ .external_name }}"
	inAPI     = "{{ .parameters.api_id }}/{{ .external_name }}"
	// AWS writes an integration over the one that the method has, so it must be looked for first.
	restMethod = "{{ .parameters.rest_api_id }}/{{ .parameters.resource_id }}/{{ .parameters.http_method }}"

	exampleOpenAPI = `'{"openapi": "3.0.1", "info": {"title": "openapi", "version": "1"}, "paths": {"/health": {"get": {
		"responses": {"200": {"description": "OK"}}, "x-amazon-apigateway-integration": {
			"type": "HTTP_PROXY", "httpMethod": "GET", "uri": "https://app.example.com/health"}}}}}'`
)

// apigateway has the kinds of REST APIs.
var apigateway = []config.Resource{
	// AWS refuses to deploy an API that has no integration yet, so the example's API is given whole.
	{Name: "aws_api_gateway_deployment", ExternalName: importedAs(inRestAPI), Example: "restApiIdRef: {name: openapi}"},
	{
		Name:         "aws_api_gateway_integration",
		ExternalName: builtFrom(restMethod),
		// This has an integration wait for its method.
		References: ujconfig.References{"http_method": {TerraformName: "aws_api_gateway_method", Extractor: `ExtractParamPath("http_method",true)`}},
		Example:    "type: MOCK",
	},
	{Name: "aws_api_gateway_method", ExternalName: builtFrom(restMethod), Example: "{httpMethod: GET, authorization: AWS_IAM}"},
	{Name: "aws_api_gateway_resource", ExternalName: importedAs(inRestAPI), Example: "pathPart: orders"},
	{Name: "aws_api_gateway_rest_api", ExampleVariants: map[string]string{"openapi": "body: " + exampleOpenAPI}},
	{
		Name:         "aws_api_gateway_stage",
		ExternalName: templated("stage_name", "/", inRestAPI),
		Connection:   map[string]string{"endpoint": "invoke_url"},
		Example:      "restApiIdRef: {name: openapi}",
	},
}

// apigatewayv2 has the kinds of HTTP and WebSocket APIs.
var apigatewayv2 = []config.Resource{
	{Name: "aws_apigatewayv2_api", Connection: map[string]string{"endpoint": "api_endpoint"}, Example: "protocolType: HTTP"},
	{Name: "aws_apigatewayv2_api_mapping", ExternalName: importedAs("{{ .external_name }}/{{ .parameters.domain_name }}")},
	{
		Name:         "aws_apigatewayv2_authorizer",
		ExternalName: importedAs(inAPI),
		Example: `{authorizerType: JWT, identitySources: [$request.header.Authorization],
			jwtConfiguration: {issuer: 'https://login.example.com', audience: [orders]}}`,
	},
	{
		Name:         "aws_apigatewayv2_domain_name",
		ExternalName: namedBy("domain_name"),
		Example:      "{domainName: api.example.com, domainNameConfiguration: {endpointType: REGIONAL, securityPolicy: TLS_1_2}}",
	},
	{
		Name:         "aws_apigatewayv2_integration",
		ExternalName: importedAs(inAPI),
		Example:      "{integrationType: HTTP_PROXY, integrationMethod: ANY, integrationUri: 'https://app.example.com'}",
	},
	{Name: "aws_apigatewayv2_route", ExternalName: importedAs(inAPI), Example: "routeKey: GET /orders"},
	{Name: "aws_apigatewayv2_stage", ExternalName: templated("name", "/", inAPI), Connection: map[string]string{"endpoint": "invoke_url"}},
	{Name: "aws_apigatewayv2_vpc_link"},
}
