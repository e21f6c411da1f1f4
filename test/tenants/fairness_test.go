package tenants_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/harbor"
	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
	"github.com/terrakind/terrakind/test/faults"
	"github.com/terrakind/terrakind/test/harness"
)

// hang has the tenant's Harbor answer nothing, for n labels that are spread over several configs.
func (e *tenant) hang(n int) harness.Objects {
	const configs = 10
	hold := e.Before("", faults.Hold)
	e.t.Cleanup(hold.Lift)
	var all harness.Objects
	for i := range configs {
		name := fmt.Sprint("config-", i)
		all = append(all, e.labels(name+"-", n/configs, e.config("ProviderConfig", name, e.Cloud))...)
	}
	e.struck(hold, 1)
	return all
}

func hangStallsNoOther(e *tenant) {
	other := newTenant(e.t)
	stuck := e.hang(100)
	other.apply("HarborLabel", "release", "").WaitReady()
	// Had the other tenant waited in line, each of these would have timed out before its turn, and say so.
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(stuck[0].GVK)
	harness.Check(e.t, e.Kube.List(e.t.Context(), list, client.InNamespace(e.Namespace)))
	silent := slices.DeleteFunc(list.Items, func(u unstructured.Unstructured) bool {
		conditions, _, _ := unstructured.NestedSlice(u.Object, "status", "conditions")
		return len(conditions) > 0
	})
	e.equal("whether most still wait for their first answer", len(silent) > len(stuck)/2, true)
	harness.Check(e.t, e.Kube.DeleteAllOf(e.t.Context(), stuck[0].Get(), client.InNamespace(e.Namespace)))
}

func operationsAreCapped(e *tenant) {
	// The provider runs with --max-concurrent-operations=25.
	for limits, most := range map[string]int{"": 20, "limits: {maxConcurrentOperations: 3}": 3, "limits: {maxConcurrentOperations: 1000}": 25} {
		name, hold := fmt.Sprint("most-", most), e.Before("^POST .*/labels", faults.Hold)
		all := e.labels(name+"-", most+3, e.config("ProviderConfig", name, e.Cloud, limits))
		for _, o := range all {
			o.WaitCondition("Ready", "False", "Creating")
		}
		e.struck(hold, most)
		e.equal("creates at once with "+name, hold.Hits(), most)
		hold.Lift()
		all.WaitReady().Delete()
	}
}

// Each object would repeat its call after 1, 2 and 4 s. With the whole config paused, far fewer calls get through.
func throttlingPausesTheConfig(e *tenant) {
	const n = 20
	ref := e.config("ProviderConfig", "slow", e.Cloud, "limits: {reconcilesPerSecond: 2}")
	e.apply("HarborLabel", "first", "", ref).WaitReady().Delete()
	var last, longest atomic.Int64
	throttle := e.Before("", func(w http.ResponseWriter, r *http.Request, rest http.Handler) {
		now := time.Now().UnixNano()
		if before := last.Swap(now); before != 0 {
			longest.Store(max(longest.Load(), now-before))
		}
		faults.Refuse("harbor", http.StatusTooManyRequests, "TOO_MANY_REQUESTS")(w, r, rest)
	})
	all := e.labels("label-", n, ref)
	e.becomes("a pause of 2 s", func() any { return time.Duration(longest.Load()) > 2*time.Second }, true)
	e.equal("whether some objects have yet to call", throttle.Hits() < n, true)
	throttle.Lift()
	e.config("ProviderConfig", "slow", e.Cloud)
	all.WaitReady()
	e.equal("labels", len(e.inHarbor(labels)), n)
}

// startsVariable makes the test binary a plugin, and names a file that grows by one byte for each start.
const startsVariable = "TENANTS_PLUGIN_STARTS"

// servePlugin is the Harbor provider with a bug: a label's description can make it panic.
func servePlugin(starts string) {
	file, err := os.OpenFile(starts, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		_, err = file.WriteString(".")
	}
	if err != nil {
		panic(err)
	}
	provider := harbor.Provider()
	description := provider.ResourcesMap["harbor_label"].Schema["description"]
	description.ValidateDiagFunc, description.ValidateFunc = nil, func(value any, _ string) ([]string, []error) {
		if value == "poison" {
			panic("a bug in the provider")
		}
		return nil, nil
	}
	plugin.Serve(&plugin.ServeOpts{ProviderFunc: func() *schema.Provider { return provider }})
}

