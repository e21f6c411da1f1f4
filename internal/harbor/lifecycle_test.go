package harbor

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

// A lifecycle takes one resource from a first config to a second, and back.
type lifecycle struct {
	resource, first, second string
	// id is the ID that Harbor gives it, and byName another way to import it.
	id, byName string
	// seen is in the answer to a GET of at (by default, the ID) after the second config.
	at   string
	seen []string
	// unread are the arguments of the second config that an import cannot know.
	unread []string
	// lasting marks settings, which still exist after their deletion.
	lasting bool
}

// Each starts with the project team (2), the registry hub (1) and, unless it sets the way to log in, the user bob (2).
var lifecycles = map[string]lifecycle{
	"project": {
		resource: "project", id: "/projects/3", byName: "/projects/demo",
		first: `{name: demo}`,
		second: `{name: demo, public: true, vulnerability_scanning: false, storage_quota: 10, deployment_security: high,
			cve_allowlist: [CVE-1], auto_sbom_generation: true, enable_content_trust_cosign: true, vulnerability_scanner: clair}`,
		seen:   []string{`"public":"true"`, `"auto_scan":"false"`, `"severity":"high"`, `"prevent_vul":"true"`, `"CVE-1"`, `"reuse_sys_cve_allowlist":"false"`},
		unread: []string{"vulnerability_scanner"},
	},
	"project with a number for a name": {
		resource: "project", id: "/projects/3", byName: "/projects/" + NameInID("2"),
		first: `{name: "2", storage_quota: 1, cve_allowlist: [CVE-1]}`, second: `{name: "2", storage_quota: 3}`,
		at: "/quotas/3", seen: []string{`"storage":3221225472`},
	},
	"proxy cache": {
		resource: "project", id: "/projects/3", byName: "/projects/cache",
		first: `{name: cache, registry_id: 1, storage_quota: 5, proxy_speed_kb: -1}`, second: `{name: cache, registry_id: 1, proxy_speed_kb: 256}`,
		seen: []string{`"proxy_speed_kb":"256"`, `"registry_id":1`},
	},
	"user": {
		resource: "user", id: "/users/3", byName: "/users/" + NameInID("a+b c"),
		first:  `{username: a+b c, full_name: A, email: a@example.com, password: Passw0rd1, admin: true, comment: hello}`,
		second: `{username: a+b c, full_name: B, email: b@example.com, password: Passw0rd2}`,
		seen:   []string{`"realname":"B"`, `"sysadmin_flag":false`, `b@example.com`}, unread: []string{"password"},
	},
	"group": {
		resource: "group", id: "/usergroups/1", byName: "/usergroups/" + NameInID("dev/ops"),
		first: `{group_name: dev/ops, group_type: 3}`, second: `{group_name: dev/ops, group_type: 3}`, seen: []string{`"group_type":3`},
	},
	"user member": {
		resource: "project_member_user", id: "/projects/2/members/3", byName: "/projects/2/members/bob",
		first:  `{project_id: /projects/2, user_name: bob, role: developer}`,
		second: `{project_id: /projects/2, user_name: bob, role: maintainer}`, seen: []string{`"role_name":"maintainer"`},
	},
	"group member": {
		resource: "project_member_group", id: "/projects/2/members/3", byName: "/projects/2/members/ops",
		first:  `{project_id: /projects/2, group_name: ops, type: oidc, role: guest}`,
		second: `{project_id: /projects/2, group_name: ops, type: oidc, role: limitedguest}`, seen: []string{`"role_name":"limitedGuest"`},
	},
	"registry": {
		resource: "registry", id: "/registries/2", byName: "/registries/" + NameInID("a,b=c&d"),
		first:  `{name: ghcr, provider_name: github-ghcr, endpoint_url: "https://ghcr.example.com/"}`,
		second: `{name: "a,b=c&d", provider_name: github, endpoint_url: "https://other.example.com", access_id: me, access_secret: s, insecure: true, description: d}`,
		seen:   []string{`"type":"github-ghcr"`, `"access_key":"me"`, `"access_secret":"*****"`, `other.example.com`}, unread: []string{"access_secret"},
	},
	"pull replication": {
		resource: "replication", id: "/replication/policies/1", byName: "/replication/policies/mirror",
		first: `{name: mirror, action: pull, registry_id: 1, schedule: daily, speed: 0, filters: [{name: "a/**", tag: v1}]}`,
		second: `{name: mirror, action: pull, registry_id: 1, schedule: "30 3 * * 7", dest_namespace: team, dest_namespace_replace: -1, speed: 512,
			description: d, filters: [{name: "b/**"}, {tag: "dev*", decoration: excludes}, {resource: image}]}`,
		seen: []string{`"cron":"0 30 3 * * 0"`, `"speed":512`, `{"type":"tag","value":"dev*","decoration":"excludes"}`},
	},
	"push replication": {
		resource: "replication", id: "/replication/policies/1", byName: "/replication/policies/out",
		first:  `{name: out, action: push, registry_id: 1, enabled: false, override: false}`,
		second: `{name: out, action: push, registry_id: 1, enabled: true, schedule: event_based, deletion: true, filters: [{labels: [a, b], decoration: matches}]}`,
		seen:   []string{`"dest_registry":{"id":1`, `"type":"event_based"`, `"value":["a","b"]`, `"deletion":true`},
	},
	"system robot": {
		resource: "robot_account", id: "/robots/1", byName: "/robots/ci",
		first: `{name: ci, level: system, permissions: [{kind: project, namespace: team, access: [{resource: repository, action: pull}]},
			{kind: system, namespace: /, access: [{resource: label, action: create}]}]}`,
		second: `{name: ci, level: system, disable: true, duration: 30, secret: Passw0rd1, permissions: [
			{kind: project, namespace: team, access: [{resource: repository, action: pull}]},
			{kind: project, namespace: "*", access: [{resource: repository, action: list}]}]}`,
		seen: []string{`"name":"robot$ci"`, `"namespace":"*"`, `"disable":true`, `"duration":30`}, unread: []string{"secret"},
	},
	"project robot": {
		resource: "robot_account", id: "/robots/1", byName: "/robots/team+ci",
		first: `{name: ci, level: project, permissions: [{kind: project, namespace: team, access: [{resource: repository, action: pull}]}]}`,
		second: `{name: ci, level: project, description: d, permissions: [{kind: project, namespace: team,
			access: [{resource: repository, action: pull}, {resource: repository, action: push, effect: allow}]}]}`,
		seen: []string{`"name":"robot$team+ci"`, `"action":"push"`},
	},
	"global label": {
		resource: "label", id: "/labels/1", byName: "/labels/" + NameInID("a/b?c#d"),
		first: `{name: stable}`, second: `{name: "a/b?c#d", color: "#FF0000", description: d}`, seen: []string{`"scope":"g"`, `#FF0000`},
	},
	"project label": {
		resource: "label", id: "/labels/1", byName: "/projects/2/labels/qa",
		first: `{name: qa, project_id: /projects/2}`, second: `{name: qa, project_id: /projects/2, description: d}`, seen: []string{`"project_id":2`},
	},
	"webhook": {
		resource: "project_webhook", id: "/projects/2/webhook/policies/1", byName: "/projects/2/webhook/policies/ci",
		first: `{name: ci, project_id: /projects/2, address: "https://ci.example.com", notify_type: slack, events_types: [PUSH_ARTIFACT]}`,
		second: `{name: ci, project_id: /projects/2, address: "https://ci.example.com", notify_type: http, events_types: [PUSH_ARTIFACT, DELETE_ARTIFACT],
			auth_header: h, payload_format: CloudEvents, skip_cert_verify: false, enabled: false}`,
		seen: []string{`"payload_format":"CloudEvents"`, `"auth_header":"h"`, `DELETE_ARTIFACT`},
	},
	"retention": {
		resource: "retention_policy", id: "/retentions/1", byName: "/projects/2/retention",
		first: `{scope: /projects/2, schedule: daily, rule: [{most_recently_pushed: 5}]}`,
		second: `{scope: /projects/2, schedule: "15 4 * * *", rule: [{n_days_since_last_pull: 30, repo_excluding: "tmp/**", tag_excluding: "dev*", untagged_artifacts: false},
			{always_retain: true, repo_matching: "**", tag_matching: "v*", disabled: true}]}`,
		seen: []string{`"cron":"0 15 4 * * *"`, `{"nDaysSinceLastPull":30}`, `"template":"always","disabled":true`, `repoExcludes`},
	},
	"immutability, disabled and edited at once": {
		resource: "immutable_tag_rule", id: "/projects/2/immutabletagrules/1", byName: "/projects/2/immutabletagrules/" + NameInID("!tmp/**:final-*"),
		first:  `{project_id: /projects/2, tag_matching: "v*", disabled: true}`,
		second: `{project_id: /projects/2, tag_matching: "final-*", repo_excluding: "tmp/**"}`,
		at:     "/projects/2/immutabletagrules", seen: []string{`"pattern":"final-*"`, `repoExcludes`},
	},
	"preheat": {
		resource: "preheat_instance", id: "/p2p/preheat/instances/p2p",
		first:  `{name: p2p, vendor: dragonfly, endpoint: "https://p2p.example.com"}`,
		second: `{name: p2p, vendor: dragonfly, endpoint: "https://p2p.example.com", auth_mode: BASIC, username: u, password: p, description: d}`,
		seen:   []string{`"auth_mode":"BASIC"`, `"password":"p"`}, unread: []string{"password"},
	},
	"system": {
		resource: "config_system", id: "configuration/system", lasting: true,
		first: `{robot_token_expiration: 30}`, second: `{robot_token_expiration: 60, storage_per_project: 2, banner_message: [{message: hello}]}`,
		at: "/configurations", seen: []string{`"value":2147483648`, `\"message\":\"hello\"`, `"robot_token_duration":{"editable":true,"value":60}`},
	},
	"OIDC": {
		resource: "config_auth", id: "/configurations", lasting: true,
		first:  `{auth_mode: db_auth}`,
		second: `{auth_mode: oidc, oidc_name: sso, oidc_endpoint: "https://sso.example.com", oidc_client_id: c, oidc_client_secret: s, oidc_auto_onboard: true}`,
		seen:   []string{`"value":"oidc_auth"`, `"value":"sso"`}, unread: []string{"oidc_client_secret"},
	},
	"LDAP": {
		resource: "config_auth", id: "/configurations", lasting: true,
		first:  `{auth_mode: ldap_auth, ldap_url: "ldap://a.example.com", ldap_group_uid: name}`,
		second: `{auth_mode: ldap_auth, ldap_url: "ldap://b.example.com", ldap_scope: onelevel, ldap_group_gid: gid, ldap_search_password: p}`,
		seen:   []string{`"ldap_scope":{"editable":true,"value":1}`, `"ldap_group_attribute_name":{"editable":true,"value":"gid"}`}, unread: []string{"ldap_search_password"},
	},
	"security": {
		resource: "config_security", id: "/system/CVEAllowlist", lasting: true,
		first: `{cve_allowlist: [CVE-1]}`, second: `{cve_allowlist: [CVE-1, CVE-2], expires_at: 1893456000}`, seen: []string{`CVE-2`, `1893456000`},
	},
	"garbage collection": {
		resource: "garbage_collection", id: "/system/gc/schedule",
		first: `{schedule: Daily}`, second: `{schedule: "0 4 * * 6", delete_untagged: true, workers: 2}`,
		seen: []string{`"type":"Custom","cron":"0 0 4 * * 6"`, `\"workers\":2`},
	},
	"audit purge": {
		resource: "purge_audit_log", id: "/system/purgeaudit/schedule",
		first:  `{schedule: Daily, audit_retention_hour: 24, include_operations: "create,pull"}`,
		second: `{schedule: weekly, audit_retention_hour: 48, include_event_types: delete_artifact}`, seen: []string{`"type":"Weekly"`, `:48`},
	},
	"interrogation": {
		resource: "interrogation_services", id: "/system/scanAll/schedule",
		first: `{vulnerability_scan_policy: Daily}`, second: `{vulnerability_scan_policy: "0 0 6 * * 6", default_scanner: Clair}`,
		at: "/projects/1/scanner", seen: []string{`"name":"Clair"`}, unread: []string{"default_scanner"},
	},
	"tasks": {
		resource: "tasks", id: "/system/scanAll/schedule",
		first: `{vulnerability_scan_policy: daily}`, second: `{vulnerability_scan_policy: hourly}`, seen: []string{`"type":"Hourly"`},
	},
}

