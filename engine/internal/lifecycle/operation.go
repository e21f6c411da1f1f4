package lifecycle

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

func (o *Obstacle) stop() Step { return stalled(o.Reason, "%s", o.Message) }

// apply is the last gate before every write to the cloud.
func (f *Facts) apply(action Action, plan *Plan) Step {
	identity := plan.Identity
	if action != Create {
		identity = f.Seen.Identity
	}
	last := f.Record.Last
	due := last.due(firstRetryDelay, maxRetryDelay)
	switch {
	case plan.Obstacle != nil:
		return plan.Obstacle.stop().pending(action, "")
	case last.Error != nil && last.Action == action && last.Inputs == f.inputs() && f.Now.Before(due):
		return failure(last).pending(action, "").until(due)
	case f.Applied:
		// The object may have changed while the first operation ran.
		return f.repeating().pending(action, "").until(f.Now)
	case f.Queued:
		return f.repeating().pending(action, "")
	case !containsAll(f.Claimed, identity.Keys):
		// Even a claim that the record lists is checked, since it may have been taken since.
		return Step{Do: Claim, Identity: identity}
	default:
		return Step{Do: Apply, Action: action}
	}
}

// Plan returns the plan that an operation applies.
func (f *Facts) Plan(action Action) *Plan {
	switch action {
	case Create:
		return f.Create
	case Update:
		return f.Update
	case Replace, Delete:
		return f.Delete
	case Retire:
		return f.Retire
	default:
		return nil
	}
}

// Begin returns the facts of an operation that is about to start. Their
// record must be stored first: it is what a crash leaves to go by.
func Begin(f Facts, action Action, process string) Facts {
	r, plan, now := &f.Record, f.Plan(action), f.Now.UTC().Truncate(time.Second)
	r.Operation = &Operation{Action: action, Started: now, Process: process}
	attempt := Attempt{Action: action, Inputs: f.inputs(), Count: 1, Fields: plan.Fields[:min(len(plan.Fields), 10*maxNamed)]}
	if r.Last.Action == action && r.Last.Inputs == attempt.Inputs {
		attempt.Error, attempt.Count = r.Last.Error, r.Last.Count+1
	}
	if action == Create || len(attempt.Fields) == 0 {
		attempt.Fields = nil
	}
	r.Last = attempt
	switch action {
	case Create:
		if r.Exists() {
			f.depose()
		}
		intent := Intent{Started: now, Annotation: f.Object.Annotations[ExternalNameAnnotation], ID: plan.ID}
		if plan.ID == "" && f.Kind.Tagged {
			intent.Tag = f.OwnerTag()
		}
		if earlier := r.Intent; earlier != nil {
			intent.Unanswered, intent.Failure, intent.Recalled = earlier.Unanswered, earlier.Failure, earlier.Recalled
		}
		r.Intent, r.Scope, r.State, r.NameUnchecked = &intent, f.Connection.Scope, plan.State, false
	case Update:
		r.Owed = plan.Owed
		if f.Object.Deleting {
			f.Memory.UpdatedFor = f.Spec.Digest
		}
	case Replace:
		r.Replacing = f.Spec.Digest
	case Delete, Retire:
	}
	return f
}

// End returns the facts after an operation. begun is what Begin returned.
func End(begun Facts, outcome Outcome, now time.Time) Facts {
	f := begun
	r, err := &f.Record, outcome.Error
	action := r.Operation.Action
	f.Now, f.Applied = now, true
	if before := f.ready(Step{}); f.found() && before.Reason != ReasonAvailable {
		f.Unready = before
	}
	r.Operation, r.Last.Ended, r.Last.Error = nil, now.UTC(), err
	switch {
	case action == Create && outcome.Resource.State.Exists():
		f.endCreate(outcome)
	case action == Create:
		if f.endEmptyCreate(err); noSuccessor(&f) {
			f.endRefusedSuccessor()
		}
	case action == Retire:
		f.endRetire(err)
	case err != nil:
		f.endFailed(action, outcome)
	case action == Update:
		r.Applied++
		// An update may have the cloud make the resource anew, with another fingerprint.
		r.State, r.Partial, r.Fingerprint = outcome.Resource.State, false, outcome.Resource.Fingerprint
		r.Owed = nil
	case action == Replace:
		r.Applied++
		r.dropResource()
		r.Former, f.Memory = nil, Memory{}
	default:
		r.Deleted = true
	}
	f.Forget()
	return f
}

