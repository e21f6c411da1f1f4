package engine

import (
	"fmt"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

const poll = 10 * time.Minute

func TestPollsSpreadOutAfterARestart(t *testing.T) {
	for name, c := range map[string]struct {
		old bool
		// earliest bounds the first wait and the second.
		earliest [2]time.Duration
	}{
		"from before the start": {true, [2]time.Duration{time.Minute, 9 * time.Minute}},
		"made since":            {false, [2]time.Duration{9 * time.Minute, 9 * time.Minute}},
	} {
		t.Run(name, func(t *testing.T) {
			// So many draws miss a tenth of the range once in 10^44 runs.
			tenths := [2]map[time.Duration]bool{{}, {}}
			for range 1000 {
				p := pace{spread: c.old}
				for i, earliest := range c.earliest {
					wait, urgent := p.next(lifecycle.Step{}, poll, time.Time{})
					if wait < earliest || wait > poll || urgent {
						t.Fatalf("wait %d is %s (urgent: %v), want %s to %s", i+1, wait, urgent, earliest, poll)
					}
					tenths[i][(wait-earliest)*10/(poll-earliest+1)] = true
				}
			}
			for i, reached := range tenths {
				if len(reached) != 10 {
					t.Errorf("wait %d reaches only %d tenths of its range", i+1, len(reached))
				}
			}
		})
	}
}

func TestFailuresBackOffUntilOneReconcileSucceeds(t *testing.T) {
	var p pace
	now := time.Unix(1000, 0)
	near := func(wait, most time.Duration) bool { return wait > most*4/5 && wait <= most }
	for i, want := range []int{1, 2, 4, 8, 16, 32, 60, 60} {
		if wait, _ := p.next(lifecycle.Step{BackOff: true}, poll, now); !near(wait, time.Duration(want)*time.Second) {
			t.Errorf("after failure %d the wait is %s", i+1, wait)
		}
	}
	if wait, urgent := p.next(lifecycle.Step{RetryAt: now.Add(5 * time.Second)}, poll, now); wait != 5*time.Second || !urgent {
		t.Errorf("a step's own time gives %s (urgent: %v)", wait, urgent)
	}
	if wait, _ := p.next(lifecycle.Step{BackOff: true}, poll, now); !near(wait, time.Second) {
		t.Errorf("after a success the wait is %s", wait)
	}
}

func TestResourcesOfAConfigArePolledTogether(t *testing.T) {
	start, minutes := time.Unix(1_900_000_000, 0), map[time.Duration]bool{}
	for i := range 200 {
		var due []time.Duration
		for _, ended := range []time.Duration{0, 7 * time.Second, 4 * time.Minute} {
			p := pace{together: fmt.Sprint("team/account-", i)}
			wait, _ := p.next(lifecycle.Step{}, poll, start.Add(ended))
			if wait <= 0 || wait > poll {
				t.Fatalf("the wait is %s", wait)
			}
			due = append(due, (ended+wait)%poll)
		}
		if minutes[due[0]/time.Minute] = true; len(slices.Compact(due)) != 1 {
			t.Errorf("the resources of config %d are due at %v", i, due)
		}
	}
	if len(minutes) != 10 {
		t.Errorf("200 configs use only the minutes %v of the interval", minutes)
	}
}

func TestResourceSetsItsIntervalAboveTheFloor(t *testing.T) {
	o := options{Poll: poll, MinPoll: time.Minute}
	for text, want := range map[string]time.Duration{"": poll, "2h": 2 * time.Hour, "5M": 5 * time.Minute, "1s": time.Minute, "-1m": poll, "soon": poll} {
		if got := o.pollOf(&metav1.ObjectMeta{Annotations: map[string]string{pollAnnotation: text}}); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
