package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/generator/snapshot"
)

// generate times each side's generator from the whole AWS schema to Go and CRDs for the same kinds.
func (c *compareCmd) generate(ctx context.Context, s side) error {
	dir, err := os.MkdirTemp("", "terrakind-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	kinds, err := c.ec2Kinds(ctx)
	if err != nil {
		return err
	}
	var (
		cmd  *exec.Cmd
		crds string
	)
	if s.isPeer() {
		out := c.root.path("bench", "generated", "aws")
		defer os.RemoveAll(out)
		if cmd, err = c.upjetGenerator(ctx, dir, kinds); err != nil {
			return err
		}
		cmd.Env, crds = append(cmd.Env, s.collector()...), filepath.Join(out, "crds")
	} else {
		var names []string
		for _, k := range kinds {
			names = append(names, k.Resource)
		}
		cmd = exec.CommandContext(ctx, c.root.path("bin", "terrakind"), "generate", "--provider=aws", "--kinds="+strings.Join(names, ","), "--out="+dir)
		cmd.Dir, crds = string(c.root), filepath.Join(dir, "package", "aws", "crds")
	}

	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	wall := time.Since(start)
	if files, _ := filepath.Glob(filepath.Join(crds, "*ec2.*.yaml")); len(files) != len(kinds) {
		return fmt.Errorf("%d kinds gave %d CRDs", len(kinds), len(files))
	}
	// These times include the programs that the generator ran.
	c.results.add(keyGenerate, s, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
	c.results.add(keyGenerateWall, s, wall.Seconds())
	return nil
}

// ec2Kinds returns the first kinds of the group ec2, by name.
func (c *compareCmd) ec2Kinds(ctx context.Context) ([]generator.Kind, error) {
	if c.ec2 != nil {
		return c.ec2, nil
	}
	out, err := exec.CommandContext(ctx, c.root.path("bin", "terrakind"), "kinds", "--provider=aws", "--all", "--json").Output()
	if err != nil {
		return nil, fmt.Errorf("terrakind kinds: %w", err)
	}
	var all []generator.Kind
	if err := json.Unmarshal(out, &all); err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(k generator.Kind) bool {
		return strings.Split(k.Group, ".")[0] != "ec2" || strings.HasPrefix(k.Resource, "data.")
	})
	if len(all) < c.Kinds {
		return nil, fmt.Errorf("there are only %d EC2 kinds", len(all))
	}
	c.ec2 = all[:c.Kinds]
	return c.ec2, nil
}

// upjetGenerator puts the snapshot into the form that upjet reads, and returns the command to time.
func (c *compareCmd) upjetGenerator(ctx context.Context, dir string, kinds []generator.Kind) (*exec.Cmd, error) {
	data, err := os.ReadFile(c.root.path("config", "aws", "schema.json.gz"))
	if err != nil {
		return nil, err
	}
	aws, err := snapshot.Read(data, "")
	if err != nil {
		return nil, err
	}
	schemaFile, kindsFile := filepath.Join(dir, "schema.json"), filepath.Join(dir, "kinds.json")
	if err := errors.Join(
		writeJSON(schemaFile, tfjson.ProviderSchemas{FormatVersion: "1.0", Schemas: map[string]*tfjson.ProviderSchema{"aws": aws.Schema}}),
		writeJSON(kindsFile, kinds),
	); err != nil {
		return nil, err
	}
	tools := c.root.path("bin", "bench")
	cmd := exec.CommandContext(ctx, filepath.Join(tools, "generate"), "aws", schemaFile, kindsFile)
	cmd.Dir = c.root.path("bench")
	cmd.Env = append(os.Environ(), "PATH="+tools+string(os.PathListSeparator)+os.Getenv("PATH"))
	return cmd, nil
}

func writeJSON(path string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}
