package probe

import (
	"context"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)

func TestNumbers(t *testing.T) {
	whole := func(s schema.Schema) *schema.Schema { s.Type, s.Optional = schema.TypeInt, true; return &s }
	got := probeWidget(t, &schema.Resource{Schema: fields{
		"port":   whole(schema.Schema{ValidateFunc: validation.IntBetween(1, 65535), ConflictsWith: []string{"count"}}),
		"count":  whole(schema.Schema{ValidateFunc: validation.IntAtLeast(2), RequiredWith: []string{"unit"}}),
		"unit":   checked(nil),
		"either": whole(schema.Schema{ValidateFunc: validation.Any(validation.IntBetween(-1, -1), validation.IntBetween(10, 20))}),
		"ratio":  {Type: schema.TypeFloat, Optional: true, ValidateFunc: validation.FloatAtMost(0.5)},
		"part": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: fields{
			"weight": {Type: schema.TypeFloat, Optional: true},
			"sizes":  {Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeInt}},
		}}},
	}})
	if diff := cmp.Diff([]string{"count", "either", "part.sizes", "port"}, got.Whole); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(map[string]Range{"port": {"1", "65535"}, "count": {Min: "2"}, "ratio": {Max: "0.5"}}, got.Ranges); diff != "" {
		t.Error(diff)
	}
}

func TestDefaultsAndReplacements(t *testing.T) {
	shape := customdiff.ForceNewIfChange("shape", func(_ context.Context, old, _, _ any) bool { return old == "round" })
	picky := func(_ context.Context, d *schema.ResourceDiff, _ any) error {
		if d.Get("shape") != "" && d.Get("zone") != "" {
			return errors.New("a shape cannot go with a zone")
		}
		return nil
	}
	want := Resource{
		Defaults: map[string]string{"size": "3", "lit": "true", "lid.colour": "red"},
		Replaces: []string{"lid.hinge", "name", "zone"}, MayReplace: []string{"shape"},
	}
	for name, c := range map[string]struct {
		check schema.CustomizeDiffFunc
		want  Resource
	}{
		"all at once":         {shape, want},
		"the mix is refused":  {customdiff.All(shape, picky), want},
		"plans need a client": {func(context.Context, *schema.ResourceDiff, any) error { panic("no client") }, Resource{}},
	} {
		t.Run(name, func(t *testing.T) {
			got := probeWidget(t, &schema.Resource{CustomizeDiff: c.check, Schema: fields{
				"name":  {Type: schema.TypeString, Required: true, ForceNew: true},
				"zone":  {Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true},
				"shape": checked(oneOf("round", "square")),
				"size":  {Type: schema.TypeFloat, Optional: true, Default: 3},
				"lit":   {Type: schema.TypeBool, Optional: true, Default: true},
				"lid": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: fields{
					"hinge":  {Type: schema.TypeString, Required: true, ForceNew: true},
					"colour": {Type: schema.TypeString, Optional: true, Default: "red"},
				}}},
			}})
			if diff := cmp.Diff(c.want, Resource{Defaults: got.Defaults, Replaces: got.Replaces, MayReplace: got.MayReplace}); diff != "" {
				t.Error(diff)
			}
		})
	}
}
