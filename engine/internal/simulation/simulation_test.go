package simulation

import (
	"flag"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"
)

var (
	histories = flag.Int("histories", 10_000, "how many histories to run")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first history")
	failFast  = flag.Bool("first", false, "stop at the first broken promise, and do not shrink it")
	shown     = flag.Int("shown", 3, "how many sorts of failure to shrink and show")
)

// A finding has the seeds that broke a promise in one way, and the words of the first.
type finding struct {
	seeds []uint64
	*ViolationError
}

// particulars are the names and numbers in which failures of one sort differ.
var particulars = regexp.MustCompile(`\w+/\w+|"[^"]*"|\S*\d\S*|\b[abcx]\b`)

func sortOf(v *ViolationError) string { return particulars.ReplaceAllString(v.Error(), "_") }

func TestHistories(t *testing.T) {
	// A history's garbage is all there is, so the collector would otherwise run every few histories.
	defer debug.SetGCPercent(debug.SetGCPercent(1000))
	var (
		next     atomic.Int64
		mu       sync.Mutex
		wg       sync.WaitGroup
		findings = map[string]*finding{}
		reasons  = map[string]int{}
	)
	for range runtime.GOMAXPROCS(0) {
		wg.Go(func() {
			runner := NewRunner()
			defer runner.Close()
			for i := next.Add(1); i <= int64(*histories); i = next.Add(1) {
				seed := *firstSeed + uint64(i) - 1
				v := runner.Run(Generate(seed), nil)
				if v == nil {
					continue
				}
				mu.Lock()
				if findings[sortOf(v)] == nil {
					findings[sortOf(v)] = &finding{ViolationError: v}
				}
				findings[sortOf(v)].seeds = append(findings[sortOf(v)].seeds, seed)
				mu.Unlock()
				if *failFast {
					next.Store(int64(*histories))
				}
			}
			mu.Lock()
			defer mu.Unlock()
			for reason, count := range runner.Reasons {
				reasons[reason] += count
			}
		})
	}
	wg.Wait()
	t.Logf("%d histories; a person followed %v", *histories, reasons)
	for i, f := range slices.SortedFunc(maps.Values(findings), func(a, b *finding) int { return len(b.seeds) - len(a.seeds) }) {
		t.Errorf("seed %d breaks the promise of %v (%d such, as %v; make simulate SEED=%[1]d HISTORIES=1)", f.seeds[0], f.ViolationError, len(f.seeds), f.seeds[:min(8, len(f.seeds))])
		if i < *shown && !*failFast {
			t.Log(replay(shrink(Generate(f.seeds[0]), sortOf(f.ViolationError))))
		}
	}
}

func replay(h History) string {
	runner := NewRunner()
	defer runner.Close()
	var trace strings.Builder
	v := runner.Run(h, &trace)
	return fmt.Sprintf("%v:\n%s%v", h, &trace, v)
}

// shrink has rapid drop the events that the failure does not need.
func shrink(h History, sort string) History {
	runner := NewRunner()
	defer runner.Close()
	_ = flag.Set("rapid.nofailfile", "true") // The seed is all that a replay needs.
	_ = flag.Set("rapid.checks", "1000")
	smallest := h
	rapid.Check(quiet{}, func(t *rapid.T) {
		tried := h
		// rapid shrinks a number towards 0, and seldom starts there.
		tried.Events = nil
		for _, e := range h.Events {
			if rapid.Uint64().Draw(t, "keep") != 0 {
				tried.Events = append(tried.Events, e)
			}
		}
		if v := runner.Run(tried, nil); v != nil && sortOf(v) == sort {
			if len(tried.Events) < len(smallest.Events) {
				smallest = tried
			}
			t.Fatal("it still fails")
		}
	})
	return smallest
}

// quiet takes rapid's own report, which says less than the trace.
type quiet struct{ rapid.TB }

func (quiet) Helper()               {}
func (quiet) Name() string          { return "shrink" }
func (quiet) Logf(string, ...any)   {}
func (quiet) Log(...any)            {}
func (quiet) Errorf(string, ...any) {}
func (quiet) FailNow()              {}
func (quiet) Failed() bool          { return false }

// These seeds lie beyond those of make test, and each once showed a fault of the engine.
func TestRareHistories(t *testing.T) {
	runner := NewRunner()
	defer runner.Close()
	for _, seed := range []uint64{
		15920, 26051, 36122, 101638, 112285, 144082, 145155, 198334, 199166, 239472, 263808, 281859, 282101, 406038, 440840, 456136, 473491, 546619, 726238, 730064, 934189,
	} {
		if v := runner.Run(Generate(seed), nil); v != nil {
			t.Errorf("seed %d breaks the promise of %v", seed, v)
		}
	}
}

func TestAHistoryAlwaysTakesTheSameCourse(t *testing.T) {
	for seed := range uint64(50) {
		if first, second := replay(Generate(seed)), replay(Generate(seed)); first != second {
			t.Fatalf("seed %d went two ways:\n%s\n%s", seed, first, second)
		}
	}
}
