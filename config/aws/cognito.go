package aws

import "github.com/terrakind/terrakind/config"

const userPool = "{{ .parameters.user_pool_id }}"

var cognito = []config.Resource{
	{
		Name:         "aws_cognito_identity_provider",
		ExternalName: templated("provider_name", ":", userPool+":{{ .external_name }}"),
		Example: `{providerType: OIDC, attributeMapping: {username: sub}, providerDetails: {
			client_id: orders, oidc_issuer: 'https://login.example.com', authorize_scopes: openid, attributes_request_method: GET}}`,
	},
	{
		Name:         "aws_cognito_resource_server",
		ExternalName: builtFrom(userPool + "|{{ .parameters.identifier }}"),
		Example:      "{identifier: 'https://api.example.com', scope: [{scopeName: read, scopeDescription: Read orders}]}",
	},
	{Name: "aws_cognito_user_group", ExternalName: templated("name", `^[\w-]+_[0-9a-zA-Z]+/`, userPool+"/{{ .external_name }}")},
	{Name: "aws_cognito_user_pool", Connection: map[string]string{"id": "id", "endpoint": "endpoint"}},
	{
		Name:         "aws_cognito_user_pool_client",
		ExternalName: importedAs(userPool + "/{{ .external_name }}"),
		Connection:   map[string]string{"client_id": "id", "client_secret": "client_secret"},
		Example:      "generateSecret: true",
	},
	{Name: "aws_cognito_user_pool_domain", ExternalName: namedBy("domain")},
}
