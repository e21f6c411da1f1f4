package fair

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/utils/clock"
	clocktesting "k8s.io/utils/clock/testing"
)

type job struct {
	Tenant
	limits   Limits
	priority int
	// takes is how long the job holds its place. If it is negative, the job hangs.
	takes time.Duration
	leave func()
	began time.Time
}

const hangs = -1

// A driver enters again on each wake, as the engine does, and checks the limits.
type driver struct {
	*Gate[*job]
	t       *testing.T
	mu      sync.Mutex
	started []*job
	running map[string]int
	all     int
}

func run(t *testing.T, total Limits, test func(*testing.T, *driver)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		d := &driver{t: t, running: map[string]int{}}
		d.Gate = NewGate(clock.RealClock{}, total, func(j *job, _ int) { d.enter(j) })
		test(t, d)
	})
}

func (d *driver) enter(j *job) bool {
	leave, ok := d.Enter(j, j.Tenant, j.limits, j.priority)
	if !ok {
		return false
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.started = append(d.started, j)
	d.running[j.Config]++
	d.all++
	if over(d.running[j.Config], j.limits) || over(d.all, d.total.Limits) {
		d.t.Errorf("%d run, %d of them with %s", d.all, d.running[j.Config], j.Config)
	}
	j.began, j.leave = time.Now(), func() {
		d.mu.Lock()
		d.running[j.Config]--
		d.all--
		d.mu.Unlock()
		leave()
		leave()
	}
	if j.takes >= 0 {
		time.AfterFunc(j.takes, j.leave)
	}
	return true
}

func over(n int, limits Limits) bool { return limits.Concurrent > 0 && n > limits.Concurrent }

// add enters n copies of the job, and counts those that got in at once.
func (d *driver) add(n int, j job) (in int) {
	for range n {
		if d.enter(new(j)) {
			in++
		}
	}
	return in
}

// after lets time pass, and returns all jobs that have started.
func (d *driver) after(delay time.Duration) []*job {
	time.Sleep(delay)
	synctest.Wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.started)
}

func own(namespace string, config int) Tenant {
	return Tenant{namespace, fmt.Sprint(namespace, "/", config)}
}

func count(jobs []*job, namespace string) (n int) {
	for _, j := range jobs {
		if j.Namespace == namespace {
			n++
		}
	}
	return n
}

func TestANewcomerGetsInWhileOthersHang(t *testing.T) {
	for _, c := range []struct{ limit, hanging, lone int }{{2, 1, 1}, {4, 1, 3}, {10, 4, 6}, {17, 8, 9}, {32, 8, 24}, {64, 8, 48}, {256, 8, 192}} {
		// Each job has a config of its own, which must gain its namespace nothing.
		run(t, Limits{Concurrent: c.limit}, func(t *testing.T, d *driver) {
			for i := range c.hanging * 300 {
				d.add(1, job{Tenant: own(fmt.Sprint(i/300), i), takes: hangs})
			}
			if lone := count(d.after(time.Hour), "0"); lone != c.lone || d.add(1, job{Tenant: own("new", 0), takes: hangs}) != 1 {
				t.Errorf("total %+v: the first got %d, and %d run", c, lone, d.all)
			}
		})
		run(t, Limits{}, func(t *testing.T, d *driver) {
			limits := Limits{Concurrent: c.limit}
			for i := range c.hanging {
				d.add(300, job{Tenant: Tenant{fmt.Sprint(i), "shared"}, limits: limits, takes: hangs})
			}
			if lone := count(d.after(time.Hour), "0"); lone != c.lone || d.add(1, job{Tenant: Tenant{"new", "shared"}, limits: limits, takes: hangs}) != 1 {
				t.Errorf("shared config %+v: the first got %d, and %d run", c, lone, d.all)
			}
		})
	}
}

func TestANamespaceUsesAllOfItsOwnConfig(t *testing.T) {
	run(t, Limits{Concurrent: 64}, func(t *testing.T, d *driver) {
		if in := d.add(100, job{Tenant: own("a", 0), limits: Limits{Concurrent: 10}, takes: hangs}); in != 10 {
			t.Errorf("%d got in", in)
		}
	})
}

