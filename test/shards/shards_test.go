package shards_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

// holdCreates answers no create of a project whose name has the prefix, until
// release. Harbor carries out those that lands picks, and never hears of the rest.
func (e *env) holdCreates(prefix string, lands func(name string) bool) (await func(n int), release func()) {
	var held atomic.Int64
	released := make(chan struct{})
	e.Cloud.Intercept(func(call sandbox.Call, harbor http.Handler) http.Handler {
		name := created(call)
		if !strings.HasPrefix(name, prefix) {
			return harbor
		}
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			answer := &httptest.ResponseRecorder{Code: http.StatusServiceUnavailable}
			if lands(name) {
				harbor.ServeHTTP(answer, r)
			}
			held.Add(1)
			<-released
			w.Header().Set("Location", answer.Header().Get("Location"))
			w.WriteHeader(answer.Code)
		})
	})
	release = sync.OnceFunc(func() {
		e.Cloud.Intercept(nil)
		close(released)
	})
	e.t.Cleanup(release)
	return func(n int) {
		e.t.Helper()
		e.Eventually(fmt.Sprintf("%d creates", n), func() error {
			if got := int(held.Load()); got < n {
				return fmt.Errorf("%d have started", got)
			}
			return nil
		})
	}, release
}

func TestStandbyTakesOverFromALeaderKilledDuringCreates(t *testing.T) {
	const each = 6
	e := start(t)
	shards := map[string]*harness.Provider{}
	for _, name := range []string{"a", "b", "c"} {
		shards[name] = e.startShard(name, "--leader-election")
	}
	awaitCreates, release := e.holdCreates("a-", func(name string) bool { return name < "a-4" })
	interrupted, others := e.projects("a", each), slices.Concat(e.projects("b", each), e.projects("c", each))
	unclaimed := e.projects("nobody", 1)[0]
	awaitCreates(each)
	standby := e.startShard("a", "--leader-election")

	// Each shard has its own leader, so the others are not held up.
	others.WaitReady()
	e.AwaitPolls(1)
	if names := e.written(standby); len(names) > 0 {
		t.Errorf("the standby wrote to %v while the leader lived", names)
	}

	shards["a"].Kill()
	release()
	interrupted.WaitReady()
	e.wantCreatedOnce(slices.Concat(interrupted, others)...)
	e.wantProjects(3 * each)

	shards["a"] = standby
	for shard, provider := range shards {
		names := e.written(provider)
		if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, shard+"-") }) {
			t.Errorf("shard %s wrote to %v", shard, names)
		}
	}
	if status := unclaimed.Field("status.conditions"); status != "" {
		t.Errorf("a project of no shard has conditions %s", status)
	}

	e.DeleteAll()
	e.wantProjects(0)
}

func TestResourceMovesBetweenShards(t *testing.T) {
	e := start(t)
	a, b := e.startShard("a"), e.startShard("b")
	project := e.projects("a", 1)[0].WaitReady()
	id := project.Field("status.atProvider.id")

	// A reference reaches into another shard.
	label := e.apply("HarborLabel", "label", "b", "{projectIdRef: {name: a-0}}").WaitReady()
	if got := label.Field("status.atProvider.projectId"); got != id {
		t.Errorf("the label is in %s, want %s", got, id)
	}

	// The way back shows that the first shard does not act on what it remembers.
	for i, to := range []struct {
		shard    string
		provider *harness.Provider
	}{{"b", b}, {"a", a}} {
		before, quota := len(e.written(to.provider)), fmt.Sprint(i+1)
		project.Patch(fmt.Sprintf("{metadata: {labels: {shard: %s}}, spec: {forProvider: {storageQuota: %s}}}", to.shard, quota))
		project.WaitField("status.atProvider.storageQuota", quota).WaitReady()
		e.Eventually("shard "+to.shard+" to write", func() error {
			if len(e.written(to.provider)) == before {
				return fmt.Errorf("%s was updated by another", project)
			}
			return nil
		})
	}
	e.wantCreatedOnce(project)
	e.AssertIdle()
	e.DeleteAll()
	e.wantProjects(0)
}

