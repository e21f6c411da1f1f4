package fakeharbor

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

const userPassword = "Passw0rd1"

type client struct {
	*Server
	t testing.TB
}

func newClient(t testing.TB) client { return client{New(), t} }

func (c client) as(username, password, method, path, body string) *httptest.ResponseRecorder {
	req := httptest.NewRequest(method, apiPath+path, strings.NewReader(body))
	req.SetBasicAuth(username, password)
	rec := httptest.NewRecorder()
	c.ServeHTTP(rec, req)
	return rec
}

func (c client) must(method, path, body string) *httptest.ResponseRecorder {
	c.t.Helper()
	rec := c.as(Admin, AdminPassword, method, path, body)
	if rec.Code >= 300 {
		c.t.Errorf("%s %s: %d %s", method, path, rec.Code, rec.Body)
	}
	return rec
}

func (c client) addUser(name string) {
	c.must("POST", "/users", fmt.Sprintf(`{"username":%q,"realname":"R","email":"%s@example.com","password":%q}`, name, name, userPassword))
}

// Each step is "[who] METHOD path [body]", and what the answer's status, headers and body must hold.
// These are the habits of a real Harbor that the provider has to cope with.
var habits = map[string][][2]string{
	"an update merges metadata, and ignores the name and the quota": {
		{`PUT /projects/2 {"project_name":"b","storage_limit":1,"metadata":{"auto_scan":"true"}}`, "200"},
		{`GET /projects/team`, `"metadata":{"auto_scan":"true","public":"false"}`},
		{`GET /quotas?reference_id=2`, `"hard":{"storage":-1}`},
	},
	"bad projects": {
		{`POST /projects {"project_name":"team"}`, "409"},
		{`POST /projects {"project_name":"Team"}`, "400"},
		{`POST /projects {"project_name":`, "422"},
		{`POST /projects {"project_name":"a","metadata":{"public":true}}`, "422"},
		{`POST /projects {"project_name":"a","registry_id":9}`, "500"},
		{`GET /projects/2/repositories`, "404"},
	},
	"a number is never a name": {
		{`POST /projects {"project_name":"77"}`, "/api/v2.0/projects/3"},
		{`GET /projects/77`, "404"},
		{`GET /users/bob`, "422"},
	},
	"a wrong password is anonymous": {
		{`wrong GET /projects`, "X-Total-Count:[1]"},
		{`wrong GET /projects/library`, "200"},
		{`wrong GET /projects/99`, "401"},
		{`wrong GET /users/current`, "401"},
	},
	"an ordinary user cannot tell hidden from missing": {
		{`bob GET /projects/2`, "403"},
		{`bob GET /projects/99`, "403"},
		{`bob HEAD /projects?project_name=nope`, "404"},
		{`bob GET /registries`, "403"},
	},
	"paging": {
		{`GET /projects?page_size=1`, `page=2&page_size=1>; rel="next"`},
		{`GET /projects?page_size=1&page=2`, `rel="prev"`},
		{`GET /projects?page=9`, "] []"},
		{`GET /projects?page_size=101`, "422"},
		{`GET /projects?name=ea`, "X-Total-Count:[1]"},
		{`GET /projects?q=name%3Dea`, "X-Total-Count:[0]"},
	},
	"users": {
		{`POST /users {"username":"c","realname":"C","email":"c@example.com","password":"Passw0rd1","sysadmin_flag":true}`, "201"},
		{`GET /users/3`, `"sysadmin_flag":false`},
		{`PUT /users/3/password {"new_password":"Passw0rd1"}`, "identical"},
		{`PUT /users/3/password {"new_password":"weak"}`, "400"},
		{`PUT /configurations {"auth_mode":"oidc_auth"}`, "400"},
	},
	"a member with an unknown role disappears": {
		{`POST /projects/2/members {"role_id":2,"member_user":{"username":"bob"}}`, "members/3"},
		{`PUT /projects/2/members/3 {"role_id":99}`, "200"},
		{`GET /projects/2/members/3`, "404"},
		{`DELETE /projects/2/members/99`, "200"},
	},
	"registries": {
		{`GET /registries/1`, `"access_secret":"*****"`},
		{`PUT /registries/1 {"credential":{"access_key":"other"}}`, "200"},
		{`GET /registries/1`, `"access_key":"k"`},
		{`PUT /registries/1 {"url":"https://down.invalid"}`, "unhealthy"},
		{`POST /registries {"name":"a","type":"harbor","url":"https://down.invalid"}`, "500"},
	},
	"replication": {
		{`POST /replication/policies {"name":"a","src_registry":{"id":1},"trigger":{"type":"scheduled","trigger_settings":{"cron":"0 2 * * *"}}}`, "invalid cron"},
		{`POST /replication/policies {"name":"a","src_registry":{"id":1},"trigger":{"type":"scheduled","trigger_settings":{"cron":"5 0 2 * * *"}}}`, "must be 0"},
		{`POST /replication/policies {"name":"a","src_registry":{"id":1},"speed":-1}`, "201"},
		{`GET /replication/policies/1`, `"speed":0`},
		{`GET /replication/policies/1`, `"dest_registry":{"id":0,"name":"Local"`},
		{`DELETE /registries/1`, "412"},
	},
	"robots": {
		{`POST /robots {"name":"a","level":"system","duration":-1,` + pullTeam + `}`, `"name":"robot$a"`},
		{`PUT /robots/1 {"name":"a","level":"system","duration":-1,` + pullTeam + `}`, "400"},
		{`GET /robots?q=name%3Drobot%24a`, "] []"},
		{`PATCH /robots/1 {"secret":""}`, `"secret":"`},
		{`DELETE /projects/2`, "200"},
		{`GET /robots/1`, `"permissions":[]`},
	},
	"retention": {
		{`GET /retentions/9`, "500"},
		{`DELETE /retentions/9`, "400"},
		{`POST /projects {"project_name":"cache","registry_id":1}`, "201"},
		{`POST /retentions {"scope":{"ref":3}}`, "already has retention policy 1"},
	},
	"an immutability rule is switched or edited, never both": {
		{`POST /projects/2/immutabletagrules {"disabled":true,"tag_selectors":[{"pattern":"a"}]}`, "201"},
		{`PUT /projects/2/immutabletagrules/1 {"disabled":true,"tag_selectors":[{"pattern":"b"}]}`, "200"},
		{`GET /projects/2/immutabletagrules`, `"pattern":"a"`},
		{`GET /projects/2/immutabletagrules/1`, "405"},
	},
	"a label outlives its project": {
		{`POST /labels {"name":"a","scope":"p","project_id":2}`, "201"},
		{`DELETE /projects/2`, "200"},
		{`GET /labels/1`, "200"},
	},
	"a deleted project's rules and webhooks are still served, and new ones are taken": {
		{`POST /projects/2/immutabletagrules {"tag_selectors":[{"pattern":"a"}]}`, "201"},
		{`POST /projects/2/webhook/policies {"name":"a",` + pushHook + `}`, "201"},
		{`DELETE /projects/2`, "200"},
		{`GET /projects/2/immutabletagrules`, `"pattern":"a"`},
		{`GET /projects/2/webhook/policies/1`, "200"},
		{`POST /projects/2/webhook/policies {"name":"b",` + pushHook + `}`, "201"},
		{`GET /projects/2/members`, "404"},
		{`POST /projects {"project_name":"team"}`, "/api/v2.0/projects/3"},
	},
	"only an administrator's quota counts, and 0 is the default": {
		{`PUT /configurations {"storage_per_project":7}`, "200"},
		{`bob POST /projects {"project_name":"a","storage_limit":5}`, "201"},
		{`bob GET /quotas`, "403"},
		{`bob GET /projects/3/summary`, `"hard":{"storage":7}`},
		{`POST /projects {"project_name":"b","storage_limit":0}`, "201"},
		{`GET /quotas/4`, `"hard":{"storage":7}`},
		{`PUT /quotas/4 {"hard":{"storage":0}}`, "400"},
	},
	"a create answers with a location, and only for a robot with a body": {
		{`POST /labels {"name":"a","scope":"g"}`, "201 map[Location:[/api/v2.0/labels/1]] "},
		{`POST /usergroups {"group_name":"a","group_type":3}`, "201 map[Location:[/api/v2.0/usergroups/1]] "},
		{`POST /retentions {"scope":{"ref":2}}`, "201 map[Location:[/api/v2.0/retentions/1]] "},
		{`POST /robots {"name":"a","level":"project","duration":-1,` + pullTeam + `}`, `"name":"robot$team+a","secret":"`},
	},
	"a name that is taken": {
		{`POST /users {"username":"bob","realname":"B","email":"b@example.com","password":"Passw0rd1"}`, `{"errors":[{"code":"CONFLICT"`},
		{`POST /users {"username":"b","realname":"B","email":"bob@example.com","password":"Passw0rd1"}`, "409"},
		{`POST /registries {"name":"hub","type":"docker-hub","url":"https://a.example.com"}`, "409"},
		{`POST /projects/2/members {"role_id":2,"member_user":{"username":"admin"}}`, "409"},
		{`POST /labels {"name":"a","scope":"g"}`, "201"},
		{`POST /labels {"name":"a","scope":"g"}`, "409"},
		{`POST /projects/2/webhook/policies {"name":"a",` + pushHook + `}`, "201"},
		{`POST /projects/2/webhook/policies {"name":"a",` + pushHook + `}`, "409"},
	},
	"what is missing": {
		{`GET /users/9`, `{"errors":[{"code":"NOT_FOUND"`},
		{`DELETE /users/9`, "404"},
		{`DELETE /labels/9`, "404"},
		{`DELETE /robots/9`, "404"},
		{`DELETE /registries/9`, "404"},
		{`DELETE /replication/policies/9`, "404"},
		{`DELETE /projects/2/webhook/policies/9`, "404"},
		{`DELETE /projects/2/immutabletagrules/9`, "404"},
		{`DELETE /p2p/preheat/instances/nope`, "404"},
		{`DELETE /usergroups/9`, "200"},
		{`POST /projects/2/members {"role_id":2,"member_user":{"username":"nobody"}}`, "404"},
	},
	"a webhook shows its header, and gets a format": {
		{`POST /projects/2/webhook/policies {"name":"a",` + pushHook + `}`, "201"},
		{`GET /projects/2/webhook/policies/1`, `"auth_header":"h","payload_format":"Default"}`},
		{`POST /projects/2/webhook/policies {"name":"b","event_types":["NOPE"],"targets":[{"type":"http"}]}`, "400"},
	},
	"a schedule is replaced whole": {
		{`GET /system/gc/schedule`, "200 map[] "},
		{`PUT /system/gc/schedule {"schedule":{"type":"Custom","cron":"0 4 * * *"}}`, "expected exactly 6 fields"},
		{`POST /system/gc/schedule {"schedule":{"type":"Daily","cron":"0 0 0 * * *"},"parameters":{"delete_tag":true}}`, "/system/gc/0"},
		{`PUT /system/gc/schedule {"schedule":{"type":"Daily","cron":"0 0 0 * * *"},"parameters":{"workers":2}}`, "200"},
		{`GET /system/gc/schedule`, `\"delete_tag\":false`},
		{`PUT /system/purgeaudit/schedule {"schedule":{"type":"None"}}`, "400"},
	},
	"the first administrator is in no list, and must give the old password": {
		{`GET /users?q=username%3Dadmin`, "] []"},
		{`PUT /users/1/password {"old_password":"Stale1234","new_password":"Passw0rd2"}`, "403"},
	},
	"a directory has its own spelling, and a known group's DN is no name": {
		{`POST /projects/2/members {"role_id":2,"member_user":{"username":"alex"}}`, "201"},
		{`GET /projects/2/members/3`, `"entity_name":"Alex"`},
		{`POST /projects/2/members {"role_id":2,"member_group":{"group_name":"cn=devs,dc=example","group_type":1}}`, "201"},
		{`POST /projects/1/members {"role_id":2,"member_group":{"group_name":"cn=devs,dc=example","group_type":1}}`, "500"},
		{`POST /projects/1/members {"role_id":2,"member_group":{"ldap_group_dn":"cn=devs,dc=example"}}`, "201"},
	},
	"a preheat update goes by the number in its body": {
		{`POST /p2p/preheat/instances {"name":"a","endpoint":"e"}`, "instances/a"},
		{`PUT /p2p/preheat/instances/a {"name":"a","endpoint":"e"}`, "instance 0 not found"},
	},
}

