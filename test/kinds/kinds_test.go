// Package kinds_test takes the generated example of every kind through its life
// in the sandbox, and writes the outcome to docs/<provider>-kinds.md. It is
// slow, so it runs only through make test-kinds.
package kinds_test

import (
	"flag"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/internal/sandbox/fakeazure"
	"github.com/terrakind/terrakind/test/harness"
)

var (
	providers = flag.String("providers", "", "the providers to test, with spaces between")
	only      = flag.String("only", "", "globs such as ec2/*, with commas between, that pick files of examples-generated/<provider>")
)

// clouds gives a test a fresh account of each provider's emulator.
var clouds = map[string]func(testing.TB) *harness.Env{
	"aws":   harness.AWS,
	"azure": func(t testing.TB) *harness.Env { return harness.Azure(t, fakeazure.New()) },
}

func TestMain(m *testing.M) { harness.Main(m) }

// An example is one file of examples-generated.
type example struct {
	// name is like "ec2/vpc".
	name string
	// objects has the kind itself first, then all that it refers to.
	objects []*unstructured.Unstructured
	limit   *limit
	outcome *failure
}

// A limit is an entry of limits/<provider>.yaml: something that the emulator
// cannot serve. The kind still runs, and must fail in just this way.
type limit struct {
	Step  step   `json:"step"`
	Error string `json:"error"`
	Why   string `json:"why"`
}

func TestKinds(t *testing.T) {
	if *providers == "" {
		t.Skip("run make test-kinds")
	}
	requireMatches(t)
	for provider := range strings.FieldsSeq(*providers) {
		t.Run(provider, func(t *testing.T) { testProvider(t, provider) })
	}
}

// requireMatches fails if a glob of ONLY picks nothing, which would otherwise pass for a success.
func requireMatches(t *testing.T) {
	var names []string
	for provider := range strings.FieldsSeq(*providers) {
		names = append(names, exampleNames(t, filepath.Join("..", "..", "examples-generated", provider))...)
	}
	for glob := range strings.SplitSeq(*only, ",") {
		if *only != "" && !slices.ContainsFunc(names, func(name string) bool { return matches(glob, name) }) {
			t.Fatalf("ONLY has %q, which matches no example of %s: write a file of examples-generated/<provider> without .yaml, such as ec2/vpc", glob, *providers)
		}
	}
}

func exampleNames(t *testing.T, dir string) []string {
	var names []string
	for _, pattern := range []string{"*.yaml", "*/*.yaml"} {
		files, err := fs.Glob(os.DirFS(dir), pattern)
		harness.Check(t, err)
		for _, file := range files {
			names = append(names, strings.TrimSuffix(file, ".yaml"))
		}
	}
	return names
}

func testProvider(t *testing.T, provider string) {
	if clouds[provider] == nil {
		t.Fatalf("there is no emulator for %q", provider)
	}
	box, cluster := harness.Sandbox(t)
	examples := load(t, box.Root, provider)
	install(t, box, cluster, provider, examples)

	// What a limited kind leaves behind must not keep another from being deleted.
	batches := map[string][]*example{}
	for _, x := range examples {
		name := "served"
		if x.limit != nil {
			name = "limited"
		}
		batches[name] = append(batches[name], x)
	}
	// Most of a batch's time is the provider's own sleeps, so they run side by side.
	var running sync.WaitGroup
	for name, batch := range batches {
		running.Go(func() { t.Run(name, func(t *testing.T) { run(t, clouds[provider](t), batch) }) })
	}
	if running.Wait(); t.Failed() {
		return
	}

	for _, x := range examples {
		switch got, want := x.outcome, x.limit; {
		case got != nil && (want == nil || got.step != want.Step || !strings.Contains(got.message, want.Error)):
			t.Errorf("%s: %s: %.600s", x.name, got.step, got.message)
			x.limit = nil
		case got == nil && want != nil:
			t.Errorf("%s passes: remove it from limits/%s.yaml", x.name, provider)
		}
	}
	writePage(t, box.Root, provider, examples)
}

func load(t *testing.T, root, provider string) []*example {
	limits := map[string]*limit{}
	if text, err := os.ReadFile(filepath.Join("limits", provider+".yaml")); !os.IsNotExist(err) {
		harness.Check(t, err)
		harness.Check(t, yaml.UnmarshalStrict(text, &limits))
	}
	dir := filepath.Join(root, "examples-generated", provider)
	var examples []*example
	for _, name := range exampleNames(t, dir) {
		x := &example{name: name}
		x.limit = limits[x.name]
		delete(limits, x.name)
		if picked(x.name) {
			var err error
			x.objects, err = sandbox.DecodeFiles(filepath.Join(dir, name+".yaml"))
			harness.Check(t, err)
			examples = append(examples, x)
		}
	}
	for name := range limits {
		t.Errorf("limits/%s.yaml names %s, which has no example", provider, name)
	}
	if len(examples) == 0 {
		t.Skipf("no example of %s matches %q", provider, *only)
	}
	return examples
}

// install applies the examples' CRDs in one go, which is far quicker than waiting for each.
func install(t *testing.T, box *sandbox.Sandbox, cluster *sandbox.Cluster, provider string, examples []*example) {
	used := map[schema.GroupKind]bool{}
	for _, x := range examples {
		for _, object := range x.objects {
			used[object.GroupVersionKind().GroupKind()] = true
		}
	}
	crds, err := box.CRDs(provider + ".terrakind.io")
	harness.Check(t, err)
	harness.Check(t, cluster.InstallCRDs(t.Context(), slices.DeleteFunc(crds, func(crd *unstructured.Unstructured) bool {
		return !used[schema.GroupKind{Group: field(crd, "spec.group"), Kind: field(crd, "spec.names.kind")}]
	})...))
}

func picked(name string) bool {
	return *only == "" || slices.ContainsFunc(strings.Split(*only, ","), func(glob string) bool { return matches(glob, name) })
}

func matches(glob, name string) bool {
	ok, _ := path.Match(strings.TrimSpace(glob), name) // A bad glob matches nothing.
	return ok
}