func TestResourceMovesDuringItsCreate(t *testing.T) {
	e := start(t)
	e.startShard("a")
	b := e.startShard("b")
	awaitCreates, release := e.holdCreates("a-", func(string) bool { return true })
	project := e.projects("a", 1)[0]
	awaitCreates(1)
	project.Patch("metadata: {labels: {shard: b}}")
	e.Eventually("the second shard to wait for the first", func() error {
		if !strings.Contains(b.Log(), "operation runs elsewhere") {
			return errors.New("its log does not say so")
		}
		return nil
	})

	// The first shard now gets its answer, for a resource that is no longer its own.
	release()
	project.WaitReady()
	project.Patch("spec: {forProvider: {public: true}}").WaitField("status.atProvider.public", "true").WaitReady()
	e.wantCreatedOnce(project)
	project.Delete()
	e.wantProjects(0)
}

func TestOverlappingShardsAreReportedAndDoNoHarm(t *testing.T) {
	e := start(t)
	e.startShard("a")
	e.StartProvider("--watch-selector=shard in (a,b)")
	shared, single := e.projects("a", 5).WaitReady(), e.projects("b", 1).WaitReady()
	overlaps := func(o *harness.Object) bool {
		return slices.ContainsFunc(o.Warnings(), func(warning string) bool {
			return strings.HasPrefix(warning, "OverlappingShards") && strings.Contains(warning, "shard=a") && strings.Contains(warning, "shard in (a,b)")
		})
	}
	for _, o := range shared {
		e.Eventually("a warning about "+o.String(), func() error {
			if !overlaps(o) {
				return fmt.Errorf("it has %q", o.Warnings())
			}
			return nil
		})
	}
	if overlaps(single[0]) {
		t.Errorf("%s is in one shard, and has the warnings %q", single[0], single[0].Warnings())
	}
	e.wantCreatedOnce(shared...)
	e.DeleteAll()
	e.wantProjects(0)
}

func TestOwnerInAnotherShardIsRespected(t *testing.T) {
	e := start(t)
	e.startShard("a")
	e.startShard("b")
	e.apply("HarborProject", "owner", "a", "{name: shop}").WaitReady()
	second := e.apply("HarborProject", "second", "b", "{name: shop}").Patch("metadata: {annotations: {crossplane.io/external-name: shop}}")
	second.WaitCondition("Synced", "False", "AlreadyManaged")
	second.Delete()
	e.wantProjects(1)
}

func TestShardByNamespace(t *testing.T) {
	e := start(t)
	elsewhere := &env{Env: harness.Harbor(t, e.fake), t: t, fake: e.fake}
	theirs := elsewhere.projects("theirs", 1)[0]
	provider := e.StartProvider("--leader-election")
	e.projects("ours", 1).WaitReady()
	e.AwaitPolls(1)
	e.wantProjects(1)

	elsewhere.StartProvider("--leader-election")
	theirs.WaitReady()
	if names := e.written(provider); slices.Contains(names, theirs.Name) {
		t.Errorf("the first namespace's provider wrote to %v", names)
	}
}

func TestNewWorkGoesFirstAfterARestart(t *testing.T) {
	const old = 40
	e := start(t)
	provider := e.StartProvider()
	e.projects("old", old).WaitReady()
	provider.Stop()
	before := len(e.Cloud.Calls())

	// At this rate, polling them all takes half a minute.
	provider.Flags = append(provider.Flags, "--max-reconcile-rate=1")
	provider.Start()
	e.AwaitPolls(1)
	e.projects("new", 1).WaitReady()
	polled := map[string]bool{}
	for _, call := range e.Cloud.Calls()[before:] {
		if created(call) != "" {
			break
		}
		if strings.HasPrefix(call.Path, "/api/v2.0/projects/") {
			polled[call.Path] = true
		}
	}
	if len(polled) >= old {
		t.Errorf("the new project waited for all %d old ones to be polled", old)
	}
}
