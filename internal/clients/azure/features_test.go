package azure

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/apis/azure/v1beta1"
	azureconfig "github.com/terrakind/terrakind/config/azure"
)

// featuresOf returns the features that a spec's features lead to, keyed by "block.argument".
func featuresOf(t *testing.T, given string, named bool) map[string]bool {
	t.Helper()
	var spec v1beta1.ProviderConfigSpec
	if err := yaml.UnmarshalStrict([]byte("features: "+given), &spec); err != nil {
		t.Fatal(err)
	}
	flat := map[string]bool{}
	for name, block := range features(&spec, named, false)[0].(map[string]any) {
		for argument, value := range block.([]any)[0].(map[string]any) {
			flat[name+"."+argument] = value.(bool)
		}
	}
	return flat
}

func TestNothingIsPurgedForcedOrRecoveredUnasked(t *testing.T) {
	unnamed, named := featuresOf(t, "{}", false), featuresOf(t, "{}", true)
	var on []string
	for _, name := range slices.Sorted(maps.Keys(unnamed)) {
		if unnamed[name] {
			on = append(on, name)
		}
		if recovers := strings.Contains(name, ".recover_"); recovers != (named[name] != unnamed[name]) {
			t.Errorf("%s is %v, and %v for an object that names its resource", name, unnamed[name], named[name])
		}
	}
	if diff := cmp.Diff([]string{
		"managed_disk.expand_without_downtime",
		"netapp.prevent_volume_destruction",
		"postgresql_flexible_server.restart_server_on_configuration_value_change",
		"recovery_service.vm_backup_stop_protection_and_retain_data_on_destroy",
		"resource_group.prevent_deletion_if_contains_resources",
		"storage.data_plane_available",
		"subscription.prevent_cancellation_on_destroy",
		"virtual_machine.delete_os_disk_on_deletion",
		"virtual_machine_scale_set.roll_instances_when_required",
		"virtual_machine_scale_set.scale_to_zero_before_deletion",
	}, on); diff != "" {
		t.Errorf("what is on by default (-want +got):\n%s", diff)
	}
}

// A new release of azurerm fails this until each new feature has a field and a default.
func TestEachFeatureOfTheSchemaHasItsField(t *testing.T) {
	type block struct {
		Attributes map[string]struct{ Deprecated bool }
		Blocks     map[string]struct{ Block *block } `json:"block_types"`
	}
	var snapshot struct {
		Schema struct{ Provider struct{ Block block } }
	}
	reader, err := gzip.NewReader(bytes.NewReader(azureconfig.Provider().Snapshot))
	if err == nil {
		err = json.NewDecoder(reader).Decode(&snapshot)
	}
	if err != nil {
		t.Fatal(err)
	}
	camel := func(name string) string {
		words := strings.Split(name, "_")
		for i, word := range words[1:] {
			words[i+1] = strings.ToUpper(word[:1]) + word[1:]
		}
		return strings.Join(words, "")
	}
	for name, b := range snapshot.Schema.Provider.Block.Blocks["features"].Block.Blocks {
		for argument, attribute := range b.Block.Attributes {
			// The field for storage is skipStorageDataPlane.
			if attribute.Deprecated || name == "storage" {
				continue
			}
			for text, want := range map[string]bool{"true": true, "false": false} {
				given := "{" + camel(name) + ": {" + camel(argument) + ": " + text + "}}"
				if got := featuresOf(t, given, !want)[name+"."+argument]; got != want {
					t.Errorf("%s gives %v", given, got)
				}
			}
		}
	}
}

func TestADiskThatAMachineWasGivenOutlivesIt(t *testing.T) {
	for given, want := range map[string]bool{"": true, "os_managed_disk_id": false} {
		features := providerBlock(&v1beta1.ProviderConfigSpec{}, access{given: given})["features"].([]any)[0].(map[string]any)
		if got := features["virtual_machine"].([]any)[0].(map[string]any)["delete_os_disk_on_deletion"]; got != want {
			t.Errorf("with the argument %q, the disk is deleted: %v", given, got)
		}
	}
}
