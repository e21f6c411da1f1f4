package fakeazure

import (
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	vaultType        = "Microsoft.KeyVault/vaults"
	deletedVaultType = "Microsoft.KeyVault/locations/deletedVaults"
)

// keyVaultTypes leave out keys and secrets, which each vault serves at its own host.
func keyVaultTypes() []resourceType {
	return []resourceType{
		{
			name:     vaultType,
			tracked:  true,
			taken:    "VaultAlreadyExists",
			answers:  alwaysOK,
			required: []string{"properties.tenantId", "properties.sku.name"},
			defaults: object{"properties.enableSoftDelete": true, "properties.softDeleteRetentionInDays": 90},
			put:      putVault,
			remove:   softDelete,
		},
		{name: vaultType + "/accessPolicies", answers: alwaysOK, put: changeAccessPolicies},
		{name: deletedVaultType, secret: []string{"contents"}, actions: map[string]action{"POST purge": purge}},
	}
}

func deletedVault(vault object) resourceID {
	return subscription.join("providers/Microsoft.KeyVault/locations", vault.text("location"), "deletedVaults", vault.id().name())
}

func putVault(w *write) error {
	recovering := w.resource.text("properties.createMode") == "recover"
	w.resource.drop("properties.createMode")
	switch {
	case recovering:
		return recoverVault(w)
	case w.nameTaken(deletedVaultType, w.id.name()):
		return refuse(http.StatusConflict, "ConflictError", "A vault with the same name already exists in deleted state. You need to either recover or purge existing key vault.")
	case w.old.is("properties.enablePurgeProtection") && !w.resource.is("properties.enablePurgeProtection"):
		return badRequest("BadRequest", "The property \"enablePurgeProtection\" cannot be set to false. Enabling the purge protection for a vault is an irreversible action.")
	}
	w.resource.set("properties.vaultUri", "https://"+strings.ToLower(w.id.name())+"."+VaultDomain+"/")
	return nil
}

// recoverVault brings a vault back as it was, with all that it held. The request's properties do not count.
func recoverVault(w *write) error {
	deleted := w.find(deletedVault(w.resource)).clone()
	if !resourceID(deleted.text("properties.vaultId")).is(w.id) {
		return refuse(http.StatusNotFound, "SoftDeletedVaultDoesNotExist", "A soft deleted vault with the given name does not exist in this resource group and location.")
	}
	w.erase(deleted.id())
	for _, resource := range deleted.list("contents") {
		if resource.id().is(w.id) {
			w.resource["properties"], w.resource["tags"] = resource["properties"], resource["tags"]
		} else {
			w.save(resource)
		}
	}
	return nil
}

func softDelete(s *store, vault object) error {
	now := time.Now().UTC()
	s.save(object{
		"id": string(deletedVault(vault)), "name": vault["name"], "type": "Microsoft.KeyVault/deletedVaults",
		"contents": array(s.where(func(r object) bool { return vault.id().contains(r.id()) })...),
		"properties": object{
			"vaultId": vault["id"], "location": vault["location"], "tags": vault["tags"],
			"purgeProtectionEnabled": vault.is("properties.enablePurgeProtection"),
			"deletionDate":           now.Format(time.RFC3339),
			"scheduledPurgeDate":     now.AddDate(0, 0, vault.number("properties.softDeleteRetentionInDays")).Format(time.RFC3339),
		},
	})
	return nil
}

func purge(s *store, deleted, _ object) (reply, error) {
	if deleted.is("properties.purgeProtectionEnabled") {
		return reply{}, refuse(http.StatusMethodNotAllowed, "MethodNotAllowed", "Operation 'DeletedVaultPurge' is not allowed.")
	}
	s.erase(deleted.id())
	return reply{status: http.StatusAccepted, poll: true}, nil
}

// changeAccessPolicies serves a resource whose name is a verb: add, replace or remove.
func changeAccessPolicies(w *write) error {
	const path = "properties.accessPolicies"
	vault := w.parent.clone()
	policies := vault.list(path)
	for _, policy := range w.resource.list(path) {
		policies = slices.DeleteFunc(policies, func(p object) bool {
			return p.text("objectId") == policy.text("objectId") && p.text("applicationId") == policy.text("applicationId")
		})
		if w.id.name() != "remove" {
			policies = append(policies, policy)
		}
	}
	vault.set(path, array(policies...))
	w.save(vault)
	return nil
}
