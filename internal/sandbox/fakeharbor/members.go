package fakeharbor

import (
	"cmp"
	"slices"
	"strconv"
)

const roleProjectAdmin = 1

var roleNames = map[int]string{1: "projectAdmin", 2: "developer", 3: "guest", 4: "maintainer", 5: "limitedGuest"}

type member struct {
	ID         int    `json:"id"`
	ProjectID  int    `json:"project_id"`
	EntityType string `json:"entity_type"`
	EntityID   int    `json:"entity_id"`
	EntityName string `json:"entity_name"`
	Role       int    `json:"role_id"`
	RoleName   string `json:"role_name"`
}

type memberRequest struct {
	Role  int   `json:"role_id"`
	User  user  `json:"member_user"`
	Group group `json:"member_group"`
}

func memberKey(entityType string, id int) string { return entityType + strconv.Itoa(id) }

func (p *project) addMember(m *member, role int) {
	m.ProjectID, m.Role, m.RoleName = p.ID, role, roleNames[role]
	m.ID = p.members.add(memberKey(m.EntityType, m.EntityID), m)
}

func (p *project) roleOf(u *user) int {
	if u != nil {
		if m := p.members.named(memberKey("u", u.ID)); m != nil {
			return m.Role
		}
	}
	return 0
}

func (s *Server) removeMemberships(entityType string, id int) {
	key := memberKey(entityType, id)
	for _, p := range s.projects.rows {
		p.members.remove(p.members.ids[key])
	}
}

// A member can be given an unknown role. It is then counted, but never shown.
func (s *Server) memberRoutes() {
	one := func(h func(*call, *project, *member) (any, error)) handler {
		return loggedIn(s.inProject(func(c *call, p *project) (any, error) {
			return p.members.with(func(c *call, m *member) (any, error) { return h(c, p, m) })(c)
		}))
	}
	s.route("GET /projects/{project}/members", loggedIn(s.inProject(func(c *call, p *project) (any, error) {
		name := "~" + c.param("entityname")
		members := p.members.where(func(m *member) bool { return matches(name, m.EntityName) })
		total := strconv.Itoa(len(members))
		answer, err := page(c, slices.DeleteFunc(members, func(m *member) bool { return m.RoleName == "" }))
		c.answer.Set("X-Total-Count", total)
		return answer, err
	})))
	s.route("POST /projects/{project}/members", s.inProject(s.createMember))
	s.route("GET /projects/{project}/members/{id}", one(func(_ *call, p *project, m *member) (any, error) {
		if m.RoleName == "" {
			return nil, notFound(p.members.missing, m.ID)
		}
		return m, nil
	}))
	s.route("PUT /projects/{project}/members/{id}", one(func(c *call, _ *project, m *member) (any, error) {
		var req memberRequest
		if err := c.decode("role", &req); err != nil {
			return nil, err
		}
		m.Role, m.RoleName = req.Role, roleNames[req.Role]
		return nil, nil
	}))
	s.route("DELETE /projects/{project}/members/{id}", s.inProject(func(c *call, p *project) (any, error) { return p.members.discard(c) }))
}

func (s *Server) createMember(c *call, p *project) (any, error) {
	var req memberRequest
	if err := c.decode("project_member", &req); err != nil {
		return nil, err
	}
	if roleNames[req.Role] == "" {
		return nil, invalid("Failed to update project member, role is not in 1,2,3")
	}
	m, err := s.entity(req)
	if err != nil {
		return nil, err
	}
	if p.members.named(memberKey(m.EntityType, m.EntityID)) != nil {
		return nil, conflict("The project member specified already exist")
	}
	p.addMember(m, req.Role)
	return c.created(m.ID)
}

// entity makes a group that is named for the first time, as Harbor does.
func (s *Server) entity(req memberRequest) (*member, error) {
	if req.User.ID != 0 || req.User.Name != "" {
		u := cmp.Or(s.users.rows[req.User.ID], s.users.named(req.User.Name))
		if u == nil {
			u = s.onboardUser(req.User.Name)
		}
		if u == nil {
			return nil, notFound("user %s is not found", req.User.Name)
		}
		return &member{EntityType: "u", EntityID: u.ID, EntityName: u.Name}, nil
	}
	g, err := s.memberGroup(req.Group)
	if err != nil {
		return nil, err
	}
	return &member{EntityType: "g", EntityID: g.ID, EntityName: g.Name}, nil
}

// memberGroup goes by the number, or else the DN, or else the name, and ignores the rest.
func (s *Server) memberGroup(want group) (*group, error) {
	switch {
	case want.ID != 0:
		return s.groups.get(want.ID)
	case s.groupWithDN(want.LDAPDN) != nil:
		return s.groupWithDN(want.LDAPDN), nil
	case want.LDAPDN != "":
		return s.onboardGroup(want.LDAPDN, want.Name)
	case s.groups.named(want.Name) != nil:
		return s.groups.named(want.Name), nil
	case s.usesLDAP():
		return s.onboardGroup(want.Name, "")
	}
	return &want, s.addGroup(&want)
}
