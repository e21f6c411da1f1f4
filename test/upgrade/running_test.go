package upgrade_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/config/aws"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/internal/bundle"
	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

// examples are files of examples-generated/aws that the old plugins take too.
var examples = strings.Fields(`
	apigatewayv2/api apigatewayv2/stage cloudwatchevents/bus cloudwatchevents/rule cloudwatchlogs/group cloudwatchlogs/stream cognitoidp/userpool
	dynamodb/table dynamodb/tableitem ec2/eip ec2/internetgateway ec2/keypair ec2/launchtemplate ec2/managedprefixlist ec2/networkacl ec2/networkinterface
	ec2/route ec2/routetable ec2/routetableassociation ec2/securitygroup ec2/securitygroupingressrule ec2/securitygrouprule ec2/subnet ec2/vpc ec2/vpcdhcpoptions
	ecr/repository ecs/cluster ecs/taskdefinition efs/filesystem elbv2/lbtargetgroup iam/accesskey iam/group iam/instanceprofile iam/policy iam/role
	iam/rolepolicyattachment iam/user kms/alias kms/key rds/parametergroup s3/bucket s3/bucketpublicaccessblock s3/bucketversioning
	s3/bucketlifecycleconfiguration secretsmanager/secret sns/topic sqs/queue ssm/parameter`)

// uncommon adds a kind that needs an adapter, as none of the common ones does.
const uncommon = "+aws_redshift_cluster"

const redshiftRole = `
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: redshift},
 rules: [{apiGroups: [redshift.aws.terrakind.io], resources: ["*"], verbs: [get, list, watch, update, patch]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: redshift},
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: redshift}, subjects: [{kind: User, name: %q}]}`

func TestRunningResourcesOutliveAnUpgrade(t *testing.T) {
	for _, plugin := range []string{"aws-5.100.0", "aws-6.9.0"} {
		t.Run(plugin, func(t *testing.T) {
			first := generate(t, earlier(t, aws.Provider(), plugin), uncommon)
			today := aws.Provider()
			today.Released = first.Record
			upgraded := generate(t, today, uncommon)

			e := harness.AWS(t)
			e.Object("aws.terrakind.io/v1beta1", "ProviderConfig", "default").Patch("spec: {region: us-west-2}")
			manifests, kinds := load(t, e, plugin)
			binaries, err := filepath.Glob(filepath.Join(*old, plugin, "plugins/*/*/aws/*/*/terraform-provider-aws*"))
			if err != nil || len(binaries) != 1 {
				t.Fatalf("the plugin is at %v: %v", binaries, err)
			}
			provider := e.StartProvider("--poll=1h")
			harness.Check(t, e.Kube.PutAll(t.Context(), fmt.Sprintf(redshiftRole, provider.Account.User)))
			todays := provider.Flags
			provider.Stop()
			provider.Flags, provider.Env = append(provider.Flags, "--plugin="+binaries[0]), install(t, e, first, kinds)
			provider.Start()
			var objects harness.Objects
			for _, manifest := range manifests {
				harness.Check(t, e.Kube.Put(t.Context(), manifest))
				objects = append(objects, e.Object(manifest.GetAPIVersion(), manifest.GetKind(), manifest.GetName()))
			}
			objects.WaitReady()
			before := reconcile(objects)

			provider.Stop()
			writes := len(e.Cloud.Writes())
			provider.Flags, provider.Env = todays, install(t, e, upgraded, kinds)
			provider.Start()
			reconcile(objects)
			for i, after := range reconcile(objects) {
				if after != before[i] {
					t.Errorf("%s was %s\nand is %s", objects[i], before[i], after)
				}
			}
			if wrote := e.Cloud.Writes()[writes:]; len(wrote) > 0 {
				t.Errorf("the upgrade wrote to the cloud: %v", wrote)
			}
			t.Logf("%d objects of %d kinds", len(objects), len(kinds))
			if len(kinds) < 30 {
				t.Error("that is too few kinds")
			}
		})
	}
}

// load returns each object once, and their kinds.
func load(t *testing.T, e *harness.Env, plugin string) (manifests []*unstructured.Unstructured, kinds map[schema.GroupKind]bool) {
	var texts []string
	for _, name := range examples {
		texts = append(texts, e.Read("examples-generated/aws/"+name+".yaml"))
	}
	objects, err := sandbox.Decode([]byte(strings.Join(append(texts, e.Read("test/upgrade/testdata/changed.yaml")), "---\n")))
	harness.Check(t, err)
	kinds = map[schema.GroupKind]bool{}
	seen := map[string]bool{}
	for _, o := range objects {
		o.SetNamespace(e.Namespace)
		spec, managed := o.Object["spec"].(map[string]any)
		if key := o.GroupVersionKind().String() + o.GetName(); !managed {
			harness.Check(t, e.Kube.Put(t.Context(), o))
		} else if !seen[key] {
			// Before version 6, only the ProviderConfig has a region.
			if strings.HasPrefix(plugin, "aws-5") {
				unstructured.RemoveNestedField(spec, "forProvider", "region")
			} else if o.GetName() == "warehouse" {
				harness.Check(t, unstructured.SetNestedField(spec, "true", "forProvider", "encrypted"))
			}
			if o.GetKind() == "Bucket" {
				// Its name must be unique among all accounts.
				harness.Check(t, unstructured.SetNestedField(spec, "under-"+strings.ReplaceAll(plugin, ".", "-"), "forProvider", "bucket"))
			}
			spec["providerConfigRef"] = map[string]any{"kind": "ProviderConfig", "name": "default"}
			manifests, seen[key], kinds[o.GroupVersionKind().GroupKind()] = append(manifests, o), true, true
		}
	}
	return manifests, kinds
}

// install puts the kinds' CRDs in place, and returns the environment in which a provider serves their tables.
func install(t *testing.T, e *harness.Env, data *generator.Data, kinds map[schema.GroupKind]bool) []string {
	var crds []*unstructured.Unstructured
	for def := range data.CRDs {
		if kinds[schema.GroupKind{Group: def.Spec.Group, Kind: def.Spec.Names.Kind}] {
			text, err := json.Marshal(def)
			harness.Check(t, err)
			decoded, err := sandbox.Decode(text)
			harness.Check(t, err)
			crds = append(crds, decoded...)
		}
	}
	harness.Check(t, e.Kube.InstallCRDs(t.Context(), crds...))
	file := filepath.Join(t.TempDir(), "kinds.zip")
	harness.Check(t, os.WriteFile(file, data.Bundle, 0o644))
	return []string{bundle.Variable + "=" + file}
}

// reconcile has each object read and planned once more, and returns how it then stands.
func reconcile(objects harness.Objects) (states []string) {
	token := time.Now().Format(time.RFC3339Nano)
	for _, o := range objects {
		o.Patch(fmt.Sprintf(`metadata: {annotations: {%s: %q}}`, meta.AnnotationKeyReconcileRequestedAt, token))
	}
	for _, o := range objects {
		o.WaitField("status.lastHandledReconcileAt", token)
		synced, ready := o.Condition("Synced"), o.Condition("Ready")
		states = append(states, fmt.Sprintf("%s, Synced=%s %s, Ready=%s, plan %q, generation %s",
			o.ExternalName(), synced.Status, synced.Message, ready.Status, o.Field("status.plan"), o.Field("metadata.generation")))
	}
	return states
}
