// Package harbor is a Terraform provider for the Harbor registry.
//
// It has the arguments and the IDs of goharbor/harbor 3.12, so that either can
// serve provider-harbor. Its defaults differ where those would lift a limit or a
// check. It reads nothing from the process's environment.
package harbor

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// CABundleHeader is the entry of the headers setting that holds a PEM bundle in
// base64. It is never sent. A setting of its own would change the type of the
// provider block, and the official binary would then refuse every configuration.
const CABundleHeader = "Terrakind-Ca-Bundle"

// Provider returns a new, unconfigured provider.
func Provider() *schema.Provider {
	return &schema.Provider{
		Schema: fields{
			"url":          text("Address of Harbor."),
			"username":     text("User or robot account to log in as."),
			"password":     text("Password of that account."),
			"bearer_token": text("Token to send instead of a username and password."),
			"session_id":   text("Session cookie to send instead of a username and password."),
			"insecure":     flag("Skip the verification of Harbor's certificate."),
			"api_version":  number("Version of Harbor's API.", byDefault(2), between(2, 2)),
			"robot_prefix": text("Prefix of robot names, for accounts that may not read Harbor's settings."),
			"headers":      field(schema.TypeMap, "Headers to set on every request.", ofText, sensitive),
		},
		ResourcesMap: map[string]*schema.Resource{
			"harbor_config_auth":            authResource().build(),
			"harbor_config_security":        securityResource().build(),
			"harbor_config_system":          systemResource().build(),
			"harbor_garbage_collection":     garbageCollectionResource().build(),
			"harbor_group":                  groupResource().build(),
			"harbor_immutable_tag_rule":     immutabilityResource().build(),
			"harbor_interrogation_services": interrogationResource().build(),
			"harbor_label":                  labelResource().build(),
			"harbor_preheat_instance":       preheatResource().build(),
			"harbor_project":                projectResource().build(),
			"harbor_project_member_group":   groupMemberResource().build(),
			"harbor_project_member_user":    userMemberResource().build(),
			"harbor_project_webhook":        webhookResource().build(),
			"harbor_purge_audit_log":        auditPurgeResource().build(),
			"harbor_registry":               registryResource().build(),
			"harbor_replication":            replicationResource().build(),
			"harbor_retention_policy":       retentionResource().build(),
			"harbor_robot_account":          robotResource().build(),
			"harbor_tasks":                  tasksResource().build(),
			"harbor_user":                   userResource().build(),
		},
		DataSourcesMap: dataSources(),
		ConfigureContextFunc: func(ctx context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			c, err := configure(ctx, block{d.Get})
			return c, diag.FromErr(err)
		},
	}
}

func configure(ctx context.Context, settings block) (*client, error) {
	base, err := ParseURL(settings.text("url"))
	if err != nil {
		return nil, err
	}
	header, login, err := requestHeader(settings)
	if err != nil {
		return nil, err
	}
	bundle, err := base64.StdEncoding.DecodeString(header.Get(CABundleHeader))
	if err != nil {
		return nil, fmt.Errorf("header %s is not base64: %w", CABundleHeader, err)
	}
	header.Del(CABundleHeader)
	httpClient, err := newHTTPClient(bundle, settings.flag("insecure"))
	if err != nil {
		return nil, err
	}
	c := &client{http: httpClient, base: base, header: header, login: login, robotPrefix: settings.text("robot_prefix")}
	c.sessions.turn = make(chan struct{}, 1)
	if id := settings.text("session_id"); id != "" {
		if c.sessions.current, err = c.api(ctx).newSession(); err != nil {
			return nil, err
		}
		c.sessions.current.cookies[sessionCookie] = &http.Cookie{Name: sessionCookie, Value: id}
	}
	user, err := c.api(ctx).currentUser()
	c.sessions.renewable = user != 0 && login.username != ""
	return c, err
}

func requestHeader(settings block) (header http.Header, login basicLogin, err error) {
	header = http.Header{"Accept": {"application/json"}, "Content-Type": {"application/json"}}
	switch {
	case settings.text("session_id") != "":
	case settings.text("bearer_token") != "":
		header.Set("Authorization", "Bearer "+settings.text("bearer_token"))
	case settings.text("username") != "" && settings.text("password") != "":
		login = basicLogin{settings.text("username"), settings.text("password")}
	default:
		return nil, login, errors.New("no credentials: set username and password, bearer_token or session_id")
	}
	for name, value := range as[map[string]any](settings.attribute("headers")) {
		header.Set(name, as[string](value))
	}
	return header, login, nil
}
