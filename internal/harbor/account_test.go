package harbor

import (
	"fmt"
	"testing"
	"time"

	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
)

func TestExpiredRobot(t *testing.T) {
	const config = `{name: a, level: project, duration: %d, ` + pullTeam + `}`
	tf := startWithTeam(t)
	robot := tf.create("robot_account", fmt.Sprintf(config, 30))
	robot.shows(`"status":"active"`)
	tf.fake.AgeRobots(31 * 24 * time.Hour)
	robot.shows(`"status":"expired"`)
	if at, err := time.Parse(time.RFC3339, robot.text("expires_at")); err != nil || at.After(time.Now()) {
		t.Errorf("it expires at %v: %v", at, err)
	}
	robot.settle(fmt.Sprintf(config, -1)).shows(`"status":"active"`, `"expires_at":""`)
	tf.wantLogin("robot$team+a", robot.text("secret"))
}

func TestRobotsByTheNameThatHarborShows(t *testing.T) {
	tf := startWithTeam(t)
	tf.create("robot_account", `{name: ci, level: system, `+pullTeam+`}`)
	tf.create("robot_account", `{name: ci, level: project, `+pullTeam+`}`)
	tf.imported("robot_account", "/robots/"+NameInID("robot$ci")).shows(`"id":"/robots/1"`, `"name":"ci"`)
	tf.imported("robot_account", "/robots/"+NameInID("robot$team+ci")).shows(`"id":"/robots/2"`, `"name":"ci"`)

	before := tf.fake.Writes()
	wantError(t, tf.new("robot_account").apply(`{name: robot$other, level: system, `+pullTeam+`}`), "drop the prefix")
	if tf.fake.Writes() != before {
		t.Error("a create was tried")
	}
	tf.change("PUT", "/configurations", `{robot_name_prefix: bot-}`)
	if tf.imported("robot_account", "/robots/bot-ci").state.Exists() {
		t.Error("a new robot bot-ci would take ci over")
	}
}

func TestAGivenSecretReachesAnAdoptedRobot(t *testing.T) {
	tf := startWithTeam(t)
	tf.create("robot_account", `{name: a, level: system, `+pullTeam+`}`)
	tf.imported("robot_account", "/robots/a").settle(`{name: a, level: system, secret: Passw0rd1, ` + pullTeam + `}`)
	tf.wantLogin("robot$a", "Passw0rd1")
}

func TestTheLoginsOwnPassword(t *testing.T) {
	const config = `{username: admin, full_name: system admin, email: admin@example.com, admin: true, comment: admin user, password: %s}`
	tf := start(t)
	admin := tf.imported("user", "/users/admin").settle(fmt.Sprintf(config, fakeharbor.AdminPassword))
	admin.shows(`"id":"/users/1"`)
	stale := *admin
	must(t, admin.apply(fmt.Sprintf(config, "Rotated123")))
	tf.wantLogin("admin", "Rotated123")

	// If the answer was lost, the state still has the first password when the credentials follow.
	stale.terraform = login(t, tf.fake, tf.url, "admin", "Rotated123")
	stale.settle(fmt.Sprintf(config, "Rotated123"))
}

const devs = "cn=devs,ou=groups,dc=example,dc=com"

func startWithLDAP(t *testing.T) *terraform {
	tf := startWithTeam(t)
	tf.change("PUT", "/configurations", `{auth_mode: ldap_auth}`)
	tf.fake.AddLDAPUser("Alex")
	tf.fake.AddLDAPGroup("devs", devs)
	return tf
}

func TestAUserInAnotherLetterCase(t *testing.T) {
	const config = `{project_id: /projects/2, user_name: %s, role: guest}`
	tf := startWithLDAP(t)
	member := tf.create("project_member_user", fmt.Sprintf(config, "alex"))
	member.shows(`"user_name":"Alex"`)
	tf.imported("project_member_user", "/projects/2/members/alex").shows(member.text("id"))

	// In Harbor's own database these are two people.
	tf = startWithTeam(t)
	tf.addBob()
	tf.change("POST", "/users", `{username: Bob, realname: Other, email: other@example.com, password: Passw0rdB}`)
	wantError(t, tf.create("project_member_user", fmt.Sprintf(config, "bob")).apply(fmt.Sprintf(config, "Bob")), `"Bob" is another user`)
	if tf.imported("project_member_user", "/projects/2/members/Bob").state.Exists() {
		t.Error("bob's membership was taken for Bob's")
	}
}

func TestAnLDAPGroupJoinsHoweverItIsNamed(t *testing.T) {
	admin := startWithTeam(t)
	bob := admin.asBob()
	admin.fake.AddLDAPGroup("devs", devs)
	admin.fake.SetSetting("auth_mode", "ldap_auth")
	n := 2
	for _, tf := range []*terraform{admin, bob} {
		for _, group := range []string{
			`group_name: "` + devs + `"`, `group_name: "CN=Devs, OU=Groups, DC=example, DC=com"`, `group_name: devs`,
			`ldap_group_dn: "CN=Devs,OU=Groups,DC=example,DC=com"`, `ldap_group_dn: "` + devs + `", group_name: developers`, `group_id: 1`,
		} {
			n++
			tf.create("project", fmt.Sprintf(`{name: p%d}`, n))
			config := fmt.Sprintf(`{project_id: /projects/%d, type: ldap, role: developer, %s}`, n, group)
			member := tf.create("project_member_group", config)
			member.shows(`"group_id":1`, `"group_name":"devs"`)
			admin.imported("project_member_group", fmt.Sprintf("/projects/%d/members/%s", n, NameInID(devs))).wantPending(config)
		}
	}
}

func TestAGroupMemberIsWhatHarborMadeOfIt(t *testing.T) {
	tf := startWithTeam(t)
	tf.create("group", `{group_name: ops, group_type: 3}`)
	wantError(t, tf.new("project_member_group").apply(`{project_id: /projects/2, type: oidc, role: guest, group_id: 1, group_name: devs}`), `is the group "ops"`)

	const config = `{project_id: /projects/2, type: internal, role: guest, group_id: 1}`
	member := tf.new("project_member_group")
	must(t, member.apply(config))
	member.shows(`"type":"oidc"`)
	member.wantPending(config, "type")
}
