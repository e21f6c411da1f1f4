package admission

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/test/harness"
)

func TestAValueCountsAsSet(t *testing.T) {
	e := invented(t)
	const gate = "direction: in, prefix: a"
	for _, c := range []struct{ reason, kind, forProvider, fields, refusal string }{
		{"for a required field and one of two", "Gate", "", "direction prefix", ""},
		{"but only for its own", "Gate", "prefix: a", "directions", "direction is a required parameter"},
		{"where only one may be set", "Gate", gate, "privatePrefix", "takes only one of prefix, privatePrefix"},
		{"in a block", "Gate", gate + ", latch: {key: a}", "latch.namespace", ""},
		{"in an item", "Gate", gate + ", rule: [{}]", "rule[0].action", ""},
		{"but not in another list's", "Gate", gate + ", rule: [{}]", "rules[0].action", "rule[0].action: Required value"},
		{"and not with no entry", "Gate", gate + ", rule: [{}]", "", "rule[0].action: Required value"},
		{"in a lookup", "ImageLookup", "filter: [{}]", "owner filter[0].name", ""},
		{"once", "Gate", gate, "open open", "Duplicate value"},
	} {
		var values []string
		for field := range strings.FieldsSeq(c.fields) {
			values = append(values, fmt.Sprintf("{field: %q, expression: x}", field))
		}
		object := decode(t, fmt.Sprintf("{apiVersion: acme.example.org/v1beta1, kind: %s, metadata: {name: a}, spec: {forProvider: {%s}, values: [%s]}}", c.kind, c.forProvider, strings.Join(values, ", ")))
		object.SetNamespace(e.Namespace)
		err := e.Kube.Create(t.Context(), object, client.DryRunAll, client.FieldValidation("Strict"))
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: got %v, want %q", c.reason, err, c.refusal)
		}
	}
}

// kstatus calls an object Current unless its status shows that it is behind.
func TestANewObjectHasNotBeenObserved(t *testing.T) {
	e := invented(t)
	object := decode(t, "{apiVersion: acme.example.org/v1beta1, kind: Server, metadata: {name: a}, spec: {forProvider: {}}}")
	object.SetNamespace(e.Namespace)
	harness.Check(t, e.Kube.Create(t.Context(), object))
	if got := fmt.Sprint(object.Object["status"]); got != "map[observedGeneration:-1]" {
		t.Errorf("its status is %s", got)
	}
}
