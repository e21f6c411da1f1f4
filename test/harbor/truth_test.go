package harbor_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
	"github.com/terrakind/terrakind/test/harness"
)

const pullLibrary = "permissions: [{kind: project, namespace: library, access: [{resource: repository, action: pull}]}]"

// makeRobot makes a system robot behind the provider's back.
func (e *env) makeRobot(name string) {
	e.t.Helper()
	e.portal(http.MethodPost, "/robots", fmt.Sprintf(`{"name": %q, "level": "system", "duration": -1,
		"permissions": [{"kind": "project", "namespace": "library", "access": [{"resource": "repository", "action": "pull"}]}]}`, name))
}

func TestNothingIsResetOrDroppedInSilence(t *testing.T) {
	e := start(t)
	e.portal(http.MethodPut, "/configurations", `{"robot_token_duration": 7, "storage_per_project": 10737418240}`)
	e.portal(http.MethodPost, "/users", `{"username": "ops", "realname": "Ops", "email": "ops@example.com", "password": "First-1234"}`)
	e.SetSecret("ops", map[string]string{"login": fmt.Sprintf(`{"url": %q, "username": "ops", "password": "First-1234"}`, e.Cloud.URL)})
	e.configure("ops")
	e.makeRobot("ci")

	banner := e.apply("HarborConfigSystem", "banner", "{forProvider: {bannerMessage: {message: hello}}}")
	plain := e.apply("HarborProject", "plain", "{forProvider: {}}")
	limited := e.apply("HarborProject", "limited", "{forProvider: {storageQuota: 5}, providerConfigRef: {kind: ProviderConfig, name: ops}}")
	inverted := e.apply("HarborReplication", "inverted", "{forProvider: {action: push, registryId: 1, filters: [{name: internal/**, decoration: excludes}]}}")
	robot := e.adopt("HarborRobotAccount", "ci", "robot$ci", "{forProvider: {level: system, "+pullLibrary+"}}")

	banner.WaitReady().WaitField("status.atProvider.robotTokenExpiration", "7")
	plain.WaitReady().WaitField("status.atProvider.storageQuota", "10")
	e.wantUnsynced(limited, "all but system administrators")
	limited.WaitField("status.atProvider.storageQuota", "10")
	e.wantUnsynced(inverted, "excludes only by tag or labels")
	robot.WaitReady().WaitField("status.atProvider.id", "/robots/1")
	if n := e.Cloud.Count("POST /api/v2.0/robots") + e.Cloud.Count("POST /api/v2.0/replication/policies"); n != 0 {
		t.Errorf("%d robots or replications were sent to Harbor", n)
	}
}

func TestARecreatedProjectGetsEverythingBack(t *testing.T) {
	e := start(t)
	const group = "cn=devs,ou=groups,dc=example,dc=com"
	e.portal(http.MethodPut, "/configurations", `{"auth_mode": "ldap_auth"}`)
	e.fake.AddLDAPUser("Alex")
	e.fake.AddLDAPGroup("devs", group)
	inTeam := func(kind, name, arguments string) *harness.Object {
		return e.apply(kind, name, "{forProvider: {projectIdRef: {name: team}, "+arguments+"}}")
	}
	all := harness.Objects{
		e.apply("HarborProject", "team", "{forProvider: {}}"),
		inTeam("HarborImmutableTagRule", "releases", "tagMatching: v*"),
		inTeam("HarborLabel", "approved", "description: d"),
		inTeam("HarborProjectWebhook", "hook", `notifyType: http, address: "https://ci.example.com", eventsTypes: [PUSH_ARTIFACT]`),
		inTeam("HarborProjectMemberUser", "alex", "userName: alex, role: guest"),
		inTeam("HarborProjectMemberGroup", "devs", fmt.Sprintf("type: ldap, role: developer, groupName: %q", group)),
	}.WaitReady()
	e.AssertIdle()

	e.portal(http.MethodDelete, "/projects/team", "")
	e.inHarbor("/projects/team/immutabletagrules", map[string]string{"[0].tag_selectors[0].pattern": "v*"})
	e.inHarbor("/labels?scope=p&project_id=3", map[string]string{"[0].name": "approved"})
	e.inHarbor("/projects/team/webhook/policies", map[string]string{"[0].name": "hook", "[0].targets[0].skip_cert_verify": "<nil>"})
	e.inHarbor("/projects/team/members?entityname=alex", map[string]string{"[0].entity_name": "Alex"})
	e.inHarbor("/projects/team/members?entityname=devs", map[string]string{"[0].role_name": "developer"})
	all.WaitReady()
}

