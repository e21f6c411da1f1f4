package fakeharbor

import (
	"slices"
	"strconv"
)

const maxQuota = 1 << 50

type storage struct {
	Storage int64 `json:"storage"`
}

// A quota has the number of its project.
type quota struct {
	ID   int      `json:"id"`
	Ref  quotaRef `json:"ref"`
	Hard storage  `json:"hard"`
	Used storage  `json:"used"`
	times
}

type quotaRef struct {
	ID    int    `json:"id"`
	Name  string `json:"name"`
	Owner string `json:"owner_name"`
}

func quotaOf(p *project) quota {
	return quota{ID: p.ID, Ref: quotaRef{ID: p.ID, Name: p.Name}, Hard: storage{p.quota}, times: p.times}
}

func (s *Server) quotasOn() bool { return s.settings["quota_per_project_enable"] == true }

// summary shows the quota to a project's members, who may not ask for it at /quotas.
func (s *Server) summary(c *call, p *project) (any, error) {
	view := map[string]any{"repo_count": len(p.repositories)}
	robot := c.who.robot
	if s.quotasOn() && (c.who.admin() || p.roleOf(c.who.user) != 0 || (robot != nil && (robot.may(p.Name, "quota") || robot.may("*", "quota")))) {
		view["quota"] = map[string]storage{"hard": {p.quota}, "used": {}}
	}
	return view, nil
}

func (s *Server) quotaRoutes() {
	s.route("GET /quotas", system("quota", func(c *call) (any, error) {
		var quotas []quota
		if id, err := strconv.Atoi(c.param("reference_id")); err != nil {
			for _, p := range slices.Backward(s.projects.where(nil)) {
				quotas = append(quotas, quotaOf(p))
			}
		} else if p := s.projects.rows[id]; p != nil {
			quotas = append(quotas, quotaOf(p))
		}
		return page(c, quotas)
	}))
	s.route("GET /quotas/{id}", system("quota", s.projects.with(func(_ *call, p *project) (any, error) { return quotaOf(p), nil })))
	s.route("PUT /quotas/{id}", system("quota", s.projects.with(func(c *call, p *project) (any, error) {
		var req quota
		if err := c.decode("hard", &req); err != nil {
			return nil, err
		}
		if size := req.Hard.Storage; size != -1 && (size <= 0 || size > maxQuota) {
			return nil, invalid("invalid value for resource storage: %d", size)
		}
		p.quota = req.Hard.Storage
		return nil, nil
	})))
}
