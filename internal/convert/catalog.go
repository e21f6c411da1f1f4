package convert

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator"
)

const version = "v1beta1"

// A catalog has a kind for every resource of one provider. Building it takes seconds, so that waits for the first need.
type catalog struct {
	provider   config.Provider
	byName     map[string]*generator.APIKind
	byResource map[string]*generator.APIKind
	err        error
}

// otherNames has the kinds that upjet's providers call otherwise than we do.
var otherNames = map[string]string{
	"aws/rds/Instance":                         "aws_db_instance",
	"azure/containerservice/KubernetesCluster": "azurerm_kubernetes_cluster",
}

func (c *catalog) load(ctx context.Context) error {
	if c.byName != nil || c.err != nil {
		return c.err
	}
	wanted := []string{"*"}
	for _, r := range c.provider.Resources {
		wanted = append(wanted, r.Name) // The glob leaves out data sources.
	}
	kinds, err := generator.API(ctx, c.provider, generator.Options{Resources: wanted})
	if err != nil {
		c.err = err
		return err
	}
	c.byName, c.byResource = map[string]*generator.APIKind{}, map[string]*generator.APIKind{}
	for _, k := range kinds {
		c.byName[strings.ToLower(k.Service+"/"+k.Name)], c.byResource[squeezed(k.Resource)] = k, k
	}
	return nil
}

// squeezed is a resource's name without its provider's prefix or underscores.
func squeezed(resource string) string {
	prefix, name, _ := strings.Cut(resource, "_")
	if strings.HasPrefix(prefix, "data.") {
		name = "data." + name
	}
	return strings.ReplaceAll(name, "_", "")
}

func (c *catalog) group() string { return c.provider.Name + "." + c.provider.RootGroup }

func (c *catalog) entry(k *generator.APIKind) (config.Resource, bool) {
	at := slices.IndexFunc(c.provider.Resources, func(r config.Resource) bool { return r.Name == k.Resource })
	if at < 0 {
		return config.Resource{}, false
	}
	return c.provider.Resources[at], true
}

func (o origin) key() string { return o.provider.Name + "/" + o.service + "/" + o.kind }

// ours returns our kind for the same cloud resource, or nil. The catalog must be loaded.
func (o origin) ours() *generator.APIKind {
	if o.handWritten {
		return o.byResource[squeezed(o.older().resource)]
	}
	if resource, ok := otherNames[o.key()]; ok {
		return o.byResource[squeezed(resource)]
	}
	kind := strings.ToLower(o.kind)
	if o.provider.Rules.Services && !o.jet {
		return o.byName[o.service+"/"+kind]
	}
	// These providers cut Terraform's names into a group and a kind at other places than we do.
	return cmp.Or(o.byName[o.service+"/"+kind], o.byResource[o.service+kind], o.byResource[kind])
}
