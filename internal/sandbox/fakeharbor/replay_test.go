//go:build recordings

package fakeharbor

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// An exchange was recorded from a real Harbor.
type exchange struct {
	Case, As, Method, Path string
	Request, Response      json.RawMessage
	RequestHeaders         map[string]string `json:"request_headers"`
	Headers                map[string]string
	Status                 int
	Items                  *int `json:"response_items"`
}

// A replay is a Harbor that is led through one file of exchanges.
type replay struct {
	client
	// secrets are the ones that this Harbor has generated.
	secrets []string
}

const recordedRemote = "http://127.0.0.1:18108"

func (r *replay) project(id int, name string) {
	*r.projects.last = id - 1
	r.must("POST", "/projects", fmt.Sprintf(`{"project_name":%q}`, name))
}

func (r *replay) registry(id int, name string) {
	*r.registries.last = id - 1
	r.must("POST", "/registries", fmt.Sprintf(`{"name":%q,"type":"docker-registry","url":%q,
		"credential":{"type":"basic","access_key":"fake-user","access_secret":"fake-secret-1"}}`, name, recordedRemote))
}

func (r *replay) user(id int, name string) {
	*r.users.last = id - 1
	r.addUser(name)
}

// setUps make what the recordings take for granted, before a file or a case.
var setUps = map[string]func(*replay){
	"harbor_config_auth.back-to-db": func(r *replay) {
		r.must("PUT", "/configurations", `{"auth_mode":"oidc_auth","oidc_auto_onboard":true}`)
	},
	"harbor_immutable_tag_rule":               func(r *replay) { r.project(11, "a") },
	"harbor_label.project":                    func(r *replay) { r.project(14, "a") },
	"harbor_project.proxy-cache":              func(r *replay) { r.registry(3, "a"); *r.retentions.last = 2 },
	"harbor_project_member_group":             func(r *replay) { r.project(12, "a"); *r.groups.last = 1 },
	"harbor_project_member_user":              func(r *replay) { r.project(5, "a"); r.user(4, "bob") },
	"harbor_project_webhook":                  func(r *replay) { r.project(10, "a") },
	"harbor_replication":                      func(r *replay) { r.registry(2, "repl-remote") },
	"harbor_replication.push":                 func(r *replay) { r.registry(5, "push-remote") },
	"harbor_retention_policy":                 func(r *replay) { r.project(6, "retention") },
	"harbor_retention_policy.deleted-outside": func(r *replay) { r.project(7, "a") },
	"harbor_retention_policy.recreate-lowercase": func(r *replay) {
		r.project(6, "retention")
		r.must("POST", "/retentions", `{"scope":{"level":"project","ref":6}}`)
	},
	"harbor_robot_account.project": func(r *replay) { r.project(2, "robots-b") },
	"harbor_robot_account.system":  func(r *replay) { r.project(2, "robots-a") },

	"right password, 0.6 s after a failed login for the same user": func(r *replay) {
		r.LockOut(time.Hour)
		r.as(Admin, "wrong", "GET", "/users/current", "")
	},
	"project: delete": func(r *replay) { r.project(21, "again") },
	"member: create":  func(r *replay) { r.projects.rows[15].members.rows[2].ID = 17 },
	"registry: delete while a proxy cache project uses it": func(r *replay) {
		r.registry(8, "cached")
		r.must("POST", "/projects", `{"project_name":"cache","registry_id":8}`)
	},
	// Harbor removes a deleted project's rules in the background, if at all. In this run it had done so.
	"after project delete: immutable rules": func(r *replay) { r.leftRules[15].remove(2) },
	"paging: default": func(r *replay) {
		for n := range 105 {
			r.must("POST", "/labels", fmt.Sprintf(`{"name":"l%d","scope":"g"}`, n))
		}
	},
}

func TestReplay(t *testing.T) {
	dir := os.Getenv("HARBOR_RECORDINGS")
	if dir == "" {
		t.Fatal("HARBOR_RECORDINGS names no folder of recordings")
	}
	files, _ := filepath.Glob(filepath.Join(dir, "exchanges", "*.jsonl"))
	total := 0
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".jsonl")
		t.Run(name, func(t *testing.T) { total += replayFile(t, name, file) })
	}
	if total == 0 {
		t.Fatalf("no exchanges in %s", dir)
	}
	t.Logf("%d exchanges", total)
}

