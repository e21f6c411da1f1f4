package azure

import "github.com/terrakind/terrakind/config"

var eventGrid = []config.Resource{
	{
		Name:         "azurerm_eventgrid_event_subscription",
		ExternalName: childOf("scope", "providers/Microsoft.EventGrid/eventSubscriptions"),
		// A webhook's URL carries its key in the query.
		Concealed: []string{"webhook_endpoint.url"},
		Example:   `eventhubEndpointIdRef: {name: example}`,
	},
	{Name: "azurerm_eventgrid_topic", Connection: map[string]string{"endpoint": "endpoint", "password": "primary_access_key"}},
}
