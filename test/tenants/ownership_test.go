package tenants_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/faults"
	"github.com/terrakind/terrakind/test/harness"
)

func copyIsANewResource(e *tenant) {
	e.strangersLabel("taken")
	original := e.apply("HarborLabel", "original", "description: ours").WaitReady()
	// The second copy looks like an object whose create was cut off.
	copies := harness.Objects{e.clone(original, "copy", externalName), e.clone(original, "taken", externalName, "crossplane.io/external-create-succeeded")}
	copies[0].WaitReady()
	refused(copies[1], "NameTaken")
	e.equal("labels", e.inHarbor(labels), "[copy=ours original=ours taken=theirs]")
	copies.Delete()
	e.equal("labels", e.inHarbor(labels), "[original=ours taken=theirs]")
}

func secondObjectIsRefused(e *tenant) {
	owner := e.apply("HarborLabel", "owner", "description: first").WaitReady()
	id := owner.Field("status.atProvider.id")
	copied := e.clone(owner, "copied")
	byID := e.adopt("HarborLabel", "by-id", id, "name: owner, description: second", e.config("ProviderConfig", "other", e.Cloud))
	heir := e.adopt("HarborLabel", "heir", "owner", "description: inherited")
	for _, o := range []*harness.Object{copied, byID, heir} {
		if message := refused(o, "AlreadyManaged"); !strings.Contains(message, `HarborLabel "owner"`) {
			e.t.Errorf("%s does not name the owner: %s", o, message)
		}
	}
	harness.Objects{copied, byID}.Delete()
	e.equal("writes", e.writes(""), 1)

	owner.Patch("spec: {" + noDelete + "}").Delete()
	heir.WaitReady()
	e.equal("the heir's ID", heir.Field("status.atProvider.id"), id)
	e.equal("labels", e.inHarbor(labels), "[owner=inherited]")
	heir.Delete()
	e.equal("labels", e.inHarbor(labels), "[]")
}

// The owner's record still lists the claim while it is paused, so it would go on managing if another took that.
func observerLetsGoOnceReconciled(e *tenant) {
	owner := e.apply("HarborLabel", "owner", "description: first").WaitReady()
	annotate(owner, "crossplane.io/paused", "true").WaitCondition("Synced", "False", "ReconcilePaused")
	owner.Patch("spec: {managementPolicies: [Observe]}")
	heir := e.adopt("HarborLabel", "heir", "owner", "description: inherited")
	refused(heir, "AlreadyManaged")
	annotate(owner, "crossplane.io/paused", "false").WaitReady()
	reconcileAgain(heir).WaitReady()
	refused(owner.Patch(`spec: {managementPolicies: ["*"]}`), "AlreadyManaged")
	e.equal("labels", e.inHarbor(labels), "[owner=inherited]")
}

// awaitLoser returns the index of the object that is refused.
func (e *tenant) awaitLoser(both []*harness.Object) (loser int) {
	e.becomes("a refusal", func() any {
		loser = slices.IndexFunc(both, func(o *harness.Object) bool { return o.Condition("Synced").Reason == "AlreadyManaged" })
		return loser >= 0
	}, true)
	return loser
}

func sameNameAtOnce(e *tenant) {
	hold := e.Before("^POST .*/labels", faults.Hold)
	both := []*harness.Object{e.apply("HarborLabel", "a", "name: shared"), e.neighbour().apply("HarborLabel", "b", "name: shared")}
	loser := e.awaitLoser(both)
	hold.Lift()
	both[1-loser].WaitReady()
	refused(reconcileAgain(both[loser]), "AlreadyManaged")
	both[loser].Delete()
	e.equal("writes", e.writes(""), 1)
}

func otherNamespaceIsRefused(e *tenant) {
	other := e.neighbour()
	shared := e.config("ClusterProviderConfig", e.Namespace, e.Cloud)
	owner := e.apply("HarborRobotAccount", "deployer", robot, shared, publishTo("login")).WaitReady()
	intruder := other.clone(owner, "deployer")
	if message := refused(intruder, "AlreadyManaged"); strings.Contains(message, e.Namespace) {
		e.t.Errorf("another tenant learns the owner's namespace: %s", message)
	}
	// The status is a tenant's to write too.
	status := client.RawPatch(types.MergePatchType, []byte(`{"status": `+owner.Field("status")+"}"))
	harness.Check(e.t, e.Kube.Status().Patch(e.t.Context(), intruder.Get(), status))
	refused(reconcileAgain(intruder), "AlreadyManaged")
	e.equal("whether the intruder has a Secret", e.secret(other.Namespace, "login") != nil, false)
	e.equal("the ID in the intruder's status", intruder.Field("status.atProvider.id"), "")

	owner.Patch("spec: {" + noDelete + "}").Delete()
	refused(reconcileAgain(intruder), "create it again")
	intruder.Delete()
	e.equal("writes", e.writes(""), 1)
	other.adopt("HarborRobotAccount", "anew", "deployer", robot).WaitReady()
	e.equal("robots", e.inHarbor("/robots"), "[robot$deployer]")
}

