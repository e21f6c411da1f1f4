// Package admission checks what a real API server does with generated CRDs.
package admission

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func decode(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	harness.Check(t, yaml.Unmarshal([]byte(text), object))
	return object
}

// invented installs the CRDs of the generator's golden tests.
func invented(t *testing.T) *harness.Env {
	t.Helper()
	e := harness.New(t)
	crds, err := filepath.Glob("../../generator/testdata/*/want/acme.example.org_*.yaml")
	harness.Check(t, err)
	for _, name := range crds {
		text, err := os.ReadFile(name)
		harness.Check(t, err)
		harness.Check(t, e.Kube.InstallCRDs(t.Context(), decode(t, string(text))))
	}
	return e
}

func TestServerSideApplyCanEmptyAMapOrABlock(t *testing.T) {
	e := invented(t)
	const widget = "size: 1, anything: 1, oneList: {port: 1}, passwordSecretRef: {name: a, key: b}, pinSecretRef: {name: a, key: c}"
	for _, step := range []struct{ kind, spec string }{
		{"Widget", "forProvider: {" + widget + ", matrix: {a: [[true]]}}, initProvider: {size: 2}"},
		{"Widget", "forProvider: {" + widget + ", matrix: {}}, initProvider: {}"},
		{"Server", "forProvider: {networkId: a}"},
		{"Server", "forProvider: {}"},
	} {
		object := decode(t, "{apiVersion: acme.example.org/v1beta1, kind: "+step.kind+", metadata: {name: a}, spec: {"+step.spec+"}}")
		object.SetNamespace(e.Namespace)
		if err := e.Kube.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("test")); err != nil {
			t.Errorf("%s: %v", step.spec, err)
		}
	}
}

