package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/terrakind/terrakind/generator/scaffold"
)

type initCmd struct {
	Name        string   `arg:"" optional:"" help:"The provider's name. The default is the one in terraform-provider-NAME."`
	Plugin      string   `xor:"from,constructor" required:"" type:"existingfile" placeholder:"PATH" help:"The Terraform provider's binary."`
	Import      string   `xor:"from" required:"" placeholder:"PACKAGE" help:"A Go package with the provider's constructor, to link in: a folder, or an import path and perhaps @version."`
	Constructor string   `xor:"constructor" placeholder:"FUNC" help:"The constructor to call, if the package has several."`
	Module      string   `placeholder:"PATH" help:"The new module's import path. The default is example.com/provider-NAME."`
	Group       string   `default:"terrakind.io" placeholder:"DOMAIN" help:"The end of the API group. The default is ${default}."`
	Kinds       []string `placeholder:"GLOB" help:"The Terraform resources to take: names or globs, separated by commas. The default is all."`
}

func (c *initCmd) Run(ctx context.Context, out io.Writer) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	module := &scaffold.Module{
		Dir: dir, Path: c.Module, Name: c.Name, RootGroup: c.Group, Kinds: globs(c.Kinds),
		Plugin: c.Plugin, Snapshot: (&schemaCmd{Plugin: c.Plugin}).fromPlugin,
		Import: c.Import, Constructor: c.Constructor, Progress: out,
	}
	if err := module.Make(ctx); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "provider-%s is ready: try make build, make run or make xpkg\n", module.Name)
	return err
}
