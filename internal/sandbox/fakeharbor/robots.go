package fakeharbor

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strconv"
	"strings"
	"time"
)

var robotActions = strings.Fields("pull push create read update delete list stop operate")

type robot struct {
	ID          int          `json:"id"`
	Name        string       `json:"name"`
	Description string       `json:"description,omitempty"`
	Level       string       `json:"level"`
	Disable     bool         `json:"disable"`
	Duration    int          `json:"duration"`
	ExpiresAt   int64        `json:"expires_at"`
	Editable    bool         `json:"editable"`
	CreatorRef  int          `json:"creator_ref"`
	CreatorType string       `json:"creator_type"`
	Permissions []permission `json:"permissions"`
	times

	project int
	secret  string
	born    time.Time
}

type permission struct {
	Kind      string   `json:"kind"`
	Namespace string   `json:"namespace"`
	Access    []access `json:"access"`
}

type access struct {
	Resource string `json:"resource"`
	Action   string `json:"action"`
	Effect   string `json:"effect,omitempty"`
}

type robotSecret struct {
	Secret string `json:"secret,omitempty"`
}

func (g permission) covers(project string) bool { return g.Namespace == project || g.Namespace == "*" }

func (r *robot) may(namespace, resource string) bool {
	return slices.ContainsFunc(r.Permissions, func(g permission) bool {
		return g.Namespace == namespace && slices.ContainsFunc(g.Access, func(a access) bool { return a.Resource == resource })
	})
}

func (r *robot) lastFor(days int) {
	r.Duration, r.ExpiresAt = days, -1
	if days > 0 {
		r.ExpiresAt = r.born.AddDate(0, 0, days).Unix()
	}
}

func (r *robot) expired() bool { return r.ExpiresAt != -1 && r.ExpiresAt <= time.Now().Unix() }

// AgeRobots makes all robots older by this much, so that some may have expired.
func (s *Server) AgeRobots(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.robots.rows {
		r.born = r.born.Add(-d)
		r.lastFor(r.Duration)
	}
}

func newSecret() string { return "Aa1" + rand.Text() }

func (s *Server) robotPrefix() string {
	prefix, _ := s.settings["robot_name_prefix"].(string)
	return prefix
}

// robotView adds the prefix, which Harbor does not store.
func (s *Server) robotView(r *robot) robot {
	view := *r
	view.Name = s.robotPrefix() + r.Name
	return view
}

func (s *Server) mayRobots(c *call, project int) error {
	if project == 0 {
		return c.who.maySystem("robot")
	}
	return c.who.mayProject(s.projects.rows[project], false)
}

func (s *Server) robotRoutes() {
	one := func(h func(*call, *robot) (any, error)) handler {
		return loggedIn(s.robots.with(func(c *call, r *robot) (any, error) {
			if err := s.mayRobots(c, r.project); err != nil {
				return nil, err
			}
			return h(c, r)
		}))
	}
	s.route("GET /robots", loggedIn(s.listRobots))
	s.route("POST /robots", loggedIn(s.createRobot))
	s.route("GET /robots/{id}", one(func(_ *call, r *robot) (any, error) { return s.robotView(r), nil }))
	s.route("PUT /robots/{id}", one(s.updateRobot))
	s.route("PATCH /robots/{id}", one(refreshSecret))
	s.route("DELETE /robots/{id}", one(func(c *call, _ *robot) (any, error) { return s.robots.discard(c) }))
}

func (s *Server) listRobots(c *call) (any, error) {
	terms, err := c.terms()
	if err != nil {
		return nil, err
	}
	project := 0
	if terms["Level"] == "project" {
		if project, err = strconv.Atoi(terms["ProjectID"]); err != nil {
			return nil, invalid("must with project ID when to query project robots")
		}
	}
	if err := s.mayRobots(c, project); err != nil {
		return nil, err
	}
	var views []robot
	for _, r := range s.robots.where(func(r *robot) bool { return r.project == project && matches(terms["name"], r.Name) }) {
		views = append(views, s.robotView(r))
	}
	return page(c, views)
}

// decodeRobot returns a valid request, with the project that owns it.
func (s *Server) decodeRobot(c *call) (*robot, error) {
	r := &robot{}
	if err := c.decode("robot", r); err != nil {
		return nil, err
	}
	switch {
	case r.Duration == 0 || r.Duration < -1:
		return nil, invalid("bad request error duration input: %d, duration must be either -1(Never) or a positive integer", r.Duration)
	case r.Level != "system" && r.Level != "project":
		return nil, invalid("bad request error level input: %s", r.Level)
	case len(r.Permissions) == 0:
		return nil, invalid("bad request empty permission")
	case r.Level == "project" && len(r.Permissions) > 1:
		return nil, invalid("bad request permission")
	}
	for _, g := range r.Permissions {
		if err := s.checkPermission(g, r.Level); err != nil {
			return nil, err
		}
	}
	if r.Level == "project" {
		r.project = s.projects.ids[r.Permissions[0].Namespace]
	}
	return r, s.mayRobots(c, r.project)
}

func (s *Server) checkPermission(g permission, level string) error {
	if len(g.Access) == 0 {
		return invalid("bad request empty access")
	}
	for _, a := range g.Access {
		if a.Resource == "" || !slices.Contains(robotActions, a.Action) {
			return invalid("bad request permission: %s:%s", a.Resource, a.Action)
		}
	}
	if everywhere := level == "system" && (g.Kind == "system" || g.Namespace == "*"); !everywhere && s.projects.named(g.Namespace) == nil {
		return notFound(s.projects.missing, g.Namespace)
	}
	return nil
}

// createRobot ignores a secret in the request, as Harbor does.
func (s *Server) createRobot(c *call) (any, error) {
	r, err := s.decodeRobot(c)
	if err != nil {
		return nil, err
	}
	if !lowerCaseName.MatchString(r.Name) {
		return nil, invalid("robot name is not in lower case or contains illegal characters")
	}
	if r.project != 0 {
		r.Name = r.Permissions[0].Namespace + "+" + r.Name
	}
	if s.robots.named(r.Name) != nil {
		return nil, conflict("robot account %d:%s already exists", r.project, r.Name)
	}
	r.Editable, r.CreatorType, r.CreatorRef = true, "local", cmp.Or(c.who.user, &user{}).ID
	r.secret, r.born, r.times = newSecret(), time.Now(), now()
	r.lastFor(r.Duration)
	r.ID = s.robots.add(r.Name, r)
	_, err = c.created(r.ID)
	return map[string]any{"id": r.ID, "name": s.robotView(r).Name, "secret": r.secret, "creation_time": r.Created, "expires_at": r.ExpiresAt}, err
}

func (s *Server) updateRobot(c *call, r *robot) (any, error) {
	req, err := s.decodeRobot(c)
	switch {
	case err != nil:
		return nil, err
	case req.Name != s.robotView(r).Name || req.Level != r.Level:
		return nil, invalid("cannot update the level or name of robot")
	case req.project != r.project:
		return nil, invalid("cannot update the project id of robot")
	}
	r.Description, r.Disable, r.Permissions, r.times = req.Description, req.Disable, req.Permissions, r.touched()
	r.lastFor(req.Duration)
	return nil, nil
}

func refreshSecret(c *call, r *robot) (any, error) {
	var req robotSecret
	switch err := c.decode("robotSec", &req); {
	case err != nil:
		return nil, err
	case req.Secret == "":
		r.secret = newSecret()
		return robotSecret{r.secret}, nil
	case !strong(req.Secret):
		return nil, invalid("the secret " + passwordRule)
	}
	r.secret = req.Secret
	return robotSecret{}, nil
}
