package protocol

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
)

// A Resource is a type of resource or data source.
type Resource struct {
	Name string
	Type cty.Type
}

// None is the state of a resource that does not exist.
func (r Resource) None() State { return State{Value: cty.NullVal(r.Type)} }

// A State is what Terraform remembers about one resource.
type State struct {
	Value cty.Value
	// Private and Identity mean something only to the provider.
	Private, Identity []byte
}

// Exists reports whether the state describes a resource.
func (s State) Exists() bool { return !s.Value.IsNull() }

// A Plan is the provider's answer to what applying a config would do.
type Plan struct {
	// Planned has unknown values for what only the apply can tell.
	Planned cty.Value
	// RequiresReplace has the paths whose change would force a new resource.
	RequiresReplace []cty.Path
	// Legacy is set by the old plugin SDK, which Terraform does not hold to its rules for plans and results.
	Legacy bool

	apply *tfprotov6.ApplyResourceChangeRequest
}

// Validate checks a config without calling the cloud.
func (p *Provider) Validate(ctx context.Context, r Resource, config cty.Value) error {
	encoded, err := encode(config, r.Type)
	if err != nil {
		return err
	}
	answer, err := call(ctx, p, "validate", p.server.ValidateResourceConfig, &tfprotov6.ValidateResourceConfigRequest{
		TypeName: r.Name, Config: encoded,
		ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
	})
	if err != nil {
		return err
	}
	return refusal(answer.Diagnostics)
}

// Upgrade reads a state that was stored as JSON under an earlier or the current schema version.
func (p *Provider) Upgrade(ctx context.Context, r Resource, version int64, stored []byte) (cty.Value, error) {
	answer, err := call(ctx, p, "upgrade", p.server.UpgradeResourceState, &tfprotov6.UpgradeResourceStateRequest{
		TypeName: r.Name, Version: version, RawState: &tfprotov6.RawState{JSON: stored},
	})
	if err != nil {
		return cty.NilVal, err
	}
	if err := refusal(answer.Diagnostics); err != nil {
		return cty.NilVal, err
	}
	return decode(answer.UpgradedState, r.Type)
}

// Read refreshes a state. The result does not exist if the resource is gone.
func (p *Provider) Read(ctx context.Context, r Resource, prior State) (State, error) {
	encoded, err := encode(prior.Value, r.Type)
	if err != nil {
		return r.None(), err
	}
	answer, err := call(ctx, p, "read", p.server.ReadResource, &tfprotov6.ReadResourceRequest{
		TypeName: r.Name, CurrentState: encoded, Private: prior.Private, CurrentIdentity: identityData(prior.Identity),
	})
	if err != nil {
		return r.None(), err
	}
	if err := refusal(answer.Diagnostics); err != nil {
		return r.None(), err
	}
	return r.state(answer.NewState, answer.Private, answer.NewIdentity)
}

// Import makes a state, which must then be read, from an ID or else from an identity.
func (p *Provider) Import(ctx context.Context, r Resource, id string, identity []byte) (State, error) {
	answer, err := call(ctx, p, "import", p.server.ImportResourceState, &tfprotov6.ImportResourceStateRequest{
		TypeName: r.Name, ID: id, Identity: identityData(identity),
	})
	if err != nil {
		return r.None(), err
	}
	if err := refusal(answer.Diagnostics); err != nil {
		return r.None(), err
	}
	for _, imported := range answer.ImportedResources {
		if imported.TypeName == r.Name {
			return r.state(imported.State, imported.Private, imported.Identity)
		}
	}
	return r.None(), nil
}

// Plan asks what it takes to get from prior to config. proposed is the two
// merged as Terraform does it. With both null, it plans a delete.
func (p *Provider) Plan(ctx context.Context, r Resource, prior State, config, proposed cty.Value) (*Plan, error) {
	request := &tfprotov6.PlanResourceChangeRequest{TypeName: r.Name, PriorPrivate: prior.Private, PriorIdentity: identityData(prior.Identity)}
	var errs [3]error
	request.PriorState, errs[0] = encode(prior.Value, r.Type)
	request.Config, errs[1] = encode(config, r.Type)
	request.ProposedNewState, errs[2] = encode(proposed, r.Type)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	answer, err := call(ctx, p, "plan", p.server.PlanResourceChange, request)
	if err != nil {
		return nil, err
	}
	if err := refusal(answer.Diagnostics); err != nil {
		return nil, err
	}
	//nolint:staticcheck // It is deprecated for providers to set. A client must read it, as Terraform does.
	plan := &Plan{Legacy: answer.UnsafeToUseLegacyTypeSystem, apply: &tfprotov6.ApplyResourceChangeRequest{
		TypeName: r.Name, PriorState: request.PriorState, Config: request.Config,
		PlannedState: answer.PlannedState, PlannedPrivate: answer.PlannedPrivate, PlannedIdentity: answer.PlannedIdentity,
	}}
	for _, path := range answer.RequiresReplace {
		plan.RequiresReplace = append(plan.RequiresReplace, ctyPath(path))
	}
	plan.Planned, err = decode(answer.PlannedState, r.Type)
	return plan, err
}

