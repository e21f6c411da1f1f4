package fakeharbor

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const masked = "*****"

var adapters = []string{
	"ali-acr", "aws-ecr", "azure-acr", "docker-hub", "docker-registry", "github-ghcr", "google-gcr",
	"harbor", "huawei-SWR", "jfrog-artifactory", "tencent-tcr", "volcengine-cr",
}

// A Remote says how another registry answers Harbor's health check.
type Remote struct {
	Down bool
	// With a Username, the remote admits only that, with one of the Passwords.
	Username  string
	Passwords []string
}

// SetRemote describes the registry at an address. Any other counts as healthy,
// unless its host ends in ".invalid". Harbor's periodic health check follows at once.
func (s *Server) SetRemote(address string, r Remote) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.remotes[address] = r
	for _, known := range s.registries.rows {
		if s.checkHealth(known) != nil {
			known.Status = "unhealthy"
		}
	}
}

type registry struct {
	ID            int        `json:"id"`
	Name          string     `json:"name"`
	Type          string     `json:"type"`
	URL           string     `json:"url"`
	Description   string     `json:"description,omitempty"`
	Insecure      bool       `json:"insecure,omitempty"`
	CACertificate string     `json:"ca_certificate,omitempty"`
	Credential    credential `json:"credential"`
	Status        string     `json:"status"`
	times
}

type credential struct {
	Type   string `json:"type,omitempty"`
	Key    string `json:"access_key,omitempty"`
	Secret string `json:"access_secret,omitempty"`
}

func (r *registry) view() *registry {
	view := *r
	if view.Credential.Secret != "" {
		view.Credential.Secret = masked
	}
	return &view
}

func (s *Server) checkHealth(r *registry) error {
	if r.URL = strings.TrimRight(strings.TrimSpace(r.URL), "/"); !strings.Contains(r.URL, "://") {
		r.URL = "http://" + r.URL
	}
	address, err := url.Parse(r.URL)
	if err != nil || address.Host == "" {
		return invalid("invalid URL: %s", r.URL)
	}
	r.URL = address.Scheme + "://" + address.Host + address.Path
	if r.Credential.Key == "" {
		r.Credential = credential{}
	}
	remote := s.remotes[r.URL]
	down := remote.Down || strings.HasSuffix(address.Hostname(), ".invalid")
	switch {
	case !slices.Contains(adapters, r.Type) || (down && r.Type == "harbor"):
		return errInternal
	case down || (remote.Username != "" && (r.Credential.Key != remote.Username || !slices.Contains(remote.Passwords, r.Credential.Secret))):
		return invalid("the registry is unhealthy")
	}
	r.Status = "healthy"
	return nil
}

func (s *Server) checkRegistry(r *registry) error {
	if r.Name == "" || len(r.Name) > 64 {
		return invalid("the name must have 1 to 64 characters")
	}
	if s.registries.taken(r.Name, r.ID) {
		return conflict("registry %s already exists", r.Name)
	}
	return s.checkHealth(r)
}

func (s *Server) registryRoutes() {
	route := func(pattern string, h handler) { s.route(pattern, system("registry", h)) }
	route("GET /replication/adapters", func(*call) (any, error) { return adapters, nil })
	route("GET /registries", func(c *call) (any, error) {
		var views []*registry
		for _, r := range s.registries.where(nil) {
			views = append(views, r.view())
		}
		return search(c, views, func(r *registry) string { return r.Name })
	})
	route("POST /registries", func(c *call) (any, error) {
		r := &registry{}
		err := c.decode("registry", r)
		r.ID, r.times = 0, now()
		if err := cmp.Or(err, s.checkRegistry(r)); err != nil {
			return nil, err
		}
		r.ID = s.registries.add(r.Name, r)
		return c.created(r.ID)
	})
	route("POST /registries/ping", func(c *call) (any, error) {
		r := &registry{}
		return nil, cmp.Or(c.decode("registry", r), c.decode("registry", &r.Credential), s.checkHealth(r))
	})
	route("GET /registries/{id}", s.registries.with(func(_ *call, r *registry) (any, error) { return r.view(), nil }))
	route("PUT /registries/{id}", s.registries.with(s.updateRegistry))
	route("DELETE /registries/{id}", s.registries.with(s.deleteRegistry))
}

// updateRegistry changes only what the request names, and takes the credential's parts flat.
func (s *Server) updateRegistry(c *call, r *registry) (any, error) {
	next := *r
	req := struct {
		Name           *string `json:"name"`
		URL            *string `json:"url"`
		Description    *string `json:"description"`
		Insecure       *bool   `json:"insecure"`
		CACertificate  *string `json:"ca_certificate"`
		CredentialType *string `json:"credential_type"`
		Key            *string `json:"access_key"`
		Secret         *string `json:"access_secret"`
	}{
		&next.Name, &next.URL, &next.Description, &next.Insecure, &next.CACertificate,
		&next.Credential.Type, &next.Credential.Key, &next.Credential.Secret,
	}
	if err := cmp.Or(c.decode("registry", &req), s.checkRegistry(&next)); err != nil {
		return nil, err
	}
	next.times = r.touched()
	s.registries.put(r.ID, next.Name, &next)
	return nil, nil
}

func (s *Server) deleteRegistry(c *call, r *registry) (any, error) {
	const inUse = "the registry %d is referenced by %s, cannot delete it"
	for _, p := range s.replications.rows {
		if p.Source.ID == r.ID || p.Destination.ID == r.ID {
			return nil, refuse(http.StatusPreconditionFailed, inUse, r.ID, "replication policies")
		}
	}
	for _, p := range s.projects.rows {
		if p.RegistryID == r.ID {
			return nil, refuse(http.StatusPreconditionFailed, inUse, r.ID, "proxy cache project")
		}
	}
	return s.registries.discard(c)
}