const pushHook = `"event_types":["PUSH_ARTIFACT"],"targets":[{"type":"http","address":"https://a.example.com","auth_header":"h"}]`

const pullTeam = `"permissions":[{"kind":"project","namespace":"team","access":[{"resource":"repository","action":"pull"}]}]`

func TestHabits(t *testing.T) {
	for name, steps := range habits {
		t.Run(name, func(t *testing.T) {
			c := newClient(t)
			c.addUser("bob")
			c.must("POST", "/projects", `{"project_name":"team"}`)
			c.must("POST", "/registries", `{"name":"hub","type":"docker-hub","url":"https://hub.example.com","credential":{"access_key":"k","access_secret":"s"}}`)
			if strings.HasPrefix(name, "a directory") {
				c.SetSetting("auth_mode", "ldap_auth")
				c.AddLDAPUser("Alex")
				c.AddLDAPGroup("devs", "cn=devs,dc=example")
			}
			for _, step := range steps {
				request, username, password := step[0], Admin, AdminPassword
				if who, rest, _ := strings.Cut(request, " "); who == strings.ToLower(who) {
					request, username, password = rest, who, userPassword
				}
				parts := append(strings.SplitN(request, " ", 3), "")
				rec := c.as(username, password, parts[0], parts[1], parts[2])
				got := fmt.Sprint(rec.Code, " ", rec.Header(), " ", rec.Body)
				if isStatus := len(step[1]) == 3; !strings.Contains(got, step[1]) || (isStatus && !strings.HasPrefix(got, step[1])) {
					t.Fatalf("%s: want %s, got %s", step[0], step[1], got)
				}
			}
		})
	}
}

