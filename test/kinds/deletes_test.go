package kinds_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/kind"
	aws "github.com/terrakind/terrakind/internal/controller/aws"
	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/faults"
	"github.com/terrakind/terrakind/test/harness"
)

// TestDeletes shows that a resource is deleted in the same way however its object came by it. The cloud
// refuses every write meanwhile, so each resource can be deleted once for each way. Azure's committed kinds have no such arguments.
func TestDeletes(t *testing.T) {
	if !slices.Contains(strings.Fields(*providers), "aws") {
		t.Skip("run make test-deletes")
	}
	box, cluster := harness.Sandbox(t)
	examples := slices.DeleteFunc(load(t, box.Root, "aws"), func(x *example) bool {
		return !hasDeleteArguments(x.objects[0]) || (x.limit != nil && x.limit.Step != remove)
	})
	install(t, box, cluster, "aws", examples)
	b := &batch{t: t, env: harness.AWS(t)}
	subjects := b.gather(examples)
	b.env.StartProvider("--poll=1h")
	for _, m := range b.members {
		b.apply(m, create, "", "*")
	}
	b.await(create, func(m *member, live *unstructured.Unstructured) error {
		m.created = live
		return ready(live)
	})
	for _, m := range b.members {
		if m.failure != nil {
			t.Fatalf("%s was not created", m.manifest.GetKind())
		}
	}

	var want []string
	for _, way := range []struct {
		name    string
		arrival func(*member) *unstructured.Unstructured
	}{{"created", nil}, {"adopted or imported", adopted}, {"restored", restored}} {
		for _, m := range subjects {
			if way.arrival != nil {
				harness.Check(t, b.env.Kube.Create(t.Context(), way.arrival(m)))
			}
			m.present = true
		}
		b.await(adopt, func(_ *member, live *unstructured.Unstructured) error { return settled(live) })
		got := b.refusedDeletes(subjects)
		if way.arrival == nil {
			want = got
			t.Logf("%d kinds send %d calls:\n%s", len(subjects), len(got), strings.Join(got, "\n"))
		}
		if !slices.Equal(got, want) || len(got) < len(subjects)/2 {
			t.Errorf("%s resources are deleted by\n%s", way.name, strings.Join(got, "\n"))
		}
	}
}

func hasDeleteArguments(object *unstructured.Unstructured) bool {
	return slices.ContainsFunc(aws.Provider().Kinds, func(k *kind.Kind) bool {
		return k.GVK == object.GroupVersionKind() && slices.ContainsFunc(k.Schema.Fields, func(f kind.Field) bool { return f.Is(kind.OnDelete) })
	})
}

// settled also waits for the update that sends an adopted resource its password.
func settled(live *unstructured.Unstructured) error {
	if all := conditions(live); strings.Contains(all, "Reconciling=True") {
		return errors.New(all)
	}
	return ready(live)
}

// adopted is the manifest with the external name, which is also what terrakind import writes.
func adopted(m *member) *unstructured.Unstructured {
	object := m.manifest.DeepCopy()
	meta.SetExternalName(object, meta.GetExternalName(m.created))
	object.Object["spec"].(map[string]any)["providerConfigRef"] = map[string]any{"kind": "ProviderConfig", "name": "default"}
	return object
}

func restored(m *member) *unstructured.Unstructured {
	object := m.created.DeepCopy()
	object.SetUID("")
	object.SetResourceVersion("")
	delete(object.Object, "status")
	return object
}

// randomToken matches the idempotency tokens, which differ with each call.
var randomToken = regexp.MustCompile(`(?i)client(request)?token"?[=:]"?[\w-]+`)

// refusedDeletes deletes the objects, and returns the calls that the provider tried. It then lets the objects go.
func (b *batch) refusedDeletes(subjects []*member) []string {
	var mu sync.Mutex
	calls := map[string]bool{}
	b.env.Cloud.Intercept(func(call sandbox.Call, emulator http.Handler) http.Handler {
		if !call.Write {
			return emulator
		}
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			calls[fmt.Sprintf("%s %s?%s %s", call.Action, path.Clean(call.Path), r.URL.RawQuery, randomToken.ReplaceAll(call.Body, nil))] = true
			faults.Answer(http.StatusBadRequest, "")(w, r, emulator)
		})
	})
	defer b.env.Cloud.Intercept(nil)

	all := b.members
	defer func() { b.members = all }()
	b.members = subjects
	b.await(remove, func(m *member, live *unstructured.Unstructured) error {
		if err := b.delete(m, live); !strings.Contains(conditions(live), "cannot delete the resource") {
			return err
		}
		// It must go at once, since what it refers to waits for it.
		orphan := client.RawPatch("application/merge-patch+json", []byte(`{"spec": {"deletionPolicy": "Orphan"}}`))
		harness.Check(b.t, client.IgnoreNotFound(b.env.Kube.Patch(b.t.Context(), live, orphan)))
		return errors.New("it is not gone")
	})
	for _, m := range subjects {
		if m.failure != nil {
			b.t.Fatalf("%s: %s", m.manifest.GetKind(), m.failure.message)
		}
	}
	mu.Lock()
	defer mu.Unlock()
	return slices.Sorted(maps.Keys(calls))
}
