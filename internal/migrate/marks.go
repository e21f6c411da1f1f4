// Package migrate moves live managed resources from an upjet provider to
// Terrakind, and keeps a GitOps sync from destroying one that has not moved.
//
// All of a move's progress is in annotations on the two objects. move.go finds
// the next step from those alone, so a run that was killed can be repeated.
package migrate

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

type object = unstructured.Unstructured

const (
	// On the old object, releasedAnnotation has the policies from before it was
	// paused, and movedToAnnotation the namespace of ours once that is in charge.
	releasedAnnotation = "terrakind.io/released"
	movedToAnnotation  = "terrakind.io/moved-to"
	// On ours, movedFromAnnotation has the old object's UID, and stageAnnotation is set until the move ends.
	movedFromAnnotation = "terrakind.io/moved-from"
	stageAnnotation     = "terrakind.io/moving"
	// generationAnnotation has, as long, the generation of the old object that ours was made from.
	generationAnnotation = "terrakind.io/moving-generation"
)

// hasMoved reports whether deleting an old object leaves its cloud resource alone, and with ours.
func hasMoved(old *object) bool {
	return old.GetAnnotations()[movedToAnnotation] != "" && meta.IsPaused(old)
}

func text(o *object, path ...string) string {
	value, _, _ := unstructured.NestedString(o.Object, path...) // A value of another type counts as none.
	return value
}

// conditionOf returns a condition with no status if the object has none of that type.
func conditionOf(o *object, conditionType string) metav1.Condition {
	conditions, _, _ := unstructured.NestedSlice(o.Object, "status", "conditions")
	for _, item := range conditions {
		var c metav1.Condition
		if fields, ok := item.(map[string]any); ok && runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &c) == nil && c.Type == conditionType {
			return c
		}
	}
	return metav1.Condition{}
}
