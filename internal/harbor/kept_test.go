package harbor

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// stored puts attributes into the state, as an earlier release would have left them.
func (i *instance) stored(attributes values) *instance {
	all := i.state.Value.AsValueMap()
	text, err := json.Marshal(attributes)
	must(i.t, err)
	for name, value := range i.value(i.block, string(text)).AsValueMap() {
		if _, ok := attributes[name]; ok {
			all[name] = value
		}
	}
	i.state.Value = cty.ObjectVal(all)
	return i
}

// shows refreshes, and checks the state's JSON.
func (i *instance) shows(texts ...string) {
	i.t.Helper()
	must(i.t, i.refresh())
	state, err := ctyjson.Marshal(i.state.Value, i.resource.Type)
	must(i.t, err)
	for _, text := range texts {
		if !strings.Contains(string(state), text) {
			i.t.Errorf("the state has no %s: %s", text, state)
		}
	}
}

func (i *instance) wantPending(config string, names ...string) {
	i.t.Helper()
	if got := i.pending(config); !slices.Equal(slices.Sorted(slices.Values(got)), names) {
		i.t.Errorf("%s would change %v, want %v", config, got, names)
	}
}

const pullTeam = `permissions: [{kind: project, namespace: team, access: [{resource: repository, action: pull}]}]`

// Someone else sets what the config leaves out. That is no drift, and an update leaves it alone.
func TestUpdatesKeepWhatTheConfigLeavesOut(t *testing.T) {
	const hook = `name: a, project_id: /projects/2, notify_type: http, events_types: [PUSH_ARTIFACT], address: "https://a.example.com"`
	for name, c := range map[string]struct {
		resource, first, second string
		path, theirs            string
		kept                    []string
	}{
		"a project's checks": {
			"project", `{name: a}`, `{name: a, public: true}`,
			"/projects/3", `{metadata: {prevent_vul: "true", severity: high, enable_content_trust_cosign: "true", auto_sbom_generation: "true"}}`,
			[]string{`"prevent_vul":"true"`, `"severity":"high"`, `"enable_content_trust_cosign":"true"`, `"auto_sbom_generation":"true"`},
		},
		"a project's quota": {"project", `{name: a}`, `{name: a, public: true}`, "/quotas/3", `{hard: {storage: 1024}}`, []string{`"storage":1024`}},
		"the expiry of a project's allowlist": {
			"project", `{name: a, cve_allowlist: [CVE-1]}`, `{name: a, cve_allowlist: [CVE-1, CVE-2]}`,
			"/projects/3", `{cve_allowlist: {items: [{cve_id: CVE-1}], expires_at: 1893456000}}`, []string{"CVE-2", "1893456000"},
		},
		"the expiry of the system's allowlist": {
			"config_security", `{cve_allowlist: [CVE-1]}`, `{cve_allowlist: [CVE-2]}`,
			"/system/CVEAllowlist", `{items: [{cve_id: CVE-1}], expires_at: 1893456000}`, []string{"CVE-2", "1893456000"},
		},
		"settings": {
			"config_system", `{session_timeout: 5}`, `{session_timeout: 6}`,
			"/configurations", `{read_only: true, banner_message: theirs, storage_per_project: 1024}`,
			[]string{`"read_only":{"editable":true,"value":true}`, `"value":"theirs"`, `"value":1024`},
		},
		"logins": {
			"config_auth", `{auth_mode: oidc, oidc_name: a}`, `{auth_mode: oidc, oidc_name: b}`,
			"/configurations", `{oidc_group_filter: "^harbor-", primary_auth_mode: true, ldap_verify_cert: false}`,
			[]string{`^harbor-`, `"primary_auth_mode":{"editable":true,"value":true}`, `"ldap_verify_cert":{"editable":true,"value":false}`},
		},
		"garbage collection": {
			"garbage_collection", `{schedule: Daily}`, `{schedule: Weekly}`,
			"/system/gc/schedule", `{schedule: {type: Daily, cron: "0 0 0 * * *"}, parameters: {dry_run: true, delete_tag: true, workers: 4}}`,
			[]string{`\"dry_run\":true`, `\"delete_tag\":true`, `\"workers\":4`},
		},
		"audit purge": {
			"purge_audit_log", `{schedule: Daily, audit_retention_hour: 1, include_event_types: "a, b"}`, `{schedule: Weekly, audit_retention_hour: 1, include_event_types: "a, b"}`,
			"/system/purgeaudit/schedule", `{schedule: {type: Daily, cron: "0 0 0 * * *"}, parameters: {dry_run: true, audit_retention_hour: 1, include_event_types: "a,b"}}`,
			[]string{`\"dry_run\":true`, `\"a,b\"`},
		},
		"a robot that was stopped": {
			"robot_account", `{name: a, level: system, ` + pullTeam + `}`, `{name: a, level: system, description: d, ` + pullTeam + `}`,
			"/robots/1", `{name: robot$a, level: system, disable: true, duration: 7, ` + pullTeam + `}`, []string{`"disable":true`, `"duration":7`},
		},
		"a replication that was stopped": {
			"replication", `{name: a, action: push, registry_id: 1}`, `{name: a, action: push, registry_id: 1, description: d}`,
			"/replication/policies/1", `{name: a, dest_registry: {id: 1}, dest_namespace_replace_count: 0, trigger: {type: manual}}`, []string{`"filters":null,"speed"`},
		},
		"a webhook's second target": {
			"project_webhook", `{` + hook + `}`, `{` + hook + `, description: d}`,
			"/projects/2/webhook/policies/1", `{name: a, event_types: [PUSH_ARTIFACT], targets: [{type: http, address: "https://a.example.com"}, {type: slack, address: "https://b.example.com"}]}`,
			[]string{"b.example.com", `"enabled":false`},
		},
		"a registry's type of login": {
			"registry", `{name: a, provider_name: harbor, endpoint_url: "https://a.example.com", access_id: me}`,
			`{name: b, provider_name: harbor, endpoint_url: "https://a.example.com", access_id: me}`,
			"/registries/2", `{credential_type: oauth}`, []string{`"type":"oauth"`},
		},
		"a preheat instance's token": {
			"preheat_instance", `{name: a, vendor: kraken, endpoint: e, auth_mode: OAUTH}`, `{name: a, vendor: kraken, endpoint: f, auth_mode: OAUTH}`,
			"/p2p/preheat/instances/a", `{id: 1, name: a, vendor: kraken, endpoint: e, enabled: true, auth_mode: OAUTH, auth_info: {token: theirs}}`, []string{"theirs"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			tf := startWithTeam(t)
			i := tf.create(c.resource, c.first)
			tf.change("PUT", c.path, c.theirs)
			i.wantPending(c.first)
			i.settle(c.second)
			tf.see(c.path, c.kept...)
		})
	}
}

