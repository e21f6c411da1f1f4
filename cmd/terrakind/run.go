package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/sync/errgroup"
	kubeconfig "sigs.k8s.io/controller-runtime/pkg/client/config"

	"github.com/terrakind/terrakind/engine/derived"
	"github.com/terrakind/terrakind/internal/bundle"
	"github.com/terrakind/terrakind/internal/install"
)

type runCmd struct {
	ownFlags

	Namespace     string   `default:"crossplane-system" env:"POD_NAMESPACE" help:"The namespace of the state Secrets. It is created if it is missing."`
	AllowBreaking bool     `help:"Replace a CRD even if its objects may no longer fit it."`
	Flags         []string `arg:"" optional:"" passthrough:"all" help:"Last come any of the flags that all providers have, such as --poll=1m and --debug."`
}

func (c *runCmd) Run(ctx context.Context, out io.Writer) error {
	rest, err := kubeconfig.GetConfig()
	if err != nil {
		return fmt.Errorf("cannot find a cluster; set KUBECONFIG: %w", err)
	}
	cluster, err := install.Connect(rest)
	if err != nil {
		return err
	}
	cluster.AllowBreaking = c.AllowBreaking
	p, data, err := c.generate(ctx)
	if err != nil {
		return err
	}
	done := progress("Installing the CRDs")
	if err = cluster.CRDs(ctx, data.CRDs); err == nil {
		err = cluster.Namespace(ctx, c.Namespace)
	}
	if done(); err != nil {
		return fmt.Errorf("cannot install into %s: %w", rest.Host, err)
	}
	b, err := bundle.Read(data.Bundle)
	if err != nil {
		return err
	}
	// The provider starts each kind as soon as that is served.
	work, running := errgroup.WithContext(ctx)
	work.Go(func() error {
		err := cluster.AwaitServed(running)
		if err == nil {
			fmt.Fprintf(out, "provider-%s runs %d kinds in %s. For its settings: kubectl explain clusterproviderconfigs.%s.spec\n",
				p.config.Name, data.Kinds, rest.Host, b.GroupVersion.Group)
		}
		if errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	})
	// A workstation has no use for open ports, and two providers would want the same ones.
	flags := []string{"--plugin=" + c.Plugin, "--namespace=" + c.Namespace, "--metrics-bind-address=0", "--health-probe-bind-address=0"}
	work.Go(func() error { return derived.Run(running, append(flags, withoutSeparator(c.Flags)...), b) })
	return work.Wait()
}

func withoutSeparator(flags []string) []string {
	return slices.DeleteFunc(flags, func(flag string) bool { return flag == "--" })
}

// serveCmd is the controller of a package that terrakind build has written.
type serveCmd struct {
	Flags []string `arg:"" optional:""`
}

func (c *serveCmd) Run(ctx context.Context) error {
	name := os.Getenv(bundle.Variable)
	if name == "" {
		return fmt.Errorf("%s names no bundle: outside a package, use terrakind run", bundle.Variable)
	}
	b, err := bundle.Open(name)
	if err != nil {
		return err
	}
	return derived.Run(ctx, c.Flags, b)
}
