package aws

import (
	ujconfig "github.com/crossplane/upjet/v2/pkg/config"

	"github.com/terrakind/terrakind/config"
)

var ec2 = []config.Resource{
	{
		Name:    "data.aws_ami",
		Columns: []config.Column{{Name: "IMAGE", Path: "id"}},
		Example: "{mostRecent: true, owners: ['137112412989'], filter: [{name: name, values: [al2023-ami-2023.*-x86_64]}]}",
	},
	{Name: "aws_ebs_snapshot"},
	{Name: "aws_ebs_volume", Example: "{availabilityZone: us-west-2a, size: 10}"},
	{Name: "aws_eip", Example: "domain: vpc", ExampleVariants: map[string]string{"nat": "{}"}},
	{Name: "aws_eip_association", Example: "{allocationIdRef: {name: example}, networkInterfaceIdRef: {name: example}}"},
	{
		Name:    "aws_instance",
		Columns: []config.Column{{Name: "TYPE", Path: "instance_type"}, {Name: "STATE", Path: "instance_state"}},
		Example: "{amiRef: {name: example, kind: AMILookup}, instanceType: t3.micro, subnetIdRef: {name: example}}",
	},
	{Name: "aws_key_pair", ExternalName: namedBy("key_name"), Example: "publicKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIMdlr694zXgDaVNd4g/PycuUsFeDyQWOcJqWWi6X2gCn"},
	{Name: "aws_launch_template", Example: "{imageIdRef: {name: example, kind: AMILookup}, instanceType: t3.micro}"},
	{
		Name:         "aws_volume_attachment",
		ExternalName: builtFrom("{{ .parameters.device_name }}:{{ .parameters.volume_id }}:{{ .parameters.instance_id }}"),
		Example:      "deviceName: /dev/sdf",
	},
}