// startWithPlugin returns a count of the plugin's starts.
func (e *tenant) startWithPlugin(flags ...string) (starts func() int) {
	e.t.Helper()
	self, err := os.Executable()
	harness.Check(e.t, err)
	file := filepath.Join(e.t.TempDir(), "starts")
	provider := e.StartProvider(append(flags, "--plugin="+self, "--plugin-env="+startsVariable+"="+file)...)
	e.t.Cleanup(provider.Kill)
	return func() int {
		marks, err := os.ReadFile(file)
		harness.Check(e.t, err)
		return len(marks)
	}
}

// ownHarbor returns a config that needs a plugin process of its own.
func (e *tenant) ownHarbor(name string) (ref string, cloud *sandbox.Cloud) {
	box, _ := harness.Sandbox(e.t)
	cloud = box.ServeHarbor(fakeharbor.New())
	return e.config("ProviderConfig", name, cloud), cloud
}

// longCreates holds one create for each of a tenant's configs. The rules count those that have begun.
func (e *tenant) longCreates(configs int) (holds []*faults.Rule, all harness.Objects) {
	for i := range configs {
		name := fmt.Sprint("long-", i)
		ref, cloud := e.ownHarbor(name)
		hold := faults.NewProxy(cloud).Before("^POST .*/labels", faults.Hold)
		e.t.Cleanup(hold.Lift)
		holds, all = append(holds, hold), append(all, e.apply("HarborLabel", name, "", ref))
	}
	return holds, all
}

func tenants(t *testing.T, n int) (all []*tenant) {
	for range n {
		all = append(all, newTenant(t))
	}
	return all
}

func TestLongCreatesLeaveAPluginForOthers(t *testing.T) {
	t.Parallel()
	e, busy := newTenant(t), tenants(t, 8)
	e.startWithPlugin(append(watching(busy...), noPolls)...)
	// The first asks for more processes than there are.
	holds, all := busy[0].longCreates(25)
	begun := func() (n int) {
		for _, hold := range holds {
			n += hold.Hits()
		}
		return n
	}
	e.becomes("the first tenant's creates", func() any { return begun() }, 16)
	for _, other := range busy[1:] {
		more, _ := other.longCreates(1)
		e.struck(more[0], 1)
	}
	e.apply("HarborLabel", "release", "").WaitReady()
	e.equal("the first tenant's creates", begun(), 16)
	for _, hold := range holds {
		hold.Lift()
	}
	all.WaitReady()
}

func TestPollsWithinTheCapRestartNoPluginAndAPanicFailsNoOther(t *testing.T) {
	t.Parallel()
	e := newTenant(t)
	starts := e.startWithPlugin("--poll=4s", "--max-provider-instances=20")
	var all harness.Objects
	var clouds []*sandbox.Cloud
	for i := range 20 {
		ref, cloud := e.ownHarbor(fmt.Sprint("config-", i))
		all, clouds = append(all, e.apply("HarborLabel", fmt.Sprint("label-", i), "", ref)), append(clouds, cloud)
	}
	all.WaitReady()
	before := starts()
	for range 2 {
		calls := make([]int, len(clouds))
		for i, cloud := range clouds {
			calls[i] = len(cloud.Calls())
		}
		for i, cloud := range clouds {
			e.becomes("a poll", func() any { return len(cloud.Calls()) > calls[i] }, true)
		}
	}
	e.equal("starts", starts(), before)
	all.Delete()

	poison := e.apply("HarborLabel", "poison", "description: poison")
	refused(poison, "crashed")
	hold := e.Before("^POST .*/labels", faults.Hold)
	bystander := e.apply("HarborLabel", "bystander", "")
	e.struck(hold, 1)
	before = starts()
	reconcileAgain(reconcileAgain(poison))
	e.equal("whether the plugin has crashed again", starts() > before, true)
	hold.Lift()
	e.equal("the bystander's warnings", bystander.WaitReady().Warnings(), "[]")
	e.equal("creates", e.writes("^POST"), 1)
	poison.Patch("spec: {forProvider: {description: cured}}").WaitReady()
}

func TestOldPluginTakesNoNewWorkAndFinishesItsOwn(t *testing.T) {
	t.Parallel()
	e := newTenant(t)
	starts := e.startWithPlugin("--max-provider-age=2s")
	e.apply("HarborProject", "polled", "").WaitReady()
	hold := e.Before("^POST .*/labels", faults.Hold)
	label := e.apply("HarborLabel", "slow", "")
	e.struck(hold, 1)
	before := starts()
	e.becomes("two more starts", func() any { return starts() >= before+2 }, true)
	hold.Lift()
	e.equal("warnings", label.WaitReady().Warnings(), "[]")
	e.equal("creates", hold.Hits(), 1)
}
