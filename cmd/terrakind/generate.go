package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"runtime/debug"

	"github.com/terrakind/terrakind"
	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator"
)

type generateCmd struct {
	selection

	Out   string `type:"path" placeholder:"DIR" help:"Write a module that builds into this folder, and leave the checkout alone. Outside a checkout, the default is the current folder."`
	Docs  string `type:"existingdir" placeholder:"DIR" help:"A folder of the provider's Markdown docs, for the descriptions that kubectl explain shows."`
	Check bool   `help:"Write nothing, and fail if a generated file is not current."`
}

func (c *generateCmd) Run(ctx context.Context, out io.Writer) error {
	if c.Docs != "" && c.Provider == "" {
		return errors.New("--docs needs --provider")
	}
	providers, err := c.providers()
	if err != nil {
		return err
	}
	tuneCollector()
	stale := false
	for _, p := range providers {
		done := progress("Generating provider-" + p.Name)
		result, err := generator.Generate(ctx, p, recorded(p, generator.Options{Source: terrakind.Source(), Out: c.Out, Resources: c.resources(), Docs: c.Docs, Check: c.Check}))
		if done(); err != nil {
			return err
		}
		if !c.Check {
			fmt.Fprintf(out, "%s%s: %d kinds, %d files written, %d removed\n", result.Report, p.Name, result.Kinds, len(result.Written), len(result.Removed))
			continue
		}
		for _, name := range result.Written {
			fmt.Fprintln(out, "not current:", name)
		}
		for _, name := range result.Removed {
			fmt.Fprintln(out, "left over:", name)
		}
		stale = stale || len(result.Written)+len(result.Removed) > 0
	}
	if stale {
		return errors.New("generated files are not current: run `go generate ./...`")
	}
	return nil
}

// recorded has a run keep a built-in provider's record current. The plugins' providers also ship with every kind.
func recorded(p config.Provider, o generator.Options) generator.Options {
	if o.Record = path.Join("config", p.Name, "api.txt"); p.Linked == nil {
		o.Shipped = everyKind
	}
	return o
}

// tuneCollector trades memory for time, unless the user has chosen: at Go's
// defaults, collecting garbage is a quarter of a run.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(300)
		debug.SetMemoryLimit(1500 << 20)
	}
}
