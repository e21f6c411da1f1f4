package generator_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	ujconfig "github.com/crossplane/upjet/v2/pkg/config"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/generator/apidiff"
)

// release generates a case from its earlier schema, and gives it the record of that.
func release(t *testing.T, c *goldenCase) *generator.Data {
	t.Helper()
	p := c.Config
	snapshot, err := json.Marshal(map[string]any{"terrakindSnapshot": 1, "schema": c.Before})
	must(t, err)
	p.Snapshot, p.Moved = snapshot, nil
	data, err := generator.AsData(t.Context(), p, c.Options)
	must(t, err)
	c.Config.Released = data.Record
	return data
}

// breaks lists what would break the API, or else the generator's error.
func breaks(t *testing.T, was *generator.Data, c *goldenCase) (now *generator.Data, list string) {
	t.Helper()
	now, err := generator.AsData(t.Context(), c.Config, c.Options)
	if err != nil {
		return nil, err.Error()
	}
	changes, err := apidiff.Compare(apidiff.OfAll(was.CRDs), apidiff.OfAll(now.CRDs))
	must(t, err)
	for _, change := range changes {
		if change.Breaking {
			list += change.String() + "\n"
		}
	}
	return now, list
}

func TestAfterAnUpgrade(t *testing.T) {
	drop := func(line string) func(*config.Provider) {
		return func(p *config.Provider) {
			p.Released = regexp.MustCompile(`(?m)^`+line+`.*\n`).ReplaceAll(p.Released, nil)
		}
	}
	replace := func(pairs ...string) func(*config.Provider) {
		return func(p *config.Provider) {
			p.Released = []byte(strings.NewReplacer(pairs...).Replace(string(p.Released)))
		}
	}
	move := func(from, to string) func(*config.Provider) {
		return func(p *config.Provider) { p.Moved[from] = to }
	}
	for name, step := range map[string]struct {
		edit func(*config.Provider)
		want string
	}{
		"nothing is edited":     {func(*config.Provider) {}, ""},
		"an editor saves it":    {replace("\n", " \r\n", " ", "\t ", "# The", "\ufeff# The"), ""},
		"a proposal is taken":   {move("acme_widget.enable_logs", "logs_enabled"), ""},
		"a resource is renamed": {move("acme_shelf", "acme_storage_shelf"), ""},
		"the rules change": {func(p *config.Provider) {
			p.Rules.KindPrefix, p.Rules.References = "Acme", map[string]string{"shelf_id": "box"}
		}, ""},
		"a field's line goes":     {drop("acme_widget colour "), "spec.forProvider.colour: removed"},
		"a kind's line goes":      {drop("acme_shelf kind="), "Shelf.v1beta1.acme.example.org: removed"},
		"the config names a kind": {func(p *config.Provider) { p.Resources[0].Kind = "Gadget" }, "Widget.v1beta1.acme.example.org: removed"},
		"the config drops a ref": {
			func(p *config.Provider) {
				p.Resources[0].References = ujconfig.References{"shelf_id": {TerraformName: "acme_box"}}
			}, "refers to the id of Box",
		},
		"the config has a typo":   {func(p *config.Provider) { p.Resources[0].Sensitive = []string{"pim"} }, `there is no field "pim"`},
		"a move starts nowhere":   {move("acme_widget.hue", "mode"), "the released API of acme_widget has no hue"},
		"a move leads nowhere":    {move("acme_widget.colour", "made"), `did you mean "mode"`},
		"a move is not needed":    {move("acme_widget.mode", "label"), "the provider still has that argument"},
		"a move does not convert": {move("acme_widget.colour", "shape"), "shape is no argument to which string can be converted"},
		"a merge went wrong":      {replace("acme_widget colour", "<<<<<<< HEAD\nacme_widget colour"), "of the released API: a field needs its path"},
		"a type is damaged":       {replace("port number", "port list"), `"list" is no type`},
		"it has a later format":   {replace("terrakind-api 1", "terrakind-api 2"), "upgrade terrakind"},
	} {
		t.Run(name, func(t *testing.T) {
			c := readCase(t, "upgrade")
			first := release(t, c)
			upgraded, broken := breaks(t, first, c)
			if broken != "" {
				t.Fatal(broken)
			}
			c.Config.Released = upgraded.Record
			step.edit(&c.Config)
			if _, got := breaks(t, upgraded, c); !strings.Contains(got, step.want) || step.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, step.want)
			}
		})
	}
}
