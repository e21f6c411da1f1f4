package fakeazure

func firewallPolicyTypes() []resourceType {
	return []resourceType{
		{
			name:     "Microsoft.Network/applicationGatewayWebApplicationFirewallPolicies",
			tracked:  true,
			inUse:    "ApplicationGatewayFirewallPolicyCannotBeDeletedSinceAllocatedToApplicationGateway",
			required: []string{"properties.managedRules.managedRuleSets"},
		},
		{
			name:     "Microsoft.Network/frontDoorWebApplicationFirewallPolicies",
			tracked:  true,
			inUse:    "BadRequest",
			defaults: object{"sku.name": "Classic_AzureFrontDoor", "properties.resourceState": "Enabled"},
		},
	}
}
