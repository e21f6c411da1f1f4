package fakeharbor

import (
	"cmp"
	"slices"
	"strings"
)

// A directory is the LDAP server that Harbor asks in ldap_auth. It ignores letter case.
type directory struct {
	users  []string
	groups []group
}

// AddLDAPUser puts a user into the directory, spelled as given.
func (s *Server) AddLDAPUser(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.directory.users = append(s.directory.users, name)
}

// AddLDAPGroup puts a group into the directory.
func (s *Server) AddLDAPGroup(name, dn string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.directory.groups = append(s.directory.groups, group{Name: name, Type: ldapGroup, LDAPDN: dn})
}

func (s *Server) usesLDAP() bool { return s.settings["auth_mode"] == "ldap_auth" }

// onboardUser returns nil unless the directory has the user.
func (s *Server) onboardUser(name string) *user {
	i := slices.IndexFunc(s.directory.users, func(known string) bool { return strings.EqualFold(known, name) })
	if i < 0 || !s.usesLDAP() {
		return nil
	}
	name = s.directory.users[i]
	if s.users.named(name) == nil {
		u := &user{Name: name, RealName: name, Comment: "from LDAP.", password: newSecret(), times: now()}
		u.ID = s.users.add(name, u)
	}
	return s.users.named(name)
}

func (s *Server) searchGroup(dn string) (group, bool) {
	i := slices.IndexFunc(s.directory.groups, func(g group) bool { return strings.EqualFold(g.LDAPDN, strings.ReplaceAll(dn, ", ", ",")) })
	if i < 0 || !s.usesLDAP() {
		return group{}, false
	}
	return s.directory.groups[i], true
}

func (s *Server) groupWithDN(dn string) *group {
	known := s.groups.where(func(g *group) bool { return dn != "" && g.LDAPDN == dn })
	return cmp.Or(known...)
}

// onboardGroup is for a group that Harbor did not find by the exact DN or name that it was sent.
func (s *Server) onboardGroup(dn, name string) (*group, error) {
	g, ok := s.searchGroup(dn)
	switch {
	case !strings.Contains(dn, "="):
		return nil, errInternal
	case !ok:
		return nil, notFound("failed to search ldap group with groupDN:%s", dn)
	case s.groupWithDN(g.LDAPDN) != nil:
		return nil, errInternal // Harbor has no status for a group that it knows already.
	}
	g.Name, g.LDAPDN = cmp.Or(name, g.Name), strings.ToLower(g.LDAPDN)
	if known := s.groupWithDN(g.LDAPDN); known != nil {
		return known, nil
	}
	if s.groups.named(g.Name) != nil {
		g.Name = g.LDAPDN
	}
	return &g, s.addGroup(&g)
}
