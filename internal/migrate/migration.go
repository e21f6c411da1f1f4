package migrate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/internal/convert"
	"github.com/terrakind/terrakind/internal/kube"
)

// Options steer a migration.
type Options struct {
	Selection
	// Patience is how long to go on while no move takes a step.
	Patience time.Duration
	// OldProviderStopped says that nothing runs which could confirm a pause, or write to the cloud.
	OldProviderStopped bool
}

// A Migration moves a selection of resources. Each moves or fails by itself.
type Migration struct {
	Options
	cluster   *kube.Cluster
	converter *convert.Converter
	moves     []*move
	configs   map[convert.Identity]*configMove
}

// fieldManager is not kubectl's, whose changes Flux undoes.
const fieldManager = "terrakind-migrate"

const (
	workers   = 8
	roundTime = 500 * time.Millisecond
)

// Prepare finds the resources and checks all that can be checked with no write.
func Prepare(ctx context.Context, cluster *kube.Cluster, providers []config.Provider, o Options) (*Migration, error) {
	own := *cluster
	own.Client = client.WithFieldValidation(client.WithFieldOwner(cluster.Client, fieldManager), "Strict")
	m := &Migration{
		Options: o, cluster: &own, converter: convert.New(providers, convert.Options{Namespace: o.Namespace}),
		configs: map[convert.Identity]*configMove{},
	}
	found, err := m.find(ctx)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no managed resource of an official provider is selected; give -A to look beyond the namespace %s", o.Namespace)
	}
	return m, m.check(ctx, found)
}

// Describe says what Apply would do.
func (m *Migration) Describe(out io.Writer) {
	for _, c := range slices.SortedFunc(maps.Values(m.configs), compareConfigs) {
		if c.change != "" && c.err == nil {
			fmt.Fprintf(out, "+ %s\n    %s\n\n", describe(c.ours), c.change)
		}
	}
	for _, v := range m.moves {
		switch {
		case v.err != nil:
			fmt.Fprintf(out, "! %s\n    It cannot move: %v.\n\n", v, v.err)
		case !v.done:
			fmt.Fprintf(out, "> %s\n    It becomes %s, with the external name %q.\n", v, describe(v.Object), v.externalName)
			for _, use := range v.Secrets {
				if use.Namespace != v.Object.GetNamespace() {
					fmt.Fprintf(out, "    The Secret %s/%s is copied to its namespace. The two are not kept alike.\n", use.Namespace, use.Name)
				} else if use.Argument == "" {
					fmt.Fprintf(out, "    It takes over the connection Secret %s.\n", use.Name)
				}
			}
			fmt.Fprintln(out)
		}
	}
}

// Count returns how many resources have moved, are still to, and cannot.
func (m *Migration) Count() (moved, pending, failed int) {
	for _, v := range m.moves {
		switch {
		case v.err != nil:
			failed++
		case v.done:
			moved++
		default:
			pending++
		}
	}
	return moved, pending, failed
}

// Apply moves the resources, and prints a line for each as it ends.
func (m *Migration) Apply(ctx context.Context, out io.Writer) error {
	pending := slices.DeleteFunc(slices.Clone(m.moves), (*move).ended)
	for _, v := range pending {
		if err := v.config.apply(ctx, m.cluster); err != nil {
			return err
		}
	}
	for lastStep := time.Now(); len(pending) > 0; {
		if err := m.refresh(ctx, pending); err != nil {
			return err
		}
		if m.round(ctx, pending) {
			lastStep = time.Now()
		}
		pending = slices.DeleteFunc(pending, func(v *move) bool {
			if !v.ended() && time.Since(lastStep) > m.Patience {
				v.err = fmt.Errorf("it is still %w", v.waiting)
			}
			if v.err != nil {
				fmt.Fprintf(out, "! %s\n    It has not moved: %v.\n    %s\n", v, v.err, v.standing())
			} else if v.done {
				fmt.Fprintf(out, "= %s has moved.\n", v)
			}
			return v.ended()
		})
		select {
		case <-ctx.Done():
			return errors.New("interrupted; run the command again to go on")
		case <-time.After(roundTime):
		}
	}
	return nil
}

// round lets each move take its next step, and reports whether any did.
func (m *Migration) round(ctx context.Context, pending []*move) bool {
	var work errgroup.Group
	work.SetLimit(workers)
	for _, v := range pending {
		work.Go(func() error {
			v.waiting = nil
			switch err := v.step(ctx); {
			case errors.As(err, new(waitError)):
				v.waiting = err
			case kerrors.IsConflict(err), kerrors.IsAlreadyExists(err), kerrors.IsTooManyRequests(err), ctx.Err() != nil:
				v.waiting = waitFor("a write to succeed: %v", err)
			default:
				v.err = err
			}
			return nil
		})
	}
	_ = work.Wait() // Each move keeps its own error.
	return slices.ContainsFunc(pending, func(v *move) bool { return v.waiting == nil })
}

// refresh reads both objects of each move, with one list for each kind and namespace.
func (m *Migration) refresh(ctx context.Context, moves []*move) (err error) {
	type place struct {
		kind      schema.GroupVersionKind
		namespace string
	}
	lists := map[place]map[string]*object{}
	current := func(o *object) (*object, error) {
		at := place{o.GroupVersionKind(), o.GetNamespace()}
		if lists[at] == nil {
			list := kube.Kind{GroupVersionKind: at.kind}.List()
			if err := m.cluster.List(ctx, list, client.InNamespace(at.namespace)); err != nil {
				return nil, err
			}
			lists[at] = map[string]*object{}
			for i := range list.Items {
				lists[at][list.Items[i].GetName()] = &list.Items[i]
			}
		}
		return lists[at][o.GetName()], nil
	}
	for _, v := range moves {
		if v.old, err = current(v.found); err != nil {
			return err
		}
		if v.ours, err = current(v.Object); err != nil {
			return err
		}
	}
	return nil
}

// describe names an object as kubectl takes it.
func describe(o *object) string {
	name := o.GetName()
	if o.GetNamespace() != "" {
		name = o.GetNamespace() + "/" + name
	}
	return o.GroupVersionKind().GroupKind().String() + " " + name
}

func identify(o *object) convert.Identity {
	return convert.Identity{GroupVersionKind: o.GroupVersionKind(), Namespace: o.GetNamespace(), Name: o.GetName()}
}

// fetch returns nil if there is no such object.
func fetch(ctx context.Context, cluster *kube.Cluster, id convert.Identity) (*object, error) {
	o := &object{}
	o.SetGroupVersionKind(id.GroupVersionKind)
	if err := cluster.Get(ctx, client.ObjectKey{Namespace: id.Namespace, Name: id.Name}, o); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return o, nil
}
