// Package migrate configures the provider from which make test-migrate moves
// resources: upjet over the Harbor provider, with cluster-scoped kinds in a
// group of its own, so that it can run beside Terrakind.
package migrate

import (
	"fmt"
	"strings"

	"github.com/crossplane/upjet/v2/pkg/config"

	"github.com/terrakind/terrakind/bench/upjet"
	"github.com/terrakind/terrakind/internal/harbor"
)

var kinds = map[string]string{"harbor_project": "Project", "harbor_label": "Label", "harbor_user": "User", "harbor_robot_account": "RobotAccount"}

// Provider describes the kinds.
func Provider() *config.Provider {
	var include, stubs []string
	for name := range kinds {
		include = append(include, "^"+name+"$")
		stubs = append(stubs, fmt.Sprintf(`%q: {"block": {"attributes": {"name": {"type": "string"}}}}`, name))
	}
	schema := `{"format_version": "1.0", "provider_schemas": {"harbor": {"resource_schemas": {` + strings.Join(stubs, ",") + `}}}}`
	linked := harbor.Provider()
	p := upjet.Provider("harbor", []byte(schema), func(r *config.Resource) { r.ShortGroup, r.Kind = "harbor", kinds[r.Name] },
		config.WithRootGroup("crossplane.io"),
		config.WithTerraformProvider(linked),
		config.WithIncludeList(nil),
		config.WithTerraformPluginSDKIncludeList(include))
	p.Resources["harbor_label"].References["project_id"] = config.Reference{TerraformName: "harbor_project"}
	return p
}
