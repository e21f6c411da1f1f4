package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/terrakind/terrakind/generator/probe"
	"github.com/terrakind/terrakind/generator/snapshot"
	"github.com/terrakind/terrakind/internal/protocol"
)

type schemaCmd struct {
	Plugin  string `xor:"from" required:"" type:"existingfile" placeholder:"PATH" help:"The provider's binary."`
	JSON    string `xor:"from" required:"" type:"existingfile" placeholder:"FILE" help:"The output of 'terraform providers schema -json', instead of a binary."`
	Source  string `placeholder:"ADDRESS" help:"The provider's registry address. It picks one provider from --json."`
	Version string `help:"The provider's version. The default is the one in the binary's name."`
	Out     string `required:"" type:"path" placeholder:"FILE" help:"Where to write the snapshot, such as config/aws/schema.json.gz."`
}

func (c *schemaCmd) Run(ctx context.Context, out io.Writer) error {
	take := c.fromPlugin
	if c.JSON != "" {
		take = c.fromJSON
	}
	s, err := take(ctx)
	if err != nil {
		return err
	}
	if c.Version != "" {
		s.Version = c.Version
	}
	data, err := s.Encode()
	if err != nil {
		return err
	}
	if err := writeWhole(c.Out, data); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s: %d resources, %d data sources\n", c.Out, len(s.Schema.ResourceSchemas), len(s.Schema.DataSourceSchemas))
	return nil
}

// writeWhole keeps the previous file whole if the write fails.
func writeWhole(name string, data []byte) error {
	if err := os.WriteFile(name+".new", data, 0o644); err != nil {
		return err
	}
	return os.Rename(name+".new", name)
}

// pluginVersion matches the end of a name such as terraform-provider-random_v3.7.2_x5.
var pluginVersion = regexp.MustCompile(`_v(\d+\.\d+\.\d+(?:-[\w.]+?)?)(?:_x\d)?(?:\.exe)?$`)

func (c *schemaCmd) fromPlugin(ctx context.Context) (*snapshot.Snapshot, error) {
	defer progress("Asking " + filepath.Base(c.Plugin) + " what its resources accept")()
	s, err := snapshot.Take(ctx, func(ctx context.Context) (*protocol.Provider, error) {
		// Each question makes much garbage in the plugin, and the run is short.
		return protocol.Launch(ctx, c.Plugin, append(probe.Offline(), "GOGC=300"))
	})
	if err != nil {
		return nil, err
	}
	s.Source = c.Source
	if m := pluginVersion.FindStringSubmatch(filepath.Base(c.Plugin)); m != nil {
		s.Version = m[1]
	}
	return s, nil
}

func (c *schemaCmd) fromJSON(context.Context) (*snapshot.Snapshot, error) {
	data, err := os.ReadFile(c.JSON)
	if err != nil {
		return nil, err
	}
	s, err := snapshot.Read(data, c.Source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.JSON, err)
	}
	return s, nil
}
