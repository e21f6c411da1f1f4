package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/terrakind/terrakind/generator"
)

type compareCmd struct {
	Runs     int      `default:"3" help:"How many runs each median is taken from."`
	Projects int      `default:"1000" help:"Projects for ready, writes and idle_cpu."`
	Chains   int      `default:"100" help:"Chains of a registry, a project and a label."`
	Large    int      `default:"10000" help:"Projects for memory."`
	Kinds    int      `default:"100" help:"EC2 kinds for generate."`
	Only     []string `default:"generate,ready,chains,slow_cloud,memory" enum:"generate,ready,chains,slow_cloud,memory" help:"The trials to run. ready also gives floor, writes, drift and idle_cpu, and chains gives teardown."`
	Sides    []side   `default:"upjet,upjet_tuned,terrakind,floor" enum:"upjet,upjet_tuned,terrakind,floor" help:"The sides to run."`
	Profiles string   `type:"path" placeholder:"DIR" help:"Save CPU and heap profiles of the providers, and CPU profiles of the API server, here. That disturbs the figures."`
	Out      string   `type:"path" placeholder:"FILE" help:"Write the medians here, as JSON."`

	root    checkout
	results results
	ec2     []generator.Kind
}

// Validate is called by kong.
func (c *compareCmd) Validate() error {
	if min(c.Runs, c.Projects, c.Chains, c.Kinds) < 1 || c.Large < 10 {
		return errors.New("--runs and the sizes must be above zero, and --large at least 10")
	}
	return nil
}

func (c *compareCmd) Run(ctx context.Context, root checkout) error {
	c.root, c.results = root, results{}
	trials := []struct {
		name string
		runs int
		run  func(context.Context, side) error
	}{
		{"generate", c.Runs, c.generate},
		{"ready", c.Runs, c.ready},
		{"chains", c.Runs, c.chains},
		{"slow_cloud", c.Runs, c.slowCloud},
		{"memory", 1, c.memory}, // It loads once, and repeats by restarting.
	}
	for _, trial := range trials {
		if !slices.Contains(c.Only, trial.name) {
			continue
		}
		// The sides take turns, so that a change in the machine's load meets both.
		for run := range trial.runs {
			for _, s := range c.sidesOf(trial.name) {
				progress("==> %s, %s, run %d of %d (load %s)", trial.name, s, run+1, trial.runs, loadAverage())
				if err := trial.run(ctx, s); err != nil {
					return errors.Join(fmt.Errorf("%s, %s: %w", trial.name, s, err), c.results.print(os.Stdout))
				}
			}
		}
	}
	if err := c.results.print(os.Stdout); err != nil || c.Out == "" {
		return err
	}
	return c.results.save(c.Out)
}

func (c *compareCmd) sidesOf(trial string) []side {
	return slices.DeleteFunc(slices.Clone(c.Sides), func(s side) bool { return s == floor && trial != "ready" })
}

// ready creates projects, edits them, and then lets them idle.
func (c *compareCmd) ready(ctx context.Context, s side) error {
	return c.withHarbor(ctx, s, func(h *harborStage) error {
		if err := h.start(ctx); err != nil {
			return err
		}
		n := float64(c.Projects)
		took, err := h.measure(ctx, "ready", func() error { return h.load(ctx, projects(0, c.Projects)) })
		if err != nil {
			return err
		}
		writes, err := h.account(ctx, took)
		if err != nil {
			return err
		}
		c.results.add(keyReady, s, took.wall.Seconds())
		c.results.add(keyReadyCPU, s, milliseconds(took.cpu)/n)
		c.results.add(keyClusterCPU, s, milliseconds(took.cluster)/n)
		c.results.add(keyWrites, s, float64(writes)/n)
		if s == floor {
			return nil
		}
		if err := errors.Join(h.expectProjects(c.Projects), c.drift(ctx, h)); err != nil {
			return err
		}
		return c.idle(ctx, h)
	})
}

// idle counts polls by what Harbor sees, so both sides are charged for the same work.
func (c *compareCmd) idle(ctx context.Context, h *harborStage) error {
	// Terrakind plans at every sixth poll of what has not changed.
	const rounds = 6
	if err := h.restartPolling(ctx, c.Projects); err != nil {
		return err
	}
	before, err := h.provider.Account.Writes()
	if err != nil {
		return err
	}
	first, polls := h.reads.total(), 0
	took, err := h.measure(ctx, "idle", func() error {
		return h.await(ctx, func(context.Context) error {
			if polls = h.reads.total() - first; polls < rounds*c.Projects {
				return fmt.Errorf("only %d polls", polls)
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	after, err := h.provider.Account.Writes()
	c.results.add(keyIdleCPU, h.side, milliseconds(took.cpu)/float64(polls))
	c.results.add(keyIdleWrites, h.side, float64(len(after)-len(before))/float64(polls))
	return err
}

func (c *compareCmd) chains(ctx context.Context, s side) error {
	return c.withHarbor(ctx, s, func(h *harborStage) error {
		if err := h.start(ctx); err != nil {
			return err
		}
		took, err := h.measure(ctx, "chains", func() error { return h.load(ctx, reversedChains(c.Chains)) })
		if err != nil {
			return err
		}
		c.results.add(keyChains, s, took.wall.Seconds())
		_, err = h.account(ctx, took)
		return errors.Join(err, h.expectProjects(c.Chains), c.teardown(ctx, h))
	})
}

// memory loads a tenth of the projects and then the rest, which also shows how cost grows with their number.
func (c *compareCmd) memory(ctx context.Context, s side) error {
	return c.withHarbor(ctx, s, func(h *harborStage) error {
		h.provider.Env = nil
		if err := h.start(ctx, unlimitedRate); err != nil {
			return err
		}
		var (
			loaded    int
			wall, cpu time.Duration
		)
		for _, step := range []struct {
			size              int
			time, cpu, memory key
		}{{c.Large / 10, keySmallTime, keySmallCPU, keySmallMemory}, {c.Large, keyLargeTime, keyLargeCPU, keyLargeMemory}} {
			took, err := h.measure(ctx, "load", func() error { return h.load(ctx, projects(loaded, step.size)) })
			if err != nil {
				return err
			}
			loaded, wall, cpu = step.size, wall+took.wall, cpu+took.cpu
			c.results.add(step.time, s, milliseconds(wall)/float64(loaded))
			c.results.add(step.cpu, s, milliseconds(cpu)/float64(loaded))
			c.results.add(step.memory, s, took.resident)
		}
		if _, err := h.settledWrites(ctx); err != nil {
			return err
		}
		for range c.Runs {
			if err := h.restartPolling(ctx, c.Large); err != nil {
				return err
			}
			now, err := usageOf(h.process.PID())
			if err != nil {
				return err
			}
			c.results.add(keyMemory, s, now.resident)
			c.results.add(keyPeakMemory, s, now.peak)
		}
		return errors.Join(h.saveProfile(ctx, "memory", "http://"+h.pprof, "heap?gc=1"), h.expectProjects(c.Large))
	})
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
