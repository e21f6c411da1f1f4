package migrate

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

func parse(t *testing.T, text string) *object {
	t.Helper()
	o := &object{}
	if err := yaml.Unmarshal([]byte(text), &o.Object); err != nil {
		t.Fatal(err)
	}
	return o
}

func TestAsWrittenUndoesWhatTheProviderAndThePauseAdded(t *testing.T) {
	written, err := asWritten(parse(t, `
metadata:
  labels: {team: shop, applyset.kubernetes.io/part-of: set}
  annotations:
    crossplane.io/paused: "true"
    terrakind.io/released: '{"format": 1, "namespace": "shop", "spec": {"managementPolicies": ["*"], "deletionPolicy": "Delete"}}'
  managedFields:
  - {manager: kubectl, operation: Update, fieldsV1: {"f:spec": {"f:forProvider": {".": {}, "f:shared": {}, "f:disk": {"f:size": {}}}}}}
  - {manager: provider, operation: Update, subresource: status, fieldsV1: {"f:status": {}}}
  - manager: provider
    operation: Update
    fieldsV1:
      f:spec:
        f:forProvider:
          {"f:zone": {}, "f:shared": {}, "f:rules": {}, "f:vpcId": {}, "f:vpcIdRef": {"f:name": {}}, "f:disk": {"f:type": {}}, "f:options": {".": {}, "f:a": {}}}
spec:
  managementPolicies: [Observe]
  deletionPolicy: Orphan
  forProvider:
    {zone: a, shared: 1, rules: [{port: 1}], vpcId: vpc-1, vpcIdRef: {name: main}, disk: {size: 5, type: gp3}, options: {a: b},
     tags: {crossplane-kind: vpc, team: shop}}
`))
	if err != nil {
		t.Fatal(err)
	}
	written.SetManagedFields(nil)
	want := parse(t, `
metadata: {labels: {team: shop}, annotations: {}}
spec:
  managementPolicies: ["*"]
  deletionPolicy: Delete
  forProvider: {shared: 1, rules: [{port: 1}], vpcId: vpc-1, vpcIdRef: {name: main}, disk: {size: 5}, tags: {team: shop}}
`)
	if diff := cmp.Diff(want.Object, written.Object); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if _, err := asWritten(parse(t, `{metadata: {annotations: {terrakind.io/released: '{"format": 2}'}}, spec: {}}`)); err == nil {
		t.Error("a later format was read")
	}
}
