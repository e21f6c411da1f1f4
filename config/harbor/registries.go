package harbor

import (
	ujconfig "github.com/crossplane/upjet/v2/pkg/config"

	"github.com/terrakind/terrakind/config"
)

func registries() []config.Resource {
	return []config.Resource{
		{
			Name:         "harbor_registry",
			ExternalName: named("name", in("/registries")),
			Columns:      []config.Column{{Name: "URL", Path: "endpoint_url"}, {Name: "HEALTH", Path: "status"}},
			// Harbor neither replicates nor caches through a registry that fails its health check.
			Health:  &config.Health{Attribute: "status", Failed: []string{"unhealthy"}},
			Example: `{providerName: docker-hub, endpointUrl: "https://hub.docker.com"}`,
		},
		{Name: "data.harbor_registry", Columns: []config.Column{{Name: "URL", Path: "url"}}, Example: `{name: docker-hub}`},
		{
			Name:         "harbor_replication",
			ExternalName: named("name", in("/replication/policies")),
			References: ujconfig.References{
				"registry_id":    refersTo("harbor_registry", "registry_id"),
				"dest_namespace": refersTo("harbor_project", "name"),
			},
			Columns: []config.Column{{Name: "ACTION", Path: "action"}, {Name: "SCHEDULE", Path: "schedule"}},
			Example: `{action: pull, schedule: "30 2 * * *", destNamespaceRef: {name: example}, filters: [{name: library/alpine}]}`,
		},
		{
			Name:         "harbor_preheat_instance",
			ExternalName: ujconfig.TemplatedStringAsIdentifier("name", "/p2p/preheat/instances/{{ .external_name }}"),
			Example:      `{vendor: dragonfly, endpoint: "https://dragonfly.example.com"}`,
		},
	}
}
