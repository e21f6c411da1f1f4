package harbor

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
)

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ resource, config, want string }{
		{"project", `{name: Team}`, "not in lower case"},
		{"project", `{name: team}`, "already exists"},
		{"project", `{name: a, registry_id: 9}`, "registry 9 not found"},
		{"project", `{name: a, proxy_speed_kb: 5}`, "only a proxy cache"},
		{"project", `{name: a, registry_id: 1, enable_content_trust: true}`, "a proxy cache cannot"},
		{"project", `{name: a, storage_quota: 9000000000}`, "storage_quota"},
		{"project", `{name: a, storage_quota: 0}`, "above 0"},
		{"project", `{name: a, storage_quota: -0.5}`, "above 0"},
		{"registry", `{name: a, provider_name: harbor, endpoint_url: a.example.com}`, "must start with https://"},
		{"registry", `{name: a, provider_name: harbor, endpoint_url: "https://me:s@a.example.com"}`, "drops the user"},
		{"registry", `{name: a, provider_name: harbor, endpoint_url: "https://a.example.com", access_secret: s}`, "set access_id"},
		{"project_webhook", `{name: a, project_id: /projects/2, notify_type: http, events_types: [PUSH_ARTIFACT], address: a.example.com}`, "must start with https://"},
		{"replication", `{name: a, action: push, registry_id: 1, filters: [{name: "a/**", decoration: excludes}]}`, "excludes only by tag or labels"},
		{"replication", `{name: a, action: push, registry_id: 1, filters: [{resource: image, tag: a, decoration: excludes}]}`, "excludes only by tag or labels"},
		{"replication", `{name: a, action: push, registry_id: 1, filters: [{tag: "dev,test", decoration: excludes}]}`, "{a,b}"},
		{"replication", `{name: a, action: pull, registry_id: 1, schedule: event_based}`, "never run"},
		{"retention_policy", `{scope: /projects/2, rule: [{always_retain: true, tag_matching: "v*,latest"}]}`, "{a,b}"},
		{"retention_policy", `{scope: /projects/2, rule: [{most_recently_pushed: -1}]}`, "most_recently_pushed"},
		{"immutable_tag_rule", `{project_id: /projects/2, tag_matching: "{v*, latest}"}`, "{a,b}"},
		{"preheat_instance", `{name: a, vendor: kraken, endpoint: e, token: t}`, "only with auth_mode OAUTH"},
		{"preheat_instance", `{name: a, vendor: kraken, endpoint: e, auth_mode: OAUTH, password: p}`, "only with auth_mode BASIC"},
		{"purge_audit_log", `{schedule: Daily, audit_retention_hour: 1, include_operations: push}`, `has "push"`},
		{"project", `{name: a, vulnerability_scanner: nope}`, `no scanner named "nope"`},
		{"project_member_user", `{project_id: team, user_name: bob, role: guest}`, "such as /projects/2"},
		{"project_member_user", `{project_id: /projects/2, user_name: bob, role: guest}`, "user bob is not found"},
		{"registry", `{name: a, provider_name: nope, endpoint_url: "https://a.example.com"}`, "docker-hub"},
		{"registry", `{name: a, provider_name: docker-hub, endpoint_url: "https://a.invalid"}`, "unhealthy"},
		{"replication", `{name: a, action: pull, registry_id: 1, schedule: sometimes}`, "five fields"},
		{"replication", `{name: a, action: pull, registry_id: 1, schedule: "* * * * *"}`, "Minutes field"},
		{"retention_policy", `{scope: /projects/2, rule: [{always_retain: true}, {tag_matching: a}]}`, "rule 2: set exactly one"},
		{"retention_policy", `{scope: /projects/2, rule: [{always_retain: true, most_recently_pushed: 1}]}`, "exactly one"},
		{"immutable_tag_rule", `{project_id: /projects/2, tag_matching: a, tag_excluding: b}`, "remove one"},
	} {
		t.Run(c.config, func(t *testing.T) {
			wantError(t, startWithTeam(t).new(c.resource).apply(c.config), c.want)
		})
	}
}

