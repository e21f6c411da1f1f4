// Package aws turns a ProviderConfig into the settings of the AWS provider.
package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/terrakind/terrakind/apis/aws/v1beta1"
	"github.com/terrakind/terrakind/engine"
)

// A block is a Terraform block, by argument name.
type block = map[string]any

// Configure returns settings that allow exactly the way of signing in that spec names.
func Configure(ctx context.Context, spec *v1beta1.ProviderConfigSpec, access engine.Access) (engine.Settings, error) {
	in, err := credentials(ctx, spec.Credentials, access)
	if err != nil {
		return engine.Settings{}, err
	}
	in.roles = slices.Concat(in.roles, spec.AssumeRoleChain)
	defaultRegion := cmp.Or(spec.Region, in.region)

	settings := engine.Settings{
		Config: block{
			"region": instanceRegion(defaultRegion, access.Region(), spec.Endpoint, in),
			// The SDK would otherwise try these when the credentials fail.
			"skip_metadata_api_check":  "true",
			"shared_config_files":      []any{os.DevNull},
			"shared_credentials_files": []any{os.DevNull},

			// max_retries stays at its default, though the SDK then repeats a create whose answer
			// was lost. The limit holds for every call, and a wait for a database ends at the first
			// throttled read that is not repeated. The engine finds such a twin by its owner tag.

			"skip_credentials_validation": spec.SkipCredentialsValidation,
			"skip_region_validation":      spec.SkipRegionValidation,
			"skip_requesting_account_id":  spec.SkipRequestingAccountID,
			"s3_use_path_style":           spec.S3UsePathStyle,
		},
		Env:     map[string]string{},
		Region:  defaultRegion,
		Origin:  in.origin,
		Secrets: slices.DeleteFunc(in.secrets, func(secret string) bool { return secret == "" }),
	}
	maps.Copy(settings.Config, in.arguments)
	maps.Copy(settings.Env, in.env)
	setTags(settings.Config, spec)
	if err := errors.Join(setRoles(&settings, in, time.Now()), setEndpoint(&settings, spec.Endpoint, access.Region())); err != nil {
		return engine.Settings{}, err
	}
	if len(spec.AssumeRoleChain) > 0 {
		settings.Origin = fmt.Sprintf("%s, then assumeRoleChain", in.origin)
	}
	return settings, nil
}

func setTags(provider block, spec *v1beta1.ProviderConfigSpec) {
	if len(spec.DefaultTags) > 0 {
		tags := block{}
		for key, value := range spec.DefaultTags {
			tags[key] = value
		}
		provider["default_tags"] = []any{block{"tags": tags}}
	}
	if ignored := spec.IgnoreTags; ignored != nil {
		provider["ignore_tags"] = []any{block{"keys": list(ignored.Keys), "key_prefixes": list(ignored.KeyPrefixes)}}
	}
}

func list(items []string) []any {
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = item
	}
	return values
}

// withoutEmpty drops the empty strings, which the provider would validate as if they were set.
func withoutEmpty(b block) block {
	maps.DeleteFunc(b, func(_ string, value any) bool { return value == "" })
	return b
}
