package tenants_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/terrakind/terrakind/test/harness"
)

var measure = flag.Bool("measure", false, "run the tests that are slow or go by the clock")

func measuring(t *testing.T) {
	t.Helper()
	if !*measure {
		t.Skip("make measure-tenants runs this")
	}
}

func TestMeasureQuickDeletes(t *testing.T) {
	measuring(t)
	e := newTenant(t)
	e.StartProvider(noPolls, "--sync=30s")
	deleteQuickly(e, 1000, false)
}

// timeCreate returns how long a label takes from its apply until it is Ready.
func (e *tenant) timeCreate(name string) time.Duration {
	began := time.Now()
	label := e.apply("HarborLabel", name, "")
	for label.Condition("Ready").Status != "True" && time.Since(began) < e.Patience {
		time.Sleep(5 * time.Millisecond)
	}
	return time.Since(began)
}

// compareCreates times two providers in turn, so that whatever else the machine does slows both alike.
func compareCreates(t *testing.T, undisturbed, disturbed *tenant) {
	var usual, during []time.Duration
	for i := range 31 {
		name := fmt.Sprint("timed-", i)
		usual, during = append(usual, undisturbed.timeCreate(name)), append(during, disturbed.timeCreate(name))
	}
	slices.Sort(usual)
	slices.Sort(during)
	ratio := float64(during[len(during)/2]) / float64(usual[len(usual)/2])
	t.Logf("the median create takes %s, and usually %s: %.2f times as long; the slowest take %s and %s", during[len(during)/2], usual[len(usual)/2], ratio, slices.Max(during), slices.Max(usual))
	if ratio > 2 {
		t.Error("that is more than twice")
	}
}

func TestMeasureCreateBesideAHangingCloud(t *testing.T) {
	measuring(t)
	control, e, stuck := newTenant(t), newTenant(t), newTenant(t)
	control.StartProvider(noPolls)
	e.StartProvider(append(watching(stuck), noPolls)...)
	stuck.hang(100)
	compareCreates(t, control, e)
}

func TestMeasureCreateBesideEightLongCreates(t *testing.T) {
	measuring(t)
	control, e, busy := newTenant(t), newTenant(t), tenants(t, 8)
	control.startWithPlugin(noPolls)
	e.startWithPlugin(append(watching(busy...), noPolls)...)
	var all harness.Objects
	for _, other := range busy {
		holds, labels := other.longCreates(1)
		e.struck(holds[0], 1)
		all = append(all, labels...)
	}
	compareCreates(t, control, e)
	for _, o := range all {
		e.equal("whether a long create has ended", o.Condition("Ready").Status == "True", false)
	}
}
