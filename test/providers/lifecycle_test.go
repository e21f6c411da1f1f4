package providers_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/test/harness"
)

// A suite is a file in testdata. Each resource of the provider has a case or a reason for having none.
type suite struct {
	Cases   []lifeCycle
	LeftOut map[string]string
}

// A lifeCycle says how to try a resource. In all its texts, $NAME is a name that nothing else has.
type lifeCycle struct {
	Resources []string
	// Create is spec.forProvider, and Update a merge patch of it. Replaces says that this needs a new resource.
	Create, Update string
	Replaces       bool
	// Created and Updated are what the server then shows.
	Created, Updated string
	// AdoptionUpdates says that an adoption updates once, since the server does not show an argument: a secret, or one that only the provider uses.
	AdoptionUpdates bool
	// ImportID is the external name to adopt by, if the provider cannot import by the one that the resource has.
	ImportID string
	// Setup, Read and Drift are in the server's own language.
	Setup, Read, Drift string
	// Object is the apiVersion and kind of a Kubernetes object, and perhaps its name.
	Object string
}

// A server is asked directly, not through the provider.
type server interface {
	setup(t *testing.T, e *harness.Env, c lifeCycle)
	// read returns the value that the case is about, and a version that changes with each write.
	read(t *testing.T, e *harness.Env, c lifeCycle) (value, version string)
	drift(t *testing.T, e *harness.Env, c lifeCycle)
}

func groupKind(provider, kind string) schema.GroupKind {
	return schema.GroupKind{Group: provider + ".terrakind.io", Kind: kind}
}

func field(u *unstructured.Unstructured, path string) string {
	value, err := fieldpath.Pave(u.Object).GetValue(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(value)
}

// trySuite takes the provider's kinds through their cases. complete fills in what a case leaves out.
func trySuite(t *testing.T, provider string, kinds map[string]string, s server, complete func(*lifeCycle)) {
	text, err := os.ReadFile("testdata/" + provider + ".yaml")
	harness.Check(t, err)
	var all suite
	harness.Check(t, yaml.UnmarshalStrict(text, &all))
	covered := slices.Collect(maps.Keys(all.LeftOut))
	for _, c := range all.Cases {
		covered = append(covered, c.Resources...)
	}
	if slices.Sort(covered); !slices.Equal(covered, slices.Sorted(maps.Keys(kinds))) {
		t.Errorf("the cases and reasons are for\n%v\nbut the resources are\n%v", covered, slices.Sorted(maps.Keys(kinds)))
	}
	for _, c := range all.Cases {
		complete(&c)
		for _, resource := range c.Resources {
			t.Run(strings.TrimPrefix(resource, provider+"_"), func(t *testing.T) {
				t.Parallel()
				e := harness.New(t)
				e.Patience = 90 * time.Second
				c.named(e.Namespace).try(t, e, s, groupKind(provider, kinds[resource]))
			})
		}
	}
}

func (c lifeCycle) named(name string) lifeCycle {
	for _, text := range []*string{&c.ImportID, &c.Create, &c.Update, &c.Created, &c.Updated, &c.Setup, &c.Read, &c.Drift, &c.Object} {
		*text = strings.ReplaceAll(*text, "$NAME", name)
	}
	return c
}

func (c lifeCycle) try(t *testing.T, e *harness.Env, s server, kind schema.GroupKind) {
	apply := func(name, annotations, forProvider string) *harness.Object {
		return e.Apply(fmt.Sprintf("{apiVersion: %s/v1beta1, kind: %s, metadata: {name: %s, annotations: {%s}}, spec: {forProvider: %s}}",
			kind.Group, kind.Kind, name, annotations, forProvider))[0]
	}
	shows := func(step, want string) (version string) {
		t.Helper()
		e.Eventually("the server to show "+step, func() error {
			var got string
			if got, version = s.read(t, e, c); got != want {
				return fmt.Errorf("it has %q, want %q", got, want)
			}
			return nil
		})
		return version
	}
	// A write that changes nothing may leave the version as it is, so the events count too.
	staysClean := func(step string, o *harness.Object, version string, updates int) {
		t.Helper()
		time.Sleep(2 * poll)
		if _, now := s.read(t, e, c); now != version || writes(o, "Updated") > updates || o.WaitReady().Field("status.plan") != "" {
			t.Fatalf("after %s the plan is not clean: version %s became %s, the plan is %q, and there were %d updates",
				step, version, now, o.Field("status.plan"), writes(o, "Updated"))
		}
	}

	harness.Check(t, e.Kube.AwaitKind(t.Context(), kind))
	s.setup(t, e, c)
	first := apply("first", "", c.Create).WaitReady()
	staysClean("the create", first, shows("the create", c.Created), 0)

	if c.Replaces {
		first.Patch(`metadata: {annotations: {terrakind.io/replace: allow}}`)
	}
	first.Patch("spec: {forProvider: " + c.Update + "}")
	shows("the update", c.Updated)
	first.WaitReady().WaitField("status.plan", "")

	_, before := s.read(t, e, c)
	s.drift(t, e, c)
	if _, after := s.read(t, e, c); after == before {
		t.Fatal("the drift changed nothing")
	}
	version := shows("the repair", c.Updated)
	time.Sleep(poll)
	first.WaitReady().WaitField("status.plan", "")

	name, spec := cmp.Or(c.ImportID, first.ExternalName()), first.Field("spec.forProvider")
	first.Patch(`spec: {deletionPolicy: Orphan}`).Delete()
	second := apply("second", fmt.Sprintf("crossplane.io/external-name: %q", name), spec).WaitReady()
	allowed := 0
	if c.AdoptionUpdates {
		time.Sleep(poll)
		second.WaitReady().WaitField("status.plan", "")
		version, allowed = shows("the adoption", c.Updated), 1
	}
	staysClean("the adoption", second, version, allowed)
	if writes(second, "Created") > 0 {
		t.Fatal("the resource was created again, not adopted")
	}

	second.Delete()
	shows("the delete", "")
}

func writes(o *harness.Object, verb string) (n int) {
	for _, event := range o.Events() {
		if event.Reason == verb+"ExternalResource" {
			n += max(1, int(event.Count))
		}
	}
	return n
}
