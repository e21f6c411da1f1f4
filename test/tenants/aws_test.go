package tenants_test

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terrakind/terrakind/test/faults"
	"github.com/terrakind/terrakind/test/harness"
)

const (
	region   = "us-west-2"
	inRegion = "region: " + region + ", "
)

// TestAWS has the cases that need an ID which the cloud assigns, an SDK that repeats calls, or a create that accepts a name twice.
// They share an account, and two replicas with no leader, as during a rolling update.
func TestAWS(t *testing.T) {
	t.Parallel()
	host := wrap(t, harness.AWS(t))
	for range 2 {
		host.serveCluster(noPolls)
	}
	for name, run := range map[string]func(*tenant){
		"copy":                 copiedVPC,
		"same name":            topicsOfOneName,
		"slow create":          slowCreateUnderTwoReplicas,
		"repeated by the SDK":  repeatedBySDK,
		"repeat is refused":    repeatOfANamedCreateIsRefused,
		"stripped annotations": strippedAnnotations,
		"too large":            tooLargeForItsState,
		"own endpoint":         ownEndpointLocksNobodyOut,
		"secure string":        secureStringStaysAtHome,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(host.within(t).neighbour())
		})
	}
}

// within returns the tenant for the use of a subtest.
func (e *tenant) within(t *testing.T) *tenant {
	return &tenant{Env: e.Env, Proxy: e.Proxy, t: t, console: faults.NewConsole(t, e.Cloud)}
}

// vpc makes one that calls and listings tell by its block, 10.number.0.0/16.
func (e *tenant) vpc(name string, number int) *harness.Object {
	e.t.Helper()
	return e.apply("ec2/VPC", name, fmt.Sprintf(inRegion+"cidrBlock: 10.%d.0.0/16", number))
}

func createOf(number int) string { return fmt.Sprintf(`^CreateVpc .*CidrBlock=10\.%d\.`, number) }

func (e *tenant) vpcs(number int) (ids []string) {
	e.t.Helper()
	for _, vpc := range e.console.AWS("ec2", region, "Action=DescribeVpcs").All("vpcSet/item") {
		if vpc.Text("cidrBlock") == fmt.Sprintf("10.%d.0.0/16", number) {
			ids = append(ids, vpc.Text("vpcId"))
		}
	}
	return ids
}

func copiedVPC(e *tenant) {
	original := e.vpc("production", 1).WaitReady()
	// The second looks like an object whose create was cut off, and has the original's owner tag to search for.
	copies := harness.Objects{e.clone(original, "staging", externalName), e.clone(original, "test", externalName, "crossplane.io/external-create-succeeded")}.WaitReady()
	e.equal("VPCs", len(e.vpcs(1)), 3)
	same := e.clone(original, "same")
	refused(same, "AlreadyManaged")
	append(copies, same).Delete()
	e.equal("VPCs", e.vpcs(1), []string{original.ExternalName()})
}

func topicsOfOneName(e *tenant) {
	hold := e.Before("^CreateTopic ", faults.Hold)
	both := []*harness.Object{e.apply("sns/Topic", "a", inRegion+"name: events"), e.apply("sns/Topic", "b", inRegion+"name: events")}
	loser := e.awaitLoser(both)
	hold.Lift()
	both[1-loser].WaitReady()
	refused(reconcileAgain(both[loser]), "AlreadyManaged")
	both[loser].Delete()
	e.equal("writes to topics", e.writes("^(Create|Delete)Topic"), 1)
}

func slowCreateUnderTwoReplicas(e *tenant) {
	hold := e.Before(createOf(2), faults.Hold)
	vpc := e.vpc("slow", 2)
	e.struck(hold, 1)
	// A replica is taken for dead after 15 s of silence, and a person is asked 20 s after that.
	time.Sleep(38 * time.Second)
	e.equal("Synced", vpc.Condition("Synced").Reason, "ReconcileSuccess")
	hold.Lift()
	vpc.WaitReady()
	e.equal("VPCs", e.vpcs(2), []string{vpc.ExternalName()})
}

// loseOneAnswer lets the repeat through.
func (e *tenant) loseOneAnswer(pattern string) {
	var rule *faults.Rule
	rule = e.After(pattern, func(w http.ResponseWriter, r *http.Request, rest http.Handler) {
		rule.Lift()
		faults.Drop(w, r, rest)
	})
}

func repeatedBySDK(e *tenant) {
	e.loseOneAnswer(createOf(3))
	e.loseOneAnswer("^AllocateAddress ")
	vpc, address := e.vpc("repeated", 3), e.apply("ec2/EIP", "repeated", inRegion+"domain: vpc")
	message := refused(vpc, "DuplicateFound")
	twins := slices.DeleteFunc(e.vpcs(3), func(id string) bool { return id == vpc.ExternalName() })
	if len(twins) != 1 || !strings.Contains(message, twins[0]) {
		e.t.Fatalf("the other VPCs are %v, and the condition says: %s", twins, message)
	}
	e.console.AWS("ec2", region, "Action=DeleteVpc&VpcId="+twins[0])
	reconcileAgain(vpc).WaitReady()

	refused(address, "DuplicateFound")
	annotate(address, "terrakind.io/accept", hashIn(address.Condition("Synced").Message)).WaitReady()
	e.equal("addresses", len(e.console.AWS("ec2", region, "Action=DescribeAddresses").All("addressesSet/item")), 2)
}

