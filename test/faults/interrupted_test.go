package faults_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terrakind/terrakind/internal/sandbox/fakeazure"
	"github.com/terrakind/terrakind/test/faults"
	"github.com/terrakind/terrakind/test/harness"
)

func TestSIGTERMSavesWhatAPluginHasCreated(t *testing.T) {
	e := onAWS(t, noPolls)
	waiter := e.Before("^DescribeVpcs ", faults.Hang)
	vpc := e.vpc("slow")
	e.struck(1, waiter)
	e.provider.Terminate()
	waiter.Lift()

	made := vpcs(e.console, region, "slow")
	if len(made) != 1 || !strings.Contains(e.state(vpc.Get().GetUID()), made[0]) {
		t.Fatalf("the state does not hold the one VPC of %v", made)
	}
	e.provider.Start()
	e.equal("the external name", vpc.WaitReady().ExternalName(), made[0])
	e.equal("creates", e.writes("CreateVpc"), 1)
}

func TestSIGTERMStopsALinkedProvider(t *testing.T) {
	e := onHarbor(t)
	label := e.apply("HarborLabel", "edited", "description: old").WaitReady()
	update, create := e.Before("^PUT .*/labels/", faults.Hang), e.Before("^PUT .*/sysadmin", faults.Hang)
	edit(label, "description: new")
	admin := e.apply("HarborUser", "boss", user("boss")+", admin: true")
	e.struck(1, update, create)
	e.provider.Terminate()
	lift(update, create)

	if state := e.state(admin.Get().GetUID()); !strings.Contains(state, `"/users/2"`) {
		t.Fatal("the state does not hold the user's ID")
	}
	e.provider.Start()
	label.WaitField("status.atProvider.description", "new")
	admin.WaitReady()
	e.equal("labels", e.inHarbor(labels), "[edited=new]")
	e.equal("the user is an administrator", e.console.HarborList("/users")[0].Admin, true)
	e.equal("creates", e.writes("^POST"), 2)
}

func TestSIGKILLAtEachStepOfANamedResource(t *testing.T) {
	e := onHarbor(t)
	edited, deleted := e.apply("HarborLabel", "edited", "description: old").WaitReady(), e.apply("HarborLabel", "deleted", "").WaitReady()
	steps := []*faults.Rule{
		e.Before(`^POST .*"unsent"`, faults.Hang),
		e.Before(`^POST .*"unrecorded"`, faults.Hang),
		e.After(`^POST .*"unanswered"`, faults.Hang),
		e.Before(`^PATCH .*/robots/`, faults.Hang),
		e.Before(`^GET .*/projects/\d`, faults.Hang),
		e.After(`^PUT .*/labels/`, faults.Hang),
		e.After(`^DELETE `, faults.Hang),
	}
	e.SetSecret("robot", map[string]string{"secret": "Chosen-secret-1"})
	created := harness.Objects{
		e.apply("HarborLabel", "unrecorded", ""),
		e.apply("HarborLabel", "unsent", ""),
		e.apply("HarborLabel", "unanswered", ""),
		e.apply("HarborRobotAccount", "halfway", robot+", secretSecretRef: {name: robot, key: secret}"),
		e.apply("HarborProject", "unread", ""),
	}
	edit(edited, "description: new")
	deleted.StartDelete()
	e.crashAt(steps...)
	// A kill just before the first write of the state leaves the same.
	e.loseState(created[0])

	e.provider.Start()
	deleted.WaitGone()
	append(created, edited).WaitReady()
	e.equal("labels", e.inHarbor(labels), "[edited=new unanswered unrecorded unsent]")
	e.equal("projects", e.inHarbor("/projects"), "[library unread]")
	e.awaitLogin("robot$halfway", "Chosen-secret-1")
	e.equal("creates, of which the two that never arrived were repeated", e.writes("^POST"), 9)
}

func TestCreateThatLandsAfterTheRestartIsFound(t *testing.T) {
	e := onHarbor(t)
	create := e.Before("^POST ", faults.Hang)
	label := e.apply("HarborLabel", "late", "")
	e.struck(1, create)
	time.Sleep(21 * time.Second) // Longer than a cloud is given to show a new resource.
	e.crashAt(create)

	land := sync.OnceFunc(func() { e.addLabel("late", "") })
	e.After("^GET .*/labels ", func(w http.ResponseWriter, r *http.Request, rest http.Handler) {
		land()
		rest.ServeHTTP(w, r)
	})
	e.provider.Start()
	label.WaitReady()
	e.equal("creates", e.writes("^POST"), 1)
}

func TestLostAnswerToACreateMakesNoSecond(t *testing.T) {
	e := onHarbor(t)
	e.After(`^POST .*"dropped"`, faults.Drop)
	e.After(`^POST .*"gateway"`, faults.Answer(http.StatusGatewayTimeout, "<html>"))
	harness.Objects{e.apply("HarborLabel", "dropped", ""), e.apply("HarborLabel", "gateway", "")}.WaitReady()
	e.equal("creates", e.writes("^POST"), 2)
}

