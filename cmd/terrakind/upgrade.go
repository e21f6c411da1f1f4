package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/generator/snapshot"
)

type upgradeCmd struct {
	Provider string `required:"" enum:"aws,azure" placeholder:"NAME" help:"aws or azure."`
	Plugin   string `required:"" type:"existingfile" placeholder:"PATH" help:"The new version's binary."`
	Version  string `help:"The new version. The default is the one in the binary's name."`
}

// Run changes the snapshot and the pinned version only once generating from them has worked.
func (c *upgradeCmd) Run(ctx context.Context, out io.Writer) error {
	p := *shipped(c.Provider)
	pinned := filepath.Join("config", p.Name, "provider.go")
	source, err := os.ReadFile(pinned)
	if err != nil {
		return fmt.Errorf("run this at the top of a checkout of Terrakind: %w", err)
	}
	old, err := snapshot.Read(p.Snapshot, p.Source)
	if err != nil {
		return err
	}
	s, err := (&schemaCmd{Plugin: c.Plugin, Source: old.Source}).fromPlugin(ctx)
	if err != nil {
		return err
	}
	if s.Version = cmp.Or(c.Version, s.Version); s.Version == "" {
		return fmt.Errorf("%s does not tell its version: give it with --version", c.Plugin)
	}
	if !sameProvider(old, s) {
		return fmt.Errorf("%s lacks most resources of %s: give a binary of that provider", c.Plugin, p.Source)
	}
	source = bytes.Replace(source, []byte(strconv.Quote(p.Version)), []byte(strconv.Quote(s.Version)), 1)
	p.Version = s.Version
	if p.Snapshot, err = s.Encode(); err != nil {
		return err
	}

	tuneCollector()
	done := progress("Generating provider-" + p.Name)
	result, err := generator.Generate(ctx, p, recorded(p, generator.Options{}))
	if done(); err != nil {
		return err
	}
	if err := errors.Join(writeWhole(filepath.Join("config", p.Name, "schema.json.gz"), p.Snapshot), replaceFile(pinned, source)); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "provider-%s is at %s. Set that version in environment.yml too, and run make test.\n", p.Name, p.Version)
	_, err = io.WriteString(out, cmp.Or(result.Report, "Nothing changes in the API.\n"))
	return err
}

// sameProvider keeps the wrong binary from marking every kind as removed.
func sameProvider(old, now *snapshot.Snapshot) bool {
	kept := 0
	for resource := range old.Schema.ResourceSchemas {
		if now.Schema.ResourceSchemas[resource] != nil {
			kept++
		}
	}
	return 2*kept > len(old.Schema.ResourceSchemas)
}