func TestImportRefusesAnotherKindsID(t *testing.T) {
	tf := start(t)
	for _, id := range []string{"/users/1", "demo", "", "/projects/", "/projects/1/members/1", "/projects/1?x", "/projects/%zz", "/projects/..", "/projects/%2E"} {
		_, err := tf.provider.Import(t.Context(), tf.new("project").resource, id, nil)
		wantError(t, err, "/projects/{id}")
	}
}

func TestFailedUpdateKeepsTheState(t *testing.T) {
	const config = `{username: a, full_name: A, email: a@example.com, password: %s}`
	user := start(t).create("user", fmt.Sprintf(config, "Passw0rd1"))
	wantError(t, user.apply(fmt.Sprintf(config, "weak")), "8-128")
	if got := user.text("password"); got != "Passw0rd1" {
		t.Errorf("the state has the password %q", got)
	}
}

func (tf *terraform) wantLogin(username, password string) {
	tf.t.Helper()
	if status, _ := tf.callAs(username, password, "GET", "/users/current", ""); status == http.StatusUnauthorized {
		tf.t.Errorf("%s cannot log in with %q", username, password)
	}
}

func TestPasswords(t *testing.T) {
	const config = `{username: a, full_name: A, email: a@example.com, %s}`
	tf := start(t)
	user := tf.create("user", fmt.Sprintf(config, "password_wo: Passw0rd1, password_wo_version: 1"))
	tf.wantLogin("a", "Passw0rd1")
	user.settle(fmt.Sprintf(config, "password_wo: Passw0rd2, password_wo_version: 2"))
	tf.wantLogin("a", "Passw0rd2")
	// Harbor refuses to set the password that the user has.
	tf.imported("user", "/users/a").settle(fmt.Sprintf(config, "password: Passw0rd2"))
}

func TestRobotSecrets(t *testing.T) {
	config := func(name, more string) string {
		return fmt.Sprintf(`{name: %s, level: system, permissions: [{kind: project, namespace: library, access: [{resource: repository, action: pull}]}], %s}`, name, more)
	}
	tf := start(t)
	generated := tf.create("robot_account", config("a", ""))
	tf.wantLogin("robot$a", generated.text("secret"))
	generated.settle(config("a", "description: changed"))
	tf.wantLogin("robot$a", generated.text("secret"))
	generated.settle(config("a", "secret_wo: Passw0rd0, secret_wo_version: 1"))
	tf.wantLogin("robot$a", "Passw0rd0")

	tf.create("robot_account", config("b", "secret: Passw0rd1"))
	tf.wantLogin("robot$b", "Passw0rd1")

	weak := tf.new("robot_account")
	wantError(t, weak.apply(config("c", "secret: weak")), "8-128")
	tf.wantLogin("robot$c", weak.text("secret"))

	tf.change("PUT", "/configurations", `{robot_name_prefix: bot-}`)
	if got := tf.imported("robot_account", "/robots/1").text("name"); got != "a" {
		t.Errorf("imported the name %q", got)
	}
	login(t, tf.fake, tf.url, "bot-b", "Passw0rd1").imported("project", "/projects/library").text("id")
}

func TestImportedRegistryKeepsItsSecret(t *testing.T) {
	tf := start(t)
	tf.fake.SetRemote("https://a.example.com", fakeharbor.Remote{Username: "me", Passwords: []string{"s"}})
	const config = `{name: a, provider_name: harbor, endpoint_url: "https://a.example.com", access_id: me, %s}`
	tf.create("registry", fmt.Sprintf(config, "access_secret: s"))
	tf.imported("registry", "/registries/a").settle(fmt.Sprintf(config, "description: changed"))
}

func TestQuotaThatIsNoWholeGiB(t *testing.T) {
	tf := start(t)
	project := tf.create("project", `{name: a, storage_quota: 2}`)
	for _, bytes := range []int{2*gib - 1, 2*gib + 1} {
		tf.change("PUT", "/quotas/2", fmt.Sprintf(`{hard: {storage: %d}}`, bytes))
		for range 3 {
			if got := project.pending(`{name: a, storage_quota: 2}`); !slices.Equal(got, []string{"storage_quota"}) {
				t.Fatalf("with %d bytes the plan changes %v", bytes, got)
			}
		}
		project.settle(`{name: a, storage_quota: 2}`)
	}
	project.settle(`{name: a, storage_quota: 0.1}`)
	tf.see("/quotas/2", `"storage":107374182}`)
}

