package migrate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/internal/convert"
	"github.com/terrakind/terrakind/internal/kube"
)

// A configMove gives the moved resources the ProviderConfig that they name. The old one stays as it is.
type configMove struct {
	ours *object
	// change says in words what apply does. It is empty if ours is there already and will do.
	change string
	err    error
}

var allowedNamespaces = []string{"spec", "allowedNamespaces", "names"}

func compareConfigs(a, b *configMove) int {
	if a.ours == nil || b.ours == nil {
		return strings.Compare(a.change, b.change)
	}
	return strings.Compare(describe(a.ours), describe(b.ours))
}

func (m *Migration) config(ctx context.Context, v *move) *configMove {
	kind := cmp.Or(text(v.Object, "spec", "providerConfigRef", "kind"), "ClusterProviderConfig")
	oldKind, ourKind := m.converter.ConfigKinds(v.old.GroupVersionKind(), kind)
	id := convert.Identity{
		GroupVersionKind: ourKind.WithVersion(v.Object.GroupVersionKind().Version),
		Name:             cmp.Or(text(v.Object, "spec", "providerConfigRef", "name"), "default"),
	}
	if kind == "ProviderConfig" {
		id.Namespace = v.Object.GetNamespace()
	}
	c := m.configs[id]
	if c == nil {
		c = &configMove{}
		m.configs[id] = c
		if c.ours, c.err = fetch(ctx, m.cluster, id); c.ours == nil && c.err == nil {
			c.ours, c.err = m.convertConfig(ctx, oldKind, id)
			c.change = "It is made from the old provider's."
		}
	}
	// The old one served only those who may make the old kinds, so one that this command makes is not open to all.
	if c.err != nil || id.Namespace != "" || c.ours.GetAnnotations()[movedFromAnnotation] == "" {
		return c
	}
	names, limited, _ := unstructured.NestedStringSlice(c.ours.Object, allowedNamespaces...)
	if namespace := v.Object.GetNamespace(); !slices.Contains(names, namespace) && (limited || c.ours.GetUID() == "") {
		c.err = unstructured.SetNestedStringSlice(c.ours.Object, append(names, namespace), allowedNamespaces...)
		c.change = strings.TrimSpace(c.change + " The namespace " + namespace + " may use it.")
	}
	return c
}

func (m *Migration) convertConfig(ctx context.Context, oldKind schema.GroupKind, id convert.Identity) (*object, error) {
	var old *object
	served, err := m.cluster.RESTMapper().RESTMapping(oldKind)
	if err == nil {
		old, err = fetch(ctx, m.cluster, convert.Identity{GroupVersionKind: served.GroupVersionKind, Namespace: id.Namespace, Name: id.Name})
	}
	if err != nil && !apimeta.IsNoMatchError(err) {
		return nil, err
	}
	if old == nil {
		return nil, fmt.Errorf("there is no %s called %s; create it", id.GroupKind(), id.Name)
	}
	written, err := asWritten(old)
	if err != nil {
		return nil, err
	}
	converted, err := m.converter.Objects(ctx, []*object{written})
	if err != nil {
		return nil, err
	}
	if err := converted[0].Err; err != nil {
		return nil, fmt.Errorf("its ProviderConfig does not convert (%w); create a %s called %s", err, id.GroupKind(), id.Name)
	}
	meta.AddAnnotations(converted[0].Object, map[string]string{movedFromAnnotation: string(old.GetUID())})
	return converted[0].Object, nil
}

func (c *configMove) apply(ctx context.Context, cluster *kube.Cluster) (err error) {
	switch {
	case c.change == "":
	case c.ours.GetUID() == "":
		err = cluster.Create(ctx, c.ours)
	default:
		err = cluster.Update(ctx, c.ours)
	}
	if c.change = ""; err != nil {
		return fmt.Errorf("cannot write %s, so nothing has moved: %w", describe(c.ours), err)
	}
	return nil
}
