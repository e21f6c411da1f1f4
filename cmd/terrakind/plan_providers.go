package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/internal/bundle"
	"github.com/terrakind/terrakind/internal/preview"
)

// planProviders has the flags that say which programs answer a plan.
type planProviders struct {
	Provider map[string]string `placeholder:"NAME=PATH" help:"A provider's binary. The default is provider-NAME on the PATH, or beside terrakind."`
	Plugin   []string          `sep:";" placeholder:"[NAME=]PATH" help:"The Terraform provider's binary, for a provider that needs one. With no NAME, or no binary for it, the provider is the one that terrakind run makes."`
	All      bool              `xor:"kinds" help:"The cluster has the packages with every kind."`
	Kinds    []string          `xor:"kinds" placeholder:"GLOB" help:"The kinds that the provider was run or packed with, if not the usual ones."`
	ownNames
}

// commands returns the command of each provider that the flags or the documents call for. Bundles go into scratch.
func (c planProviders) commands(ctx context.Context, documents []preview.Document, scratch string) (map[string]*exec.Cmd, error) {
	plugins, own := c.plugins()
	if len(own) == 0 && c.ownNames != (ownNames{}) {
		return nil, errNeedsPlugin
	}
	commands := map[string]*exec.Cmd{}
	for _, flags := range own {
		p, data, err := flags.generate(ctx)
		if err != nil {
			return nil, err
		}
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		commands[p.config.Name] = exec.CommandContext(ctx, self, "serve", "--plugin="+flags.Plugin)
		if err := giveBundle(commands[p.config.Name], data, scratch); err != nil {
			return nil, err
		}
	}

	binaries := map[string]string{}
	maps.Copy(binaries, c.Provider)
	for _, d := range documents {
		if name := providerOf(d); name != "" && binaries[name] == "" && commands[name] == nil {
			var err error
			if binaries[name], err = findProvider(name); err != nil {
				return nil, fmt.Errorf("%s: %s is in group %s, and %w", d.File, d.Subject(), d.Object.GroupVersionKind().Group, err)
			}
		}
	}
	for name, binary := range binaries {
		commands[name] = exec.CommandContext(ctx, binary)
		if plugin := plugins[name]; plugin != "" {
			commands[name].Args = append(commands[name].Args, "--plugin="+plugin)
		}
		if err := c.giveKinds(ctx, name, commands[name], len(own) > 0, scratch); err != nil {
			return nil, err
		}
	}
	return commands, nil
}

// plugins sorts --plugin into the plugins of compiled providers, by name, and the providers that are made of theirs.
func (c planProviders) plugins() (compiled map[string]string, own []ownFlags) {
	compiled = map[string]string{}
	for _, given := range c.Plugin {
		flags := ownFlags{Plugin: given, Kinds: c.Kinds, ownNames: c.ownNames}
		if name, path, named := strings.Cut(given, "="); named && filepath.Base(name) == name {
			if _, err := findProvider(name); err == nil || c.Provider[name] != "" || shipped(name) != nil {
				compiled[name] = path
				continue
			}
			flags.Plugin, flags.Name = path, name
		}
		own = append(own, flags)
	}
	return compiled, own
}

func shipped(name string) *config.Provider {
	all := builtIn()
	if i := slices.IndexFunc(all, func(p config.Provider) bool { return p.Name == name }); i >= 0 {
		return &all[i]
	}
	return nil
}

// giveKinds has a shipped provider serve the kinds of --all or, unless those are meant for another, of --kinds.
func (c planProviders) giveKinds(ctx context.Context, name string, cmd *exec.Cmd, kindsTaken bool, scratch string) error {
	p, options := shipped(name), generator.Options{Resources: everyKind}
	switch {
	case p == nil || !c.All && (len(c.Kinds) == 0 || kindsTaken):
		return nil
	case !c.All:
		options.Resources = globs(c.Kinds)
	}
	defer progress("Generating provider-" + name)()
	data, err := generator.AsData(ctx, *p, options)
	if err != nil {
		return err
	}
	return giveBundle(cmd, data, scratch)
}

func giveBundle(cmd *exec.Cmd, data *generator.Data, scratch string) error {
	dir, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return err
	}
	file := filepath.Join(dir, "kinds.zip")
	cmd.Env = append(os.Environ(), bundle.Variable+"="+file)
	return os.WriteFile(file, data.Bundle, 0o600)
}

// providerOf names the provider of an object in one of our own API groups.
func providerOf(d preview.Document) string {
	rest, ours := strings.CutSuffix(d.Object.GroupVersionKind().Group, "."+preview.Domain)
	if !ours {
		return ""
	}
	return rest[strings.LastIndex(rest, ".")+1:]
}

func findProvider(name string) (string, error) {
	binary := "provider-" + name
	self, _ := os.Executable()
	for _, place := range []string{binary, filepath.Join(filepath.Dir(self), binary)} {
		if path, err := exec.LookPath(place); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not on the PATH; check the apiVersion, or give the binary with --provider %s=PATH, or a Terraform provider with --plugin PATH", binary, name)
}
