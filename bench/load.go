package main

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
)

// appliers is how many objects are created at a time, so that applying is not what takes the time.
const appliers = 8

type fields = map[string]any

// managed returns a resource that uses a ProviderConfig of the namespace.
func managed(kind schema.GroupVersionKind, name, config string, forProvider fields) *unstructured.Unstructured {
	object := &unstructured.Unstructured{Object: fields{"spec": fields{
		"forProvider": forProvider, "providerConfigRef": fields{"kind": "ProviderConfig", "name": config},
	}}}
	object.SetGroupVersionKind(kind)
	object.SetNamespace(namespace)
	object.SetName(name)
	return object
}

// load creates objects in their order, and returns when all are Ready and Synced.
func (s *stage) load(ctx context.Context, objects []*unstructured.Unstructured) error {
	return s.each(ctx, objects,
		func(o *unstructured.Unstructured) error { return s.cluster.Create(ctx, o) },
		func(_ watch.EventType, o *unstructured.Unstructured) bool { return ready(o) })
}

// A goal reports whether an object has arrived where a trial wants it.
type goal func(watch.EventType, *unstructured.Unstructured) bool

// each writes to objects in their order, and returns when all have reached the goal.
func (s *stage) each(ctx context.Context, objects []*unstructured.Unstructured, write func(*unstructured.Unstructured) error, reached goal) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	pending := map[schema.GroupVersionKind]map[string]bool{}
	queue := make(chan *unstructured.Unstructured, len(objects))
	for _, object := range objects {
		kind := object.GroupVersionKind()
		if pending[kind] == nil {
			pending[kind] = map[string]bool{}
		}
		pending[kind][object.GetName()] = true
		queue <- object
	}
	close(queue)

	var watching sync.WaitGroup
	for kind, names := range pending {
		watching.Add(1)
		group.Go(func() error { return s.follow(ctx, kind, names, reached, watching.Done) })
	}
	watching.Wait()
	for range appliers {
		group.Go(func() error {
			for object := range queue {
				if err := write(object); err != nil {
					return err
				}
			}
			return nil
		})
	}
	done := make(chan error, 1)
	go func() { done <- group.Wait() }()
	ended := make(chan error, 1)
	go func() { ended <- s.process.Wait() }()
	select {
	case err := <-done:
		return err
	case <-ended:
		return s.process.Err()
	}
}

// follow watches a kind until each of the names has reached the goal. It calls started before any can be missed.
func (s *stage) follow(ctx context.Context, kind schema.GroupVersionKind, names map[string]bool, reached goal, started func()) error {
	source, version, err := s.watchFromNow(ctx, kind)
	started()
	if err != nil {
		return err
	}
	var last any
	_, err = watchtools.Until(ctx, version, source, func(event watch.Event) (bool, error) {
		object, ok := event.Object.(*unstructured.Unstructured)
		if !ok {
			return false, fmt.Errorf("the watch failed: %v", event.Object)
		}
		if reached(event.Type, object) {
			delete(names, object.GetName())
		} else {
			last = object.Object["status"]
		}
		return len(names) == 0, nil
	})
	if err != nil {
		return fmt.Errorf("%d of %s are not done, one with the status %v: %w", len(names), kind.Kind, last, err)
	}
	return nil
}

func (s *stage) watchFromNow(ctx context.Context, kind schema.GroupVersionKind) (*cache.ListWatch, string, error) {
	mapping, err := s.cluster.RESTMapper().RESTMapping(kind.GroupKind())
	if err != nil {
		return nil, "", err
	}
	client, err := dynamic.NewForConfig(s.cluster.Config)
	if err != nil {
		return nil, "", err
	}
	resources := client.Resource(mapping.Resource).Namespace(namespace)
	list, err := resources.List(ctx, metav1.ListOptions{Limit: 1})
	if err != nil {
		return nil, "", err
	}
	return &cache.ListWatch{WatchFuncWithContext: resources.Watch}, list.GetResourceVersion(), nil
}

func ready(object *unstructured.Unstructured) bool {
	conditions, _, _ := unstructured.NestedFieldNoCopy(object.Object, "status", "conditions")
	list, _ := conditions.([]any)
	met := 0
	for _, item := range list {
		if c, _ := item.(fields); (c["type"] == "Ready" || c["type"] == "Synced") && c["status"] == "True" {
			met++
		}
	}
	return met == 2
}
