package harbor

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
)

const (
	loginPath     = "/c/login"
	sessionCookie = "sid"
	csrfHeader    = "X-Harbor-Csrf-Token"
	// sessionAge bounds how long a changed password or a lost right goes unnoticed. Harbor ends no session for those.
	sessionAge = 5 * time.Minute
)

// A session is a login as Harbor's portal makes it. With it, Harbor does not hash the password for each call.
type session struct {
	cookies map[string]*http.Cookie
	csrf    string
}

// sessions holds a client's session.
type sessions struct {
	// turn is a lock that a cancelled call can stop waiting for.
	turn chan struct{}
	// current is nil while calls carry the client's own credentials.
	current *session
	// renewable is set for a user with a password. Harbor gives a robot no session.
	renewable bool
	lastLogin time.Time
}

func (s *session) note(header http.Header) {
	for _, cookie := range (&http.Response{Header: header}).Cookies() {
		s.cookies[cookie.Name] = cookie
	}
}

func (s *session) sign(req *http.Request) {
	for _, cookie := range s.cookies {
		req.AddCookie(cookie)
	}
	if req.Method != http.MethodGet {
		req.Header.Set(csrfHeader, s.csrf)
		req.Header.Set("Origin", req.URL.Scheme+"://"+req.Host)
		req.Header.Set("Referer", req.URL.Scheme+"://"+req.Host+"/")
	}
}

// newSession fetches the token that writes must return. Harbor attaches it to any answer outside its API, a refusal too.
func (a api) newSession() (*session, error) {
	req, err := a.newRequest(http.MethodGet, loginPath, nil)
	if err != nil {
		return nil, err
	}
	answer, err := a.send(req, loginPath)
	s := &session{cookies: map[string]*http.Cookie{}, csrf: answer.header.Get(csrfHeader)}
	if s.csrf == "" {
		return nil, errors.Join(errors.New("Harbor gave no CSRF token, which a session needs"), err)
	}
	s.note(answer.header)
	return s, nil
}

// logIn returns nil if Harbor gives no session, as behind a proxy that passes
// only the API. Calls then carry the password, and report whatever is wrong with it.
func (a api) logIn() *session {
	s, err := a.newSession()
	if err != nil {
		return nil
	}
	form := url.Values{"principal": {a.login.username}, "password": {a.login.password}}
	req, err := a.newRequest(http.MethodPost, loginPath, []byte(form.Encode()))
	if err != nil {
		return nil
	}
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	s.sign(req)
	answer, err := a.send(req, loginPath)
	if s.note(answer.header); err != nil || s.cookies[sessionCookie] == nil {
		return nil
	}
	return s
}

// withSessions runs f while no other call looks at the sessions. It gives up when the operation is cancelled.
func (a api) withSessions(f func(*sessions)) {
	select {
	case a.sessions.turn <- struct{}{}:
		defer func() { <-a.sessions.turn }()
		f(&a.sessions)
	case <-a.ctx.Done():
	}
}

// session returns the session to call with, or nil.
func (a api) session() (current *session) {
	a.withSessions(func(s *sessions) {
		if s.renewable && time.Since(s.lastLogin) > sessionAge {
			s.current, s.lastLogin = a.logIn(), time.Now()
		}
		current = s.current
	})
	return current
}

// sessionUnlessPassword is for the calls that must go by the password, if the client has one.
func (a api) sessionUnlessPassword() *session {
	if a.sessions.renewable {
		return nil
	}
	return a.session()
}

var csrfRefusal = regexp.MustCompile(`^(CSRF token|origin|referer) `)

// dropIfEnded reports whether a call was refused only because its session no longer works, and so can be made again.
func (a api) dropIfEnded(s *session, err error) bool {
	r, ok := errors.AsType[*refusal](err)
	if !ok || !a.sessions.renewable {
		return false
	}
	ended := r.status == http.StatusForbidden && csrfRefusal.MatchString(r.message)
	if r.status == http.StatusUnauthorized {
		_, err := a.callIn(s, http.MethodGet, "/users/current", nil)
		ended = refused(err, http.StatusUnauthorized)
	}
	if ended {
		a.withSessions(func(all *sessions) {
			if all.current == s {
				all.current = nil
			}
		})
	}
	return ended
}

// call makes a call in the session if there is one, and else with the credentials.
func (a api) call(method, path string, body any) (answer, error) {
	// To a session that has ended, Harbor would list the public projects as if they were all.
	if method == http.MethodGet && strings.HasPrefix(path, "/projects?") {
		return a.callIn(a.sessionUnlessPassword(), method, path, body)
	}
	s := a.session()
	answer, err := a.callIn(s, method, path, body)
	if s != nil && a.dropIfEnded(s, err) {
		return a.callIn(nil, method, path, body)
	}
	return answer, err
}
