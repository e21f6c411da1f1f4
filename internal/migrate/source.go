package migrate

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// A release is the stored form of releasedAnnotation.
type release struct {
	Format int `json:"format"`
	// Namespace is where it goes.
	Namespace string `json:"namespace"`
	// Spec has the old object's managementPolicies and deletionPolicy, if it had them.
	Spec map[string]any `json:"spec"`
}

const releaseFormat = 1

func isReleased(old *object) bool { return old.GetAnnotations()[releasedAnnotation] != "" }

// releaseOf returns a release of format 0 if the annotation is missing or damaged.
func releaseOf(old *object) release {
	var stored release
	if json.Unmarshal([]byte(old.GetAnnotations()[releasedAnnotation]), &stored) != nil {
		return release{}
	}
	return stored
}

// orphaning has the policies that make the old object harmless even if someone takes its pause away.
var orphaning = map[string]any{"managementPolicies": []any{"Observe"}, "deletionPolicy": "Orphan"}

// trackers are the labels and annotations by which GitOps tools know the objects
// that they applied. With one, ours would be pruned before its manifest is in Git.
var trackers = []string{
	"app.kubernetes.io/instance", "argocd.argoproj.io/instance", "argocd.argoproj.io/tracking-id", "argocd.argoproj.io/installation-id",
	"applyset.kubernetes.io/part-of", "config.k8s.io/owning-inventory", "kapp.k14s.io/app", "kapp.k14s.io/association", "kapp.k14s.io/identity",
	"kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/namespace", "helm.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/namespace",
}

// asWritten returns an old object as its author wrote it, without what its provider and this command added.
func asWritten(old *object) (*object, error) {
	written := old.DeepCopy()
	written.SetOwnerReferences(nil)
	written.SetDeletionTimestamp(nil)
	written.SetDeletionGracePeriodSeconds(nil)
	for _, key := range append([]string{releasedAnnotation, movedToAnnotation, meta.AnnotationKeyReconciliationPaused}, trackers...) {
		unstructured.RemoveNestedField(written.Object, "metadata", "annotations", key)
		unstructured.RemoveNestedField(written.Object, "metadata", "labels", key)
	}
	spec, _ := written.Object["spec"].(map[string]any)
	if before := releaseOf(old); isReleased(old) && spec != nil {
		if before.Format != releaseFormat {
			return nil, fmt.Errorf("its annotation %s is not in format %d; use the release of terrakind that began the move", releasedAnnotation, releaseFormat)
		}
		maps.DeleteFunc(spec, func(key string, _ any) bool { return orphaning[key] != nil })
		maps.Copy(spec, before.Spec)
	}
	arguments, _ := spec["forProvider"].(map[string]any)
	provider, others := owners(old)
	dropLateInitialized(arguments, provider, others)
	if tags, _ := arguments["tags"].(map[string]any); len(tags) > 0 {
		// These describe the old object. Our providers leave them in the cloud as they are.
		for _, key := range []string{"crossplane-kind", "crossplane-name", "crossplane-providerconfig"} {
			delete(tags, key)
		}
		if len(tags) == 0 {
			delete(arguments, "tags")
		}
	}
	return written, nil
}

// A fieldSet is a part of metadata.managedFields. Its keys are "f:" and a field's name.
type fieldSet map[string]fieldSet

// fieldsOf returns no fields for an entry that it cannot read.
func fieldsOf(entry metav1.ManagedFieldsEntry) fieldSet {
	var fields fieldSet
	if entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.Raw, &fields) != nil {
		return nil
	}
	return fields
}

// owners returns the fields of forProvider that the old provider wrote, and
// those that others did. The provider is the manager that also writes the status.
func owners(old *object) (provider, others []fieldSet) {
	writesStatus := map[string]bool{}
	for _, entry := range old.GetManagedFields() {
		writesStatus[entry.Manager] = writesStatus[entry.Manager] || entry.Subresource == "status"
	}
	for _, entry := range old.GetManagedFields() {
		arguments := fieldsOf(entry)["f:spec"]["f:forProvider"]
		if _, created := arguments["."]; writesStatus[entry.Manager] && !created && entry.Operation == "Update" {
			provider = append(provider, arguments)
		} else {
			others = append(others, arguments)
		}
	}
	return provider, others
}

// dropLateInitialized removes the values that the old provider copied from the
// cloud, which ours would enforce for ever. Lists stay: whoever changes one item owns them whole.
func dropLateInitialized(block map[string]any, provider, others []fieldSet) {
	below := func(sets []fieldSet, key string) (found []fieldSet) {
		for _, set := range sets {
			if fields, ok := set["f:"+key]; ok {
				found = append(found, fields)
			}
		}
		return found
	}
	for key, value := range block {
		// A provider may also have written what it resolved, without which an argument could be lost.
		isReference := func(suffix string) bool { return strings.HasSuffix(key, suffix) || block[key+suffix] != nil }
		if len(below(provider, key)) == 0 || slices.ContainsFunc([]string{"Ref", "Refs", "Selector"}, isReference) {
			continue
		}
		switch value := value.(type) {
		case []any:
		case map[string]any:
			if dropLateInitialized(value, below(provider, key), below(others, key)); len(value) == 0 && len(below(others, key)) == 0 {
				delete(block, key)
			}
		default:
			if len(below(others, key)) == 0 {
				delete(block, key)
			}
		}
	}
}
