package fair

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/utils/clock"
)

// A roundsDriver enters again on each wake, and notes when each config's work began.
type roundsDriver struct {
	*Rounds[*job]
	starting atomic.Bool

	mu    sync.Mutex
	began map[string][]time.Time
	// running counts the jobs of each config, and most the configs that had any at once.
	running map[string]int
	most    int
}

func runRounds(t *testing.T, test func(*testing.T, *roundsDriver)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		d := &roundsDriver{began: map[string][]time.Time{}, running: map[string]int{}}
		d.Rounds = NewRounds(clock.RealClock{}, d.starting.Load, func(j *job, _ int) { d.enter(j) })
		test(t, d)
		d.starting.Store(false)
		time.Sleep(time.Hour)
		d.Rounds.mu.Lock()
		defer d.Rounds.mu.Unlock()
		if len(d.byConfig)+len(d.byKey) > 0 {
			t.Errorf("%d rounds and %d keys are left", len(d.byConfig), len(d.byKey))
		}
	})
}

func (d *roundsDriver) enter(j *job) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !j.began.IsZero() || !d.Enter(j, j.Tenant, j.priority) {
		return
	}
	j.began = time.Now()
	d.began[j.Config] = append(d.began[j.Config], j.began)
	d.running[j.Config]++
	d.most = max(d.most, len(d.running))
	time.AfterFunc(j.takes, func() {
		d.mu.Lock()
		if d.running[j.Config]--; d.running[j.Config] == 0 {
			delete(d.running, j.Config)
		}
		d.mu.Unlock()
		d.Done(j)
	})
}

// waitOf enters an edit, and returns how long it waited.
func (d *roundsDriver) waitOf(tenant Tenant) time.Duration {
	edit, asked := &job{Tenant: tenant}, time.Now()
	d.enter(edit)
	time.Sleep(30 * time.Minute)
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.began[tenant.Config][0].Sub(asked)
}

func TestARestartPollsEachConfigInOneRound(t *testing.T) {
	// One config has no polls, and the other's are last in line.
	for _, edited := range []string{"a/edited", "a/199"} {
		runRounds(t, func(t *testing.T, d *roundsDriver) {
			for i := range 1000 {
				d.enter(&job{Tenant: Tenant{"a", fmt.Sprint("a/", i%200)}, priority: -1, takes: time.Second})
			}
			if wait := d.waitOf(Tenant{"a", edited}); wait > 0 {
				t.Errorf("an edit of %s waited %s behind the polls", edited, wait)
			}
			for i := range 200 {
				config, want := fmt.Sprint("a/", i), 5
				if config == edited {
					want++
				}
				if began := d.began[config]; len(began) != want || len(slices.Compact(slices.Clone(began))) != 1 {
					t.Fatalf("the work of %s began at %v", config, began)
				}
			}
			if d.most != 4 {
				t.Errorf("%d configs ran at once, want three that poll and the edited one", d.most)
			}
		})
	}
}

func TestRoundsThatHangLoseTheirPlacesOnceNothingStarts(t *testing.T) {
	for starts, want := range map[time.Duration]time.Duration{0: roundPatience, 9500 * time.Millisecond: 10 * time.Second} {
		runRounds(t, func(t *testing.T, d *roundsDriver) {
			d.starting.Store(true)
			time.AfterFunc(starts, func() { d.starting.Store(false) })
			for i := range workRounds {
				d.enter(&job{Tenant: Tenant{fmt.Sprint(i), fmt.Sprint(i, "/default")}, takes: 5 * time.Minute})
			}
			if wait := d.waitOf(Tenant{"a", "a/default"}); wait != want {
				t.Errorf("with starts for %s, another waited %s, want %s", starts, wait, want)
			}
		})
	}
}

func TestAKeyLeavesTheRoundOfItsEarlierConfig(t *testing.T) {
	runRounds(t, func(t *testing.T, d *roundsDriver) {
		moving := &job{}
		for i := range 2 * workRounds {
			if !d.Enter(moving, Tenant{"a", fmt.Sprint("a/", i)}, 0) {
				t.Fatalf("its %d earlier configs kept their places", i)
			}
		}
		d.Done(moving)
	})
}
