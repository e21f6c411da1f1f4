package fakeharbor

import "time"

type preheat struct {
	ID          int               `json:"id"`
	Name        string            `json:"name"`
	Description string            `json:"description,omitempty"`
	Vendor      string            `json:"vendor"`
	Endpoint    string            `json:"endpoint"`
	AuthMode    string            `json:"auth_mode"`
	AuthInfo    map[string]string `json:"auth_info,omitempty"`
	Status      string            `json:"status"`
	Enabled     bool              `json:"enabled"`
	Default     bool              `json:"default"`
	Insecure    bool              `json:"insecure"`
	SetUp       int64             `json:"setup_timestamp"`
}

func decodePreheat(c *call) (*preheat, error) {
	p := &preheat{}
	if err := c.decode("instance", p); err != nil {
		return nil, err
	}
	if p.Name == "" || p.Endpoint == "" {
		return nil, invalid("missing the name or the endpoint")
	}
	p.Status, p.SetUp = "Unknown", time.Now().Unix()
	return p, nil
}

func (s *Server) preheatRoutes() {
	route := func(method, path string, h handler) {
		s.route(method+" /p2p/preheat/instances"+path, system("preheat-instance", h))
	}
	one := func(h func(*call, *preheat) (any, error)) handler {
		return func(c *call) (any, error) {
			p := s.preheats.named(c.PathValue("name"))
			if p == nil {
				return nil, notFound(s.preheats.missing, c.PathValue("name"))
			}
			return h(c, p)
		}
	}
	route("GET", "", func(c *call) (any, error) { return page(c, s.preheats.where(nil)) })
	route("POST", "", func(c *call) (any, error) {
		p, err := decodePreheat(c)
		if err != nil {
			return nil, err
		}
		if s.preheats.named(p.Name) != nil {
			return nil, conflict("instance %s already exists", p.Name)
		}
		p.ID = s.preheats.add(p.Name, p)
		return c.created(p.Name)
	})
	route("GET", "/{name}", one(func(_ *call, p *preheat) (any, error) { return p, nil }))
	route("PUT", "/{name}", func(c *call) (any, error) {
		p, err := decodePreheat(c)
		if err != nil {
			return nil, err
		}
		old, err := s.preheats.get(p.ID) // Harbor goes by the number in the body.
		if err != nil {
			return nil, err
		}
		p.Name, p.SetUp = old.Name, old.SetUp
		if len(p.AuthInfo) == 0 && p.AuthMode != "NONE" {
			p.AuthInfo = old.AuthInfo
		}
		*old = *p
		return nil, nil
	})
	route("DELETE", "/{name}", one(func(_ *call, p *preheat) (any, error) {
		s.preheats.remove(p.ID)
		return nil, nil
	}))
}
