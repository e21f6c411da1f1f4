package fakeazure

import "net/http"

func eventGridTypes() []resourceType {
	alwaysCreated := answers{http.StatusCreated, http.StatusCreated, http.StatusAccepted, true}
	return []resourceType{
		{
			name:      "Microsoft.EventGrid/topics",
			tracked:   true,
			answers:   alwaysCreated,
			immutable: []string{"properties.inputSchema"},
			secret:    []string{"keys"},
			defaults:  object{"properties.inputSchema": "EventGridSchema", "properties.publicNetworkAccess": "Enabled"},
			put: func(w *write) error {
				w.resource.set("properties.endpoint", "https://"+w.id.name()+"."+w.resource.text("location")+"-1.eventgrid."+domain+"/api/events")
				w.keep(object{"keys": object{"key1": newKey(), "key2": newKey()}})
				return nil
			},
			actions: map[string]action{"POST listKeys": returns(func(topic object) object { return topic.child("keys") })},
		},
		{
			name:     "Microsoft.EventGrid/eventSubscriptions",
			answers:  alwaysCreated,
			secret:   []string{webhookURL},
			defaults: object{"properties.retryPolicy": object{"maxDeliveryAttempts": 30, "eventTimeToLiveInMinutes": 1440}},
			actions:  map[string]action{"POST getFullUrl": getFullURL},
		},
	}
}

const webhookURL = "properties.destination.properties.endpointUrl"

func getFullURL(_ *store, subscription, _ object) (reply, error) {
	if !subscription.has(webhookURL) {
		return reply{}, badRequest("InvalidRequest", "Destination type of the event subscription %s is %s which doesn't support full endpoint Url.",
			subscription.text("name"), subscription.text("properties.destination.endpointType"))
	}
	return ok(object{"endpointUrl": subscription.text(webhookURL)}), nil
}
