// Package released keeps the committed CRDs compatible with those of the last release.
package released

import (
	"bytes"
	"errors"
	"flag"
	"io/fs"
	"os"
	"testing"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/config/aws"
	"github.com/terrakind/terrakind/config/azure"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/generator/apidiff"
)

var record = flag.Bool("record", false, "take the committed CRDs as the released ones")

func TestCommittedCRDsKeepTheReleasedAPI(t *testing.T) {
	if *record {
		must(t, os.MkdirAll("testdata", 0o755))
	} else if _, err := os.Stat("testdata"); errors.Is(err, fs.ErrNotExist) {
		t.Skip("nothing is released yet: make record-release records the API")
	}
	for _, provider := range []string{"aws", "azure", "harbor"} {
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			file := "testdata/" + provider + ".json.gz"
			committed, err := apidiff.Load("../../package/" + provider + "/crds")
			must(t, err)
			if *record {
				data, err := committed.Record()
				must(t, err)
				must(t, os.WriteFile(file, data, 0o644))
			}
			released, err := apidiff.Load(file)
			must(t, err)
			changes, err := apidiff.Compare(released, committed)
			must(t, err)
			for _, change := range changes {
				if change.Breaking {
					t.Error(change)
				}
			}
		})
	}
}

// go generate records only the committed kinds, and the packages with every kind are released too.
func TestEveryKindIsRecorded(t *testing.T) {
	for _, p := range []config.Provider{aws.Provider(), azure.Provider()} {
		data, err := generator.AsData(t.Context(), p, generator.Options{Resources: []string{"*", "data.*"}})
		must(t, err)
		if *record {
			must(t, os.WriteFile("../../config/"+p.Name+"/api.txt", data.Record, 0o644))
		} else if !bytes.Equal(data.Record, p.Released) {
			t.Errorf("config/%s/api.txt is not current: run make record-api\n%s", p.Name, data.Report)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
