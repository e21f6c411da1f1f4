package generator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator/internal/adopt"
	"github.com/terrakind/terrakind/generator/internal/model"
	"github.com/terrakind/terrakind/generator/internal/tfstate"
)

// ImportOptions say what the manifests have that a state cannot tell.
type ImportOptions struct {
	// Resources is as in Options. It must be what the installed providers were generated with.
	Resources []string
	Namespace string
	// Manage gives the resources full management. Otherwise they are only observed.
	Manage bool
	// ProviderConfigs names the config for a provider block, such as "aws" or
	// "aws.west". The key "" stands for every block without an alias.
	ProviderConfigs map[string]string
	// Namespaced says that those are ProviderConfigs, and not ClusterProviderConfigs.
	Namespaced bool
}

// Imported is what becomes of a Terraform state.
type Imported struct {
	// Resources and Secrets are YAML streams. Count is the number of documents in the first.
	Resources, Secrets []byte
	Count              int
	// Skipped has a line for each instance without a manifest, and Notes for what to check in the others.
	Skipped, Notes []string
	// Sensitive names the fields whose values are in Secrets, and Concealed those in Resources that may hold one, such as user data.
	Sensitive, Concealed []string
}

// Import makes manifests that adopt the resources of a state file, or of the
// output of terraform show -json. It calls no cloud.
func Import(ctx context.Context, state io.Reader, providers []config.Provider, o ImportOptions) (*Imported, error) {
	instances, err := tfstate.Read(state)
	if err != nil {
		return nil, err
	}
	if len(instances) == 0 {
		return nil, errors.New("it has no resources")
	}
	used, blocks := map[string]bool{}, map[string]bool{}
	for _, i := range instances {
		used[i.Provider], blocks[adopt.Block(i.Provider, i.Alias)] = true, true
	}
	for _, block := range slices.Sorted(maps.Keys(o.ProviderConfigs)) {
		if block != "" && !blocks[block] {
			return nil, fmt.Errorf("it has no provider block %q, only %s", block, strings.Join(slices.Sorted(maps.Keys(blocks)), ", "))
		}
	}

	known := map[string]*adopt.Provider{}
	for _, p := range providers {
		if name := path.Base(cmp.Or(p.Source, p.Name)); used[name] {
			m, err := buildModel(ctx, p, Options{Resources: o.Resources})
			if err != nil {
				return nil, err
			}
			known[name] = adopt.NewProvider(p, m)
		}
	}
	result, err := imported(adopt.New(ctx, instances, known), o, nil)
	if err == nil && result.Count == 0 {
		return nil, fmt.Errorf("none of its resources can be imported:\n%s", strings.Join(result.Skipped, "\n"))
	}
	return result, err
}

// imported writes the manifests. observed has the addresses that get no full management.
func imported(adoption *adopt.Adoption, o ImportOptions, observed map[string]bool) (result *Imported, err error) {
	result = &Imported{
		Count: adoption.Len(), Skipped: remarks(adoption.Skipped), Notes: remarks(adoption.Notes),
		Sensitive: remarks(adoption.Sensitive), Concealed: remarks(adoption.Concealed),
	}
	result.Resources, result.Secrets, err = adoption.Manifests(adopt.Style{
		Namespace: o.Namespace, Manage: o.Manage, Observed: observed, ProviderConfigs: o.ProviderConfigs, Namespaced: o.Namespaced,
	})
	return result, err
}

func remarks(all []adopt.Remark) []string {
	lines := make([]string, len(all))
	for n, r := range all {
		lines[n] = model.Plain(r.Address + ": " + r.Text)
	}
	return lines
}
