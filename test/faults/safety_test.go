package faults_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/test/harness"
)

const inRegion = "region: " + region + ", "

func TestDeleteFollowsTodaysSpec(t *testing.T) {
	e := onAWS(t, noPolls)
	fill := func(name string) *harness.Object {
		bucket := e.apply("s3/Bucket", name, inRegion+"bucket: "+name+", forceDestroy: true").WaitReady()
		e.console.S3(http.MethodPut, "/"+name+"/data", "precious")
		return bucket
	}
	removed, replaced := fill("removed"), fill("replaced")

	// The pending replacement keeps the state from hearing that forceDestroy has gone.
	edit(removed, "bucket: elsewhere").WaitCondition("Synced", "False", "ReplacementRequired")
	edit(removed, "forceDestroy: null").StartDelete()
	replaced.Patch("{metadata: {annotations: {terrakind.io/replace: allow}}, spec: {forProvider: {bucket: other, forceDestroy: false}}}")
	for _, bucket := range []*harness.Object{removed, replaced} {
		bucket.WaitCondition("Synced", "False", "BucketNotEmpty")
		e.equal("the data in "+bucket.Name, e.console.S3(http.MethodGet, "/"+bucket.Name+"/data", ""), "precious")
	}
	edit(removed, "forceDestroy: true").WaitGone()
}

func TestProtectionIsLiftedOnlyInWords(t *testing.T) {
	e := onAWS(t, noPolls)
	table := e.apply("dynamodb/Table", "protected", inRegion+"billingMode: PAY_PER_REQUEST, hashKey: id, attribute: [{name: id, type: S}]").WaitReady()
	e.console.JSON("dynamodb", region, "DynamoDB_20120810.UpdateTable", `{"TableName": "protected", "DeletionProtectionEnabled": true}`)
	edit(table, "tags: {polled: now}").WaitField("status.atProvider.tags.polled", "now").WaitReady()
	e.equal("the protection after an update", table.Field("status.atProvider.deletionProtectionEnabled"), true)

	table.StartDelete()
	table.WaitCondition("Synced", "False", "DeletionProtected")
	table.WaitCondition("Synced", "False", "spec.forProvider.deletionProtectionEnabled")
	e.equal("calls to change or delete the table", e.writes("UpdateTable|DeleteTable"), 0)
	edit(table, "deletionProtectionEnabled: false").WaitGone()
	e.equal("tables", e.console.JSON("dynamodb", region, "DynamoDB_20120810.ListTables", "{}"), `{"TableNames": []}`)
}

func TestPartOfSomethingElseKeepsWhatOthersPutThere(t *testing.T) {
	e := onAWS(t, noPolls)
	const (
		arn    = "arn:aws:%s:" + region + ":123456789012:%s"
		blocks = "<PublicAccessBlockConfiguration><BlockPublicAcls>true</BlockPublicAcls><IgnorePublicAcls>true</IgnorePublicAcls>" +
			"<BlockPublicPolicy>true</BlockPublicPolicy><RestrictPublicBuckets>true</RestrictPublicBuckets></PublicAccessBlockConfiguration>"
	)
	for _, name := range []string{"queues", "topics"} {
		e.console.S3(http.MethodPut, "/"+name, "<CreateBucketConfiguration><LocationConstraint>"+region+"</LocationConstraint></CreateBucketConfiguration>")
		e.console.S3(http.MethodPut, "/"+name+"?notification", "<NotificationConfiguration><QueueConfiguration><Id>theirs</Id><Queue>"+
			fmt.Sprintf(arn, "sqs", "theirs")+"</Queue><Event>s3:ObjectCreated:*</Event></QueueConfiguration></NotificationConfiguration>")
	}
	e.console.S3(http.MethodPut, "/queues?publicAccessBlock", blocks)
	notified := func(bucket string) string {
		now := e.console.S3(http.MethodGet, "/"+bucket+"?notification", "")
		return fmt.Sprintf("theirs: %v, ours: %v", strings.Contains(now, "<Id>theirs"), strings.Contains(now, "<Id>ours"))
	}
	blocked := func() int {
		return strings.Count(e.console.S3(http.MethodGet, "/queues?publicAccessBlock", ""), ">true<")
	}

	rival := e.apply("s3/BucketNotification", "queues", inRegion+"bucket: queues, queue: [{id: ours, events: ['s3:ObjectRemoved:*'], queueArn: '"+fmt.Sprintf(arn, "sqs", "ours")+"'}]")
	beside := e.apply("s3/BucketNotification", "topics", inRegion+"bucket: topics, topic: [{id: ours, events: ['s3:ObjectRemoved:*'], topicArn: '"+fmt.Sprintf(arn, "sns", "ours")+"'}]")
	block := e.apply("s3/BucketPublicAccessBlock", "queues", inRegion+"bucket: queues, blockPublicAcls: true")
	rival.WaitCondition("Synced", "False", "NameTaken")
	rival.WaitCondition("Synced", "False", "crossplane.io/external-name")
	harness.Objects{beside, block}.WaitReady()
	e.equal("the notifications beside ours", notified("topics"), "theirs: true, ours: true")
	e.equal("the blocks", blocked(), 4)

	harness.Objects{rival, beside, block}.Delete()
	for _, bucket := range []string{"queues", "topics"} {
		e.equal("the notifications of "+bucket, notified(bucket), "theirs: true, ours: false")
	}
	e.equal("the blocks at the end", blocked(), 4)
}