func TestInventedKinds(t *testing.T) {
	e := invented(t)
	const gate = "direction: in, prefix: a"
	const widget = "size: 9007199254740993, oneList: {port: 1.5}, passwordSecretRef: {name: a, key: b}, pinSecretRef: {name: a, key: c}"
	for _, c := range []struct{ reason, kind, spec, refusal string }{
		{"name, region and a referable field can be left out", "Gate", "forProvider: {" + gate + "}", ""},
		{"a required field cannot", "Gate", "forProvider: {prefix: a}", "spec.forProvider.direction is a required parameter"},
		{"null is no way around that", "Gate", "forProvider: null", "spec.forProvider.direction is a required parameter"},
		{"a null block is an absent one", "Gate", "forProvider: {" + gate + ", latch: null}, initProvider: null", ""},
		{"initProvider stands in", "Gate", "forProvider: {}, initProvider: {" + gate + "}", ""},
		{"observing needs nothing", "Gate", "managementPolicies: [Observe], forProvider: {latch: {}, rule: [{}]}", ""},
		{"updating needs everything", "Gate", "managementPolicies: [Observe, Update], forProvider: {prefix: a}", "direction is a required parameter"},

		{"one of two is needed", "Gate", "forProvider: {direction: in}", "spec.forProvider needs one of prefix, privatePrefix"},
		{"both are too many", "Gate", "forProvider: {" + gate + ", privatePrefix: b}", "takes only one of prefix, privatePrefix"},
		{"false is a value", "Gate", "forProvider: {" + gate + ", open: false, rule: [{action: a}]}", "takes only one of open, rule"},
		{"no blocks conflict with nothing", "Gate", "forProvider: {" + gate + ", open: true, rule: []}", ""},

		{"a block has required fields", "Gate", "forProvider: {" + gate + ", latch: {key: a}}", "spec.forProvider.latch.namespace is a required parameter"},
		{"initProvider stands in within a block", "Gate", "forProvider: {" + gate + ", latch: {key: a}}, initProvider: {latch: {namespace: a}}", ""},
		{"a Secret counts as one of a group", "Gate", "forProvider: {" + gate + ", latch: {namespace: a, codeSecretRef: {name: a, key: b}}}", ""},
		{"a block has groups", "Gate", "forProvider: {" + gate + ", latch: {namespace: a}}", "spec.forProvider.latch needs one of codeSecretRef, key"},
		{"an item has required fields", "Gate", "forProvider: {" + gate + ", rule: [{action: a}, {}]}", "spec.forProvider.rule[1].action: Required value"},
		{"so has an item of an item", "Gate", "forProvider: {" + gate + ", rule: [{action: a, match: [{note: b}]}]}", "rule[0].match[0].path: Required value"},
		{"initProvider stands in for items", "Gate", "forProvider: {" + gate + ", rule: [{}]}, initProvider: {rule: [{action: a}]}", ""},
		{"a list has a limit", "Gate", "forProvider: {" + gate + ", rule: [{action: a}, {action: b}, {action: c}]}", "at most 2 items"},

		{"a value must be allowed", "Gate", "forProvider: {direction: IN, prefix: a}", `supported values: "in", "out"`},
		{"in any case, where the provider takes that", "Gate", "forProvider: {" + gate + ", colors: [RED, blue (DARK)]}", ""},
		{"but no other", "Gate", "forProvider: {" + gate + ", colors: [reddish]}", "colors[0]"},

		{"a whole number is taken", "Gate", "forProvider: {" + gate + ", width: 3}", ""},
		{"and has no fraction", "Gate", "forProvider: {" + gate + ", width: 1.5}", "must be of type integer"},

		{"a resource can be orphaned", "Gate", "deletionPolicy: Orphan, forProvider: {" + gate + "}", ""},
		{"a mistyped policy does not pass for Delete", "Gate", "deletionPolicy: orphan, forProvider: {" + gate + "}", `supported values: "Delete", "Orphan"`},
		{"a ProviderConfig has limits", "ProviderConfig", "limits: {reconcilesPerSecond: 1}", ""},
		{"but no other namespaces", "ProviderConfig", "allowedNamespaces: {names: [a]}", "only for a ClusterProviderConfig"},
		{"and no lookups to allow", "ProviderConfig", "allowedLookups: ['*']", "only for a ClusterProviderConfig"},

		{"a lookup needs its arguments even to observe", "ImageLookup", "managementPolicies: [Observe], forProvider: {}", "spec.forProvider.owner is a required parameter"},
		{"and those of its items", "ImageLookup", "forProvider: {owner: a, filter: [{}]}", "filter[0].name: Required value"},
		{"but nothing else", "ImageLookup", "forProvider: {owner: a, filter: [{name: b}]}", ""},
		{"a ref can choose a lookup", "Server", "forProvider: {networkIdRef: {name: a, kind: NetworkLookup}, imageIdRef: {name: a, kind: ImageLookup}}", ""},
		{"and must, if the resource is not generated", "Server", "forProvider: {imageIdRef: {name: a}}", "imageIdRef.kind: Required value"},

		{"a block can be called metadata", "Crate", "forProvider: {metadata: {label: a}, part: [{size: 1, metadata: [{key: a}]}]}", ""},
		{"and what is beside it is still required", "Crate", "forProvider: {part: [{}]}", "part[0].size: Required value"},

		{"every shape is taken", "Widget", "forProvider: {" + widget + ", anything: [1, {a: b}], pair: [a, {left: 1}], matrix: {A.b: [[true]]}, mapBlock: {a: {port: 1}}, empty: {}}", ""},
		{"a dynamic field can be required", "Widget", "forProvider: {" + widget + "}", "spec.forProvider.anything: Required value"},
		{"a secret is not taken in plain text", "Widget", "forProvider: {" + widget + ", anything: 1, password: a}", `unknown field "spec.forProvider.password"`},
	} {
		t.Run(c.reason, func(t *testing.T) {
			object := decode(t, "{apiVersion: acme.example.org/v1beta1, kind: "+c.kind+", metadata: {name: a}, spec: {"+c.spec+"}}")
			object.SetNamespace(e.Namespace)
			err := e.Kube.Create(t.Context(), object, client.DryRunAll, client.FieldValidation("Strict"))
			if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("got %v, want %q", err, c.refusal)
			}
		})
	}
}
