package terraform

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

const small = `{"id": "1", "size": 1, "recovery_days": 30}`

func TestMapKeyWithADotForcesReplacement(t *testing.T) {
	b := newBench(t, `{"id": "1", "recovery_days": 30, "labels": {"example.com/zone": "a", "team": "a"}}`)
	b.plan = func(planned cty.Value, answer *tfprotov6.PlanResourceChangeResponse) cty.Value {
		answer.RequiresReplace = mapKey("labels", "example.com/zone")
		return planned
	}
	if plan := b.planUpdate(`{"labels": {"example.com/zone": "a", "team": "b"}}`).Facts(); plan.Action != lifecycle.Update {
		t.Errorf("a change of another key is %q", plan.Action)
	}
	plan := b.planUpdate(`{"labels": {"example.com/zone": "b", "team": "b"}}`).Facts()
	if plan.Action != lifecycle.Replace || !slices.Equal(plan.Forcing, []string{`labels["example.com/zone"]`}) {
		t.Errorf("got %q, forced by %v", plan.Action, plan.Forcing)
	}
}

func TestInvalidPlanIsRefusedUnlessItIsTheOldSDKs(t *testing.T) {
	for _, legacy := range []bool{false, true} {
		b := newBench(t, small)
		b.plan = func(planned cty.Value, answer *tfprotov6.PlanResourceChangeResponse) cty.Value {
			answer.UnsafeToUseLegacyTypeSystem = legacy //nolint:staticcheck // It is what the old SDK sets.
			return value.Set(planned, "size", cty.NumberIntVal(3))
		}
		_, err := b.open(`{"size": 2}`).PlanUpdate(t.Context(), b.facts)
		if refused := err != nil && strings.Contains(err.Error(), "planned a value for size"); refused == legacy {
			t.Errorf("with the old SDK %v: %v", legacy, err)
		}
	}
}

func TestResultThatWasNotPlannedIsReportedAndKept(t *testing.T) {
	b := newBench(t, small)
	b.apply = func(planned cty.Value, _ *tfprotov6.ApplyResourceChangeResponse) cty.Value {
		return value.Set(planned, "size", cty.NumberIntVal(3))
	}
	if err := b.update(`{"size": 2}`); err == nil || !strings.Contains(err.Message, "gave size another value") {
		t.Errorf("got %v", err)
	}
	if state := string(b.facts.Record.Attributes); !strings.Contains(state, `"size":3`) {
		t.Errorf("the state is %s", state)
	}
}

func TestFailedUpdateKeepsNewIdentifiersAndIsPlannedFromThePriorValues(t *testing.T) {
	b := newBench(t, `{"id": "1", "size": 1, "password": "old-secret", "recovery_days": 30}`)
	b.apply = func(planned cty.Value, answer *tfprotov6.ApplyResourceChangeResponse) cty.Value {
		answer.Diagnostics, answer.Private = diagnostics("polling failed: no capacity"), []byte("new")
		b.cloud = value.Set(planned, "id", cty.StringVal("2"))
		return b.cloud
	}
	const spec = `{"size": 2, "password": "new-secret"}`
	if err := b.update(spec); err == nil || err.Class != lifecycle.Failed {
		t.Fatalf("got %v", err)
	}
	if r := b.facts.Record; string(r.Private) != "new" || !strings.Contains(string(r.Attributes), `"id":"2"`) || strings.Contains(string(r.Attributes), "new-secret") {
		t.Errorf("the state is %s, with %q", r.Attributes, r.Private)
	}

	// The cloud may have either password, so going back to the old one is an update too.
	if fields := b.planUpdate(`{"size": 2, "password": "old-secret"}`).Facts().Fields; !slices.Equal(fields, []string{"passwordSecretRef", "size"}) {
		t.Errorf("with the old password, the plan has %v", fields)
	}
	b.apply = nil
	if err := b.update(spec); err != nil || b.sentPrior("size") != "1" || b.sentPrior("id") != "2" {
		t.Fatalf("the repeat went from size %s and ID %s: %v", b.sentPrior("size"), b.sentPrior("id"), err)
	}
	if plan := b.planUpdate(spec).Facts(); plan.Action != "" {
		t.Errorf("afterwards the plan has %v", plan.Fields)
	}
}

