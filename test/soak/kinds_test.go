package soak_test

import (
	"strings"
)

// A kind says how the soak writes one kind of resource.
type kind struct {
	service, name string
	// spec is its forProvider. In it, NAME, PARENT and ROOT stand for the names of
	// objects, VALUE for what edits change, and NUMBER for one that no sibling has had.
	spec string
	// values, if set, are the only ones that it can have.
	values []string
	// secret is set if it reads the key "secret" of the Secret NAME.
	secret bool
	// children are made and deleted along with it.
	children []*kind
}

func (k *kind) apiVersion(c *cloud) string {
	return strings.TrimPrefix(k.service+"."+c.Cloud.Group(), ".") + "/v1beta1"
}

func (k *kind) withChildren() []*kind {
	all := []*kind{k}
	for _, child := range k.children {
		all = append(all, child.withChildren()...)
	}
	return all
}

const (
	region  = "us-west-2"
	inEC2   = "region: " + region + ", tags: {Name: NAME, value: VALUE}, "
	inVPC   = inEC2 + "vpcIdRef: {name: PARENT}, "
	secret  = "SecretRef: {name: NAME, key: secret}"
	trust   = `'{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"}}]}'`
	inAzure = "location: westus2, tags: {value: VALUE}, "
)

var vpc = kind{service: "ec2", name: "VPC", spec: inEC2 + "cidrBlock: 10.0.0.0/16", children: []*kind{
	{service: "ec2", name: "Subnet", spec: inVPC + "cidrBlock: 10.0.NUMBER.0/24"},
	{service: "ec2", name: "SecurityGroup", spec: inVPC, children: []*kind{{
		service: "ec2", name: "SecurityGroupRule",
		spec: "region: " + region + ", securityGroupIdRef: {name: PARENT}, type: ingress, protocol: tcp, fromPort: NUMBER, toPort: NUMBER, cidrBlocks: [10.0.0.0/8], description: NAME VALUE",
	}}},
	{service: "iam", name: "Role", spec: "description: VALUE, assumeRolePolicy: " + trust},
}}

var resourceGroup = kind{name: "ResourceGroup", spec: inAzure, children: []*kind{{
	service: "network", name: "VirtualNetwork", spec: inAzure + "resourceGroupNameRef: {name: PARENT}, addressSpace: [10.0.0.0/16]",
	children: []*kind{{
		service: "network", name: "Subnet", values: []string{"Microsoft.Sql", "Microsoft.Storage", "Microsoft.KeyVault"},
		spec: "resourceGroupNameRef: {name: ROOT}, virtualNetworkNameRef: {name: PARENT}, addressPrefixes: [10.0.NUMBER.0/24], serviceEndpoints: [VALUE]",
	}},
}}}

var project = kind{name: "HarborProject", spec: "deploymentSecurity: VALUE", values: []string{"low", "medium", "high", "critical"}, children: []*kind{
	{name: "HarborLabel", spec: "description: VALUE"},
	{name: "HarborUser", secret: true, spec: "fullName: Example, email: NAME@example.com, comment: VALUE, password" + secret},
	{name: "HarborUser", secret: true, spec: "fullName: Example, email: NAME@example.com, comment: VALUE, admin: true, passwordWo" + secret},
	{
		name: "HarborRobotAccount", secret: true,
		spec: "level: system, description: VALUE, permissions: [{kind: project, namespace: library, access: [{resource: repository, action: pull}]}], secret" + secret,
	},
	{
		name: "HarborProjectWebhook", secret: true,
		spec: "projectIdRef: {name: PARENT}, description: VALUE, notifyType: http, address: https://ci.invalid, eventsTypes: [PUSH_ARTIFACT], authHeader" + secret,
	},
	{name: "HarborRegistry", spec: "providerName: docker-hub, endpointUrl: https://NAME.example.com, description: VALUE"},
}}
