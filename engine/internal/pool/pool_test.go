package pool

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terrakind/terrakind/internal/protocol"
)

// A fixture counts its starts, each of which takes a second.
type fixture struct {
	*Pool
	t      *testing.T
	starts atomic.Int32
	err    error
}

func run(t *testing.T, options Options, test func(*testing.T, *fixture)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{t: t}
		f.Pool = New(options)
		test(t, f)
	})
}

func (f *fixture) start(context.Context) (*protocol.Provider, map[string]string, error) {
	f.starts.Add(1)
	time.Sleep(time.Second)
	if f.err != nil {
		return nil, nil, f.err
	}
	return protocol.Link(nil), map[string]string{"account": "1"}, nil
}

func (f *fixture) try(namespace, key string) (*Instance, error) {
	return f.Acquire(f.t.Context(), Request{namespace, key, key}, f.start)
}

func (f *fixture) acquire(key string) *Instance {
	f.t.Helper()
	instance, err := f.try(key, key)
	if !errors.Is(err, f.err) {
		f.t.Errorf("got %v, want %v", err, f.err)
	}
	return instance
}

func (f *fixture) expect(starts int32, processes int) {
	f.t.Helper()
	synctest.Wait()
	if f.starts.Load() != starts || f.Len() != processes {
		f.t.Errorf("%d starts left %d processes, want %d and %d", f.starts.Load(), f.Len(), starts, processes)
	}
}

func TestOneProcessPerKeyUntilItIsIdle(t *testing.T) {
	run(t, Options{}, func(t *testing.T, f *fixture) {
		var group sync.WaitGroup
		for range 20 {
			group.Go(func() { f.acquire("idle").Release() })
		}
		group.Wait()
		busy := f.acquire("busy")
		busy.Retain()
		busy.Release()
		time.Sleep(time.Hour)
		f.CloseIdle(time.Minute)
		if again := f.acquire("busy"); again.Provider != busy.Provider || again.Metadata["account"] != "1" {
			t.Errorf("got %+v", again)
		}
		f.expect(2, 1)
	})
}

func TestOldCredentialsLastAsLongAsTheirWork(t *testing.T) {
	run(t, Options{}, func(t *testing.T, f *fixture) {
		old, _ := f.Acquire(t.Context(), Request{"a", "config", "old"}, f.start)
		rotated, _ := f.Acquire(t.Context(), Request{"a", "config", "rotated"}, f.start)
		rotated.Release()
		f.CloseIdle(time.Hour)
		f.expect(2, 2)
		old.Release()
		f.CloseIdle(time.Hour)
		f.expect(2, 1)
	})
}

func TestManyConfigsCannotTakeAllSlots(t *testing.T) {
	run(t, Options{MaxIdle: 8, MaxBusy: 24}, func(t *testing.T, f *fixture) {
		var held []*Instance
		for i := range 8 * 50 {
			if instance, err := f.try(fmt.Sprint(i/50), fmt.Sprint(i)); err == nil {
				held = append(held, instance)
			} else if !errors.Is(err, ErrBusy) {
				t.Fatal(err)
			}
		}
		f.expect(16+7, 16+7)
		// The newcomer's process survives between its reconciles, although the pool is past MaxIdle.
		for range 20 {
			f.acquire("newcomer").Release()
			time.Sleep(time.Second)
		}
		f.expect(24, 24)
		for _, instance := range held {
			instance.Release()
		}
		time.Sleep(2 * linger)
		f.expect(24, 8)
	})
}

func TestASharedProcessCountsForThoseWhoUseIt(t *testing.T) {
	run(t, Options{MaxBusy: 2}, func(t *testing.T, f *fixture) {
		first, _ := f.try("a", "shared")
		_, joined := f.try("b", "shared")
		first.Release()
		_, second := f.try("b", "b")
		_, other := f.try("a", "a")
		if joined != nil || !errors.Is(second, ErrBusy) || other != nil {
			t.Errorf("got %v, %v and %v", joined, second, other)
		}
	})
}

func TestAHangingStartHoldsOnlyItsNamespacesShare(t *testing.T) {
	run(t, Options{MaxBusy: 4}, func(t *testing.T, f *fixture) {
		hang := func(ctx context.Context) (*protocol.Provider, map[string]string, error) {
			f.starts.Add(1)
			<-ctx.Done()
			return nil, nil, ctx.Err()
		}
		for i := range 10 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			if _, err := f.Acquire(ctx, Request{"a", fmt.Sprint(i), fmt.Sprint(i)}, hang); errors.Is(err, ErrBusy) != (i >= 3) {
				t.Errorf("start %d gave %v", i, err)
			}
			cancel()
		}
		f.acquire("b")
		time.Sleep(startTimeout)
		f.expect(4, 1)
	})
}