func TestUndoingAFailedUpdateIsOwedTooIfThatFails(t *testing.T) {
	b := newBench(t, small)
	b.apply = func(planned cty.Value, answer *tfprotov6.ApplyResourceChangeResponse) cty.Value {
		answer.Diagnostics = diagnostics("polling failed: no capacity")
		return planned
	}
	for _, spec := range []string{`{"size": 2}`, `{"size": 1}`, `{"size": 1}`} {
		if b.update(spec) == nil {
			t.Fatalf("%s succeeded", spec)
		}
	}
}

func TestDeleteIsPlannedWhereTheProviderAsks(t *testing.T) {
	for asks, want := range map[bool]string{true: "planned", false: ""} {
		b := newBench(t, small)
		b.plansDestroy = asks
		b.plan = func(planned cty.Value, answer *tfprotov6.PlanResourceChangeResponse) cty.Value {
			answer.PlannedPrivate = []byte("planned")
			return planned
		}
		if b.remove(`{"recovery_days": 7}`); string(b.applied[0].PlannedPrivate) != want {
			t.Errorf("where it asks %v, the delete had %q", asks, b.applied[0].PlannedPrivate)
		}
	}
}

func TestDeleteTakesTheSpecsArgumentsOrTheDeclaredDefaults(t *testing.T) {
	for spec, want := range map[string]string{`{}`: "30", `{"recovery_days": 7}`: "7"} {
		b := newBench(t, `{"id": "1", "recovery_days": 0}`)
		if b.remove(spec); b.sentPrior("recovery_days") != want {
			t.Errorf("with %s the delete had %s days, want %s", spec, b.sentPrior("recovery_days"), want)
		}
	}
}

// The first release left an importer's guess to the cloud, which never had it.
func TestStoredGuessGivesWayToTheDefaultWithNoUpdate(t *testing.T) {
	b := newBench(t, `{"id": "1", "recovery_days": 0}`)
	b.facts.Record.CloudFilled = []string{"recovery_days"}
	if plan := b.planUpdate(`{}`).Facts(); plan.Action != "" || plan.State.CloudFilled != nil || !strings.Contains(string(plan.State.Attributes), `"recovery_days":30`) {
		t.Errorf("got %q, with %s and %v", plan.Action, plan.State.Attributes, plan.State.CloudFilled)
	}
}

func TestProtectionIsLiftedOnlyInWords(t *testing.T) {
	const protected = `{"id": "1", "deletion_protection": true, "recovery_days": 30}`
	b := newBench(t, protected)
	if plan := b.planUpdate(`{}`).Facts(); plan.Action != "" {
		t.Errorf("a spec that leaves it out plans %v", plan.Fields)
	}
	for _, spec := range []string{`{}`, `{"deletion_protection": true}`} {
		if obstacle := b.remove(spec).Obstacle; obstacle == nil || !strings.Contains(obstacle.Message, "spec.forProvider.deletionProtection") {
			t.Errorf("the delete with %s has %v", spec, obstacle)
		}
	}
	if b.remove(`{"deletion_protection": false}`); len(b.applied) != 2 || b.sentPrior("deletion_protection") != "false" {
		t.Errorf("%d applies, the last with the protection %s", len(b.applied), b.sentPrior("deletion_protection"))
	}
}

func TestStateThatWouldNotFitIsRefused(t *testing.T) {
	var noise strings.Builder
	for i := uint64(1); noise.Len() < 2*maxState; i = i*6364136223846793005 + 1442695040888963407 {
		noise.WriteByte(byte('A' + i>>58%58))
	}
	spec := `{"policy": "` + strings.ReplaceAll(noise.String(), `\`, "_") + `"}`
	if obstacle := newBench(t, small).planUpdate(spec).Facts().Obstacle; obstacle == nil || obstacle.Reason != lifecycle.ReasonTooLarge {
		t.Errorf("noise has %v", obstacle)
	}
	if obstacle := newBench(t, small).planUpdate(`{"policy": "` + strings.Repeat("a", 2*maxState) + `"}`).Facts().Obstacle; obstacle != nil {
		t.Errorf("what compresses well has %v", obstacle)
	}
}

func TestEitherSafeTLSVersionIsKept(t *testing.T) {
	f := &kind.Field{Safe: "TLS1_3"}
	for version, want := range map[string]bool{"TLS1_3": true, "TLS1_2": true, "TLS1_0": false} {
		if isOn(f, cty.StringVal(version)) != want {
			t.Errorf("%s counts as safe: %v", version, !want)
		}
	}
}
