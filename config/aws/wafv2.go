package aws

import "github.com/terrakind/terrakind/config"

const inWAFScope = "{{ .external_name }}/{{ .parameters.name }}/{{ .parameters.scope }}"

var wafv2 = []config.Resource{
	{Name: "aws_wafv2_ip_set", ExternalName: importedAs(inWAFScope), Example: "{name: example, scope: REGIONAL, ipAddressVersion: IPV4, addresses: [192.0.2.0/24]}"},
	{
		Name:         "aws_wafv2_web_acl",
		ExternalName: importedAs(inWAFScope),
		Example: `{name: example, scope: REGIONAL, defaultAction: {allow: {}},
			visibilityConfig: {metricName: example, cloudwatchMetricsEnabled: true, sampledRequestsEnabled: true},
			rule: [{name: common, priority: 1, overrideAction: {none: {}},
				statement: {managedRuleGroupStatement: {vendorName: AWS, name: AWSManagedRulesCommonRuleSet}},
				visibilityConfig: {metricName: common, cloudwatchMetricsEnabled: true, sampledRequestsEnabled: true}}]}`,
	},
	{
		// A create takes the resource from the web ACL that it has. The provider's read finds that one, whichever it is.
		Name:         "aws_wafv2_web_acl_association",
		ExternalName: builtFrom("{{ .parameters.web_acl_arn }},{{ .parameters.resource_arn }}"),
		// A replacement would leave the resource without a firewall for a while.
		Stateless: new(false),
	},
}
