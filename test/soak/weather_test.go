package soak_test

import (
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/faults"
)

// weather makes one call in ten fail, and can catch a write for a kill to interrupt.
type weather struct {
	cloud string

	mu                  sync.Mutex
	random              *rand.Rand
	calm                bool
	calls, failed, vpcs int
	trap                *trap
	// lastCut is when a write last went unanswered, or a process was killed.
	lastCut time.Time
}

type trap struct {
	// skip is how many writes pass first, and carryOut whether the cloud gets the one that is caught.
	skip     int
	carryOut bool
	caught   chan struct{}
}

func newWeather(cloud *sandbox.Cloud, random *rand.Rand) *weather {
	w := &weather{cloud: cloud.Name, random: random}
	cloud.StopRecording()
	cloud.Intercept(func(call sandbox.Call, emulator http.Handler) http.Handler {
		fault := w.pick(call)
		if fault == nil {
			return emulator
		}
		return http.HandlerFunc(func(answer http.ResponseWriter, r *http.Request) { fault(answer, r, emulator) })
	})
	return w
}

func (w *weather) pick(call sandbox.Call) faults.Fault {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.calm {
		return nil
	}
	w.calls++
	if t := w.trap; t != nil && call.Write {
		if t.skip--; t.skip < 0 {
			w.trap = nil
			return t.spring
		}
	}
	// Only a VPC can be made twice by the SDK's repeat, and too few are made to leave that to chance.
	if call.Action == "CreateVpc" {
		if w.vpcs++; w.vpcs%4 == 1 {
			w.failed++
			return loseAnswer
		}
	}
	if w.random.IntN(10) > 0 {
		return nil
	}
	w.failed++
	switch w.random.IntN(4) {
	case 0:
		return faults.Refuse(w.cloud, http.StatusServiceUnavailable, "ServiceUnavailable")
	case 1:
		return faults.Refuse(w.cloud, http.StatusTooManyRequests, "Throttling")
	case 2:
		return faults.Refuse(w.cloud, http.StatusUnauthorized, "AuthFailure")
	}
	if call.Write {
		w.lastCut = time.Now()
	}
	if w.random.IntN(3) == 0 {
		return faults.Drop
	}
	return loseAnswer
}

func loseAnswer(w http.ResponseWriter, r *http.Request, emulator http.Handler) {
	faults.CarryOut(r, emulator)
	faults.Drop(w, r, emulator)
}

func (t *trap) spring(w http.ResponseWriter, r *http.Request, emulator http.Handler) {
	if t.carryOut {
		faults.CarryOut(r, emulator)
	}
	close(t.caught)
	faults.Hang(w, r, emulator)
}

// catchWrite leaves a coming write unanswered. The channel is closed when that has happened.
func (w *weather) catchWrite(skip int, carryOut bool) <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.trap = &trap{skip: skip, carryOut: carryOut, caught: make(chan struct{})}
	return w.trap.caught
}

func (w *weather) noteKill() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lastCut = time.Now()
}

// cutSince reports whether a create that began then can have been left without an answer.
func (w *weather) cutSince(began time.Time) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return !w.lastCut.Before(began)
}

func (w *weather) catchNothing() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.trap = nil
}

// clear ends the faults, and counts the calls until then.
func (w *weather) clear() (calls, failed int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.calm = true
	return w.calls, w.failed
}