func TestACycleLargerThanThePoolStillHits(t *testing.T) {
	run(t, Options{MaxIdle: 8}, func(t *testing.T, f *fixture) {
		for i := range 20 * 11 {
			f.acquire(fmt.Sprint(i % 20)).Release()
			time.Sleep(30 * time.Second)
		}
		if hits := 20*11 - f.starts.Load(); hits < 70 || f.Len() != 8 {
			t.Errorf("ten rounds had %d hits with %d processes", hits, f.Len())
		}
	})
}

func TestAnOldProcessFinishesItsWorkAndCloses(t *testing.T) {
	run(t, Options{MaxAge: time.Hour}, func(t *testing.T, f *fixture) {
		old := f.acquire("key")
		time.Sleep(time.Hour)
		if f.acquire("key").Provider == old.Provider {
			t.Error("the old process took new work")
		}
		time.Sleep(time.Minute)
		old.Renew()
		f.acquire("key")
		f.expect(2, 2)
		old.Release()
		f.expect(2, 1)
	})
}

func TestRenewalsBackOff(t *testing.T) {
	run(t, Options{}, func(t *testing.T, f *fixture) {
		var ages []int
		for i := range 9 {
			instance := f.acquire("key")
			if i == 8 {
				time.Sleep(time.Hour)
				instance.Renew()
				instance.Release()
				instance = f.acquire("key")
			}
			age := 0
			for instance.Renew(); f.serving["key"] != nil; instance.Renew() {
				time.Sleep(time.Second)
				f.CloseIdle(time.Minute)
				age++
			}
			instance.Release()
			ages = append(ages, age)
		}
		if !slices.Equal(ages, []int{10, 20, 40, 80, 160, 320, 600, 600, 20}) {
			t.Errorf("renewed at the ages %v", ages)
		}
		f.expect(10, 0)
	})
}

func TestAFailedStartIsRememberedBriefly(t *testing.T) {
	run(t, Options{MaxBusy: 1}, func(_ *testing.T, f *fixture) {
		f.err = errors.New("bad credentials")
		f.acquire("key")
		f.acquire("key")
		f.expect(1, 0)
		time.Sleep(rememberFailure)
		f.err = nil
		f.acquire("key")
		f.expect(2, 1)
	})
}

func TestCloseEndsAStartToo(t *testing.T) {
	run(t, Options{}, func(t *testing.T, f *fixture) {
		running := f.acquire("running")
		time.AfterFunc(time.Millisecond, f.Close)
		for _, key := range []string{"starting", "later"} {
			if _, err := f.try("a", key); !errors.Is(err, ErrStopped) {
				t.Errorf("%s: got %v", key, err)
			}
		}
		running.Release()
		f.expect(2, 0)
	})
}

func TestRandomUseLeaksNothing(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		options := Options{MaxIdle: 1 + random.IntN(8), MaxBusy: 1 + random.IntN(20), MaxAge: time.Minute}
		run(t, options, func(t *testing.T, f *fixture) {
			var held []*Instance
			for range 400 {
				if instance, err := f.try(fmt.Sprint(random.IntN(6)), fmt.Sprint(random.IntN(25))); err == nil {
					held = append(held, instance)
				}
				busy := map[*process]bool{}
				for _, instance := range held {
					busy[instance.process] = true
				}
				if len(busy) > options.MaxBusy || f.Len() > max(options.MaxIdle, options.MaxBusy) || !f.open(held) {
					t.Fatalf("seed %d: %d of %d processes are busy under %+v, all open: %v", seed, len(busy), f.Len(), options, f.open(held))
				}
				if i := random.IntN(30); i < len(held) {
					held[random.IntN(len(held))].Renew()
					held[i].Release()
					held = slices.Delete(held, i, i+1)
				}
			}
			for _, instance := range held {
				instance.Release()
			}
			time.Sleep(time.Hour)
			f.CloseIdle(time.Minute)
			if f.busy+f.Len()+len(f.held)+len(f.serving)+len(f.latest)+len(f.renewals) != 0 {
				t.Errorf("seed %d left %+v", seed, f.Pool)
			}
		})
	}
}

func (f *fixture) open(instances []*Instance) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return !slices.ContainsFunc(instances, func(i *Instance) bool { return !f.processes[i.process] })
}
