package data_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/test/harness"
)

// The provider's create of these kinds empties what it finds. It is not run in parallel, since it shares the bundle's role.
func TestAVPCsDefaultsKeepWhatOthersPutThere(t *testing.T) {
	e := harness.AWS(t)
	provider := e.StartProvider()
	provider.Env = append(provider.Env, activate(t, e, "defaultsecuritygroups.ec2", "defaultroutetables.ec2"))
	provider.Restart()
	apply := func(kind, name, arguments string) *harness.Object {
		return e.Apply(fmt.Sprintf("{apiVersion: ec2.aws.terrakind.io/v1beta1, kind: %s, metadata: {name: %s}, spec: {forProvider: {region: us-west-2, %s}}}", kind, name, arguments))[0]
	}
	wantIn := func(o *harness.Object, field, text string) {
		t.Helper()
		if got := o.Field("status.atProvider." + field); !strings.Contains(got, text) {
			t.Errorf("%s has no %s in its %s: %s", o, text, field, got)
		}
	}
	vpc := apply("VPC", "main", "cidrBlock: 10.0.0.0/16").WaitReady()
	table := vpc.Field("status.atProvider.defaultRouteTableId")
	harness.Objects{
		apply("SecurityGroupRule", "theirs", "type: ingress, protocol: tcp, fromPort: 22, toPort: 22, cidrBlocks: [192.0.2.0/24], securityGroupId: "+vpc.Field("status.atProvider.defaultSecurityGroupId")),
		apply("InternetGateway", "out", "vpcIdRef: {name: main}"),
		apply("Route", "theirs", "destinationCidrBlock: 0.0.0.0/0, gatewayIdRef: {name: out}, routeTableId: "+table),
	}.WaitReady()

	wantIn(apply("DefaultRouteTable", "main", "tags: {team: a}, defaultRouteTableId: "+table).WaitReady(), "route", "0.0.0.0/0")
	group := apply("DefaultSecurityGroup", "main", "ingress: [], vpcId: "+vpc.ExternalName())
	group.WaitCondition("Synced", "False", "NameTaken")
	if n := e.Cloud.Count("DeleteRoute") + e.Cloud.Count("RevokeSecurityGroupIngress") + e.Cloud.Count("RevokeSecurityGroupEgress"); n > 0 {
		t.Errorf("%d rules or routes were removed", n)
	}

	t.Log("what AWS put there by itself may go")
	group.Patch("spec: {forProvider: {ingress: null, egress: []}}").WaitReady().WaitField("status.atProvider.egress", "")
	wantIn(group, "ingress", "192.0.2.0/24")
}
