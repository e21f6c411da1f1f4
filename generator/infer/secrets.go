package infer

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/config"
)

// A secrecy says how much of a field's value may be shown.
type secrecy int

const (
	notSecret secrecy = iota
	concealed
	sensitive
)

// secretNames are field patterns of the secrets that providers forget to mark.
var secretNames = strings.Fields(`
	password passwd passphrase secret secrets token psk cak string_seed activation_code auth_code authorization_code
	private_key private_key_pem private_key_openssh access_key secret_key api_key apikey account_key activation_key application_key
	auth_key authorization_key client_key instrumentation_key license_key preshared_key sas_key service_key service_principal_key shared_key
	connection_string sas_url sas_uri presigned_url pre_signed_url webhook_url kubeconfig kube_config_raw`)

// harmlessNames end like secretNames, but make a call idempotent, are published in DNS, or are encrypted.
var harmlessNames = strings.Fields(`
	client_token client_request_token idempotency_token creation_token change_token lock_token update_token version_token next_token page_token
	verification_token validation_token encrypted_password encrypted_secret encrypted_private_key`)

// freeFormNames are field patterns of text that users fill as they like, often with a secret in it.
var freeFormNames = strings.Fields(`
	user_data user_data_base64 custom_data container_definitions container_properties
	script script_content command_line buildspec build_spec protected_settings
	header_value header.value headers.value header.values header_action.value
	env.value environment.value environment_variable.value environment_variables.value`)

// freeFormMaps are like freeFormNames for maps. A string or a list of such a name holds only names.
var freeFormMaps = parseFieldPatterns(strings.Fields(`
	env environment variables env_vars header headers header_parameters query_string_parameters app_settings arguments credentials`))

var commonSecrecy = secrecyTable(config.Rules{Sensitive: secretNames, Concealed: freeFormNames, NotSecret: harmlessNames})

func secrecyTable(rules config.Rules) fieldTable[secrecy] {
	verdicts := map[string]secrecy{}
	for level, patterns := range [][]string{notSecret: rules.NotSecret, concealed: rules.Concealed, sensitive: rules.Sensitive} {
		for _, pattern := range patterns {
			verdicts[pattern] = secrecy(level)
		}
	}
	return newFieldTable(verdicts)
}

// findSecrets lists the fields whose values must not be shown, though the schema does not say so.
func (c *catalog) findSecrets(e *entry) {
	// A data source often lacks the marks that the resource of its name has.
	marked := map[string]bool{}
	if twin := c.byShort[e.short]; twin != nil && twin != e {
		for _, f := range twin.fields() {
			marked[f.path] = f.secret
		}
	}
	for _, f := range e.fields() {
		if f.secret {
			continue
		}
		switch c.secrecyOf(e, f, marked[f.path]) {
		case sensitive:
			e.Sensitive = append(e.Sensitive, f.path)
		case concealed:
			e.Concealed = append(e.Concealed, f.path)
		case notSecret:
		}
	}
}

func (c *catalog) secrecyOf(e *entry, f field, markedInTwin bool) secrecy {
	if stated, ok := c.secrecy.lookup(e.short, f.path); ok {
		return stated
	}
	if !f.holdsText() {
		return notSecret
	}
	if markedInTwin && !f.settable {
		return sensitive
	}
	level, named := commonSecrecy.lookup(e.short, f.path)
	switch {
	case level == sensitive && f.settable && slices.Contains([]string{"secret", "secrets"}, f.name):
		// Such an argument as often names a secret as holds one, and a name does not belong in a Secret.
		return concealed
	case named:
		return level
	}
	if _, ok := freeFormMaps.match(e.short, f.path); ok && f.typ.IsMapType() {
		return concealed
	}
	return notSecret
}

func (f field) holdsText() bool {
	return f.typ == cty.String || f.typ != cty.NilType && f.typ.IsCollectionType() && f.typ.ElementType() == cty.String
}
