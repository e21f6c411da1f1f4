package harbor

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// GroupByNumber goes before a group's number, which can then stand for its name in the import ID of a member.
const GroupByNumber = "group:"

// Harbor picks the group by group_id, or else by ldap_group_dn, or else by group_name.
func groupMemberResource() resource {
	f := fields{
		"type":          text("Where the group is defined.", required, groupTypes.option(), keptIfUnread),
		"group_name":    text("Name of the group, or the distinguished name of an LDAP group.", immutable),
		"group_id":      number("Number of the group.", immutable, keptIfUnset),
		"ldap_group_dn": text("Distinguished name of an LDAP group.", immutable),
	}
	f["group_name"].AtLeastOneOf = []string{"group_name", "group_id", "ldap_group_dn"}
	f["group_name"].DiffSuppressFunc = func(_, _, name string, d *schema.ResourceData) bool {
		dn, _ := d.GetChange("ldap_group_dn")
		return d.Id() != "" && (name == "" || !leftOut(d, "group_id") || !leftOut(d, "ldap_group_dn") || normalDN(name) == normalDN(as[string](dn)))
	}
	f["ldap_group_dn"].DiffSuppressFunc = func(_, before, after string, d *schema.ResourceData) bool {
		return d.Id() != "" && (after == "" || normalDN(before) == normalDN(after))
	}
	return memberResource(resource{
		description: "A group's membership of a project.",
		fields:      f,
		find:        findGroupMember,
		create:      addGroupMember,
		read:        readGroupMember,
	})
}

// ldapName returns the group's distinguished name, and the name to give it if it is new to Harbor.
func ldapName(b block) (dn, name string) {
	dn, name = b.text("ldap_group_dn"), b.text("group_name")
	if b.text("type") == "ldap" && isDN(name) {
		return cmp.Or(dn, name), ""
	}
	return dn, name
}

func addGroupMember(o op) (err error) {
	wanted := group{ID: o.number("group_id"), Type: groupTypes[o.text("type")]}
	wanted.LDAPDN, wanted.Name = ldapName(o.block)
	switch {
	case wanted.ID != 0:
		err = o.checkGroup(wanted)
	case wanted.LDAPDN != "":
		// Harbor answers 500 when it is sent a known group's DN as a name, or in another spelling.
		wanted.ID, err = o.groupWithDN(wanted.LDAPDN)
		wanted.LDAPDN = normalDN(wanted.LDAPDN)
	}
	if err != nil {
		return err
	}
	return addMember(o, "member_group", wanted)
}

// checkGroup refuses a number that is another group's. Harbor would give that one the role, and ignore the name.
func (a api) checkGroup(wanted group) error {
	var g group
	switch err := a.get(pathTo("/usergroups", wanted.ID), &g); {
	case refused(err, http.StatusForbidden):
		return nil
	case err != nil:
		return err
	case cmp.Or(wanted.Name, g.Name) != g.Name || normalDN(cmp.Or(wanted.LDAPDN, g.LDAPDN)) != normalDN(g.LDAPDN):
		return fmt.Errorf("group_id %d is the group %q; remove group_id, or group_name and ldap_group_dn", wanted.ID, g.Name)
	}
	return nil
}

// findGroupMember takes a group's name, its distinguished name or GroupByNumber.
func findGroupMember(o op, project int, name string) (path string, err error) {
	id := 0
	if number, ok := strings.CutPrefix(name, GroupByNumber); ok {
		id, _ = strconv.Atoi(number) // Anything else is a name.
	} else if isDN(name) {
		if id, err = o.groupWithDN(name); err != nil {
			return "", err
		}
	}
	m, err := first(o.api, membersOf(project), nil, func(m member) bool {
		return m.EntityType == groupEntity && (m.EntityID == id || m.EntityName == name)
	})
	return m.path(), err
}

func readGroupMember(o op) error {
	m, err := readMember(o, groupEntity)
	if err != nil {
		return err
	}
	var g group
	err = o.get(pathTo("/usergroups", m.EntityID), &g)
	if refused(err, http.StatusForbidden) {
		// Anyone may search for groups, which shows all but the DN. That stays the one by which the group joined.
		g, err = first(o.api, "/usergroups/search", url.Values{"groupname": {m.EntityName}}, func(g group) bool { return g.ID == m.EntityID })
		g.LDAPDN, _ = ldapName(o.block)
		if errors.Is(err, errGone) {
			g.Type, err = groupTypes[o.text("type")], nil
		}
	}
	if err != nil {
		return err
	}
	return o.set(values{"group_id": m.EntityID, "group_name": m.EntityName, "type": groupTypes.name(g.Type), "ldap_group_dn": g.LDAPDN})
}
