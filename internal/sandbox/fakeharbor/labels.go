package fakeharbor

import (
	"fmt"
	"strconv"
)

type label struct {
	ID          int    `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Color       string `json:"color,omitempty"`
	Scope       string `json:"scope"`
	ProjectID   int    `json:"project_id,omitempty"`
	times
}

func keyIn(project int, name string) string { return fmt.Sprintf("%d/%s", project, name) }

func (s *Server) checkLabel(c *call, l *label) error {
	switch {
	case l.Name == "" || len(l.Name) > 128:
		return invalid("the name must have 1 to 128 characters")
	case l.Scope != "g" && l.Scope != "p":
		return invalid("invalid scope: %s", l.Scope)
	case s.labels.taken(keyIn(l.ProjectID, l.Name), l.ID):
		return conflict("label %s already exists", l.Name)
	}
	return s.mayLabel(c, l)
}

func (s *Server) mayLabel(c *call, l *label) error {
	if l.Scope == "g" {
		return c.who.maySystem("label")
	}
	return c.who.mayProject(s.projects.rows[l.ProjectID], false)
}

func (s *Server) labelRoutes() {
	s.route("GET /labels", loggedIn(func(c *call) (any, error) {
		scope := c.param("scope")
		project, _ := strconv.Atoi(c.param("project_id")) // Global labels have none.
		if scope != "g" && scope != "p" {
			return nil, invalid("invalid scope: %s", scope)
		}
		if scope == "p" && project == 0 {
			return nil, invalid("must with project ID when to query project labels")
		}
		labels := s.labels.where(func(l *label) bool { return l.Scope == scope && l.ProjectID == project })
		return search(c, labels, func(l *label) string { return l.Name })
	}))
	s.route("POST /labels", loggedIn(func(c *call) (any, error) {
		l := &label{}
		if err := c.decode("label", l); err != nil {
			return nil, err
		}
		l.ID, l.times = 0, now()
		if l.Scope == "g" {
			l.ProjectID = 0
		}
		if err := s.checkLabel(c, l); err != nil {
			return nil, err
		}
		l.ID = s.labels.add(keyIn(l.ProjectID, l.Name), l)
		return c.created(l.ID)
	}))
	s.route("GET /labels/{id}", loggedIn(s.labels.with(func(c *call, l *label) (any, error) {
		if l.Scope == "p" {
			return l, c.who.mayProject(s.projects.rows[l.ProjectID], true)
		}
		return l, nil
	})))
	s.route("PUT /labels/{id}", loggedIn(s.labels.with(func(c *call, old *label) (any, error) {
		l := &label{}
		if err := c.decode("label", l); err != nil {
			return nil, err
		}
		l.ID, l.Scope, l.ProjectID, l.times = old.ID, old.Scope, old.ProjectID, old.touched()
		if err := s.checkLabel(c, l); err != nil {
			return nil, err
		}
		s.labels.put(l.ID, keyIn(l.ProjectID, l.Name), l)
		return nil, nil
	})))
	s.route("DELETE /labels/{id}", loggedIn(s.labels.with(func(c *call, l *label) (any, error) {
		if err := s.mayLabel(c, l); err != nil {
			return nil, err
		}
		return s.labels.discard(c)
	})))
}
