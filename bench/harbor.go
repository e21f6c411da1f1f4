package main

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
)

const projectsPath = "/api/v2.0/projects"

var (
	harborKind  = schema.GroupVersion{Group: "harbor.terrakind.io", Version: "v1beta1"}.WithKind
	harborKinds = []string{"HarborRegistry", "HarborProject", "HarborLabel"}
)

// A harborStage has one side's provider and CRDs, and a fake Harbor.
type harborStage struct {
	*stage
	side          side
	fake          *fakeharbor.Server
	reads         readCounter
	earlierWrites int
	// While slow is set, a call takes one of the places for a while.
	slow           atomic.Bool
	places         chan struct{}
	calls, refused atomic.Int64
}

func (c *compareCmd) withHarbor(ctx context.Context, s side, trial func(*harborStage) error) error {
	binary, crds := s.provider(c.root)
	definitions, err := sandbox.DecodeFiles(crds)
	if err != nil {
		return err
	}
	definitions = slices.DeleteFunc(definitions, func(crd *unstructured.Unstructured) bool {
		kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
		return !slices.Contains(harborKinds, kind)
	})
	return withStage(ctx, func(stage *stage) error {
		h := &harborStage{stage: stage, side: s, fake: fakeharbor.New(), places: make(chan struct{}, slowCalls)}
		if c.Profiles != "" {
			h.profiles = filepath.Join(c.Profiles, string(s))
		}
		if err := h.cluster.InstallCRDs(ctx, definitions...); err != nil {
			return err
		}
		cloud := h.box.ServeHarbor(h)
		if !s.isPeer() {
			// The peer has no limits for a ProviderConfig, so the flags alone limit both sides.
			cloud.Settings = map[string]any{"limits": map[string]any{"reconcilesPerSecond": int64(1000), "maxConcurrentOperations": int64(100)}}
		}
		if err := h.install(ctx, binary, cloud); err != nil {
			return err
		}
		h.flags, h.provider.Env = append(h.flags, s.flags()...), s.collector()
		return trial(h)
	})
}

// ServeHTTP counts the reads of projects. A poll makes exactly one, on either side.
func (h *harborStage) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if project, ok := strings.CutPrefix(r.URL.Path, projectsPath+"/"); ok && r.Method == http.MethodGet && !strings.Contains(project, "/") {
		h.reads.add(project)
	}
	if h.calls.Add(1); h.slow.Load() {
		h.places <- struct{}{}
		time.Sleep(slowCall)
		<-h.places
	}
	answer := httptest.NewRecorder()
	h.fake.ServeHTTP(answer, r)
	if r.Method == http.MethodDelete && answer.Code >= http.StatusBadRequest && answer.Code != http.StatusNotFound {
		h.refused.Add(1)
	}
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w) // Only a provider that has gone does not take it.
}

// start returns once the provider has taken one object of each kind to Ready, so that no trial times its start-up.
func (h *harborStage) start(ctx context.Context, flags ...string) error {
	if err := h.restart(ctx, flags...); err != nil {
		return err
	}
	warmUp := chain("warm-up")
	for i := range warmUp {
		if err := h.load(ctx, warmUp[i:i+1]); err != nil {
			return err
		}
	}
	// The warm-up's writes are not the trial's.
	writes, err := h.settledWrites(ctx)
	h.earlierWrites = len(writes)
	return err
}

// account prints where the time of the last piece of work went, and counts its writes.
func (h *harborStage) account(ctx context.Context, took cost) (int, error) {
	all, err := h.settledWrites(ctx)
	if err != nil {
		return 0, err
	}
	writes := all[h.earlierWrites:]
	h.earlierWrites = len(all)
	progress("    %.1f CPU s in the provider and %.1f in the cluster: %s", took.cpu.Seconds(), took.cluster.Seconds(), summarize(writes))
	return len(writes), nil
}

// restartPolling restarts the provider with a short poll interval, and returns
// when it has looked at each of the n projects and the warm-up's.
func (h *harborStage) restartPolling(ctx context.Context, n int) error {
	h.process.Stop()
	h.reads.reset()
	poll := min(max(time.Duration(n)*5*time.Millisecond, 2*time.Second), 20*time.Second)
	if err := h.restart(ctx, unlimitedRate, "--poll="+poll.String()); err != nil {
		return err
	}
	return h.awaitPolled(ctx, n+1)
}

func (h *harborStage) awaitPolled(ctx context.Context, n int) error {
	return h.await(ctx, func(context.Context) error {
		if seen := h.reads.distinct(); seen < n {
			return fmt.Errorf("only %d projects were read", seen)
		}
		return nil
	})
}

// expectProjects checks that the work was done, and done once.
func (h *harborStage) expectProjects(n int) error {
	r, w := httptest.NewRequest(http.MethodGet, projectsPath, nil), httptest.NewRecorder()
	r.SetBasicAuth(fakeharbor.Admin, fakeharbor.AdminPassword)
	h.fake.ServeHTTP(w, r)
	// Harbor starts with one, and the warm-up makes one.
	if got := w.Header().Get("X-Total-Count"); got != strconv.Itoa(n+2) {
		return fmt.Errorf("Harbor has %s projects instead of %d", got, n+2)
	}
	return nil
}

func projects(from, to int) []*unstructured.Unstructured {
	var all []*unstructured.Unstructured
	for i := from; i < to; i++ {
		name := fmt.Sprintf("project-%d", i)
		all = append(all, managed(harborKind("HarborProject"), name, "default", fields{"name": name, "public": true, "storageQuota": int64(10)}))
	}
	return all
}

// chain is a registry, a proxy cache of it, and a label in that project.
func chain(name string) []*unstructured.Unstructured {
	ref := fields{"name": name}
	return []*unstructured.Unstructured{
		managed(harborKind("HarborRegistry"), name, "default", fields{"name": name, "providerName": "harbor", "endpointUrl": "https://registry.example.com"}),
		managed(harborKind("HarborProject"), name, "default", fields{"name": name, "registryIdRef": ref}),
		managed(harborKind("HarborLabel"), name, "default", fields{"name": name, "projectIdRef": ref}),
	}
}

func reversedChains(n int) []*unstructured.Unstructured {
	var all []*unstructured.Unstructured
	for i := range n {
		all = append(all, chain(fmt.Sprintf("chain-%d", i))...)
	}
	slices.Reverse(all)
	return all
}

type readCounter struct {
	mu    sync.Mutex
	count int
	seen  map[string]bool
}

func (c *readCounter) add(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.count++
	if c.seen != nil {
		c.seen[name] = true
	}
}

func (c *readCounter) reset() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.seen = map[string]bool{}
}

func (c *readCounter) total() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.count
}

func (c *readCounter) distinct() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.seen)
}
