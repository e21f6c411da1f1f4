package azure

import (
	ujconfig "github.com/crossplane/upjet/v2/pkg/config"

	"github.com/terrakind/terrakind/config"
)

var eventHub = []config.Resource{
	{
		// It is given either its namespace's ID or, as is deprecated, the names of that and its group.
		Name: "azurerm_eventhub",
		ExternalName: ujconfig.TemplatedStringAsIdentifier("name", "{{ with .parameters.namespace_id }}{{ . }}{{ else }}"+
			"/subscriptions/{{ .setup.configuration.subscription_id }}/resourceGroups/"+argument("resource_group_name")+
			"/providers/Microsoft.EventHub/namespaces/"+argument("namespace_name")+"{{ end }}/eventhubs/{{ .external_name }}"),
		Example: `{namespaceIdRef: {name: example}, partitionCount: 2, messageRetention: 1}`,
	},
	{
		Name:       "azurerm_eventhub_authorization_rule",
		Connection: map[string]string{"password": "primary_key", "connectionString": "primary_connection_string"},
		Example:    `listen: true`,
	},
	{Name: "azurerm_eventhub_consumer_group"},
	{Name: "azurerm_eventhub_namespace", Example: `sku: Standard`},
}