func TestAHangingConfigLeavesRoomInItsNamespace(t *testing.T) {
	run(t, Limits{Concurrent: 32}, func(t *testing.T, d *driver) {
		if in := d.add(100, job{Tenant: own("a", 0), takes: hangs}); in != 23 || d.add(1, job{Tenant: own("a", 1), takes: hangs}) != 1 {
			t.Errorf("the first config got %d, and %d run", in, d.all)
		}
	})
}

func TestSlowWorkGainsNoPlaces(t *testing.T) {
	run(t, Limits{Concurrent: 28}, func(t *testing.T, d *driver) {
		for i := range 200 {
			d.add(1, job{Tenant: own("slow", i), takes: 10 * time.Second})
		}
		d.add(2000, job{Tenant: own("quick", 0), takes: time.Second})
		d.after(time.Minute)
		if held := d.running["quick/0"]; held < 9 || held > 11 {
			t.Errorf("the quick namespace holds %d of %d", held, d.all)
		}
	})
}

func TestTheRateIsSharedByNamespace(t *testing.T) {
	run(t, Limits{Concurrent: 64, PerSecond: 10}, func(t *testing.T, d *driver) {
		for i := range 1000 {
			d.add(1, job{Tenant: own("many", i%50)})
		}
		if burst := len(d.after(0)); burst != 10 {
			t.Errorf("the burst was %d", burst)
		}
		d.add(1, job{Tenant: own("one", 0), takes: hangs})
		d.add(1000, job{Tenant: own("one", 0)})
		if jobs := d.after(20 * time.Second); len(jobs) != 210 || count(jobs, "one") != 100 {
			t.Errorf("the namespace with one config got %d of %d", count(jobs, "one"), len(jobs))
		}
	})
}

func TestABusyNamespaceGetsItsPartOfASharedRate(t *testing.T) {
	run(t, Limits{}, func(t *testing.T, d *driver) {
		d.add(100, job{Tenant: Tenant{"a", "shared"}, limits: Limits{PerSecond: 1}})
		d.add(100, job{Tenant: Tenant{"b", "shared"}, limits: Limits{PerSecond: 1}})
		d.add(1000, job{Tenant: own("b", 0), limits: Limits{PerSecond: 20}})
		if got := count(d.after(20*time.Second), "a"); got != 11 {
			t.Errorf("the other namespace got %d of 21", got)
		}
	})
}

func TestOrderWithinAConfig(t *testing.T) {
	run(t, Limits{Concurrent: 1}, func(t *testing.T, d *driver) {
		var jobs []*job
		for _, priority := range []int{0, -100, 0, 5, 0, -100, 9} {
			jobs = append(jobs, &job{Tenant: own("a", 0), priority: priority, takes: time.Second})
			d.enter(jobs[len(jobs)-1])
		}
		d.enter(jobs[2])
		jobs[5].priority = 7
		d.enter(jobs[5])
		d.Cancel(jobs[6])
		var order []int
		for _, j := range d.after(time.Minute) {
			order = append(order, slices.Index(jobs, j))
		}
		if !slices.Equal(order, []int{0, 5, 3, 2, 4, 1}) {
			t.Errorf("got %v", order)
		}
	})
}

func TestEditsPassPollsWithoutStarvingThem(t *testing.T) {
	run(t, Limits{Concurrent: 1}, func(t *testing.T, d *driver) {
		for i := range 20 {
			d.add(100, job{Tenant: own(fmt.Sprint(i), 0), priority: -100, takes: time.Second})
		}
		before := len(d.after(50 * time.Second))
		d.add(1000, job{Tenant: own("edits", 0), takes: time.Second})
		jobs := d.after(3 * 21 * time.Second)[before:]
		if count(jobs[:10], "edits") != 10 {
			t.Errorf("only %d of the next ten were edits", count(jobs[:10], "edits"))
		}
		for i := range 20 {
			if count(jobs, fmt.Sprint(i)) == 0 {
				t.Errorf("namespace %d was not polled in three rounds", i)
			}
		}
	})
}

