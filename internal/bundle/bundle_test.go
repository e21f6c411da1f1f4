package bundle_test

import (
	"archive/zip"
	"bytes"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/bundle"
	"github.com/terrakind/terrakind/internal/filled"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func decodeAll(t *testing.T, data []byte) *bundle.Bundle {
	t.Helper()
	b, err := bundle.Read(data)
	check(t, err)
	for i, k := range b.Kinds {
		if k.Schema != nil {
			t.Errorf("%s was decoded before it was asked for", k.Resource)
		}
		b.Kinds[i], err = k.Decode()
		check(t, err)
	}
	return b
}

func TestEveryFieldIsStored(t *testing.T) {
	want := filled.New[bundle.Bundle]()
	// To the engine, no words for a failure are not the usual words.
	want.Kinds[0].Health.Failed, want.Kinds[0].Health.Creating = []string{}, nil
	data, err := want.Encode()
	check(t, err)
	if got := decodeAll(t, data); !reflect.DeepEqual(want, got) {
		t.Errorf("(-stored +read):\n%s", cmp.Diff(want, got))
	}
	if again, _ := want.Encode(); !bytes.Equal(data, again) {
		t.Error("the same tables gave other bytes")
	}
}

// archive zips the files of testdata/format-1, after replacing text in them.
func archive(t *testing.T, replacements ...string) []byte {
	var out bytes.Buffer
	files := zip.NewWriter(&out)
	for _, name := range []string{"provider.json", "kinds/acme_ship.json"} {
		text, err := os.ReadFile("testdata/format-1/" + name)
		check(t, err)
		file, err := files.Create(name)
		check(t, err)
		_, err = strings.NewReplacer(replacements...).WriteString(file, string(text))
		check(t, err)
	}
	check(t, files.Close())
	return out.Bytes()
}

// The numbers of shapes and flags are part of the format.
func TestFormat1StillOpens(t *testing.T) {
	version := schema.GroupVersion{Group: "acme.example.org", Version: "v1beta1"}
	object := func(fields ...kind.Field) *kind.Type { return &kind.Type{Shape: kind.ShapeObject, Fields: fields} }
	want := &bundle.Bundle{Name: "acme", RootGroup: "example.org", Derived: true, PodSettings: []string{"file"}, Provider: kind.Provider{
		GroupVersion: version,
		Settings:     object(kind.Field{Name: "file", API: "file", Type: kind.StringType, Flags: kind.Optional}),
		Kinds: []*kind.Kind{{
			GVK: version.WithKind("Ship"), Resource: "acme_ship", SchemaVersion: 2, NameArgument: "name", IDTemplate: "{{ .external_name }}",
			Connection: map[string]string{"host": "name"}, NeedsConsent: true, Health: &kind.Health{Attribute: "name", Failed: []string{"sunk"}},
			Schema: object(
				kind.Field{Name: "a", Flags: kind.Required | kind.Sensitive, Type: kind.ListOf(kind.NumberType)},
				kind.Field{Name: "b", Flags: kind.Computed | kind.WriteOnly | kind.Block, Type: kind.SetOf(kind.DynamicType)},
				kind.Field{Name: "c", Flags: kind.Group | kind.Omitted | kind.Concealed, Type: kind.MapOf(&kind.Type{Shape: kind.ShapeTuple})},
				kind.Field{Name: "d", Flags: kind.Single | kind.FreeForm | kind.OnDelete, Type: kind.BoolType, Safe: "true"},
				kind.Field{Name: "name", Type: kind.StringType, Reference: &kind.Reference{Ref: "r", Selector: "s", Targets: []kind.Target{{Resource: "acme_ship", Path: "name"}}}},
			),
		}},
	}}
	if diff := cmp.Diff(want, decodeAll(t, archive(t))); diff != "" {
		t.Error(diff)
	}
}

func TestBadBundlesAreRefused(t *testing.T) {
	for want, data := range map[string][]byte{
		"not a bundle of kinds":                  []byte("text"),
		"has format 2 and this program reads":    archive(t, `"terrakindBundle": 1`, `"terrakindBundle": 2, "New": 1`),
		"table of acme_boat is missing":          archive(t, `"acme_ship"`, `"acme_boat"`),
		`later release: json: unknown field "Sa`: archive(t, `"Safe"`, `"Safer"`),
	} {
		b, err := bundle.Read(data)
		if err == nil {
			_, err = b.Kinds[0].Decode()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
