package main

import (
	"context"
	"fmt"
	"io"

	"github.com/alecthomas/kong"

	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/generator/xpkg"
)

// everyKind selects all resources and data sources.
var everyKind = []string{"*", "data.*"}

type packageCmd struct {
	Dir        string               `arg:"" help:"The folder with crossplane.yaml and the CRDs or compositions."`
	Out        string               `required:"" placeholder:"FILE" help:"The .xpkg file to write."`
	Controller string               `placeholder:"PROGRAM" help:"A provider's controller, built for Linux without cgo."`
	Plugin     string               `placeholder:"PROGRAM" help:"The Terraform provider that the controller runs."`
	Sysroot    string               `placeholder:"DIR" help:"Where to take the dynamic loader from, if the plugin needs one."`
	API        kong.FileContentFlag `name:"api" placeholder:"FILE" help:"The record of the provider's API, for a later terrakind build --since."`

	Provider string   `placeholder:"NAME" help:"aws, azure or harbor: pack that provider's kinds as data, in place of those that the controller was compiled with."`
	Kinds    []string `placeholder:"GLOB" help:"The kinds to pack for --provider, as for generate. The default is every resource and data source."`
	Name     string   `help:"The package's name, in place of the one in crossplane.yaml."`
}

func (c *packageCmd) Run(ctx context.Context) error {
	pack := xpkg.Package{Dir: c.Dir, Name: c.Name, Controller: c.Controller, Plugin: c.Plugin, Sysroot: c.Sysroot, Record: c.API}
	if c.Provider != "" || len(c.Kinds) > 0 {
		providers, err := selection{Provider: c.Provider, Kinds: c.Kinds}.providers()
		if err != nil {
			return err
		}
		options := generator.Options{Resources: globs(c.Kinds)}
		if len(options.Resources) == 0 {
			options.Resources = everyKind
		}
		done := progress("Generating provider-" + providers[0].Name)
		data, err := generator.AsData(ctx, providers[0], options)
		if done(); err != nil {
			return err
		}
		pack.Bundle, pack.CRDs, pack.Record = data.Bundle, data.CRDs, data.Record
	}
	return writePackage(ctx, pack, c.Out)
}

func writePackage(ctx context.Context, pack xpkg.Package, file string) error {
	defer progress("Packing " + file)()
	return xpkg.Build(ctx, pack, file)
}

type pushCmd struct {
	Tag   string   `arg:"" help:"Where to publish: registry/repository:tag. Logins come from Docker's config.json."`
	Files []string `arg:"" help:"The .xpkg files, one for each architecture."`
}

func (c *pushCmd) Run(ctx context.Context, out io.Writer) error {
	done := progress("Pushing " + c.Tag)
	digest, err := xpkg.Push(ctx, c.Tag, c.Files...)
	if done(); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%s@%s\n", c.Tag, digest)
	return err
}
