package migrate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/convert"
)

// A move takes one cloud resource from its old object to ours.
type move struct {
	migration *Migration
	// Live has our object as it is in the end.
	convert.Live
	externalName string
	config       *configMove
	// tree is nil unless a composite composed it.
	tree *tree
	// depth is 1 more than that of any move to which it refers.
	depth int

	// found is the old object as it was converted. old and ours are the two as they are now, or nil.
	found, old, ours *object
	// began is set once this run has looked at the move.
	began bool

	done         bool
	waiting, err error
}

// The values of stageAnnotation.
const (
	// observing is while the old provider is in charge, and ours only reads.
	observing = "observing"
	// checking is while ours has its policies, but any change would wait for approval.
	checking = "checking"
)

const approvalAnnotation = "terrakind.io/approval"

var observeOnly = []string{"Observe"}

func (v *move) String() string { return describe(v.found) }
func (v *move) ended() bool    { return v.done || v.err != nil }

func (v *move) stage() string { return v.ours.GetAnnotations()[stageAnnotation] }

func (v *move) isOurs() bool {
	return v.ours.GetAnnotations()[movedFromAnnotation] == string(v.found.GetUID())
}

// A waitError says what a move waits for.
type waitError string

func (e waitError) Error() string { return "waiting for " + string(e) }

func waitFor(format string, args ...any) error { return waitError(fmt.Sprintf(format, args...)) }

// step does the next thing that the two objects call for. The old provider
// stops before ours may write, and ours writes nothing until the move has ended.
func (v *move) step(ctx context.Context) error {
	resumed := !v.began
	v.began = true
	switch {
	case v.old == nil || v.old.GetUID() != v.found.GetUID():
		return errors.New("the old object was deleted meanwhile")
	case v.ours == nil:
		return v.observe(ctx)
	case !v.isOurs():
		return fmt.Errorf("%s was made by someone else meanwhile", describe(v.ours))
	case meta.WasDeleted(v.ours):
		return waitFor("%s to be gone", describe(v.ours))
	case isReleased(v.old) && !meta.IsPaused(v.old):
		return v.pause(ctx)
	}
	switch v.stage() {
	case observing:
		if policies, _, _ := unstructured.NestedStringSlice(v.ours.Object, "spec", "managementPolicies"); !slices.Equal(policies, observeOnly) {
			return fmt.Errorf("someone has let %s write too early; give it managementPolicies: [Observe] again", describe(v.ours))
		}
		if resumed && !isReleased(v.old) && v.isStale() {
			return v.migration.cluster.Delete(ctx, v.ours, client.Preconditions{ResourceVersion: new(v.ours.GetResourceVersion())})
		}
		return v.release(ctx)
	case checking:
		// A composed resource is judged as its new Composition has it.
		if err := cmp.Or(v.await(mayTakeCharge), v.checkUnchanged()); err != nil {
			return err
		}
		return v.takeCharge(ctx)
	default:
		return v.finish(ctx)
	}
}

// isStale reports whether what an earlier run made is of an earlier spec, or shows a fault that may have been mended.
func (v *move) isStale() bool {
	synced := conditionOf(v.ours, "Synced")
	return v.ours.GetAnnotations()[generationAnnotation] != strconv.FormatInt(v.found.GetGeneration(), 10) ||
		text(v.ours, "status", "plan", "action") != "" || synced.Status == metav1.ConditionFalse && synced.Reason != "Waiting"
}

// observe makes our object, with no right to write.
func (v *move) observe(ctx context.Context) error {
	observer := v.Object.DeepCopy()
	meta.AddAnnotations(observer, map[string]string{stageAnnotation: observing, generationAnnotation: strconv.FormatInt(v.found.GetGeneration(), 10)})
	err := errors.Join(unstructured.SetNestedStringSlice(observer.Object, observeOnly, "spec", "managementPolicies"), v.carryInputs(ctx))
	if err != nil {
		return err
	}
	unstructured.RemoveNestedField(observer.Object, "spec", "writeConnectionSecretToRef")
	return v.migration.cluster.Create(ctx, observer)
}

// release stops the old provider once ours agrees with the cloud, and then gives ours its policies and its Secret.
func (v *move) release(ctx context.Context) error {
	if !isReleased(v.old) {
		if err := v.checkUnchanged(); err != nil {
			return err
		}
		if v.old.GetGeneration() != v.found.GetGeneration() || meta.WasDeleted(v.old) {
			return errors.New("the old object changed meanwhile; run the command again")
		}
		if conditionOf(v.old, "AsyncOperation").Reason == "Ongoing" {
			return waitFor("the old provider to end an operation")
		}
		if err := v.await(mayRelease); err != nil {
			return err
		}
		return v.pause(ctx)
	}
	if conditionOf(v.old, "Synced").Reason != string(xpv2.ReasonReconcilePaused) && !v.migration.OldProviderStopped {
		return waitFor("the old provider to confirm the pause; if it is not running, give --old-provider-stopped")
	}
	if err := v.carryConnection(ctx); err != nil {
		return err
	}
	next := v.ours.DeepCopy()
	for _, field := range []string{"managementPolicies", "writeConnectionSecretToRef"} {
		unstructured.RemoveNestedField(next.Object, "spec", field)
		if value, given, _ := unstructured.NestedFieldNoCopy(v.Object.Object, "spec", field); given {
			_ = unstructured.SetNestedField(next.Object, value, "spec", field) // The API server checked that spec is an object.
		}
	}
	if name := v.interimSecret(); name != "" {
		_ = unstructured.SetNestedField(next.Object, name, "spec", "writeConnectionSecretToRef", "name")
	}
	meta.AddAnnotations(next, map[string]string{stageAnnotation: checking, approvalAnnotation: "all"})
	return v.migration.cluster.Update(ctx, next)
}

