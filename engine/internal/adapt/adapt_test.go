package adapt_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/internal/adapt"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/generator/apidiff"
	"github.com/terrakind/terrakind/internal/bundle"
)

type object = map[string]any

// A field is a block if it has fields, and otherwise an attribute of its scalar type.
type field struct {
	name, scalar string
	// form is "single" or "list" or, for a block, "one": a list of at most one.
	form   string
	fields []*field
}

type dice struct {
	*rand.Rand
	names int
	// moved is for the config, and changes counts what was done to the schema.
	moved   map[string]string
	changes map[string]int
}

func (d *dice) pick(from ...string) string { return from[d.IntN(len(from))] }

func (d *dice) name() string {
	d.names++
	return fmt.Sprint("part_", d.names)
}

func (d *dice) fields(depth int) (all []*field) {
	for range 1 + d.IntN(4) {
		f := &field{name: d.name(), scalar: d.pick("string", "number", "bool"), form: d.pick("single", "single", "list")}
		if depth > 0 && d.IntN(3) == 0 {
			f.form, f.fields = d.pick("single", "one", "list"), d.fields(depth-1)
		}
		all = append(all, f)
	}
	return all
}

// evolve returns the next version of the fields, which were at the path was and are at now.
func (d *dice) evolve(fields []*field, was, now string) (next []*field) {
	for _, old := range fields {
		f, around := *old, ""
		change := d.pick("none", "none", "form", "scalar", "rename", "wrap", "dissolve")
		switch {
		case change == "form" && f.fields != nil:
			f.form = d.pick("single", "one", "list")
		case change == "form":
			f.form = d.pick("single", "list")
		case change == "scalar" && f.scalar == "string":
			// The specs' strings all hold numbers.
			f.scalar = "number"
		case change == "scalar":
			f.scalar = "string"
		case change == "rename":
			f.name = d.name()
			d.moved["acme_widget."+was+old.name] = now + f.name
		case change == "wrap":
			around = d.name()
			d.moved["acme_widget."+was+old.name] = now + around + "." + f.name
		case change == "dissolve" && f.fields != nil:
			for _, inner := range f.fields {
				d.moved["acme_widget."+was+old.name+"."+inner.name] = now + inner.name
			}
			next = append(next, f.fields...)
			d.changes[change]++
			continue
		}
		d.changes[change]++
		f.fields = d.evolve(f.fields, was+old.name+".", now+strings.TrimPrefix(around+".", ".")+f.name+".")
		if around == "" {
			next = append(next, &f)
		} else {
			next = append(next, &field{name: around, form: d.pick("single", "one", "list"), fields: []*field{&f}})
		}
	}
	return next
}

// spec has one item in each list, which fits whatever that becomes.
func (d *dice) spec(fields []*field) object {
	spec := object{}
	for i, f := range fields {
		if i > 0 && d.IntN(4) == 0 {
			continue
		}
		digits := d.pick("0", "-7", "0.25", "9007199254740993")
		v := object{"string": digits, "number": json.Number(digits), "bool": d.IntN(2) == 0}[f.scalar]
		if f.fields != nil {
			v = d.spec(f.fields)
		}
		if f.form == "list" {
			v = []any{v}
		}
		spec[strings.Replace(f.name, "_", "", 1)] = v
	}
	return spec
}

