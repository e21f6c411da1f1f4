package fakeharbor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

var eventTypes = strings.Fields(`PUSH_ARTIFACT PULL_ARTIFACT DELETE_ARTIFACT QUOTA_EXCEED QUOTA_WARNING
	SCANNING_FAILED SCANNING_STOPPED SCANNING_COMPLETED REPLICATION TAG_RETENTION`)

type webhook struct {
	ID          int      `json:"id"`
	ProjectID   int      `json:"project_id"`
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Enabled     bool     `json:"enabled"`
	EventTypes  []string `json:"event_types"`
	Targets     []target `json:"targets"`
	times
}

type target struct {
	Type       string `json:"type"`
	Address    string `json:"address"`
	AuthHeader string `json:"auth_header,omitempty"`
	SkipVerify bool   `json:"skip_cert_verify,omitempty"`
	Format     string `json:"payload_format,omitempty"`
}

func (s *Server) decodeWebhook(c *call, project, id int) (*webhook, error) {
	w := &webhook{}
	if err := c.decode("policy", w); err != nil {
		return nil, err
	}
	if len(w.EventTypes) == 0 || len(w.Targets) == 0 {
		return nil, invalid("empty event types or notification target with policy %s", w.Name)
	}
	for _, event := range w.EventTypes {
		if !slices.Contains(eventTypes, event) {
			return nil, invalid("unsupported event type %s", event)
		}
	}
	for i, t := range w.Targets {
		switch {
		case t.Type == "http":
			w.Targets[i].Format = cmp.Or(t.Format, "Default")
		case t.Type != "slack":
			return nil, invalid("unsupported target type %s with policy %s", t.Type, w.Name)
		case t.Format != "":
			return nil, invalid("set payload format is not allowed for slack")
		}
	}
	if s.webhooks.taken(keyIn(project, w.Name), id) {
		return nil, conflict("notification policy named %s already exists", w.Name)
	}
	w.ID, w.ProjectID, w.times = id, project, now()
	return w, nil
}

func (s *Server) webhookRoutes() {
	// A webhook is served even after its project has gone.
	one := func(h func(*call, *webhook) (any, error)) handler {
		return loggedIn(s.webhooks.with(func(c *call, w *webhook) (any, error) {
			if ref := c.PathValue("project"); ref != strconv.Itoa(w.ProjectID) && s.projects.ids[ref] != w.ProjectID {
				return nil, notFound(s.webhooks.missing, w.ID)
			}
			if err := c.who.mayProject(s.projects.rows[w.ProjectID], false); err != nil {
				return nil, err
			}
			return h(c, w)
		}))
	}
	const path = " /projects/{project}/webhook/policies"
	s.route("GET"+path, s.evenIfDeleted(func(c *call, p *project) (any, error) {
		hooks := s.webhooks.where(func(w *webhook) bool { return w.ProjectID == p.ID })
		return search(c, hooks, func(w *webhook) string { return w.Name })
	}))
	s.route("POST"+path, s.evenIfDeleted(func(c *call, p *project) (any, error) {
		w, err := s.decodeWebhook(c, p.ID, 0)
		if err != nil {
			return nil, err
		}
		w.ID = s.webhooks.add(keyIn(p.ID, w.Name), w)
		return c.created(w.ID)
	}))
	s.route("GET"+path+"/{id}", one(func(_ *call, w *webhook) (any, error) { return w, nil }))
	s.route("PUT"+path+"/{id}", one(func(c *call, old *webhook) (any, error) {
		w, err := s.decodeWebhook(c, old.ProjectID, old.ID)
		if err == nil {
			w.Created = zeroTime // Harbor loses it.
			s.webhooks.put(w.ID, keyIn(w.ProjectID, w.Name), w)
		}
		return nil, err
	}))
	s.route("DELETE"+path+"/{id}", one(func(c *call, _ *webhook) (any, error) { return s.webhooks.discard(c) }))
}
