package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/convert"
)

// check gives an error to each move that cannot be made.
func (m *Migration) check(ctx context.Context) error {
	written := make([]*object, len(m.moves))
	for i, v := range m.moves {
		// Whether a composed resource has moved depends on its composite too.
		v.done = hasMoved(v.old) && v.tree == nil
		if written[i], v.err = asWritten(v.old); v.err != nil {
			written[i] = v.old
		}
	}
	converted, err := m.converter.Objects(ctx, written)
	if err != nil {
		return err
	}
	byNew, copies := map[convert.Identity]*move{}, secretCopies{}
	for i, v := range m.moves {
		v.Live = converted[i]
		if v.done {
			continue
		}
		if v.err = cmp.Or(v.err, v.checkOld(), v.Err); v.err != nil {
			continue
		}
		if other := byNew[identify(v.Object)]; other != nil {
			v.err = fmt.Errorf("%s would get the same name; move it to another namespace with -n", other)
			continue
		}
		byNew[identify(v.Object)] = v
		v.name()
		if v.tree != nil {
			// Selectors with matchControllerRef need the owner from the start.
			v.Object.SetOwnerReferences([]metav1.OwnerReference{*metav1.GetControllerOf(v.old)})
		}
		if v.err = v.checkOurs(ctx); v.err == nil {
			v.config = m.config(ctx, v)
			v.err = cmp.Or(v.config.err, v.checkSecrets(ctx, copies))
		}
	}
	for _, t := range m.trees {
		t.prepare(ctx)
	}
	// A failure passes to the rest of a tree, and from there to what refers to that.
	for before, failed := -1, 0; before < failed; _, _, failed = m.Count() {
		before = failed
		for _, v := range m.moves {
			v.depth = 0
		}
		for _, v := range m.moves {
			v.checkTargets(ctx, byNew)
		}
		for _, t := range m.trees {
			t.spreadFailure()
		}
	}
	// A selector whose earlier choice is not there yet would make another.
	slices.SortStableFunc(m.moves, func(a, b *move) int { return a.depth - b.depth })
	return ctx.Err()
}

func (v *move) checkOld() error {
	old := v.old
	if owner := metav1.GetControllerOf(old); owner != nil && v.tree == nil {
		return fmt.Errorf("%s %s controls it and would make it again, and is no composite of this cluster; stop that, and remove the owner reference", owner.Kind, owner.Name)
	}
	if isReleased(old) {
		return nil
	}
	switch synced, ready := conditionOf(old, "Synced"), conditionOf(old, "Ready"); {
	case meta.WasDeleted(old):
		return errors.New("it is being deleted")
	case meta.IsPaused(old):
		return fmt.Errorf("someone has paused it; remove the annotation %s when it may change", meta.AnnotationKeyReconciliationPaused)
	case meta.GetExternalName(old) == "", ready.Status == metav1.ConditionFalse:
		return errors.New("it is not Ready; wait for that, or mend it with the old provider")
	case synced.Status == metav1.ConditionFalse:
		return fmt.Errorf("it is not Synced (%s); mend it with the old provider", synced.Reason)
	}
	return nil
}

// name gives ours its external name. The two providers' differ for many kinds, but Terraform's name and ID do not.
func (v *move) name() {
	old, id := meta.GetExternalName(v.old), text(v.old, "status", "atProvider", "id")
	name := ""
	if f := v.Kind.APIType().Field(v.Kind.NameArgument); f != nil {
		name = cmp.Or(text(v.old, "status", "atProvider", f.API), text(v.old, "spec", "forProvider", f.API))
		// Where upjet let the cloud make a name up, ours would ask for metadata.name.
		if name != "" && !v.Naming.Chosen && text(v.Object, "spec", "forProvider", f.API) == "" && !v.hasNameAlternative() {
			_ = unstructured.SetNestedField(v.Object.Object, name, "spec", "forProvider", f.API) // Conversion made forProvider.
		}
	}
	switch {
	case v.Naming.Chosen && v.Kind.NameArgument != "":
		v.externalName = cmp.Or(name, old)
	case v.Naming.GetImportIDFn != nil:
		v.externalName = old
	default:
		v.externalName = cmp.Or(id, old)
	}
	meta.SetExternalName(v.Object, v.externalName)
	meta.AddAnnotations(v.Object, map[string]string{movedFromAnnotation: string(v.old.GetUID())})
}

func (v *move) hasNameAlternative() bool {
	return slices.ContainsFunc(v.Kind.NameAlternatives, func(name string) bool {
		f := v.Kind.APIType().Field(name)
		return f != nil && text(v.Object, "spec", "forProvider", f.API) != ""
	})
}

// checkOurs asks the API server whether it would take the new object as it is in the end.
func (v *move) checkOurs(ctx context.Context) (err error) {
	cluster := v.migration.cluster
	v.ours, err = fetch(ctx, cluster, identify(v.Object))
	switch begun := releaseOf(v.old).Namespace; {
	case apimeta.IsNoMatchError(err):
		return fmt.Errorf("the cluster does not serve %s; install the provider, and activate the kind", v.Object.GroupVersionKind().GroupKind())
	case err != nil:
		return err
	case begun != "" && begun != v.Object.GetNamespace():
		return fmt.Errorf("it is on its way to the namespace %s; give -n %[1]s", begun)
	case v.ours == nil && hasMoved(v.old):
		return fmt.Errorf("it has moved, and %s is gone since; delete the old object", describe(v.Object))
	case v.ours == nil:
		if err := cluster.Create(ctx, v.Object.DeepCopy(), client.DryRunAll); err != nil {
			return fmt.Errorf("the cluster would refuse the new object: %w", err)
		}
	case !v.isOurs():
		return fmt.Errorf("%s exists already; remove that, or use another namespace", describe(v.ours))
	}
	return nil
}

// checkTargets refuses a move whose references would wait for ever, and finds its depth among the moves.
func (v *move) checkTargets(ctx context.Context, byNew map[convert.Identity]*move) {
	if v.ended() || v.depth > 0 {
		return
	}
	v.depth = 1
	for _, id := range v.Targets {
		if target := byNew[id]; target != nil {
			if target.checkTargets(ctx, byNew); target.err == nil {
				v.depth = max(v.depth, target.depth+1)
				continue
			}
		}
		if existing, err := fetch(ctx, v.migration.cluster, id); err != nil && !apimeta.IsNoMatchError(err) {
			v.err = err
		} else if existing == nil {
			v.err = fmt.Errorf("it refers to the %s %s, which is not moving; move that too, or give the value in place of the reference", id.Kind, id.Name)
		}
	}
}
