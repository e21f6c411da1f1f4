// Package data_test checks kinds that are served from a bundle against the compiled ones.
package data_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/config/aws"
	"github.com/terrakind/terrakind/config/azure"
	"github.com/terrakind/terrakind/config/harbor"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/internal/bundle"
	awskinds "github.com/terrakind/terrakind/internal/controller/aws"
	azurekinds "github.com/terrakind/terrakind/internal/controller/azure"
	harborkinds "github.com/terrakind/terrakind/internal/controller/harbor"
	"github.com/terrakind/terrakind/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func TestShippedKindsAreTheSameAsData(t *testing.T) {
	for _, p := range []struct {
		config   config.Provider
		compiled kind.Provider
	}{
		{aws.Provider(), awskinds.Provider()},
		{azure.Provider(), azurekinds.Provider()},
		{harbor.Provider(), harborkinds.Provider()},
	} {
		t.Run(p.config.Name, func(t *testing.T) {
			t.Parallel()
			data, err := generator.AsData(t.Context(), p.config, generator.Options{})
			harness.Check(t, err)
			compareTables(t, p.compiled, data)
			compareCRDs(t, filepath.Join("../../package", p.config.Name, "crds"), data)
		})
	}
}

func compareTables(t *testing.T, compiled kind.Provider, data *generator.Data) {
	b, err := bundle.Read(data.Bundle)
	harness.Check(t, err)
	for i, k := range b.Kinds {
		b.Kinds[i], err = k.Decode()
		harness.Check(t, err)
	}
	compiled.AddToScheme = nil
	if !reflect.DeepEqual(compiled, b.Provider) {
		t.Errorf("the tables differ (-compiled +as data):\n%.5000s", cmp.Diff(compiled, b.Provider))
	}
}

func compareCRDs(t *testing.T, dir string, data *generator.Data) {
	files, err := os.ReadDir(dir)
	harness.Check(t, err)
	left := len(files)
	for def := range data.CRDs {
		left--
		typed, err := os.ReadFile(filepath.Join(dir, def.Spec.Group+"_"+def.Spec.Names.Plural+".yaml"))
		harness.Check(t, err)
		direct, err := json.Marshal(def)
		harness.Check(t, err)
		var want, got map[string]any
		harness.Check(t, yaml.Unmarshal(typed, &want))
		harness.Check(t, json.Unmarshal(direct, &got))
		if delete(got, "status"); !reflect.DeepEqual(want, got) {
			t.Fatalf("%s differs (-from Go types +as data):\n%s", def.Name, cmp.Diff(want, got))
		}
	}
	if left != 3 {
		t.Errorf("%d CRDs are not in the data, want only the ProviderConfig's 3", left)
	}
}
