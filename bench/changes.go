package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The slow cloud takes slowCall for each call, and serves slowCalls at a time.
const (
	slowCall  = 200 * time.Millisecond
	slowCalls = 64
)

func (c *compareCmd) slowCloud(ctx context.Context, s side) error {
	return c.withHarbor(ctx, s, func(h *harborStage) error {
		if err := h.start(ctx); err != nil {
			return err
		}
		h.slow.Store(true)
		before := h.calls.Load()
		took, err := h.measure(ctx, "slow", func() error { return h.load(ctx, projects(0, c.Projects)) })
		if err != nil {
			return err
		}
		c.results.add(keySlowCloud, s, took.wall.Seconds())
		c.results.add(keyCalls, s, float64(h.calls.Load()-before)/float64(c.Projects))
		return h.expectProjects(c.Projects)
	})
}

// drift edits the projects that ready has made.
func (c *compareCmd) drift(ctx context.Context, h *harborStage) error {
	took, err := h.measure(ctx, "drift", func() error { return h.setQuota(ctx, projects(0, c.Projects), 20) })
	if err == nil {
		c.results.add(keyDrift, h.side, took.wall.Seconds())
	}
	return err
}

// setQuota returns when each project's status has the quota, as read from Harbor.
func (h *harborStage) setQuota(ctx context.Context, projects []*unstructured.Unstructured, quota int64) error {
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {"forProvider": {"storageQuota": %d}}}`, quota))
	return h.each(ctx, projects,
		func(o *unstructured.Unstructured) error { return h.cluster.Patch(ctx, o, patch) },
		func(_ watch.EventType, o *unstructured.Unstructured) bool {
			shown, _, _ := unstructured.NestedInt64(o.Object, "status", "atProvider", "storageQuota")
			return shown == quota && ready(o)
		})
}

// teardown deletes the chains that chains has made, first link first.
func (c *compareCmd) teardown(ctx context.Context, h *harborStage) error {
	all := reversedChains(c.Chains)
	slices.Reverse(all)
	before := h.refused.Load()
	took, err := h.measure(ctx, "teardown", func() error {
		return h.each(ctx, all,
			func(o *unstructured.Unstructured) error { return h.cluster.Delete(ctx, o) },
			func(what watch.EventType, _ *unstructured.Unstructured) bool { return what == watch.Deleted })
	})
	if err != nil {
		return err
	}
	c.results.add(keyTeardown, h.side, took.wall.Seconds())
	c.results.add(keyRefused, h.side, float64(h.refused.Load()-before))
	_, err = h.account(ctx, took)
	return errors.Join(err, h.expectProjects(0))
}
