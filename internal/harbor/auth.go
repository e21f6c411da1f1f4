package harbor

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

var (
	authMode   = aliases(map[string]string{"db": "db_auth", "ldap": "ldap_auth", "oidc": "oidc_auth"})
	ldapScopes = enum{"base": 0, "onelevel": 1, "subtree": 2}
	// certificateChecks has the argument that turns each mode's check on.
	certificateChecks = map[string]string{"ldap_auth": "ldap_verify_cert", "oidc_auth": "oidc_verify_cert"}
	scopeArguments    = []string{"ldap_scope", "ldap_group_scope"}
)

// plainAuthFields returns the arguments that need no conversion. Harbor stores those of every mode.
func plainAuthFields() fields {
	f := allKept(fields{
		"primary_auth_mode": flag("Offer only this way on the login page."),

		"oidc_name":         text("Name of the OIDC provider."),
		"oidc_endpoint":     text("Address of the OIDC provider."),
		"oidc_client_id":    text("Harbor's client ID there."),
		"oidc_scope":        text("Scopes to ask for, joined by commas."),
		"oidc_groups_claim": text("Claim that holds a user's groups."),
		"oidc_group_filter": text("Regular expression for the groups to take."),
		"oidc_admin_group":  text("Group whose members are administrators."),
		"oidc_user_claim":   text("Claim that holds a user's name."),
		"oidc_auto_onboard": flag("Create users at their first login without asking for a name."),
		"oidc_logout":       flag("End the session at the OIDC provider too."),

		"ldap_url":              text("Address of the LDAP server."),
		"ldap_search_dn":        text("User to search as."),
		"ldap_base_dn":          text("Where to search for users."),
		"ldap_filter":           text("Filter for users."),
		"ldap_uid":              text("Attribute that holds a user's name."),
		"ldap_group_base_dn":    text("Where to search for groups."),
		"ldap_group_filter":     text("Filter for groups."),
		"ldap_group_gid":        text("Attribute that holds a group's name."),
		"ldap_group_admin_dn":   text("Group whose members are administrators."),
		"ldap_group_membership": text("Attribute that holds a user's groups."),
	})
	f["oidc_verify_cert"] = flag("Verify the OIDC provider's certificate. By default it is verified.", onInItsMode)
	f["ldap_verify_cert"] = flag("Verify the LDAP server's certificate. By default it is verified.", onInItsMode)
	return f
}

// onInItsMode turns a certificate check on when the config leaves it out, but keeps that of a mode which is not in use.
func onInItsMode(s *schema.Schema) {
	s.Default = true
	s.DiffSuppressFunc = func(name, _, _ string, d *schema.ResourceData) bool {
		return leftOut(d, name) && certificateChecks[authMode(as[string](d.Get("auth_mode")))] != name
	}
}

func authResource() resource {
	plain := plainAuthFields()
	all := withSecret(fields{
		"auth_mode": text("How users log in. Harbor refuses to change it once it has users.", required,
			oneOf("db_auth", "ldap_auth", "oidc_auth", "db", "ldap", "oidc"), spelled(authMode)),
		"ldap_search_password": text("Password of the user to search as.", sensitive),
		"ldap_scope":           text("How deep to search for users.", kept, ldapScopes.option()),
		"ldap_group_scope":     text("How deep to search for groups.", kept, ldapScopes.option()),
		"ldap_group_uid":       text("Another name for ldap_group_gid.", conflictsWith("ldap_group_gid")),
	}, "oidc_client_secret", "Harbor's client secret at the OIDC provider.")
	maps.Copy(all, plain)
	write := func(o op) error { return writeAuth(o, plain) }
	return resource{
		description: "How users log in to Harbor. The settings that it leaves out stay as they are, and so do all when it is deleted.",
		fields:      all,
		create:      write,
		update:      write,
		read:        func(o op) error { return readAuth(o, plain) },
		delete:      keep,
	}
}

func writeAuth(o op, plain fields) error {
	mode := authMode(o.text("auth_mode"))
	wanted, secrets := namedSettings(o, plain), values{}
	wanted["auth_mode"] = mode
	if check, ok := certificateChecks[mode]; ok {
		wanted[check] = o.flag(check)
	}
	for _, name := range scopeArguments {
		if o.named(name) {
			wanted[name] = ldapScopes[o.text(name)]
		}
	}
	if o.text("ldap_group_uid") != "" {
		wanted["ldap_group_gid"] = o.text("ldap_group_uid")
	}
	if secret, _ := o.secret("oidc_client_secret"); secret != "" {
		secrets["oidc_client_secret"] = secret
	}
	if password := o.text("ldap_search_password"); password != "" || o.d.HasChange("ldap_search_password") {
		secrets["ldap_search_password"] = password
	}
	return changeSettings(o, settingsPath, wanted, secrets)
}

func readAuth(o op, plain fields) error {
	s, err := o.settings()
	if err != nil {
		return err
	}
	state := s.attributes(plain)
	state["auth_mode"] = s["auth_mode"].Value
	for _, name := range scopeArguments {
		state[name] = ldapScopes.name(int(s.number(settingKeys(name))))
	}
	if o.text("ldap_group_uid") != "" {
		state["ldap_group_uid"] = state["ldap_group_gid"]
	}
	return o.set(state)
}
