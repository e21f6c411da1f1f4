package fakeazure

const frontDoorType = "Microsoft.Cdn/profiles"

func cdnTypes() []resourceType {
	return []resourceType{
		{
			name:      frontDoorType,
			tracked:   true,
			required:  []string{"sku.name"},
			immutable: []string{"sku.name"},
			defaults:  object{"kind": "frontdoor", "properties.originResponseTimeoutSeconds": 30, "properties.resourceState": "Active"},
			put: func(w *write) error {
				w.keep(object{"properties.frontDoorId": guid(string(w.id))})
				return nil
			},
		},
		{
			name:     frontDoorType + "/afdEndpoints",
			tracked:  true,
			inUse:    "BadRequest",
			defaults: object{"properties.enabledState": "Enabled"},
			put: func(w *write) error {
				w.keep(object{"properties.hostName": w.id.name() + "-" + guid(string(w.id))[:8] + ".z01.azurefd." + domain})
				return nil
			},
		},
		{name: frontDoorType + "/afdEndpoints/routes", required: []string{"properties.originGroup.id"}, put: putFrontDoorRoute},
		{name: frontDoorType + "/originGroups", inUse: "BadRequest", required: []string{"properties.loadBalancingSettings"}},
		{name: frontDoorType + "/originGroups/origins", required: []string{"properties.hostName"}},
		{name: frontDoorType + "/securityPolicies", required: []string{"properties.parameters.wafPolicy.id"}},
	}
}

func putFrontDoorRoute(w *write) error {
	if len(w.children(resourceID(w.resource.text("properties.originGroup.id")), "origins")) == 0 {
		return badRequest("BadRequest", "Please make sure that the originGroup is created successfully and at least one enabled origin is created under the origin group.")
	}
	return nil
}
