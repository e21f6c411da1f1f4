package fakeharbor

import (
	"crypto/rand"
	"net/http"
	"strings"
)

// LoginPath is where the portal trades a password for a session.
const LoginPath = "/c/login"

const (
	sessionCookie = "sid"
	csrfCookie    = "_gorilla_csrf"
	csrfHeader    = "X-Harbor-Csrf-Token"
)

// PasswordChecks counts the passwords of users that were checked. Each costs a real Harbor a slow hash.
func (s *Server) PasswordChecks() int { return int(s.logins.checks.Load()) }

// EndSessions logs everyone out, as a timeout or a restart of Harbor's Redis does. A new password does not.
func (s *Server) EndSessions() { s.sessions.Clear() }

func (s *Server) sessionUser(r *http.Request) *user {
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return nil
	}
	stored, _ := s.sessions.Load(cookie.Value)
	id, _ := stored.(int)
	return s.users.rows[id]
}

// checkCSRF guards the portal's paths, and the API for a request with a session cookie. It hands each such request a token.
func checkCSRF(w http.ResponseWriter, r *http.Request) error {
	if _, err := r.Cookie(sessionCookie); err != nil && strings.HasPrefix(r.URL.Path, "/api/") {
		return nil
	}
	cookie, err := r.Cookie(csrfCookie)
	if err != nil {
		cookie = &http.Cookie{Name: csrfCookie, Value: rand.Text(), Path: "/", HttpOnly: true}
		http.SetCookie(w, cookie)
	}
	token := "masked-" + cookie.Value
	w.Header().Set(csrfHeader, token)
	switch _, origin, _ := strings.Cut(r.Header.Get("Origin"), "://"); {
	case reads(r):
		return nil
	case origin != "" && origin != r.Host:
		return refuse(http.StatusForbidden, "origin invalid")
	case r.Header.Get(csrfHeader) != token:
		return refuse(http.StatusForbidden, "CSRF token invalid")
	}
	return nil
}

// logIn is for users only. A robot has no session.
func (s *Server) logIn(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
	name, password := r.PostFormValue("principal"), r.PostFormValue("password")
	s.mu.RLock()
	u := s.checkPassword(name, password)
	s.mu.RUnlock()
	if u == nil {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	id := rand.Text()
	s.sessions.Store(id, u.ID)
	http.SetCookie(w, &http.Cookie{Name: sessionCookie, Value: id, Path: "/", HttpOnly: true})
}