func TestCloudAssignedIDIsFoundByItsTag(t *testing.T) {
	e := onAWS(t, noPolls)
	// Only the tag tells ours from this one.
	e.console.AWS("ec2", region, "Action=CreateVpc&CidrBlock=10.0.0.0/16")

	create := e.After("^CreateVpc ", faults.Hang)
	all := harness.Objects{e.vpc("plugin-died")}
	e.struck(1, create)
	create.Lift()
	e.provider.KillPlugins()
	all.WaitReady()

	steps := []*faults.Rule{e.After("^CreateVpc ", faults.Hang), e.Before("^CreateVpc .*=unsent", faults.Hang)}
	stateless, unsent := e.vpc("stateless"), e.vpc("unsent")
	all = append(all, e.vpc("unanswered"), stateless, unsent)
	e.struck(2, steps[0])
	e.crashAt(steps...)
	// For the unsent one, this is also what a kill just before the first write of the state leaves.
	e.loseState(stateless, unsent)
	e.provider.Start()

	// That the search finds nothing is no proof, so a person must say that nothing was made.
	unsent.WaitCondition("Synced", "False", "CreateOutcomeUnknown")
	annotate(unsent, pending, "null")
	for _, vpc := range all.WaitReady() {
		e.equal("the VPCs named "+vpc.Name, vpcs(e.console, region, vpc.Name), []string{vpc.ExternalName()})
	}
}

// The AWS SDK repeats the request, and EC2 refuses the repeat because the name is taken.
func TestCreateRefusedAsARepeatIsFoundByItsTag(t *testing.T) {
	e := onAWS(t, noPolls)
	var lose *faults.Rule
	lose = e.After("^CreateSecurityGroup ", func(w http.ResponseWriter, r *http.Request, rest http.Handler) {
		lose.Lift()
		faults.Drop(w, r, rest)
	})
	group := e.apply("ec2/SecurityGroup", "group", "region: "+region).WaitReady()
	e.equal("the ID", group.ExternalName(), e.console.AWS("ec2", region, "Action=DescribeSecurityGroups&GroupName.1=group").Text("securityGroupInfo/item/groupId"))
	e.equal("requests", e.writes("CreateSecurityGroup"), 2)
}

func TestKindThatCannotBeSearchedStopsForAPerson(t *testing.T) {
	e := onAzure(t, noPolls)
	const subscription = "/subscriptions/" + fakeazure.SubscriptionID
	assign := func(name string, principal int) *harness.Object {
		return e.apply("authorization/RoleAssignment", name,
			fmt.Sprintf("scope: %s, roleDefinitionName: Reader, principalId: 00000000-0000-0000-0000-00000000000%d", subscription, principal))
	}
	assignments := func() []faults.AzureItem {
		return e.console.AzureList(subscription + "/providers/Microsoft.Authorization/roleAssignments")
	}
	steps := []*faults.Rule{
		e.After("^PUT .*/roleAssignments/.*000000000001", faults.Hang),
		e.Before("^PUT .*/roleAssignments/.*000000000002", faults.Hang),
		e.After("^PUT .*/named ", faults.Hang),
	}
	made, unsent, named := assign("made", 1), assign("unsent", 2), e.apply("ResourceGroup", "named", "location: westus2")
	e.struck(1, steps...)
	lift(steps...)
	e.provider.KillPlugins()

	named.WaitReady()
	for _, o := range []*harness.Object{made, unsent} {
		o.WaitCondition("Synced", "False", "CreateOutcomeUnknown")
		o.WaitCondition("Synced", "False", "remove the annotation "+pending)
	}
	e.equal("creates", e.writes("^PUT"), 3)

	id := assignments()[0].ID
	annotate(made, "crossplane.io/external-name", id)
	annotate(unsent, pending, "null")
	e.equal("the ID", idOf(made.WaitReady()), id)
	e.becomes("the number of assignments", func() any { return len(assignments()) }, 2)
}

func TestCreateThatFailsHalfway(t *testing.T) {
	e := onHarbor(t)
	second := e.Before("^PUT .*/sysadmin", e.refuse(http.StatusBadRequest, "NOT_TODAY"))
	finished, deleted := e.apply("HarborUser", "finished", user("finished")+", admin: true"), e.apply("HarborUser", "deleted", user("deleted")+", admin: true")
	for _, o := range []*harness.Object{finished, deleted} {
		o.WaitCondition("Synced", "False", "NOT_TODAY")
		o.WaitField("metadata.annotations[crossplane.io/external-name]", o.Name)
		e.equal("Ready", o.Condition("Ready").Status, "False")
	}
	deleted.Delete()
	second.Lift()
	finished.WaitReady()
	e.equal("users", e.inHarbor("/users"), "[finished]")
	e.equal("the user is an administrator", e.console.HarborList("/users")[0].Admin, true)

	// Here only the last read fails, so nothing is left to do.
	read := e.Before(`^GET .*/labels/\d`, e.refuse(http.StatusServiceUnavailable, "BUSY"))
	label := e.apply("HarborLabel", "complete", "")
	label.WaitCondition("LastAsyncOperation", "False", "BUSY")
	read.Lift()
	e.equal("LastAsyncOperation", label.WaitReady().Condition("LastAsyncOperation").Status, "True")
	e.equal("creates", e.writes("^POST"), 3)
}

func TestDeleteDuringACreateLeavesNothing(t *testing.T) {
	e := onHarbor(t)
	create := e.Before("^POST ", faults.Hold)
	label := e.apply("HarborLabel", "running", "")
	uid := label.Get().GetUID()
	e.struck(1, create)
	label.StartDelete()
	label.WaitCondition("Ready", "False", "Deleting")
	create.Lift()
	label.WaitGone()
	e.becomes("the state", func() any { return e.state(uid) }, "")

	create = e.After("^POST ", faults.Hang)
	label = e.apply("HarborLabel", "killed", "")
	e.crashAt(create)
	label.StartDelete()
	e.provider.Start()
	label.WaitGone()
	e.equal("labels", e.inHarbor(labels), "[]")
	e.equal("deletes", e.writes("^DELETE"), 2)
}
