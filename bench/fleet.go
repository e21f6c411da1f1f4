package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox"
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

// accounts gives each of many ProviderConfigs a few resources, so that most have no plugin at any one time.
func (c *awsCmd) accounts(ctx context.Context, s *stage, _ *sandbox.Cloud) error {
	const each, edits = 5, 15
	if err := s.restart(ctx, "--poll="+c.Poll.String()); err != nil {
		return err
	}
	var all []*unstructured.Unstructured
	for i := range c.Accounts {
		name := "account-" + strconv.Itoa(i)
		if err := configure(ctx, s, name); err != nil {
			return err
		}
		for j := range each {
			all = append(all, policy(name+"-"+strconv.Itoa(j), name))
		}
	}
	if err := s.load(ctx, all); err != nil {
		return err
	}
	before, err := s.sum(ctx, "terrakind_provider_starts_total")
	if err != nil {
		return err
	}
	var memories, delays []float64
	start := time.Now()
	for i := range edits {
		time.Sleep(time.Until(start.Add(c.Poll * time.Duration(i+1) / edits)))
		took, errEdit := s.measure(ctx, "edit", func() error { return s.tag(ctx, all[i*len(all)/edits], strconv.Itoa(i)) })
		controller, plugins, errUsage := s.usageWithPlugins()
		if err := errors.Join(errEdit, errUsage); err != nil {
			return err
		}
		memories, delays = append(memories, controller.proportional+plugins.proportional), append(delays, took.wall.Seconds())
	}
	after, err := s.sum(ctx, "terrakind_provider_starts_total")
	fmt.Printf("%d ProviderConfigs with %d policies each, over one interval of %s: at most %.0f MB, %.2f plugin starts for each config, and an edit Synced in %.1f s (median) to %.1f s\n",
		c.Accounts, each, c.Poll, slices.Max(memories), (after-before)/float64(c.Accounts), median(delays), slices.Max(delays))
	return err
}

// tag returns when the resource's status has the tag.
func (s *stage) tag(ctx context.Context, object *unstructured.Unstructured, value string) error {
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {"forProvider": {"tags": {"edit": %q}}}}`, value))
	return s.each(ctx, []*unstructured.Unstructured{object},
		func(o *unstructured.Unstructured) error { return s.cluster.Patch(ctx, o, patch) },
		func(_ watch.EventType, o *unstructured.Unstructured) bool {
			shown, _, _ := unstructured.NestedString(o.Object, "status", "atProvider", "tags", "edit")
			return shown == value && ready(o)
		})
}
