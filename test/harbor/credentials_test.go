package harbor_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
	"github.com/terrakind/terrakind/test/harness"
)

// configure applies a ProviderConfig that reads key "login" of the Secret of the same name.
func (e *env) configure(name string) {
	e.t.Helper()
	e.apply("ProviderConfig", name, fmt.Sprintf("{credentials: {secretRef: {name: %s, key: login}}}", name))
}

// projectOf applies a project that uses the ProviderConfig of the same name.
func (e *env) projectOf(name string) *harness.Object {
	e.t.Helper()
	return e.apply("HarborProject", name, fmt.Sprintf("{forProvider: {}, providerConfigRef: {kind: ProviderConfig, name: %s}}", name))
}

func TestBadCredentials(t *testing.T) {
	e := start(t)
	// The official provider would log in with these.
	e.provider.Env = append(e.provider.Env, "HARBOR_URL="+e.Cloud.URL, "HARBOR_USERNAME="+fakeharbor.Admin, "HARBOR_PASSWORD="+fakeharbor.AdminPassword)
	e.provider.Restart()

	const secret = "Hunter2-hunter2"
	url := fmt.Sprintf(`"url": %q`, e.Cloud.URL)
	cases := []struct{ name, key, content, cause string }{
		{"no-secret", "", "", "to exist"},
		{"no-key", "other", e.Cloud.Credentials, "to have key"},
		{"empty", "login", "", "no username"},
		{"malformed", "login", `{"password": "` + secret, "not a JSON or YAML object"},
		{"no-password", "login", `{` + url + `, "username": "admin"}`, "no password"},
		{"no-url", "login", `{"username": "admin", "password": "` + secret + `"}`, "no url"},
		{"wrong-password", "login", `{` + url + `, "username": "admin", "password": "` + secret + `"}`, "Harbor refused the credentials"},
		{"wrong-token", "login", `{` + url + `, "bearer_token": "` + secret + `"}`, "Harbor refused the credentials"},
	}
	var projects harness.Objects
	for _, c := range cases {
		if c.key != "" {
			e.SetSecret(c.name, map[string]string{c.key: c.content})
		}
		e.configure(c.name)
		projects = append(projects, e.projectOf(c.name))
	}
	for i, c := range cases {
		e.wantUnsynced(projects[i], c.cause, fmt.Sprintf(`Secret "%s/%s"`, e.Namespace, c.name), `key "login"`)
		e.AssertHidden(projects[i], secret)
	}
	if writes := e.Cloud.Writes(); len(writes) > 0 {
		t.Errorf("with no login, the provider wrote %v", writes)
	}

	for _, c := range cases {
		e.SetSecret(c.name, map[string]string{"login": e.Cloud.Credentials})
	}
	projects.WaitReady()
}

func TestPasswordThatStopsWorking(t *testing.T) {
	e := start(t)
	e.portal("POST", "/users", `{"username": "ops", "realname": "Ops", "email": "ops@example.com", "password": "First-1234"}`)
	login := func(password string) {
		e.SetSecret("ops", map[string]string{"login": fmt.Sprintf("url: %s\r\nusername: ops\r\npassword: %s\r\n", e.Cloud.URL, password)})
	}
	login("First-1234")
	e.configure("ops")
	project := e.projectOf("ops").WaitReady()

	// Harbor takes a wrong password for an anonymous user, to whom the project does not show.
	e.portal("PUT", "/users/2/password", `{"new_password": "Second-1234"}`)
	e.fake.EndSessions()
	e.wantUnsynced(project, "Harbor refused the credentials", e.Namespace+"/ops", `key "login"`)
	login("Second-1234")
	project.WaitReady()
	if n := e.Cloud.Count(createProject); n != 1 {
		t.Errorf("the project was created %d times", n)
	}
	project.Delete()
	e.wantCount("/projects", 1)
}

func TestProviderConfigExamples(t *testing.T) {
	e := start(t)
	const address = "https://harbor.example.com"
	e.Apply(strings.ReplaceAll(e.Read("examples/harbor/providerconfig/password.yaml"), address, e.Cloud.URL))
	e.projectOf("password").WaitReady()

	private := httptest.NewUnstartedServer(e.fake)
	private.Config.ErrorLog = log.New(io.Discard, "", 0)
	private.StartTLS()
	t.Cleanup(private.Close)
	e.fake.AddToken("replace-me", fakeharbor.Admin)
	config := e.Apply(strings.ReplaceAll(e.Read("examples/harbor/providerconfig/token.yaml"), address, private.URL)).Kind("ProviderConfig")
	project := e.projectOf("token")
	e.wantUnsynced(project, "Waiting", "harbor-ca", "ca.crt")
	e.SetSecret("harbor-ca", map[string]string{"ca.crt": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: private.Certificate().Raw}))})
	project.WaitReady()

	config.Patch("spec: {caBundleSecretRef: null}")
	e.wantUnsynced(project, "certificate signed by unknown authority")
	config.Patch("spec: {insecure: true}")
	project.WaitReady()

	e.DeleteAll()
	e.wantFresh()
}

func TestProviderConfigInUse(t *testing.T) {
	e := start(t)
	project := e.apply("HarborProject", "user", "{forProvider: {}}").WaitReady()
	config := e.Object(apiVersion, "ProviderConfig", "default").WaitField("status.users", "1")
	config.StartDelete()
	config.WaitCondition("Terminating", "True", "InUse")

	project.Patch("spec: {forProvider: {public: true}}").WaitField("status.atProvider.public", "true")
	project.Delete()
	e.wantFresh()
	config.WaitGone()
}

func TestCredentialsForAnotherHarbor(t *testing.T) {
	e := start(t)
	project := e.apply("HarborProject", "ours", "{forProvider: {public: true}}").WaitReady()

	other := connect(t, fakeharbor.New())
	other.portal("POST", "/projects", `{"project_name": "same-number"}`)
	e.SetSecret("credentials", map[string]string{"credentials": other.Cloud.Credentials})
	e.wantUnsynced(project, "does not lead to it", e.Cloud.URL, other.Cloud.URL)
	if writes := other.Cloud.Writes(); len(writes) > 0 {
		t.Errorf("the provider wrote %v to the other Harbor", writes)
	}

	e.SetSecret("credentials", map[string]string{"credentials": e.Cloud.Credentials})
	project.WaitReady()
}
