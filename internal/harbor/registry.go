package harbor

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// adapters maps the official provider's short names to Harbor's. Both are accepted.
var adapters = map[string]string{
	"alibaba": "ali-acr", "aws": "aws-ecr", "azure": "azure-acr", "github": "github-ghcr", "google": "google-gcr",
	"helm": "helm-hub", "huawei": "huawei-SWR", "jfrog": "jfrog-artifactory",
}

var otherAdapters = []string{"artifact-hub", "docker-hub", "docker-registry", "dtr", "gitlab", "harbor", "quay", "tencent-tcr", "volcengine-cr"}

type registry struct {
	ID            int    `json:"id"`
	Name          string `json:"name"`
	Type          string `json:"type"`
	URL           string `json:"url"`
	Description   string `json:"description"`
	Insecure      bool   `json:"insecure"`
	CACertificate string `json:"ca_certificate"`
	Status        string `json:"status"`
	Credential    struct {
		Type string `json:"type"`
		Key  string `json:"access_key"`
		// Secret is masked, or empty if there is none.
		Secret string `json:"access_secret"`
	} `json:"credential"`
}

func (r registry) attributes() values {
	return values{
		"name": r.Name, "description": r.Description, "insecure": r.Insecure,
		"ca_certificate": r.CACertificate, "registry_id": r.ID, "status": r.Status,
	}
}

func (a api) registryNamed(name string) (registry, error) {
	return first(a, "/registries", where("name", name), func(r registry) bool { return r.Name == name })
}

// withScheme refuses an address to which Harbor would add http://, and then send secrets in the clear.
var withScheme = validText(func(address string) error {
	if u, err := url.Parse(strings.TrimSpace(address)); err != nil || u.Host == "" || (u.Scheme != "https" && u.Scheme != "http") {
		return errors.New("must start with https:// or http://") // The address may hold a token.
	}
	return nil
})

func asRegistryURL(s *schema.Schema) {
	withScheme(s)
	spelled(func(address string) string {
		scheme, rest, _ := strings.Cut(strings.TrimRight(strings.TrimSpace(address), "/"), "://")
		return strings.ToLower(scheme) + "://" + rest
	})(s)
}

func checkRegistry(b block) error {
	if u, err := url.Parse(strings.TrimSpace(b.text("endpoint_url"))); err == nil && (u.User != nil || u.RawQuery != "" || u.Fragment != "") {
		return errors.New("Harbor drops the user and the query of endpoint_url; give a login in access_id and access_secret")
	}
	if b.text("access_secret") != "" && b.text("access_id") == "" {
		return errors.New("Harbor drops an access_secret that has no access_id; set access_id")
	}
	return nil
}

func registryResource() resource {
	// Harbor answers an unknown type with a bare 500.
	types := slices.Concat(slices.Collect(maps.Keys(adapters)), slices.Collect(maps.Values(adapters)), otherAdapters)
	slices.Sort(types)
	return resource{
		description: "Another registry, to replicate with or to cache.",
		path:        "/registries/{id}",
		fields: fields{
			"name":           text("Name of the registry in Harbor.", required),
			"provider_name":  text("Type of the registry.", required, immutable, oneOf(types...), spelled(aliases(adapters))),
			"endpoint_url":   text("Address of the registry.", required, asRegistryURL),
			"description":    text("A note on the registry.", byDefault("")),
			"access_id":      text("User or key to log in with.", byDefault("")),
			"access_secret":  text("Password or secret to log in with.", byDefault(""), sensitive),
			"insecure":       flag("Skip the verification of the registry's certificate.", byDefault(false)),
			"ca_certificate": text("PEM certificate that signed the registry's.", byDefault(""), spelled(strings.TrimSpace)),
			"registry_id":    number("Number of the registry.", output),
			"status":         text("Result of Harbor's last health check.", output),
		},
		find: func(o op, _ int, name string) (string, error) {
			r, err := o.registryNamed(name)
			return pathTo("/registries", r.ID), err
		},
		create: func(o op) error {
			body := registryBody(o)
			body["type"] = aliases(adapters)(o.text("provider_name"))
			body["credential"] = values{"type": "basic", "access_key": o.text("access_id"), "access_secret": o.text("access_secret")}
			return o.post("/registries", body, nil)
		},
		check:  checkRegistry,
		read:   readRegistry,
		update: updateRegistry,
	}
}

func updateRegistry(o op) error {
	var current registry
	if err := o.get(o.id(), &current); err != nil {
		return err
	}
	body := registryBody(o)
	body["credential_type"], body["access_key"] = cmp.Or(current.Credential.Type, "basic"), o.text("access_id")
	// An imported registry has a secret that the state does not know.
	if secret := o.text("access_secret"); secret != "" || o.d.HasChange("access_secret") {
		body["access_secret"] = secret
	}
	return o.put(o.id(), body)
}

func registryBody(o op) values {
	return values{
		"name": o.text("name"), "url": o.text("endpoint_url"), "description": o.text("description"),
		"insecure": o.flag("insecure"), "ca_certificate": o.text("ca_certificate"),
	}
}

func readRegistry(o op) error {
	var r registry
	if err := o.get(o.id(), &r); err != nil {
		return err
	}
	state := r.attributes()
	state["endpoint_url"], state["access_id"], state["provider_name"] = r.URL, r.Credential.Key, r.Type
	if r.Credential.Secret == "" {
		state["access_secret"] = ""
	}
	for short, long := range adapters {
		if long == r.Type {
			state["provider_name"] = short
		}
	}
	return o.set(state)
}