// pause also makes the old object orphaning, and keeps its policies for later runs.
func (v *move) pause(ctx context.Context) error {
	next := v.old.DeepCopy()
	before := release{Format: releaseFormat, Namespace: v.Object.GetNamespace(), Spec: map[string]any{}}
	spec, _ := next.Object["spec"].(map[string]any)
	for field, harmless := range orphaning {
		// A kind that has one of the fields gives it a default, so this sets just those that it has.
		if value, has := spec[field]; has {
			before.Spec[field], spec[field] = value, harmless
		}
	}
	stored, err := json.Marshal(before)
	if err != nil {
		return err
	}
	if !isReleased(next) {
		meta.AddAnnotations(next, map[string]string{releasedAnnotation: string(stored)})
	}
	meta.AddAnnotations(next, map[string]string{meta.AnnotationKeyReconciliationPaused: "true"})
	return v.migration.cluster.Update(ctx, next)
}

// takeCharge lets ours write.
func (v *move) takeCharge(ctx context.Context) error {
	next := v.ours.DeepCopy()
	meta.RemoveAnnotations(next, stageAnnotation, generationAnnotation, approvalAnnotation)
	if mode, asked := v.Object.GetAnnotations()[approvalAnnotation]; asked {
		meta.AddAnnotations(next, map[string]string{approvalAnnotation: mode})
	}
	if v.interimSecret() != "" {
		unstructured.RemoveNestedField(next.Object, "spec", "writeConnectionSecretToRef")
	}
	// A field that this command still owned would survive its removal from the manifest in Git.
	next.SetManagedFields(slices.DeleteFunc(next.GetManagedFields(), func(e metav1.ManagedFieldsEntry) bool { return e.Manager == fieldManager }))
	return v.migration.cluster.Update(ctx, next)
}

// finish makes the old object safe to delete. While it is paused, its provider would never remove the finalizer.
func (v *move) finish(ctx context.Context) error {
	if !isReleased(v.old) {
		return fmt.Errorf("%s has lost its annotation %s while the old provider is in charge; give it managementPolicies: [Observe], delete it, and run the command again", describe(v.ours), stageAnnotation)
	}
	if conditionOf(v.ours, "Synced").ObservedGeneration != v.ours.GetGeneration() {
		return waitFor("our provider to take charge of %s; check that it runs", describe(v.ours))
	}
	if err := v.await(mayFinish); err != nil {
		return err
	}
	if err := errors.Join(v.deleteInterimSecret(ctx), v.disown(ctx)); err != nil {
		return err
	}
	next := v.old.DeepCopy()
	meta.AddAnnotations(next, map[string]string{movedToAnnotation: v.Object.GetNamespace()})
	meta.RemoveFinalizer(next, managed.FinalizerName)
	err := v.migration.cluster.Update(ctx, next)
	v.done = err == nil
	return err
}

// checkUnchanged returns nil once ours has found the same cloud resource, and would change nothing in it.
func (v *move) checkUnchanged() error {
	synced, ready := conditionOf(v.ours, "Synced"), conditionOf(v.ours, "Ready")
	if synced.ObservedGeneration != v.ours.GetGeneration() {
		return waitFor("our provider to look at %s; check that it runs", describe(v.ours))
	}
	if name := meta.GetExternalName(v.ours); v.tree != nil && v.stage() == checking && name != v.externalName && setByComposition(v.ours, "metadata", "annotations", meta.AnnotationKeyExternalName) {
		return fmt.Errorf("the new Composition changes its external name from %q to %q", v.externalName, name)
	}
	if fields, planned, _ := unstructured.NestedMap(v.ours.Object, "status", "plan"); planned {
		var plan kind.Plan
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &plan); err != nil {
			return err
		}
		changes := []string{"ours would " + strings.ToLower(plan.Action) + " it"}
		for _, c := range plan.Changes {
			changes = append(changes, fmt.Sprintf("%s: %s -> %s", c.Path, c.Current, c.Wanted))
		}
		return errors.New(strings.Join(changes, "; "))
	}
	for _, c := range []metav1.Condition{synced, ready} {
		if c.Status != metav1.ConditionTrue {
			return waitFor("%s to be Synced and Ready (%s: %s)", describe(v.ours), c.Reason, c.Message)
		}
	}
	return v.checkSameResource()
}

// checkSameResource finds out a ProviderConfig that leads to another account, where the same name is taken too.
func (v *move) checkSameResource() error {
	for _, attribute := range []string{"arn", "id"} {
		old, ours := text(v.old, "status", "atProvider", attribute), text(v.ours, "status", "atProvider", attribute)
		// Some IDs that are not paths hold the time of their create, which an import cannot know.
		if old != "" && ours != "" && !strings.EqualFold(old, ours) && (attribute == "arn" || strings.HasPrefix(old, "/")) {
			return fmt.Errorf("ours found %s, and not %s; check our ProviderConfig", ours, old)
		}
	}
	return nil
}

// standing says who is in charge of a resource whose move has failed.
func (v *move) standing() string {
	if v.tree != nil && slices.ContainsFunc(v.tree.owners(), isHeld) && v.old != nil && isReleased(v.old) {
		return fmt.Sprintf("%s and the old object are paused. Mend the cause, and run the command again.", v.tree)
	}
	if v.old != nil && isReleased(v.old) {
		return "The old object is paused, and nothing changes the resource. Mend the cause, and run the command again."
	}
	return "The old provider is still in charge. Make its spec and the cloud agree, or mend the cause, and run the command again."
}
