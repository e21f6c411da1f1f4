package model

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/released"
)

// SettingsType is the Go type of a ProviderConfig's spec.
const SettingsType = "ProviderConfigSpec"

var (
	// secretSetting matches the path of a string that providers often forget to mark sensitive.
	secretSetting = regexp.MustCompile(`(^|[._])(password|passwd|passphrase|secret|token|credentials?|apikey)$|(^|(api|app|access|account|auth|client|license|private|secret)_)key$`)
	// podSetting matches the name of a setting that leads to the files, programs or identity of the provider's machine.
	podSetting = regexp.MustCompile(`(^|_)(files?|filename|paths?|dir|directory|profile|command|exec|socket)$|(^|_)(msi|cli|imds|use_oidc|in_cluster|(workload|managed)_identity)(_|$)`)
	// A setting that takes a path or the content is checked by its value instead.
	describesFile, describesContent = regexp.MustCompile(`(?i)\bfiles?\b|\bpath (to|of)\b`), regexp.MustCompile(`(?i)\bcontents?\b`)
)

// DeriveSettings makes the provider block fit to be a ProviderConfig's spec. It
// returns the paths of the settings that reach the pod. The maps correct, by
// path, which those are and which are sensitive.
func (p *Provider) DeriveSettings(sensitive, pod map[string]bool) ([]string, error) {
	var faults []error
	for _, corrections := range []map[string]bool{sensitive, pod} {
		for _, path := range slices.Sorted(maps.Keys(corrections)) {
			if _, err := p.Settings.find(path); err != nil {
				faults = append(faults, fmt.Errorf("provider %s: setting %q: %w", p.Name, path, err))
			}
		}
	}
	var reachPod []string
	p.Settings.eachSetting("", func(path string, f *Field) {
		secret, corrected := sensitive[path]
		if !corrected {
			secret = f.Is(kind.Sensitive) || f.Type.Shape == kind.ShapeString && secretSetting.MatchString(path)
		}
		f.Flags &^= kind.Sensitive
		f.set(kind.Sensitive, secret)

		local, corrected := pod[path]
		if !corrected {
			local = podSetting.MatchString(f.Name) || describesFile.MatchString(f.Description) && !describesContent.MatchString(f.Description)
		}
		if local {
			reachPod = append(reachPod, path)
		}
	})

	avoidTenancy(named(p.Settings))
	faults, p.derived = p.history.tolerate(faults), true
	var err error
	p.Settings, p.SettingsAPI, err = p.history.keep(released.Settings, config.Resource{}, p.Settings)

	types := scope{}
	p.SettingsType().GoParameters = types.claim(SettingsType)
	p.SettingsType().objects(func(obj *Type) {
		for _, f := range obj.Fields {
			if nested := f.Type.Object(); nested != nil {
				nested.GoParameters = types.claim(obj.GoParameters + f.Go)
			}
		}
	})
	return reachPod, errors.Join(append(faults, err)...)
}

// tenancyNames are the Go names that kind.Tenancy brings into the spec. Its JSON names are their lowerCamel.
var tenancyNames = []string{"AllowedNamespaces", "AllowedLookups", "Limits", "Tenancy", "GetTenancy"}

// avoidTenancy renames the provider's own settings that have such a name: limits becomes providerLimits.
func avoidTenancy(settings *Type) {
	api, golang := scope{}, scope{}
	for _, f := range settings.Fields {
		api[f.API], golang[f.Go] = true, true
	}
	for _, f := range settings.Fields {
		if !slices.Contains(tenancyNames, f.Go) {
			continue
		}
		if !strings.HasSuffix(f.Go, "Tenancy") && !f.Is(kind.Sensitive) {
			f.API = api.claim("provider" + f.Go)
		}
		f.Go = golang.claim("Provider" + f.Go)
	}
}

func (t *Type) eachSetting(prefix string, visit func(path string, f *Field)) {
	for _, f := range t.Fields {
		visit(prefix+f.Name, f)
		if nested := f.Type.Object(); nested != nil {
			nested.eachSetting(prefix+f.Name+".", visit)
		}
	}
}