func TestNamesReferencesAndFreeFormValuesOnAWS(t *testing.T) {
	e := onAWS(t, noPolls)
	typo := e.adopt("ec2/VPC", "typo", "vpc-0123456789abcdef0", inRegion+"cidrBlock: 10.9.0.0/16")
	wrongGroup := e.adopt("ec2/SecurityGroup", "typo", "sg-0123456789abcdef0", "region: "+region)
	// Here the external name can still be the name that the group is to have.
	namedGroup := e.adopt("ec2/SecurityGroup", "named", "web", "region: "+region)
	ours := e.vpc("ours")
	e.apply("iam/Role", "worker", `assumeRolePolicy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"}}]}'`)
	detached, pinned := e.apply("iam/InstanceProfile", "detached", "roleRef: {name: worker}"), e.apply("iam/InstanceProfile", "pinned", "roleRef: {name: worker}")
	const first, second = "dG9rZW49Zmlyc3QtbWFya2Vy", "dG9rZW49c2Vjb25kLW1hcmtlcg=="
	template := e.apply("ec2/LaunchTemplate", "template", inRegion+"userData: "+first)

	typo.WaitCondition("Synced", "False", "ExternalNameNotFound")
	wrongGroup.WaitCondition("Synced", "False", "ExternalNameNotFound")
	harness.Objects{namedGroup, ours, detached, pinned, template}.WaitReady()
	e.equal("creates of VPCs and groups", []int{e.writes("CreateVpc"), e.writes("CreateSecurityGroup")}, "[1 1]")
	gone := ours.ExternalName()
	e.console.AWS("ec2", region, "Action=DeleteVpc&VpcId="+gone)
	annotate(ours, "woken", "now")

	e.apply("iam/InstanceProfile", "detached", "path: /").WaitField("status.atProvider.role", "").WaitReady()
	e.apply("iam/InstanceProfile", "pinned", "role: worker").WaitField("metadata.annotations[terrakind.io/resolved]", "").WaitReady()
	e.equal("the role that replaced its reference", pinned.Field("status.atProvider.role"), "worker")
	e.equal("detachments", e.writes("RemoveRoleFromInstanceProfile"), 1)

	template.Patch("{metadata: {annotations: {terrakind.io/approval: all}}, spec: {forProvider: {userData: "+second+"}}}").WaitCondition("Synced", "False", "AwaitingApproval")
	e.equal("the plan", template.Field("status.plan.changes"), `[{"current":"(hidden)","path":"userData","wanted":"(hidden)"}]`)
	if shown := template.Field("status") + fmt.Sprint(template.Events()) + e.provider.Log(); strings.Contains(shown, first) || strings.Contains(shown, second) {
		t.Error("the user data is in the status, an event or the log")
	}

	e.becomes("the VPC is made again", func() any { return ours.ExternalName() != gone }, true)
	ours.WaitReady()
}

