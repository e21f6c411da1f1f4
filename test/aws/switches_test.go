package aws_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox"
)

// The real SDK must take each switch's answer for what AWS means by it.
func TestThrottlingLagAndNormalisedPoliciesPass(t *testing.T) {
	e, aws := setUp(t)
	switches := map[string]*sandbox.Switch{
		"EC2":     e.Cloud.Throttle("^CreateVpc$", 1),
		"query":   e.Cloud.Throttle("^GetTopicAttributes$", 1),
		"JSON":    e.Cloud.Throttle("^CreateLogGroup$", 1),
		"S3":      e.Cloud.Throttle("^PUT /switched$", 1),
		"lag":     e.Cloud.Lag("^CreateVpc$", "^DescribeVpcs$", 2),
		"lost":    e.Cloud.LoseAnswer("^CreateTopic$", 1),
		"version": e.Cloud.AddPolicyVersions("^SetTopicAttributes$"),
	}
	e.StartProvider()
	all := e.Apply(`
{apiVersion: ec2.aws.terrakind.io/v1beta1, kind: VPC, metadata: {name: switched}, spec: {forProvider: {region: us-west-2, cidrBlock: 10.0.0.0/16}}}
---
{apiVersion: s3.aws.terrakind.io/v1beta1, kind: Bucket, metadata: {name: switched}, spec: {forProvider: {region: us-west-2}}}
---
{apiVersion: cloudwatchlogs.aws.terrakind.io/v1beta1, kind: Group, metadata: {name: switched}, spec: {forProvider: {region: us-west-2}}}
---
{apiVersion: sns.aws.terrakind.io/v1beta1, kind: Topic, metadata: {name: switched}, spec: {forProvider: {region: us-west-2}}}`).WaitReady()
	for _, o := range all {
		if warnings := o.Warnings(); len(warnings) > 0 {
			t.Errorf("%s: %q", o, warnings)
		}
	}
	equal(t, "the VPCs", aws.call("ec2:DescribeVpcs", "Filter.1.Name=cidr", "Filter.1.Value.1=10.0.0.0/16").text("vpcId"), id(all[0]))

	topic := "TopicArn=" + arn(all.Kind("Topic"))
	aws.recorded().call("sns:SetTopicAttributes", topic, "AttributeName=Policy", `AttributeValue={"Statement":[]}`)
	contains(t, "the policy", aws.call("sns:GetTopicAttributes", topic).text("entry/value"), "2008-10-17")
	for name, s := range switches {
		if s.Hits() == 0 {
			t.Errorf("the switch %s changed no call", name)
		}
	}
}

func TestTheEmulatorKeepsADatabaseAsRDSDoes(t *testing.T) {
	_, aws := setUp(t)
	aws.call("rds:CreateDBInstance", "DBInstanceIdentifier=a", "Engine=postgres", "DBInstanceClass=db.t4g.micro", "DeletionProtection=true")
	refused := func(parameters, cause string) {
		t.Helper()
		if status, text := aws.send("rds", http.MethodPost, "/", "Action=DeleteDBInstance&DBInstanceIdentifier=a"+parameters); status != http.StatusBadRequest || !strings.Contains(text, cause) {
			t.Errorf("%q: got %d %s, want %q", parameters, status, text, cause)
		}
	}
	refused("&SkipFinalSnapshot=true", "disable deletion protection")
	aws.call("rds:ModifyDBInstance", "DBInstanceIdentifier=a", "DeletionProtection=false")
	refused("", "FinalDBSnapshotIdentifier is required")
	refused("&SkipFinalSnapshot=true&FinalDBSnapshotIdentifier=last", "cannot be specified")
	aws.call("rds:DeleteDBInstance", "DBInstanceIdentifier=a", "FinalDBSnapshotIdentifier=last")
	equal(t, "the snapshots", aws.call("rds:DescribeDBSnapshots", "SnapshotType=manual").text("DBSnapshotIdentifier"), "last")
}
