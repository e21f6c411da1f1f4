// Package upgrade_test moves from real old plugins to today's. It is slow, so it runs only through make test-upgrade.
package upgrade_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/config/aws"
	"github.com/terrakind/terrakind/config/azure"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/generator/apidiff"
	"github.com/terrakind/terrakind/test/harness"
)

var old = flag.String("old", "", "the folder that has one for each old plugin, with its snapshot")

func TestMain(m *testing.M) { harness.Main(m) }

// earlier returns today's config for an old plugin, such as aws-6.9.0. Nothing is
// released yet, and the entries that are about later versions are passed over, as in an upgrade.
func earlier(t *testing.T, p config.Provider, plugin string) config.Provider {
	t.Helper()
	if *old == "" {
		t.Skip("run make test-upgrade")
	}
	snapshot, err := os.ReadFile(filepath.Join(*old, plugin, "schema.json.gz"))
	harness.Check(t, err)
	_, p.Version, _ = strings.Cut(plugin, "-")
	p.Snapshot, p.Released = snapshot, []byte("terrakind-api 1 schema=none")
	return p
}

func generate(t *testing.T, p config.Provider, resources ...string) *generator.Data {
	t.Helper()
	data, err := generator.AsData(t.Context(), p, generator.Options{Resources: resources})
	harness.Check(t, err)
	return data
}

func breaking(t *testing.T, was *apidiff.API, now *generator.Data) (all []apidiff.Change) {
	changes, err := apidiff.Compare(was, apidiff.OfAll(now.CRDs))
	harness.Check(t, err)
	for _, change := range changes {
		if change.Breaking {
			all = append(all, change)
		}
	}
	return all
}

func TestEveryKindKeepsItsAPI(t *testing.T) {
	for plugin, today := range map[string]config.Provider{
		"aws-5.100.0": aws.Provider(), "aws-6.9.0": aws.Provider(), "azurerm-3.62.1": azure.Provider(), "azurerm-4.65.0": azure.Provider(),
	} {
		t.Run(plugin, func(t *testing.T) {
			first := generate(t, earlier(t, today, plugin), "*", "data.*")
			was := apidiff.OfAll(first.CRDs)
			today.Released = nil
			unkept := breaking(t, was, generate(t, today, "*", "data.*"))

			today.Released = first.Record
			upgraded := generate(t, today, "*", "data.*")
			harness.Check(t, os.WriteFile(filepath.Join(*old, plugin, "report.md"), []byte(upgraded.Report), 0o644))
			broken := breaking(t, was, upgraded)
			for _, change := range broken {
				t.Error(change)
			}
			t.Logf("%d kinds became %d, with %d breaking changes, and %d without the record", first.Kinds, upgraded.Kinds, len(broken), len(unkept))

			today.Released = upgraded.Record
			if again := generate(t, today, "*", "data.*"); !bytes.Equal(again.Record, upgraded.Record) || !bytes.Equal(again.Bundle, upgraded.Bundle) {
				t.Errorf("generating once more changes the kinds:\n%s", firstDifference(upgraded.Record, again.Record))
			}
		})
	}
}

func firstDifference(a, b []byte) string {
	others := strings.Split(string(b), "\n")
	for i, line := range strings.Split(string(a), "\n") {
		if i < len(others) && line != others[i] {
			return line + "\n" + others[i]
		}
	}
	return "the records are the same"
}
