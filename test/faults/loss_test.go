package faults_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

// restore replaces objects by their backups, which have no UID, owner or status.
func (e *env) restore(objects ...*harness.Object) {
	e.t.Helper()
	var backups []*unstructured.Unstructured
	for _, o := range objects {
		backup := o.Get()
		backup.SetUID("")
		backup.SetResourceVersion("")
		backup.SetOwnerReferences(nil)
		delete(backup.Object, "status")
		backups = append(backups, backup)
	}
	for _, o := range objects {
		if len(o.Get().GetFinalizers()) > 0 {
			o.Patch("{metadata: {finalizers: []}}")
		}
		o.Delete()
	}
	for _, backup := range backups {
		harness.Check(e.t, e.Kube.Create(e.t.Context(), backup))
	}
}

func TestCloudAssignedIDOutlivesTheState(t *testing.T) {
	e := onAWS(t, noPolls)
	var all harness.Objects
	for i, policies := range []string{`"*"`, "Observe, Create", "Observe, Create, Update", "Observe, Create, Delete", "Observe, Create, LateInitialize"} {
		all = append(all, e.vpc(fmt.Sprint("policy-", i), "managementPolicies: ["+policies+"]"))
	}
	group := e.apply("ec2/SecurityGroup", "group", "region: "+region+", vpcIdRef: {name: policy-0}")
	// Its ID is not one that it can be imported by.
	rule := e.apply("ec2/SecurityGroupRule", "rule", "region: "+region+", securityGroupIdRef: {name: group}, type: ingress, protocol: tcp, fromPort: 443, toPort: 443, cidrBlocks: [10.0.0.0/8]")
	for _, vpc := range all.WaitReady() {
		e.equal("the VPCs named "+vpc.Name, vpcs(e.console, region, vpc.Name), []string{vpc.ExternalName()})
	}
	all = append(all, group, rule).WaitReady()
	ids, writes := map[string]string{}, e.writes("")
	for _, o := range all {
		ids[o.Name] = idOf(o)
	}

	e.provider.Kill()
	e.restore(all...)
	e.provider.Start()
	for _, o := range all.WaitReady() {
		e.equal("the ID of "+o.Name, idOf(o), ids[o.Name])
	}
	e.equal("writes", e.writes(""), writes)
	harness.Objects{rule, group, all[0]}.Delete()
	e.equal("the deleted VPCs", vpcs(e.console, region, "policy-0"), "[]")
}

func TestLostStateAndRestoreChangeNothing(t *testing.T) {
	e := onHarbor(t)
	account := e.apply("HarborRobotAccount", "puller", robot, "writeConnectionSecretToRef: {name: puller}").WaitReady()
	person := e.apply("HarborUser", "person", user("person")).WaitReady()
	// With no connection Secret to show that the cloud has it, the password is sent again.
	writes := func() int { return e.writes("") - e.writes("/password$") }
	password, uid := e.Secret("puller", "password")["password"], account.Get().GetUID()
	check := func(when string) {
		t.Helper()
		for _, o := range (harness.Objects{account, person}) {
			e.becomes("a state "+when, func() any { return e.state(o.Get().GetUID()) != "" }, true)
			o.WaitReady()
		}
		e.AwaitPolls(1)
		e.equal("the robot's secret "+when, e.Secret("puller")["password"], password)
		e.equal("writes "+when, writes(), 2)
	}

	e.loseState(account, person)
	check("after a loss while running")
	e.equal("the state has the secret again", strings.Contains(e.state(uid), password), true)

	e.provider.Kill()
	e.loseState(account, person)
	e.provider.Start()
	check("after a loss while stopped")

	e.provider.Kill()
	e.restore(e.Object("v1", "Secret", "puller"), e.Object("v1", "Secret", "person"), account, person)
	e.provider.Start()
	check("after a restore")
	e.awaitLogin("person", e.Secret("person")["password"])
}

func TestFinalizerRemovedByHandLeavesNoState(t *testing.T) {
	e := onHarbor(t, "--sync=2s")
	kept := e.apply("HarborLabel", "kept", "").WaitReady()
	label := e.apply("HarborLabel", "forced", "").WaitReady()
	uid := label.Get().GetUID()
	annotate(label, "crossplane.io/paused", `"true"`).WaitCondition("Synced", "False", "ReconcilePaused")
	label.Patch("{metadata: {finalizers: []}}").Delete()
	e.becomes("the state", func() any { return e.state(uid) }, "")
	e.equal("labels", e.inHarbor(labels), "[forced kept]")
	e.equal("the other state is there", e.state(kept.Get().GetUID()) != "", true)
}

func TestDeletedNamespace(t *testing.T) {
	e := onHarbor(t)
	credentials := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: sandbox.SystemNamespace, Name: e.Namespace},
		StringData: map[string]string{"credentials": e.Cloud.Credentials},
	}
	harness.Check(t, e.Kube.Create(t.Context(), credentials))
	e.Apply(fmt.Sprintf(`{apiVersion: harbor.terrakind.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: %s},
  spec: {credentials: {source: Secret, secretRef: {namespace: %s, name: %[1]s, key: credentials}}}}`, e.Namespace, sandbox.SystemNamespace))
	outside := "providerConfigRef: {kind: ClusterProviderConfig, name: " + e.Namespace + "}"
	shared := e.apply("HarborUser", "shared", user("shared"), outside, "writeConnectionSecretToRef: {name: login}").WaitReady()
	stranded := e.apply("HarborLabel", "stranded", "").WaitReady()

	// The namespace controller deletes in no set order, so the provider waits until the credentials have gone.
	e.provider.Kill()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: e.Namespace}}
	harness.Check(t, e.Kube.Delete(t.Context(), namespace))
	e.Object("v1", "Secret", "credentials").WaitGone()
	e.provider.Start()

	shared.WaitGone()
	e.equal("users", e.inHarbor("/users"), "[]")
	stranded.Wait("say that its credentials are missing", func(*unstructured.Unstructured) error {
		if synced := stranded.Condition("Synced"); !strings.Contains(synced.Message, `ProviderConfig "default"`) || synced.Status != "False" {
			return fmt.Errorf("Synced is %v", synced)
		}
		return nil
	})
	e.equal("labels", e.inHarbor(labels), "[stranded]")

	stranded.Patch("{spec: {" + outside + "}}").WaitGone()
	e.equal("labels", e.inHarbor(labels), "[]")
	e.becomes("the namespace's absence", func() any { return e.Kube.Get(t.Context(), client.ObjectKeyFromObject(namespace), namespace) != nil }, true)
}
