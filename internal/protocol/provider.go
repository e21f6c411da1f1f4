package protocol

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// terraformVersion is the first with everything that this package asks of providers.
const terraformVersion = "1.14.0"

// ErrCrashed is in the error of each call that was under way when a plugin panicked.
var ErrCrashed = errors.New("it crashed")

// server is the part of protocol 6 that both transports implement.
type server interface {
	GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error)
	GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error)
	GetMetadata(context.Context, *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error)
	ValidateProviderConfig(context.Context, *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error)
	ConfigureProvider(context.Context, *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error)
	StopProvider(context.Context, *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error)
	ValidateResourceConfig(context.Context, *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error)
	ValidateDataResourceConfig(context.Context, *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error)
	UpgradeResourceState(context.Context, *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error)
	MoveResourceState(context.Context, *tfprotov6.MoveResourceStateRequest) (*tfprotov6.MoveResourceStateResponse, error)
	ReadResource(context.Context, *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error)
	PlanResourceChange(context.Context, *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error)
	ApplyResourceChange(context.Context, *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error)
	ImportResourceState(context.Context, *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error)
	ReadDataSource(context.Context, *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error)
}

// A Provider is one instance of a provider. It is safe for concurrent use.
type Provider struct {
	server server
	// process is nil for a linked provider.
	process *process
	// stopped ends when Stop is called.
	stopped context.Context
	stop    context.CancelFunc
	// capabilities is nil until the provider has been asked for them.
	capabilities atomic.Pointer[tfprotov6.ServerCapabilities]

	// OnCall, if set, is told when each call starts, and returns what to run when it ends.
	OnCall func(name string) (done func())
}

// Link wraps a provider that is compiled in.
func Link(s tfprotov6.ProviderServer) *Provider { return newProvider(s, nil) }

func newProvider(s server, child *process) *Provider {
	p := &Provider{server: s, process: child}
	p.stopped, p.stop = context.WithCancel(context.Background())
	return p
}

// Configure validates the provider block and hands it over.
func (p *Provider) Configure(ctx context.Context, ty cty.Type, config cty.Value) error {
	encoded, err := encode(config, ty)
	if err != nil {
		return err
	}
	valid, err := call(ctx, p, "configure", p.server.ValidateProviderConfig, &tfprotov6.ValidateProviderConfigRequest{Config: encoded})
	if err != nil {
		return err
	}
	if err := refusal(valid.Diagnostics); err != nil {
		return err
	}
	// Terraform ignores the prepared config in the answer, and so do we.
	answer, err := call(ctx, p, "configure", p.server.ConfigureProvider, &tfprotov6.ConfigureProviderRequest{TerraformVersion: terraformVersion, Config: encoded})
	if err != nil {
		return err
	}
	return refusal(answer.Diagnostics)
}

// ReadData validates the arguments of a data source, and reads it.
func (p *Provider) ReadData(ctx context.Context, source Resource, config cty.Value) (cty.Value, error) {
	encoded, err := encode(config, source.Type)
	if err != nil {
		return cty.NilVal, err
	}
	valid, err := call(ctx, p, "validate", p.server.ValidateDataResourceConfig, &tfprotov6.ValidateDataResourceConfigRequest{TypeName: source.Name, Config: encoded})
	if err != nil {
		return cty.NilVal, err
	}
	if err := refusal(valid.Diagnostics); err != nil {
		return cty.NilVal, err
	}
	answer, err := call(ctx, p, "data", p.server.ReadDataSource, &tfprotov6.ReadDataSourceRequest{TypeName: source.Name, Config: encoded})
	if err != nil {
		return cty.NilVal, err
	}
	if err := refusal(answer.Diagnostics); err != nil {
		return cty.NilVal, err
	}
	return decode(answer.State, source.Type)
}

// Stop asks every running call to end soon. An apply then returns what it has made so far.
func (p *Provider) Stop(ctx context.Context) error {
	answer, err := call(ctx, p, "stop", p.server.StopProvider, &tfprotov6.StopProviderRequest{})
	p.stop()
	if err == nil && answer.Error != "" {
		return errors.New(answer.Error)
	}
	return err
}

// Exited reports whether a plugin's process has ended.
func (p *Provider) Exited() bool { return p.process != nil && p.process.client.Exited() }

// Close ends a plugin's process.
func (p *Provider) Close() {
	p.stop()
	if p.process != nil {
		p.process.client.Kill()
	}
}

// call makes one call. Its error means that the provider gave no answer.
func call[Request, Answer any](ctx context.Context, p *Provider, name string, method func(context.Context, *Request) (*Answer, error), request *Request) (answer *Answer, err error) {
	if p.OnCall != nil {
		defer p.OnCall(name)()
	}
	if p.process == nil {
		// The plugin server would do both of these for a provider in its own process.
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(p.stopped, cancel)()
		defer func() {
			if r := recover(); r != nil {
				answer, err = nil, fmt.Errorf("the provider panicked: %v", r)
			}
		}()
	}
	if answer, err = method(ctx, request); err != nil {
		if p.process != nil && status.Code(err) == codes.Unavailable {
			if function := p.process.crashedIn(); function != "" {
				err = fmt.Errorf("%w in %s: %w", ErrCrashed, function, err)
			}
		}
		return nil, fmt.Errorf("the provider gave no answer to %s: %w", name, err)
	}
	return answer, nil
}

func encode(v cty.Value, ty cty.Type) (*tfprotov6.DynamicValue, error) {
	data, err := msgpack.Marshal(v, ty)
	if err != nil {
		return nil, fmt.Errorf("cannot encode a value for the provider: %w", err)
	}
	return &tfprotov6.DynamicValue{MsgPack: data}, nil
}

func decode(v *tfprotov6.DynamicValue, ty cty.Type) (cty.Value, error) {
	if v == nil || len(v.MsgPack) == 0 {
		return cty.NullVal(ty), nil
	}
	value, err := msgpack.Unmarshal(v.MsgPack, ty)
	if err != nil {
		return cty.NilVal, fmt.Errorf("the provider's answer does not fit the schema; run the provider version that the kinds were generated from: %w", err)
	}
	return value, nil
}
