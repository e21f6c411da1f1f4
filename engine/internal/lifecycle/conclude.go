package lifecycle

// A Condition is True only with the reasons Available and ReconcileSuccess.
type Condition struct {
	Reason  Reason
	Message string
}

// Progress is the one word for a resource that kstatus and Argo CD look for.
type Progress int

// Current means that the resource is Ready and nothing is left to do.
const (
	Current Progress = iota
	InProgress
	Stalled
)

// A Conclusion is how a reconcile ends.
type Conclusion struct {
	// Record is what to store, if Store is set. Released has the claims to give up afterwards.
	Record   Record
	Store    bool
	Released []string
	// Publish is set if the record's state may go into the connection Secrets.
	Publish bool

	// Ready has no reason if the status must keep the one that it has.
	Ready, Synced Condition
	Progress      Progress
}

// Conclude says what follows from the facts, once a step has stopped the reconcile.
func Conclude(f Facts, stop Step) Conclusion {
	c := Conclusion{Record: f.Record, Ready: f.ready(stop), Synced: Condition{stop.Reason, stop.Message}}
	r := &c.Record
	if f.Running == Nowhere && !f.Object.Paused {
		r.Claims = f.keptClaims()
		for _, key := range f.Record.Claims {
			if !containsAll(r.Claims, []string{key}) {
				c.Released = append(c.Released, key)
			}
		}
		// A hash lasts only if its key is stored. An intent that was recalled from the annotations is
		// not stored until it needs a person, since the replica that set them may be about to store the real one.
		c.Store = f.Stored || r.Exists() || r.Rival != nil || stop.Hash != "" || f.Applied || (r.Intent != nil && r.Scope != Scope{} && stop.Stalled)
	}
	owned := f.found() && !vanished(&f) && !f.needsClaim(f.Seen.Identity)
	c.Publish = r.Exists() && f.Connection != nil && !f.Object.Deleting && (owned || f.Running == Here)
	// A restore skips a Secret that exists, so one without the lost value would keep out the one that has it.
	c.Publish = c.Publish && (!r.AnswerLost || !f.Object.Policy.Manages())

	ready := c.Ready.Reason == ReasonAvailable || (c.Ready.Reason == "" && f.Object.Ready)
	drift := stop.Action != "" && !f.Object.Policy.Update && r.Exists() && !f.Object.Deleting
	switch {
	case stop.Stalled || c.Ready.Reason == ReasonCreateFailed || c.Ready.Reason == ReasonUnhealthy:
		c.Progress = Stalled
	case !ready || f.Running != Nowhere || (stop.Reason != ReasonSuccess && stop.Reason != ReasonPaused) || (stop.Action != "" && !drift):
		c.Progress = InProgress
	}
	if stop.Reason == ReasonUnhealthy {
		// The spec has been applied. It is the resource that does not work.
		c.Synced = Condition{Reason: ReasonSuccess}
	}
	return c
}

// Unrecorded concludes a reconcile that has no record to go by. With no reason for Ready, the status keeps its own.
func Unrecorded(stop Step, ready Reason) Conclusion {
	c := Conclusion{Ready: Condition{Reason: ready}, Synced: Condition{stop.Reason, stop.Message}}
	if stop.Stalled {
		c.Progress = Stalled
	} else if stop.Reason != ReasonSuccess && stop.Reason != ReasonPaused {
		c.Progress = InProgress
	}
	return c
}

func (f *Facts) ready(stop Step) Condition {
	r := &f.Record
	words := func(reason Reason, text string) Condition {
		if stop.Reason == reason && stop.Hash != "" {
			return Condition{reason, stop.Message}
		}
		return Condition{reason, text}
	}
	switch {
	case f.Object.Paused:
		return Condition{}
	case f.Object.Deleting:
		return Condition{Reason: ReasonDeleting}
	case r.CreateFailure != "":
		return words(ReasonCreateFailed, r.CreateFailure)
	case r.Deposed != nil && r.Intent != nil && r.Operation != nil && (f.Seen == nil || f.Seen.Health == Healthy):
		// The old resource serves for as long as the create of the new one runs.
		return Condition{}
	case !r.Exists():
		return f.absent()
	case r.Operation != nil && r.Operation.Action == Replace, r.Partial, r.Unseen:
		return Condition{Reason: ReasonCreating}
	case f.Seen == nil:
		return f.Unready
	case f.notFound() || vanished(f):
		return Condition{Reason: ReasonUnavailable}
	case f.Seen.Health == Unhealthy:
		return words(ReasonUnhealthy, f.Seen.HealthText)
	case f.Seen.Health == Provisioning && r.Starting:
		return Condition{ReasonCreating, f.Seen.HealthText}
	default:
		return Condition{Reason: ReasonAvailable}
	}
}

func (f *Facts) absent() Condition {
	switch r := &f.Record; {
	case r.Last.Action == Create && r.Last.Error != nil && r.Last.Error.Class == Failed:
		return Condition{ReasonCreateFailed, r.Last.Error.Message}
	case r.Rival == nil && f.Object.Policy.Create && (r.Intent != nil || f.Seen == nil || f.Create != nil):
		return Condition{Reason: ReasonCreating}
	default:
		return Condition{Reason: ReasonUnavailable}
	}
}
