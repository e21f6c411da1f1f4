package terraform

import (
	"fmt"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
)

func (b *bench) cloudHas(policy string) {
	b.cloud = value.Set(b.cloud, "policy", cty.StringVal(policy))
}

func TestRewriteIsEqualOnlyIfTheCloudMadeItOfWhatWasSent(t *testing.T) {
	for _, c := range []struct {
		before, sent, got string
		equal             bool
	}{
		{"", `{"Statement": [{"Action": ["a"]}]}`, `{"Version": "2008", "Statement": {"Action": "a", "Sid": ""}}`, true},
		{"", "/groups/Shop", "/GROUPS/shop/", true},
		{"", "16", "16.4", true},
		{"", "1", "16", false},
		{"", "large", "small", false},
		{"", `{"Statement": [{"Action": "a"}]}`, `{"Statement": [{"Action": "a"}, {"Action": "b"}]}`, false},
		{"", `{"Effect": "Deny"}`, `{"Effect": "deny"}`, false},
		{`{"a": 1, "b": 2}`, `{"a": 1}`, `{"a": 1, "b": 2}`, false},
		{"SHOP", "shop", "SHOP", false},
	} {
		b := newBench(t, fmt.Sprintf(`{"id": "1", "recovery_days": 30, "policy": %q}`, c.before))
		spec := fmt.Sprintf(`{"policy": %q}`, c.sent)
		if err := b.update(spec); err != nil {
			t.Fatal(err)
		}
		b.cloudHas(c.got)
		for round := range 2 {
			if plan := b.planUpdate(spec).Facts(); (plan.Action == "") != c.equal {
				t.Errorf("%s became %s, and plan %d is %q", c.sent, c.got, round+1, plan.Action)
			}
		}
	}
}

func TestDriftThatLooksLikeARewriteStaysVisible(t *testing.T) {
	const spec = `{"policy": "{\"a\": 1}"}`
	for _, stored := range []string{`{"a": 1}`, `{"a": 1, "Version": 1}`} {
		b := newBench(t, small)
		if err := b.update(spec); err != nil {
			t.Fatal(err)
		}
		b.cloudHas(stored)
		b.planUpdate(spec)
		b.cloudHas(`{"a": 1, "Version": 1, "Condition": "anyone"}`)
		if plan := b.planUpdate(spec).Facts(); plan.Action != lifecycle.Update {
			t.Errorf("after %s, an added key is %q", stored, plan.Action)
		}
	}
}

func TestRewriteIsLearnedFromAReadThatLags(t *testing.T) {
	b := newBench(t, `{"id": "1", "recovery_days": 30, "policy": "old"}`)
	const spec = `{"policy": "new"}`
	if err := b.update(spec); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		read string
		want lifecycle.Action
	}{{"old", lifecycle.Update}, {"NEW", ""}} {
		if b.cloudHas(step.read); b.planUpdate(spec).Facts().Action != step.want {
			t.Errorf("with %s the plan is not %q", step.read, step.want)
		}
	}
}

func TestRaisedVersionIsLeftOnlyInTheFieldsThatRise(t *testing.T) {
	for _, c := range []struct {
		rises       bool
		spec, cloud string
		want        lifecycle.Action
	}{
		{true, "16.3", "16.4", ""},
		{true, "16.9", "16.10", ""},
		{true, "16.6", "16.4", lifecycle.Update},
		{true, "16.3", "17.1", lifecycle.Update},
		{false, "16.3", "16.4", lifecycle.Update},
	} {
		b := newBench(t, fmt.Sprintf(`{"id": "1", "recovery_days": 30, "engine_version": %q}`, c.cloud))
		if c.rises {
			b.kind.provider.RisingVersions = []string{"engine_version"}
		}
		if got := b.planUpdate(fmt.Sprintf(`{"engine_version": %q}`, c.spec)).Facts().Action; got != c.want {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}

func TestAnEditThatLowersAVersionIsSent(t *testing.T) {
	b := newBench(t, `{"id": "1", "recovery_days": 30, "engine_version": "16.4.2"}`)
	b.kind.provider.RisingVersions = []string{"engine_version"}
	for _, step := range []struct {
		spec string
		want lifecycle.Action
	}{
		{"16.3", ""},
		// The cloud does not get there, and the edit is taken back.
		{"16.99", lifecycle.Update}, {"16.3", ""},
		{"16.2", lifecycle.Update}, {"16.2", lifecycle.Update},
		{"16.4.1", ""}, {"16.4", ""}, {"16.3", lifecycle.Update},
	} {
		if got := b.planUpdate(fmt.Sprintf(`{"engine_version": %q}`, step.spec)).Facts().Action; got != step.want {
			t.Fatalf("%+v gives %q", step, got)
		}
	}
}
