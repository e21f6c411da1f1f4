package aws_test

import (
	"fmt"
	"regexp"
	"testing"
)

func TestACreateNeverReturnsAStrangersResource(t *testing.T) {
	e, aws := setUp(t)
	e.StartProvider()
	vpc := aws.call("ec2:CreateVpc", "CidrBlock=10.0.0.0/16").text("vpc/vpcId")
	subnet := aws.call("ec2:CreateSubnet", "VpcId="+vpc, "CidrBlock=10.0.1.0/24").text("subnet/subnetId")
	balancer := aws.call("elasticloadbalancing:CreateLoadBalancer", "Name=web", "Subnets.member.1="+subnet).text("member/LoadBalancerArn")
	group := aws.call("elasticloadbalancing:CreateTargetGroup", "Name=web", "Protocol=HTTP", "Port=80", "VpcId="+vpc).text("member/TargetGroupArn")
	theirs := aws.call("elasticloadbalancing:CreateListener", "LoadBalancerArn="+balancer, "Protocol=HTTP", "Port=80",
		"DefaultActions.member.1.Type=forward", "DefaultActions.member.1.TargetGroupArn="+group).text("member/ListenerArn")

	const listener = `{apiVersion: elbv2.aws.terrakind.io/v1beta1, kind: LBListener, metadata: {name: port-%d},
  spec: {forProvider: {region: us-west-2, loadBalancerArn: %q, protocol: HTTP, port: %[1]d, defaultAction: [{type: forward, targetGroupArn: %[3]q}]}}}`
	same, other := e.Apply(fmt.Sprintf(listener, 80, balancer, group))[0], e.Apply(fmt.Sprintf(listener, 81, balancer, group))[0]
	grant := e.Apply(`
{apiVersion: kms.aws.terrakind.io/v1beta1, kind: Key, metadata: {name: data}, spec: {forProvider: {region: us-west-2}}}
---
{apiVersion: kms.aws.terrakind.io/v1beta1, kind: Grant, metadata: {name: data}, spec: {forProvider: {region: us-west-2,
  name: readers, keyIdRef: {name: data}, operations: [Decrypt], granteePrincipal: "arn:aws:iam::123456789012:role/reader"}}}`).Kind("Grant")

	contains(t, "the listener's condition", same.WaitCondition("Synced", "False", "NameTaken").Message, theirs)
	other.WaitReady()
	if n := e.Cloud.Count("CreateListener"); n != 1 {
		t.Errorf("CreateListener was called %d times", n)
	}
	if name := grant.WaitReady().Field("status.atProvider.name"); !regexp.MustCompile(`^readers-tk\w{8}$`).MatchString(name) {
		t.Errorf("the grant has the name %q, which another could have too", name)
	}
}
