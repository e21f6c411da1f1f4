package aws

import "github.com/terrakind/terrakind/config"

var sns = []config.Resource{
	{
		Name:            "aws_sns_topic",
		ExternalName:    namedInARN("sns", ""),
		Connection:      map[string]string{"arn": "arn"},
		ExampleVariants: map[string]string{"uploads": "policy: " + granting("s3", "sns:Publish", "arn:aws:sns:*:*:uploads")},
	},
	{Name: "aws_sns_topic_policy", Example: "policy: " + requiringTLS("sns:Publish", "*")},
	{Name: "aws_sns_topic_subscription", Example: "protocol: sqs"},
}
