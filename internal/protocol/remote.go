package protocol

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	_ "github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server" // Registers the messages of protocol 5.
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server" // And those of protocol 6.
	"google.golang.org/grpc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// namesInProtocol5 has the methods that protocol 6 renamed.
var namesInProtocol5 = map[string]string{
	"GetProviderSchema":          "GetSchema",
	"ValidateProviderConfig":     "PrepareProviderConfig",
	"ValidateResourceConfig":     "ValidateResourceTypeConfig",
	"ValidateDataResourceConfig": "ValidateDataSourceConfig",
	"ConfigureProvider":          "Configure",
	"StopProvider":               "Stop",
}

// remote is a plugin behind its gRPC connection.
type remote struct {
	conn    *grpc.ClientConn
	version int
}

// A method has a path, and the types of its request and answer.
type method struct {
	path            string
	request, answer protoreflect.MessageType
}

func (r *remote) method(name string) (method, error) {
	if old, renamed := namesInProtocol5[name]; renamed && r.version == 5 {
		name = old
	}
	service := fmt.Sprintf("tfplugin%d.Provider", r.version)
	found, err := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(service + "." + name))
	descriptor, ok := found.(protoreflect.MethodDescriptor)
	if !ok {
		return method{}, fmt.Errorf("protocol %d has no method %s: %w", r.version, name, err)
	}
	m := method{path: "/" + service + "/" + name}
	if m.request, err = protoregistry.GlobalTypes.FindMessageByName(descriptor.Input().FullName()); err != nil {
		return m, err
	}
	m.answer, err = protoregistry.GlobalTypes.FindMessageByName(descriptor.Output().FullName())
	return m, err
}

// invoke sends the fields to the named method, and lets read turn the answer into Go.
func invoke[Answer any](ctx context.Context, r *remote, name string, values fields, read func(message) *Answer) (*Answer, error) {
	m, err := r.method(name)
	if err != nil {
		return nil, err
	}
	request, answer := message{m.request.New()}, message{m.answer.New()}
	request.fill(values)
	if err := r.conn.Invoke(ctx, m.path, request.Interface(), answer.Interface()); err != nil {
		return nil, err
	}
	return read(answer), nil
}

func (r *remote) GetMetadata(ctx context.Context, _ *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	return invoke(ctx, r, "GetMetadata", nil, func(m message) *tfprotov6.GetMetadataResponse {
		return &tfprotov6.GetMetadataResponse{ServerCapabilities: &tfprotov6.ServerCapabilities{PlanDestroy: m.child("server_capabilities").get("plan_destroy").Bool()}}
	})
}

func (r *remote) ValidateProviderConfig(ctx context.Context, in *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return invoke(ctx, r, "ValidateProviderConfig", fields{"config": in.Config}, func(m message) *tfprotov6.ValidateProviderConfigResponse {
		return &tfprotov6.ValidateProviderConfigResponse{Diagnostics: m.diagnostics("diagnostics")}
	})
}

func (r *remote) ConfigureProvider(ctx context.Context, in *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	request := fields{"terraform_version": in.TerraformVersion, "config": in.Config}
	return invoke(ctx, r, "ConfigureProvider", request, func(m message) *tfprotov6.ConfigureProviderResponse {
		return &tfprotov6.ConfigureProviderResponse{Diagnostics: m.diagnostics("diagnostics")}
	})
}

func (r *remote) StopProvider(ctx context.Context, _ *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	return invoke(ctx, r, "StopProvider", nil, func(m message) *tfprotov6.StopProviderResponse {
		return &tfprotov6.StopProviderResponse{Error: m.get("Error").String()}
	})
}

func (r *remote) ValidateResourceConfig(ctx context.Context, in *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	request := fields{
		"type_name": in.TypeName, "config": in.Config,
		"client_capabilities.write_only_attributes_allowed": in.ClientCapabilities.WriteOnlyAttributesAllowed,
	}
	return invoke(ctx, r, "ValidateResourceConfig", request, func(m message) *tfprotov6.ValidateResourceConfigResponse {
		return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: m.diagnostics("diagnostics")}
	})
}

func (r *remote) ValidateDataResourceConfig(ctx context.Context, in *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return invoke(ctx, r, "ValidateDataResourceConfig", fields{"type_name": in.TypeName, "config": in.Config}, func(m message) *tfprotov6.ValidateDataResourceConfigResponse {
		return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: m.diagnostics("diagnostics")}
	})
}

func (r *remote) UpgradeResourceState(ctx context.Context, in *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	request := fields{"type_name": in.TypeName, "version": in.Version, "raw_state.json": in.RawState.JSON}
	return invoke(ctx, r, "UpgradeResourceState", request, func(m message) *tfprotov6.UpgradeResourceStateResponse {
		return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: m.value("upgraded_state"), Diagnostics: m.diagnostics("diagnostics")}
	})
}

