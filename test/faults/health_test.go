package faults_test

import (
	"bytes"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/terrakind/terrakind/test/faults"
	"github.com/terrakind/terrakind/test/harness"
)

// awaitHealth waits for what kstatus, and so Flux, makes of an object, and for Argo CD's check to agree.
func (e *env) awaitHealth(o *harness.Object, want kstatus.Status) {
	e.t.Helper()
	inArgo := map[kstatus.Status]string{kstatus.CurrentStatus: "Healthy", kstatus.InProgressStatus: "Progressing", kstatus.FailedStatus: "Degraded"}
	e.becomes("the health of "+o.String(), func() any {
		now := o.Get()
		result, err := kstatus.Compute(now)
		harness.Check(e.t, err)
		return []string{result.Status.String(), argoHealth(e.t, now)}
	}, []string{want.String(), inArgo[want]})
}

// rewriting changes the cloud's answers.
func rewriting(pattern, replacement string) faults.Fault {
	return func(w http.ResponseWriter, r *http.Request, rest http.Handler) {
		answer := faults.CarryOut(r, rest)
		answer.Body = bytes.NewBuffer(regexp.MustCompile(pattern).ReplaceAll(answer.Body.Bytes(), []byte(replacement)))
		answer.Header().Del("Content-Length")
		faults.Replay(answer).ServeHTTP(w, r)
	}
}

func TestKstatusTellsEachStateApart(t *testing.T) {
	e := onHarbor(t)
	e.provider.Stop()
	label := e.apply("HarborLabel", "label", "projectIdRef: {name: shop}")
	e.awaitHealth(label, kstatus.InProgressStatus)
	e.provider.Start()
	label.WaitCondition("Synced", "False", "Waiting")
	e.awaitHealth(label, kstatus.InProgressStatus)

	create := e.Before("^POST .*/projects ", faults.Hold)
	project := e.apply("HarborProject", "shop", "")
	project.WaitCondition("AsyncOperation", "False", "Ongoing")
	e.awaitHealth(project, kstatus.InProgressStatus)
	create.Lift()
	e.awaitHealth(project.WaitReady(), kstatus.CurrentStatus)
	e.awaitHealth(label.WaitReady(), kstatus.CurrentStatus)

	update := e.Before("^PUT .*/labels/", faults.Hold)
	edit(label, "description: slow").WaitCondition("AsyncOperation", "False", "Ongoing")
	e.awaitHealth(label, kstatus.InProgressStatus)
	update.Lift()
	e.awaitHealth(label, kstatus.CurrentStatus)

	for reason, patch := range map[string]string{
		"ReplacementRequired": "{spec: {forProvider: {name: store}}}",
		"AwaitingApproval":    "{metadata: {annotations: {terrakind.io/approval: all}}, spec: {forProvider: {public: true}}}",
	} {
		project.Patch(patch).WaitCondition("Synced", "False", reason)
		e.awaitHealth(project, kstatus.FailedStatus)
		project.Patch("{metadata: {annotations: {terrakind.io/approval: null}}, spec: {forProvider: {name: null, public: null}}}")
		e.awaitHealth(project.WaitReady(), kstatus.CurrentStatus)
	}

	outage := e.Before("/labels", e.refuse(http.StatusServiceUnavailable, "BUSY"))
	label.WaitCondition("Synced", "False", "BUSY")
	e.awaitHealth(label, kstatus.InProgressStatus)
	outage.Lift()
	e.Before("^PUT .*/labels/", e.refuse(http.StatusBadRequest, "NEVER"))
	edit(label, "description: refused").WaitCondition("Synced", "False", "NEVER")
	e.awaitHealth(label, kstatus.FailedStatus)
}

func TestUpdateThatFailedIsOwedThoughTheReadShowsIt(t *testing.T) {
	e := onHarbor(t)
	label := e.apply("HarborLabel", "owed", "description: old").WaitReady()
	failure := e.After("^PUT ", e.refuse(http.StatusInternalServerError, "HALFWAY"))
	edit(label, "description: new").WaitCondition("Synced", "False", "UpdateFailed")
	reasons := e.watchSynced(label)
	e.equal("labels", e.inHarbor(labels), "[owed=new]")
	e.provider.Restart()
	e.struck(failure.Hits()+1, failure)
	label.WaitCondition("Synced", "False", "HALFWAY")
	e.awaitHealth(label, kstatus.FailedStatus)
	e.equal("the reasons of Synced", reasons(), "[UpdateFailed]")

	sent := e.writes("^PUT")
	failure.Lift()
	label.WaitReady()
	e.equal("it was sent again", e.writes("^PUT") > sent, true)
	e.AssertIdle()
}

func TestResourceWhoseReferenceIsMissingIsStillObserved(t *testing.T) {
	e := onHarbor(t)
	project := e.apply("HarborProject", "shop", "", "deletionPolicy: Orphan")
	label := e.apply("HarborLabel", "watched", "projectIdRef: {name: shop}, description: ours").WaitReady()
	project.Delete()
	e.equal("projects", e.inHarbor("/projects"), "[library shop]")
	label.WaitCondition("Synced", "False", "Waiting")
	e.equal("Ready", label.Condition("Ready").Status, "True")

	e.console.Harbor(http.MethodDelete, idOf(label), "")
	label.WaitCondition("Ready", "False", "")
	e.equal("creates", e.writes("^POST"), 2)
}

