package lifecycle

import "time"

const (
	// replicaInterval is how often to look whether another replica's operation has ended.
	replicaInterval = 3 * time.Second

	firstRetryDelay = time.Second
	maxRetryDelay   = time.Minute
)

func paused(*Facts) Step { return Step{Do: Stop, Reason: ReasonPaused} }

// awaitOperation leaves the cloud alone. The end of the operation wakes the resource.
func awaitOperation(f *Facts) Step {
	// A long update must not let a published token expire, and renewing one takes a connection.
	if op := f.Record.Operation; op != nil && op.Action == Update && f.Object.WantsSecret && !f.Object.Deleting {
		if f.Spec == nil {
			return Step{Do: Resolve}
		}
		if f.Connection == nil {
			return Step{Do: Connect}
		}
	}
	return f.repeating()
}

// repeating keeps an earlier failure in view for as long as its repeat waits or runs.
func (f *Facts) repeating() Step {
	switch last := f.Record.Last; {
	case last.Error != nil:
		return failure(last).until(time.Time{})
	case last.Action == Update && last.Count > 1:
		return ineffective(last.Fields)
	default:
		return synced()
	}
}

func awaitReplica(f *Facts) Step { return f.repeating().until(f.Now.Add(replicaInterval)) }

// forgetOperation leaves what Begin recorded: an open intent, or an update that is owed.
func forgetOperation(f *Facts) Step {
	f.Record.Operation = nil
	if f.Record.Last.Error == nil {
		// Its repeat is no sign that it had no effect.
		f.Record.Last.Count = 0
	}
	if f.Record.Intent != nil {
		f.changeIntent(func(i *Intent) { i.Unanswered = f.Now })
	}
	return Step{}
}

// justFailed is false for a delete of what went with its parent meanwhile. A read settles that.
func justFailed(f *Facts) bool {
	err := f.Record.Last.Error
	return f.Applied && err != nil && (!f.Object.Deleting || err.Class != NotFound)
}

func repeatLater(f *Facts) Step {
	last := f.Record.Last
	return failure(last).until(last.due(firstRetryDelay, maxRetryDelay))
}

func failure(last Attempt) Step {
	step := StopFor(last.Error)
	switch class := last.Error.Class; {
	case last.Action == Update && (class == Failed || class == Unanswered):
		step.Reason, step.Stalled = ReasonUpdateFailed, true
	case last.Action == Create && class == Failed:
		step.Reason = ReasonCreateFailed
	}
	return step
}

// due is when to try again. The delay doubles with each attempt.
func (a Attempt) due(first, most time.Duration) time.Time {
	return a.Ended.Add(min(first<<min(max(a.Count-1, 0), 20), most))
}
