package aws_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
)

const database = `
apiVersion: rds.aws.terrakind.io/v1beta1
kind: RDSInstance
metadata: {name: %[1]s, annotations: {%[2]s}}
spec:
  forProvider:
    region: us-west-2
    engine: postgres
    instanceClass: db.t4g.micro
    allocatedStorage: 20
    username: app
    passwordSecretRef: {name: password, key: password}
    applyImmediately: true
    skipFinalSnapshot: true
  writeConnectionSecretToRef: {name: %[1]s}
`

// The plugin sleeps for 80 s over each change to a database, so three databases
// take the steps side by side.
func TestRDSInstanceLifecycle(t *testing.T) {
	e, aws := setUp(t)
	const password = "correct-horse-battery"
	e.SetSecret("password", map[string]string{"password": password})
	p := e.StartProvider()

	adopt := func(name string) string {
		aws.call("rds:CreateDBInstance", "DBInstanceIdentifier=old-"+name, "Engine=postgres", "DBInstanceClass=db.t4g.micro",
			"AllocatedStorage=20", "MasterUsername=app", "MasterUserPassword="+password)
		return fmt.Sprintf(database, name, "crossplane.io/external-name: old-"+name)
	}
	all := e.Apply(adopt("updated") + "---" + adopt("drifted") + "---" + fmt.Sprintf(database, "created", "")).WaitReady()
	updated, drifted, created := all[0], all[1], all[2]
	// Nothing shows that an adopted database has the spec's password, so that is sent, and nothing else.
	for _, o := range all[:2] {
		equal(t, "the password of "+o.Name, e.Secret(o.Name, "password")["password"], password)
	}
	equal(t, "updates", fmt.Sprint(e.Cloud.Count("ModifyDBInstance")), "2")
	for _, call := range e.Cloud.Writes() {
		if form, _ := url.ParseQuery(string(call.Body)); call.Action == "ModifyDBInstance" && (form.Get("MasterUserPassword") != password || form.Has("DBInstanceClass") || form.Has("AllocatedStorage")) {
			t.Fatalf("adoption sent %s", call.Body)
		}
	}

	updated.Patch("spec: {forProvider: {allocatedStorage: 50}}")
	aws.call("rds:ModifyDBInstance", "DBInstanceIdentifier=old-drifted", "DBInstanceClass=db.m5.large", "ApplyImmediately=true")

	aws.await("AllocatedStorage", []string{"50"}, "rds:DescribeDBInstances", "DBInstanceIdentifier=old-updated")
	aws.await("DBInstanceClass", []string{"db.t4g.micro"}, "rds:DescribeDBInstances", "DBInstanceIdentifier=old-drifted")
	updated.WaitField("status.atProvider.allocatedStorage", "50")
	drifted.WaitField("status.atProvider.instanceClass", "db.t4g.micro")
	all.WaitReady()

	seen := aws.call("rds:DescribeDBInstances", "DBInstanceIdentifier=created")
	equal(t, "the external name", created.ExternalName(), "created")
	address, port := seen.text("Endpoint/Address"), seen.text("Endpoint/Port")
	connection := e.Secret("created", "endpoint", "password")
	for key, want := range map[string]string{"endpoint": address + ":" + port, "address": address, "port": "5432", "username": "app", "password": password} {
		equal(t, "the connection's "+key, connection[key], want)
	}
	for _, call := range e.Cloud.Writes() {
		if form, _ := url.ParseQuery(string(call.Body)); call.Action == "CreateDBInstance" {
			equal(t, "the password that AWS got", form.Get("MasterUserPassword"), password)
		}
	}
	if strings.Contains(fmt.Sprint(created.Get(), created.Events(), p.Log()), password) {
		t.Error("the password is in the object, its events or the log")
	}
	e.AssertIdle()

	assertNoWritesDuring(t, e, "a restart", p.Restart)
	assertNoWritesDuring(t, e, "losing the state", func() { restartWithoutState(t, e, p, all...) })
	equal(t, "databases", aws.call("rds:DescribeDBInstances").text("DBInstanceIdentifier"), "created", "old-drifted", "old-updated")
	equal(t, "the password after the state was lost", e.Secret("created")["password"], password)

	all.Delete()
	equal(t, "databases after deletion", aws.call("rds:DescribeDBInstances").text("DBInstanceIdentifier"))
}

// Asked for a database with no name, RDS lists them all, and the plugin takes a list of one for a match.
func TestTheOnlyDatabaseIsNotTakenForAnother(t *testing.T) {
	e, aws := setUp(t)
	e.SetSecret("password", map[string]string{"password": "correct-horse-battery"})
	e.StartProvider()
	aws.call("rds:CreateDBInstance", "DBInstanceIdentifier=production", "Engine=postgres", "DBInstanceClass=db.t4g.micro",
		"AllocatedStorage=20", "MasterUsername=app", "MasterUserPassword=someone-elses")

	e.Apply(fmt.Sprintf(database, "observer", "crossplane.io/external-name: other") + "  managementPolicies: [Observe]\n")[0].
		WaitCondition("Synced", "False", "does not exist")
	e.Apply(fmt.Sprintf(database, "second", ""))[0].WaitCondition("AsyncOperation", "False", "Ongoing")
	e.Eventually("the second database", func() error {
		if got := aws.call("rds:DescribeDBInstances").text("DBInstanceIdentifier"); !strings.Contains(got, "second") {
			return fmt.Errorf("RDS has %s", got)
		}
		return nil
	})
}