// PlanDelete plans the removal of a resource. Like Terraform, it asks only a provider that wants to be asked.
func (p *Provider) PlanDelete(ctx context.Context, r Resource, prior State) (*Plan, error) {
	none := cty.NullVal(r.Type)
	if p.plansDestroy(ctx) {
		plan, err := p.Plan(ctx, r, prior, none, none)
		if err == nil && !plan.Planned.IsNull() {
			return nil, Refusal{{Summary: "the provider planned to keep a resource that is to be deleted"}}
		}
		return plan, err
	}
	request := &tfprotov6.ApplyResourceChangeRequest{TypeName: r.Name, PlannedPrivate: prior.Private, PlannedIdentity: identityData(prior.Identity)}
	var errs [2]error
	request.PriorState, errs[0] = encode(prior.Value, r.Type)
	request.PlannedState, errs[1] = encode(none, r.Type)
	request.Config = request.PlannedState
	return &Plan{Planned: none, apply: request}, errors.Join(errs[:]...)
}

// plansDestroy must not be a provider's first call about a resource. terraform-plugin-mux
// would go on to discover each type a second time, and refuse them all as duplicates.
func (p *Provider) plansDestroy(ctx context.Context) bool {
	if p.capabilities.Load() == nil {
		// A provider from before this call answers with an error, and asks for nothing.
		if metadata, err := call(ctx, p, "plan", p.server.GetMetadata, &tfprotov6.GetMetadataRequest{}); err == nil {
			p.capabilities.Store(cmp.Or(metadata.ServerCapabilities, &tfprotov6.ServerCapabilities{}))
		}
	}
	known := p.capabilities.Load()
	return known != nil && known.PlanDestroy
}

// Apply carries out a plan. Beside a [Refusal] it returns the state that the provider gave.
func (p *Provider) Apply(ctx context.Context, r Resource, plan *Plan) (State, error) {
	answer, err := call(ctx, p, "apply", p.server.ApplyResourceChange, plan.apply)
	if err != nil {
		return r.None(), err
	}
	state, err := r.state(answer.NewState, answer.Private, answer.NewIdentity)
	if err != nil {
		return state, err
	}
	return state, refusal(answer.Diagnostics)
}

// List calls visit with each resource that the query finds, until it returns
// false. A listed state is not complete: import it by its identity.
func (p *Provider) List(ctx context.Context, r Resource, queryType cty.Type, query cty.Value, visit func(State) bool) error {
	lister, ok := p.server.(lister)
	if !ok {
		return fmt.Errorf("the provider cannot list %s", r.Name)
	}
	encoded, err := encode(query, queryType)
	if err != nil {
		return err
	}
	// The stream is read inside the call, whose context ends with it.
	_, err = call(ctx, p, "list", func(ctx context.Context, request *tfprotov6.ListResourceRequest) (*struct{}, error) {
		stream, err := lister.ListResource(ctx, request)
		if err != nil {
			return nil, err
		}
		count := 0
		for result := range stream.Results {
			if count++; count > listLimit {
				return nil, errListTooLong
			}
			if err := refusal(result.Diagnostics); err != nil {
				return nil, err
			}
			state, err := r.state(result.Resource, nil, result.Identity)
			if err != nil || !visit(state) {
				return nil, err
			}
		}
		return nil, nil
	}, &tfprotov6.ListResourceRequest{TypeName: r.Name, Config: encoded, IncludeResource: true, Limit: listLimit + 1})
	return err
}

// listLimit is beyond a region's quota of any resource. One more is asked for, so that a list that was cut short is noticed.
const listLimit = 100_000

var errListTooLong = fmt.Errorf("the list has over %d resources", listLimit)

type lister interface {
	ListResource(context.Context, *tfprotov6.ListResourceRequest) (*tfprotov6.ListResourceServerStream, error)
}

func (r Resource) state(value *tfprotov6.DynamicValue, private []byte, identity *tfprotov6.ResourceIdentityData) (State, error) {
	decoded, err := decode(value, r.Type)
	if err != nil {
		return r.None(), err
	}
	// An apply that failed halfway can leave values unknown.
	if !decoded.IsWhollyKnown() {
		decoded = cty.UnknownAsNull(decoded)
	}
	state := State{Value: decoded, Private: private}
	if identity != nil && identity.IdentityData != nil {
		state.Identity = identity.IdentityData.MsgPack
	}
	return state, nil
}

func identityData(identity []byte) *tfprotov6.ResourceIdentityData {
	if len(identity) == 0 {
		return nil
	}
	return &tfprotov6.ResourceIdentityData{IdentityData: &tfprotov6.DynamicValue{MsgPack: identity}}
}