var vpc = []config.Resource{
	{Name: "data.aws_vpc", Columns: []config.Column{{Name: "VPC", Path: "id"}}, Example: "default: true"},
	{Name: "aws_ec2_managed_prefix_list", Example: "{addressFamily: IPv4, maxEntries: 5, entry: [{cidr: 192.0.2.0/24}]}"},
	{Name: "aws_egress_only_internet_gateway"},
	{Name: "aws_flow_log", Example: "{vpcIdRef: {name: example}, trafficType: REJECT, logDestinationRef: {name: example}, iamRoleArnRef: {name: example}}"},
	{Name: "aws_internet_gateway", Example: "vpcIdRef: {name: example}"},
	{Name: "aws_nat_gateway", Example: "{allocationIdRef: {name: nat}, subnetIdRef: {name: example}}"},
	{Name: "aws_network_acl"},
	{
		Name:         "aws_network_acl_rule",
		ExternalName: builtFrom("{{ .parameters.network_acl_id }}:{{ .parameters.rule_number }}:{{ .parameters.protocol }}:{{ or .parameters.egress false }}"),
		Example:      "{ruleNumber: 100, ruleAction: allow, protocol: tcp, cidrBlock: 10.0.0.0/16, fromPort: 443, toPort: 443}",
	},
	{Name: "aws_network_interface"},
	{
		Name: "aws_route",
		ExternalName: builtFrom("{{ .parameters.route_table_id }}_" +
			"{{ or .parameters.destination_cidr_block .parameters.destination_ipv6_cidr_block .parameters.destination_prefix_list_id }}"),
		Example: "{destinationCidrBlock: 0.0.0.0/0, gatewayIdRef: {name: example}}",
	},
	{Name: "aws_route_table"},
	{
		Name:         "aws_route_table_association",
		ExternalName: builtFrom("{{ or .parameters.subnet_id .parameters.gateway_id }}/{{ .parameters.route_table_id }}"),
		Example:      "subnetIdRef: {name: example}",
	},
	{Name: "aws_security_group", Example: "vpcIdRef: {name: example}"},
	{
		Name: "aws_security_group_rule",
		ExternalName: templated("", "^sg-.*_", "{{ .parameters.security_group_id }}_{{ .parameters.type }}_{{ ToLower .parameters.protocol }}"+
			"_{{ .parameters.from_port }}_{{ .parameters.to_port }}{{ range .parameters.cidr_blocks }}_{{ . }}{{ end }}"+
			"{{ range .parameters.ipv6_cidr_blocks }}_{{ . }}{{ end }}{{ range .parameters.prefix_list_ids }}_{{ . }}{{ end }}"+
			"{{ if .parameters.self }}_self{{ else if .parameters.source_security_group_id }}_{{ .parameters.source_security_group_id }}{{ end }}"),
		Example: "{type: ingress, protocol: tcp, fromPort: 80, toPort: 80, cidrBlocks: [10.0.0.0/16]}",
	},
	{
		Name:            "aws_subnet",
		Example:         "{cidrBlock: 10.0.1.0/24, availabilityZone: us-west-2a}",
		ExampleVariants: map[string]string{"second": "{cidrBlock: 10.0.2.0/24, availabilityZone: us-west-2b}"},
	},
	{Name: "aws_vpc", Example: "cidrBlock: 10.0.0.0/16", ExampleVariants: map[string]string{"peer": "cidrBlock: 10.1.0.0/16"}},
	{Name: "aws_vpc_dhcp_options", Example: "{domainName: example.internal, domainNameServers: [AmazonProvidedDNS]}"},
	{Name: "aws_vpc_dhcp_options_association", ExternalName: builtFrom("{{ .parameters.vpc_id }}"), Implicit: true},
	{Name: "aws_vpc_endpoint", Example: "serviceName: com.amazonaws.us-west-2.s3"},
	{Name: "aws_vpc_endpoint_service", Example: "networkLoadBalancerArnsRefs: [{name: network}]"},
	{Name: "aws_vpc_ipv4_cidr_block_association", Example: "cidrBlock: 10.2.0.0/16"},
	{Name: "aws_vpc_peering_connection", Example: "{peerVpcIdRef: {name: peer}, autoAccept: true}"},
	{Name: "aws_vpc_security_group_egress_rule", Example: "{ipProtocol: tcp, fromPort: 443, toPort: 443, cidrIpv4: 0.0.0.0/0}"},
	{Name: "aws_vpc_security_group_ingress_rule", Example: "{ipProtocol: tcp, fromPort: 443, toPort: 443, cidrIpv4: 10.0.0.0/16}"},
}

const transitTable = "{{ .parameters.transit_gateway_route_table_id }}_"

var gateways = []config.Resource{
	{Name: "aws_customer_gateway", Example: "{type: ipsec.1, bgpAsn: '65000', ipAddress: 192.0.2.1}"},
	{Name: "aws_ec2_transit_gateway", Example: "{defaultRouteTableAssociation: disable, defaultRouteTablePropagation: disable}"},
	{
		Name:         "aws_ec2_transit_gateway_route",
		ExternalName: builtFrom(transitTable + "{{ .parameters.destination_cidr_block }}"),
		Example:      "{destinationCidrBlock: 10.8.0.0/16, transitGatewayAttachmentIdRef: {name: example}}",
	},
	{Name: "aws_ec2_transit_gateway_route_table"},
	{Name: "aws_ec2_transit_gateway_route_table_association", ExternalName: builtFrom(transitTable + "{{ .parameters.transit_gateway_attachment_id }}")},
	{Name: "aws_ec2_transit_gateway_route_table_propagation", ExternalName: builtFrom(transitTable + "{{ .parameters.transit_gateway_attachment_id }}")},
	{Name: "aws_ec2_transit_gateway_vpc_attachment"},
	{
		Name:       "aws_vpn_connection",
		References: ujconfig.References{"type": {TerraformName: "aws_customer_gateway", Extractor: `ExtractParamPath("type",true)`}},
		Example:    "{type: ipsec.1, vpnGatewayIdRef: {name: example}}",
	},
	{Name: "aws_vpn_gateway", Example: "vpcIdRef: {name: example}"},
}
