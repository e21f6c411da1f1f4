package generator_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/generator"
)

// checkAsData compares the CRDs that come straight from the model with those that controller-tools has made for a case.
func checkAsData(t *testing.T, c *goldenCase, kinds int) {
	t.Helper()
	data, err := generator.AsData(t.Context(), c.Config, c.Options)
	must(t, err)
	if c.Options.Settings != nil {
		kinds += 3
	}
	for def := range data.CRDs {
		kinds--
		typed, err := os.ReadFile(filepath.Join(c.Options.Dir, "package", c.Config.Name, "crds", def.Spec.Group+"_"+def.Spec.Names.Plural+".yaml"))
		must(t, err)
		direct, err := json.Marshal(def)
		must(t, err)
		var want, got map[string]any
		must(t, yaml.Unmarshal(typed, &want))
		must(t, json.Unmarshal(direct, &got))
		delete(got, "status")
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s differs (-from Go types +as data):\n%s", def.Name, diff)
		}
	}
	if kinds != 0 {
		t.Errorf("%d CRDs are missing from the data", kinds)
	}
}