func block(fields []*field) object {
	attributes, blocks := object{}, object{}
	for _, f := range fields {
		switch {
		case f.fields == nil && f.form == "list":
			attributes[f.name] = object{"type": []string{"list", f.scalar}, "optional": true}
		case f.fields == nil:
			attributes[f.name] = object{"type": f.scalar, "optional": true}
		case f.form == "one":
			blocks[f.name] = object{"nesting_mode": "list", "max_items": 1, "block": block(f.fields)}
		default:
			blocks[f.name] = object{"nesting_mode": f.form, "block": block(f.fields)}
		}
	}
	return object{"attributes": attributes, "block_types": blocks}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func generate(t *testing.T, resource object, released []byte, moved map[string]string) (*generator.Data, *kind.Kind) {
	t.Helper()
	snapshot, err := json.Marshal(object{"terrakindSnapshot": 1, "schema": object{"resource_schemas": object{"acme_widget": object{"block": resource}}}})
	must(t, err)
	p := config.Provider{Name: "acme", RootGroup: "example.org", Snapshot: snapshot, Released: released, Moved: moved}
	data, err := generator.AsData(t.Context(), p, generator.Options{Resources: []string{"*"}})
	must(t, err)
	b, err := bundle.Read(data.Bundle)
	must(t, err)
	k, err := b.Kinds[0].Decode()
	must(t, err)
	return data, k
}

// only keeps of a status the fields that the spec has, since the kind now has more.
func only(status, spec any) any {
	switch spec := spec.(type) {
	case object:
		kept, _ := status.(object)
		maps.DeleteFunc(kept, func(name string, _ any) bool { return spec[name] == nil })
		for name := range kept {
			kept[name] = only(kept[name], spec[name])
		}
	case []any:
		items, _ := status.([]any)
		for i := range items {
			items[i] = only(items[i], spec[0])
		}
	}
	return status
}

func leaves(v any) (n int) {
	switch v := v.(type) {
	case object:
		return leaves(slices.Collect(maps.Values(v)))
	case []any:
		for _, item := range v {
			n += leaves(item)
		}
		return n
	default:
		return 1
	}
}

func TestValuesGoThroughEachAdapterAndBack(t *testing.T) {
	changes := map[string]int{}
	for seed := range uint64(300) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			d := &dice{Rand: rand.New(rand.NewPCG(seed, 0)), moved: map[string]string{}, changes: changes}
			was := d.fields(2)
			now := block(d.evolve(was, "", ""))
			first, _ := generate(t, block(was), nil, nil)
			second, k := generate(t, now, first.Record, d.moved)
			found, err := apidiff.Compare(apidiff.OfAll(first.CRDs), apidiff.OfAll(second.CRDs))
			must(t, err)
			if slices.ContainsFunc(found, func(c apidiff.Change) bool { return c.Breaking }) {
				t.Fatalf("the API breaks: %v", found)
			}
			// The record knows the moves, so the config need not keep them.
			if third, _ := generate(t, now, second.Record, nil); string(third.Record) != string(second.Record) {
				t.Fatalf("a second run changes the record:\n%s", cmp.Diff(string(second.Record), string(third.Record)))
			}

			spec := d.spec(was)
			must(t, adapt.Removed(k, map[string]object{"spec": spec}).Problem)
			sent, err := adapt.FromSpec(k.API, k.Schema, spec, "spec", value.UnknownSecrets)
			must(t, err)
			if got := leaves(value.Plain(sent)); got != leaves(spec) {
				t.Errorf("the provider gets %d values of %d: %v", got, leaves(spec), value.Plain(sent))
			}
			var status any
			must(t, value.Recode(adapt.ToStatus(k, sent), &status))
			if diff := cmp.Diff(spec, only(status, spec)); diff != "" {
				t.Errorf("(-spec +status):\n%s\n%s", diff, second.Record)
			}
		})
	}
	if len(changes) != 6 {
		t.Errorf("only %v were tried", changes)
	}
}

func TestWhatTheProviderCannotTakeIsNamed(t *testing.T) {
	attributes := func(text string) (parsed object) {
		must(t, json.Unmarshal([]byte(`{"attributes": {`+strings.ReplaceAll(text, "}", `, "optional": true}`)+`}}`), &parsed))
		return parsed
	}
	first, _ := generate(t, attributes(`"zones": {"type": ["list", "string"]}, "size": {"type": "string"}, "port": {"type": "number"},
		"pin": {"type": "string"}, "colour": {"type": "string"}, "labels": {"type": ["list", "string"]}`), nil, nil)
	_, k := generate(t, attributes(`"zones": {"type": "string"}, "size": {"type": "number"}, "port": {"type": "string"},
		"pin": {"type": "string", "sensitive": true}, "labels": {"type": ["map", "string"]}`), first.Record, nil)
	secret := func(*kind.Field, any, string) (cty.Value, error) { return cty.StringVal("from the Secret"), nil }
	for spec, want := range map[string]string{
		`{"zones": ["a", "b"]}`:              "spec.zones has 2 items, and the provider now takes only one",
		`{"zones": [], "size": ""}`:          "sends {}, shows {}",
		`{"size": "large"}`:                  "spec.size must hold a value of type number",
		`{"size": "1e999999999"}`:            "spec.size must hold a value of type number",
		`{"portString": "http"}`:             `sends {"port":"http"}, shows {"portString":"http"}`,
		`{"port": 80, "portString": "http"}`: "spec.portString and another field or item both set Terraform's port",
		`{"pin": "4711"}`:                    `sends {"pin":"4711"}, shows {}`,
		`{"pinSecretRef": {"name": "a"}}`:    `sends {"pin":"from the Secret"}, shows {}`,
		`{"colour": "red"}`:                  "spec.colour was removed from the Terraform provider",
		`{"labels": ["a"]}`:                  "spec.labels was removed from the Terraform provider",
		`{"labelsMap": {"a": "b"}}`:          `sends {"labels":{"a":"b"}}, shows {"labelsMap":{"a":"b"}}`,
	} {
		var given object
		must(t, value.Parse([]byte(spec), &given))
		sent, err := adapt.FromSpec(k.API, k.Schema, given, "spec", secret)
		if removed := adapt.Removed(k, map[string]object{"spec": given}).Problem; removed != nil {
			err = removed
		}
		got := fmt.Sprint(err)
		if err == nil {
			sends, _ := json.Marshal(value.Plain(sent))
			shows, _ := json.Marshal(adapt.ToStatus(k, sent))
			got = fmt.Sprintf("sends %s, shows %s", sends, shows)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}
