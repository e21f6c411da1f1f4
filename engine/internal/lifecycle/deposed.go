package lifecycle

import (
	"fmt"
	"slices"
	"strings"
)

// A Deposed is a resource whose successor is made before it goes. From the start of that create, the record stands for the
// successor. If none comes of it, the deposed resource is the record's again. Otherwise it is deleted or, if it is a version, left.
type Deposed struct {
	Former
	Scope        Scope  `json:"scope"`
	NameArgument string `json:"nameArgument,omitempty"`
	// Keys are its claims, which the record keeps for as long as it has this.
	Keys []string `json:"keys,omitempty"`
	// Hash is that of the plan to replace it.
	Hash string `json:"hash"`
}

// DeposedFacts returns the facts as they would be if the deposed resource were the record's, to read it and plan its delete by.
func (f *Facts) DeposedFacts() Facts {
	old, d := *f, f.Record.Deposed
	old.Record = Record{Scope: d.Scope, Name: d.Name, NameArgument: d.NameArgument, State: d.State, Standing: d.Standing, Deposed: d, Key: f.Record.Key, Applied: f.Record.Applied}
	if old.Seen = f.SeenDeposed; old.found() {
		old.Record.State = old.Seen.State
	}
	return old
}

// InReplacement reports whether the connection Secret may be about the other half of a replacement.
func (r *Record) InReplacement() bool { return r.Deposed != nil || (r.Partial && r.Replaced != "") }

// createsFirst leaves out the kinds that hold data: for those, a delete that is refused must stop the
// replacement while the old resource is still the object's. It needs the plan of the create.
func (f *Facts) createsFirst() bool {
	r := &f.Record
	return (f.Kind.Stateless || f.Kind.Versioned) && f.Create.Independent && r.Deposed == nil && r.Collides != f.Spec.Digest && !f.accepts(f.deleteFirstHash())
}

func (f *Facts) deleteFirstHash() string {
	return f.Record.Digest(fmt.Appendln(nil, "delete first", f.Record.Applied, f.Spec.Digest))
}

// nextVersionDue is false once a new version has left the same difference behind.
func nextVersionDue(f *Facts) bool {
	return f.Kind.Versioned && f.Object.Policy.Create && f.Record.Replaced != f.Spec.Digest && (f.Create == nil || f.createsFirst())
}

// makeNextVersion destroys nothing, so it waits only for the approval that any create needs.
func makeNextVersion(f *Facts) Step {
	if f.Create == nil {
		return Step{Do: PlanCreate}
	}
	if step, held := f.awaitApproval(&Plan{Action: Create, Hash: f.Update.Hash}); held {
		return step.pending(Replace, step.Hash)
	}
	return replaceResource(f)
}

// createSuccessor makes sure that the old resource can be deleted before the new one is made.
func createSuccessor(f *Facts) Step {
	switch identity := f.Create.Identity; {
	case !f.Kind.Versioned && f.Delete == nil:
		return Step{Do: PlanDelete}
	case !f.Kind.Versioned && f.Delete.Obstacle != nil:
		return f.Delete.Obstacle.stop().pending(Replace, "")
	case f.OtherOwner != nil:
		return stalled(ReasonAlreadyManaged, "another object manages the resource that would replace this one; change the name in this object's spec").pending(Replace, "").backingOff()
	case !containsAll(f.Claimed, identity.Keys):
		return Step{Do: Claim, Identity: identity, Action: Replace}
	}
	return f.apply(Create, f.Create).shownAs(Replace)
}

// shownAs gives a step that stops the action by which users know it.
func (s Step) shownAs(action Action) Step {
	if s.Do == Stop {
		s.Action = action
	}
	return s
}

// depose is part of Begin, so no record is ever stored that has neither the old resource nor the intent.
func (f *Facts) depose() {
	r := &f.Record
	r.Deposed = &Deposed{Former: Former{Name: r.Name, State: r.State, Standing: r.Standing}, Scope: r.Scope, NameArgument: r.NameArgument, Keys: f.Seen.Identity.Keys, Hash: f.Update.Hash}
	r.Replacing = f.Spec.Digest
	r.dropResource()
}

func noSuccessor(f *Facts) bool {
	r := &f.Record
	return r.Deposed != nil && !r.Exists() && r.Intent == nil
}

func reinstate(f *Facts) Step {
	f.reinstate()
	f.Forget()
	return Step{}
}

