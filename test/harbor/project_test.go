package harbor_test

import (
	"fmt"
	"net/http"
	"os"
	"testing"

	"github.com/terrakind/terrakind/test/harness"
)

const createProject = "POST /api/v2.0/projects"

func TestProjectLife(t *testing.T) { projectLife(start(t)) }

// The plugin is our own provider behind the plugin protocol, standing in for the official binary.
func TestPlugin(t *testing.T) {
	self, err := os.Executable()
	harness.Check(t, err)
	e := start(t, "--plugin="+self)
	projectLife(e)

	e.example("robots").WaitReady()
	login := e.Secret("shop-puller", "username", "password")
	e.awaitLogin(login["username"], login["password"])
	e.DeleteAll()
	e.wantFresh()
}

func projectLife(e *env) {
	const path = "/projects/quickstart"
	project := e.ApplyFile("examples/quickstart/harbor.yaml")[0].WaitReady()
	e.inHarbor(path, map[string]string{"metadata.public": "false", "metadata.auto_scan": "true", "project_id": project.Field("status.atProvider.projectId")})
	if got := project.ExternalName(); got != "quickstart" {
		e.t.Errorf("the external name is %q", got)
	}

	project.Patch("spec: {forProvider: {public: true, storageQuota: 1, cveAllowlist: [CVE-2023-45853]}}")
	e.inHarbor(path, map[string]string{"metadata.public": "true", "cve_allowlist.items[0].cve_id": "CVE-2023-45853"})
	project.WaitField("status.atProvider.storageQuota", "1")

	// A removed field returns to its default, but a limit is lifted only in words.
	project.Patch("spec: {forProvider: {storageQuota: null, cveAllowlist: null}}")
	e.inHarbor(path, map[string]string{"metadata.reuse_sys_cve_allowlist": "true"})
	e.inHarbor(path+"/summary", map[string]string{"quota.hard.storage": fmt.Sprint(float64(1 << 30))})
	project.Patch("spec: {forProvider: {storageQuota: -1}}").WaitField("status.atProvider.storageQuota", "-1")

	e.portal(http.MethodPut, path, `{"metadata": {"public": "false"}}`)
	e.inHarbor(path, map[string]string{"metadata.public": "true"})
	project.WaitField("status.atProvider.public", "true").WaitReady()

	e.provider.Restart()
	e.AwaitPolls(1)
	e.AssertIdle()
	if n := e.Cloud.Count(createProject); n != 1 {
		e.t.Errorf("the project was created %d times", n)
	}

	e.portal(http.MethodPost, "/projects", `{"project_name": "legacy"}`)
	adopted := e.adopt("HarborProject", "adopted", "legacy", "{forProvider: {public: true}}").WaitReady()
	e.inHarbor("/projects/legacy", map[string]string{"metadata.public": "true", "project_id": adopted.Field("status.atProvider.projectId")})
	if n := e.Cloud.Count(createProject); n != 1 {
		e.t.Errorf("adopting made %d projects", n-1)
	}

	e.DeleteAll()
	e.wantFresh()
}

func TestProjectIsNeverLostOrTakenByAccident(t *testing.T) {
	e := start(t)

	e.portal(http.MethodPost, "/projects", `{"project_name": "theirs"}`)
	namesake := e.apply("HarborProject", "theirs", "{forProvider: {public: true}}")
	e.wantUnsynced(namesake, "crossplane.io/external-name")
	namesake.Delete()
	e.inHarbor("/projects/theirs", map[string]string{"metadata.public": "false"})
	e.portal(http.MethodDelete, "/projects/theirs", "")

	// Harbor would take this name for a project's number, and 1 is "library".
	e.apply("HarborProject", `"1"`, "{forProvider: {}}").WaitReady().Delete()
	e.wantFresh()

	project := e.apply("HarborProject", "ours", "{forProvider: {name: first}}").WaitReady()
	e.wantUnsynced(project.Patch("spec: {forProvider: {name: second}}"), "ReplacementRequired", "name")
	project.Patch("spec: {forProvider: {name: first}}").WaitReady()

	e.portal(http.MethodDelete, "/projects/first", "")
	e.inHarbor("/projects/first", map[string]string{"name": "first"})
	project.WaitReady()

	harness.Check(t, e.fake.Push("first", "team/app"))
	project.StartDelete()
	e.wantUnsynced(project, "the project contains repositories")
	project.Patch("spec: {forProvider: {forceDestroy: true}}").WaitGone()
	e.wantFresh()
}

// The API server removes a field only while it knows who applied it, and the controller's writes leave that record out.
func TestServerSideApplyStillRemovesFields(t *testing.T) {
	e := start(t)
	e.apply("HarborProject", "applied", "{forProvider: {public: true}}").WaitReady().WaitField("status.atProvider.public", "true")
	e.apply("HarborProject", "applied", "{forProvider: {storageQuota: 1}}").WaitField("status.atProvider.public", "false")
}