func TestWithdrawnApprovalDestroysNothing(t *testing.T) {
	e := onHarbor(t)
	project := e.apply("HarborProject", "shop", "").WaitReady()
	edit(project, "name: store").WaitCondition("Synced", "False", "ReplacementRequired")
	failure := e.Before("^DELETE ", e.refuse(http.StatusInternalServerError, "BOOM"))
	annotate(project, "terrakind.io/approve", fmt.Sprintf("%q", project.Field("status.plan.hash")))
	project.WaitCondition("Synced", "False", "BOOM")
	annotate(project, "terrakind.io/approve", "null").WaitCondition("Synced", "False", "ReplacementRequired")
	failure.Lift()
	e.provider.Restart()
	e.AwaitPolls(2)
	e.equal("projects", e.inHarbor("/projects"), "[library shop]")
}

func TestReplacementThatChangesNothingIsNotRepeated(t *testing.T) {
	e := onHarbor(t)
	e.Before(`^GET .*/projects/\d+ `, rewriting(`"name":"shop"`, `"name":"shop-as-harbor-has-it"`))
	project := e.Apply(`{apiVersion: harbor.terrakind.io/v1beta1, kind: HarborProject,
  metadata: {name: shop, annotations: {terrakind.io/replace: allow}}, spec: {forProvider: {name: shop}}}`)[0]
	project.WaitCondition("Synced", "False", "ReplacementIneffective")
	e.provider.Restart()
	e.AwaitPolls(2)
	e.equal("Synced", project.Condition("Synced").Reason, "ReplacementIneffective")
	e.equal("creates and deletes", []int{e.writes("^POST .*/projects$"), e.writes("^DELETE")}, "[2 1]")
}

// network makes a VPC with two subnets behind the provider's back.
func (e *env) network() (subnets [2]string) {
	vpc := e.console.AWS("ec2", region, "Action=CreateVpc&CidrBlock=10.0.0.0/16").Text("vpc/vpcId")
	for i := range subnets {
		subnets[i] = e.console.AWS("ec2", region, fmt.Sprintf("Action=CreateSubnet&VpcId=%s&CidrBlock=10.0.%d.0/24&AvailabilityZone=%s%c", vpc, i, region, 'a'+i)).Text("subnet/subnetId")
	}
	return subnets
}

func TestFailedAndRefusedCreatesOnAWS(t *testing.T) {
	e := onAWS(t, noPolls)
	subnets := e.network()

	// A refusal needs no search, however the resource is named.
	refusal := e.Before("^CreateVpc ", e.refuse(http.StatusBadRequest, "VpcLimitExceeded"))
	vpc := e.vpc("timed-out-waiting-for-authentication")
	e.struck(2, refusal)
	e.equal("reads between the refusals", e.Cloud.Count("DescribeVpcs"), 0)
	refusal.Lift()
	vpc.WaitReady()

	e.Cloud.FailNATGateways(1)
	address := e.console.AWS("ec2", region, "Action=AllocateAddress&Domain=vpc").Text("allocationId")
	gateway := e.apply("ec2/NATGateway", "nat", fmt.Sprintf("region: %s, subnetId: %s, allocationId: %s", region, subnets[0], address))

	// This refusal could be the answer to the SDK's own repeat, and listeners are listed only below their load balancer.
	balancer := e.console.AWS("elasticloadbalancing", region, "Action=CreateLoadBalancer&Version=2015-12-01&Name=web&Subnets.member.1="+subnets[0]+"&Subnets.member.2="+subnets[1]).
		Text("CreateLoadBalancerResult/LoadBalancers/member/LoadBalancerArn")
	e.Before("^CreateListener .*Port=81", e.refuse(http.StatusBadRequest, "DuplicateListener"))
	listen := func(name string) *harness.Object {
		return e.apply("elbv2/LBListener", name, fmt.Sprintf(
			"region: %s, loadBalancerArn: %q, protocol: HTTP, port: 81, defaultAction: [{type: fixed-response, fixedResponse: {contentType: text/plain, statusCode: '200'}}]", region, balancer))
	}
	fixed, dropped := listen("fixed"), listen("dropped")
	fixed.WaitCondition("Synced", "False", "DuplicateListener")
	dropped.WaitCondition("Synced", "False", "DuplicateListener")
	edit(fixed, "port: 80").WaitReady()
	dropped.Delete()

	gateway.WaitCondition("Ready", "False", "CreateFailed")
	e.provider.Restart()
	annotate(gateway, "crossplane.io/reconcile-requested-at", "again").WaitField("status.lastHandledReconcileAt", "again")
	if ready := gateway.Condition("Ready"); ready.Reason != "CreateFailed" || !strings.Contains(ready.Message, "failed") || !strings.Contains(ready.Message, "terrakind.io/accept=") {
		t.Fatalf("after a restart, Ready is %v", ready)
	}
	e.awaitHealth(gateway, kstatus.FailedStatus)
	e.equal("NAT gateways", e.writes("CreateNatGateway"), 1)
}

// The AWS provider leaves out of a list the keys that it cannot read, and says nothing of them.
func TestSearchThatMissesAnItemProvesNothing(t *testing.T) {
	e := onAWS(t, noPolls)
	create := e.After("^CreateKey ", faults.Hang)
	key := e.apply("kms/Key", "key", "region: "+region)
	e.struck(1, create)
	create.Lift()
	unreadable := e.Before("^DescribeKey ", faults.Answer(http.StatusBadRequest, `{"__type":"AccessDeniedException","message":"not yet"}`))
	e.provider.KillPlugins()
	key.WaitCondition("Synced", "False", "CreateOutcomeUnknown")
	unreadable.Lift()
	key.WaitReady()
	e.equal("creates", e.writes("CreateKey"), 1)
}
