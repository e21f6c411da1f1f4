package acme

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// nextResources are those of version 2, which renames the shelf and changes most of the widget.
func nextResources(id, name schema.Attribute) []func() resource.Resource {
	next := func(name string, attributes map[string]schema.Attribute) func() resource.Resource {
		return func() resource.Resource { return &successor{document{name: name, version: 1, attributes: attributes}} }
	}
	return []func() resource.Resource{
		next("storage_shelf", map[string]schema.Attribute{"id": id, "name": name}),
		next("widget", map[string]schema.Attribute{
			"id": id, "name": name,
			"storage_shelf_id": schema.StringAttribute{Required: true},
			"size": schema.ListNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
				"width_mm": schema.StringAttribute{Required: true},
			}}},
		}),
	}
}

// A successor takes the states of version 1. It needs only their ID, since a read gives the rest.
type successor struct{ document }

func (s *successor) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	return map[int64]resource.StateUpgrader{0: {StateUpgrader: func(ctx context.Context, request resource.UpgradeStateRequest, response *resource.UpgradeStateResponse) {
		response.Diagnostics = keepID(ctx, request.RawState, &response.State)
	}}}
}

func (s *successor) MoveState(context.Context) []resource.StateMover {
	return []resource.StateMover{{StateMover: func(ctx context.Context, request resource.MoveStateRequest, response *resource.MoveStateResponse) {
		if request.SourceTypeName == "acme_shelf" {
			response.Diagnostics = keepID(ctx, request.SourceRawState, &response.TargetState)
		}
	}}}
}

func keepID(ctx context.Context, from *tfprotov6.RawState, to *tfsdk.State) diag.Diagnostics {
	var old struct{ ID string }
	if err := json.Unmarshal(from.JSON, &old); err != nil {
		return diag.Diagnostics{diag.NewErrorDiagnostic(err.Error(), "")}
	}
	to.Raw = tftypes.NewValue(to.Schema.Type().TerraformType(ctx), nil)
	return to.SetAttribute(ctx, path.Root("id"), old.ID)
}
