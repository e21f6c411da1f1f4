package generator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator/internal/crd"
	"github.com/terrakind/terrakind/generator/internal/docs"
	"github.com/terrakind/terrakind/generator/internal/example"
	"github.com/terrakind/terrakind/generator/internal/gocode"
	"github.com/terrakind/terrakind/generator/internal/model"
	"github.com/terrakind/terrakind/generator/internal/module"
	"github.com/terrakind/terrakind/generator/internal/output"
	"github.com/terrakind/terrakind/generator/snapshot"
	"github.com/terrakind/terrakind/internal/protocol"
)

// Options say what to generate, and where. The zero value generates the
// config's resources into the module around the working directory.
type Options struct {
	// Dir is a folder in the provider's Go module.
	Dir string
	// Source, if set, has the files of the provider's module. It is used when
	// Dir is not in that module, and Out then defaults to Dir.
	Source fs.FS
	// Out, if set, receives a module of its own that builds the provider, and Dir's is left alone.
	Out string
	// Resources are Terraform names or globs to generate instead of the config's. "*" is all.
	// Only those that start with "data." match data sources. If one starts with "+", they add to the config's.
	Resources []string
	// Docs, if set, is a folder of the provider's Markdown pages, for the fields' descriptions.
	Docs string
	// Check writes nothing, and only reports what would change.
	Check bool
	// Settings, if set, generates ProviderConfigSpec too. Otherwise the module declares it.
	Settings *Settings
	// Record, if set, is the path in the module of the file that the config has as Released. It is kept current.
	Record string
	// Shipped are globs of all that packages have, if that is more than is generated. An upgrade records those too.
	Shipped []string
}

// A Result says what a run did or, with Check, would do.
type Result struct {
	Kinds int
	// Written and Removed are sorted paths in the module. Files that were already right are in neither.
	Written, Removed []string
	// Report is Markdown on what has changed since the API was last recorded. It is empty if nothing has.
	Report string
}

// Generate writes a provider's API packages, controller registration, CRDs and
// examples, and removes those of earlier runs. If it fails, nothing has changed.
func Generate(ctx context.Context, p config.Provider, o Options) (*Result, error) {
	mod, err := module.Find(o.Dir)
	if o.Source != nil && (errors.Is(err, module.ErrNone) || err == nil && !mod.Builds(p.Name)) {
		o.Out = cmp.Or(o.Out, o.Dir, ".")
		if mod, err = module.Unpack(o.Source); err == nil {
			defer os.RemoveAll(mod.Dir)
		}
	}
	if err != nil {
		return nil, err
	}
	m, err := buildModel(ctx, p, o)
	if err != nil {
		return nil, err
	}

	files, err := gocode.Types(m)
	if err == nil {
		err = o.Settings.generate(files, m)
	}
	if err != nil {
		return nil, err
	}
	err = example.Generate(files, m, len(o.Resources) > 0)
	if err == nil {
		err = crd.Generate(ctx, files, m, mod)
	}
	gocode.Methods(files, m)
	gocode.Controller(files, m, mod.Path)
	if err := errors.Join(err, files.Wait(), ctx.Err()); err != nil {
		return nil, err
	}

	report, err := o.addRecord(ctx, files, p, m, mod)
	if err != nil {
		return nil, err
	}
	plan, err := planOutput(files, p.Name, mod, o.Out)
	if err != nil {
		return nil, err
	}
	result := &Result{Written: plan.Write, Removed: plan.Remove, Report: report}
	for range m.Kinds() {
		result.Kinds++
	}
	if o.Check {
		return result, nil
	}
	return result, plan.Apply()
}

func buildModel(ctx context.Context, p config.Provider, o Options) (*model.Provider, error) {
	s, err := readSchema(ctx, p)
	if err != nil {
		return nil, fmt.Errorf("provider %s: %w", p.Name, err)
	}
	m, err := model.Build(p, s, withListed(p, o.Resources))
	if err == nil && o.Docs != "" {
		err = docs.Apply(m, o.Docs)
	}
	return m, err
}

// withListed spells out the config's resources, if the globs add to them.
func withListed(p config.Provider, globs []string) []string {
	all := make([]string, len(globs))
	for i, glob := range globs {
		all[i] = strings.TrimPrefix(glob, "+")
	}
	if !slices.Equal(all, globs) {
		for _, r := range p.Resources {
			all = append(all, r.Name)
		}
	}
	return all
}

// readSchema prefers a snapshot to asking a linked provider.
func readSchema(ctx context.Context, p config.Provider) (*snapshot.Snapshot, error) {
	switch {
	case len(p.Snapshot) > 0:
		s, err := snapshot.Read(p.Snapshot, p.Source)
		if err == nil && s.Version != "" && p.Version != "" && s.Version != p.Version {
			err = fmt.Errorf("the config pins version %s but the snapshot is of %s: take it again with `terrakind schema`", p.Version, s.Version)
		}
		return s, err
	case p.Linked != nil:
		return askLinked(ctx, p)
	default:
		return nil, errors.New("the config has neither Snapshot nor Linked: take a snapshot with `terrakind schema`")
	}
}

func askLinked(ctx context.Context, p config.Provider) (*snapshot.Snapshot, error) {
	// The plugin SDK writes its warnings to the standard logger.
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	return snapshot.Take(ctx, func(ctx context.Context) (*protocol.Provider, error) {
		server, err := p.Linked(ctx)
		if err != nil {
			return nil, err
		}
		return protocol.Link(server), nil
	})
}

func planOutput(files *output.Files, provider string, mod module.Module, out string) (*output.Plan, error) {
	owned := []output.Owned{
		{Dir: path.Join("apis", provider), Pattern: "zz_*.go", Deep: true},
		{Dir: gocode.ControllerDir(provider), Pattern: "zz_*.go"},
		{Dir: crd.Dir(provider), Pattern: "*.yaml"},
		{Dir: example.Dir(provider), Pattern: "*.yaml", Deep: true},
	}
	if out == "" || mod.Is(out) {
		return output.Compare(mod.Dir, files, owned)
	}
	copied, err := mod.AddCopy(files, provider, out)
	if err != nil {
		return nil, err
	}
	return output.Compare(out, files, append(owned, copied...))
}