func TestAReservationLapsesOrIsDropped(t *testing.T) {
	fake, woken := clocktesting.NewFakeClock(time.Now()), make(chan string, 9)
	g := NewGate(fake, Limits{Concurrent: 1}, func(key string, priority int) { woken <- fmt.Sprint(key, priority) })
	leave, _ := g.Enter("holder", own("a", 0), Limits{}, 0)
	for _, key := range []string{"lapses", "canceled", "moves", "last"} {
		g.Enter(key, own("a", 0), Limits{}, 3)
	}
	for _, step := range []struct {
		do   func()
		want string
	}{
		{leave, "lapses3"},
		{func() { fake.Step(lapse) }, "canceled3"},
		{func() { g.Cancel("canceled") }, "moves3"},
		{func() { g.Enter("moves", own("a", 1), Limits{}, -1) }, "last3"},
	} {
		step.do()
		if got := <-woken; got != step.want {
			t.Fatalf("woke %s, want %s", got, step.want)
		}
	}
	if _, ok := g.Enter("last", own("a", 0), Limits{}, 3); !ok {
		t.Error("the reservation was not kept")
	}
}

func TestThrottlingBacksTheConfigOff(t *testing.T) {
	run(t, Limits{}, func(t *testing.T, d *driver) {
		for i, seconds := range []int{1, 2, 4, 8, 16, 32, 60, 60, 1} {
			if i == 8 {
				d.Succeeded("shared")
			}
			for range 50 {
				d.Throttled("shared")
			}
			j, from, want := &job{Tenant: Tenant{fmt.Sprint(i), "shared"}}, time.Now(), time.Duration(seconds)*time.Second
			if d.enter(j) || d.add(1, job{Tenant: own(j.Namespace, 0)}) != 1 {
				t.Fatal("the wrong config was paused")
			}
			d.after(2 * time.Minute)
			if pause := j.began.Sub(from); pause < want/2 || pause > want {
				t.Errorf("pause %d was %v, want up to %v", i, pause, want)
			}
		}
	})
}

func TestRaisedLimitsApplyAtOnce(t *testing.T) {
	run(t, Limits{}, func(t *testing.T, d *driver) {
		d.add(2, job{Tenant: own("a", 0), limits: Limits{PerSecond: 1e-300}})
		before := len(d.after(time.Hour))
		d.Enter(&job{}, own("a", 0), Limits{PerSecond: 1}, 0)
		if after := len(d.after(time.Second)); before != 1 || after != 2 {
			t.Errorf("%d started before, and %d after", before, after)
		}
	})
}

func TestRandomWorkAllRunsWithinItsLimits(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		limits := func() Limits {
			return Limits{[]int{0, 1, 2, 5, 40}[random.IntN(5)], []float64{0, 0.5, 3, 50}[random.IntN(4)]}
		}
		total, configs := limits(), []Limits{limits(), limits(), limits(), limits()}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			run(t, total, func(t *testing.T, d *driver) {
				wanted := d.addRandom(random, configs)
				jobs := d.after(24 * time.Hour)
				for _, j := range wanted {
					if j.began.IsZero() {
						t.Fatalf("%+v never ran", j)
					}
				}
				checkRate(t, jobs, total)
				byConfig := map[string][]*job{}
				for _, j := range jobs {
					byConfig[j.Config] = append(byConfig[j.Config], j)
				}
				for _, jobs := range byConfig {
					checkRate(t, jobs, jobs[0].limits)
				}
				d.add(1, job{Tenant: own("last", 0)})
				d.after(time.Second)
				if d.total.used+len(d.tickets)+len(d.namespaces)+len(d.waiting.members) != 0 || len(d.configs) != 1 {
					t.Errorf("left: %d places, %d keys, %d namespaces, %d configs", d.total.used, len(d.tickets), len(d.namespaces), len(d.configs))
				}
			})
		})
	}
}

