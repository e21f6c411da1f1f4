package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A tree is a composite, its claim, and the composites below it. Their resources move together.
//
// A member takes the same steps as any move, but begins each stage only when
// the tree permits. The old objects stay, paused and owned by their composite.
// So if a sync brings the old Composition back, Crossplane finds them, and makes nothing anew.
type tree struct {
	migration *Migration
	// claim is nil if there is none. composites starts with the root.
	claim      *object
	composites []*composite
	members    []*move
	permits    permission
	waiting    error
	// asked is when the tree last took a step, or asked Crossplane for a reconcile.
	asked time.Time
}

type permission int

const (
	mayObserve permission = iota
	// mayRelease comes when all members agree with the cloud, and Crossplane has confirmed the pause.
	mayRelease
	// mayTakeCharge comes when Crossplane has applied the new Composition to our objects.
	mayTakeCharge
	// mayFinish comes when the claim runs again.
	mayFinish
)

// pausedStage is the value of stageAnnotation on a claim or a composite that this command has paused.
const pausedStage = "paused"

func isHeld(o *object) bool { return o.GetAnnotations()[stageAnnotation] == pausedStage }

func (t *tree) String() string { return describe(t.owners()[0]) }

// owners returns the claim and the composites, each before those that it writes to.
func (t *tree) owners() []*object {
	var all []*object
	if t.claim != nil {
		all = append(all, t.claim)
	}
	for _, c := range t.composites {
		all = append(all, c.object)
	}
	return all
}

func (t *tree) isSwitched() bool {
	return !slices.ContainsFunc(t.composites, func(c *composite) bool { return !c.isSwitched() })
}

// prepare ends the moves of a tree that cannot move, or that has.
func (t *tree) prepare(ctx context.Context) {
	if t.spreadFailure() {
		return
	}
	if err := t.check(ctx); err != nil {
		t.fail(err)
		return
	}
	if t.isSwitched() && !slices.ContainsFunc(t.owners(), isHeld) && !slices.ContainsFunc(t.members, func(v *move) bool { return !hasMoved(v.old) }) {
		for _, v := range t.members {
			v.done = true
		}
	}
}

func (t *tree) ended() bool {
	return !slices.ContainsFunc(t.members, func(v *move) bool { return !v.ended() })
}

// describe says what becomes of the claim and the composites.
func (t *tree) describe(out io.Writer) {
	fmt.Fprintf(out, "> %s\n    It is paused while its resources move, all or none.\n", t)
	for _, c := range t.composites {
		if old := compositionOf(c.object); old != c.target.GetName() {
			fmt.Fprintf(out, "    %s switches to the Composition %s. If a manifest names %s for it, change that too.\n", describe(c.object), c.target.GetName(), old)
		}
	}
	fmt.Fprintln(out)
}

// createCompositions makes those that the cluster lacks.
func (t *tree) createCompositions(ctx context.Context) error {
	for _, c := range t.composites {
		if c.target.GetUID() != "" {
			continue
		}
		if err := t.migration.cluster.Create(ctx, c.target); err != nil {
			return fmt.Errorf("cannot write %s, so nothing has moved: %w", describe(c.target), err)
		}
	}
	return nil
}

// check finds what would keep the tree from moving, with no write.
func (t *tree) check(ctx context.Context) (err error) {
	if id, claimed := claimOf(t.composites[0].object); claimed {
		if t.claim, err = fetch(ctx, t.migration.cluster, id); err != nil {
			return err
		}
	}
	for _, o := range t.owners() {
		if meta.WasDeleted(o) {
			return fmt.Errorf("%s is being deleted", describe(o))
		}
		if meta.IsPaused(o) && !isHeld(o) {
			return fmt.Errorf("someone has paused %s; remove the annotation %s when it may change", describe(o), meta.AnnotationKeyReconciliationPaused)
		}
	}
	if err := t.chooseCompositions(ctx); err != nil {
		return err
	}
	for _, c := range t.composites {
		if err := c.check(); err != nil {
			return err
		}
	}
	return nil
}

// fail gives each member that has no error of its own the tree's.
func (t *tree) fail(err error) {
	for _, v := range t.members {
		if !v.ended() {
			v.err = err
		}
	}
}

// spreadFailure reports whether a member has failed, and then fails the others.
func (t *tree) spreadFailure() bool {
	at := slices.IndexFunc(t.members, func(v *move) bool { return v.err != nil })
	if at >= 0 {
		t.fail(fmt.Errorf("%s moves whole, and %s is in the way", t, t.members[at]))
	}
	return at >= 0
}

