// Package derived runs a ProviderConfig that the generator derived from the
// provider's own schema: each field of its spec is a setting of the provider block.
package derived

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine"
	"github.com/terrakind/terrakind/engine/internal/adapt"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/textfile"
)

// A Spec is a generated ProviderConfigSpec.
type Spec interface {
	// PodSettings returns dotted Terraform paths, without indexes.
	PodSettings() []string
}

// Configure returns the function to give to [engine.Main].
func Configure[S Spec](written config.Provider, generated kind.Provider) engine.ConfigureFunc[S] {
	var spec S
	return configureWith[S](guard{settings: generated.Settings, api: generated.SettingsAPI, reachPod: spec.PodSettings(), linked: written.Linked != nil})
}

func configureWith[S any](guard guard) engine.ConfigureFunc[S] {
	return func(ctx context.Context, spec *S, access engine.Access) (engine.Settings, error) {
		var raw map[string]any
		if err := value.Recode(spec, &raw); err != nil {
			return engine.Settings{}, err
		}
		// The engine acts on the rest of the spec, which is kind.Tenancy.
		maps.DeleteFunc(raw, func(name string, _ any) bool {
			return !slices.ContainsFunc(cmp.Or(guard.api, guard.settings).Fields, func(f kind.Field) bool { return f.SpecName() == name })
		})
		if err := adapt.RemovedSetting(guard.api, raw); err != nil {
			return engine.Settings{}, err
		}
		var secrets, origins []string
		block, err := adapt.FromSpec(guard.api, guard.settings, raw, "spec", func(f *kind.Field, given any, where string) (cty.Value, error) {
			var ref kind.CredentialsRef
			if err := value.Recode(given, &ref); err != nil {
				return cty.NilVal, fmt.Errorf("%s: %w", where, err)
			}
			secret, err := readSecret(ctx, access, ref, f.Type)
			if err != nil {
				return cty.NilVal, fmt.Errorf("%s: %w", where, err)
			}
			secrets, origins = append(secrets, value.Texts(secret)...), append(origins, access.Describe(ref))
			return secret, nil
		})
		if err != nil {
			return engine.Settings{}, err
		}
		if err := guard.check(block, access); err != nil {
			return engine.Settings{}, err
		}
		settings, _ := value.Plain(block).(map[string]any)
		return engine.Settings{Config: settings, Account: account(guard.settings, block), Origin: strings.Join(origins, ", "), Secrets: secrets}, nil
	}
}

func readSecret(ctx context.Context, access engine.Access, ref kind.CredentialsRef, t *kind.Type) (cty.Value, error) {
	data, err := access.Secret(ctx, ref)
	if err != nil {
		return cty.NilVal, err
	}
	if data, err = textfile.Decode(data); err != nil || !utf8.Valid(data) {
		return cty.NilVal, fmt.Errorf("%s is not text", access.Describe(ref))
	}
	if t.Shape != kind.ShapeString {
		return value.FromJSON(t, data, access.Describe(ref))
	}
	// A Secret that was made from a file has that file's last line break.
	text := strings.TrimRight(string(data), "\r\n")
	if text == "" {
		// Most providers would take that for unset, and look for credentials in the pod.
		return cty.NilVal, fmt.Errorf("%s is empty", access.Describe(ref))
	}
	return cty.StringVal(text), nil
}

// locates matches the settings that say where the resources are.
var locates = regexp.MustCompile(`(^|_)(url|uri|endpoint|host|hostname|address|server|region|project|tenant|account|subscription|organization)(_id|_name)?$`)

// account changes when the same IDs may come to mean other resources.
func account(t *kind.Type, block cty.Value) string {
	var parts []string
	for _, f := range t.Fields {
		if text := value.Text(block.GetAttr(f.Name)); text != "" && !f.Is(kind.Sensitive) && locates.MatchString(f.Name) {
			parts = append(parts, f.Name+"="+text)
		}
	}
	return strings.Join(parts, ",")
}
