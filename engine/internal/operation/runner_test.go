package operation

import (
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/utils/clock"

	"github.com/terrakind/terrakind/engine/internal/fair"
	"github.com/terrakind/terrakind/engine/internal/watch"
)

func TestAReconcileWaitsBrieflyForItsTurnAndIsWokenForALaterOne(t *testing.T) {
	for held, soon := range map[time.Duration]bool{briefWait / 2: true, 2 * briefWait: false} {
		synctest.Test(t, func(t *testing.T) {
			woken := make(chan watch.Reader, 1)
			runner := NewRunner(clock.RealClock{}, 10, nil, func(r watch.Reader) { woken <- r })
			first := Operations{Runner: runner, Reader: watch.Reader{UID: "first"}, Tenant: fair.Tenant{Namespace: "a", Config: "a/default"}, Limits: fair.Limits{Concurrent: 1}}
			second := first
			second.Reader.UID = "second"

			taken, _ := first.Admit()
			time.AfterFunc(held, taken.Cancel)
			asked := time.Now()
			if _, admitted := second.Admit(); admitted != soon || time.Since(asked) != min(held, briefWait) {
				t.Errorf("behind an operation of %s: admitted is %t after %s", held, admitted, time.Since(asked))
			}
			time.Sleep(2 * briefWait)
			if wakes := len(woken); (wakes == 0) != soon {
				t.Errorf("behind an operation of %s: %d wakes", held, wakes)
			}
		})
	}
}