func strangerAfterDelete(e *tenant) {
	project := e.apply("HarborProject", "shop", "public: true").WaitReady()
	annotate(project, "crossplane.io/paused", "true").WaitCondition("Synced", "False", "ReconcilePaused")
	e.console.Harbor(http.MethodDelete, project.Field("status.atProvider.id"), "")
	e.console.Harbor(http.MethodPost, "/projects", `{"project_name": "shop"}`)
	writes := e.writes("")
	refused(annotate(project, "crossplane.io/paused", "false"), "NameTaken")
	project.Delete()
	e.equal("writes", e.writes(""), writes)
	e.equal("projects", e.inHarbor("/projects"), "[library shop]")
}

func strangerAfterRefusal(e *tenant) {
	denied := faults.Refuse("harbor", http.StatusUnauthorized, "UNAUTHORIZED")
	outage := make(chan *faults.Rule, 1)
	var create *faults.Rule
	create = e.Before("^POST .*/labels", func(w http.ResponseWriter, r *http.Request, rest http.Handler) {
		outage <- e.Before("", denied)
		create.Lift()
		denied(w, r, rest)
	})
	label := e.apply("HarborLabel", "release", "description: ours")
	refused(label, "401")
	e.strangersLabel("release")
	(<-outage).Lift()
	refused(reconcileAgain(label), "NameTaken")
	label.Delete()
	e.equal("labels", e.inHarbor(labels), "[release=theirs]")
}

func allowedNamespaces(e *tenant) {
	other := e.neighbour()
	allow := func(names string) string {
		return e.config("ClusterProviderConfig", e.Namespace, e.Cloud, "allowedNamespaces: {names: ["+names+"]}")
	}
	shared := allow("elsewhere, " + e.Namespace)
	e.apply("HarborLabel", "inside", "", shared).WaitReady()
	outside := other.apply("HarborLabel", "outside", "", shared)
	refused(outside, "spec.allowedNamespaces.names")
	e.equal("labels", e.inHarbor(labels), "[inside]")
	allow(`"testoneprovider-allowed-*"`)
	outside.WaitReady()
}

// Records from before there were claims are today's without them.
func TestOlderObjectKeepsWhatTwoSharedBeforeAnUpgrade(t *testing.T) {
	t.Parallel()
	e := newTenant(t)
	provider := e.StartProvider()
	older := e.apply("HarborLabel", "older", "name: shared, description: older").WaitReady()
	time.Sleep(time.Second) // An object's age is in whole seconds.
	provider.Stop()
	// The names are such that the younger is reconciled first.
	younger := e.clone(older, "a-younger").Patch("spec: {forProvider: {description: younger}}")
	state := e.state(sandbox.SystemNamespace, older.Get().GetUID())
	var record map[string]json.RawMessage
	harness.Check(t, json.Unmarshal(state.Data["record.json"], &record))
	delete(record, "claims")
	data, err := json.Marshal(record)
	harness.Check(t, err)
	state.Labels, state.Data["record.json"] = nil, data
	harness.Check(t, e.Kube.Update(t.Context(), state))
	state.Name, state.ResourceVersion = "terrakind-state-"+string(younger.Get().GetUID()), ""
	state.Annotations["terrakind.io/owner"] = strings.Replace(state.Annotations["terrakind.io/owner"], "/older", "/a-younger", 1)
	harness.Check(t, e.Kube.Create(t.Context(), state))
	for _, claim := range e.claims() {
		harness.Check(t, e.Kube.Delete(t.Context(), &claim))
	}

	provider.Start()
	refused(younger, "AlreadyManaged")
	reconcileAgain(older).WaitReady()
	younger.Delete()
	e.equal("labels", e.inHarbor(labels), "[shared=older]")
	e.equal("writes", e.writes(""), 1)
}

func TestStateMovesOnlyWhenTheOperatorSaysSo(t *testing.T) {
	t.Parallel()
	e := newTenant(t)
	provider := e.StartProvider()
	account := e.apply("HarborRobotAccount", "deployer", robot, publishTo("login")).WaitReady()
	uid, password := account.Get().GetUID(), e.Secret("login", "password")["password"]

	home := harness.New(t).Namespace
	provider.Flags = append(provider.Flags, "--namespace="+home)
	provider.Restart()
	refused(account, "--move-state-from="+sandbox.SystemNamespace)
	e.equal("whether the new namespace has a state", e.state(home, uid) != nil, false)

	e.Object("v1", "Secret", "login").Delete()
	provider.Flags = append(provider.Flags, "--move-state-from="+sandbox.SystemNamespace)
	provider.Restart()
	account.WaitReady()
	e.equal("the password", e.Secret("login", "password")["password"], password)
	e.equal("states in the old namespace", len(e.states()), 0)
	refused(e.clone(account, "second"), "AlreadyManaged")
	e.equal("writes", e.writes(""), 1)
}
