package fakeharbor

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
)

var lowerCaseName = regexp.MustCompile(`^[a-z0-9]+(?:[._-][a-z0-9]+)*$`)

var metadataKeys = []string{
	"public", "enable_content_trust", "enable_content_trust_cosign", "prevent_vul", "severity", "auto_scan",
	"reuse_sys_cve_allowlist", "auto_sbom_generation", "proxy_speed_kb", "proxy_cache_local_on_not_found",
}

type project struct {
	ID         int               `json:"project_id"`
	Name       string            `json:"name"`
	OwnerID    int               `json:"owner_id"`
	OwnerName  string            `json:"owner_name"`
	RegistryID int               `json:"registry_id,omitempty"`
	Metadata   map[string]string `json:"metadata"`
	Allowlist  allowlist         `json:"cve_allowlist"`
	times

	quota        int64
	scanner      *scanner
	repositories []string
	members      *table[member]
	rules        *table[immutabilityRule]
}

type projectView struct {
	*project
	Role      int   `json:"current_user_role_id,omitempty"`
	Roles     []int `json:"current_user_role_ids"`
	RepoCount int   `json:"repo_count"`
}

type projectRequest struct {
	Name       string            `json:"project_name"`
	Public     *bool             `json:"public"`
	Metadata   map[string]string `json:"metadata"`
	Allowlist  *allowlist        `json:"cve_allowlist"`
	Limit      *int64            `json:"storage_limit"`
	RegistryID int               `json:"registry_id"`
}

func (p *project) public() bool { return p.Metadata["public"] == "true" }

func (p *project) view(c *call) projectView {
	v := projectView{project: p, Role: p.roleOf(c.who.user), RepoCount: len(p.repositories)}
	if v.Role != 0 {
		v.Roles = []int{v.Role}
	}
	return v
}

// merge drops unknown keys, and those that do not apply to this kind of project.
func (p *project) merge(metadata map[string]string) {
	for key, value := range metadata {
		if slices.Contains(metadataKeys, key) {
			p.Metadata[key] = value
		}
	}
	if p.RegistryID == 0 {
		delete(p.Metadata, "proxy_speed_kb")
	} else {
		delete(p.Metadata, "enable_content_trust")
	}
}

func (s *Server) projectRoutes() {
	s.route("GET /projects", s.listProjects)
	s.route("HEAD /projects", loggedIn(func(c *call) (any, error) {
		if name := c.param("project_name"); s.projects.named(name) == nil {
			return nil, notFound(s.projects.missing, name)
		}
		return nil, nil
	}))
	s.route("POST /projects", loggedIn(s.createProject))
	s.route("GET /projects/{project}", s.inProject(func(c *call, p *project) (any, error) { return p.view(c), nil }))
	s.route("PUT /projects/{project}", s.inProject(updateProject))
	s.route("DELETE /projects/{project}", s.inProject(s.deleteProject))
	s.route("GET /projects/{project}/summary", s.inProject(s.summary))
	s.route("GET /projects/{project}/metadatas", s.inProject(func(_ *call, p *project) (any, error) { return p.Metadata, nil }))
}

// inProject hands h the project that the path names, if the caller may use it.
func (s *Server) inProject(h func(*call, *project) (any, error)) handler {
	return func(c *call) (any, error) {
		ref := c.PathValue("project")
		p := s.projects.named(cmp.Or(ref, c.PathValue("name")))
		if id, err := strconv.Atoi(ref); err == nil && c.Header.Get("X-Is-Resource-Name") != "true" {
			p = s.projects.rows[id]
		}
		if err := c.who.mayProject(p, reads(c.Request)); err != nil {
			return nil, err
		}
		if p == nil {
			return nil, notFound(s.projects.missing, cmp.Or(ref, c.PathValue("name")))
		}
		return h(c, p)
	}
}

// evenIfDeleted is inProject for the routes that never look the project up, and so serve an administrator a deleted one.
func (s *Server) evenIfDeleted(h func(*call, *project) (any, error)) handler {
	return loggedIn(func(c *call) (any, error) {
		if id, err := strconv.Atoi(c.PathValue("project")); err == nil && s.leftRules[id] != nil && c.who.admin() {
			return h(c, &project{ID: id, rules: s.leftRules[id]})
		}
		return s.inProject(h)(c)
	})
}

