package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/terrakind/terrakind/internal/kube"
	"github.com/terrakind/terrakind/internal/migrate"
)

type migrateCmd struct {
	Resources          []string      `arg:"" optional:"" name:"kind[/name]" help:"The old objects, claims or composites to move, as kubectl names them. The default is all."`
	Selector           string        `short:"l" help:"Move only objects with these labels."`
	Namespace          string        `short:"n" help:"The namespace that cluster-scoped objects go to, and in which to look for claims and namespaced ones. The default is the kubeconfig's."`
	AllNamespaces      bool          `short:"A" help:"Look for claims and namespaced objects in every namespace. Each stays in its own."`
	Apply              bool          `help:"Move them. Without this, nothing is written."`
	Timeout            time.Duration `default:"3m" help:"Give up when no resource has taken a step for this long. The default is ${default}."`
	OldProviderStopped bool          `help:"Do not wait for the old provider to confirm each pause. Give it only if none of its pods runs."`
}

func (c *migrateCmd) Run(ctx context.Context, out io.Writer) error {
	selector, err := labels.Parse(c.Selector)
	if err != nil {
		return fmt.Errorf("--selector: %w", err)
	}
	cluster, err := kube.Connect()
	if err != nil {
		return err
	}
	migration, err := migrate.Prepare(ctx, cluster, builtIn(), migrate.Options{
		Selection: migrate.Selection{Names: c.Resources, Labels: selector, Namespace: cmp.Or(c.Namespace, kube.Namespace()), AllNamespaces: c.AllNamespaces},
		Patience:  c.Timeout, OldProviderStopped: c.OldProviderStopped,
	})
	if err != nil {
		return err
	}
	migration.Describe(out)
	if c.Apply {
		if err := migration.Apply(ctx, out); err != nil {
			return err
		}
	}
	moved, pending, failed := migration.Count()
	if c.Apply {
		fmt.Fprintf(out, "%d moved, %d not moved.\n", moved, failed)
	} else {
		fmt.Fprintf(out, "%d to move, %d moved already, %d cannot move. Nothing was written: give --apply for that.\n", pending, moved, failed)
	}
	if failed > 0 {
		return exitError(1)
	}
	return nil
}
