package lifecycle

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// namedWaitTime is how long to look for a resource under the ID that its create would have given it.
const namedWaitTime = 3 * time.Minute

func (f *Facts) changeIntent(change func(*Intent)) {
	intent := *f.Record.Intent
	change(&intent)
	f.Record.Intent = &intent
}

// createWasUnderWay stands in for a record that was lost, or left out of a backup, before the create had an outcome.
// A copy under another name has the annotations too, but the tag in them was not made for that name.
func createWasUnderWay(f *Facts) bool {
	a := f.Object.Annotations
	name := a[ExternalNameAnnotation]
	return !f.Stored && f.Record.blank() && (name == "" || a[priorNameAnnotation] == name || a[priorNameAnnotation] == f.ExternalName()) &&
		a[CreatePendingAnnotation] != "" && a[createSucceededAnnotation] == "" && a[createFailedAnnotation] == "" &&
		tagBelongsTo(a[OwnerTagAnnotation], f.Object.Name)
}

// blank reports whether the record has never stood for a resource, a create or a claim.
func (r *Record) blank() bool {
	return r.Scope == Scope{} && r.Name == "" && r.Intent == nil && r.Former == nil && r.Rival == nil && len(r.Claims) == 0
}

func recallIntent(f *Facts) Step {
	a := f.Object.Annotations
	started, _ := time.Parse(time.RFC3339, a[CreatePendingAnnotation]) // It is only shown.
	f.Record.Intent = &Intent{Started: started, Annotation: a[ExternalNameAnnotation], Tag: a[OwnerTagAnnotation], Recalled: true}
	return Step{}
}

// namedByPerson returns the external name that a person gave as the answer to an open create.
func (f *Facts) namedByPerson() string {
	// An earlier name of the object's own is what a GitOps tool puts back.
	r := &f.Record
	if name := f.Object.Annotations[ExternalNameAnnotation]; name != r.Intent.Annotation && name != r.Name && !slices.Contains(r.Aliases, name) {
		return name
	}
	return ""
}

// canBeMadeTwice holds for a part of something else that cannot be looked up. One that can is, or a delete would leave it behind.
func canBeMadeTwice(f *Facts) bool {
	i := f.Record.Intent
	return i != nil && f.Kind.Implicit && i.ID == "" && (f.Record.Scope.ProviderConfig != "" || f.Connection.ID == "")
}

func notLookedFor(f *Facts) bool { return f.Record.Intent != nil && f.Seen == nil }

func lookForCreated(f *Facts) Step {
	r := &f.Record
	if r.Scope.ProviderConfig == "" {
		// The intent was recalled from the annotations, which say neither where nor what.
		r.Scope = f.Connection.Scope
		f.changeIntent(func(i *Intent) {
			if i.ID = f.Connection.ID; i.ID != "" || !f.Kind.Tagged {
				i.Tag = ""
			}
		})
	}
	if r.Intent.Unanswered.IsZero() {
		f.changeIntent(func(i *Intent) { i.Unanswered = f.Now })
	}
	switch name := f.namedByPerson(); {
	case name != "":
		return Step{Do: Import, Name: name}
	case r.Intent.ID != "" || r.Intent.Tag != "":
		return Step{Do: Search}
	default:
		f.Seen = &Observation{}
		return Step{}
	}
}

func recoverCreated(f *Facts) Step {
	r, seen := &f.Record, *f.Seen
	failure := r.Intent.Failure
	// The create's own notes, such as what the spec named, outlast the import.
	seen.State.Named, seen.State.CloudFilled, seen.State.WriteOnly = r.Named, r.CloudFilled, r.WriteOnly
	f.created(seen)
	r.Partial, r.AnswerLost, r.CreateFailure = true, true, failure
	if r.Last.Error != nil && r.Last.Error.Class == Taken {
		// What had the name was this very resource.
		r.Last.Error = nil
	}
	f.Observed(seen)
	return Step{}
}

