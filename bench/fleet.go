package main

import (
	"context"
	"errors"
	"fmt"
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
		loaded, wall, cpu := 0, time.Duration(0), time.Duration(0)
		for _, size := range []int{c.Resources / 10, c.Resources} {
			took, err := h.measure(ctx, "load", func() error { return h.load(ctx, projects(loaded, size)) })
			if err != nil {
				return err
			}
			loaded, wall, cpu = size, wall+took.wall, cpu+took.cpu
			n := float64(size)
			fmt.Printf("%d projects: each takes %.1f ms, %.1f CPU ms and %.1f KB\n", size, milliseconds(wall)/n, milliseconds(cpu)/n, 1000*took.resident/n)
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