func TestCreateThatWouldReturnAnothersResourceIsRefused(t *testing.T) {
	e := onAWS(t, noPolls)
	ec2 := func(query, path string) string { return e.console.AWS("ec2", region, query).Text(path) }
	topic := e.console.AWS("sns", region, "Action=CreateTopic&Name=news").Text("CreateTopicResult/TopicArn")
	const queue = "arn:aws:sqs:" + region + ":123456789012:"
	e.console.AWS("sns", region, "Action=Subscribe&Protocol=sqs&TopicArn="+topic+"&Endpoint="+queue+"theirs")
	subscribe := func(name string) *harness.Object {
		return e.apply("sns/TopicSubscription", name, fmt.Sprintf("%sprotocol: sqs, topicArn: %q, endpoint: %q", inRegion, topic, queue+name))
	}
	gateway := func(name, address string) *harness.Object {
		return e.apply("ec2/CustomerGateway", name, inRegion+"type: ipsec.1, bgpAsn: '65000', ipAddress: "+address)
	}
	ec2("Action=CreateCustomerGateway&Type=ipsec.1&BgpAsn=65000&IpAddress=192.0.2.1", "")
	one, other := ec2("Action=CreateVpc&CidrBlock=10.0.0.0/16", "vpc/vpcId"), ec2("Action=CreateVpc&CidrBlock=10.1.0.0/16", "vpc/vpcId")
	ec2("Action=CreateVpcPeeringConnection&VpcId="+one+"&PeerVpcId="+other, "")

	for _, o := range []*harness.Object{subscribe("theirs"), gateway("theirs", "192.0.2.1"), e.apply("ec2/VPCPeeringConnection", "theirs", inRegion+"vpcId: "+one+", peerVpcId: "+other)} {
		o.WaitCondition("Synced", "False", "NameTaken")
	}
	e.equal("writes", e.Cloud.Writes(), "[]")
	harness.Objects{subscribe("ours"), gateway("ours", "192.0.2.2")}.WaitReady()
}

func TestConnectionSecretHoldsOnlyWhatWorks(t *testing.T) {
	e := onHarbor(t)
	const connection = "writeConnectionSecretToRef: {name: %s-login}"
	for _, argument := range []string{"passwordSecretRef", "passwordWoSecretRef"} {
		name := strings.ToLower(argument)
		e.SetSecret(name, map[string]string{"password": "Good-marker-123"})
		person := e.apply("HarborUser", name, "fullName: A B, email: "+name+"@example.com, "+argument+": {name: "+name+", key: password}", fmt.Sprintf(connection, name)).WaitReady()
		e.SetSecret(name, map[string]string{"password": "weakmarker"})
		person.WaitCondition("Synced", "False", "ReconcileError")
		e.AwaitPolls(1)
		e.equal("the password after a refusal", e.Secret(name + "-login")["password"], "Good-marker-123")
		e.SetSecret(name, map[string]string{"password": "Better-marker-456"})
		e.becomes("the password", func() any { return e.Secret(name + "-login")["password"] }, "Better-marker-456")
		e.awaitLogin(name, "Better-marker-456")
	}

	e.SetSecret("robot", map[string]string{"secret": "Chosen-secret-1"})
	e.console.Harbor(http.MethodPost, "/robots", `{"name": "adopted", "level": "system", "duration": -1,
		"permissions": [{"kind": "project", "namespace": "library", "access": [{"resource": "repository", "action": "pull"}]}]}`)
	// The one is adopted, and the other's create is cut short, before Harbor has taken the secret.
	unsent := e.Before("^PATCH .*/robots/", e.refuse(http.StatusServiceUnavailable, "BUSY"))
	const given = robot + ", secretSecretRef: {name: robot, key: secret}"
	robots := harness.Objects{
		e.adopt("HarborRobotAccount", "adopted", "adopted", given, fmt.Sprintf(connection, "adopted")),
		e.apply("HarborRobotAccount", "halfway", given, fmt.Sprintf(connection, "halfway")),
	}
	for _, o := range robots {
		o.WaitCondition("Synced", "False", "BUSY")
		e.equal("the password of "+o.Name+" before it is sent", e.Secret(o.Name+"-login", "username")["password"], "")
	}
	unsent.Lift()
	for _, o := range robots.WaitReady() {
		e.awaitLogin("robot$"+o.Name, e.Secret(o.Name+"-login", "password")["password"])
		e.awaitLogin("robot$"+o.Name, "Chosen-secret-1")
	}
}
