// Terrakind turns Terraform providers into Crossplane providers.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"
)

// cli has a field for each command, and each command has a file.
type cli struct {
	Run      runCmd      `cmd:"" help:"Run a Terraform provider of your choice against the current cluster."`
	Build    buildCmd    `cmd:"" help:"Build a Crossplane package of a Terraform provider of your choice."`
	Init     initCmd     `cmd:"" help:"Make a Go module, in the current folder, for a Terraform provider of your choice."`
	Import   importCmd   `cmd:"" help:"Write manifests that adopt the resources of a Terraform state."`
	Convert  convertCmd  `cmd:"" help:"Rewrite the official providers' manifests and Compositions for Terrakind's kinds."`
	Migrate  migrateCmd  `cmd:"" help:"Move live resources from an official provider to Terrakind. It only shows what it would do unless given --apply."`
	Discover discoverCmd `cmd:"" help:"Write manifests that adopt the cloud resources which no object of the cluster stands for."`
	Generate generateCmd `cmd:"" help:"Generate Go types, CRDs, controller registration and examples."`
	Upgrade  upgradeCmd  `cmd:"" help:"Move a provider of this checkout to another version of its plugin, and print a report for the release notes."`
	Kinds    kindsCmd    `cmd:"" help:"List the kinds that a provider's resources become."`
	Diff     diffCmd     `cmd:"" help:"List what a newer provider or set of CRDs adds, and what would break the API."`
	Schema   schemaCmd   `cmd:"" help:"Take a snapshot of a Terraform provider's schema."`
	Plugin   pluginCmd   `cmd:"" help:"Print the path of a Terraform provider's binary, downloading it if asked to."`
	Package  packageCmd  `cmd:"" help:"Build a Crossplane package."`
	Push     pushCmd     `cmd:"" help:"Publish a Crossplane package to an OCI registry."`
	Plan     planCmd     `cmd:"" help:"Show what applying manifests would change in the cloud. It exits with 0 for nothing, 2 for changes and 1 for an error."`

	Completion completionCmd `cmd:"" help:"Print a shell's completion script: source <(terrakind completion bash)."`
	Version    versionCmd    `cmd:"" help:"Print the version, as --version does."`
	Serve      serveCmd      `cmd:"" hidden:"" passthrough:""`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	parser := kong.Must(&cli{},
		kong.Name("terrakind"),
		kong.Description("Turns Terraform providers into Crossplane providers."),
		kong.ShortUsageOnError(),
		kong.Exit(func(code int) { os.Exit(min(code, 1)) }),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.BindTo(os.Stdout, (*io.Writer)(nil)),
	)
	kongplete.Complete(parser)
	args := os.Args[1:]
	// A flag of the root would clash with the --version of terrakind schema.
	if len(args) > 0 && args[0] == "--version" {
		args[0] = "version"
	}
	command, err := parser.Parse(args)
	parser.FatalIfErrorf(err)
	err = command.Run()
	stop()
	if code, ok := errors.AsType[exitError](err); ok {
		os.Exit(int(code))
	}
	command.FatalIfErrorf(err)
}
