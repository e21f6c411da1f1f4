package sandbox

import (
	"fmt"
	"net/http"

	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
)

// ServeHarbor serves a fake Harbor whose administrator has Harbor's default password.
func (s *Sandbox) ServeHarbor(fake http.Handler) *Cloud {
	c := s.serveCloud("harbor", fake, protocol{classify: func(_ *http.Request, call *Call) {
		// A login changes nothing in Harbor, and a test that fails the next POST means a create.
		if call.Path == fakeharbor.LoginPath {
			call.Action, call.Write = "Login", false
		}
	}})
	c.Credentials = fmt.Sprintf(`{"url": %q, "username": "admin", "password": "Harbor12345"}`, c.URL)
	return c
}
