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

// A Migration moves a selection of resources. Each moves or fails by itself, or with the others of its composite.
type Migration struct {
	Options
	cluster   *kube.Cluster
	converter *convert.Converter
	moves     []*move
	trees     []*tree
	configs   map[convert.Identity]*configMove
	// compositions has those that were read, and those that are to be made, by name.
	compositions map[string]*object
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
		configs: map[convert.Identity]*configMove{}, compositions: map[string]*object{},
	}
	if err := m.find(ctx); err != nil {
		return nil, err
	}
	if len(m.moves) == 0 {
		return nil, fmt.Errorf("no managed resource of an official provider is selected; give -A to look beyond the namespace %s", o.Namespace)
	}
	return m, m.check(ctx)
}

// Describe says what Apply would do.
func (m *Migration) Describe(out io.Writer) {
	for _, c := range slices.SortedFunc(maps.Values(m.configs), compareConfigs) {
		if c.change != "" && c.err == nil {
			fmt.Fprintf(out, "+ %s\n    %s\n\n", describe(c.ours), c.change)
		}
	}
	described := map[*object]bool{}
	for _, t := range m.movingTrees() {
		for _, c := range t.composites {
			if c.target.GetUID() == "" && !described[c.target] {
				fmt.Fprintf(out, "+ %s\n    It is converted from %s, which stays as it is.\n\n", describe(c.target), compositionOf(c.object))
			}
			described[c.target] = true
		}
		t.describe(out)
	}
	for _, v := range m.moves {
		v.describe(out)
	}
}

func (v *move) describe(out io.Writer) {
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

func (m *Migration) movingTrees() []*tree {
	return slices.DeleteFunc(slices.Clone(m.trees), (*tree).ended)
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
	for _, t := range m.movingTrees() {
		if err := t.createCompositions(ctx); err != nil {
			return err
		}
	}
	for lastStep := time.Now(); len(pending) > 0; {
		trees := m.movingTrees()
		if err := m.refresh(ctx, trees, pending); err != nil {
			return err
		}
		if m.round(ctx, trees, pending) {
			lastStep = time.Now()
		}
		conclude(ctx, out, trees, pending, time.Since(lastStep) > m.Patience)
		pending = slices.DeleteFunc(pending, (*move).ended)
		select {
		case <-ctx.Done():
			return errors.New("interrupted; run the command again to go on")
		case <-time.After(roundTime):
		}
	}
	return nil
}

// conclude ends the moves that cannot go on after a round, and prints a line for each that has ended.
func conclude(ctx context.Context, out io.Writer, trees []*tree, pending []*move, late bool) {
	for _, v := range pending {
		if !v.ended() && late {
			v.err = fmt.Errorf("it is still %w", v.waiting)
		}
	}
	for _, t := range trees {
		if !t.spreadFailure() {
			continue
		}
		if err := t.giveUp(ctx); err != nil {
			fmt.Fprintf(out, "! %s\n    It may still be paused: %v.\n", t, err)
		}
	}
	for _, v := range pending {
		if v.err != nil {
			fmt.Fprintf(out, "! %s\n    It has not moved: %v.\n    %s\n", v, v.err, v.standing())
		} else if v.done {
			fmt.Fprintf(out, "= %s has moved.\n", v)
		}
	}
}

// round lets each tree and then each move take its next step, and reports whether any did.
func (m *Migration) round(ctx context.Context, trees []*tree, pending []*move) bool {
	together(trees, func(t *tree) {
		if t.ended() {
			return
		}
		var err error
		if t.waiting, err = sortError(ctx, t.step(ctx)); err != nil {
			t.fail(err)
		}
	})
	together(pending, func(v *move) {
		if !v.ended() {
			v.waiting, v.err = sortError(ctx, v.step(ctx))
		}
	})
	return slices.ContainsFunc(trees, func(t *tree) bool { return t.waiting == nil }) || slices.ContainsFunc(pending, func(v *move) bool { return v.waiting == nil })
}

func together[T any](all []T, do func(T)) {
	var work errgroup.Group
	work.SetLimit(workers)
	for _, one := range all {
		work.Go(func() error {
			do(one)
			return nil
		})
	}
	_ = work.Wait() // Each keeps its own error.
}

// sortError tells an error that the next round may not meet from one that ends a move.
func sortError(ctx context.Context, err error) (waiting, failure error) {
	switch {
	case errors.As(err, new(waitError)):
		return err, nil
	case kerrors.IsConflict(err), kerrors.IsAlreadyExists(err), kerrors.IsTooManyRequests(err), ctx.Err() != nil:
		return waitFor("a write to succeed: %v", err), nil
	default:
		return nil, err
	}
}

// refresh reads all objects again, with one list for each kind and namespace.
func (m *Migration) refresh(ctx context.Context, trees []*tree, moves []*move) (err error) {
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
	// Composites come first, so that our objects are read with all that a Synced composite has applied to them.
	for _, t := range trees {
		if err := t.refresh(current); err != nil {
			return err
		}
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
