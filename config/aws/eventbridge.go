package aws

import "github.com/terrakind/terrakind/config"

// Rules and their targets are in cloudwatch.go.
var eventbridge = []config.Resource{
	{Name: "aws_cloudwatch_event_archive", ExternalName: namedBy("name")},
	{Name: "aws_cloudwatch_event_bus", ExternalName: namedBy("name")},
	{
		Name:         "aws_scheduler_schedule",
		ExternalName: templated("name", "/", `{{ or .parameters.group_name "default" }}/{{ .external_name }}`),
		Example:      "{scheduleExpression: rate(1 hour), flexibleTimeWindow: {mode: 'OFF'}, target: {arnRef: {name: example, kind: Topic}}}",
	},
}
