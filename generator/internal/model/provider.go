package model

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/config"
)

// readProvider applies and checks the settings that concern the whole provider.
func (b *builder) readProvider() {
	p, schema := b.config, b.snapshot.Schema
	fault := func(entry string, err error) { b.fault("provider "+p.Name, entry, err) }

	for i, err := range []error{invalid(p.Name, validation.IsDNS1035Label), invalid(p.RootGroup, validation.IsDNS1123Subdomain)} {
		if err != nil {
			b.fatal = append(b.fatal, fmt.Errorf("provider %s: %s: %w", p.Name, []string{"Name", "RootGroup"}[i], err))
		}
	}
	for _, r := range p.Resources {
		if _, twice := b.entries[r.Name]; twice {
			fault("Resources", fmt.Errorf("%s is listed twice", r.Name))
		} else if err := b.known(r.Name); err != nil {
			fault("Resources", err)
		} else {
			b.entries[r.Name] = r
		}
	}

	for _, name := range p.Outputs {
		fault("Outputs", b.someResourceHas(name))
	}
	if p.Region != nil {
		fault("Region.Argument", b.someResourceHas(p.Region.Argument))
	}
	if p.OwnerTags != "" {
		fault("OwnerTags", b.someResourceHas(p.OwnerTags))
	}

	b.provider.Settings = named(fromSchema(schema.ConfigSchema))
	b.provider.DataSources = map[string]*Type{}
	for _, name := range p.DataSources {
		if schema.DataSourceSchemas[name] == nil {
			fault("DataSources", fmt.Errorf("the provider has no data source %q%s", name, suggest(name, slices.Collect(maps.Keys(schema.DataSourceSchemas)))))
		}
		b.provider.DataSources[name] = named(fromSchema(schema.DataSourceSchemas[name]))
	}
	publishes := func(r config.Resource) bool { return r.Publish != nil || r.ExtraSecret != nil }
	if len(p.DataSources) > 0 && p.Metadata == nil && !slices.ContainsFunc(p.Resources, publishes) {
		fault("DataSources", errors.New("nothing reads them: there is no Metadata or Publish function"))
	}

	fault("Example", yaml.UnmarshalStrict([]byte(p.Example), &b.provider.Example))
	for _, name := range slices.Sorted(maps.Keys(b.provider.Example)) {
		if !b.someArgument(func(argument string) bool { return apiName(argument) == name }) {
			fault("Example", fmt.Errorf("no resource has an argument with the API name %q", name))
		}
	}
}

func (b *builder) known(resource string) error {
	if b.inferred[resource] != nil {
		return nil
	}
	what := "resource"
	if isLookup(resource) {
		what = "data source"
	}
	return fmt.Errorf("the provider has no %s %q%s", what, resource, suggest(resource, slices.Collect(maps.Keys(b.inferred))))
}

func (b *builder) someResourceHas(name string) error {
	if b.someArgument(func(argument string) bool { return argument == name }) {
		return nil
	}
	return fmt.Errorf("no resource has an argument %q", name)
}

func (b *builder) someArgument(match func(string) bool) bool {
	for _, s := range b.snapshot.Schema.ResourceSchemas {
		for name, a := range s.Block.Attributes {
			if (a.Required || a.Optional) && match(name) {
				return true
			}
		}
		for name := range s.Block.NestedBlocks {
			if match(name) {
				return true
			}
		}
	}
	return false
}

// invalid turns the result of one of Kubernetes' name checks into an error.
func invalid(name string, check func(string) []string) error {
	if reasons := check(name); len(reasons) > 0 {
		return fmt.Errorf("%q is not valid: %s", name, strings.Join(reasons, "; "))
	}
	return nil
}

// onRegistry matches the source of a provider that Terraform's registry documents.
var onRegistry = regexp.MustCompile(`^(?:registry\.terraform\.io/)?([\w-]+/[\w-]+)$`)

// page returns the address of a resource's documentation, or "".
func (b *builder) page(resource string) string {
	source := onRegistry.FindStringSubmatch(cmp.Or(b.config.Source, b.snapshot.Source))
	_, short, prefixed := strings.Cut(resource, "_")
	if source == nil || !prefixed {
		return ""
	}
	section := "resources"
	if isLookup(resource) {
		section = "data-sources"
	}
	version := cmp.Or(b.config.Version, b.snapshot.Version, "latest")
	return "https://registry.terraform.io/providers/" + path.Join(source[1], url.PathEscape(version), "docs", section, url.PathEscape(short))
}