// addRandom returns the jobs that it did not cancel.
func (d *driver) addRandom(random *rand.Rand, configs []Limits) (wanted []*job) {
	for range 200 {
		config := random.IntN(len(configs))
		j := &job{Tenant: own(fmt.Sprint(random.IntN(12)), config), limits: configs[config], priority: random.IntN(3) - 1, takes: time.Duration(random.IntN(3000)) * time.Millisecond}
		if config < 2 {
			j.Config = fmt.Sprint("shared", config)
		}
		d.enter(j)
		wanted = append(wanted, j)
		switch random.IntN(20) {
		case 0:
			i := random.IntN(len(wanted))
			d.Cancel(wanted[i])
			wanted = slices.Delete(wanted, i, i+1)
		case 1:
			d.Throttled(j.Config)
		case 2:
			d.Succeeded(j.Config)
		case 3, 4:
			d.after(time.Second)
		}
	}
	return wanted
}

func checkRate(t *testing.T, jobs []*job, limits Limits) {
	t.Helper()
	for i, first := range jobs {
		for n, last := range jobs[i:] {
			if span := last.began.Sub(first.began); limits.PerSecond > 0 && float64(n+1) > max(limits.PerSecond, 1)+limits.PerSecond*span.Seconds()+0.01 {
				t.Fatalf("%d started in %v at a rate of %v", n+1, span, limits.PerSecond)
			}
		}
	}
}

func TestEndlessWorkStarvesNoTenant(t *testing.T) {
	for seed := range uint64(20) {
		synctest.Test(t, func(t *testing.T) { workEndlessly(t, seed) })
	}
}

func workEndlessly(t *testing.T, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 1))
	woken := make([]chan bool, 150)
	g := NewGate(clock.RealClock{}, Limits{1 + random.IntN(40), float64(random.IntN(3) * 10)}, func(key, _ int) { woken[key] <- true })
	limits := Limits{random.IntN(6), float64(random.IntN(4))}
	// With one place, a poll waits for up to 3*10 turns of the namespaces, 3*5 times over.
	served, end := make([]atomic.Int32, len(woken)/3), time.Now().Add(4*450*2*time.Second)
	var satisfied atomic.Int32
	for key := range woken {
		woken[key] = make(chan bool, 1)
	}
	var group sync.WaitGroup
	for i := range served {
		tenant, priority, takes := own(fmt.Sprint(i%10), i), random.IntN(2)-1, time.Duration(500+random.IntN(1500))*time.Millisecond
		if i < 20 {
			tenant.Config = fmt.Sprint("shared", i/10)
		}
		for key := 3 * i; key < 3*i+3; key++ {
			group.Go(func() {
				for time.Now().Before(end) && int(satisfied.Load()) < len(served) {
					leave, ok := g.Enter(key, tenant, limits, priority)
					if !ok {
						<-woken[key]
						continue
					}
					if time.Now().Before(end) && served[i].Add(1) == 4 {
						satisfied.Add(1)
					}
					time.Sleep(takes)
					leave()
				}
				g.Cancel(key)
			})
		}
	}
	group.Wait()
	for i := range served {
		if served[i].Load() < 4 {
			t.Errorf("seed %d: tenant %d was served %d times under %+v and %+v", seed, i, served[i].Load(), g.total.Limits, limits)
		}
	}
}

// BenchmarkTurn is one leave, wake and return to a queue of 50,000 keys of 200 tenants.
func BenchmarkTurn(b *testing.B) {
	var next int
	g := NewGate(clock.RealClock{}, Limits{Concurrent: 1}, func(key, _ int) { next = key })
	enter := func(key int) func() {
		leave, _ := g.Enter(key, own(fmt.Sprint(key%200), 0), Limits{}, -1)
		return leave
	}
	leave := enter(0)
	for key := range 50000 {
		enter(key)
	}
	for b.Loop() {
		leave()
		leave = enter(next)
		enter(next)
	}
}
