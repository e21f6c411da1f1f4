package inputs

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/terrakind/terrakind/engine/internal/graph"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reference"
	"github.com/terrakind/terrakind/engine/kind"
)

// ConfigMap is the one kind, beside managed resources, that values read.
var ConfigMap = corev1.SchemeGroupVersion.WithKind("ConfigMap")

// locate returns the object that a source of a resource in a namespace names.
func locate(s kind.Source, namespace string) (schema.GroupVersionKind, types.NamespacedName, error) {
	key := types.NamespacedName{Namespace: cmp.Or(s.Namespace, namespace), Name: s.Name}
	version, err := schema.ParseGroupVersion(s.APIVersion)
	gvk := version.WithKind(s.Kind)
	switch {
	case gvk.Group == "" && s.Kind == "Secret":
		err = lifecycle.Errorf(lifecycle.Refused, "a value cannot read a Secret, since the status and plans would show it; a sensitive field takes one through its SecretRef")
	case err != nil || gvk.Version == "" || gvk.Kind == "" || (gvk.Group == "" && gvk != ConfigMap):
		err = lifecycle.Errorf(lifecycle.Refused, "apiVersion %q and kind %q are neither a ConfigMap (v1) nor a managed resource (group/version)", s.APIVersion, s.Kind)
	case validation.IsDNS1123Subdomain(key.Name) != nil || validation.IsDNS1123Label(key.Namespace) != nil:
		err = lifecycle.Errorf(lifecycle.Refused, "no object can have the name %q in the namespace %q", key.Name, key.Namespace)
	}
	return gvk, key, err
}

// sourceNodes are the objects that values read.
func sourceNodes(values []kind.Value, namespace string) (nodes []graph.Node) {
	for _, v := range values {
		for _, alias := range slices.Sorted(maps.Keys(v.From)) {
			if gvk, key, err := locate(v.From[alias], namespace); err == nil {
				nodes = append(nodes, graph.Node{Kind: gvk.GroupKind(), Key: key})
			}
		}
	}
	return nodes
}

// Source returns a resource of any provider, or a ConfigMap.
func (f Finder) Source(ctx context.Context, gvk schema.GroupVersionKind, key types.NamespacedName) (*reference.Candidate, error) {
	if resource := f.Kinds.Resource(gvk); resource != "" {
		return f.Get(ctx, resource, key)
	}
	found, err := f.Foreign(ctx, gvk, key)
	if found == nil || !reference.SharedWith(found, f.For.GetNamespace()) {
		return nil, err
	}
	return ForeignCandidate(found), nil
}

// Foreign reads an object that is not of the provider's own kinds, shared or not. It is nil if there is none.
func (f Finder) Foreign(ctx context.Context, gvk schema.GroupVersionKind, key types.NamespacedName) (*unstructured.Unstructured, error) {
	f.dependPastCaches(gvk, key)
	mapping, err := f.Live.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
	switch {
	case apimeta.IsNoMatchError(err):
		f.Follow(gvk)
		return nil, lifecycle.WaitingFor("the cluster to serve the kind %s of %s (check its spelling, and that its provider has activated it)", gvk.Kind, gvk.GroupVersion())
	case err != nil:
		return nil, err
	case mapping.Scope.Name() != apimeta.RESTScopeNameNamespace:
		return nil, lifecycle.Errorf(lifecycle.Refused, "a %s belongs to no namespace, and a value reads only what does", gvk.Kind)
	}
	found := &unstructured.Unstructured{}
	found.SetGroupVersionKind(gvk)
	switch err := f.Live.Get(ctx, key, found); {
	case kerrors.IsForbidden(err):
		return nil, lifecycle.Errorf(lifecycle.Denied, "the right to get, list and watch %s is missing; Crossplane gives it to providers of one family "+
			"that come from one registry and organization, and otherwise a ClusterRole must give it to the provider's service account", mapping.Resource.GroupResource())
	case kerrors.IsNotFound(err):
		found = nil
	case err != nil:
		return nil, err
	}
	f.Follow(gvk)
	return found, nil
}

// ForeignCandidate describes a ConfigMap, or another provider's resource.
func ForeignCandidate(o *unstructured.Unstructured) *reference.Candidate {
	c, fields, path := &reference.Candidate{Node: Node(o.GroupVersionKind(), o), Ready: true}, fieldpath.Pave(o.Object), "data"
	if o.GroupVersionKind() != ConfigMap {
		var status xpv2.ConditionedStatus
		var values []kind.Value
		// A resource need have neither.
		_, _ = fields.GetValueInto("status", &status), fields.GetValueInto("spec.values", &values)
		c.Ready, c.Sources, path = status.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue, sourceNodes(values, o.GetNamespace()), "status.atProvider"
	}
	c.Attributes = func() any {
		attributes, _ := fields.GetValue(path)
		return asObject(attributes)
	}
	return c
}
