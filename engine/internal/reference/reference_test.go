package reference

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	k8sschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/terrakind/terrakind/engine/internal/graph"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// networks are the targets, oldest first. Each has the label "first" with its first letter, and its name in capitals for an ID.
// The namespace "theirs" has them too, and shares those whose name has a 2.
type networks []string

func (networks) Kind(string) string { return "Network" }

func (n networks) Get(_ context.Context, _ string, key types.NamespacedName) (*Candidate, error) {
	if !slices.Contains(n, key.Name) || (key.Namespace != "ours" && !strings.Contains(key.Name, "2")) {
		return nil, nil
	}
	node := graph.Node{Kind: k8sschema.GroupKind{Kind: "Network"}, Key: key}
	return &Candidate{Node: node, Ready: key.Name != "unready", Attributes: func() any { return map[string]any{"id": strings.ToUpper(key.Name)} }}, nil
}

func (n networks) List(ctx context.Context, _, namespace string, labels map[string]string) ([]*Candidate, error) {
	var found []*Candidate
	for _, name := range n {
		if c, _ := n.Get(ctx, "", types.NamespacedName{Namespace: namespace, Name: name}); c != nil && strings.HasPrefix(name, labels["first"]) {
			found = append(found, c)
		}
	}
	return found, nil
}

func resolver(inLists string, names ...string) Resolver {
	return Resolver{Finder: networks(names), Namespace: "ours", Filled: new(Filled), InLists: DecodeInLists(inLists)}
}

func referable(name, ref string, t *kind.Type) kind.Field {
	return kind.Field{API: name, Type: t, Reference: &kind.Reference{Ref: ref, Selector: name + "Selector", Targets: []kind.Target{{Resource: "network", Path: "id"}}}}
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
		{"Nothing is written into a list.", `{'rules': [{'to': 'X'}, {'toRef': {'name': 'a1'}}]}`, `{}`},
		{"A missing target is named.", `{'rules': [{'toRef': {'name': 'none'}}]}`, `Network "none" to exist, for spec.rules[0].toRef`},
		{"A target must be ready.", `{'oneRef': {'name': 'unready'}}`, `Network "unready" to be ready`},
		{"What is shared can be named.", `{'oneRef': {'name': 'a2', 'namespace': 'theirs'}}`, `{'one':'A2'}`},
		{"The rest is awaited.", `{'oneRef': {'name': 'a1', 'namespace': 'theirs'}}`, `Network "theirs/a1" to exist and be shared, for spec.oneRef; its owner must list ours in`},
		{"A selector sees only what is shared.", `{'oneSelector': {'namespace': 'theirs'}}`, `{'one':'A2','oneRef':{'name':'a2','namespace':'theirs'}}`},
		{"It does not move on from a share that was withdrawn.", `{'oneSelector': {'namespace': 'theirs'}, 'oneRef': {'name': 'a1', 'namespace': 'theirs'}}`, `Network "theirs/a1" to exist and be shared`},
		{"Nor does a list lose an optional one.", `{'many': ['A1', 'A2'], 'manyRefs': [{'name': 'a1', 'namespace': 'theirs', 'policy': {'resolution': 'Optional'}}, {'name': 'a2'}]}`, `{}`},
		{"The kinds on offer are listed.", `{'oneRef': {'name': 'a1', 'kind': 'Disk'}}`, `spec.oneRef cannot refer to a Disk; use one of Network`},
	} {
		patch, err := resolver("", "a1", "b1", "a2", "unready").Resolve(t.Context(), schema, parse(t, c.spec), "spec")
		var plain map[string]any
		_ = value.Recode(patch, &plain)
		got := show(plain)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s\ngot  %s\nwant %s", c.reason, got, c.want)
		}
	}
}

// A reconcile resolves again after it has generated a password.
func TestResolvingTwiceChangesNothingMore(t *testing.T) {
	r, spec := resolver("", "a1", "a2"), parse(t, `{'oneSelector': {}, 'manySelector': {}}`)
	for _, want := range []int{4, 0} {
		if patch, err := r.Resolve(t.Context(), schema, spec, "spec"); err != nil || len(patch) != want {
			t.Fatalf("got %v and %v, want %d entries", patch, err, want)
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

func TestReferencesInsideAListAreRemembered(t *testing.T) {
	const selector, once = `{'toSelector': {'matchLabels': {'first': 'a'}}}`, `{'toRef': {'name': 'b1', 'policy': {'resolve': 'IfNotPresent'}}}`
	remembered := ""
	for _, step := range []struct{ reason, networks, rules, want, targets string }{
		{"They resolve.", "a2 b1", selector + `,` + once, "A2 B1", "a2 b1"},
		{"A selector keeps its choice when the items move, and IfNotPresent its value.", "a1 a2", once + `,` + selector, "B1 A2", "b1 a2"},
		{"A reference that is removed leaves nothing.", "a1 a2 b1", `{},` + selector, "<nil> A2", "a2"},
		{"A choice that no longer matches is made again.", "a1", selector, "A1", "a1"},
	} {
		r, text := resolver(remembered, strings.Fields(step.networks)...), `{'rules': [`+step.rules+`]}`
		spec := parse(t, text)
		if patch, err := r.Resolve(t.Context(), schema, spec, "spec"); err != nil || len(patch) > 0 {
			t.Fatalf("%s\ngot %v, %v", step.reason, patch, err)
		}
		var got, targets []string
		for _, rule := range spec["rules"].([]any) {
			got = append(got, fmt.Sprint(rule.(map[string]any)["to"]))
		}
		remembered = r.InLists.Encode()
		resolver(remembered).Targets(schema, parse(t, text), func(_ string, key types.NamespacedName) { targets = append(targets, key.Name) })
		if strings.Join(got, " ") != step.want || strings.Join(targets, " ") != step.targets {
			t.Errorf("%s\ngot %v from %v, want %s from %s", step.reason, got, targets, step.want, step.targets)
		}
	}
}

func TestSharedWith(t *testing.T) {
	for annotation, want := range map[string]bool{"": false, "team": true, "a, team ,b": true, "*": true, "team-a,ateam": false, "te*": false} {
		if got := SharedWith(&metav1.ObjectMeta{Namespace: "platform", Annotations: map[string]string{ShareAnnotation: annotation}}, "team"); got != want {
			t.Errorf("%q: got %t", annotation, got)
		}
	}
}
