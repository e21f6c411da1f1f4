package harbor

import (
	goflag "flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

var update = goflag.Bool("update", false, "rewrite testdata/schema.txt")

// outline gives a line for each attribute and block, with all that a client of the provider depends on.
func outline(p *tfjson.ProviderSchema) []string {
	var lines []string
	var walk func(path string, b *tfjson.SchemaBlock)
	walk = func(path string, b *tfjson.SchemaBlock) {
		for name, a := range b.Attributes {
			marks := []string{}
			for mark, set := range map[string]bool{"required": a.Required, "optional": a.Optional, "computed": a.Computed, "sensitive": a.Sensitive, "write-only": a.WriteOnly} {
				if set {
					marks = append(marks, mark)
				}
			}
			slices.Sort(marks)
			t, _ := a.AttributeType.MarshalJSON()
			lines = append(lines, fmt.Sprintf("%s.%s %s %s", path, name, strings.ReplaceAll(string(t), `"`, ""), strings.Join(marks, " ")))
		}
		for name, nested := range b.NestedBlocks {
			lines = append(lines, fmt.Sprintf("%s.%s %s of %d to %d", path, name, nested.NestingMode, nested.MinItems, nested.MaxItems))
			walk(path+"."+name, nested.Block)
		}
	}
	walk("provider", p.ConfigSchema.Block)
	for name, s := range p.ResourceSchemas {
		walk(name, s.Block)
	}
	for name, s := range p.DataSourceSchemas {
		walk("data."+name, s.Block)
	}
	slices.Sort(lines)
	return lines
}

func defaults(prefix string, f fields) values {
	all := values{}
	for name, s := range f {
		if s.Default != nil {
			all[prefix+name] = fmt.Sprint(s.Default)
		}
		if nested, ok := s.Elem.(*schema.Resource); ok {
			maps.Copy(all, defaults(prefix+name+".", nested.Schema))
		}
	}
	return all
}

// The official binary can stand in for this provider only while the arguments stay as they are.
func TestSchemaIsUnchanged(t *testing.T) {
	must(t, Provider().InternalValidate())
	lines, all := outline(unconfigured(t).schema), values{}
	resources := Provider().ResourcesMap
	for name, r := range resources {
		maps.Copy(all, defaults(name+".", r.Schema))
	}
	for i, line := range lines {
		if value, ok := all[strings.Fields(line)[0]]; ok {
			lines[i] += fmt.Sprintf(" default %q", value)
		}
		resource, name, _ := strings.Cut(strings.Fields(line)[0], ".")
		if r := resources[resource]; r != nil && r.Schema[name] != nil && r.Schema[name].ForceNew {
			lines[i] += " replaces"
		}
	}
	got := strings.Join(lines, "\n") + "\n"
	if *update {
		must(t, os.WriteFile("testdata/schema.txt", []byte(got), 0o600))
	}
	want, err := os.ReadFile("testdata/schema.txt")
	must(t, err)
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Error(diff)
	}
}
