package infer_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator/infer"
)

func TestLookupsAreNamedAfterResources(t *testing.T) {
	want := map[string]string{
		"data.acme_port_dock":     "port/BerthLookup",
		"data.acme_port_tide":     "port/TideLookup",
		"data.acme_port_crane":    "port/PortCraneLookup", // A resource is called CraneLookup.
		"data.acme_tugs":          "fleet/TugsLookup",
		"data.acme_caller_badge":  "/CallerBadgeLookup",
		"data.acme_caller_ticket": "gate/CallerTicketLookup",
		"data.acme_port_map":      "port/Chart",
	}
	empty := &tfjson.Schema{Block: &tfjson.SchemaBlock{}}
	schema := &tfjson.ProviderSchema{
		ResourceSchemas:   map[string]*tfjson.Schema{"acme_port_dock": empty, "acme_port_crane_lookup": empty, "acme_tug": empty},
		DataSourceSchemas: map[string]*tfjson.Schema{"acme_1": empty}, // No kind fits it, and nothing asks for one.
	}
	for name := range want {
		schema.DataSourceSchemas[name[len(infer.DataPrefix):]] = empty
	}
	p := config.Provider{
		Name:  "acme",
		Rules: config.Rules{Services: true, Groups: map[string][]string{"fleet": {"tug"}}},
		Resources: []config.Resource{
			{Name: "acme_port_dock", Kind: "Berth"}, {Name: "data.acme_caller_ticket", Group: "gate"}, {Name: "data.acme_port_map", Kind: "Chart"},
		},
	}
	all, _, err := infer.OnDemand(p, schema, nil, slices.Clip)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for name, r := range all {
		if schema.ResourceSchemas[name] == nil {
			got[name] = r.Group + "/" + r.Kind
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
