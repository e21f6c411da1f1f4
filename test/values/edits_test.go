package values_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/test/harness"
)

// inAWS writes an AWS resource of a type such as "ec2/VPC". arguments are YAML without their braces.
func inAWS(typ, name, arguments string) string {
	group, kind, _ := strings.Cut(typ, "/")
	if group != "iam" {
		arguments = "region: us-west-2, " + arguments
	}
	return fmt.Sprintf("---\n{apiVersion: %s.aws.terrakind.io/v1beta1, kind: %s, metadata: {name: %s}, spec: {forProvider: {%s}}}\n", group, kind, name, arguments)
}

// edit makes a change, and waits until the writes since then that match are the wanted ones, in that order.
func edit(t *testing.T, e *harness.Env, o *harness.Object, change func(), matching, want string) {
	t.Helper()
	before, match := len(e.Cloud.Writes()), regexp.MustCompile(matching)
	change()
	e.Eventually("the writes "+want+" for "+o.String(), func() error {
		var got []string
		for _, call := range e.Cloud.Writes()[before:] {
			if word := match.FindString(call.Action); word != "" {
				got = append(got, word)
			}
		}
		if strings.Join(got, " ") != want {
			return fmt.Errorf("they are %q", got)
		}
		if o.Condition("Reconciling").Status != "" {
			return fmt.Errorf("it is still at work")
		}
		return nil
	})
	o.WaitReady()
}

func patch(o *harness.Object, arguments string) func() {
	return func() { o.Patch("spec: {forProvider: {" + arguments + "}}") }
}

const trust = `assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"lambda.amazonaws.com"},"Action":"sts:AssumeRole"}]}'`

func TestStatelessKindsCreateFirstWhereTheyCan(t *testing.T) {
	needsPlugins(t)
	e := harness.AWS(t)
	e.StartProvider(noPolls)
	e.Object("aws.terrakind.io/v1beta1", "ProviderConfig", "default").Patch("metadata: {annotations: {terrakind.io/replace: stateless}}")
	const managed = "arn:aws:iam::aws:policy/"
	all := e.Apply(inAWS("ec2/VPC", "main", "cidrBlock: 10.0.0.0/16") + inAWS("ec2/SecurityGroup", "web", "vpcIdRef: {name: main}") +
		inAWS("ec2/SecurityGroupRule", "office", "securityGroupIdRef: {name: web}, type: ingress, protocol: tcp, fromPort: 443, toPort: 443, cidrBlocks: [192.0.2.0/24]") +
		inAWS("ec2/NetworkACL", "web", "vpcIdRef: {name: main}") +
		inAWS("ec2/NetworkACLRule", "web", "networkAclIdRef: {name: web}, ruleNumber: 100, ruleAction: allow, protocol: tcp, cidrBlock: 10.0.0.0/16, fromPort: 53, toPort: 53") +
		inAWS("iam/Role", "app", trust) + inAWS("iam/RolePolicyAttachment", "app", "roleRef: {name: app}, policyArn: '"+managed+"ReadOnlyAccess'")).WaitReady()

	rule := all.Kind("SecurityGroupRule")
	for _, step := range [][2]string{
		{"cidrBlocks: [192.0.2.0/24, 198.51.100.0/24]", "Revoke Authorize"},
		{"cidrBlocks: [198.51.100.0/24]", "Revoke Authorize"},
		{"cidrBlocks: [203.0.113.0/24]", "Authorize Revoke"},
		{"fromPort: 8443, toPort: 8443", "Authorize Revoke"},
	} {
		edit(t, e, rule, patch(rule, step[0]), "^(Authorize|Revoke)", step[1])
	}
	attachment, entry := all.Kind("RolePolicyAttachment"), all.Kind("NetworkACLRule")
	edit(t, e, attachment, patch(attachment, "policyArn: '"+managed+"SecurityAudit'"), "^(Attach|Detach)", "Attach Detach")
	edit(t, e, entry, patch(entry, "protocol: udp"), "^(Create|Delete)", "Delete Create")
	edit(t, e, entry, patch(entry, "ruleNumber: 110"), "^(Create|Delete)", "Create Delete")
	noWarnings(t, all...)

	t.Log("a new resource that is refused leaves the old one, and what holds data still needs an approval")
	before := e.Cloud.Count("DetachRolePolicy")
	attachment.Patch("spec: {forProvider: {policyArn: '"+managed+"NoSuchPolicy'}}").WaitCondition("Synced", "False", "NoSuchEntity")
	attachment.WaitField("status.atProvider.policyArn", managed+"SecurityAudit").WaitCondition("Ready", "True", "")
	if e.Cloud.Count("DetachRolePolicy") != before {
		t.Error("the old policy was detached")
	}
	all.Kind("VPC").Patch("spec: {forProvider: {cidrBlock: 10.1.0.0/16}}").WaitCondition("Synced", "False", "ReplacementRequired")
	all.Delete()
}

