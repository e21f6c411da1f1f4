package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/terrakind/terrakind/generator/scaffold"
	"github.com/terrakind/terrakind/generator/xpkg"
)

type buildCmd struct {
	ownFlags

	Out          string `required:"" placeholder:"FILE" help:"The .xpkg file to write."`
	Controller   string `type:"existingfile" placeholder:"PROGRAM" help:"The same release of terrakind, built for the cluster's Linux without cgo. The default is this program."`
	PackedPlugin string `type:"existingfile" placeholder:"PATH" help:"The same version of the plugin for the cluster's Linux, if --plugin is for another system."`
	Sysroot      string `default:"/" placeholder:"DIR" help:"Where to take the dynamic loader from, if the plugin needs one. The default is ${default}."`
}

func (c *buildCmd) Run(ctx context.Context, out io.Writer) (err error) {
	pack := xpkg.Package{Controller: c.Controller, Args: []string{"serve"}, Plugin: c.PackedPlugin, Sysroot: c.Sysroot}
	if pack.Controller == "" {
		if pack.Controller, err = os.Executable(); err != nil {
			return err
		}
	}
	if pack.Plugin == "" {
		pack.Plugin = c.Plugin
	}
	p, data, err := c.generate(ctx)
	if err != nil {
		return err
	}
	pack.Bundle, pack.CRDs, pack.Record = data.Bundle, data.CRDs, data.Record

	scratch, err := os.MkdirTemp("", "terrakind-package-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if pack.Dir, err = (&scaffold.Module{Dir: scratch, Name: p.config.Name, Plugin: pack.Plugin}).WritePackage(); err != nil {
		return err
	}
	if err := writePackage(ctx, pack, c.Out); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%s%s: provider-%s, with %d kinds. Publish it with terrakind push.\n", data.Report, c.Out, p.config.Name, data.Kinds)
	return err
}
