package harbor

import (
	"context"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
)

func asAdmin(url, more string) string {
	return fmt.Sprintf(`{url: %q, username: admin, password: %s, %s}`, url, fakeharbor.AdminPassword, more)
}

func TestTLS(t *testing.T) {
	fake := fakeharbor.New()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get(CABundleHeader) != "" {
			t.Error("the CA bundle was sent")
		}
		fake.ServeHTTP(w, r)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	bundle := func(data []byte) string {
		return fmt.Sprintf("headers: {%s: %s}", CABundleHeader, base64.StdEncoding.EncodeToString(data))
	}
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})

	wantError(t, unconfigured(t).configure(asAdmin(server.URL, "")), "certificate")
	wantError(t, unconfigured(t).configure(asAdmin(server.URL, bundle([]byte("nothing")))), "no PEM certificate")
	must(t, unconfigured(t).configure(asAdmin(server.URL, bundle(ca))))
	must(t, unconfigured(t).configure(asAdmin(server.URL, "insecure: true")))
}

func TestLogins(t *testing.T) {
	fake := fakeharbor.New()
	fake.AddToken("token", fakeharbor.Admin)
	url := serve(t, fake)
	t.Setenv("HARBOR_USERNAME", fakeharbor.Admin)
	t.Setenv("HARBOR_PASSWORD", fakeharbor.AdminPassword)
	t.Setenv("HARBOR_URL", url)

	must(t, unconfigured(t).configure(fmt.Sprintf(`{url: %q, bearer_token: token}`, url+"/api/v2.0/")))
	for settings, want := range map[string]string{
		`{url: %q, bearer_token: other}`:              "refused the credentials",
		`{url: %q, username: admin, password: wrong}`: "refused the credentials",
		`{url: %q}`:          "no credentials",
		`{bearer_token: %q}`: "url must look like",
		`{url: "%s/harbor", bearer_token: token}`: "/harbor/api/v2.0/users/current was not found",
	} {
		wantError(t, unconfigured(t).configure(fmt.Sprintf(settings, url)), want)
	}
}

func TestOnlyHarborsOwnNotFoundMeansGone(t *testing.T) {
	answer := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, status) }
	}
	fake := fakeharbor.New()
	var broken atomic.Pointer[http.HandlerFunc]
	url := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if h := broken.Load(); h != nil {
			(*h)(w, r)
			return
		}
		fake.ServeHTTP(w, r)
	}))
	tf := login(t, fake, url, fakeharbor.Admin, fakeharbor.AdminPassword)
	instances := []*instance{
		tf.create("project", `{name: a, public: true}`),
		tf.create("retention_policy", `{scope: /projects/2, rule: [{always_retain: true}]}`),
		tf.create("immutable_tag_rule", `{project_id: /projects/2}`),
		tf.create("garbage_collection", `{schedule: Daily}`),
	}
	for name, h := range map[string]http.HandlerFunc{
		"a proxy's 404":     answer(404, "default backend"),
		"a missing route":   answer(404, `{"errors":[{"code":"NOT_FOUND","message":"path /x was not found"}]}`),
		"forbidden":         answer(403, `{"errors":[{"code":"FORBIDDEN","message":"forbidden"}]}`),
		"a fault":           answer(500, `{"errors":[{"code":"UNKNOWN","message":"internal server error"}]}`),
		"the portal's page": answer(200, "<html>"),
		"a redirect":        func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) },
		"a changed password": func(w http.ResponseWriter, r *http.Request) {
			fake.EndSessions()
			r.SetBasicAuth(fakeharbor.Admin, "wrong")
			fake.ServeHTTP(w, r)
		},
	} {
		broken.Store(&h)
		for _, i := range instances {
			if i.refresh() == nil {
				t.Errorf("%s is no error when reading %s", name, i.resource.Name)
			}
		}
	}
}

func TestCancellationEndsACall(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	url := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}))
	settings := values{"url": url, "bearer_token": "token"}
	if _, err := configure(ctx, block{func(name string) any { return settings[name] }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCallsShareAConnection(t *testing.T) {
	fake := fakeharbor.New()
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(fake)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	project := login(t, fake, server.URL, fakeharbor.Admin, fakeharbor.AdminPassword).create("project", `{name: a}`)
	for range 20 {
		must(t, project.refresh())
	}
	// A call can start just before the last one's connection is back in the pool.
	if n := connections.Load(); n > 3 {
		t.Errorf("%d calls took %d connections", fake.Requests(), n)
	}
}