// archive returns a function's code as contentBase64 takes it, and its hash as Lambda reports it.
func archive(t *testing.T, code string) (content, hash string) {
	t.Helper()
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	file, err := writer.Create("index.py")
	harness.Check(t, err)
	_, err = file.Write([]byte(code))
	harness.Check(t, err)
	harness.Check(t, writer.Close())
	sum := sha256.Sum256(packed.Bytes())
	return "contentBase64: " + base64.StdEncoding.EncodeToString(packed.Bytes()), base64.StdEncoding.EncodeToString(sum[:])
}

func TestAnEditMakesTheNextVersion(t *testing.T) {
	needsPlugins(t)
	e := harness.AWS(t)
	provider := e.StartProvider(noPolls)
	e.SetSecret("token", map[string]string{"token": "first-value"})
	first, firstHash := archive(t, "first = 1")
	second, secondHash := archive(t, "second = 2")
	const code = "s3BucketRef: {name: versioned-code}, s3KeyRef: {name: code}"
	containers := func(image string) string {
		return `containerDefinitions: '[{"name": "web", "image": "` + image + `", "memory": 128, "essential": true}]'`
	}
	all := e.Apply(inAWS("secretsmanager/Secret", "token", "") +
		inAWS("secretsmanager/SecretVersion", "token", "secretIdRef: {name: token}, secretStringSecretRef: {name: token, key: token}") +
		inAWS("ecs/TaskDefinition", "web", containers("nginx:1")) +
		inAWS("iam/Role", "greeter", trust) + inAWS("s3/Bucket", "versioned-code", "") +
		inAWS("s3/Object", "code", "bucketRef: {name: versioned-code}, key: code.zip, "+first) + inAWS("lambda/LayerVersion", "shared", code) +
		inAWS("lambda/Function", "greeter", "runtime: python3.13, handler: index.handler, roleRef: {name: greeter}, "+code)).WaitReady()

	version, task, function := all.Kind("SecretVersion"), all.Kind("TaskDefinition"), all.Kind("Function")
	for _, token := range []string{"second-value", "third-value"} {
		edit(t, e, version, func() { e.SetSecret("token", map[string]string{"token": token}) }, "PutSecretValue|UpdateSecretVersionStage", "PutSecretValue")
		version.WaitField("status.atProvider.versionStages", `["AWSCURRENT"]`)
	}
	edit(t, e, task, patch(task, containers("nginx:2")), "Register|Deregister", "Register")
	task.WaitField("status.atProvider.revision", "2")

	t.Log("a function and a layer follow their code, also when it changed while the provider was down")
	all.Kind("Object").Patch("spec: {forProvider: {" + second + "}}")
	function.WaitField("status.atProvider.codeSha256", secondHash).WaitReady()
	all.Kind("LayerVersion").WaitField("status.atProvider.version", "2").WaitReady()
	provider.Stop()
	all.Kind("Object").Patch("spec: {forProvider: {" + first + "}}")
	provider.Start()
	function.WaitField("status.atProvider.codeSha256", firstHash)
	all.Kind("LayerVersion").WaitField("status.atProvider.version", "3")
	all.WaitReady()
	deleted := e.Cloud.Count("DeregisterTaskDefinition") + strings.Count(fmt.Sprint(e.Cloud.Writes()), "DELETE ")
	if deployed := e.Cloud.Count("PUT /2015-03-31/functions/greeter/code"); deployed != 2 || deleted != 0 {
		t.Errorf("the function was deployed %d times, and %d versions were deleted", deployed, deleted)
	}
	noWarnings(t, all...)
	all.Delete()
}
