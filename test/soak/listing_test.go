package soak_test

import (
	"fmt"
	"strings"
)

// An item is one resource as its cloud lists it.
type item struct {
	// id is empty where the provider makes up an ID that the cloud does not know.
	name, id, value string
	// hasSecret is nil for a kind that has none.
	hasSecret func(string) bool
	// externalName and remove are for the person. They are set on AWS, where the name does not do and an SDK makes twins.
	externalName string
	remove       func()
}

// listAWS leaves out only what AWS makes by itself.
func listAWS(c *cloud) []item {
	var items []item
	call := func(service, region, query string) func() { return func() { c.console.AWS(service, region, query) } }
	for _, list := range []struct{ action, path, id, remove string }{
		{"DescribeVpcs", "vpcSet/item", "vpcId", "DeleteVpc&VpcId="},
		{"DescribeSubnets", "subnetSet/item", "subnetId", "DeleteSubnet&SubnetId="},
		{"DescribeSecurityGroups", "securityGroupInfo/item", "groupId", "DeleteSecurityGroup&GroupId="},
	} {
		for _, one := range c.console.AWS("ec2", region, "Action="+list.action).All(list.path) {
			if one.Text("isDefault") == "true" || one.Text("defaultForAz") == "true" || one.Text("groupName") == "default" {
				continue
			}
			id := one.Text(list.id)
			items = append(items, item{name: one.Tag("Name"), id: id, value: one.Tag("value"), externalName: id, remove: call("ec2", region, "Action="+list.remove+id)})
			for _, permission := range one.All("ipPermissions/item") {
				name, value, _ := strings.Cut(permission.Text("ipRanges/item/description"), " ")
				port := permission.Text("fromPort")
				items = append(items, item{
					name: name, value: value, externalName: fmt.Sprintf("%s_ingress_tcp_%s_%[2]s_10.0.0.0/8", id, port),
					remove: call("ec2", region, fmt.Sprintf("Action=RevokeSecurityGroupIngress&GroupId=%s&IpProtocol=tcp&FromPort=%s&ToPort=%[2]s&CidrIp=10.0.0.0/8", id, port)),
				})
			}
		}
	}
	for _, role := range c.console.AWS("iam", "us-east-1", "Action=ListRoles&MaxItems=1000").All("ListRolesResult/Roles/member") {
		name := role.Text("RoleName")
		items = append(items, item{name: name, id: name, value: role.Text("Description"), externalName: name, remove: call("iam", "us-east-1", "Action=DeleteRole&RoleName="+name)})
	}
	return items
}

func listAzure(c *cloud) []item {
	var items []item
	for _, group := range c.console.AzureList("/subscriptions/" + c.Cloud.Account + "/resourceGroups") {
		items = append(items, item{name: group.Name, id: group.ID, value: group.Tags["value"]})
		for _, network := range c.console.AzureList(group.ID + "/providers/Microsoft.Network/virtualNetworks") {
			items = append(items, item{name: network.Name, id: network.ID, value: network.Tags["value"]})
			for _, subnet := range c.console.AzureList(network.ID + "/subnets") {
				one := item{name: subnet.Name, id: subnet.ID}
				for _, endpoint := range subnet.Properties.ServiceEndpoints {
					one.value += endpoint.Service
				}
				items = append(items, one)
			}
		}
	}
	return items
}

func listHarbor(c *cloud) []item {
	var items []item
	login := func(name string) func(string) bool {
		return func(secret string) bool { return c.console.HarborAdmits(name, secret) }
	}
	for _, project := range c.console.HarborList("/projects") {
		id := fmt.Sprint("/projects/", project.ProjectID)
		if project.Name != "library" {
			items = append(items, item{name: project.Name, id: id, value: project.Metadata["severity"]})
		}
		for _, hook := range c.console.HarborList(id + "/webhook/policies") {
			items = append(items, item{name: hook.Name, id: fmt.Sprint(id, "/webhook/policies/", hook.ID), value: hook.Description,
				hasSecret: func(secret string) bool { return hook.Targets[0].AuthHeader == secret }})
		}
	}
	for _, label := range c.console.HarborList("/labels?scope=g") {
		items = append(items, item{name: label.Name, id: fmt.Sprint("/labels/", label.ID), value: label.Description})
	}
	for _, registry := range c.console.HarborList("/registries") {
		items = append(items, item{name: registry.Name, id: fmt.Sprint("/registries/", registry.ID), value: registry.Description})
	}
	for _, user := range c.console.HarborList("/users") {
		items = append(items, item{name: user.Username, id: fmt.Sprint("/users/", user.UserID), value: user.Comment, hasSecret: login(user.Username)})
	}
	for _, robot := range c.console.HarborList("/robots") {
		items = append(items, item{name: strings.TrimPrefix(robot.Name, "robot$"), id: fmt.Sprint("/robots/", robot.ID), value: robot.Description, hasSecret: login(robot.Name)})
	}
	return items
}
