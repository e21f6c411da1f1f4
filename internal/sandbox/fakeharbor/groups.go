package fakeharbor

const ldapGroup = 1

type group struct {
	ID     int    `json:"id,omitempty"`
	Name   string `json:"group_name"`
	Type   int    `json:"group_type"`
	LDAPDN string `json:"ldap_group_dn,omitempty"`
}

func (s *Server) addGroup(g *group) error {
	switch {
	case g.Name == "":
		return invalid("group name should not be empty")
	case g.Type < 1 || g.Type > 3:
		return invalid("invalid group type %d", g.Type)
	case g.Type == ldapGroup && g.LDAPDN == "":
		return invalid("invalid DN syntax. DN: ")
	case s.groups.named(g.Name) != nil:
		return conflict("Error in create user group, name:%s already exists", g.Name)
	}
	g.ID = s.groups.add(g.Name, g)
	return nil
}

func (s *Server) groupRoutes() {
	s.route("GET /usergroups", system("user-group", func(c *call) (any, error) {
		name, dn := "~"+c.param("group_name"), c.param("ldap_group_dn")
		return page(c, s.groups.where(func(g *group) bool { return matches(name, g.Name) && (dn == "" || dn == g.LDAPDN) }))
	}))
	s.route("GET /usergroups/search", loggedIn(func(c *call) (any, error) {
		var found []group
		for _, g := range s.groups.where(func(g *group) bool { return matches("~"+c.param("groupname"), g.Name) }) {
			found = append(found, group{ID: g.ID, Name: g.Name, Type: g.Type})
		}
		return page(c, found)
	}))
	s.route("POST /usergroups", system("user-group", func(c *call) (any, error) {
		var g group
		if err := c.decode("usergroup", &g); err != nil {
			return nil, err
		}
		if _, ok := s.searchGroup(g.LDAPDN); g.Type == ldapGroup && !ok {
			return nil, invalid("LDAP Group DN is not found: DN:%s", g.LDAPDN)
		}
		if err := s.addGroup(&g); err != nil {
			return nil, err
		}
		return c.created(g.ID)
	}))
	s.route("GET /usergroups/{id}", system("user-group", s.groups.with(func(_ *call, g *group) (any, error) {
		return group{Name: g.Name, Type: g.Type, LDAPDN: g.LDAPDN}, nil // Harbor leaves the number out.
	})))
	s.route("DELETE /usergroups/{id}", system("user-group", func(c *call) (any, error) {
		if id, err := c.id(); err == nil {
			s.removeMemberships("g", id)
		}
		return s.groups.discard(c)
	}))
}