// Nothing tells this user from one that a stranger made in the same second.
func repeatOfANamedCreateIsRefused(e *tenant) {
	e.loseOneAnswer("^CreateUser .*UserName=repeated")
	user := e.apply("iam/User", "repeated", "")
	refused(user, "a request that the SDK repeated")
	user.Delete()
	e.awaitWarning(user, "^ResourceLeftBehind")
	e.adopt("iam/User", "again", "repeated", "").WaitReady()
}

// The create's answer is one that the SDK does not repeat, and that proves nothing. The VPC shows only after a person has been asked.
func strippedAnnotations(e *tenant) {
	type request struct {
		*http.Request
		cloud http.Handler
	}
	delayed := make(chan request, 1)
	var create *faults.Rule
	create = e.Before(createOf(4), func(w http.ResponseWriter, r *http.Request, rest http.Handler) {
		create.Lift()
		delayed <- request{r, rest}
		faults.Answer(http.StatusOK, "<CreateVpcResponse><vpc></CreateVpcResponse>")(w, r, rest)
	})
	vpc := e.vpc("late", 4)
	refused(vpc, "CreateOutcomeUnknown")
	vpc.Patch("metadata: {annotations: null}")
	refused(reconcileAgain(vpc), "CreateOutcomeUnknown")
	e.equal("VPCs", e.vpcs(4), "[]")

	late := <-delayed
	faults.CarryOut(late.Request, late.cloud)
	reconcileAgain(vpc).WaitReady()
	id := vpc.ExternalName()
	vpc.Patch("metadata: {annotations: null}").WaitField("metadata.annotations["+externalName+"]", id)
	e.equal("VPCs", e.vpcs(4), []string{id})
}

func tooLargeForItsState(e *tenant) {
	e.apply("s3/Bucket", "large", inRegion).WaitReady()
	object := func(name string, size int) *harness.Object {
		noise := make([]byte, size/4*3)
		_, _ = rand.Read(noise) // It never fails.
		return e.apply("s3/Object", name, inRegion+"bucket: large, key: "+name+", contentBase64: "+base64.StdEncoding.EncodeToString(noise))
	}
	all := harness.Objects{object("fits", 900_000), object("too-large", 1_400_000)}
	all[0].WaitReady()
	refused(all[1], "TooLarge")
	all.Delete()
	e.equal("writes", []int{e.writes("^PUT /large/fits"), e.writes("/large/too-large")}, "[1 0]")
}

// The other tenant's server names the real account, as any server can.
func ownEndpointLocksNobodyOut(e *tenant) {
	e.console.AWS("iam", "us-east-1", "Action=CreateUser&UserName=unmanaged")
	other := e.neighbour()
	own := other.config("ProviderConfig", "own", e.Cloud, fmt.Sprintf("endpoint: {url: {type: Static, static: %q}}", e.Cloud.URL))
	other.adopt("iam/User", "first", "unmanaged", "", own).WaitReady()
	e.adopt("iam/User", "second", "unmanaged", "").WaitReady()

	e.apply("iam/User", "managed", "").WaitReady()
	refused(other.adopt("iam/User", "third", "managed", "", own), "AlreadyManaged")
}

func secureStringStaysAtHome(e *tenant) {
	const parameter = inRegion + "type: SecureString"
	other := e.neighbour()
	e.SetSecret("value", map[string]string{"value": "hunter2hunter2"})
	e.apply("ssm/Parameter", "token", parameter+", valueSecretRef: {name: value, key: value}").WaitReady()
	other.SetSecret("value", map[string]string{"value": "overwritten"})
	intruder := other.adopt("ssm/Parameter", "intruder", "token", parameter+", valueSecretRef: {name: value, key: value}", publishTo("intruder"))
	refused(intruder, "AlreadyManaged")
	e.equal("whether the intruder has the value", other.shows(intruder, "hunter2"), false)
	for observer, atHome := range map[*tenant]bool{e: true, other: false} {
		o := observer.adopt("ssm/Parameter", "observer", "token", parameter, "managementPolicies: [Observe]", publishTo("observer")).WaitReady()
		e.equal("whether an observer in "+observer.Namespace+" has the value", observer.shows(o, "hunter2"), atHome)
	}
	intruder.Delete()
	e.equal("writes to parameters", e.writes("(Put|Delete)Parameter"), 1)
}

// shows reports whether a text is in an object, or in the Secret of the same name.
func (e *tenant) shows(o *harness.Object, text string) bool {
	all := fmt.Sprint(o.Get())
	if secret := e.secret(e.Namespace, o.Name); secret != nil {
		all += fmt.Sprintf("%s", secret.Data)
	}
	return strings.Contains(all, text)
}

// hashIn returns the first hash that a message offers.
func hashIn(message string) string {
	return regexp.MustCompile(`terrakind.io/(?:accept|approve)=(\w+)`).FindStringSubmatch(message)[1]
}