func TestForceDestroy(t *testing.T) {
	tf := start(t)
	project := tf.create("project", `{name: a}`)
	for n := range 150 {
		must(t, tf.fake.Push("a", fmt.Sprintf("team/app%d", n)))
	}
	wantError(t, project.destroy(), "contains repositories")
	must(t, project.settle(`{name: a, force_destroy: true}`).destroy())
	project.wantGone()
}

func TestRetentionTakesOnlyAVacantPlace(t *testing.T) {
	tf := startWithTeam(t)
	tf.change("POST", "/projects", `{project_name: cache, registry_id: 1}`)
	if tf.imported("retention_policy", "/projects/3/retention").state.Exists() {
		t.Error("the policy that Harbor gives a proxy cache counts as someone's")
	}
	const config = `{scope: /projects/3, rule: [{most_recently_pulled: 3}]}`
	tf.create("retention_policy", config)
	tf.see("/retentions/1", `"latestPulledN":3`)
	wantError(t, tf.new("retention_policy").apply(config), "already has retention policy")
}

func TestExecuteOnChanged(t *testing.T) {
	tf := startWithTeam(t)
	const config = `{name: a, action: pull, registry_id: 1, execute_on_changed: true, description: %s}`
	tf.create("replication", fmt.Sprintf(config, "a")).settle(fmt.Sprintf(config, "b"))
	if _, answer := tf.call("GET", "/replication/executions", ""); strings.Count(answer, "policy_id") != 2 {
		t.Errorf("want two runs: %s", answer)
	}
}

func TestChangesThatHarborCannotMakeNeedReplacement(t *testing.T) {
	tf := startWithTeam(t)
	wantError(t, tf.create("group", `{group_name: a, group_type: 3}`).apply(`{group_name: a, group_type: 2}`), "group_type")
	wantError(t, tf.create("label", `{name: a}`).apply(`{name: a, project_id: /projects/2}`), "project_id")
}

func TestOrdinaryUser(t *testing.T) {
	admin := startWithTeam(t)
	admin.addBob()
	bob := login(t, admin.fake, admin.url, "bob", "Passw0rdB")
	if bob.imported("project", "/projects/own").state.Exists() {
		t.Error("a missing project exists")
	}
	own := bob.create("project", `{name: own}`).settle(`{name: own, public: true}`)
	must(t, own.destroy())
	own.wantGone()

	hidden := admin.imported("project", "/projects/team")
	hidden.terraform = bob
	wantError(t, hidden.refresh(), "403")
}

func TestCallsPerRead(t *testing.T) {
	for name, l := range lifecycles {
		tf := startWithTeam(t)
		if l.resource != "config_auth" {
			tf.addBob()
		}
		i := tf.create(l.resource, l.first)
		want, before := 1, tf.fake.Requests()
		// These also read the quota, the group, or whether the project is still there.
		if slices.Contains([]string{"project", "project_member_group", "project_webhook", "immutable_tag_rule"}, l.resource) || name == "project label" {
			want = 2
		}
		must(t, i.refresh())
		if got := tf.fake.Requests() - before; got != want {
			t.Errorf("a read of %s takes %d calls, want %d", name, got, want)
		}
	}
}

func TestCron(t *testing.T) {
	for schedule, want := range map[string]string{
		"30 2 * * *":       "0 30 2 * * *",
		" 30\t2  * * MON ": "0 30 2 * * MON",
		"0 30 2 * * *":     "0 30 2 * * *",
		"7 7 7 7 7":        "0 7 7 7 7 0",
		"0 0 * * 1,5-7":    "0 0 0 * * 1,5,6,0",
		"0 0 * * 1-7/2":    "0 0 0 * * 1,3,5,0",
		"0 0 * * */7":      "0 0 0 * * */7",
		"DAILY":            "0 0 0 * * *",
		"@weekly":          "0 0 0 * * 0",
		"@monthly":         "0 0 0 1 * *",
		"manual":           "manual",
	} {
		if got := toCron(schedule); got != want {
			t.Errorf("toCron(%q) = %q, want %q", schedule, got, want)
		}
	}
}
