package harbor

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

var roles = enum{"projectadmin": 1, "developer": 2, "guest": 3, "maintainer": 4, "limitedguest": 5}

// The values of a member's EntityType.
const (
	userEntity  = "u"
	groupEntity = "g"
)

type member struct {
	ID         int    `json:"id"`
	ProjectID  int    `json:"project_id"`
	EntityType string `json:"entity_type"`
	EntityID   int    `json:"entity_id"`
	EntityName string `json:"entity_name"`
	Role       int    `json:"role_id"`
}

func membersOf(project int) string { return pathTo("/projects", project) + "/members" }

func (m member) path() string { return pathTo(membersOf(m.ProjectID), m.ID) }

// memberResource completes what user and group members share.
func memberResource(r resource) resource {
	r.path = "/projects/{project}/members/{id}"
	r.fields["project_id"] = projectArgument(required)
	r.fields["role"] = text("The member's role in the project.", required, roles.option())
	r.fields["member_id"] = number("Number of the membership.", output)
	r.update = func(o op) error { return o.put(o.id(), values{"role_id": roles[o.text("role")]}) }
	return childOf("project_id", removed, r)
}

func addMember(o op, key string, entity any) error {
	return o.post(o.text("project_id")+"/members", values{"role_id": roles[o.text("role")], key: entity}, nil)
}

func readMember(o op, entityType string) (member, error) {
	var m member
	if err := o.get(o.id(), &m); err != nil {
		return m, err
	}
	if m.EntityType != entityType {
		return m, fmt.Errorf("%q is the other kind of member: users and groups have a resource each", o.id())
	}
	return m, o.set(values{"project_id": pathTo("/projects", m.ProjectID), "role": roles.name(m.Role), "member_id": m.ID})
}

func userMemberResource() resource {
	name := text("Name of the user.", required, immutable)
	// A directory finds a user in any letter case, and Harbor then shows the directory's spelling.
	name.DiffSuppressFunc = func(_, before, after string, _ *schema.ResourceData) bool { return strings.EqualFold(before, after) }
	return memberResource(resource{
		description: "A user's membership of a project.",
		fields:      fields{"user_name": name},
		find:        findUserMember,
		checkChange: checkSameUser,
		create:      func(o op) error { return addMember(o, "member_user", values{"username": o.text("user_name")}) },
		read: func(o op) error {
			m, err := readMember(o, userEntity)
			if err != nil {
				return err
			}
			return o.set(values{"user_name": m.EntityName})
		},
	})
}

// hasUser looks for exactly that spelling. In Harbor's own database, bob and Bob can be two users.
func (a api) hasUser(name string) (bool, error) {
	_, err := first(a, "/users/search", url.Values{"username": {name}}, func(u user) bool { return u.Name == name })
	if errors.Is(err, errGone) {
		return false, nil
	}
	return err == nil, err
}

func findUserMember(o op, project int, name string) (string, error) {
	// Harbor's own filter minds letter case.
	var otherCase string
	for m, err := range items[member](o.api, membersOf(project), nil) {
		switch {
		case err != nil:
			return "", err
		case m.EntityType == userEntity && m.EntityName == name:
			return m.path(), nil
		case m.EntityType == userEntity && strings.EqualFold(m.EntityName, name):
			otherCase = m.path()
		}
	}
	if otherCase == "" {
		return "", errGone
	}
	if another, err := o.hasUser(name); another || err != nil {
		return "", cmp.Or(err, errGone)
	}
	return otherCase, nil
}

// checkSameUser keeps a change of letter case from being ignored where it names another user.
func checkSameUser(a api, d *schema.ResourceDiff) error {
	if d.Id() == "" {
		return nil
	}
	before, _ := d.GetChange("user_name")
	has, wanted := as[string](before), d.GetRawConfig().GetAttr("user_name")
	if wanted.IsNull() || has == wanted.AsString() || !strings.EqualFold(has, wanted.AsString()) {
		return nil
	}
	if another, err := a.hasUser(wanted.AsString()); !another {
		return err
	}
	return fmt.Errorf("this is the membership of %q, and %q is another user; delete it and make a new one", has, wanted.AsString())
}
