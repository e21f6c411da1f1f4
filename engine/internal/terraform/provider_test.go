package terraform

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"k8s.io/utils/clock"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/internal/connect"
	"github.com/terrakind/terrakind/engine/internal/inputs"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/pool"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/protocol"
)

var widget = &kind.Kind{Resource: "acme_widget", Schema: &kind.Type{Shape: kind.ShapeObject, Fields: []kind.Field{
	{Name: "deletion_protection", API: "deletionProtection", Type: kind.BoolType, Flags: kind.Optional, Safe: "true"},
	{Name: "engine_version", API: "engineVersion", Type: kind.StringType, Flags: kind.Optional},
	{Name: "id", API: "id", Type: kind.StringType, Flags: kind.Computed},
	{Name: "labels", API: "labels", Type: kind.MapOf(kind.StringType), Flags: kind.Optional},
	{Name: "password", API: "password", Type: kind.StringType, Flags: kind.Optional | kind.Sensitive},
	{Name: "policy", API: "policy", Type: kind.StringType, Flags: kind.Optional},
	{Name: "recovery_days", API: "recoveryDays", Type: kind.NumberType, Flags: kind.Optional | kind.Computed | kind.OnDelete},
	{Name: "size", API: "size", Type: kind.NumberType, Flags: kind.Optional},
}}}

// A scripted provider keeps to the protocol's rules, unless a test has it do otherwise. No real one breaks them on request.
type scripted struct {
	tfprotov6.ProviderServer
	t *testing.T
	// cloud is what a read returns.
	cloud        cty.Value
	plansDestroy bool
	plan         func(planned cty.Value, answer *tfprotov6.PlanResourceChangeResponse) cty.Value
	apply        func(planned cty.Value, answer *tfprotov6.ApplyResourceChangeResponse) cty.Value
	// applied has each request to apply.
	applied []*tfprotov6.ApplyResourceChangeRequest
}

func (s *scripted) decode(v *tfprotov6.DynamicValue) cty.Value {
	decoded, err := msgpack.Unmarshal(v.MsgPack, value.Type(widget.Schema))
	check(s.t, err)
	return decoded
}

func (s *scripted) encode(v cty.Value) *tfprotov6.DynamicValue {
	data, err := msgpack.Marshal(v, value.Type(widget.Schema))
	check(s.t, err)
	return &tfprotov6.DynamicValue{MsgPack: data}
}

func (s *scripted) GetMetadata(context.Context, *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	return &tfprotov6.GetMetadataResponse{ServerCapabilities: &tfprotov6.ServerCapabilities{PlanDestroy: s.plansDestroy}}, nil
}

func (*scripted) ValidateProviderConfig(context.Context, *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{}, nil
}

func (*scripted) ConfigureProvider(context.Context, *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	return &tfprotov6.ConfigureProviderResponse{}, nil
}

func (*scripted) ValidateResourceConfig(context.Context, *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return &tfprotov6.ValidateResourceConfigResponse{}, nil
}

func (s *scripted) ReadResource(_ context.Context, r *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	// Like a real cloud, it returns neither the password nor how to delete.
	prior, read := s.decode(r.CurrentState), s.cloud
	for _, name := range []string{"password", "recovery_days"} {
		read = value.Set(read, name, prior.GetAttr(name))
	}
	return &tfprotov6.ReadResourceResponse{NewState: s.encode(read), Private: r.Private}, nil
}

func (s *scripted) PlanResourceChange(_ context.Context, r *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	answer, planned := &tfprotov6.PlanResourceChangeResponse{PlannedPrivate: r.PriorPrivate}, s.decode(r.ProposedNewState)
	if !planned.IsNull() && s.decode(r.Config).GetAttr("recovery_days").IsNull() {
		planned = value.Set(planned, "recovery_days", cty.NumberIntVal(30))
	}
	if s.plan != nil {
		planned = s.plan(planned, answer)
	}
	answer.PlannedState = s.encode(planned)
	return answer, nil
}

func (s *scripted) ApplyResourceChange(_ context.Context, r *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	s.applied = append(s.applied, r)
	answer, result := &tfprotov6.ApplyResourceChangeResponse{Private: r.PlannedPrivate}, s.decode(r.PlannedState)
	if s.cloud = result; s.apply != nil {
		result = s.apply(result, answer)
	}
	answer.NewState = s.encode(result)
	return answer, nil
}

