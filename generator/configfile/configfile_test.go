package configfile_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/generator/configfile"
	"github.com/terrakind/terrakind/generator/snapshot"
	"github.com/terrakind/terrakind/internal/bundle"
)

const schema = `
terrakindSnapshot: 1
schema:
  provider: {block: {attributes: {host: &text {type: string, optional: true}, phrase: *text}}}
  data_source_schemas:
    acme_dock: {block: {attributes: {name: *text}}}
  resource_schemas:
    acme_dock: {block: {attributes: {id: &id {type: string, computed: true}, name: {type: string, required: true}, code: *text}}}
    acme_ship:
      block:
        attributes: {id: *id, title: *text, berth: *text, dock_id: *text, pin: *text, flag: *text, hull: {type: string, computed: true}}
`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func generate(t *testing.T, text string) (*bundle.Bundle, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("acme.yaml", []byte(text), 0o600))
	stored, err := yaml.YAMLToJSON([]byte(schema))
	check(t, err)
	s, err := snapshot.Read(stored, "")
	check(t, err)

	file, err := configfile.Read("acme.yaml")
	if err != nil {
		return nil, err
	}
	p, o := config.Provider{Name: "acme", RootGroup: "example.org", Snapshot: stored}, generator.Options{Resources: []string{"*"}}
	if err := file.Apply(s, &p, &o); err != nil {
		return nil, err
	}
	data, err := generator.AsData(t.Context(), p, o)
	if err != nil {
		return nil, file.Locate(err)
	}
	return bundle.Read(data.Bundle)
}

const corrections = `---
settings:
  sensitive: {phrase: true}
  pod: {host: true}
resources:
  acme_dock:
  acme_ship:
    kind: Vessel
    group: fleet
    externalName: {nameArgument: title, idTemplate: "{{ .parameters.berth }}/{{ .external_name }}"}
    references:
      berth: {resource: acme_dock, attribute: code, ref: harbourRef}
      dock_id: {}
    sensitive: [pin]
    omit: [flag]
    connection: {endpoint: hull}
    columns: [{name: Hull, path: hull}]
---
`

func TestCorrectionsReachTheTables(t *testing.T) {
	for _, text := range []string{corrections, "\ufeff" + strings.ReplaceAll(corrections, "\n", "\r\n")} {
		b, err := generate(t, text)
		check(t, err)
		ship, err := b.Kinds[1].Decode()
		check(t, err)
		field := ship.Schema.Field
		got := []any{
			ship.GVK.GroupKind().String(), ship.NameArgument, ship.IDTemplate, ship.Connection, field("berth").Reference, field("dock_id").Reference == nil,
			field("pin").Is(kind.Sensitive), field("flag").Is(kind.Omitted), b.Settings.Field("phrase").Is(kind.Sensitive), b.PodSettings,
		}
		want := []any{
			"Vessel.fleet.acme.example.org", "title", "{{ .parameters.berth }}/{{ .external_name }}", map[string]string{"endpoint": "hull"},
			&kind.Reference{Ref: "harbourRef", Selector: "berthSelector", Targets: []kind.Target{{Resource: "acme_dock", Path: "code"}}}, true,
			true, true, true, []string{"host"},
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
	_, err := generate(t, "# Nothing yet.\n")
	check(t, err)
}

func TestEachFaultHasItsLine(t *testing.T) {
	const ship = "resources:\n  acme_dock: {sensitive: [code]}\n  acme_ship:\n"
	for text, want := range map[string]string{
		"resources:\n  acme_dock: {}\n  acme_shp: {}":                       `acme.yaml:3: provider acme: Resources: the provider has no resource "acme_shp" (did you mean "acme_ship"?)`,
		ship + "    sensitive:\n    - pin\n    - code":                      `acme.yaml:6: acme_ship: Sensitive "code": there is no field "code"`,
		ship + "    sensitive: [pin]\n    omit: [nothing]":                  `acme.yaml:5: acme_ship: Omit "nothing"`,
		ship + "    connection:\n      a: hull\n      b: hul":               `acme.yaml:6: acme_ship: Connection["b"]: there is no field "hul"`,
		ship + "    references:\n      dock_id: {}\n      brth: {}":         `acme.yaml:6: acme_ship: References["brth"]`,
		ship + "    references:\n      berth:\n        resource: acme_dk":   `acme.yaml:6: acme_ship: References["berth"]: the provider has no resource "acme_dk"`,
		ship + "    references:\n      berth: {}":                           `acme.yaml:5: acme_ship: References["berth"]: the entry does nothing: it has no resource,`,
		ship + "    omit: [flag]\n    kind: vessel":                         `acme.yaml:5: `,
		ship + "    omit: [flag]\n    autoGeneratePassword: title":          `acme.yaml:5: acme_ship: AutoGeneratePassword`,
		ship + "    externalName:\n      nameArgument: hull":                `acme.yaml:5: acme_ship: externalName: nameArgument "hull" is not`,
		ship + "    externalName:\n      idTemplate: '{{ .parameters.x }}'": `acme.yaml:5: acme_ship: externalName: idTemplate`,
		ship + "    externalName:\n      idTemplate: '{{ .external_name'":   `acme.yaml:5: acme_ship: externalName: idTemplate`,
		ship + "    sensitiv: [pin]":                                        `acme.yaml:4: there is no key "sensitiv" here`,
		ship + "    sensitive: pin":                                         "acme.yaml:4: the value `pin` must be a list",
		ship + "  acme_dock: {}":                                            `acme.yaml:4: mapping key "acme_dock" already defined at line 2`,
		"resources:\n  data.acme_dock:\n    externalName: {idTemplate: x}":  `acme.yaml:3: data.acme_dock: externalName: the entry does nothing`,
		"settings:\n  pod:\n    host: true\n    hots: true":                 `acme.yaml:4: provider acme: setting "hots"`,
		"rules:\n  services: false\n  spellings: [Tug]":                     `acme.yaml:3: the provider's Rules.Spellings has "Tug"`,
		"name: a\n---\nname: b":                                             "acme.yaml:2: a second document",
		"format: 2\nnew: true":                                              "acme.yaml has format 2",
		"resources:\n\tacme_ship: {}":                                       "acme.yaml:2: found character",
	} {
		if _, err := generate(t, text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}
