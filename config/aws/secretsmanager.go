package aws

import "github.com/terrakind/terrakind/config"

var secretsmanager = []config.Resource{
	{Name: "aws_secretsmanager_secret"},
	{Name: "aws_secretsmanager_secret_policy", Implicit: true, Example: "policy: " + requiringTLS("secretsmanager:GetSecretValue", "*")},
	{Name: "aws_secretsmanager_secret_version", Example: "secretStringSecretRef: {name: example-secretversion, key: value, generate: true}"},
}
