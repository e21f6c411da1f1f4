package migrate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xcrd"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/kube"
)

// A Selection says which of the old provider's objects to move. A claim, a composite or a composed resource selects its whole tree.
type Selection struct {
	// Names are as kubectl takes them: KIND or KIND/NAME, where KIND may be a plural and may have a group. None means all.
	Names  []string
	Labels labels.Selector
	// Namespace is where cluster-scoped objects go. It also limits the namespaced ones and those of claims, unless AllNamespaces is set.
	Namespace     string
	AllNamespaces bool
}

// find makes a move of each selected object. A name that matches none is an error.
func (m *Migration) find(ctx context.Context) error {
	kinds, err := m.cluster.ManagedKinds(m.converter.Takes)
	if err != nil {
		return err
	}
	all, err := readForest(ctx, m.cluster)
	if err != nil {
		return err
	}
	selected, err := m.selected(ctx, slices.Concat(kinds, all.kinds))
	if err != nil {
		return err
	}
	roots := map[*composite]bool{}
	for _, o := range selected {
		if root := all.rootOf(o); root != nil {
			roots[root] = true
		} else if m.converter.Takes(o.GroupVersionKind().Group) {
			m.add(o)
		}
	}
	if len(roots) == 0 {
		return nil
	}
	return m.addTrees(ctx, kinds, all, roots)
}

func (m *Migration) add(old *object) *move {
	v := &move{migration: m, found: old, old: old}
	m.moves = append(m.moves, v)
	return v
}

func (m *Migration) selected(ctx context.Context, kinds []kube.Kind) ([]*object, error) {
	var found []*object
	unmatched := slices.Clone(m.Names)
	for _, k := range kinds {
		names := slices.DeleteFunc(slices.Clone(m.Names), func(name string) bool { return !namesKind(name, k) })
		if len(names) == 0 && len(m.Names) > 0 {
			continue
		}
		list, options := k.List(), &client.ListOptions{LabelSelector: m.Labels}
		if k.Namespaced && !m.AllNamespaces {
			options.Namespace = m.Namespace
		}
		if err := m.cluster.List(ctx, list, options); err != nil {
			return nil, err
		}
		for i, o := range list.Items {
			matches := func(name string) bool {
				_, wanted, _ := strings.Cut(name, "/")
				return slices.Contains(names, name) && (wanted == "" || wanted == o.GetName())
			}
			if m.inNamespace(&o) && (len(names) == 0 || slices.ContainsFunc(names, matches)) {
				found, unmatched = append(found, &list.Items[i]), slices.DeleteFunc(unmatched, matches)
			}
		}
	}
	if len(unmatched) > 0 {
		return nil, fmt.Errorf("no claim, composite or managed resource of an official provider matches %s; check the name, -n and -l", strings.Join(unmatched, ", "))
	}
	return found, nil
}

// inNamespace is false for a cluster-scoped object that a claim of another namespace has made.
func (s Selection) inNamespace(o *object) bool {
	claimed := o.GetLabels()[xcrd.LabelKeyClaimNamespace]
	return s.AllNamespaces || o.GetNamespace() != "" || claimed == "" || claimed == s.Namespace
}

func namesKind(name string, k kube.Kind) bool {
	name, _, _ = strings.Cut(strings.ToLower(name), "/")
	kind, group, _ := strings.Cut(name, ".")
	return (kind == strings.ToLower(k.Kind) || kind == k.Plural) && (group == "" || strings.HasPrefix(k.Group+".", group+"."))
}
