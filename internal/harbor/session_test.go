package harbor

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
)

func TestThePasswordIsCheckedOncePerSession(t *testing.T) {
	tf := start(t)
	project := tf.create("project", `{name: a}`)
	for n := range 10 {
		project.settle(fmt.Sprintf(`{name: a, storage_quota: %d}`, n+1))
	}
	// One check is of the settings, and one is the login.
	if n := tf.fake.PasswordChecks(); n != 2 {
		t.Errorf("%d calls took %d checks", tf.fake.Requests(), n)
	}

	tf.fake.EndSessions()
	tf.create("label", `{name: a}`)
	tf.fake.EndSessions()
	tf.imported("project", "/projects/a").shows(`"storage_quota":10`)
}

func TestAnEndedSessionHidesNoProject(t *testing.T) {
	tf := start(t)
	tf.create("project", `{name: "7"}`)
	tf.fake.EndSessions()
	tf.imported("project", "/projects/"+NameInID("7")).shows(`"project_id":2`)
}

func TestASessionIsRenewedWithThePassword(t *testing.T) {
	tf := start(t)
	settings := values{"url": tf.url, "username": fakeharbor.Admin, "password": fakeharbor.AdminPassword}
	c, err := configure(t.Context(), block{func(name string) any { return settings[name] }})
	must(t, err)
	must(t, c.api(t.Context()).get("/users/1", nil))
	tf.change("PUT", "/users/1/password", fmt.Sprintf(`{old_password: %s, new_password: Changed123}`, fakeharbor.AdminPassword))
	must(t, c.api(t.Context()).get("/users/1", nil))
	c.sessions.lastLogin = time.Now().Add(-sessionAge - time.Second)
	wantError(t, c.api(t.Context()).get("/users/1", nil), "refused the credentials")
}

func TestProxiesThatBreakSessions(t *testing.T) {
	for name, proxy := range map[string]func(*http.Request){
		"only the API": func(r *http.Request) { r.URL.Path = strings.Replace(r.URL.Path, "/c/", "/api/none/", 1) },
		"another host": func(r *http.Request) { r.Host = "core" },
		"no CSRF token": func(r *http.Request) {
			if r.URL.Path != loginPath {
				r.Header.Del(csrfHeader)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			fake := fakeharbor.New()
			url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				proxy(r)
				fake.ServeHTTP(w, r)
			}))
			login(t, fake, url, fakeharbor.Admin, fakeharbor.AdminPassword).create("project", `{name: a}`)
		})
	}
}

func TestAGivenSession(t *testing.T) {
	fake := fakeharbor.New()
	req := httptest.NewRequestWithContext(t.Context(), http.MethodPost, loginPath, strings.NewReader("principal=admin&password="+fakeharbor.AdminPassword))
	req.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Cookie": {"_gorilla_csrf=a"}, csrfHeader: {"masked-a"}}
	portal := httptest.NewRecorder()
	fake.ServeHTTP(portal, req)
	cookie, err := http.ParseSetCookie(portal.Header().Get("Set-Cookie"))
	must(t, err)

	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Gate") != "open" {
			t.Errorf("%s lacks the configured header", r.URL)
		}
		fake.ServeHTTP(w, r)
	}))
	tf := unconfigured(t)
	must(t, tf.configure(fmt.Sprintf(`{url: %q, session_id: %s, headers: {x-gate: open}}`, url, cookie.Value)))
	tf.create("project", `{name: a}`)
}
