package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

type fleetCmd struct {
	Resources int `default:"50000" help:"Harbor projects in one process. A tenth of them is measured first."`
}

func (c *fleetCmd) Run(ctx context.Context, root checkout) error {
	if c.Resources < 10 {
		return errors.New("--resources must be at least 10")
	}
	return (&compareCmd{root: root}).withHarbor(ctx, terrakind, func(h *harborStage) error {
		if err := h.start(ctx, unlimitedRate); err != nil {
			return err
		}
		loaded, all := 0, cost{}
		for _, size := range []int{c.Resources / 10, c.Resources} {
			took, err := h.measure(ctx, "load", func() error { return h.load(ctx, projects(loaded, size)) })
			etcd, errEtcd := h.sumOf(ctx, h.cluster.Config.Host, "apiserver_storage_size_bytes")
			children, errChildren := usageOfChildren(os.Getpid())
			if err := errors.Join(err, errEtcd, errChildren); err != nil {
				return err
			}
			loaded, all = size, cost{wall: all.wall + took.wall, cpu: all.cpu + took.cpu, cluster: all.cluster + took.cluster}
			n := float64(size)
			fmt.Printf("%d projects: each takes %.1f ms, and in the provider %.1f CPU ms and %.1f KB\n", size, milliseconds(all.wall)/n, milliseconds(all.cpu)/n, 1000*took.resident/n)
			fmt.Printf("  in the cluster %.1f CPU ms, %.1f KB of memory and %.1f KB of etcd's file\n", milliseconds(all.cluster)/n, 1000*(children.resident-took.resident)/n, etcd/1000/n)
		}
		return errors.Join(c.editAfterRestart(ctx, h), h.expectProjects(c.Resources))
	})
}

// editAfterRestart edits a project while nearly all still await their first poll.
func (c *fleetCmd) editAfterRestart(ctx context.Context, h *harborStage) error {
	h.process.Stop()
	h.reads.reset()
	start := time.Now()
	if err := h.restart(ctx); err != nil {
		return err
	}
	if err := h.awaitPolled(ctx, 1); err != nil {
		return err
	}
	started := time.Since(start)
	took, err := h.measure(ctx, "edit", func() error { return h.setQuota(ctx, projects(c.Resources-1, c.Resources), 20) })
	if err == nil {
		fmt.Printf("after a restart: the first poll in %.1f s, and an edit Synced in %.2f s, when %d projects had been polled; %.0f MB\n",
			started.Seconds(), took.wall.Seconds(), h.reads.distinct(), took.resident)
	}
	return err
}