func (s *Server) listProjects(c *call) (any, error) {
	var views []projectView
	public := c.param("public")
	for _, name := range slices.Sorted(maps.Keys(s.projects.ids)) {
		p := s.projects.named(name)
		if c.who.mayProject(p, true) == nil && matches(public, strconv.FormatBool(p.public())) {
			views = append(views, p.view(c))
		}
	}
	return search(c, views, func(v projectView) string { return v.Name })
}

func (s *Server) createProject(c *call) (any, error) {
	var req projectRequest
	if err := c.decode("project", &req); err != nil {
		return nil, err
	}
	privileged := c.who.maySystem("project") == nil
	switch {
	case !privileged && (c.who.user == nil || s.settings["project_creation_restriction"] == "adminonly" || req.RegistryID != 0):
		return nil, refuse(http.StatusForbidden, "Only system admin can create project")
	case req.Name == "" || len(req.Name) > 255:
		return nil, invalid("Project name %s is illegal in length. (greater than 255 or less than 1)", req.Name)
	case !lowerCaseName.MatchString(req.Name):
		return nil, invalid("project name is not in lower case or contains illegal characters")
	case req.RegistryID != 0 && s.registries.rows[req.RegistryID] == nil:
		return nil, errInternal
	case s.projects.named(req.Name) != nil:
		return nil, conflict("The project named %s already exists", req.Name)
	}
	limit, _ := s.settings["storage_per_project"].(int64)
	if req.Limit != nil && *req.Limit != 0 && privileged {
		limit = *req.Limit
	}
	if !s.quotasOn() {
		limit = -1
	}
	public := strconv.FormatBool(req.Public != nil && *req.Public)
	p := s.addProject(req.Name, cmp.Or(c.who.user, s.users.rows[1]), map[string]string{"public": public}, limit)
	p.RegistryID = req.RegistryID
	p.merge(req.Metadata)
	if p.RegistryID != 0 {
		s.addRetention(p, proxyCacheRetention(p.ID))
	}
	if c.Header.Get("X-Resource-Name-In-Location") == "true" {
		return c.created(p.Name)
	}
	return c.created(p.ID)
}

func (s *Server) addProject(name string, owner *user, metadata map[string]string, quota int64) *project {
	p := &project{
		Name: name, OwnerID: owner.ID, OwnerName: owner.Name, Metadata: metadata, times: now(), quota: quota,
		members: newTable[member]("").numberedBy(&s.lastMember),
		rules:   newTable[immutabilityRule]("immutable rule %v not found").numberedBy(&s.lastRule),
	}
	p.ID = s.projects.add(name, p)
	p.members.missing = "the project member is not found, project id " + strconv.Itoa(p.ID) + ", member id %v"
	p.Allowlist = allowlist{ID: p.ID, ProjectID: p.ID, Items: []cve{}, times: times{zeroTime, zeroTime}}
	p.addMember(&member{EntityType: "u", EntityID: owner.ID, EntityName: owner.Name}, roleProjectAdmin)
	return p
}

// updateProject ignores the name and the storage limit, as Harbor does.
func updateProject(c *call, p *project) (any, error) {
	var req projectRequest
	if err := c.decode("project", &req); err != nil {
		return nil, err
	}
	p.merge(req.Metadata)
	if req.Allowlist != nil {
		p.Allowlist.replace(*req.Allowlist)
	}
	return nil, nil
}

// deleteProject leaves the project's labels, webhooks and immutability rules behind, as Harbor does.
func (s *Server) deleteProject(_ *call, p *project) (any, error) {
	if len(p.repositories) > 0 {
		return nil, refuse(http.StatusPreconditionFailed, "the project contains repositories, can not be deleted")
	}
	for id, r := range s.robots.rows {
		if r.project == p.ID {
			s.robots.remove(id)
		}
		r.Permissions = slices.DeleteFunc(r.Permissions, func(g permission) bool { return g.Namespace == p.Name })
	}
	s.retentions.remove(s.retentions.ids[strconv.Itoa(p.ID)])
	s.leftRules[p.ID] = p.rules
	s.projects.remove(p.ID)
	return nil, nil
}
