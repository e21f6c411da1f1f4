package harbor

import (
	"slices"
	"testing"
	"time"
)

func (tf *terraform) asBob() *terraform {
	tf.addBob()
	return login(tf.t, tf.fake, tf.url, "bob", "Passw0rdB")
}

func TestDefaultQuota(t *testing.T) {
	tf := start(t)
	tf.create("config_system", `{storage_per_project: 10}`)
	tf.create("project", `{name: a}`).shows(`"storage_quota":10`)
	tf.create("project", `{name: b, storage_quota: -1}`).shows(`"storage_quota":-1`)
}

func TestQuotaThatHarborIgnores(t *testing.T) {
	const config = `{name: a, storage_quota: 5}`
	admin := start(t)
	project := admin.asBob().new("project")
	must(t, project.apply(config))
	project.shows(`"storage_quota":-1`)
	wantError(t, project.apply(config), "all but system administrators")
	admin.change("PUT", "/quotas/2", `{hard: {storage: 5368709120}}`)
	project.wantPending(config)

	// Harbor still has the number then, but enforces nothing.
	admin.change("PUT", "/configurations", `{quota_per_project_enable: false}`)
	project.shows(`"storage_quota":0`)
	project.terraform = admin
	project.shows(`"storage_quota":-1`)
	wantError(t, project.apply(config), "quotas are turned off")
}

var children = []string{"user member", "group member", "project robot", "project label", "webhook", "retention", "immutability, disabled and edited at once"}

func TestChildrenGoWithTheirProject(t *testing.T) {
	for _, name := range children {
		for _, who := range []string{"admin", "ordinary user"} {
			t.Run(name+" of an "+who, func(t *testing.T) {
				l, admin := lifecycles[name], start(t)
				admin.addBob()
				tf := admin
				if who != "admin" {
					admin.change("POST", "/users", `{username: eve, realname: Eve, email: eve@example.com, password: Passw0rdE}`)
					tf = login(t, admin.fake, admin.url, "eve", "Passw0rdE")
				}
				project := tf.create("project", `{name: team}`)
				// An earlier release did not store the project's name.
				child := tf.create(l.resource, l.first)
				if child.resource.Type.HasAttribute("project_name") {
					child.stored(values{"project_name": nil}).shows(`"project_name":"team"`)
				}
				admin.change("DELETE", "/projects/2", "")
				if l.resource != "robot_account" && tf.new(l.resource).apply(l.first) == nil {
					t.Error("one was made in the deleted project")
				}
				tf.create("project", `{name: team}`)
				child.wantGone()
				project.wantGone()
			})
		}
	}
}

func TestADeletedProjectLeavesNothing(t *testing.T) {
	tf := start(t)
	project := tf.create("project", `{name: team}`)
	for _, name := range []string{"project label", "webhook", "global label"} {
		tf.create(lifecycles[name].resource, lifecycles[name].first)
	}
	must(t, project.destroy())
	tf.see("/labels/1", "not found")
	tf.see("/projects/2/webhook/policies/1", "not found")
	tf.see("/labels/2", "stable")
}

func TestForceDestroySparesANamesake(t *testing.T) {
	tf := start(t)
	ours := tf.create("project", `{name: a, force_destroy: true}`)
	tf.change("DELETE", "/projects/2", "")
	tf.change("POST", "/projects", `{project_name: a}`)
	must(t, tf.fake.Push("a", "theirs"))
	must(t, ours.destroy())
	tf.see("/projects/a/repositories", "theirs")
}

func TestAProjectThatDoesNotSayUsesTheSystemsAllowlist(t *testing.T) {
	tf := startWithTeam(t)
	tf.change("PUT", "/projects/2", `{cve_allowlist: {items: [{cve_id: CVE-1}]}}`)
	if got := tf.imported("project", "/projects/2").pending(`{name: team, cve_allowlist: [CVE-1]}`); !slices.Contains(got, "cve_allowlist") {
		t.Errorf("a list that Harbor ignores counts as applied: the plan changes %v", got)
	}
}

func TestACreateWaitsForHarborToShowIt(t *testing.T) {
	tf := start(t)
	tf.fake.ShowLate(200 * time.Millisecond)
	tf.create("project", `{name: a}`).shows(`"project_id":2`)
}