func diagnostics(summary string) []*tfprotov6.Diagnostic {
	return []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Summary: summary}}
}

func mapKey(attribute, key string) []*tftypes.AttributePath {
	return []*tftypes.AttributePath{tftypes.NewAttributePath().WithAttributeName(attribute).WithElementKeyString(key)}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t *testing.T, text string) cty.Value {
	t.Helper()
	v, err := value.FromJSON(widget.Schema, []byte(text), "")
	check(t, err)
	return v
}

// A bench has one existing widget, and its record.
type bench struct {
	*scripted
	kind   *Type
	facts  lifecycle.Facts
	memory Memory
}

type unpublished struct{}

func (unpublished) Connection(context.Context, lifecycle.Record) (map[string][]byte, error) {
	return nil, nil
}

func (unpublished) Extra(context.Context, lifecycle.Record) (map[string][]byte, error) {
	return nil, nil
}

func newBench(t *testing.T, state string) *bench {
	b := &bench{scripted: &scripted{t: t, cloud: parse(t, state)}, kind: NewType(widget, &config.Provider{}, config.Resource{}), memory: Memory{upgraded: true}}
	attributes, err := b.kind.NewCodec().encode(b.cloud)
	check(t, err)
	b.facts.Object.Policy = lifecycle.Policy{Create: true, Update: true, Delete: true}
	b.facts.Record = lifecycle.Record{Name: "1", State: lifecycle.State{Attributes: attributes, Settled: true}}
	return b
}

// open starts a reconcile with a spec, and reads the resource.
func (b *bench) open(spec string) *Client {
	t, ctx := b.t, b.t.Context()
	t.Helper()
	instance, err := pool.New(pool.Options{}).Acquire(ctx, pool.Request{}, func(ctx context.Context) (*protocol.Provider, map[string]string, error) {
		provider := protocol.Link(b.scripted)
		return provider, nil, provider.Configure(ctx, cty.EmptyObject, cty.EmptyObjectVal)
	})
	check(t, err)
	nothing := func() {}
	connection := &connect.Connection{Instance: instance, Clock: clock.RealClock{}, Signals: connect.Signals{Throttled: nothing, Succeeded: nothing, Crashed: nothing}}
	wanted := inputs.Spec{ForProvider: parse(t, spec), InitProvider: value.Null(widget.Schema), Digest: spec, Secrets: func() []string { return nil }}
	c := b.kind.Open(ctx, b.facts, connection, wanted, unpublished{}, &b.memory, b.kind.NewCodec())
	t.Cleanup(c.Close)
	b.facts.Spec, b.facts.Connection = &lifecycle.Spec{Digest: spec}, new(c.Facts())
	seen, err := c.Read(ctx, b.facts.Record)
	check(t, err)
	b.facts.Observed(seen)
	return c
}

func (b *bench) planUpdate(spec string) reconcile.Change {
	b.t.Helper()
	change, err := b.open(spec).PlanUpdate(b.t.Context(), b.facts)
	check(b.t, err)
	b.facts.Update, b.facts.Record.State = new(change.Facts()), change.Facts().State
	return change
}

// update plans and applies, and records the outcome as the lifecycle does.
func (b *bench) update(spec string) *lifecycle.Error {
	b.t.Helper()
	change := b.planUpdate(spec)
	if action := change.Facts().Action; action != lifecycle.Update {
		b.t.Fatalf("the plan for %s is %q", spec, action)
	}
	begun := lifecycle.Begin(b.facts, lifecycle.Update, "")
	outcome := change.Start()(b.t.Context())
	b.facts = lifecycle.End(begun, outcome, begun.Now)
	return outcome.Error
}

func (b *bench) remove(spec string) lifecycle.Plan {
	b.t.Helper()
	change, err := b.open(spec).PlanDelete(b.t.Context(), b.facts)
	check(b.t, err)
	if change.Facts().Obstacle == nil {
		if err := change.Start()(b.t.Context()).Error; err != nil {
			b.t.Fatal(err)
		}
	}
	return change.Facts()
}

// sentPrior returns an attribute of the prior state that the latest apply was given.
func (b *bench) sentPrior(name string) string {
	return value.Text(b.decode(b.applied[len(b.applied)-1].PriorState).GetAttr(name))
}
