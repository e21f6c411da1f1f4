package fakeazure

import "strings"

const registryType = "Microsoft.ContainerRegistry/registries"

func containerRegistryTypes() []resourceType {
	return []resourceType{
		{
			name:     registryType,
			tracked:  true,
			taken:    "AlreadyInUse",
			required: []string{"sku.name"},
			secret:   []string{"credentials"},
			defaults: object{"properties.encryption.status": "disabled"},
			put:      putRegistry,
			actions:  map[string]action{"POST listCredentials": listCredentials},
		},
		{name: registryType + "/scopeMaps", inUse: "ScopeMapInUse", required: []string{"properties.actions"}},
		{name: registryType + "/tokens", required: []string{"properties.scopeMapId"}},
		{
			name:     registryType + "/webhooks",
			tracked:  true,
			required: []string{"properties.serviceUri"},
			actions:  map[string]action{"POST getCallbackConfig": returns(func(webhook object) object { return webhook.child("properties") })},
		},
	}
}

func putRegistry(w *write) error {
	w.resource.set("sku.tier", w.resource.text("sku.name"))
	w.resource.set("properties.loginServer", strings.ToLower(w.id.name())+".azurecr."+domain)
	w.keep(object{"credentials": object{"username": w.id.name(), "passwords": array(object{"name": "password", "value": newKey()})}})
	return nil
}

func listCredentials(_ *store, registry, _ object) (reply, error) {
	if !registry.is("properties.adminUserEnabled") {
		return reply{}, badRequest("UnAuthorizedForCredentialOperations", "Cannot perform credential operations for %s as admin user is disabled.", registry.id())
	}
	return ok(registry.child("credentials")), nil
}
