package value

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terrakind/terrakind/engine/kind"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func asJSON(v any) string { return string(must(json.Marshal(v))) }

func forEachSpec(t *testing.T, check func(schema *kind.Type, spec map[string]any, config cty.Value) error) {
	t.Helper()
	for seed := range uint64(500) {
		g := generator{rand.New(rand.NewPCG(seed, 0))}
		schema := g.object(3)
		spec := g.spec(schema).(map[string]any)
		config, err := FromSpec(schema, spec, "spec", UnknownSecrets)
		if err == nil {
			err = check(schema, spec, config)
		}
		if err != nil {
			t.Fatalf("seed %d, spec %s: %v", seed, asJSON(spec), err)
		}
	}
}

func TestSpecComesBackAsStatusThroughTheWireAndTheStore(t *testing.T) {
	forEachSpec(t, func(schema *kind.Type, spec map[string]any, config cty.Value) error {
		ty := Type(schema)
		sent := must(msgpack.Unmarshal(must(msgpack.Marshal(Complete(schema, config), ty)), ty))
		stored := must(ctyjson.Unmarshal(must(ctyjson.Marshal(sent, ty)), ty))
		if status := asJSON(ToStatus(schema, stored)); status != asJSON(spec) {
			return fmt.Errorf("the status is %s", status)
		}
		return nil
	})
}

func TestStateThatMatchesTheSpecProposesNoChange(t *testing.T) {
	forEachSpec(t, func(schema *kind.Type, _ map[string]any, config cty.Value) error {
		config = Complete(schema, config)
		state := Rewrite(schema, config, func(f *kind.Field, v cty.Value) cty.Value {
			if f.Is(kind.Computed) && v.IsNull() && f.Type == kind.StringType {
				return cty.StringVal("from the cloud")
			}
			return v
		})
		if changes := Changes(schema, state, Proposed(schema, state, config)); len(changes) > 0 {
			return fmt.Errorf("%s would change", changes[0].Path)
		}
		return nil
	})
}

func TestInitProviderAloneIsTheWholeConfig(t *testing.T) {
	forEachSpec(t, func(schema *kind.Type, _ map[string]any, initial cty.Value) error {
		empty := must(FromSpec(schema, nil, "spec", UnknownSecrets))
		if merged := Overlay(schema, empty, initial, initial); !merged.RawEquals(initial) {
			return fmt.Errorf("it became %#v", merged)
		}
		return nil
	})
}

var (
	poolType = &kind.Type{Shape: kind.ShapeObject, Fields: []kind.Field{
		{Name: "node_count", API: "nodeCount", Type: kind.NumberType, Flags: kind.Optional},
		{Name: "size", API: "size", Type: kind.StringType, Flags: kind.Optional},
	}}
	clusterType = &kind.Type{Shape: kind.ShapeObject, Fields: []kind.Field{
		{Name: "any_thing", API: "anyThing", Type: kind.DynamicType, Flags: kind.Optional},
		{Name: "loose", API: "loose", Type: kind.ListOf(poolType), Flags: kind.Optional | kind.FreeForm},
		{Name: "main_pool", API: "mainPool", Type: kind.ListOf(poolType), Flags: kind.Optional | kind.Block | kind.Single},
		{Name: "password", API: "password", Type: kind.StringType, Flags: kind.Optional | kind.Sensitive},
		{Name: "tags", API: "tags", Type: kind.MapOf(kind.StringType), Flags: kind.Optional},
	}}
)

func cluster(spec string) (cty.Value, error) {
	var raw map[string]any
	if err := Parse([]byte(spec), &raw); err != nil {
		return cty.NilVal, err
	}
	return FromSpec(clusterType, raw, "spec", func(_ *kind.Field, ref any, _ string) (cty.Value, error) { return cty.StringVal(ref.(string)), nil })
}

func TestUnsetEmptyAndZeroDiffer(t *testing.T) {
	unset, empty := must(cluster(`{"mainPool": {}}`)), must(cluster(`{"tags": {}, "mainPool": {"nodeCount": 0, "size": ""}}`))
	for _, path := range []string{"tags", "main_pool.0.node_count", "main_pool.0.size"} {
		if !Get(unset, path).IsNull() || Get(empty, path).IsNull() {
			t.Errorf("%s is %#v when unset, and %#v when empty", path, Get(unset, path), Get(empty, path))
		}
	}
}

func TestInitProviderFollowsTheCloudAfterCreation(t *testing.T) {
	spec, initial := must(cluster(`{"mainPool": {"size": "large"}, "tags": {"a": "1"}}`)), must(cluster(`{"mainPool": {"nodeCount": 1}, "tags": {"b": "1"}}`))
	state := must(cluster(`{"mainPool": {"size": "small", "nodeCount": 7}, "tags": {"a": "2", "b": "2", "c": "2"}}`))
	got := asJSON(ToStatus(clusterType, Overlay(clusterType, spec, initial, state)))
	if want := `{"mainPool":{"nodeCount":7,"size":"large"},"tags":{"a":"1","b":"2"}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestChangesUseTheAPIsNamesAndHideSecrets(t *testing.T) {
	before := must(cluster(`{"anyThing": {"a_b": [1, "x"]}, "mainPool": {"nodeCount": 1}, "passwordSecretRef": "old", "tags": {"a.b": "1", "same": "1"}}`))
	after := must(cluster(`{"anyThing": 9007199254740993, "mainPool": {"nodeCount": 2}, "passwordSecretRef": "new", "tags": {"same": "1"}}`))
	var got []string
	for _, c := range Changes(clusterType, before, after) {
		got = append(got, c.Where(clusterType)+" "+c.Show(c.Before)+" "+c.Show(c.After))
	}
	want := `anyThing {"a_b":[1,"x"]} 9007199254740993; mainPool.nodeCount 1 2; passwordSecretRef (hidden) (hidden); tags["a.b"] "1" null`
	if strings.Join(got, "; ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
	if status := asJSON(ToStatus(clusterType, before)); strings.Contains(status, "old") {
		t.Errorf("the status has the password: %s", status)
	}
}

func TestBadValuesNameTheirField(t *testing.T) {
	for spec, want := range map[string]string{
		`{"mainPool": {"nodeCount": "1"}}`:          "spec.mainPool.nodeCount must be of type number",
		`{"mainPool": {"nodeCount": 1e1000000000}}`: "spec.mainPool.nodeCount is too large a number",
		`{"loose": [{}, {"node_count": 1}]}`:        `spec.loose[1] has no field "node_count"`,
		`{"tags": {"a": []}}`:                       `spec.tags["a"] must be of type string`,
	} {
		if _, err := cluster(spec); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", spec, err, want)
		}
	}
}
