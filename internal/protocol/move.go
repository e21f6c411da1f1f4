package protocol

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// A Source is a stored state of another resource type of the same provider.
type Source struct {
	// Provider is that provider's registry address, with or without the host.
	Provider, Type string
	SchemaVersion  int64
	// Attributes is JSON.
	Attributes, Private []byte
}

// Move has the provider convert a state to the type r. One that does not offer that answers with a [Refusal].
func (p *Provider) Move(ctx context.Context, r Resource, from Source) (State, error) {
	if strings.Count(from.Provider, "/") == 1 {
		from.Provider = "registry.terraform.io/" + from.Provider
	}
	answer, err := call(ctx, p, "move", p.server.MoveResourceState, &tfprotov6.MoveResourceStateRequest{
		SourceProviderAddress: from.Provider, SourceTypeName: from.Type, SourceSchemaVersion: from.SchemaVersion,
		SourceState: &tfprotov6.RawState{JSON: from.Attributes}, SourcePrivate: from.Private, TargetTypeName: r.Name,
	})
	if err != nil {
		return r.None(), err
	}
	if err := refusal(answer.Diagnostics); err != nil {
		return r.None(), err
	}
	return r.state(answer.TargetState, answer.TargetPrivate, answer.TargetIdentity)
}

func (r *remote) MoveResourceState(ctx context.Context, in *tfprotov6.MoveResourceStateRequest) (*tfprotov6.MoveResourceStateResponse, error) {
	request := fields{
		"source_provider_address": in.SourceProviderAddress, "source_type_name": in.SourceTypeName, "source_schema_version": in.SourceSchemaVersion,
		"source_state.json": in.SourceState.JSON, "source_private": in.SourcePrivate, "target_type_name": in.TargetTypeName,
	}
	answer, err := invoke(ctx, r, "MoveResourceState", request, func(m message) *tfprotov6.MoveResourceStateResponse {
		return &tfprotov6.MoveResourceStateResponse{
			TargetState: m.value("target_state"), TargetPrivate: m.get("target_private").Bytes(), TargetIdentity: m.identity("target_identity"),
			Diagnostics: m.diagnostics("diagnostics"),
		}
	})
	if status.Code(err) == codes.Unimplemented {
		refused := &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: "the provider cannot move a state"}
		return &tfprotov6.MoveResourceStateResponse{Diagnostics: []*tfprotov6.Diagnostic{refused}}, nil
	}
	return answer, err
}
