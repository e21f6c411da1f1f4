// Package aws lists the AWS resources that ship as kinds, a file per service.
package aws

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/config"
)

// Provider describes provider-aws.
func Provider() config.Provider {
	return config.Provider{
		Name:      "aws",
		RootGroup: "terrakind.io",
		Source:    "hashicorp/aws",
		Version:   "6.46.0",
		Snapshot:  snapshot,
		Released:  released,

		Rules: Rules(),
		Resources: slices.Concat(acm, apigateway, apigatewayv2, autoscaling, cloudfront, cloudwatch, cognito, dynamodb, ec2, vpc, gateways,
			ecr, ecs, efs, eks, elasticache, elbv2, eventbridge, iam, kafka, kinesis, kms, lambda, lookups, rds, route53, s3, secretsmanager,
			sfn, sns, sqs, ssm, wafv2),
		Example:  "region: us-west-2",
		Outputs:  []string{"tags_all"},
		Switches: []string{"apply_immediately"},
		DataSources: []string{
			"aws_caller_identity", "aws_customer_gateway", "aws_eip", "aws_eks_cluster", "aws_eks_cluster_auth", "aws_security_groups",
			"aws_sfn_activity", "aws_sfn_state_machine", "aws_subnets", "aws_vpc_peering_connections", "aws_vpcs", "aws_vpn_connection",
		},
		Existing: existing,

		Region: &config.Region{
			Argument: "region",
			ImportID: func(id, region string) string { return id + "@" + region },
		},
		OwnerTags:   "tags",
		MalformedID: regexp.MustCompile(`\.Malformed\b|MalformedException|is not a valid [a-zA-Z ]*ARN|arn: invalid prefix`),
		Metadata:    account,

		RisingVersions:  []string{"engine_version", "version"},
		DefaultDocument: regexp.MustCompile(`"__default_policy_ID"`),
	}
}

// account learns the parts of an ARN that no resource's arguments hold.
func account(ctx context.Context, read config.ReadFunc) (map[string]string, error) {
	caller, err := read(ctx, "aws_caller_identity", nil)
	if err != nil {
		return nil, fmt.Errorf("cannot learn the AWS account ID: %w", err)
	}
	partition, _, _ := strings.Cut(strings.TrimPrefix(text(caller, "arn"), "arn:"), ":")
	return map[string]string{"account_id": text(caller, "account_id"), "partition": partition}, nil
}

// text returns an object's string attribute, or "" if that is null.
func text(object cty.Value, name string) string {
	if value := object.GetAttr(name); !value.IsNull() {
		return value.AsString()
	}
	return ""
}