func TestABannerChangesNothingElse(t *testing.T) {
	tf := start(t)
	tf.change("PUT", "/configurations", `{read_only: true, audit_log_forward_endpoint: "syslog:514", robot_name_prefix: bot-, storage_per_project: 1024, robot_token_duration: 7}`)
	_, before := tf.call("GET", "/configurations", "")
	system := tf.create("config_system", `{banner_message: [{message: hello}]}`)
	tf.see("/configurations", "hello")
	system.shows(`"read_only":true`, `"robot_token_expiration":7`)
	system.settle(`{banner_message: [{message: ""}]}`)
	if _, after := tf.call("GET", "/configurations", ""); after != before {
		t.Errorf("the settings were %s, and are %s", before, after)
	}
	system.settle(`{read_only: false, audit_log_forward_endpoint: ""}`)
	if tf.fake.Setting("read_only") != false || tf.fake.Setting("audit_log_forward_endpoint") != "" {
		t.Error("false and an empty string were taken for unset")
	}

	tf.fake.DropSetting("disabled_audit_log_event_types")
	wantError(t, system.apply(`{disabled_audit_log_event_types: pull_artifact}`), `lacks the setting "disabled_audit_log_event_types"`)
}

// The engine fills a config for settings with what an import reads, empty strings too.
func TestSettingsThatMatchAreNotSent(t *testing.T) {
	tf := start(t)
	before := tf.fake.Writes()
	tf.create("config_auth", `{auth_mode: db_auth, ldap_url: "", ldap_uid: cn, ldap_scope: subtree}`)
	if n := tf.fake.Writes() - before; n != 0 {
		t.Errorf("it made %d writes", n)
	}
}

func TestCertificatesAreVerifiedUnlessTheConfigSaysNo(t *testing.T) {
	for mode, check := range certificateChecks {
		tf := start(t)
		config := `{auth_mode: ` + mode + `}`
		auth := tf.create("config_auth", config)
		if tf.fake.Setting(check) != true {
			t.Errorf("%s was turned off", check)
		}
		// An earlier release left Harbor and the state like this for a config that did not name the check.
		auth.settle(`{auth_mode: `+mode+`, `+check+`: false}`).wantPending(config, check)
		if auth.settle(config); tf.fake.Setting(check) != true {
			t.Errorf("%s stays off", check)
		}
	}

	const hook = `name: a, project_id: /projects/1, notify_type: http, events_types: [PUSH_ARTIFACT], address: "https://a.example.com"`
	webhook := start(t).create("project_webhook", `{`+hook+`}`)
	webhook.shows(`"skip_cert_verify":false`)
	webhook.settle(`{` + hook + `, skip_cert_verify: true}`).stored(values{"project_name": nil}).settle(`{` + hook + `}`).shows(`"skip_cert_verify":false`)
}

func TestARuleThatCopiesWhatItExcludesIsTurnedOff(t *testing.T) {
	const config = `{name: a, action: push, registry_id: 1, speed: 64, filters: [{name: "internal/**", decoration: excludes}]}`
	tf := startWithTeam(t)
	tf.fake.HoldReplications()
	replication := tf.create("replication", strings.Replace(config, ", decoration: excludes", "", 1))
	tf.change("POST", "/replication/executions", `{"policy_id": 1}`)
	replication.stored(values{"filters": []values{{"name": "internal/**", "decoration": "excludes"}}}).shows(`"decoration":""`)

	wantError(t, replication.apply(config), `would copy exactly "internal/**"`)
	replication.shows(`"enabled":false`, `"speed":64`)
	tf.see("/replication/executions", `"Stopped"`)
	_, err := replication.plan(config)
	wantError(t, err, "until you set enabled to true")
	replication.settle(`{name: a, action: push, registry_id: 1, enabled: true, filters: [{name: "public/**"}]}`).shows(`"enabled":true`)
}

func TestTheStateHasWhatHarborMadeOfAValue(t *testing.T) {
	tf := start(t)
	tf.fake.NormalizeDescriptions(strings.ToLower)
	label := tf.new("label")
	must(t, label.apply(`{name: a, description: Loud}`))
	label.shows(`"description":"loud"`)
	label.wantPending(`{name: a, description: Loud}`, "description")
	label.settle(`{name: a, description: quiet}`)
}
