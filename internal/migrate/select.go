package migrate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/kube"
)

// A Selection says which of the old provider's objects to move.
type Selection struct {
	// Names are as kubectl takes them: KIND or KIND/NAME, where KIND may be a plural and may have a group. None means all.
	Names  []string
	Labels labels.Selector
	// Namespace is where cluster-scoped objects go. It also limits the namespaced ones, unless AllNamespaces is set.
	Namespace     string
	AllNamespaces bool
}

// find returns the selected objects. A name that matches none is an error.
func (m *Migration) find(ctx context.Context) ([]*object, error) {
	kinds, err := m.cluster.ManagedKinds(m.converter.Takes)
	if err != nil {
		return nil, err
	}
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
			if len(names) == 0 || slices.ContainsFunc(names, matches) {
				found, unmatched = append(found, &list.Items[i]), slices.DeleteFunc(unmatched, matches)
			}
		}
	}
	if len(unmatched) > 0 {
		return nil, fmt.Errorf("no managed resource of an official provider matches %s; check the name, -n and -l", strings.Join(unmatched, ", "))
	}
	return found, nil
}

func namesKind(name string, k kube.Kind) bool {
	name, _, _ = strings.Cut(strings.ToLower(name), "/")
	kind, group, _ := strings.Cut(name, ".")
	return (kind == strings.ToLower(k.Kind) || kind == k.Plural) && (group == "" || strings.HasPrefix(k.Group+".", group+"."))
}
