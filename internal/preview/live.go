package preview

import (
	"context"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/kube"
)

// Live returns the cluster's managed resources in the wanted groups, but for those that
// are being deleted. With no namespace, it looks in all.
func Live(ctx context.Context, cluster *kube.Cluster, wanted func(group string) bool, namespace string, selector labels.Selector) ([]Document, error) {
	kinds, err := cluster.ManagedKinds(wanted)
	if err != nil {
		return nil, err
	}
	var documents []Document
	for _, k := range kinds {
		// Any group may be wanted, Kubernetes' own too.
		if !slices.Contains(k.Categories, "managed") {
			continue
		}
		list := k.List()
		if err := cluster.List(ctx, list, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: selector}); err != nil {
			return nil, fmt.Errorf("cannot list the resources to plan: %w", err)
		}
		for i := range list.Items {
			if o := &list.Items[i]; !meta.WasDeleted(o) {
				o.SetManagedFields(nil)
				documents = append(documents, Document{Object: o})
			}
		}
	}
	return documents, nil
}
