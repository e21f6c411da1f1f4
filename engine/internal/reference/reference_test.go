package reference

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// networks are the targets, oldest first. Each has the label "first" with its first letter, and its name in capitals for an ID.
type networks []string

func (networks) Kind(string) string { return "Network" }

func (n networks) Get(_ context.Context, _, name string) (*Candidate, error) {
	if !slices.Contains(n, name) {
		return nil, nil
	}
	return &Candidate{Name: name, Ready: name != "unready", Value: func(string) any { return strings.ToUpper(name) }}, nil
}

func (n networks) List(_ context.Context, _ string, labels map[string]string) ([]*Candidate, error) {
	var found []*Candidate
	for _, name := range n {
		if strings.HasPrefix(name, labels["first"]) {
			found = append(found, &Candidate{Name: name})
		}
	}
	return found, nil
}

func referable(name, ref string, t *kind.Type) kind.Field {
	return kind.Field{API: name, Type: t, Reference: &kind.Reference{Ref: ref, Selector: name + "Selector", Targets: []kind.Target{{Resource: "network"}}}}
}

var schema = &kind.Type{Shape: kind.ShapeObject, Fields: []kind.Field{
	referable("many", "manyRefs", kind.ListOf(kind.StringType)),
	referable("one", "oneRef", kind.StringType),
	{API: "rules", Type: kind.ListOf(&kind.Type{Shape: kind.ShapeObject, Fields: []kind.Field{referable("to", "toRef", kind.StringType)}})},
}}

func parse(t *testing.T, text string) (spec map[string]any) {
	t.Helper()
	if err := value.Parse([]byte(strings.ReplaceAll(text, "'", `"`)), &spec); err != nil {
		t.Fatal(err)
	}
	return spec
}

func show(v map[string]any) string {
	text, _ := json.Marshal(v)
	return strings.ReplaceAll(string(text), `"`, "'")
}

func TestResolve(t *testing.T) {
	for _, c := range []struct{ reason, spec, want string }{
		{"A changed ref resolves again.", `{'one': 'A1', 'oneRef': {'name': 'b1'}}`, `{'one':'B1'}`},
		{"What is resolved needs no patch.", `{'one': 'A1', 'oneRef': {'name': 'a1'}}`, `{}`},
		{"A list keeps its order.", `{'manyRefs': [{'name': 'b1'}, {'name': 'a1'}]}`, `{'many':['B1','A1']}`},
		{"A selector takes the oldest match.", `{'oneSelector': {'matchLabels': {'first': 'a'}}}`, `{'one':'A1','oneRef':{'name':'a1'}}`},
		{"A selector keeps its choice.", `{'one': 'A2', 'oneRef': {'name': 'a2'}, 'oneSelector': {'matchLabels': {'first': 'a'}}}`, `{}`},
		{"New matches go last.", `{'manyRefs': [{'name': 'a2'}], 'manySelector': {'matchLabels': {'first': 'a'}}}`, `{'many':['A2','A1'],'manyRefs':[{'name':'a2'},{'name':'a1'}]}`},
		{"IfNotPresent resolves once.", `{'one': 'X', 'oneRef': {'name': 'a1', 'policy': {'resolve': 'IfNotPresent'}}}`, `{}`},
		{"An optional target may be missing.", `{'oneRef': {'name': 'none', 'policy': {'resolution': 'Optional'}}}`, `{}`},
		{"A list of blocks is patched whole.", `{'rules': [{'to': 'X'}, {'toRef': {'name': 'a1'}}]}`, `{'rules':[{'to':'X'},{'to':'A1','toRef':{'name':'a1'}}]}`},
		{"A missing target is named.", `{'rules': [{'toRef': {'name': 'none'}}]}`, `Network "none" to exist, for spec.rules[0].toRef`},
		{"A target must be ready.", `{'oneRef': {'name': 'unready'}}`, `Network "unready" to be ready`},
		{"Other tenants are out of reach.", `{'oneRef': {'name': 'a1', 'namespace': 'theirs'}}`, `spec.oneRef names namespace "theirs"`},
		{"The kinds on offer are listed.", `{'oneRef': {'name': 'a1', 'kind': 'Disk'}}`, `spec.oneRef cannot refer to a Disk; use one of Network`},
	} {
		patch, err := Resolver{Finder: networks{"a1", "b1", "a2", "unready"}, Namespace: "ours", Filled: new(Filled)}.Resolve(t.Context(), schema, parse(t, c.spec), "spec")
		got := show(patch)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s\ngot  %s\nwant %s", c.reason, got, c.want)
		}
	}
}

func TestKeepResolvedKeepsOnlyWhatIsStillAskedFor(t *testing.T) {
	earlier := parse(t, `{'one': 'A2', 'oneRef': {'name': 'a2'}, 'oneSelector': {}, 'many': ['A1'], 'manyRefs': [{'name': 'a1'}], 'rules': [{'to': 'A1', 'toRef': {'name': 'a1'}}]}`)
	spec := parse(t, `{'oneSelector': {}, 'manyRefs': [{'name': 'b1'}], 'rules': [{'toRef': {'name': 'a1'}}]}`)
	KeepResolved(schema, earlier, spec)
	if want := `{'manyRefs':[{'name':'b1'}],'one':'A2','oneRef':{'name':'a2'},'oneSelector':{},'rules':[{'to':'A1','toRef':{'name':'a1'}}]}`; show(spec) != want {
		t.Errorf("got %s, want %s", show(spec), want)
	}
}
