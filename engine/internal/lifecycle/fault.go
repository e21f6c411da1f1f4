package lifecycle

import (
	"fmt"
	"strings"
)

// failedUnwatched holds if a create that nobody saw to its end has left a failed resource.
func failedUnwatched(f *Facts) bool {
	r := &f.Record
	return r.Partial && r.Starting && r.CreateFailure == "" && f.Seen.Health == Unhealthy
}

func noteCreateFailure(f *Facts) Step {
	f.Record.CreateFailure = "the create did not finish, and " + f.Seen.HealthText
	return Step{}
}

// stillProvisioning holds the first plan back, since the cloud has not filled its values in yet, and would refuse an update.
func stillProvisioning(f *Facts) bool {
	r := &f.Record
	return r.Partial && r.Starting && r.CreateFailure == "" && f.Seen.Health == Provisioning
}

func awaitProvisioning(f *Facts) Step { return synced().until(f.Now.Add(2 * lookInterval)) }

// fault says what is wrong with a resource that no plan would mend. A person can replace it, or accept most faults.
func (f *Facts) fault() (Reason, string) {
	switch r := &f.Record; {
	case len(r.Twins) > 0:
		return ReasonDuplicateFound, fmt.Sprintf("%s has this resource's tag %s too, so the create was probably carried out twice; delete it in the cloud", strings.Join(r.Twins, ", "), OwnerTag)
	case r.CreateFailure != "":
		return ReasonCreateFailed, r.CreateFailure
	case !f.found():
		return "", ""
	case r.AnswerLost && f.Object.WantsSecret && f.Object.Policy.Manages():
		return ReasonSecretLost, fmt.Sprintf("the cloud shows %s only at creation, and it is neither in the state nor in the connection Secret; restore that Secret, or give a value in the spec if the kind takes one", f.Seen.Unreturned)
	case f.Seen.Health == Unhealthy:
		return ReasonUnhealthy, f.Seen.HealthText
	default:
		return "", ""
	}
}

// faultHash also stands for the fault, so that accepting one does not accept the next.
func (f *Facts) faultHash(reason Reason) string { return f.offer(Replace + Action(reason)) }

func faultAccepted(f *Facts) bool {
	if f.Object.Annotations[AcceptAnnotation] == "" {
		return false
	}
	reason, _ := f.fault()
	return reason != "" && reason != ReasonUnhealthy && f.accepts(f.faultHash(reason))
}

func acceptFault(f *Facts) Step {
	switch r := &f.Record; {
	case len(r.Twins) > 0:
		r.Twins, r.TwinsAccepted = nil, true
	case r.CreateFailure != "":
		r.CreateFailure, r.Starting, r.Last = "", false, Attempt{}
	default:
		r.AnswerLost = false
	}
	return Step{}
}

func (f *Facts) mayReplaceFor(reason Reason) bool {
	p := f.Object.Policy
	return reason != "" && reason != ReasonDuplicateFound && p.Create && p.Update && p.Delete
}

func faultyReplacementApproved(f *Facts) bool {
	if f.Object.Annotations[ApproveAnnotation] == "" {
		return false
	}
	reason, _ := f.fault()
	return f.mayReplaceFor(reason) && f.approves(f.faultHash(reason))
}

// createFailed lets an edit through, since that may be what mends the resource.
func createFailed(f *Facts) bool {
	last := f.Record.Last
	edited := f.Update.Action != "" && f.Object.Policy.Update && (last.Action != Create || !strings.HasPrefix(last.Inputs, f.Spec.Digest))
	return f.Record.CreateFailure != "" && !edited
}

func reportFault(f *Facts) Step {
	reason, text := f.fault()
	hash, ways := f.faultHash(reason), []string{}
	var pending Action
	if f.mayReplaceFor(reason) {
		pending, ways = Replace, append(ways, fmt.Sprintf("To destroy the resource and create it again, set the annotation %s=%s.", ApproveAnnotation, hash))
	}
	if reason != ReasonUnhealthy {
		ways = append(ways, fmt.Sprintf("To accept it as it is, set the annotation %s=%s.", AcceptAnnotation, hash))
	}
	step := stalled(reason, "%s", strings.Join(append([]string{text + "."}, ways...), " ")).pending(pending, hash)
	if reason == ReasonDuplicateFound {
		return step.backingOff()
	}
	return step
}
