package fakeazure

import (
	"net/http"
	"strings"
)

const accountType = "Microsoft.Storage/storageAccounts"

// storageTypes leave out blobs, files and messages.
func storageTypes() []resourceType {
	return []resourceType{
		{
			name:     accountType,
			tracked:  true,
			taken:    "StorageAccountAlreadyTaken",
			answers:  answers{created: http.StatusAccepted, updated: http.StatusOK, deleted: http.StatusOK, poll: true},
			required: []string{"sku.name", "kind"},
			secret:   []string{"keys"},
			defaults: object{"properties.accessTier": "Hot", "properties.encryption.keySource": "Microsoft.Storage"},
			put:      putAccount,
			actions: map[string]action{
				"POST listKeys":      returns(func(account object) object { return object{"keys": account["keys"]} }),
				"POST regenerateKey": regenerateKey,
			},
		},
		{name: accountType + "/blobServices", answers: alwaysOK},
		{name: accountType + "/blobServices/containers", answers: immediate, defaults: object{"properties.defaultEncryptionScope": "$account-encryption-key"}},
		{name: accountType + "/fileServices", answers: alwaysOK},
		{name: accountType + "/fileServices/shares", answers: immediate, defaults: object{"properties.accessTier": "TransactionOptimized"}},
		{name: accountType + "/queueServices", answers: alwaysOK},
		{name: accountType + "/queueServices/queues", answers: answers{created: http.StatusOK, updated: http.StatusOK, deleted: http.StatusNoContent}},
		{name: accountType + "/managementPolicies", answers: alwaysOK, required: []string{"properties.policy.rules"}},
	}
}

func putAccount(w *write) error {
	tier, _, _ := strings.Cut(w.resource.text("sku.name"), "_")
	w.resource.set("sku.tier", tier)
	w.resource.set("properties.primaryLocation", w.resource["location"])
	for _, service := range []string{"blob", "dfs", "file", "queue", "table", "web"} {
		w.resource.set("properties.primaryEndpoints."+service, "https://"+w.id.name()+"."+service+"."+StorageDomain+"/")
	}
	w.keep(object{"keys": array(
		object{"keyName": "key1", "permissions": "Full", "value": newKey()},
		object{"keyName": "key2", "permissions": "Full", "value": newKey()},
	)})
	return w.seed(map[string]object{"blobServices/default": {}, "fileServices/default": {}, "queueServices/default": {}})
}

func regenerateKey(s *store, account, body object) (reply, error) {
	account = account.clone()
	for _, key := range account.list("keys") {
		if key.text("keyName") == body.text("keyName") {
			key["value"] = newKey()
			s.save(account)
			return ok(object{"keys": account["keys"]}), nil
		}
	}
	return reply{}, badRequest("InvalidValuesForRequestParameters", "Values for request parameters are invalid: keyName.")
}
