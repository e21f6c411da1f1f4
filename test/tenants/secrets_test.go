package tenants_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/faults"
	"github.com/terrakind/terrakind/test/harness"
)

// outOfReach checks that the garbage collector has no reason to delete a Secret, which is quicker than to see that it does not.
func (e *tenant) outOfReach(name string) {
	e.t.Helper()
	if secret := e.secret(e.Namespace, name); secret == nil || len(secret.OwnerReferences) > 0 {
		e.t.Fatalf("Secret %s is gone or has an owner: %v", name, secret)
	}
}

func (e *tenant) admits(name, password string) {
	e.t.Helper()
	e.equal("whether "+name+" can log in", e.console.HarborAdmits(name, password), true)
}

func sharedGeneratedSecret(e *tenant) {
	users := harness.Objects{e.apply("HarborUser", "alice", user("alice", "passwords")), e.apply("HarborUser", "bob", user("bob", "passwords"))}.WaitReady()
	passwords := e.Secret("passwords", "alice", "bob")
	e.admits("alice", passwords["alice"])
	users[0].Delete()
	reconcileAgain(users[1]).WaitReady()
	e.outOfReach("passwords")
	e.equal("the passwords", e.Secret("passwords"), passwords)
	e.admits("bob", passwords["bob"])
}

func orphanKeepsItsSecrets(e *tenant) {
	person := e.apply("HarborUser", "alice", user("alice", "generated"), noDelete, publishTo("alice")).WaitReady()
	account := e.apply("HarborRobotAccount", "puller", robot, noDelete, publishTo("puller"), "writePullSecretToRef: {name: pull}").WaitReady()
	e.Secret("pull")
	person.Delete()
	// In the foreground, the garbage collector goes for the Secrets before the provider may let go.
	harness.Check(e.t, e.Kube.Delete(e.t.Context(), account.Get(), client.PropagationPolicy(metav1.DeletePropagationForeground)))
	account.WaitGone()
	for _, name := range []string{"generated", "alice", "puller"} {
		e.outOfReach(name)
	}
	e.admits("alice", e.Secret("alice", "password")["password"])
	password := e.Secret("puller", "password")["password"]
	e.admits("robot$puller", password)

	// Whoever takes the resource over finds the password there.
	e.adopt("HarborRobotAccount", "heir", "puller", robot, publishTo("puller"), "writePullSecretToRef: {name: again}").WaitReady()
	e.equal("whether the heir knows the password", strings.Contains(e.Secret("again")[corev1.DockerConfigJsonKey], password), true)
	e.admits("robot$puller", password)
}

func foreignSecretsStay(e *tenant) {
	theirs := map[string]string{"token": "theirs", "alice": ""}
	e.SetSecret("application", theirs)
	refused(e.apply("HarborUser", "alice", user("alice", "application")), "is empty")
	refused(e.apply("HarborRobotAccount", "a", robot, publishTo("application")), "is not overwritten")
	refused(e.apply("HarborRobotAccount", "b", robot, "writePullSecretToRef: {name: application}"), "is not overwritten")
	e.DeleteAll()
	e.outOfReach("application")
	e.equal("the application's Secret", e.Secret("application"), theirs)
}

func secretsKeepTheirBytes(e *tenant) {
	passwords := map[string]string{"composed": "Caf\u00e9-Passw0rd", "template": "Pa55-${x}-%{if}", "newline": "Pa55word\n", "markup": `Pa55<&>"word\`, "decomposed": "Cafe\u0301-Passw0rd"}
	e.SetSecret("passwords", passwords)
	for name, password := range passwords {
		person := e.apply("HarborUser", name, user(name, "passwords"), publishTo(name))
		if name == "decomposed" {
			refused(person, "NFC")
			continue
		}
		person.WaitReady()
		e.admits(name, password)
		e.equal("the published password", e.Secret(name, "password")["password"], password)
	}
	e.equal("creates", e.writes("^POST .*/users$"), len(passwords)-1)
}

// refuseStateUpdates returns once the API server does so for the namespace's objects.
func (e *tenant) refuseStateUpdates() (allow func()) {
	e.t.Helper()
	policy := e.Apply(fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [secrets]}]}
  validations:
    - expression: "!object.metadata.?annotations[?'terrakind.io/owner'].orValue('').contains(' %[1]s/')"
      message: no room
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: %[1]s}, spec: {policyName: %[1]s, validationActions: [Deny]}}`, e.Namespace))
	probe := e.Apply(fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: probe, annotations: {terrakind.io/owner: 'Probe %s/probe'}}}", e.Namespace))[0].Get()
	refuses := func() any { return e.Kube.Update(e.t.Context(), probe, client.DryRunAll) != nil }
	e.becomes("the refusal", refuses, true)
	return func() {
		policy.Delete()
		e.becomes("the refusal", refuses, false)
	}
}

func TestPasswordSurvivesAKillOrIsReportedLost(t *testing.T) {
	t.Parallel()
	e := newTenant(t)
	provider := e.StartProvider()
	// An earlier robot of the same name has left its Secret, whose password is not the next one's.
	earlier := e.apply("HarborRobotAccount", "unanswered", robot, noDelete, publishTo("unanswered")).WaitReady()
	id := earlier.Field("status.atProvider.id")
	earlier.Delete()
	e.console.Harbor(http.MethodDelete, id, "")
	e.outOfReach("unanswered")
	before := e.writes("")

	allow := e.refuseStateUpdates()
	unstored := e.apply("HarborRobotAccount", "unstored", robot, publishTo("unstored"))
	refused(unstored, "no room")
	password := e.Secret("unstored", "password")["password"]
	answer := e.After("^POST .*/robots", faults.Hang)
	unanswered := e.apply("HarborRobotAccount", "unanswered", robot, publishTo("unanswered"))
	e.struck(answer, 1)
	provider.Kill()
	answer.Lift()
	allow()
	provider.Start()

	unstored.WaitReady()
	e.equal("whether the state has the password", strings.Contains(string(e.state(sandbox.SystemNamespace, unstored.Get().GetUID()).Data["record.json"]), password), true)
	e.admits("robot$unstored", password)

	refused(unanswered, "SecretLost")
	e.equal("writes", e.writes("")-before, 2)
	annotate(unanswered, "terrakind.io/approve", unanswered.Field("status.plan.hash")).WaitReady()
	e.admits("robot$unanswered", e.Secret("unanswered", "password")["password"])
	e.equal("robots", e.inHarbor("/robots"), "[robot$unanswered robot$unstored]")
}
