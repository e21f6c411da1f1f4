package aws_test

import (
	"fmt"
	"testing"
)

func TestAFailedNATGatewayIsNotReady(t *testing.T) {
	e, aws := setUp(t)
	vpc := aws.call("ec2:CreateVpc", "CidrBlock=10.0.0.0/16").text("vpcId")
	subnet := aws.call("ec2:CreateSubnet", "VpcId="+vpc, "CidrBlock=10.0.0.0/24").text("subnetId")
	e.Cloud.FailNATGateways(1)
	e.StartProvider()
	gateway := e.Apply(fmt.Sprintf(`
apiVersion: ec2.aws.terrakind.io/v1beta1
kind: NATGateway
metadata: {name: egress}
spec:
  forProvider: {region: us-west-2, subnetId: %s, allocationId: %s}`, subnet, aws.call("ec2:AllocateAddress", "Domain=vpc").text("allocationId")))[0]
	gateway.WaitCondition("Ready", "False", "has no Internet gateway attached")
	e.AwaitPolls(2)
	equal(t, "Ready", string(gateway.Condition("Ready").Status), "False")
	equal(t, "the gateways", aws.call("ec2:DescribeNatGateways").text("natGatewaySet/item/state"), "failed")
}