func startWithTeam(t *testing.T) *terraform {
	tf := start(t)
	tf.fake.AddScanner("Clair")
	tf.change("POST", "/projects", `{project_name: team}`)
	tf.change("POST", "/registries", `{name: hub, type: docker-hub, url: "https://hub.example.com"}`)
	return tf
}

func (tf *terraform) addBob() {
	tf.change("POST", "/users", `{username: bob, realname: Bob, email: bob@example.com, password: Passw0rdB}`)
}

func (l lifecycle) wantNoImport(t *testing.T, tf *terraform) {
	t.Helper()
	if tf.imported(l.resource, l.id).state.Exists() {
		t.Errorf("%s can still be imported", l.id)
	}
}

func TestLifecycles(t *testing.T) {
	for name, l := range lifecycles {
		t.Run(name, func(t *testing.T) {
			tf := startWithTeam(t)
			if l.resource != "config_auth" {
				tf.addBob()
			}
			if l.byName != "" && tf.imported(l.resource, l.byName).state.Exists() {
				t.Fatalf("%s exists before it is created", l.byName)
			}
			i := tf.create(l.resource, l.first).settle(l.second)
			tf.see(cmp.Or(l.at, l.id), l.seen...)

			for _, id := range []string{l.id, cmp.Or(l.byName, l.id)} {
				imported := tf.imported(l.resource, id)
				if got := imported.pending(l.second); !sameSet(got, l.unread) {
					t.Errorf("after importing %s the plan changes %v, want %v", id, got, l.unread)
				}
				if imported.text("id") != l.id || i.text("id") != l.id {
					t.Errorf("created %s and imported %s, want %s", i.text("id"), imported.text("id"), l.id)
				}
			}

			// Whatever another hand changes must show, and be repaired.
			other := *i
			other.settle(l.first)
			if l.first != l.second && len(i.pending(l.second)) == 0 {
				t.Error("a change made outside goes unnoticed")
			}
			i.settle(l.second)
			tf.see(cmp.Or(l.at, l.id), l.seen...)

			must(t, i.destroy())
			must(t, i.destroy())
			if !l.lasting {
				i.wantGone()
				l.wantNoImport(t, tf)
			}
		})
	}
}

func TestEveryResourceHasALifecycle(t *testing.T) {
	var covered []string
	for _, l := range lifecycles {
		covered = append(covered, l.resource)
	}
	for name := range Provider().ResourcesMap {
		if !slices.Contains(covered, strings.TrimPrefix(name, "harbor_")) {
			t.Errorf("%s has none", name)
		}
	}
}
