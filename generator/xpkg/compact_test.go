package xpkg

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

func TestFlowKeepsEveryValue(t *testing.T) {
	texts := []any{
		"", "y", "no", "null", "~", "1e3", "0o7", "=", "<<", "*0", "&a b", "a: b, c", "# d", `"\`, "\n---\n", "\x00\x1b\x7f\u0085\u2028\ufeff", "é😀",
		"a text that is long enough for an alias",
	}
	keys := map[string]any{}
	for _, text := range texts {
		keys[text.(string)] = text
	}
	want := map[string]any{
		"texts": texts, "again": texts, "keys": keys, "deep": []any{keys, []any{keys}},
		"empty": []any{map[string]any{}, map[string]any{}, []any{}, []any{}}, "others": []any{nil, true, -1.5, 1e21, 1e-7},
	}
	var got map[string]any
	text := appendFlow(nil, want)
	if err := yaml.UnmarshalStrict(text, &got); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s\n%s", text, diff)
	}
}

func TestPackedCRDIsTheSameAndSmaller(t *testing.T) {
	usual, err := os.ReadFile("../../package/aws/crds/ecs.aws.terrakind.io_services.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var want, got extv1.CustomResourceDefinition
	if err := yaml.Unmarshal(usual, &want); err != nil {
		t.Fatal(err)
	}
	packed, err := appendCRDs(t.Context(), nil, slices.Values([]*extv1.CustomResourceDefinition{want.DeepCopy()}))
	if err == nil {
		err = yaml.UnmarshalStrict(packed, &got)
	}
	if err != nil {
		t.Fatal(err)
	}
	wantJSON, _ := json.MarshalIndent(want, "", " ")
	gotJSON, _ := json.MarshalIndent(got, "", " ")
	if diff := cmp.Diff(string(wantJSON), string(gotJSON)); diff != "" {
		t.Error(diff)
	}
	if len(packed) > len(usual)/2 {
		t.Errorf("%d bytes became %d", len(usual), len(packed))
	}
}
