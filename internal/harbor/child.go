package harbor

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
)

// What Harbor does with an object when its project is deleted.
type afterProject bool

const (
	removed     afterProject = false
	stillServed afterProject = true
)

// childOf makes an object count as gone once the project that an argument names has gone.
func childOf(argument string, fate afterProject, r resource) resource {
	r.fields["project_name"] = text("Name of the project.", output)
	create, read := r.create, r.read
	if fate == stillServed {
		// Harbor would also accept a new one for a project that it has deleted.
		r.create = func(o op) error {
			if err := findProject(o, argument); err != nil && !refused(err, http.StatusForbidden) {
				return err
			}
			return create(o)
		}
	}
	r.read = func(o op) error {
		err := read(o)
		switch {
		case refused(err, http.StatusForbidden):
			// This is how Harbor answers all but administrators once the project has gone.
			if errors.Is(findProject(o, argument), errGone) {
				return errGone
			}
		case err == nil && (fate == stillServed || o.text("project_name") == ""):
			// A robot may have the right to read the object, and none to read its project.
			if err := findProject(o, argument); !refused(err, http.StatusForbidden) {
				return err
			}
		}
		return err
	}
	return r
}

// findProject notes the project's name, which is what lets an ordinary user tell later that it has gone.
func findProject(o op, argument string) error {
	id := cmp.Or(projectOf(o.id()), projectOf(o.text(argument)))
	if id == 0 {
		return nil // A global label has none.
	}
	p, err := o.projectNumbered(id, o.text("project_name"))
	if err != nil {
		return err
	}
	return o.set(values{"project_name": p.Name})
}

// removeLeftovers deletes the labels and webhooks of a project that has just
// been deleted. Harbor keeps them, with the webhooks' secrets, where its portal
// cannot reach them, and lets only administrators remove them.
func (a api) removeLeftovers(project int) error {
	for collection, query := range map[string]url.Values{
		"/labels":           labelsOf(project),
		webhooksOf(project): nil,
	} {
		left, err := a.idsIn(collection, query)
		for i := 0; i < len(left) && (err == nil || errors.Is(err, errGone)); i++ {
			err = a.remove(left[i])
		}
		if err != nil && !errors.Is(err, errGone) && !refused(err, http.StatusForbidden) {
			return fmt.Errorf("the project is deleted, but its labels or webhooks are left: %w", err)
		}
	}
	return nil
}
