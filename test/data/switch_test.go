package data_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/terrakind/terrakind/config/aws"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/internal/bundle"
	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

const network = `
{apiVersion: ec2.aws.terrakind.io/v1beta1, kind: VPC, metadata: {name: main}, spec: {forProvider: {region: us-west-2, cidrBlock: 10.0.0.0/16}}}
---
{apiVersion: ec2.aws.terrakind.io/v1beta1, kind: SecurityGroup, metadata: {name: web}, spec: {forProvider: {region: us-west-2, vpcIdRef: {name: main}}}}
`

// These kinds are not compiled in.
const others = `
{apiVersion: glue.aws.terrakind.io/v1beta1, kind: Registry, metadata: {name: events}, spec: {forProvider: {region: us-west-2}}}
---
{apiVersion: ec2.aws.terrakind.io/v1beta1, kind: VpcsLookup, metadata: {name: all}, spec: {forProvider: {region: us-west-2}}}
`

// TestSwitchToABundle does what changing a Provider's package to the one with
// all kinds does: the same controller starts again, with a bundle and more CRDs.
func TestSwitchToABundle(t *testing.T) {
	t.Parallel()
	e := harness.AWS(t)
	provider := e.StartProvider()
	made := e.Apply(network).WaitReady()
	vpc := made.Kind("VPC")
	id := vpc.ExternalName()

	data, err := generator.AsData(t.Context(), aws.Provider(), generator.Options{Resources: []string{"+aws_glue_registry", "data.aws_vpcs"}})
	harness.Check(t, err)
	file := filepath.Join(t.TempDir(), "kinds.zip")
	harness.Check(t, os.WriteFile(file, data.Bundle, 0o644))
	activated := []string{"vpcs.ec2.aws.terrakind.io", "securitygroups.ec2.aws.terrakind.io", "registries.glue.aws.terrakind.io", "vpcslookups.ec2.aws.terrakind.io"}
	for def := range data.CRDs {
		if slices.Contains(activated, def.Name) {
			text, err := json.Marshal(def)
			harness.Check(t, err)
			crds, err := sandbox.Decode(text)
			harness.Check(t, err)
			harness.Check(t, e.Kube.InstallCRDs(t.Context(), crds...))
		}
	}
	harness.Check(t, e.Kube.PutAll(t.Context(), `
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: glue}, rules: [{apiGroups: [glue.aws.terrakind.io], resources: ["*"], verbs: ["*"]}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: glue}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: glue}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:serviceaccounts"}]`))

	writes := len(e.Cloud.Writes())
	provider.Env = append(provider.Env, bundle.Variable+"="+file)
	provider.Restart()
	e.AssertIdle()
	if now := e.Cloud.Writes()[writes:]; len(now) > 0 || vpc.ExternalName() != id {
		t.Fatalf("the switch wrote %v, and %s became %s", now, id, vpc.ExternalName())
	}
	made.WaitReady()

	vpc.Patch(`spec: {forProvider: {tags: {team: a}}}`).WaitField("status.atProvider.tags.team", "a")
	e.Apply(others).WaitReady()
	e.DeleteAll()
	for _, action := range []string{"CreateVpc", "DeleteVpc", "CreateRegistry", "DeleteRegistry"} {
		if n := e.Cloud.Count(action); n != 1 {
			t.Errorf("%s was called %d times", action, n)
		}
	}
}
