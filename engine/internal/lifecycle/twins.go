package lifecycle

import (
	"slices"
	"time"
)

// twinTime is how long after its create a resource is checked for twins. Later ones are likelier to be copies, which carry the tags too.
const twinTime = time.Hour

// twinsNotSought covers an SDK that repeats a create whose answer it lost, inside the provider.
// The search lists the whole region, so it does not hold up Ready.
func twinsNotSought(f *Facts) bool {
	return f.Twins == nil && f.twinsDue() && (f.Object.Ready || f.Object.Deleting)
}

func (f *Facts) twinsDue() bool {
	r := &f.Record
	if !r.Exists() || !f.found() || f.Seen.Tag == "" || r.TwinsAccepted {
		return false
	}
	return len(r.Twins) > 0 || (f.Memory.TwinsSought != f.Seen.Tag && f.Now.Before(r.Created.Add(twinTime)))
}

// FoundTwins takes in the answer to SearchTwins. After a search that failed, the next reconcile tries again.
func (f *Facts) FoundTwins(ids []string, err *Error) {
	f.Twins = &Twins{IDs: ids, Error: err}
	if err == nil || (err.Class.Transient() && err.Class != Denied) {
		f.Memory.SearchRefused = time.Time{}
	} else if f.Memory.SearchRefused.IsZero() {
		f.Memory.SearchRefused = f.Now
	}
	// Twins are for the record to remember. Should its write fail, they must be sought again.
	if f.Memory.TwinsSought = ""; (err == nil && len(ids) == 0) || (f.cannotSearch() && err.Class != Denied) {
		f.Memory.TwinsSought = f.Seen.Tag
	}
	if err == nil && !slices.Equal(ids, f.Record.Twins) {
		f.Record.Twins = ids
	}
}

// cannotSearch needs more than one refusal: a token may just have expired, or an item have vanished during the listing.
func (f *Facts) cannotSearch() bool {
	since := f.Memory.SearchRefused
	return !since.IsZero() && !f.Now.Before(since.Add(settleTime))
}

// twinsOpen holds while there is a twin, or may be one. The resource must stay until then, since its tag is all that leads to a twin.
// Credentials that may not list would keep it for nothing.
func (f *Facts) twinsOpen() bool {
	failed := f.Twins != nil && f.Twins.Error != nil && !f.cannotSearch()
	return len(f.Record.Twins) > 0 || (failed && f.twinsDue())
}

func twinsHoldDelete(f *Facts) bool { return f.Object.Deleting && f.Record.Exists() && f.twinsOpen() }

func holdForTwins(f *Facts) Step {
	switch {
	case len(f.Record.Twins) == 0:
		return waiting("the search for duplicates of the resource: " + f.Twins.Error.Message).backingOff()
	case faultAccepted(f):
		return acceptFault(f)
	default:
		return reportFault(f)
	}
}