func replayFile(t *testing.T, name, file string) (count int) {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	r := &replay{client: newClient(t)}
	r.SetRemote(recordedRemote, Remote{Username: "fake-user", Passwords: []string{"fake-secret-1", "fake-secret-2"}})
	r.SetRemote("http://127.0.0.1:18111", Remote{Down: true})
	r.scanners[0].UUID, r.scanners[0].URL = "eba4b5a5-0085-11f2-ab30-5a7a6f4513d3", "http://127.0.0.1:18107"
	r.must("PUT", "/configurations", `{"oidc_name":"changed","oidc_client_id":"fake-client","oidc_endpoint":"http://127.0.0.1:18109",
		"oidc_scope":"openid,email","oidc_verify_cert":false,"ldap_verify_cert":false,"ldap_scope":0,"ldap_group_search_scope":0}`)
	if setUp := setUps[name]; setUp != nil {
		setUp(r)
	}
	if !strings.HasPrefix(name, "harbor_config_auth") && name != "harbor_robot_account.system" { // These ran before there were users.
		r.user(2, "earlier")
	}
	for line := range bytes.Lines(data) {
		var e exchange
		if err := json.Unmarshal(line, &e); err != nil {
			t.Fatal(err)
		}
		if setUp := setUps[e.Case]; setUp != nil {
			setUp(r)
		}
		if name == "harbor_retention_policy.deleted-outside" && e.Method == http.MethodPut {
			r.must("DELETE", "/retentions/2", "")
		}
		r.check(e)
		r.LockOut(0)
		count++
	}
	return count
}

// number makes the next object get the recorded number. Harbor's sequences have gaps.
func (r *replay) number(location string) {
	id, err := strconv.Atoi(path.Base(location))
	last := map[string]*int{
		"projects": r.projects.last, "users": r.users.last, "registries": r.registries.last, "robots": r.robots.last,
		"labels": r.labels.last, "retentions": r.retentions.last, "usergroups": r.groups.last,
		"members": &r.lastMember, "immutabletagrules": &r.lastRule, "policies": r.replications.last,
	}[path.Base(path.Dir(location))]
	if strings.Contains(location, "webhook") {
		last = r.webhooks.last
	}
	if err == nil && last != nil {
		*last = id - 1
	}
}

func (r *replay) check(e exchange) {
	body := string(e.Request)
	_ = json.Unmarshal(e.Request, &body) // A malformed body is recorded as a string.
	req := httptest.NewRequest(e.Method, "http://127.0.0.1:18103"+e.Path, strings.NewReader(body))
	for name, value := range e.RequestHeaders {
		req.Header.Set(name, value)
	}
	switch e.As {
	case "":
		req.SetBasicAuth(Admin, AdminPassword)
	case "admin with a wrong password":
		req.SetBasicAuth(Admin, "wrong")
	case "ordinary user":
		req.SetBasicAuth("dave", "FakePassw0rd1")
	case "robot, secret from the create request":
		req.SetBasicAuth("robot$b5", "FakeRobotSecret1")
	case "robot, first secret":
		req.SetBasicAuth("robot$edge-bot", r.secrets[0])
	case "robot, refreshed secret":
		req.SetBasicAuth("robot$edge-bot", r.secrets[len(r.secrets)-1])
	}
	if e.RequestHeaders["X-Resource-Name-In-Location"] == "" {
		r.number(e.Headers["Location"])
	}
	rec := httptest.NewRecorder()
	r.ServeHTTP(rec, req)

	var secret robotSecret
	if json.Unmarshal(rec.Body.Bytes(), &secret) == nil && secret.Secret != "" {
		r.secrets = append(r.secrets, secret.Secret)
	}
	want, got := []any{e.Status, e.Headers, normal(e, e.Response)}, []any{rec.Code, map[string]string(nil), normal(e, rec.Body.Bytes())}
	if len(rec.Header().Values("Location"))+len(rec.Header().Values("X-Total-Count")) > 0 {
		headers := map[string]string{}
		for _, name := range []string{"Location", "X-Total-Count", "Link"} {
			if value := rec.Header().Get(name); value != "" {
				headers[name] = value
			}
		}
		got[1] = headers
	}
	if items, ok := got[2].([]any); ok && e.Items != nil {
		want[2], got[2] = *e.Items, len(items)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		r.t.Errorf("%s %s %s (-recorded +fake):\n%s", e.Case, e.Method, e.Path, diff)
	}
}

var (
	goField = regexp.MustCompile(`struct field [\w.]+`)
	moments = regexp.MustCompile(`"20\d\d-[\dT:.-]+Z"`)
	// volatile differs from run to run, in a real Harbor too.
	volatile = regexp.MustCompile(`("expires_at":)\d{10}|("setup_timestamp":)\d+|("secret":)"\w+"`)
)

// normal removes times, generated secrets, names of Go types, the numbers of rows that no path names, and the order of permissions.
func normal(e exchange, data []byte) any {
	var v any
	data = moments.ReplaceAll(goField.ReplaceAll(data, nil), []byte(`"time"`))
	if !strings.Contains(e.Path, "CVEAllowlist") {
		data = volatile.ReplaceAll(data, []byte(`${1}${2}${3}"some"`))
	}
	if e.Method == http.MethodHead || json.Unmarshal(data, &v) != nil {
		return nil
	}
	object, _ := v.(map[string]any)
	if strings.Contains(e.Path, "/system/") {
		delete(object, "id")
	}
	if list, ok := object["cve_allowlist"].(map[string]any); ok {
		delete(list, "id")
	}
	if permissions, ok := object["permissions"].([]any); ok {
		slices.SortFunc(permissions, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	return v
}
