package harbor

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

type project struct {
	ID         int               `json:"project_id"`
	Name       string            `json:"name"`
	RegistryID int               `json:"registry_id"`
	Metadata   map[string]string `json:"metadata"`
	Allowlist  allowlist         `json:"cve_allowlist"`
}

// is takes the spellings of true that Harbor takes.
func (p project) is(key string) bool {
	return strings.EqualFold(p.Metadata[key], "true") || p.Metadata[key] == "1"
}

// projectFlags maps arguments to the metadata keys that hold them as strings.
var projectFlags = map[string]string{
	"public":                         "public",
	"vulnerability_scanning":         "auto_scan",
	"auto_sbom_generation":           "auto_sbom_generation",
	"enable_content_trust":           "enable_content_trust",
	"enable_content_trust_cosign":    "enable_content_trust_cosign",
	"proxy_cache_local_on_not_found": "proxy_cache_local_on_not_found",
}

func projectResource() resource {
	return resource{
		description: "A project, which holds repositories or caches another registry.",
		path:        "/projects/{id}",
		fields: fields{
			"name":                           text("Name of the project, in lower case.", required, immutable),
			"public":                         flag("Let anyone pull.", byDefault(false)),
			"vulnerability_scanning":         flag("Scan images when they are pushed.", byDefault(true)),
			"vulnerability_scanner":          text("Name of the scanner to use instead of the default one.", spelled(strings.ToLower)),
			"auto_sbom_generation":           flag("Make an SBOM of images when they are pushed.", byDefault(false), kept),
			"enable_content_trust":           flag("Refuse to serve images with no Notation signature.", byDefault(false), kept),
			"enable_content_trust_cosign":    flag("Refuse to serve images with no Cosign signature.", byDefault(false), kept),
			"deployment_security":            text("Refuse to serve images with a vulnerability of this severity or above. An empty string turns that off.", oneOf("", "none", "low", "medium", "high", "critical"), kept),
			"cve_allowlist":                  texts("CVEs to ignore, instead of those on the system's list."),
			"storage_quota":                  size("Storage quota"),
			"registry_id":                    number("Number of the registry for which this project is a proxy cache.", computed, immutable),
			"proxy_speed_kb":                 number("Bandwidth of a proxy cache in KB/s, or -1 for no limit.", byDefault(-1), kept),
			"proxy_cache_local_on_not_found": flag("Let a proxy cache serve images that its registry no longer has.", byDefault(false)),
			"force_destroy":                  flag("Delete the project's repositories with it.", byDefault(false)),
			"project_id":                     number("Number of the project.", output),
		},
		find: func(o op, _ int, name string) (string, error) {
			p, err := o.projectNamed(name)
			return pathTo("/projects", p.ID), err
		},
		check:  checkProject,
		create: createProject,
		read:   readProject,
		update: updateProject,
		delete: deleteProject,
	}
}

func (a api) projectNamed(name string) (project, error) {
	if ambiguous(name) {
		return first(a, "/projects", where("name", name), func(p project) bool { return p.Name == name })
	}
	var p project
	err := a.get("/projects/"+url.PathEscape(name), &p)
	return p, a.goneIfFree(name, err)
}

// projectNumbered returns errGone for a deleted project. Only with its name can it tell that to an ordinary user.
func (a api) projectNumbered(id int, name string) (project, error) {
	var p project
	err := a.goneIfFree(name, a.get(pathTo("/projects", id), &p))
	if name != "" && refused(err, http.StatusForbidden) {
		// A project cannot be renamed, so a namesake with another number has taken the place of a deleted one.
		if namesake, err := a.projectNamed(name); err == nil && namesake.ID != id {
			return p, errGone
		}
	}
	return p, err
}

// goneIfFree sees through the 403 that all but admins get for a missing project.
func (a api) goneIfFree(name string, err error) error {
	if name == "" || !refused(err, http.StatusForbidden) {
		return err
	}
	if _, probe := a.do(http.MethodHead, "/projects?project_name="+url.QueryEscape(name), nil, nil); refused(probe, http.StatusNotFound) {
		return errGone
	}
	return err
}

func checkProject(b block) error {
	switch proxy := b.number("registry_id") != 0; {
	case proxy && b.flag("enable_content_trust"):
		return errors.New("a proxy cache cannot have enable_content_trust; remove it or registry_id")
	case !proxy && b.number("proxy_speed_kb") != -1:
		return errors.New("only a proxy cache has proxy_speed_kb; remove it or set registry_id")
	}
	return nil
}

