package acme

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// A document is a resource that the service stores whole, as Terraform's JSON.
type document struct {
	name       string
	version    int64
	attributes map[string]schema.Attribute
	client     *client
}

func stored(name string, attributes map[string]schema.Attribute) func() resource.Resource {
	return func() resource.Resource { return &document{name: name, attributes: attributes} }
}

func (d *document) Metadata(_ context.Context, _ resource.MetadataRequest, response *resource.MetadataResponse) {
	response.TypeName = "acme_" + d.name
}

func (d *document) Schema(_ context.Context, _ resource.SchemaRequest, response *resource.SchemaResponse) {
	response.Schema = schema.Schema{Version: d.version, Attributes: d.attributes}
}

func (d *document) Configure(_ context.Context, request resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	d.client, _ = request.ProviderData.(*client)
}

func (d *document) Create(ctx context.Context, request resource.CreateRequest, response *resource.CreateResponse) {
	response.Diagnostics = d.exchange(ctx, "POST", request.Plan.Raw, &response.State)
}

func (d *document) Read(ctx context.Context, _ resource.ReadRequest, response *resource.ReadResponse) {
	response.Diagnostics = d.exchange(ctx, "GET", response.State.Raw, &response.State)
}

func (d *document) Update(ctx context.Context, request resource.UpdateRequest, response *resource.UpdateResponse) {
	response.Diagnostics = d.exchange(ctx, "PUT", request.Plan.Raw, &response.State)
}

func (d *document) Delete(ctx context.Context, _ resource.DeleteRequest, response *resource.DeleteResponse) {
	response.Diagnostics = d.exchange(ctx, "DELETE", response.State.Raw, &response.State)
}

func (d *document) ImportState(ctx context.Context, request resource.ImportStateRequest, response *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("id"), request, response)
}

func (d *document) exchange(ctx context.Context, method string, sent tftypes.Value, state *tfsdk.State) diag.Diagnostics {
	answer, err := d.client.call(ctx, method, d.name, sent)
	if err != nil {
		return diag.Diagnostics{diag.NewErrorDiagnostic(err.Error(), "")}
	}
	state.Raw = answer
	return nil
}
