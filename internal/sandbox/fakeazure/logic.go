package fakeazure

func logicTypes() []resourceType {
	return []resourceType{{
		name:     "Microsoft.Logic/workflows",
		tracked:  true,
		answers:  immediate,
		required: []string{"properties.definition"},
		defaults: object{
			"properties.state":                 "Enabled",
			"properties.definition.parameters": object{},
			"properties.endpointsConfiguration.connector.outgoingIpAddresses":      array(object{"address": "203.0.113.20"}),
			"properties.endpointsConfiguration.workflow.outgoingIpAddresses":       array(object{"address": "203.0.113.21"}),
			"properties.endpointsConfiguration.workflow.accessEndpointIpAddresses": array(object{"address": "203.0.113.22"}),
		},
		put: func(w *write) error {
			w.resource.set("properties.accessEndpoint", "https://prod-01."+w.resource.text("location")+".logic."+domain+":443/workflows/"+guid(string(w.id)))
			return nil
		},
	}}
}
