package aws

import "github.com/terrakind/terrakind/config"

// lookups find the network that another team or tool has made.
var lookups = []config.Resource{
	{Name: "data.aws_availability_zones", Group: "ec2", Example: "state: available"},
	{Name: "data.aws_route53_zone", Columns: []config.Column{{Name: "ZONE", Path: "id"}}, Example: "zoneIdRef: {name: example}"},
	{Name: "data.aws_security_group", Columns: []config.Column{{Name: "GROUP", Path: "id"}}, Example: "{name: default, vpcIdRef: {name: example}}"},
	{Name: "data.aws_subnet", Columns: []config.Column{{Name: "SUBNET", Path: "id"}}, Example: "{defaultForAz: true, availabilityZone: us-west-2a}"},
	{Name: "data.aws_subnets", Example: "filter: [{name: default-for-az, values: ['true']}]"},
}
