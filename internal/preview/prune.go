package preview

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/kube"
)

// Prune returns what would become of the live managed resources that match the
// selector and are not among the documents. As kubectl does, it looks in the
// namespaces of the request and in those of its documents.
func Prune(ctx context.Context, cluster *kube.Cluster, groups Groups, request Request, selector labels.Selector) ([]Result, error) {
	kinds, err := cluster.ManagedKinds(groups.Has)
	if err != nil {
		return nil, err
	}
	namespaces, kept := sets.New(request.Namespaces...), sets.New[Subject]()
	for _, d := range request.Documents {
		namespaces.Insert(d.Object.GetNamespace())
		kept.Insert(Document{Object: d.Object}.Subject())
	}
	var results []Result
	for _, namespace := range sets.List(namespaces) {
		for _, k := range kinds {
			list := k.List()
			if err := cluster.List(ctx, list, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: selector}); err != nil {
				return nil, fmt.Errorf("cannot look for resources to prune: %w", err)
			}
			for _, o := range list.Items {
				// A composed resource has its composite's labels, but no file ever held it.
				if !kept.Has(Document{Object: &o}.Subject()) && metav1.GetControllerOf(&o) == nil && !meta.WasDeleted(&o) {
					results = append(results, pruned(&o))
				}
			}
		}
	}
	return results, nil
}

func pruned(o *unstructured.Unstructured) Result {
	result := Result{Subject: Document{Object: o}.Subject()}
	policies, given, _ := unstructured.NestedStringSlice(o.Object, "spec", "managementPolicies")
	deletion, _, _ := unstructured.NestedString(o.Object, "spec", "deletionPolicy")
	switch {
	case strings.HasSuffix(o.GetKind(), "Lookup"), o.GetKind() == "ClusterAuth":
		result.Action, result.Message = Orphan, "It only reads from the cloud."
	case deletion == "Orphan", given && !slices.Contains(policies, "*") && !slices.Contains(policies, "Delete"):
		result.Action, result.Message = Orphan, "The object would go, and the cloud resource would stay."
	default:
		result.Action, result.Message = Delete, "The cloud resource would be deleted with the object."
	}
	if meta.IsPaused(o) || given && len(policies) == 0 {
		result.Message += " It is paused, so that would wait."
	}
	return result
}
