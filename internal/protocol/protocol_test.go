package protocol

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
)

var thing = Resource{Name: "thing", Type: cty.Object(map[string]cty.Type{"id": cty.String})}

// unruly panics in every call but these two.
type unruly struct {
	tfprotov6.ProviderServer
}

func (unruly) ApplyResourceChange(ctx context.Context, request *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	<-ctx.Done()
	return &tfprotov6.ApplyResourceChangeResponse{NewState: request.PriorState, Diagnostics: []*tfprotov6.Diagnostic{
		{Severity: tfprotov6.DiagnosticSeverityWarning, Summary: "old"},
		{Severity: tfprotov6.DiagnosticSeverityError, Summary: "cancelled", Detail: "halfway"},
	}}, nil
}

func (unruly) StopProvider(context.Context, *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	return &tfprotov6.StopProviderResponse{}, nil
}

func TestLinkedPanicIsNoAnswer(t *testing.T) {
	_, err := Link(unruly{}).Read(t.Context(), thing, thing.None())
	if err == nil || !strings.Contains(err.Error(), "panicked") || errors.As(err, new(Refusal)) {
		t.Errorf("got %v", err)
	}
}

func TestStopEndsALinkedApplyWithItsPartialState(t *testing.T) {
	p, prior := Link(unruly{}), State{Value: cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal("1")})}
	plan, err := p.PlanDelete(t.Context(), thing, prior)
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = p.Stop(t.Context()) }()
	left, err := p.Apply(t.Context(), thing, plan)
	if refusal, ok := errors.AsType[Refusal](err); !ok || refusal.Error() != "cancelled: halfway" || !left.Value.RawEquals(prior.Value) {
		t.Errorf("got %#v, %v", left.Value, err)
	}
}

func TestLaunchNamesABinaryThatIsNoProvider(t *testing.T) {
	if _, err := Launch(t.Context(), "/no/such/plugin", nil); err == nil || !strings.Contains(err.Error(), "/no/such/plugin as a Terraform provider") {
		t.Errorf("got %v", err)
	}
}
