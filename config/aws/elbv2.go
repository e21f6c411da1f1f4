package aws

import "github.com/terrakind/terrakind/config"

var elbv2 = []config.Resource{
	{
		Name:            "aws_lb",
		Example:         "{internal: true, subnetRefs: " + twoSubnets + "}",
		ExampleVariants: map[string]string{"network": "loadBalancerType: network"},
	},
	{
		Name:            "aws_lb_listener",
		Example:         "{protocol: HTTP, port: 80, defaultAction: [{type: forward, targetGroupArnRef: {name: example}}]}",
		ExampleVariants: map[string]string{"https": "{protocol: HTTPS, port: 443, certificateArnRef: {name: example}}"},
	},
	{
		Name:         "aws_lb_listener_certificate",
		ExternalName: builtFrom("{{ .parameters.listener_arn }}_{{ .parameters.certificate_arn }}"),
		Example:      "{listenerArnRef: {name: https}, certificateArnRef: {name: second}}",
	},
	{Name: "aws_lb_listener_rule", Example: "{priority: 10, condition: [{pathPattern: {values: [/api/*]}}], action: [{type: forward, targetGroupArnRef: {name: example}}]}"},
	{Name: "aws_lb_target_group", Example: "{vpcIdRef: {name: example}, targetType: ip, protocol: HTTP, port: 8080}"},
	{
		// Registering a target again succeeds, so the ID has to be known beforehand.
		Name: "aws_lb_target_group_attachment",
		ExternalName: templated("", "^arn:.*,", "{{ .parameters.target_group_arn }},{{ .parameters.target_id }}"+
			"{{ if or .parameters.port .parameters.availability_zone }},{{ with .parameters.port }}{{ . }}{{ end }}{{ end }}"+
			"{{ with .parameters.availability_zone }},{{ . }}{{ end }}"),
		Example: "{targetId: 10.0.1.10, port: 8080}",
	},
}