// step does the next thing that the claim and the composites call for, and says how far the members may go.
func (t *tree) step(ctx context.Context) error {
	t.permits = mayObserve
	if !t.isSwitched() {
		return t.prepareSwitch(ctx)
	}
	for _, c := range slices.Backward(t.composites) {
		if isHeld(c.object) {
			return t.resume(ctx, c.object)
		}
	}
	for _, c := range t.composites {
		if synced := conditionOf(c.object, "Synced"); synced.Status != metav1.ConditionTrue || synced.ObservedGeneration != c.GetGeneration() {
			return t.ask(ctx, c.object, waitFor("Crossplane to apply the Composition %s to %s (%s: %s)", c.target.GetName(), describe(c.object), synced.Reason, synced.Message))
		}
	}
	t.permits = mayTakeCharge
	if slices.ContainsFunc(t.members, func(v *move) bool { return v.ours == nil || v.stage() != "" }) {
		return t.waitForMembers()
	}
	if name := t.composites[0].target.GetName(); t.claim != nil && (isHeld(t.claim) || compositionOf(t.claim) != name) {
		next := t.claim.DeepCopy()
		useComposition(next, name)
		return t.resume(ctx, next)
	}
	t.permits = mayFinish
	return t.waitForMembers()
}

// askInterval is well below the 30 s after which Crossplane lets an event through an open circuit breaker.
const askInterval = 10 * time.Second

// ask returns waiting, and now and then asks for a reconcile. Crossplane drops the events
// of a composite that has had many, and one that it takes for paused has no timer to wake it.
func (t *tree) ask(ctx context.Context, o *object, waiting error) error {
	if t.waiting == nil {
		t.asked = time.Now()
	}
	if o == t.claim || time.Since(t.asked) < askInterval {
		return waiting
	}
	t.asked = time.Now()
	next := o.DeepCopy()
	meta.SetReconcileRequest(next, t.asked.UTC().Format(time.RFC3339))
	return cmp.Or(t.migration.cluster.Update(ctx, next), waiting)
}

func (t *tree) waitForMembers() error { return waitFor("the other resources of %s", t) }

func (t *tree) prepareSwitch(ctx context.Context) error {
	if slices.ContainsFunc(t.members, func(v *move) bool { return !v.agrees() }) {
		return t.waitForMembers()
	}
	for _, o := range t.owners() {
		if !isHeld(o) || !meta.IsPaused(o) {
			next := o.DeepCopy()
			meta.AddAnnotations(next, map[string]string{stageAnnotation: pausedStage, meta.AnnotationKeyReconciliationPaused: "true"})
			return t.migration.cluster.Update(ctx, next)
		}
		if conditionOf(o, "Synced").Reason != string(xpv2.ReasonReconcilePaused) {
			return t.ask(ctx, o, waitFor("Crossplane to confirm the pause of %s; check that it runs", describe(o)))
		}
	}
	t.permits = mayRelease
	if slices.ContainsFunc(t.members, func(v *move) bool { return v.stage() == observing }) {
		return t.waitForMembers()
	}
	for _, c := range t.composites {
		if !c.isSwitched() {
			return t.migration.cluster.Update(ctx, c.switched())
		}
	}
	return nil
}

func (t *tree) resume(ctx context.Context, o *object) error {
	next := o.DeepCopy()
	meta.RemoveAnnotations(next, stageAnnotation, meta.AnnotationKeyReconciliationPaused)
	return t.migration.cluster.Update(ctx, next)
}

// giveUp lets the claim and the composites of a failed move run again, if the old provider is still in charge of all.
func (t *tree) giveUp(ctx context.Context) (err error) {
	for _, v := range t.members {
		if old, err := fetch(ctx, t.migration.cluster, identify(v.found)); err != nil || old != nil && isReleased(old) {
			return err
		}
	}
	for _, o := range t.owners() {
		if o, unread := fetch(ctx, t.migration.cluster, identify(o)); unread != nil {
			err = errors.Join(err, unread)
		} else if o != nil && isHeld(o) {
			err = errors.Join(err, t.resume(ctx, o))
		}
	}
	return err
}

// refresh reads the claim and the composites again.
func (t *tree) refresh(current func(*object) (*object, error)) error {
	places := []**object{&t.claim}
	for _, c := range t.composites {
		places = append(places, &c.object)
	}
	for _, place := range places {
		if *place == nil {
			continue
		}
		now, err := current(*place)
		if err != nil {
			return err
		}
		if now == nil || now.GetUID() != (*place).GetUID() || meta.WasDeleted(now) {
			t.fail(fmt.Errorf("%s was deleted meanwhile", describe(*place)))
			return nil
		}
		*place = now
	}
	return nil
}

// agrees reports whether ours is known to match the cloud, so that the old provider can stop.
func (v *move) agrees() bool {
	return v.old != nil && v.ours != nil && (isReleased(v.old) || v.checkUnchanged() == nil && !v.isStale())
}

// await returns nil if the member's tree, where it has one, permits that much.
func (v *move) await(needed permission) error {
	switch {
	case v.tree == nil || v.tree.permits >= needed:
		return nil
	case v.tree.waiting != nil:
		return v.tree.waiting
	default:
		return v.tree.waitForMembers()
	}
}
