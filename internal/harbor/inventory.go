package harbor

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
)

// An inventory returns the IDs of all objects of one type that the login may see.
type inventory func(api) ([]string, error)

// inventories leaves out the settings and schedules, of which Harbor has one each.
var inventories = map[string]inventory{
	"harbor_project": func(a api) ([]string, error) {
		projects, err := list[project](a, "/projects", nil)
		return each(projects, func(p project) string { return pathTo("/projects", p.ID) }), err
	},
	"harbor_user": func(a api) ([]string, error) {
		users, err := list[user](a, "/users", nil)
		return each(users, func(u user) string { return pathTo("/users", u.ID) }), err
	},
	"harbor_preheat_instance": func(a api) ([]string, error) {
		instances, err := list[preheatInstance](a, preheatInstances, nil)
		return each(instances, func(p preheatInstance) string { return preheatInstances + "/" + url.PathEscape(p.Name) }), err
	},
	"harbor_group":       func(a api) ([]string, error) { return a.idsIn("/usergroups", nil) },
	"harbor_registry":    func(a api) ([]string, error) { return a.idsIn("/registries", nil) },
	"harbor_replication": func(a api) ([]string, error) { return a.idsIn(replications, nil) },

	"harbor_label": inSystemAndProjects(func(a api, project int) ([]string, error) { return a.idsIn("/labels", labelsOf(project)) }),
	"harbor_robot_account": inSystemAndProjects(func(a api, project int) ([]string, error) {
		robots, err := a.robotsOf(project)
		return each(robots, func(r robot) string { return pathTo("/robots", r.ID) }), err
	}),
	"harbor_project_webhook":      inProjects(func(a api, project int) ([]string, error) { return a.idsIn(webhooksOf(project), nil) }),
	"harbor_immutable_tag_rule":   inProjects(func(a api, project int) ([]string, error) { return a.idsIn(rulesOf(project), nil) }),
	"harbor_project_member_user":  inProjects(membersOfType(userEntity)),
	"harbor_project_member_group": inProjects(membersOfType(groupEntity)),
	"harbor_retention_policy": inProjects(func(a api, project int) ([]string, error) {
		id, vacant, err := a.retentionOf(project)
		if err != nil || vacant {
			return nil, err
		}
		return []string{id}, nil
	}),
}

func (a api) idsIn(collection string, query url.Values) ([]string, error) {
	all, err := list[struct{ ID int }](a, collection, query)
	return each(all, func(item struct{ ID int }) string { return pathTo(collection, item.ID) }), err
}

// A projectInventory returns the IDs in one project.
type projectInventory func(a api, project int) ([]string, error)

func membersOfType(entityType string) projectInventory {
	return func(a api, project int) ([]string, error) {
		members, err := list[member](a, membersOf(project), nil)
		return each(slices.DeleteFunc(members, func(m member) bool { return m.EntityType != entityType }), member.path), err
	}
}

func inProjects(in projectInventory) inventory { return gather(in, nil) }

// inSystemAndProjects also asks for project 0, which stands for the system.
func inSystemAndProjects(in projectInventory) inventory { return gather(in, []int{0}) }

func gather(in projectInventory, owners []int) inventory {
	return func(a api) (all []string, err error) {
		projects, err := list[project](a, "/projects", nil)
		if err != nil {
			return nil, err
		}
		for _, owner := range slices.Concat(owners, each(projects, func(p project) int { return p.ID })) {
			ids, err := in(a, owner)
			// An ordinary user is shown public projects that are not theirs, and a project can go meanwhile.
			if err != nil && !refused(err, http.StatusForbidden) && !errors.Is(err, errGone) {
				return nil, err
			}
			if all = append(all, ids...); len(all) > maxListItems {
				return nil, fmt.Errorf("the projects hold more than the limit of %d items", maxListItems)
			}
		}
		return all, nil
	}
}