func (f *Facts) reinstate() {
	r, d := &f.Record, f.Record.Deposed
	if r.Name != d.Name {
		f.rename(d.Name, "")
	}
	r.Scope, r.NameArgument, r.State, r.Standing = d.Scope, d.NameArgument, d.State, d.Standing
	if last := r.Last; last.Action == Create && last.Error != nil && last.Error.Class == Taken && strings.HasPrefix(last.Inputs, r.Replacing) {
		r.Collides = r.Replacing
	}
	r.Deposed, r.Rival, r.Replacing, r.Replaced = nil, nil, "", ""
	f.Owner, f.Memory = nil, Memory{TwinsSought: f.Memory.TwinsSought}
}

// endRefusedSuccessor keeps the old resource in view, and Ready as it was, with no read in between.
func (f *Facts) endRefusedSuccessor() {
	f.reinstate()
	if f.Unready = f.ready(Step{}); !f.found() {
		// This was the repeat of a create, for which the old resource was not read.
		f.Unready = Condition{Reason: ReasonCreating}
	} else if f.Unready.Reason == ReasonAvailable {
		f.Unready = Condition{}
	}
	if err := *f.Record.Last.Error; err.Class == Refused && !f.Kind.Versioned {
		err.Message = fmt.Sprintf("%s. The old resource is unchanged. If that is in the way, set the annotation %s=%s to have it deleted first",
			strings.TrimSuffix(err.Message, "."), AcceptAnnotation, f.deleteFirstHash())
		f.Record.Last.Error = &err
	}
}

// deposedDue waits for the new resource to work, and for an update that it needs.
func deposedDue(f *Facts) bool {
	r, p := &f.Record, f.Object.Policy
	works := r.CreateFailure == "" && f.Seen.Health == Healthy
	return r.Deposed != nil && p.Manages() && works && (f.Update.Action != Update || !p.Update)
}

func deleteDeposed(f *Facts) Step {
	d := f.Record.Deposed
	// A create may return the old resource, or a person may name it as the new one.
	same := slices.ContainsFunc(d.Keys, func(key string) bool { return slices.Contains(f.Seen.Identity.Keys, key) })
	if same || f.OtherOwner != nil || f.accepts(d.Hash) {
		return forgetDeposed(f)
	}
	if f.SeenDeposed == nil {
		return Step{Do: ReadDeposed}
	}
	switch old := f.DeposedFacts(); {
	case old.notFound() && f.Now.Before(d.Shown.Add(settleTime)):
		return awaitShowing(f)
	case vanished(&old):
		return forgetDeposed(f)
	}
	if step, held := f.holdDeposed(); held {
		return step
	}
	switch {
	case f.Retire == nil:
		return Step{Do: PlanRetire}
	case !containsAll(f.Claimed, d.Keys):
		return Step{Do: Claim, Identity: Identity{Keys: d.Keys}, Action: Replace}
	}
	return f.apply(Retire, f.Retire).shownAs(Delete)
}

func forgetDeposed(f *Facts) Step {
	f.Record.Deposed, f.OtherOwner = nil, nil
	return Step{}
}

// holdDeposed is asked before every try of the delete, so an approval that is withdrawn stops it.
func (f *Facts) holdDeposed() (Step, bool) {
	d := f.Record.Deposed
	if !f.Object.Policy.Delete {
		return stalled(ReasonReplacementRequired, "%s", d.remains("the management policies do not allow deleting it; add Delete to them")), true
	}
	if step, held := f.awaitApproval(&Plan{Action: Replace, Hash: d.Hash}); held {
		return step, true
	}
	ask := d.remains(fmt.Sprintf("to delete it, set the annotation %s=%s", ApproveAnnotation, d.Hash))
	return stalled(ReasonReplacementRequired, "%s", ask).pending(Replace, d.Hash), !f.Object.Deleting && !f.approves(d.Hash) && !f.replacesFreely()
}

func (d *Deposed) remains(why string) string {
	return fmt.Sprintf("the new resource is in place, and the old one, %q, remains: %s. To leave it there, set the annotation %s=%s",
		d.Name, strings.TrimSuffix(why, "."), AcceptAnnotation, d.Hash)
}

func (f *Facts) endRetire(err *Error) {
	r := &f.Record
	if err != nil {
		r.Last.Error = &Error{Class: err.Class, Reason: err.Reason, Message: r.Deposed.remains(err.Message)}
		return
	}
	r.Deposed = nil
	r.Applied++
}
