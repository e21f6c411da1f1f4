package model

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator/infer"
	"github.com/terrakind/terrakind/generator/released"
	"github.com/terrakind/terrakind/generator/snapshot"
)

type builder struct {
	config   config.Provider
	snapshot *snapshot.Snapshot
	// inferred has only the names of a resource until complete has been called for it.
	inferred map[string]*infer.Resource
	complete func(resource string)
	*history

	provider *Provider
	// entries are the config's resources, by name.
	entries map[string]config.Resource
	// kinds are built on demand: the selected ones, the config's, and their targets.
	kinds    map[string]*Kind
	selected map[string]bool
	// faults are those of config entries, which an upgrade of the provider may have caused. fatal are the others.
	faults, fatal []error
}

// Build makes the model of the resources that match any of the globs or, with
// none, of those that the config lists. It checks all of the config either
// way, and reports every fault in it.
func Build(p config.Provider, s *snapshot.Snapshot, globs []string) (*Provider, error) {
	h, err := newHistory(p, s)
	if err != nil {
		return nil, fmt.Errorf("provider %s: %w", p.Name, err)
	}
	b := &builder{
		config: p, snapshot: s, history: h,
		provider: &Provider{Name: p.Name, Group: p.Name + "." + p.RootGroup, history: h},
		entries:  map[string]config.Resource{}, kinds: map[string]*Kind{}, selected: map[string]bool{},
	}
	if err := b.infer(); err != nil {
		return nil, err
	}
	b.checkMoved()
	b.readProvider()
	if err := b.selectResources(globs); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(b.inferred)) {
		if _, listed := b.entries[name]; listed || b.selected[name] {
			b.link(b.kind(name))
		}
	}
	b.faults = slices.Concat(b.fatal, b.tolerate(b.faults))
	if b.pack(); len(b.faults) > 0 {
		return nil, errors.Join(b.faults...)
	}
	return b.provider, nil
}

func match(glob, name string) (bool, error) {
	glob = strings.ToLower(glob)
	ok, err := path.Match(glob, strings.ToLower(name))
	return ok && isLookup(name) == isLookup(glob), err
}

// fault records that an entry of the config is wrong, unless err is nil. It reports whether it did.
func (b *builder) fault(owner, entry string, err error) bool {
	if err != nil {
		b.faults = append(b.faults, fmt.Errorf("%s: %s: %w", owner, entry, err))
	}
	return err != nil
}

func (b *builder) selectResources(globs []string) error {
	if len(globs) == 0 {
		for name := range b.entries {
			b.selected[name] = true
		}
	}
	names := slices.Collect(maps.Keys(b.inferred))
	for _, glob := range globs {
		if b.inferred[glob] != nil {
			b.selected[glob] = true
			continue
		}
		found := false
		for _, name := range names {
			ok, err := match(glob, name)
			if err != nil {
				return fmt.Errorf("%q is not a valid glob: %w", glob, err)
			}
			if ok {
				b.selected[name], found = true, true
			}
		}
		if !found {
			return fmt.Errorf("no Terraform resource of %s matches %q%s", b.config.Name, glob, suggest(glob, names))
		}
	}
	return nil
}

// pack sorts the selected kinds into packages, and names their Go types.
func (b *builder) pack() {
	packages := map[string]*Package{"": newPackage(b.provider, "")}
	for name := range b.selected {
		k := b.kinds[name]
		if packages[k.Service] == nil {
			packages[k.Service] = newPackage(b.provider, k.Service)
		}
		packages[k.Service].Kinds = append(packages[k.Service].Kinds, k)
	}
	for _, service := range slices.Sorted(maps.Keys(packages)) {
		pkg := packages[service]
		slices.SortFunc(pkg.Kinds, func(a, b *Kind) int {
			return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Resource, b.Resource))
		})
		b.nameTypes(pkg)
		b.provider.Packages = append(b.provider.Packages, pkg)
	}
}

// Bare returns the schema of one resource as the API shows it with no config and nothing inferred.
func Bare(s *snapshot.Snapshot, resource string) *Type {
	b := &builder{snapshot: s, inferred: map[string]*infer.Resource{resource: {}}, complete: func(string) {}, history: &history{API: &released.API{}}, provider: &Provider{}, kinds: map[string]*Kind{}}
	return b.kind(resource).Schema
}