func TestLockOut(t *testing.T) {
	c := newClient(t)
	c.LockOut(time.Hour)
	c.must("GET", "/users/current", "")
	c.as(Admin, "wrong", "GET", "/users/current", "")
	if rec := c.as(Admin, AdminPassword, "GET", "/users/current", ""); rec.Code != 401 {
		t.Errorf("just after a failed login the right password gets %d", rec.Code)
	}
}

func TestShowLate(t *testing.T) {
	c := newClient(t)
	c.ShowLate(time.Hour)
	c.must("POST", "/projects", `{"project_name":"team"}`)
	for _, path := range []string{"/projects/2", "/projects/team", "/projects"} {
		if body := c.as(Admin, AdminPassword, "GET", path, "").Body.String(); strings.Contains(body, `"name":"team"`) {
			t.Errorf("%s shows it: %s", path, body)
		}
	}
	if rec := c.as(Admin, AdminPassword, "POST", "/projects", `{"project_name":"team"}`); rec.Code != 409 {
		t.Errorf("a second create gets %d", rec.Code)
	}
	c.ShowLate(0)
	c.must("GET", "/projects/team", "")
}

func TestAnExpiredRobotCannotLogIn(t *testing.T) {
	c := newClient(t)
	c.must("POST", "/projects", `{"project_name":"team"}`)
	c.must("POST", "/robots", `{"name":"a","level":"system","duration":30,`+pullTeam+`}`)
	c.must("PATCH", "/robots/1", `{"secret":"Passw0rd1"}`)
	for _, want := range []int{200, 401} {
		c.AgeRobots(20 * 24 * time.Hour)
		if rec := c.as("robot$a", "Passw0rd1", "GET", "/projects/team", ""); rec.Code != want {
			t.Errorf("got %d, want %d", rec.Code, want)
		}
	}
}

func (c client) addProjects(workers, each int) {
	var wg sync.WaitGroup
	for w := range workers {
		wg.Go(func() {
			for n := range each {
				name := fmt.Sprintf("p%d-%d", w, n)
				c.must("POST", "/projects", fmt.Sprintf(`{"project_name":%q}`, name))
				c.must("GET", "/projects/"+name, "")
			}
		})
	}
	wg.Wait()
}

func TestTenThousandProjectsAtOnce(t *testing.T) {
	c := newClient(t)
	c.addProjects(20, 500)
	if got := c.must("GET", "/projects", "").Header().Get("X-Total-Count"); got != "10001" || c.Writes() != 10000 {
		t.Errorf("%s projects after %d writes", got, c.Writes())
	}
}

func BenchmarkReadAmongTenThousandProjects(b *testing.B) {
	c := newClient(b)
	c.addProjects(1, 10000)
	for b.Loop() {
		c.must("GET", "/projects/5000", "")
		c.must("GET", "/quotas?reference=project&reference_id=5000", "")
	}
}
