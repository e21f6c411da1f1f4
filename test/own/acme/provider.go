// Package acme is a small protocol 6 provider, with the kinds of attribute that
// only terraform-plugin-framework has. It keeps its resources in an HTTP service.
package acme

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	settings "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
)

type acme struct{ version string }

// New has the signature of HashiCorp's provider template.
func New(version string) func() provider.Provider {
	return func() provider.Provider { return acme{version} }
}

func (a acme) Metadata(_ context.Context, _ provider.MetadataRequest, response *provider.MetadataResponse) {
	response.TypeName, response.Version = "acme", a.version
}

func (acme) Schema(_ context.Context, _ provider.SchemaRequest, response *provider.SchemaResponse) {
	response.Schema = settings.Schema{Attributes: map[string]settings.Attribute{
		"endpoint":   settings.StringAttribute{Required: true, Description: "The service's URL."},
		"token":      settings.StringAttribute{Optional: true, Sensitive: true},
		"token_file": settings.StringAttribute{Optional: true},
		"caller": settings.SingleNestedAttribute{Optional: true, Attributes: map[string]settings.Attribute{
			"team_name": settings.StringAttribute{Required: true},
		}},
	}}
}

func (acme) Configure(ctx context.Context, request provider.ConfigureRequest, response *provider.ConfigureResponse) {
	var c client
	response.Diagnostics = request.Config.Get(ctx, &c)
	response.ResourceData = &c
}

func (acme) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (a acme) Resources(context.Context) []func() resource.Resource {
	stable := []planmodifier.String{stringplanmodifier.UseStateForUnknown()}
	id, name := schema.StringAttribute{Computed: true, PlanModifiers: stable}, schema.StringAttribute{Required: true}
	if a.version == "2" {
		return nextResources(id, name)
	}
	return []func() resource.Resource{
		stored("shelf", map[string]schema.Attribute{"id": id, "name": name}),
		stored("widget", map[string]schema.Attribute{
			"id": id, "name": name,
			"shelf_id":   schema.StringAttribute{Required: true},
			"access_key": schema.StringAttribute{Computed: true, Sensitive: true, PlanModifiers: stable},
			"payload":    schema.DynamicAttribute{Optional: true},
			"size": schema.SingleNestedAttribute{Optional: true, Attributes: map[string]schema.Attribute{
				"width_mm": schema.Int64Attribute{Required: true},
				"folded":   schema.BoolAttribute{Optional: true},
			}},
			"ports": schema.ListNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
				"port_number": schema.Int64Attribute{Required: true},
				"pin":         schema.StringAttribute{Optional: true, Sensitive: true},
			}}},
			"parts": schema.MapNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
				"unit_price": schema.Float64Attribute{Required: true},
			}}},
		}),
	}
}
