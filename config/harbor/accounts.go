package harbor

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	ujconfig "github.com/crossplane/upjet/v2/pkg/config"
	"github.com/zclconf/go-cty/cty"
	corev1 "k8s.io/api/core/v1"

	"github.com/terrakind/terrakind/config"
)

func accounts() []config.Resource {
	return []config.Resource{
		{
			Name:         "harbor_user",
			ExternalName: named("username", in("/users")),
			Connection:   map[string]string{"username": "username", "password": "password"},
			Example:      `{fullName: Example User, email: user@example.com, passwordSecretRef: {name: example-user, key: password, generate: true}}`,
		},
		{Name: "harbor_group", ExternalName: named("group_name", in("/usergroups")), Example: `{groupType: 3}`},
		{Name: "data.harbor_users", Example: `{username: example}`},
		{Name: "data.harbor_groups", Example: `{groupName: example}`},
		{Name: "data.harbor_robot_accounts", References: ujconfig.References{"project_id": refersTo("harbor_project", "project_id")}, Example: `{level: system}`},
		{
			Name:         "harbor_robot_account",
			ExternalName: named("name", locateRobot),
			References:   ujconfig.References{"permissions.namespace": refersTo("harbor_project", "name")},
			Columns:      []config.Column{{Name: "USERNAME", Path: "full_name"}, {Name: "EXPIRES", Path: "expires_at"}},
			Health:       &config.Health{Attribute: "status", Failed: []string{"expired", "disabled"}},
			Intended:     map[string]string{"disabled": "disable"},
			Safe:         map[string]string{"disable": "true"},
			Connection:   map[string]string{"username": "full_name", "password": "secret"},
			ExtraSecret: &config.ExtraSecret{
				Field:       "writePullSecretToRef",
				Description: "It gets the robot's login, for use in imagePullSecrets.",
				Type:        corev1.SecretTypeDockerConfigJson,
				Publish:     pullSecret,
			},
			Example: `{level: project, permissions: [{kind: project, namespaceRef: {name: example}, access: [{resource: repository, action: pull}]}]}`,
		},
	}
}

// locateRobot puts its project before the name of a project's robot, as Harbor does, unless it is there.
func locateRobot(name string, a arguments) string {
	if permissions, _ := a["permissions"].([]any); len(permissions) > 0 && a.text("level") == "project" && !strings.Contains(name, "+") {
		permission, _ := permissions[0].(map[string]any)
		name = arguments(permission).text("namespace") + "+" + name
	}
	return in("/robots")(name, a)
}

func pullSecret(_ context.Context, observed config.Observed) (config.Published, error) {
	name, secret := observed.State.GetAttr("full_name"), observed.State.GetAttr("secret")
	if secret.IsNull() || secret.AsString() == "" {
		secret = observed.State.GetAttr("secret_wo")
	}
	if name.IsNull() || secret.IsNull() || secret.AsString() == "" {
		// A write-only secret has replaced whichever was published.
		if version := observed.State.GetAttr("secret_wo_version"); !version.IsNull() && !version.RawEquals(cty.Zero) {
			return config.Published{}, errors.New("a write-only secret cannot go into a pull secret: set spec.forProvider.secretSecretRef instead")
		}
		if known := observed.Current[corev1.DockerConfigJsonKey]; len(known) > 0 {
			return config.Published{Data: map[string][]byte{corev1.DockerConfigJsonKey: known}}, nil
		}
		return config.Published{}, errors.New("the robot's secret is not known, as Harbor shows it only once: set spec.forProvider.secretSecretRef")
	}
	address, err := url.Parse(observed.Settings.GetAttr("url").AsString())
	if err != nil {
		return config.Published{}, err
	}
	type login struct {
		Username string `json:"username"`
		Password string `json:"password"`
		Auth     []byte `json:"auth"`
	}
	data, err := json.Marshal(map[string]map[string]login{"auths": {
		address.Host: {name.AsString(), secret.AsString(), []byte(name.AsString() + ":" + secret.AsString())},
	}})
	return config.Published{Data: map[string][]byte{corev1.DockerConfigJsonKey: data}}, err
}
