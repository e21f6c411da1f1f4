package data_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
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

var moreKinds = sync.OnceValues(func() (*generator.Data, error) {
	more := []string{"+aws_glue_registry", "data.aws_vpcs", "aws_default_security_group", "aws_default_route_table"}
	return generator.AsData(context.Background(), aws.Provider(), generator.Options{Resources: more})
})

// activate installs kinds of a bundle with more than the compiled ones, and returns the variable that has a provider serve it.
func activate(t *testing.T, e *harness.Env, kinds ...string) string {
	t.Helper()
	data, err := moreKinds()
	harness.Check(t, err)
	file := filepath.Join(t.TempDir(), "kinds.zip")
	harness.Check(t, os.WriteFile(file, data.Bundle, 0o644))
	for def := range data.CRDs {
		if slices.Contains(kinds, strings.TrimSuffix(def.Name, ".aws.terrakind.io")) {
			text, err := json.Marshal(def)
			harness.Check(t, err)
			crds, err := sandbox.Decode(text)
			harness.Check(t, err)
			harness.Check(t, e.Kube.InstallCRDs(t.Context(), crds...))
		}
	}
	harness.Check(t, e.Kube.PutAll(t.Context(), `
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: more-kinds},
  rules: [{apiGroups: [glue.aws.terrakind.io, ec2.aws.terrakind.io], resources: ["*"], verbs: ["*"]}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: more-kinds}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: more-kinds}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:serviceaccounts"}]`))
	return bundle.Variable + "=" + file
}

// TestSwitchToABundle does what changing a Provider's package to the one with
// all kinds does: the same controller starts again, with a bundle and more CRDs.
func TestSwitchToABundle(t *testing.T) {
	t.Parallel()
	e := harness.AWS(t)
	provider := e.StartProvider()
	made := e.Apply(network).WaitReady()
	vpc := made.Kind("VPC")
	id := vpc.ExternalName()

	variable := activate(t, e, "vpcs.ec2", "securitygroups.ec2", "registries.glue", "vpcslookups.ec2")
	writes := len(e.Cloud.Writes())
	provider.Env = append(provider.Env, variable)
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
