package fakeharbor

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A principal is a user, a robot or, with neither, anonymous.
type principal struct {
	user  *user
	robot *robot
}

func (p principal) anonymous() bool { return p.user == nil && p.robot == nil }
func (p principal) admin() bool     { return p.user != nil && p.user.Admin }

// logins remembers failed logins.
type logins struct {
	sync.Mutex
	checks  atomic.Int64
	lockout time.Duration
	failed  map[string]time.Time
}

// LockOut makes a user's right password fail for this long after a wrong one.
// A real Harbor waits 1.5 s. It is off at first, so that one bad ProviderConfig
// does not disturb the rest of a sandbox.
func (s *Server) LockOut(d time.Duration) {
	s.logins.Lock()
	defer s.logins.Unlock()
	s.logins.lockout, s.logins.failed = d, map[string]time.Time{}
}

func (l *logins) admit(name string, right bool) bool {
	l.Lock()
	defer l.Unlock()
	if l.lockout == 0 {
		return right
	}
	if !right {
		l.failed[name] = time.Now()
	}
	return time.Since(l.failed[name]) >= l.lockout
}

// AddToken makes a bearer token log in as a user.
func (s *Server) AddToken(token, username string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tokens[token] = username
}

// authenticate takes wrong credentials for none, as Harbor does.
func (s *Server) authenticate(r *http.Request) principal {
	if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		return principal{user: s.users.named(s.tokens[token])}
	}
	name, password, _ := r.BasicAuth()
	if short, ok := strings.CutPrefix(name, s.robotPrefix()); ok {
		if robot := s.robots.named(short); robot != nil && robot.secret == password && !robot.Disable && !robot.expired() {
			return principal{robot: robot}
		}
	}
	return principal{user: cmp.Or(s.checkPassword(name, password), s.sessionUser(r))}
}

// checkPassword returns nil for a wrong one.
func (s *Server) checkPassword(name, password string) *user {
	u := s.users.named(name)
	if u == nil {
		return nil
	}
	s.logins.checks.Add(1)
	if !s.logins.admit(name, u.password == password) {
		return nil
	}
	return u
}

func loggedIn(h handler) handler {
	return func(c *call) (any, error) {
		if c.who.anonymous() {
			return nil, errUnauthorized
		}
		return h(c)
	}
}

// system admits administrators, and robots with any permission on the resource.
func system(resource string, h handler) handler {
	return loggedIn(func(c *call) (any, error) {
		if err := c.who.maySystem(resource); err != nil {
			return nil, err
		}
		return h(c)
	})
}

func (p principal) maySystem(resource string) error {
	switch {
	case p.admin() || (p.robot != nil && p.robot.may("/", resource)):
		return nil
	case p.user != nil:
		return refuse(http.StatusForbidden, "%s", p.user.Name)
	default:
		return errForbidden
	}
}

// mayProject says whether p may read or change a project, which is nil if it is missing.
func (p principal) mayProject(project *project, read bool) error {
	switch {
	case p.admin() || (project != nil && read && project.public()):
		return nil
	case p.anonymous():
		return errUnauthorized
	case project == nil:
		return errForbidden
	case p.robot != nil && slices.ContainsFunc(p.robot.Permissions, func(g permission) bool { return g.covers(project.Name) }):
		return nil
	}
	if role := project.roleOf(p.user); role == roleProjectAdmin || (read && role != 0) {
		return nil
	}
	return errForbidden
}
