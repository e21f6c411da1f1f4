package fakeharbor

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

type replication struct {
	ID                int                 `json:"id"`
	Name              string              `json:"name"`
	Description       string              `json:"description,omitempty"`
	Source            registry            `json:"src_registry"`
	Destination       registry            `json:"dest_registry"`
	Namespace         string              `json:"dest_namespace,omitempty"`
	ReplaceCount      int                 `json:"dest_namespace_replace_count"`
	Trigger           replicationTrigger  `json:"trigger"`
	Filters           []replicationFilter `json:"filters"`
	Deletion          bool                `json:"deletion,omitempty"`
	ReplicateDeletion bool                `json:"replicate_deletion,omitempty"`
	Override          bool                `json:"override,omitempty"`
	Enabled           bool                `json:"enabled,omitempty"`
	Speed             int                 `json:"speed"`
	CopyByChunk       bool                `json:"copy_by_chunk"`
	SingleActive      bool                `json:"single_active_replication"`
	times
}

type replicationTrigger struct {
	Type     string `json:"type"`
	Settings *struct {
		Cron string `json:"cron,omitempty"`
	} `json:"trigger_settings,omitempty"`
}

type replicationFilter struct {
	Type       string `json:"type"`
	Value      any    `json:"value"`
	Decoration string `json:"decoration,omitempty"`
}

type execution struct {
	ID       int    `json:"id"`
	PolicyID int    `json:"policy_id"`
	Status   string `json:"status"`
}

func (t replicationTrigger) check() error {
	if t.Type == "manual" || t.Type == "event_based" || t.Type == "" {
		return nil
	}
	if t.Type != "scheduled" || t.Settings == nil {
		return invalid("invalid trigger type")
	}
	if _, err := parseCron(t.Settings.Cron); err != nil {
		return invalid("invalid cron string for scheduled trigger: %s", t.Settings.Cron)
	}
	switch fields := strings.Fields(t.Settings.Cron); {
	case fields[0] != "0":
		return invalid("the 1st field (indicating Seconds of time) of the cron setting must be 0")
	case fields[1] == "*":
		return invalid("* is not allowed for the Minutes field of the cron setting of replication policy")
	}
	return nil
}

func (f replicationFilter) check() error {
	_, text := f.Value.(string)
	switch {
	case !slices.Contains([]string{"name", "tag", "label", "resource"}, f.Type):
		return invalid("invalid filter type")
	case text == (f.Type == "label"):
		return invalid("the type of the %s filter's value is wrong", f.Type)
	case f.Decoration != "" && f.Type != "tag" && f.Type != "label":
		return invalid("only tag and label filter support decoration")
	}
	return nil
}

func (s *Server) replicationView(c *call, r *replication) *replication {
	side := func(id int) registry {
		if remote := s.registries.rows[id]; remote != nil {
			return *remote.view()
		}
		return registry{
			Name: "Local", Type: "harbor", URL: "http://" + c.Host, Insecure: true, Status: "healthy",
			Credential: credential{Type: "secret", Secret: masked}, times: times{zeroTime, zeroTime},
		}
	}
	view := *r
	view.Source, view.Destination = side(r.Source.ID), side(r.Destination.ID)
	return &view
}

func (s *Server) decodeReplication(c *call, id int) (*replication, error) {
	r := &replication{ReplaceCount: -1}
	if err := c.decode("policy", r); err != nil {
		return nil, err
	}
	if r.Name == "" {
		return nil, invalid("empty name")
	}
	if (r.Source.ID == 0) == (r.Destination.ID == 0) {
		return nil, invalid("either src_registry or dest_registry should be empty and the other one shouldn't be empty")
	}
	_, err := s.registries.get(cmp.Or(r.Source.ID, r.Destination.ID))
	for _, f := range r.Filters {
		err = cmp.Or(err, f.check())
	}
	if err := cmp.Or(err, r.Trigger.check()); err != nil {
		return nil, err
	}
	if s.replications.taken(r.Name, id) {
		return nil, conflict("replication policy %s already exists", r.Name)
	}
	if len(r.Filters) == 0 {
		r.Filters = nil
	}
	r.Deletion = r.Deletion || r.ReplicateDeletion
	r.ID, r.ReplicateDeletion, r.Speed, r.times = id, r.Deletion, max(r.Speed, 0), now()
	return r, nil
}

func (s *Server) replicationRoutes() {
	route := func(pattern string, h handler) { s.route(pattern, system("replication-policy", h)) }
	route("GET /replication/policies", func(c *call) (any, error) {
		var views []*replication
		for _, r := range s.replications.where(nil) {
			views = append(views, s.replicationView(c, r))
		}
		return search(c, views, func(r *replication) string { return r.Name })
	})
	route("POST /replication/policies", func(c *call) (any, error) {
		r, err := s.decodeReplication(c, 0)
		if err != nil {
			return nil, err
		}
		r.ID = s.replications.add(r.Name, r)
		return c.created(r.ID)
	})
	route("GET /replication/policies/{id}", s.replications.with(func(c *call, r *replication) (any, error) { return s.replicationView(c, r), nil }))
	route("PUT /replication/policies/{id}", s.replications.with(func(c *call, old *replication) (any, error) {
		r, err := s.decodeReplication(c, old.ID)
		if err == nil {
			r.times = old.touched()
			s.replications.put(r.ID, r.Name, r)
		}
		return nil, err
	}))
	route("DELETE /replication/policies/{id}", s.replications.destroy)
	route("POST /replication/executions", s.startReplication)
	route("GET /replication/executions", func(c *call) (any, error) {
		policy, status := c.param("policy_id"), c.param("status")
		return page(c, slices.DeleteFunc(slices.Clone(s.executions), func(e execution) bool {
			return !matches(policy, strconv.Itoa(e.PolicyID)) || !matches(status, e.Status)
		}))
	})
	route("PUT /replication/executions/{id}", func(c *call) (any, error) {
		i := slices.IndexFunc(s.executions, func(e execution) bool { return strconv.Itoa(e.ID) == c.PathValue("id") })
		if i < 0 {
			return nil, refuse(http.StatusNotFound, "execution %s not found", c.PathValue("id"))
		}
		s.executions[i].Status = "Stopped"
		return nil, nil
	})
}

func (s *Server) startReplication(c *call) (any, error) {
	var e execution
	if err := c.decode("execution", &e); err != nil {
		return nil, err
	}
	policy, err := s.replications.get(e.PolicyID)
	if err != nil {
		return nil, err
	}
	if !policy.Enabled {
		return nil, refuse(http.StatusPreconditionFailed, "the policy %d is disabled", policy.ID)
	}
	e.ID, e.Status = len(s.executions)+1, "Succeed"
	if s.faults.holdReplications.Load() {
		e.Status = "InProgress"
	}
	s.executions = append(s.executions, e)
	return c.created(e.ID)
}
