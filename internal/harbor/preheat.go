package harbor

import (
	"errors"
	"net/url"
	"strings"
)

const preheatInstances = "/p2p/preheat/instances"

type preheatInstance struct {
	ID          int               `json:"id"`
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Vendor      string            `json:"vendor"`
	Endpoint    string            `json:"endpoint"`
	AuthMode    string            `json:"auth_mode"`
	AuthInfo    map[string]string `json:"auth_info,omitzero"`
	Enabled     bool              `json:"enabled"`
	Default     bool              `json:"default"`
	Insecure    bool              `json:"insecure"`
}

func preheatResource() resource {
	return resource{
		description: "A peer-to-peer network that Harbor can load images into.",
		path:        preheatInstances + "/{id}",
		fields: fields{
			"name":        text("Name of the instance.", required, immutable),
			"description": text("A note on the instance.", byDefault("")),
			"vendor":      text("Software that the network runs.", required, oneOf("dragonfly", "kraken")),
			"endpoint":    text("Address of the network's API.", required),
			"auth_mode":   text("How to log in.", byDefault("NONE"), oneOf("NONE", "BASIC", "OAUTH")),
			"username":    text("User for BASIC.", byDefault("")),
			"password":    text("Password for BASIC.", byDefault(""), sensitive),
			"token":       text("Token for OAUTH.", byDefault(""), sensitive),
			"enabled":     flag("Let Harbor use the instance.", byDefault(true), kept),
			"default":     flag("Make it the default instance.", byDefault(false)),
			"insecure":    flag("Skip the verification of the network's certificate.", byDefault(false)),
		},
		create: func(o op) error {
			err := o.post(preheatInstances, preheatBody(o, 0), nil)
			if err == nil { // Harbor does not escape the name in Location.
				o.d.SetId(preheatInstances + "/" + url.PathEscape(o.text("name")))
			}
			return err
		},
		check:  checkPreheat,
		update: updatePreheat,
		read: func(o op) error {
			var p preheatInstance
			if err := o.get(o.id(), &p); err != nil {
				return err
			}
			state := values{
				"name": p.Name, "description": p.Description, "vendor": p.Vendor, "endpoint": p.Endpoint,
				"auth_mode": p.AuthMode, "enabled": p.Enabled, "default": p.Default, "insecure": p.Insecure,
			}
			if username, ok := p.AuthInfo["username"]; ok || p.AuthMode != "BASIC" {
				state["username"] = username
			}
			return o.set(state)
		},
	}
}

// preheatSecrets has the argument that holds each mode's secret. Its key in auth_info is the same.
var preheatSecrets = map[string]string{"BASIC": "password", "OAUTH": "token"}

func checkPreheat(b block) error {
	switch mode := b.text("auth_mode"); {
	case mode != "BASIC" && b.text("username")+b.text("password") != "":
		return errors.New("username and password count only with auth_mode BASIC; set that or remove them")
	case mode != "OAUTH" && b.text("token") != "":
		return errors.New("token counts only with auth_mode OAUTH; set that or remove it")
	}
	return nil
}

func updatePreheat(o op) error {
	var current preheatInstance
	if err := o.get(o.id(), &current); err != nil {
		return err
	}
	body := preheatBody(o, current.ID) // Harbor goes by the number in the body, not by the path.
	// An imported instance has a secret that the state does not know.
	if name, ok := preheatSecrets[body.AuthMode]; ok && o.text(name) == "" && !o.d.HasChanges(name, "auth_mode") {
		switch shown := current.AuthInfo[name]; {
		case strings.Trim(shown, "*") != "":
			body.AuthInfo[name] = shown
		case o.d.HasChange("username"):
			return errors.New("Harbor takes a new username only with its password; set password")
		default:
			body.AuthInfo = nil // A Harbor that hides the secret keeps it when none is sent.
		}
	}
	return o.put(o.id(), body)
}

func preheatBody(o op, id int) preheatInstance {
	authInfo := map[string]map[string]string{
		"NONE":  {},
		"BASIC": {"username": o.text("username"), "password": o.text("password")},
		"OAUTH": {"token": o.text("token")},
	}
	return preheatInstance{
		ID: id, Name: o.text("name"), Description: o.text("description"), Vendor: o.text("vendor"), Endpoint: o.text("endpoint"),
		AuthMode: o.text("auth_mode"), AuthInfo: authInfo[o.text("auth_mode")],
		Enabled: o.flag("enabled"), Default: o.flag("default"), Insecure: o.flag("insecure"),
	}
}