// projectChanges holds only what has changed. Harbor merges it into the rest.
func projectChanges(o op) (values, error) {
	changed := func(name string) bool { return o.id() == "" || o.d.HasChange(name) }
	metadata := map[string]string{}
	body := values{"metadata": metadata}
	for name, key := range projectFlags {
		if changed(name) {
			metadata[key] = strconv.FormatBool(o.flag(name))
		}
	}
	if changed("proxy_speed_kb") {
		metadata["proxy_speed_kb"] = strconv.Itoa(o.number("proxy_speed_kb"))
	}
	if severity := o.text("deployment_security"); changed("deployment_security") {
		metadata["prevent_vul"] = strconv.FormatBool(severity != "")
		if severity != "" || o.id() == "" {
			metadata["severity"] = cmp.Or(severity, "low")
		}
	}
	if cves := o.texts("cve_allowlist"); changed("cve_allowlist") {
		metadata["reuse_sys_cve_allowlist"] = strconv.FormatBool(len(cves) == 0)
		wanted := newAllowlist(cves)
		if o.id() != "" { // A list that is sent without its expiry lasts for ever.
			var current project
			if err := o.get(o.id(), &current); err != nil {
				return nil, err
			}
			wanted.ExpiresAt = current.Allowlist.ExpiresAt
		}
		body["cve_allowlist"] = wanted
	}
	return body, nil
}

func createProject(o op) error {
	body, err := projectChanges(o)
	if err != nil {
		return err
	}
	body["project_name"] = o.text("name")
	if o.named("storage_quota") { // Without one, Harbor gives the project its default.
		body["storage_limit"] = o.bytes("storage_quota")
	}
	if registry := o.number("registry_id"); registry != 0 {
		// Harbor itself answers a missing registry with a bare 500.
		if err := o.get(pathTo("/registries", registry), nil); errors.Is(err, errGone) {
			return err
		}
		body["registry_id"] = registry
	}
	if err := o.post("/projects", body, nil); err != nil {
		return err
	}
	if cves := o.texts("cve_allowlist"); len(cves) > 0 { // A create makes an empty list.
		if err := o.put(o.id(), values{"cve_allowlist": newAllowlist(cves)}); err != nil {
			return err
		}
	}
	return setProjectScanner(o)
}

func updateProject(o op) error {
	body, err := projectChanges(o)
	if err != nil {
		return err
	}
	if o.d.HasChangesExcept("storage_quota", "vulnerability_scanner", "force_destroy") {
		if err := o.put(o.id(), body); err != nil {
			return err
		}
	}
	if err := setProjectScanner(o); err != nil || !o.d.HasChange("storage_quota") {
		return err
	}
	// The quota comes last, so that a login which may not set it still changes the rest.
	return o.setQuota(numberOf(o.id()), o.bytes("storage_quota"))
}

func setProjectScanner(o op) error {
	if !o.d.HasChange("vulnerability_scanner") {
		return nil
	}
	s, err := o.scannerNamed(o.text("vulnerability_scanner"))
	if err != nil {
		return err
	}
	return o.put(o.id()+"/scanner", values{"uuid": s.UUID})
}

func readProject(o op) error {
	p, err := o.projectNumbered(numberOf(o.id()), o.text("name"))
	if err != nil {
		return err
	}
	state := values{
		"name": p.Name, "project_id": p.ID, "registry_id": p.RegistryID,
		"deployment_security": "", "proxy_speed_kb": -1, "cve_allowlist": nil,
	}
	for name, key := range projectFlags {
		state[name] = p.is(key)
	}
	if p.is("prevent_vul") {
		state["deployment_security"] = p.Metadata["severity"]
	}
	if speed, err := strconv.Atoi(p.Metadata["proxy_speed_kb"]); err == nil && p.RegistryID != 0 {
		state["proxy_speed_kb"] = speed
	}
	// A project that does not say uses the system's list.
	if p.Metadata["reuse_sys_cve_allowlist"] != "" && !p.is("reuse_sys_cve_allowlist") {
		state["cve_allowlist"] = p.Allowlist.ids()
	}
	limit, err := o.limitOf(p.ID)
	if err != nil {
		return err
	}
	state["storage_quota"] = o.toGiB("storage_quota", limit)
	if o.text("vulnerability_scanner") != "" {
		var s scanner
		if err := o.get(o.id()+"/scanner", &s); err != nil && !errors.Is(err, errGone) {
			return err
		}
		state["vulnerability_scanner"] = s.Name
	}
	return o.set(state)
}

func deleteProject(o op) error {
	id := numberOf(o.id())
	if o.flag("force_destroy") {
		// Repositories go by the project's name, which may be a new project's by now.
		p, err := o.projectNumbered(id, o.text("name"))
		if err != nil {
			return err
		}
		if err := o.removeRepositories(p.Name); err != nil {
			return err
		}
	}
	if err := o.goneIfFree(o.text("name"), o.remove(o.id())); err != nil {
		return err
	}
	return o.removeLeftovers(id)
}

func (a api) removeRepositories(project string) error {
	path := "/projects/" + url.PathEscape(project) + "/repositories"
	repositories, err := list[struct{ Name string }](a, path, nil)
	if err != nil {
		return err
	}
	for _, r := range repositories {
		// Harbor wants the slashes in a repository's name escaped twice.
		escaped := url.PathEscape(url.PathEscape(strings.TrimPrefix(r.Name, project+"/")))
		if err := a.remove(path + "/" + escaped); err != nil && !errors.Is(err, errGone) {
			return err
		}
	}
	return nil
}
