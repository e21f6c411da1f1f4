//go:build recordings

package harbor

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	tfjson "github.com/hashicorp/terraform-json"
)

// ownOutputs are the computed attributes that the official provider lacks.
var ownOutputs = []string{
	"harbor_robot_account.expires_at", "harbor_robot_account.status", "harbor_immutable_tag_rule.project_name", "harbor_label.project_name",
	"harbor_project_member_group.project_name", "harbor_project_member_user.project_name", "harbor_project_webhook.project_name",
	"harbor_retention_policy.project_name",
}

// ownDefault reports whether an argument's official default would reset a setting, or lift a limit or a check.
func ownDefault(resource, name string) bool {
	setting := (resource == "harbor_config_system" || resource == "harbor_config_auth") && !strings.Contains(name, ".")
	return setting || name == "storage_quota" || name == "skip_cert_verify"
}

func recorded(t *testing.T, pattern string) []string {
	dir := os.Getenv("HARBOR_RECORDINGS")
	if dir == "" {
		t.Fatal("HARBOR_RECORDINGS names no folder of recordings")
	}
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no %s in %s", pattern, dir)
	}
	return paths
}

func readJSON(t *testing.T, path string, into any) {
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, json.Unmarshal(data, into))
}

func TestSchemaIsTheOfficialOne(t *testing.T) {
	var official tfjson.ProviderSchemas
	readJSON(t, recorded(t, "provider-schema.json")[0], &official)
	if len(official.Schemas) != 1 {
		t.Fatalf("the file has %d providers", len(official.Schemas))
	}
	for _, s := range official.Schemas {
		ours := slices.DeleteFunc(outline(unconfigured(t).schema), func(line string) bool { return slices.Contains(ownOutputs, strings.Fields(line)[0]) })
		if diff := cmp.Diff(outline(s), ours); diff != "" {
			t.Error(diff)
		}
	}
}

// startAsRecorded has every project and registry that the recordings name.
func startAsRecorded(t *testing.T) *terraform {
	tf := start(t)
	for n := range 14 {
		tf.change("POST", "/projects", fmt.Sprintf(`{project_name: robots-%c}`, 'a'+n))
		tf.change("POST", "/registries", fmt.Sprintf(`{name: r%d, type: harbor, url: "https://r.example.com"}`, n))
	}
	return tf
}

// Every config that was applied with the official provider must settle with this one.
func TestOfficialConfigs(t *testing.T) {
	for _, path := range recorded(t, "states/*.json") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var run struct {
				Resource string
				ForceNew []string `json:"force_new"`
				Defaults values
				Steps    []struct{ Config values }
			}
			readJSON(t, path, &run)
			f := Provider().ResourcesMap[run.Resource].Schema
			for name, value := range run.Defaults {
				run.Defaults[name] = fmt.Sprint(value)
			}
			own := cmpopts.IgnoreMapEntries(func(name string, _ any) bool { return ownDefault(run.Resource, name) })
			if diff := cmp.Diff(run.Defaults, defaults("", f), own); diff != "" {
				t.Errorf("defaults: %s", diff)
			}
			for _, name := range run.ForceNew {
				if !f[name].ForceNew {
					t.Errorf("%s does not force replacement", name)
				}
			}

			tf := startAsRecorded(t)
			if run.Resource != "harbor_config_auth" {
				tf.addBob()
			}
			i := tf.new(strings.TrimPrefix(run.Resource, "harbor_"))
			for _, step := range run.Steps {
				if step.Config == nil {
					continue
				}
				config, err := json.Marshal(step.Config)
				must(t, err)
				if plan, err := i.plan(string(config)); err == nil && i.state.Exists() && len(plan.RequiresReplace) > 0 {
					must(t, i.destroy())
					i.wantGone()
				}
				i.settle(string(config))
			}
		})
	}
}
