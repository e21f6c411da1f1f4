package aws

import "github.com/terrakind/terrakind/config"

var efs = []config.Resource{
	{Name: "aws_efs_access_point"},
	{Name: "aws_efs_file_system", Connection: map[string]string{"id": "id", "endpoint": "dns_name"}, Example: "encrypted: true"},
	{
		Name:         "aws_efs_file_system_policy",
		ExternalName: builtFrom("{{ .parameters.file_system_id }}"),
		Example:      "policy: " + requiringTLS("*", "*"),
	},
	{Name: "aws_efs_mount_target", Example: "securityGroupsRefs: [{name: example}]"},
}
