package aws

import (
	"strings"

	ujconfig "github.com/crossplane/upjet/v2/pkg/config"

	"github.com/terrakind/terrakind/config"
)

var kms = []config.Resource{
	{Name: "aws_kms_alias", ExternalName: aliasName(), Example: "name: alias/example"},
	{Name: "aws_kms_grant", Example: "operations: [Encrypt, Decrypt]"},
	{Name: "aws_kms_key", ExampleVariants: map[string]string{"primary": "multiRegion: true"}},
	{Name: "aws_kms_replica_key", Example: "{region: us-east-1, primaryKeyArnRef: {name: primary}}"},
}

// aliasName adds the start that every alias needs, and that no Kubernetes name can have.
func aliasName() ujconfig.ExternalName {
	alias := templated("name", "^alias/", "alias/{{ .external_name }}")
	alias.SetIdentifierArgumentFn = func(arguments map[string]any, name string) {
		arguments["name"] = "alias/" + strings.TrimPrefix(name, "alias/")
	}
	return alias
}
