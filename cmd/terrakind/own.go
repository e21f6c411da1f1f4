package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/generator/configfile"
	"github.com/terrakind/terrakind/generator/scaffold"
	"github.com/terrakind/terrakind/generator/snapshot"
	"github.com/terrakind/terrakind/generator/xpkg"
)

const defaultGroup = "terrakind.io"

// ownFlags describe a provider that is made from a plugin, with no Go module.
type ownFlags struct {
	Plugin string   `required:"" type:"existingfile" placeholder:"PATH" help:"The Terraform provider's binary."`
	Kinds  []string `placeholder:"GLOB" help:"The Terraform resources to take: names or globs, separated by commas. The default is all. Data sources start with 'data.'."`
	ownNames
}

// ownNames are the flags that each command has for such a provider.
type ownNames struct {
	Config string `type:"existingfile" placeholder:"FILE" help:"YAML with corrections to what is inferred from --plugin."`
	Name   string `help:"The name of the provider that --plugin becomes. The default is the one in terraform-provider-NAME."`
	Group  string `placeholder:"DOMAIN" help:"The end of its API group. The default is terrakind.io."`
	Since  string `type:"existingfile" placeholder:"OLD.xpkg" help:"The package that users have. Its API is kept, whatever --plugin has changed."`
}

var errNeedsPlugin = errors.New("--config, --name, --group and --since need --plugin PATH")

// An ownProvider is what the generator needs to know of such a provider.
type ownProvider struct {
	config  config.Provider
	options generator.Options
	file    *configfile.File
}

// load reads the config file and the plugin's schema. A flag overrides the file.
func (f ownFlags) load(ctx context.Context) (p *ownProvider, err error) {
	p = &ownProvider{file: &configfile.File{}}
	if f.Config != "" {
		if p.file, err = configfile.Read(f.Config); err != nil {
			return nil, err
		}
	}
	p.config.Name, p.config.RootGroup = cmp.Or(f.Name, p.file.Name, scaffold.NameIn(f.Plugin)), cmp.Or(f.Group, p.file.Group, defaultGroup)
	if p.config.Name == "" {
		return nil, fmt.Errorf("%s does not tell the provider's name: give it with --name", f.Plugin)
	}
	// A Terraform state calls the provider by the plugin's name, whatever ours is.
	p.config.Source = scaffold.NameIn(f.Plugin)
	p.options.Resources = over(globs(f.Kinds), over(p.file.Kinds, []string{"*"}))
	if f.Since != "" {
		if p.config.Released, err = xpkg.Released(f.Since); err != nil {
			return nil, err
		}
	}
	var s *snapshot.Snapshot
	if s, p.config.Snapshot, err = cachedSnapshot(ctx, f.Plugin); err != nil {
		return nil, err
	}
	return p, p.file.Apply(s, &p.config, &p.options)
}

// over returns the globs or, if there are none or they start with "+", those and the usual ones.
func over(globs, usual []string) []string {
	all := make([]string, len(globs))
	for i, glob := range globs {
		all[i] = strings.TrimPrefix(glob, "+")
	}
	if len(globs) > 0 && slices.Equal(all, globs) {
		return globs
	}
	return append(all, usual...)
}

func (f ownFlags) generate(ctx context.Context) (*ownProvider, *generator.Data, error) {
	p, err := f.load(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer progress("Generating the kinds")()
	data, err := generator.AsData(ctx, p.config, p.options)
	return p, data, p.file.Locate(err)
}

// cachedSnapshot keeps a plugin's snapshot in the user's cache folder, since
// taking that of a large one lasts minutes. The cache only saves time, so its errors are passed over.
func cachedSnapshot(ctx context.Context, plugin string) (*snapshot.Snapshot, []byte, error) {
	cached, noCache := cacheFile(plugin)
	if noCache == nil {
		if data, err := os.ReadFile(cached); err == nil {
			if s, err := snapshot.Read(data, ""); err == nil {
				return s, data, nil
			}
		}
	}
	s, err := (&schemaCmd{Plugin: plugin}).fromPlugin(ctx)
	if err != nil {
		return nil, nil, err
	}
	data, err := s.Encode()
	if err == nil && noCache == nil && os.MkdirAll(filepath.Dir(cached), 0o700) == nil {
		_ = os.WriteFile(cached, data, 0o600)
	}
	return s, data, err
}

// cacheFile depends on this program too, since another release may learn more from the same plugin.
func cacheFile(plugin string) (string, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	for _, name := range []string{self, plugin} {
		file, err := os.Open(name)
		if err != nil {
			return "", err
		}
		_, err = io.Copy(sum, file)
		if file.Close(); err != nil {
			return "", err
		}
	}
	return filepath.Join(dir, "terrakind", fmt.Sprintf("%x.json.gz", sum.Sum(nil))), nil
}