func TestRotatingTheAdministratorsPassword(t *testing.T) {
	e := start(t)
	e.SetSecret("admin", map[string]string{"password": fakeharbor.AdminPassword})
	admin := e.adopt("HarborUser", "admin", "admin", `{managementPolicies: [Observe, Update], forProvider: {
		fullName: system admin, email: admin@example.com, admin: true, passwordSecretRef: {name: admin, key: password}}}`).WaitReady()

	e.SetSecret("admin", map[string]string{"password": "Rotated-1234"})
	e.awaitLogin(fakeharbor.Admin, "Rotated-1234")
	e.fake.EndSessions()
	e.wantUnsynced(admin, "Harbor refused the credentials")
	e.SetSecret("credentials", map[string]string{"credentials": fmt.Sprintf(`{"url": %q, "username": "admin", "password": "Rotated-1234"}`, e.Cloud.URL)})
	admin.WaitReady()
	e.AssertIdle()
}

func TestWhatDoesNotWorkIsNotReady(t *testing.T) {
	e := start(t)
	const address = "https://other.example.com"
	robot := e.apply("HarborRobotAccount", "ci", "{forProvider: {level: system, duration: 30, "+pullLibrary+"}, writeConnectionSecretToRef: {name: ci}}")
	registry := e.apply("HarborRegistry", "other", fmt.Sprintf("{forProvider: {providerName: docker-registry, endpointUrl: %q}}", address))
	both := harness.Objects{robot, registry}.WaitReady()
	password := e.Secret("ci", "password")["password"]

	e.fake.AgeRobots(31 * 24 * time.Hour)
	e.fake.SetRemote(address, fakeharbor.Remote{Down: true})
	robot.WaitCondition("Ready", "False", "expired")
	registry.WaitCondition("Ready", "False", "unhealthy")
	if at, err := time.Parse(time.RFC3339, robot.Field("status.atProvider.expiresAt")); err != nil || at.After(time.Now()) {
		t.Errorf("the status has the expiry %v: %v", at, err)
	}

	robot.Patch("spec: {forProvider: {duration: 90}}")
	e.fake.SetRemote(address, fakeharbor.Remote{})
	both.WaitReady()
	e.awaitLogin("robot$ci", password)

	t.Log("a disabled robot is Ready only if its spec asks for that")
	e.portal(http.MethodPut, idOf(robot), `{"name": "robot$ci", "level": "system", "duration": 90, "disable": true,
		"permissions": [{"kind": "project", "namespace": "library", "access": [{"resource": "repository", "action": "pull"}]}]}`)
	robot.WaitCondition("Ready", "False", "disabled")
	robot.Patch("spec: {forProvider: {disable: true}}").WaitReady()
}

func TestAReplicationThatCopiesWhatItExcludesIsTurnedOff(t *testing.T) {
	e := start(t)
	e.apply("HarborRegistry", "hub", `{forProvider: {providerName: docker-hub, endpointUrl: "https://hub.docker.com"}}`)
	rule := e.apply("HarborReplication", "out", "{forProvider: {action: push, registryIdRef: {name: hub}, schedule: event_based, filters: [{name: internal/**}]}}").WaitReady()
	rule.Patch("spec: {forProvider: {filters: [{name: internal/**, decoration: excludes}]}}").WaitField("status.atProvider.enabled", "false")
	e.wantUnsynced(rule, "excludes only by tag or labels", "set enabled to true")
}

func TestOnlyAPasswordThatWorksIsPublished(t *testing.T) {
	e := start(t)
	e.makeRobot("adopted")
	e.SetSecret("given", map[string]string{"robot": "Given-1234", "user": "Good-1234"})
	e.adopt("HarborRobotAccount", "adopted", "adopted",
		"{forProvider: {level: system, secretSecretRef: {name: given, key: robot}, "+pullLibrary+"}, writeConnectionSecretToRef: {name: robot}}")
	user := e.apply("HarborUser", "user",
		"{forProvider: {fullName: A, email: a@example.com, passwordWoSecretRef: {name: given, key: user}}, writeConnectionSecretToRef: {name: user}}").WaitReady()
	e.awaitSecret("robot", "password", "Given-1234")
	if !e.logsIn("robot$adopted", "Given-1234") {
		t.Error("the robot's secret was published and not sent")
	}

	e.SetSecret("given", map[string]string{"robot": "Given-1234", "user": "weakling"})
	e.wantUnsynced(user, "8-128")
	e.AwaitPolls(1)
	e.awaitSecret("user", "password", "Good-1234")
}
