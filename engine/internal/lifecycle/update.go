package lifecycle

import (
	"slices"
	"strings"
	"time"
)

const (
	// An update that changes nothing is likely never to.
	firstIneffectiveDelay = 5 * time.Second
	maxIneffectiveDelay   = time.Hour
	// maxNamed bounds the fields that a message names.
	maxNamed = 12
)

func upToDate(f *Facts) Step {
	r := &f.Record
	if r.InReplacement() && r.Partial && !f.Object.Policy.Update {
		// The plan has left the secrets out, and those that are published are the old resource's.
		return showDrift(f)
	}
	r.Partial, r.Owed, r.Last, r.Replacing, r.Replaced = false, nil, Attempt{}, "", ""
	if reason, _ := f.fault(); reason != "" {
		return reportFault(f)
	}
	return f.resting()
}

// resting is synced, and says when to look again.
func (f *Facts) resting() Step {
	switch r := &f.Record; {
	case r.Starting && f.Seen.Health == Provisioning:
		return awaitProvisioning(f)
	case f.Twins == nil && f.twinsDue():
		return synced().until(f.Now.Add(time.Second))
	case f.twinsDue():
		return synced().backingOff()
	default:
		return synced()
	}
}

// showDrift is no error, since the user asked that drift not be repaired.
func showDrift(f *Facts) Step {
	if f.Record.Partial {
		return stalled(ReasonError, "the create did not finish, and the management policies do not allow the update that would finish it; add Update to them").pending(f.Update.Action, "")
	}
	// Ready shows an unhealthy resource. Nothing else would show the other faults.
	if reason, _ := f.fault(); reason != "" && reason != ReasonUnhealthy {
		return reportFault(f)
	}
	return f.resting().pending(f.Update.Action, "")
}

func updateResource(f *Facts) Step {
	if step, held := f.awaitApproval(f.Update); held {
		return step
	}
	if last := f.Record.Last; last.Action == Update && last.Error == nil && last.Inputs == f.inputs() {
		// One update may bring out differences in other fields. A second must not.
		stuck := slices.DeleteFunc(slices.Clone(f.Update.Fields), func(field string) bool { return last.Count == 1 && !slices.Contains(last.Fields, field) })
		if due := last.due(firstIneffectiveDelay, maxIneffectiveDelay); len(stuck) > 0 && f.Now.Before(due) {
			return ineffective(stuck).pending(Update, "").until(due)
		}
	}
	return f.apply(Update, f.Update)
}

func ineffective(fields []string) Step {
	return stalled(ReasonUpdateIneffective, "the cloud accepted an update, but these fields still differ: %s; it may ignore or normalise them, so compare them in status.plan", list(fields))
}

func list(fields []string) string {
	if len(fields) > maxNamed {
		fields = append(slices.Clip(fields[:maxNamed]), "...")
	}
	return strings.Join(fields, ", ")
}

func replacementHeld(f *Facts) bool { return holdReplacement(f).Do == Stop }

// holdReplacement is asked before every try of the delete, so an approval that is withdrawn stops it.
func holdReplacement(f *Facts) Step {
	plan, forcing := f.Update, list(f.Update.Forcing)
	if p := f.Object.Policy; !p.Create || !p.Delete {
		return stalled(ReasonReplacementRequired, "changing %s needs a new resource, which the management policies do not allow; undo the change", forcing).pending(Replace, "")
	}
	// This comes before the approval mode, or whoever approves would not learn that the last replacement was in vain.
	if f.Record.Replaced == f.Spec.Digest && !f.approves(plan.Hash) {
		return stalled(ReasonReplacementIneffective, "the resource was replaced, and %s still differs, so it is not replaced again; write the value as status.plan shows it in the cloud, or set the annotation %s=%s to try once more",
			forcing, ApproveAnnotation, plan.Hash).pending(Replace, plan.Hash)
	}
	if step, held := f.awaitApproval(plan); held {
		return step
	}
	if f.approves(plan.Hash) || f.replacesFreely() {
		return Step{}
	}
	return stalled(ReasonReplacementRequired, "changing %s needs a new resource, so nothing was changed; undo that, or set the annotation %s=%s to destroy the resource and create it again",
		forcing, ApproveAnnotation, plan.Hash).pending(Replace, plan.Hash)
}

func replaceResource(f *Facts) Step { return f.replace(true) }

// replaceFaulty deletes first, since the new resource has the very same spec.
func replaceFaulty(f *Facts) Step { return f.replace(false) }

// replace makes sure that the new resource can be made before the old one goes.
func (f *Facts) replace(mayCreateFirst bool) Step {
	switch {
	case f.Twins == nil && f.twinsDue():
		return Step{Do: SearchTwins}
	case f.twinsOpen():
		return holdForTwins(f)
	case f.Create == nil:
		return Step{Do: PlanCreate}
	case f.Create.Existing != nil:
		return refuseExisting(f.Create.Existing).pending(Replace, "")
	case f.Create.Obstacle != nil:
		return f.Create.Obstacle.stop().pending(Replace, "")
	case mayCreateFirst && f.createsFirst():
		return createSuccessor(f)
	case f.Delete == nil:
		return Step{Do: PlanDelete}
	default:
		return f.apply(Replace, f.Delete)
	}
}