// madeNothing needs an answer from the cloud or a person. That a search finds nothing is no
// proof: the cloud may lag, the provider may skip what it cannot read, and tags may come last.
func madeNothing(f *Facts) bool {
	i, a := f.Record.Intent, f.Object.Annotations
	if i == nil {
		return false
	}
	// A tool that strips our annotations takes both away, and a person only the one that the status names.
	denied := i.Asked && ((a[CreatePendingAnnotation] == "" && f.showsOwnTag()) || f.approves(f.offer(Create)))
	wait := namedWaitTime
	if i.refused() {
		// Most such refusals are about someone else's resource, and a delete should not wait minutes for that.
		wait = settleTime
	}
	return denied || ((i.ID != "" || i.Answered) && !f.Now.Before(i.Unanswered.Add(wait)))
}

func closeIntent(f *Facts) Step {
	f.Record.NameUnchecked = f.Record.Intent.mayReplace()
	f.Record.Intent, f.Record.Scope = nil, cmp.Or(f.Record.Scope, f.Connection.Scope)
	f.Record.dropResource()
	f.Forget()
	return Step{}
}

// refused reports whether the cloud has said that the name is taken, perhaps by this very create.
func (i *Intent) refused() bool { return i.Answered && i.Failure == "" }

// mayReplace reports whether a create whose record is lost came with the external name of another resource, which may still be there.
func (i *Intent) mayReplace() bool { return i.Recalled && i.Annotation != "" && i.Annotation != i.ID }

// repeatable reports whether the create can be sent again: under the same ID, or a name that is taken, it makes no second resource.
func (f *Facts) repeatable() bool {
	r, i := &f.Record, f.Record.Intent
	switch {
	case f.Object.Deleting, r.Scope.Region != f.Connection.Scope.Region, i.mayReplace():
		return false
	case i.refused():
		// A deposed resource is likely what has the name, and that goes only once this intent is closed. Another spec may have another name.
		return r.Deposed == nil && strings.HasPrefix(r.Last.Inputs, f.Spec.Digest)
	default:
		return i.ID != "" && i.ID == f.Connection.ID
	}
}

func mayShowSoon(f *Facts) bool {
	i := f.Record.Intent
	return i != nil && ((!i.Answered && f.Now.Before(i.Unanswered.Add(settleTime))) || ((i.ID != "" || i.Answered) && !f.repeatable()))
}

func awaitCreated(f *Facts) Step {
	step := waiting("the cloud to show whether an interrupted create made a resource")
	// A refusal is that of another try, and nothing that a person could mend now.
	if last := f.Record.Last; last.Error != nil && !f.Object.Deleting && (last.Error.Class == Failed || last.Error.Class.Transient()) {
		step = failure(last)
	}
	return step.until(f.Now.Add(lookInterval))
}

func cannotRepeat(f *Facts) bool { return f.Record.Intent != nil && !f.repeatable() }

// askAboutCreate goes on searching meanwhile, since the resource may yet show.
func askAboutCreate(f *Facts) Step {
	i, a := f.Record.Intent, f.Object.Annotations
	// The annotation's absence can be an answer only after it has been seen.
	if a[CreatePendingAnnotation] != "" && f.showsOwnTag() {
		f.changeIntent(func(i *Intent) { i.Asked = true })
	}
	why := "this kind cannot be searched for"
	if name := f.namedByPerson(); name != "" {
		why = "nothing has the external name " + name
	} else if i.Tag != "" {
		why = "nothing shows with the tag " + OwnerTag + "=" + i.Tag
	}
	outcome, cause := "got no answer", ""
	if i.Failure != "" {
		outcome = "failed, perhaps leaving a resource"
	}
	if err := f.Record.Last.Error; err != nil {
		cause = " The error was: " + err.Message
	}
	return stalled(ReasonCreateOutcomeUnknown, "a create that began at %s %s, and %s. Look in the cloud. If the resource is there, set the annotation %s to its ID. If not, remove the annotation %s, or set %s=%s.%s",
		i.Started.Format(time.RFC3339), outcome, why, ExternalNameAnnotation, CreatePendingAnnotation, ApproveAnnotation, f.offer(Create), cause).pending(Create, f.offer(Create)).backingOff()
}
