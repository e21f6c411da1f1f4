package harbor

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var groupTypes = enum{"ldap": 1, "internal": 2, "oidc": 3}

type group struct {
	ID     int    `json:"id,omitempty"`
	Name   string `json:"group_name,omitempty"`
	Type   int    `json:"group_type"`
	LDAPDN string `json:"ldap_group_dn,omitempty"`
}

func (g group) attributes() values {
	return values{"group_name": g.Name, "group_type": g.Type, "ldap_group_dn": g.LDAPDN}
}

var dnSeparator = regexp.MustCompile(`([^\\\s])\s*([,=+])\s*`)

// normalDN spells a distinguished name as Harbor stores those that it gets from a directory.
func normalDN(dn string) string {
	return dnSeparator.ReplaceAllString(strings.ToLower(strings.TrimSpace(dn)), "$1$2")
}

func isDN(name string) bool { return strings.Contains(name, "=") }

// groupWithDN returns 0 if Harbor does not know the group yet, or this login may not list groups.
func (a api) groupWithDN(dn string) (int, error) {
	// Harbor compares the bytes, and keeps the spelling of a group that was made through its API.
	for _, spelling := range slices.Compact([]string{normalDN(dn), dn}) {
		g, err := first(a, "/usergroups", url.Values{"ldap_group_dn": {spelling}}, func(g group) bool { return normalDN(g.LDAPDN) == normalDN(dn) })
		if !errors.Is(err, errGone) && !refused(err, http.StatusForbidden) {
			return g.ID, err
		}
	}
	return 0, nil
}

// Harbor can change nothing about a group but its name, and the official schema forbids that.
func groupResource() resource {
	return resource{
		description: "A group of users that an LDAP, HTTP or OIDC service defines.",
		path:        "/usergroups/{id}",
		fields: fields{
			"group_name":    text("Name of the group.", required, immutable),
			"group_type":    number("1 for LDAP, 2 for HTTP, 3 for OIDC.", required, immutable, between(1, 3)),
			"ldap_group_dn": text("Distinguished name of an LDAP group.", immutable, spelled(normalDN)),
		},
		find: func(o op, _ int, name string) (string, error) {
			g, err := first(o.api, "/usergroups", url.Values{"group_name": {name}}, func(g group) bool { return g.Name == name })
			return pathTo("/usergroups", g.ID), err
		},
		create: func(o op) error {
			return o.post("/usergroups", group{Name: o.text("group_name"), Type: o.number("group_type"), LDAPDN: o.text("ldap_group_dn")}, nil)
		},
		read: func(o op) error {
			var g group
			if err := o.get(o.id(), &g); err != nil {
				return err
			}
			return o.set(g.attributes())
		},
	}
}
