package harbor

import (
	"cmp"

	ujconfig "github.com/crossplane/upjet/v2/pkg/config"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/internal/harbor"
)

func projects() []config.Resource {
	project := refersTo("harbor_project", "id")
	// The provider keeps the name only to tell that the project has gone.
	projectName := []string{"project_name"}
	return []config.Resource{
		{
			Name:         "harbor_project",
			ExternalName: named("name", in("/projects")),
			References:   ujconfig.References{"registry_id": refersTo("harbor_registry", "registry_id")},
			Columns:      []config.Column{{Name: "PUBLIC", Path: "public"}},
			Safe:         map[string]string{"enable_content_trust": "true", "enable_content_trust_cosign": "true"},
			Example:      `{storageQuota: 10}`,
		},
		{Name: "data.harbor_project", Columns: []config.Column{{Name: "PUBLIC", Path: "public"}}, Example: `{name: library}`},
		{Name: "data.harbor_projects", Example: `{public: true}`},
		{Name: "data.harbor_project_member_users", References: ujconfig.References{"project_id": project}},
		{Name: "data.harbor_project_member_groups", References: ujconfig.References{"project_id": project}},
		{
			Name:         "harbor_project_member_user",
			Omit:         projectName,
			ExternalName: unnamed(func(a arguments) string { return inProject("/members")(a.text("user_name"), a) }),
			References:   ujconfig.References{"project_id": project, "user_name": refersTo("harbor_user", "username")},
			Columns:      []config.Column{{Name: "USER", Path: "user_name"}, {Name: "ROLE", Path: "role"}},
			Example:      `{role: developer}`,
		},
		{
			Name: "harbor_project_member_group",
			Omit: projectName,
			ExternalName: unnamed(func(a arguments) string {
				return inProject("/members")(cmp.Or(a.text("ldap_group_dn"), a.text("group_name"), harbor.GroupByNumber+a.text("group_id")), a)
			}),
			References: ujconfig.References{"project_id": project, "group_name": refersTo("harbor_group", "group_name"), "group_id": {}},
			Columns:    []config.Column{{Name: "GROUP", Path: "group_name"}, {Name: "ROLE", Path: "role"}},
			Example:    `{role: guest, type: oidc, groupNameRef: {name: example}}`,
		},
		{
			Name:         "harbor_project_webhook",
			Omit:         projectName,
			ExternalName: named("name", inProject("/webhook/policies")),
			References:   ujconfig.References{"project_id": project},
			Sensitive:    []string{"auth_header"},
			Example:      `{address: "https://ci.example.com/hook", notifyType: http, eventsTypes: [PUSH_ARTIFACT]}`,
		},
		{
			Name:         "harbor_label",
			Omit:         projectName,
			ExternalName: named("name", inProject("/labels")),
			References:   ujconfig.References{"project_id": project},
			Example:      `{color: "#0065AB"}`,
		},
		{
			Name:         "harbor_retention_policy",
			Omit:         projectName,
			ExternalName: unnamed(func(a arguments) string { return a.text("scope") + "/retention" }),
			References:   ujconfig.References{"scope": project},
			Example:      `{schedule: Daily, rule: [{mostRecentlyPushed: 10}]}`,
		},
		{
			Name:         "harbor_immutable_tag_rule",
			Omit:         projectName,
			ExternalName: unnamed(func(a arguments) string { return inProject("/immutabletagrules")(harbor.RuleName(a.text), a) }),
			References:   ujconfig.References{"project_id": project},
			Conflicts:    [][]string{{"repo_matching", "repo_excluding"}, {"tag_matching", "tag_excluding"}},
			Example:      `{repoMatching: "**", tagMatching: "v*"}`,
		},
	}
}