func (f *Facts) endCreate(outcome Outcome) {
	f.created(outcome.Resource)
	r, made, err := &f.Record, outcome.Resource, outcome.Error
	r.Fingerprint = made.Fingerprint
	if r.Partial = err != nil; r.Partial && err.Class == Failed {
		r.CreateFailure = err.Message
	}
}

// created closes the intent, and names the resource that came of it.
func (f *Facts) created(made Observation) {
	r := &f.Record
	f.recallAlias(r.Intent.Annotation)
	f.rename(made.Name, r.Intent.Annotation)
	r.State, r.NameArgument = made.State, made.NameArgument
	r.Standing = Standing{Created: f.Now.UTC().Truncate(time.Second), Recalled: r.Intent.Recalled, Unseen: true, Starting: true}
	if !containsAll(r.Claims, made.Identity.Keys) {
		r.Unclaimed = made.Identity.Keys
	}
	// A spec that was edited between the delete and the create is not the one that the replacement was for.
	if r.Replaced = ""; strings.HasPrefix(r.Last.Inputs, r.Replacing) {
		r.Replaced = r.Replacing
	}
	r.Intent, r.Former, r.Barred, r.Replacing = nil, nil, nil, ""
	if f.Kind.Versioned {
		// Nothing here can know who still uses an earlier version.
		r.Deposed = nil
	}
	r.Applied++
	f.Memory = Memory{}
}

// endEmptyCreate closes the intent only if the cloud has said that it made nothing.
func (f *Facts) endEmptyCreate(err *Error) {
	intent := f.Record.Intent
	switch {
	case err.Class == Unanswered:
		f.changeIntent(func(i *Intent) { i.Unanswered = f.Now.UTC() })
	case err.Class == Failed:
		// Some clouds keep what they failed to provision.
		f.changeIntent(func(i *Intent) { i.Unanswered, i.Failure, i.Answered = f.Now.UTC(), err.Message, i.Tag != "" })
	case err.Class == Taken && intent.Tag != "":
		// This may be the answer to the SDK's own repeat of a request that was carried out.
		f.changeIntent(func(i *Intent) { i.Unanswered, i.Answered = f.Now.UTC(), true })
	case !intent.Unanswered.IsZero():
		// This was a repeat, and the first may still show.
		f.changeIntent(func(i *Intent) { i.Answered = i.Tag != "" })
	default:
		f.Record.Intent = nil
		f.Record.dropResource()
	}
}

func (f *Facts) endFailed(action Action, outcome Outcome) {
	r := &f.Record
	owed, inDoubt := r.Owed, outcome.Error.Class == Unanswered || outcome.Error.Class == Failed
	if outcome.Resource.State.Exists() {
		r.State, r.Fingerprint = outcome.Resource.State, cmp.Or(outcome.Resource.Fingerprint, r.Fingerprint)
	}
	switch {
	case action == Update && inDoubt:
		r.Owed = owed
	case action == Update:
		r.Owed = f.Update.OwedIfRefused
	case action == Replace && !inDoubt:
		r.Replacing = ""
	}
}

// Recoverable reports whether a crash after an operation, and before its record is stored, loses only time.
func Recoverable(begun Facts, outcome Outcome) bool {
	i := begun.Record.Intent
	return outcome.Error == nil && !outcome.Secret && (i == nil || i.ID != "")
}

// Superseded reports whether a record is neither the one with which an operation began nor the one with which it ended.
func Superseded(begun, ended Facts, current Record) bool {
	if op, ours := current.Operation, begun.Record.Operation; op != nil {
		return op.Process != ours.Process || !op.Started.Equal(ours.Started)
	}
	return current.Applied != ended.Record.Applied || !current.Last.Ended.Equal(ended.Record.Last.Ended)
}

// Rebase fits the end of an operation to a record that another replica has
// written since, having taken this one for dead. It is false if that record must stand.
func Rebase(begun, ended Facts, stored Record) (Record, bool) {
	ours, op := ended.Record, begun.Record.Operation
	switch {
	case stored.Operation != nil:
		return ours, !Superseded(begun, ended, stored)
	case stored.Applied == begun.Record.Applied && stored.Name == begun.Record.Name:
		return ours, op.Action != Create || ours.Exists()
	case op.Action != Create || !ours.Exists():
		return stored, false
	case stored.Exists() && stored.Name == ours.Name:
		// Ours has what the cloud shows only once. The other may have been updated since, or made after ours was deleted.
		return ours, stored.Applied == ours.Applied && (ours.Fingerprint == "" || ours.Fingerprint == stored.Fingerprint)
	default:
		stored.Twins = append(slices.Clip(stored.Twins), cmp.Or(ours.Name, "a resource"))
		return stored, true
	}
}
