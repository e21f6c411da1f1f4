package harbor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
)

// Server returns the provider with list calls, which the plugin SDK lacks.
//
// An object's identity is its ID. Only a list gives one and only an import takes
// one, so none is stored: the official binary would refuse a state that has it.
func Server(ctx context.Context) (tfprotov6.ProviderServer, error) {
	p := Provider()
	sdk, err := tf5to6server.UpgradeServer(ctx, p.GRPCProvider)
	return &server{sdk, p}, err
}

type server struct {
	tfprotov6.ProviderServer
	provider *schema.Provider
}

var identityType = cty.Object(map[string]cty.Type{"id": cty.String})

func (s *server) GetProviderSchema(ctx context.Context, req *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp, err := s.ProviderServer.GetProviderSchema(ctx, req)
	if err != nil {
		return nil, err
	}
	resp.ListResourceSchemas = map[string]*tfprotov6.Schema{}
	for name := range inventories {
		resp.ListResourceSchemas[name] = &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{}}
	}
	return resp, nil
}

func (*server) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	schemas := map[string]*tfprotov6.ResourceIdentitySchema{}
	for name := range inventories {
		schemas[name] = &tfprotov6.ResourceIdentitySchema{IdentityAttributes: []*tfprotov6.ResourceIdentitySchemaAttribute{
			{Name: "id", Type: tftypes.String, RequiredForImport: true, Description: "Path of the object in Harbor's API."},
		}}
	}
	return &tfprotov6.GetResourceIdentitySchemasResponse{IdentitySchemas: schemas}, nil
}

func (s *server) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	byID := *req
	if req.Identity != nil && req.Identity.IdentityData != nil {
		identity, err := msgpack.Unmarshal(req.Identity.IdentityData.MsgPack, identityType)
		if err != nil || identity.IsNull() || !identity.IsWhollyKnown() || identity.GetAttr("id").IsNull() {
			return &tfprotov6.ImportResourceStateResponse{Diagnostics: diagnostics(errors.New("the identity must have an id"))}, nil //nolint:nilerr // The protocol has it as a diagnostic.
		}
		byID.ID, byID.Identity = identity.GetAttr("id").AsString(), nil
	}
	return s.ProviderServer.ImportResourceState(ctx, &byID)
}

// ListResource gives each object's identity, and a state with only its ID.
func (s *server) ListResource(ctx context.Context, req *tfprotov6.ListResourceRequest) (*tfprotov6.ListResourceServerStream, error) {
	results, err := s.list(ctx, req)
	if err != nil {
		results = []tfprotov6.ListResourceResult{{Diagnostics: diagnostics(err)}}
	}
	return &tfprotov6.ListResourceServerStream{Results: slices.Values(results)}, nil
}

func (s *server) list(ctx context.Context, req *tfprotov6.ListResourceRequest) ([]tfprotov6.ListResourceResult, error) {
	find, c := inventories[req.TypeName], as[*client](s.provider.Meta())
	switch {
	case find == nil:
		return nil, fmt.Errorf("%q cannot be listed", req.TypeName)
	case c == nil:
		return nil, errors.New("the provider is not configured")
	}
	a := c.api(ctx)
	if err := a.checkLogin(); err != nil {
		return nil, err
	}
	ids, err := find(a)
	if err != nil {
		return nil, err
	}
	attributes := map[string]cty.Value{}
	for name := range s.provider.ResourcesMap[req.TypeName].CoreConfigSchema().ImpliedType().AttributeTypes() {
		attributes[name] = cty.NullVal(cty.String) // A null is encoded alike for every type.
	}
	var results []tfprotov6.ListResourceResult
	for _, id := range ids[:min(int64(len(ids)), max(req.Limit, 0))] {
		attributes["id"] = cty.StringVal(id)
		state := cty.ObjectVal(attributes)
		resource, err1 := msgpack.Marshal(state, state.Type())
		identity, err2 := msgpack.Marshal(cty.ObjectVal(map[string]cty.Value{"id": attributes["id"]}), identityType)
		if err := errors.Join(err1, err2); err != nil {
			return nil, err
		}
		results = append(results, tfprotov6.ListResourceResult{
			DisplayName: id, Resource: &tfprotov6.DynamicValue{MsgPack: resource},
			Identity: &tfprotov6.ResourceIdentityData{IdentityData: &tfprotov6.DynamicValue{MsgPack: identity}},
		})
	}
	return results, nil
}

func diagnostics(err error) []*tfprotov6.Diagnostic {
	return []*tfprotov6.Diagnostic{{Severity: tfprotov6.DiagnosticSeverityError, Summary: err.Error()}}
}
