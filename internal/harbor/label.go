package harbor

import (
	"net/url"
	"strconv"
)

type label struct {
	ID          int    `json:"id,omitempty"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Color       string `json:"color"`
	Scope       string `json:"scope"`
	ProjectID   int    `json:"project_id,omitempty"`
}

func labelResource() resource {
	return childOf("project_id", stillServed, resource{
		description: "A label for artifacts, in one project or in all.",
		path:        "/labels/{id}",
		namedPath:   "/projects/{project}/labels/{id}",
		fields: fields{
			"name":        text("Name of the label.", required),
			"description": text("A note on the label."),
			"color":       text("Colour of the label, such as #FF0000.", byDefault("false"), kept), // The official default, odd as it is.
			"project_id":  projectArgument(),
			"scope":       text("g for a global label, p for a project's.", output),
		},
		find: func(o op, project int, name string) (string, error) {
			query := labelsOf(project)
			query.Set("name", name)
			l, err := first(o.api, "/labels", query, func(l label) bool { return l.Name == name })
			return pathTo("/labels", l.ID), err
		},
		create: func(o op) error { return o.post("/labels", labelBody(o), nil) },
		update: func(o op) error { return o.put(o.id(), labelBody(o)) },
		read: func(o op) error {
			var l label
			if err := o.get(o.id(), &l); err != nil {
				return err
			}
			state := values{"name": l.Name, "description": l.Description, "color": l.Color, "scope": l.Scope}
			if l.ProjectID != 0 {
				state["project_id"] = pathTo("/projects", l.ProjectID)
			}
			return o.set(state)
		},
	})
}

// labelsOf is the query for a project's labels, or the global ones for project 0.
func labelsOf(project int) url.Values {
	query := url.Values{"scope": {labelScope(project)}}
	if project != 0 {
		query.Set("project_id", strconv.Itoa(project))
	}
	return query
}

func labelScope(project int) string {
	if project == 0 {
		return "g"
	}
	return "p"
}

func labelBody(o op) label {
	project := projectOf(o.text("project_id"))
	return label{Name: o.text("name"), Description: o.text("description"), Color: o.text("color"), Scope: labelScope(project), ProjectID: project}
}
