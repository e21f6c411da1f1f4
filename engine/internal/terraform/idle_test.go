package terraform

import (
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
)

const idleSpec = `{"size": 1}`

// idleBench returns a widget whose last plan was empty, and counts the plans from then on.
func idleBench(t *testing.T) (b *bench, plans *int) {
	b, plans = newBench(t, `{"id": "1", "size": 1, "recovery_days": 30}`), new(int)
	b.facts.Now = time.Unix(1e9, 0)
	b.planUpdate(idleSpec)
	b.plan = func(planned cty.Value, _ *tfprotov6.PlanResourceChangeResponse) cty.Value {
		*plans++
		return planned
	}
	return b, plans
}

func TestEverySixthIdlePollPlans(t *testing.T) {
	b, plans := idleBench(t)
	for poll := 1; poll <= 12; poll++ {
		if action := b.planUpdate(idleSpec).Facts().Action; action != "" || *plans != poll/6 {
			t.Fatalf("poll %d has the action %q, after %d plans", poll, action, *plans)
		}
	}
}

func TestAnyChangeIsPlannedAtOnce(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*bench)
		spec   string
		want   lifecycle.Action
	}{
		"drift":   {func(b *bench) { b.cloud = value.Set(b.cloud, "size", cty.NumberIntVal(2)) }, idleSpec, lifecycle.Update},
		"an edit": {func(*bench) {}, `{"size": 2}`, lifecycle.Update},
		"an annotation": {func(b *bench) {
			b.facts.Object.Annotations = map[string]string{"crossplane.io/reconcile-requested-at": "1"}
		}, idleSpec, ""},
		"a policy": {func(b *bench) { b.facts.Object.Policy.Update = false }, idleSpec, ""},
		"an hour":  {func(b *bench) { b.facts.Now = b.facts.Now.Add(time.Hour) }, idleSpec, ""},
	} {
		t.Run(name, func(t *testing.T) {
			b, plans := idleBench(t)
			c.change(b)
			for range 2 {
				if action := b.planUpdate(c.spec).Facts().Action; action != c.want || *plans == 0 {
					t.Fatalf("got the action %q after %d plans, want %q", action, *plans, c.want)
				}
			}
		})
	}
}
