package migrate

import (
	"context"
	"fmt"
	"slices"

	apimeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/terrakind/terrakind/internal/convert"
	"github.com/terrakind/terrakind/internal/kube"
)

// A definition is what a move needs of a CompositeResourceDefinition.
type definition struct {
	// claim has no Kind if the definition offers none.
	composite, claim kube.Kind
	enforced         string
}

// A forest has every composite of the cluster.
type forest struct {
	// kinds are those of the composites and their claims.
	kinds   []kube.Kind
	byUID   map[types.UID]*composite
	byClaim map[convert.Identity]*composite
}

var definitionKind = kube.Kind{GroupVersionKind: schema.GroupVersionKind{Group: convert.CompositionKind.Group, Version: "v1", Kind: "CompositeResourceDefinition"}}

func readDefinition(o *object) *definition {
	version := schema.GroupVersion{Group: text(o, "spec", "group")}
	for _, v := range objectsAt(o.Object, "spec", "versions") {
		if v.Object["referenceable"] == true {
			version.Version = text(v, "name")
		}
	}
	kind := func(names string, namespaced bool) kube.Kind {
		return kube.Kind{GroupVersionKind: version.WithKind(text(o, "spec", names, "kind")), Plural: text(o, "spec", names, "plural"), Namespaced: namespaced}
	}
	return &definition{
		composite: kind("names", text(o, "spec", "scope") == "Namespaced"), claim: kind("claimNames", true),
		enforced: text(o, "spec", "enforcedCompositionRef", "name"),
	}
}

func readForest(ctx context.Context, cluster *kube.Cluster) (*forest, error) {
	f := &forest{byUID: map[types.UID]*composite{}, byClaim: map[convert.Identity]*composite{}}
	definitions := definitionKind.List()
	if err := cluster.List(ctx, definitions); err != nil && !apimeta.IsNoMatchError(err) {
		return nil, fmt.Errorf("cannot tell which resources are composed: %w", err)
	}
	for i := range definitions.Items {
		d := readDefinition(&definitions.Items[i])
		list := d.composite.List()
		if err := cluster.List(ctx, list); apimeta.IsNoMatchError(err) {
			continue // Crossplane has not established it.
		} else if err != nil {
			return nil, fmt.Errorf("cannot tell which resources are composed: %w", err)
		}
		if f.kinds = append(f.kinds, d.composite); d.claim.Kind != "" && conditionOf(&definitions.Items[i], "Offered").Status == metav1.ConditionTrue {
			f.kinds = append(f.kinds, d.claim)
		}
		for n := range list.Items {
			c := &composite{object: &list.Items[n], definition: d}
			f.byUID[c.GetUID()] = c
			if claim, claimed := claimOf(c.object); claimed {
				claim.Version = d.claim.Version
				f.byClaim[claim] = c
			}
		}
	}
	return f, nil
}

// composer returns the composite that composed an object, or nil.
func (f *forest) composer(o *object) *composite {
	if owner := metav1.GetControllerOf(o); owner != nil {
		return f.byUID[owner.UID]
	}
	return nil
}

// lineage returns a composite and those above it, the root first.
func (f *forest) lineage(c *composite) []*composite {
	var all []*composite
	for ; c != nil && !slices.Contains(all, c); c = f.composer(c.object) {
		all = append(all, c)
	}
	slices.Reverse(all)
	return all
}

// rootOf takes a claim, a composite or a managed resource. It is nil for one that is in no tree.
func (f *forest) rootOf(o *object) *composite {
	for _, c := range []*composite{f.byClaim[identify(o)], f.byUID[o.GetUID()], f.composer(o)} {
		if c != nil {
			return f.lineage(c)[0]
		}
	}
	return nil
}

// addTrees adds a move for each old object below the roots. It goes by owners, since a composite that has switched no longer lists them.
func (m *Migration) addTrees(ctx context.Context, kinds []kube.Kind, f *forest, roots map[*composite]bool) error {
	trees := map[*composite]*tree{}
	for _, k := range kinds {
		list := k.List()
		if err := m.cluster.List(ctx, list); err != nil {
			return err
		}
		for i := range list.Items {
			lineage := f.lineage(f.composer(&list.Items[i]))
			if len(lineage) == 0 || !roots[lineage[0]] {
				continue
			}
			if trees[lineage[0]] == nil {
				trees[lineage[0]] = &tree{migration: m}
				m.trees = append(m.trees, trees[lineage[0]])
			}
			trees[lineage[0]].add(m.add(&list.Items[i]), lineage)
		}
	}
	return nil
}

func (t *tree) add(v *move, lineage []*composite) {
	var parent *composite
	for _, c := range lineage {
		if c.parent = parent; !slices.Contains(t.composites, c) {
			t.composites = append(t.composites, c)
		}
		parent = c
	}
	v.tree, t.members, parent.members = t, append(t.members, v), append(parent.members, v)
}