func (r *remote) ReadResource(ctx context.Context, in *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	request := fields{"type_name": in.TypeName, "current_state": in.CurrentState, "private": in.Private, "current_identity": in.CurrentIdentity}
	return invoke(ctx, r, "ReadResource", request, func(m message) *tfprotov6.ReadResourceResponse {
		return &tfprotov6.ReadResourceResponse{
			NewState: m.value("new_state"), Private: m.get("private").Bytes(), NewIdentity: m.identity("new_identity"),
			Diagnostics: m.diagnostics("diagnostics"),
		}
	})
}

func (r *remote) PlanResourceChange(ctx context.Context, in *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	request := fields{
		"type_name": in.TypeName, "prior_state": in.PriorState, "proposed_new_state": in.ProposedNewState, "config": in.Config,
		"prior_private": in.PriorPrivate, "prior_identity": in.PriorIdentity,
	}
	return invoke(ctx, r, "PlanResourceChange", request, func(m message) *tfprotov6.PlanResourceChangeResponse {
		answer := &tfprotov6.PlanResourceChangeResponse{
			PlannedState: m.value("planned_state"), PlannedPrivate: m.get("planned_private").Bytes(), PlannedIdentity: m.identity("planned_identity"),
			Diagnostics: m.diagnostics("diagnostics"), UnsafeToUseLegacyTypeSystem: m.get("legacy_type_system").Bool(),
		}
		for path := range m.items("requires_replace") {
			answer.RequiresReplace = append(answer.RequiresReplace, path.path())
		}
		return answer
	})
}

func (r *remote) ApplyResourceChange(ctx context.Context, in *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	request := fields{
		"type_name": in.TypeName, "prior_state": in.PriorState, "planned_state": in.PlannedState, "config": in.Config,
		"planned_private": in.PlannedPrivate, "planned_identity": in.PlannedIdentity,
	}
	return invoke(ctx, r, "ApplyResourceChange", request, func(m message) *tfprotov6.ApplyResourceChangeResponse {
		return &tfprotov6.ApplyResourceChangeResponse{
			NewState: m.value("new_state"), Private: m.get("private").Bytes(), NewIdentity: m.identity("new_identity"),
			Diagnostics: m.diagnostics("diagnostics"),
		}
	})
}

func (r *remote) ImportResourceState(ctx context.Context, in *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	request := fields{"type_name": in.TypeName, "id": in.ID, "identity": in.Identity}
	return invoke(ctx, r, "ImportResourceState", request, func(m message) *tfprotov6.ImportResourceStateResponse {
		answer := &tfprotov6.ImportResourceStateResponse{Diagnostics: m.diagnostics("diagnostics")}
		for one := range m.items("imported_resources") {
			answer.ImportedResources = append(answer.ImportedResources, &tfprotov6.ImportedResource{
				TypeName: one.get("type_name").String(), State: one.value("state"), Private: one.get("private").Bytes(), Identity: one.identity("identity"),
			})
		}
		return answer
	})
}

func (r *remote) ReadDataSource(ctx context.Context, in *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	return invoke(ctx, r, "ReadDataSource", fields{"type_name": in.TypeName, "config": in.Config}, func(m message) *tfprotov6.ReadDataSourceResponse {
		return &tfprotov6.ReadDataSourceResponse{State: m.value("state"), Diagnostics: m.diagnostics("diagnostics")}
	})
}

// ListResource reads the whole stream first, so that a broken one is an error and never a short list.
func (r *remote) ListResource(ctx context.Context, in *tfprotov6.ListResourceRequest) (*tfprotov6.ListResourceServerStream, error) {
	m, err := r.method("ListResource")
	if err != nil {
		return nil, err
	}
	stream, err := r.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, m.path)
	if err != nil {
		return nil, err
	}
	request := message{m.request.New()}
	request.fill(fields{"type_name": in.TypeName, "config": in.Config, "include_resource_object": in.IncludeResource, "limit": in.Limit})
	if err := errors.Join(stream.SendMsg(request.Interface()), stream.CloseSend()); err != nil {
		return nil, err
	}
	var results []tfprotov6.ListResourceResult
	for {
		event := message{m.answer.New()}
		if err := stream.RecvMsg(event.Interface()); errors.Is(err, io.EOF) {
			return &tfprotov6.ListResourceServerStream{Results: slices.Values(results)}, nil
		} else if err != nil {
			return nil, err
		}
		if len(results) == listLimit {
			return nil, errListTooLong
		}
		results = append(results, tfprotov6.ListResourceResult{
			Resource: event.value("resource_object"), Identity: event.identity("identity"), Diagnostics: event.diagnostics("diagnostic"),
		})
	}
}
