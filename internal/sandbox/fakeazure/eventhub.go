package fakeazure

import (
	"fmt"
	"strconv"
)

const eventHubNamespaceType = "Microsoft.EventHub/namespaces"

func eventHubTypes() []resourceType {
	rule := func(name string) resourceType {
		return resourceType{
			name: name, answers: alwaysOK, required: []string{"properties.rights"}, secret: []string{"keys"}, put: putSharedAccessRule,
			actions: map[string]action{"POST listKeys": returns(func(rule object) object { return rule.child("keys") })},
		}
	}
	return []resourceType{
		{
			name:     eventHubNamespaceType,
			tracked:  true,
			taken:    "BadRequest",
			required: []string{"sku.name"},
			defaults: object{"sku.capacity": 1, "properties.status": "Active", "properties.maximumThroughputUnits": 0, "properties.minimumTlsVersion": "1.2"},
			put:      putEventHubNamespace,
		},
		{name: eventHubNamespaceType + "/networkRuleSets", answers: alwaysOK},
		rule(eventHubNamespaceType + "/authorizationRules"),
		{name: eventHubNamespaceType + "/eventhubs", answers: alwaysOK, defaults: object{"properties.status": "Active"}, put: putEventHub},
		{name: eventHubNamespaceType + "/eventhubs/consumerGroups", answers: alwaysOK},
		rule(eventHubNamespaceType + "/eventhubs/authorizationRules"),
	}
}

func putEventHubNamespace(w *write) error {
	w.resource.set("properties.serviceBusEndpoint", "https://"+w.id.name()+".servicebus."+domain+":443/")
	return w.seed(map[string]object{
		"authorizationRules/RootManageSharedAccessKey": {"rights": []any{"Listen", "Manage", "Send"}},
		"networkRuleSets/default":                      {"defaultAction": "Allow", "publicNetworkAccess": "Enabled"},
	})
}

func putEventHub(w *write) error {
	count := w.resource.number("properties.partitionCount")
	switch before := w.old.number("properties.partitionCount"); {
	case count < 1 || count > 1024:
		return badRequest("BadRequest", "PartitionCount '%d' is out of range.", count)
	case count < before, count > before && w.old != nil && w.parent.text("sku.name") != "Premium":
		return badRequest("BadRequest", "PartitionCount cannot be changed from %d to %d.", before, count)
	}
	partitions := make([]any, count)
	for i := range partitions {
		partitions[i] = strconv.Itoa(i)
	}
	w.resource.set("properties.partitionIds", partitions)
	return w.seed(map[string]object{"consumerGroups/$Default": {}})
}

func putSharedAccessRule(w *write) error {
	namespace, entity := w.id.parent(), ""
	if !namespace.hasType(eventHubNamespaceType) {
		namespace, entity = namespace.parent(), ";EntityPath="+namespace.name()
	}
	keys := object{"keyName": w.id.name()}
	for _, which := range []string{"primary", "secondary"} {
		key := newKey()
		keys[which+"Key"] = key
		keys[which+"ConnectionString"] = fmt.Sprintf("Endpoint=sb://%s.servicebus.%s/;SharedAccessKeyName=%s;SharedAccessKey=%s%s",
			namespace.name(), domain, w.id.name(), key, entity)
	}
	w.keep(object{"keys": keys})
	return nil
}
