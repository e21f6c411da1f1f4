package crd

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"
)

var updateParts = flag.Bool("update", false, "rewrite zz_parts.json")

var partTypes = map[string][]string{
	"k8s.io/apimachinery/pkg/apis/meta/v1": {"TypeMeta"},
	"github.com/crossplane/crossplane/apis/v2/core/v2": {
		"LocalSecretReference", "ManagedResourceSpec", "NamespacedReference", "NamespacedSelector", "ProviderConfigStatus", "TypedProviderConfigUsage",
	},
	"github.com/terrakind/terrakind/engine/kind": {"ChoiceReference", "ChoiceSelector", "CredentialsRef", "Number", "SecretKeyRef", "Status", "Tenancy"},
}

func TestPartsAreCurrent(t *testing.T) {
	roots, err := loader.LoadRoots(slices.Collect(maps.Keys(partTypes))...)
	if err != nil {
		t.Fatal(err)
	}
	parser := &crd.Parser{
		Collector: &markers.Collector{Registry: &markers.Registry{}},
		Checker:   &loader.TypeChecker{NodeFilters: []loader.NodeFilter{crd.Generator{}.CheckFilter()}},
	}
	if err := (crd.Generator{}).RegisterMarkers(parser.Collector.Registry); err != nil {
		t.Fatal(err)
	}
	crd.AddKnownTypes(parser)
	want := map[string]props{}
	for _, pkg := range roots {
		parser.NeedPackage(pkg)
		for _, name := range partTypes[pkg.PkgPath] {
			id := crd.TypeIdent{Package: pkg, Name: name}
			parser.NeedFlattenedSchemaFor(id)
			want[name] = parser.FlattenedSchemata[id]
		}
	}
	text, err := json.MarshalIndent(want, "", " ")
	if err == nil && *updateParts {
		partsJSON, err = text, os.WriteFile("zz_parts.json", text, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(text), strings.ReplaceAll(string(partsJSON), "\r\n", "\n")); diff != "" {
		t.Errorf("run go test ./generator/internal/crd -update (-want +got):\n%s", diff)
	}
}
