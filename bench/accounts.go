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

const policiesEach, edits = 5, 15

// accounts gives each of many ProviderConfigs a few resources, so that most have no plugin at any one time.
func (c *awsCmd) accounts(ctx context.Context, s *stage, _ *sandbox.Cloud) error {
	var all []*unstructured.Unstructured
	for i := range c.Accounts {
		name := "account-" + strconv.Itoa(i)
		if err := configure(ctx, s, name); err != nil {
			return err
		}
		for j := range policiesEach {
			all = append(all, policy(name+"-"+strconv.Itoa(j), name))
		}
	}
	fmt.Printf("%d ProviderConfigs with %d policies each, polled every %s\n", c.Accounts, policiesEach, c.Poll)
	poll := "--poll=" + c.Poll.String()
	if err := s.restart(ctx, poll); err != nil {
		return err
	}
	if err := c.phase(ctx, s, "all created", func() error { return s.load(ctx, all) }); err != nil {
		return err
	}
	if err := c.phase(ctx, s, "one interval", func() error { return c.editAcross(ctx, s, all) }); err != nil {
		return err
	}
	if err := s.restart(ctx, poll); err != nil {
		return err
	}
	return c.phase(ctx, s, "all polled after a restart", func() error { return editAmongPolls(ctx, s, all) })
}

// phase prints what some work took, with the most memory that a look each second has seen.
func (c *awsCmd) phase(ctx context.Context, s *stage, name string, work func() error) error {
	const starts = "terrakind_provider_starts_total"
	before, err := s.sum(ctx, starts)
	if err != nil {
		return err
	}
	began, done := time.Now(), make(chan error, 1)
	go func() { done <- work() }()
	var most usage
	for {
		select {
		case err := <-done:
			after, errSum := s.sum(ctx, starts)
			fmt.Printf("%s: %.0f s, %.2f plugin starts for each config, at most %.0f MB with %d plugins\n",
				name, time.Since(began).Seconds(), (after-before)/float64(c.Accounts), most.proportional, most.processes-1)
			return errors.Join(err, errSum)
		case <-time.After(time.Second):
			// If the provider has ended, work says so.
			if controller, plugins, err := s.usageWithPlugins(); err == nil && controller.proportional+plugins.proportional > most.proportional {
				most = controller.plus(plugins)
			}
		}
	}
}

// editAcross spreads edits over the configs, and over one interval.
func (c *awsCmd) editAcross(ctx context.Context, s *stage, all []*unstructured.Unstructured) error {
	var delays []float64
	start := time.Now()
	for i := range edits {
		time.Sleep(time.Until(start.Add(c.Poll * time.Duration(i+1) / edits)))
		sent := time.Now()
		if err := s.tag(ctx, all[i*len(all)/edits], strconv.Itoa(i)); err != nil {
			return err
		}
		delays = append(delays, time.Since(sent).Seconds())
	}
	fmt.Printf("%d edits were Synced in %.1f s (median) to %.1f s\n", edits, median(delays), slices.Max(delays))
	return nil
}

// editAmongPolls edits a resource once the first polls are done, and waits for the rest.
func editAmongPolls(ctx context.Context, s *stage, all []*unstructured.Unstructured) error {
	awaitReads := func(n int) error {
		return s.await(ctx, func(ctx context.Context) error {
			time.Sleep(time.Second)
			reads, err := s.sum(ctx, `terrakind_provider_call_seconds_count{call="read"}`)
			if err == nil && int(reads) < n {
				return fmt.Errorf("only %.0f reads", reads)
			}
			return err
		})
	}
	if err := awaitReads(1); err != nil {
		return err
	}
	sent := time.Now()
	if err := s.tag(ctx, all[len(all)-1], "after a restart"); err != nil {
		return err
	}
	fmt.Printf("an edit among the first polls was Synced in %.1f s\n", time.Since(sent).Seconds())
	return awaitReads(len(all))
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
