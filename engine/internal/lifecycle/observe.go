package lifecycle

import "time"

const (
	// showTime is how long a cloud may take to show what it has said that it made.
	showTime = 10 * time.Minute
	// settleTime is how long a request may still be on its way, and how long reads of a new resource may disagree.
	settleTime = 20 * time.Second
	// lookInterval is how often to look at something that is about to change.
	lookInterval = 5 * time.Second
)

func nothingToObserve(f *Facts) bool {
	r := &f.Record
	recalled := r.Intent != nil && r.Scope.ProviderConfig == ""
	return f.Spec.Problem != nil && !f.Object.Deleting && !r.Exists() && (r.Intent == nil || recalled)
}

func specProblem(f *Facts) Step { return StopFor(f.Spec.Problem) }

// moved reports whether the ProviderConfig may now lead somewhere other than the record was made for.
func moved(f *Facts) bool {
	r, now := &f.Record, f.Connection.Scope
	placed := r.Exists() || (r.Intent != nil && r.Scope.ProviderConfig != "")
	return placed && (r.Scope.ProviderConfig != now.ProviderConfig || r.Scope.Account != now.Account)
}

// followMove accepts a new way only to the same resource. Otherwise we would make a second one and lose track of the first.
func followMove(f *Facts) Step {
	was, now := f.Record.Scope, f.Connection.Scope
	if f.Record.Exists() && f.Seen == nil {
		return Step{Do: Locate}
	}
	sameAccount := was.Account == "" || was.Account == now.Account
	if f.found() || (!f.Record.Exists() && sameAccount && (was.Account != "" || was.ProviderConfig == now.ProviderConfig)) {
		f.Record.Scope.ProviderConfig, f.Record.Scope.Account = now.ProviderConfig, now.Account
		f.Forget()
		return Step{}
	}
	f.Forget()
	return stalled(ReasonError, "the resource belongs to %s (account %q), and %s (account %q) does not lead to it; go back to that, or delete this object without the Delete policy to leave the resource there",
		was.ProviderConfig, was.Account, now.ProviderConfig, now.Account).backingOff()
}

// Observed takes in the answer to a Read.
func (f *Facts) Observed(seen Observation) {
	f.Seen = &seen
	r := &f.Record
	if !seen.State.Exists() {
		// Until the resource has shown, not finding it says nothing.
		// What went missing before this resource was made is an earlier one, which another replica has made again.
		if (f.Memory.Missing.IsZero() || f.Memory.Missing.Before(r.Created)) && (!r.Unseen || r.CreateFailure != "") {
			f.Memory.Missing = f.Now
		}
		return
	}
	f.Memory.Missing = time.Time{}
	if vanished(f) {
		return
	}
	// The external name follows a name argument that can change in place.
	if name := seen.NameArgument; name != "" && name != r.NameArgument {
		if r.Name == r.NameArgument && seen.ByName {
			f.rename(name, f.Object.Annotations[ExternalNameAnnotation])
		}
		r.NameArgument = name
	}
	if r.Unseen {
		r.Shown = f.Now.UTC().Truncate(time.Second)
	}
	r.State, r.Fingerprint, r.Unseen = seen.State, seen.Fingerprint, false
	// An observer is not told when the owner makes the resource again.
	r.Starting = (r.Starting || !f.Object.Policy.Manages()) && seen.Health != Healthy
	r.AnswerLost = r.AnswerLost && seen.Unreturned != ""
}

// showsBy is when a resource that reads do not find has to count as gone.
func (f *Facts) showsBy() time.Time {
	r := &f.Record
	switch {
	case r.Unseen && r.CreateFailure == "":
		return r.Created.Add(showTime)
	case f.Now.Before(r.Created.Add(showTime)) && (r.Unseen || f.Seen.AssignedID):
		// A second create of an ID that the arguments decide makes no second resource, so only the others wait this long.
		return f.Memory.Missing.Add(settleTime)
	default:
		// One stale read must not have a new resource left behind by a delete, or taken for a stranger's.
		return r.Shown.Add(settleTime)
	}
}

func mayStillShow(f *Facts) bool {
	return f.Record.Exists() && f.notFound() && f.Now.Before(f.showsBy())
}

func awaitShowing(f *Facts) Step {
	return waiting("the cloud to show the resource that it has just created").until(f.Now.Add(lookInterval))
}

func vanished(f *Facts) bool {
	r := &f.Record
	return r.Exists() && (f.notFound() || (r.Fingerprint != "" && f.Seen.Fingerprint != "" && r.Fingerprint != f.Seen.Fingerprint))
}

func dropVanished(f *Facts) Step {
	f.Record.shelveResource()
	f.Memory = Memory{}
	f.Forget()
	return Step{}
}
