package lifecycle

import (
	"cmp"
	"slices"
	"time"
)

// twinTime is how long after its create a resource is checked for twins. Later ones are likelier to be copies, which carry the tags too.
const twinTime = time.Hour

// notLookedUp leaves out a resource of ours that is part of something else, since that always reads as existing.
func notLookedUp(f *Facts) bool {
	r := &f.Record
	remade := r.Replacing != "" || (f.Kind.Implicit && r.Name != "" && r.Rival == nil && f.Object.Policy.Create)
	return !r.Exists() && f.Seen == nil && f.ExternalName() != "" && !remade
}

func importNamed(f *Facts) Step { return Step{Do: Import, Name: f.ExternalName()} }

// isFormer reports whether what was found is provably the resource that the record once had.
func (f *Facts) isFormer() bool {
	former := f.Record.Former
	return former != nil && former.Name == f.ExternalName() && former.Fingerprint != "" && former.Fingerprint == f.Seen.Fingerprint
}

// strangerFound holds if the external name is one that the record had before its resource went, and so not a user's word to adopt.
func strangerFound(f *Facts) bool {
	r := &f.Record
	return !r.Exists() && f.found() && r.Name != "" && r.Rival == nil && f.Object.Policy.Manages() && !f.isFormer() && !f.accepts(f.offer(Create))
}

func refuseStranger(f *Facts) Step {
	return stalled(ReasonNameTaken, "the resource of this object is gone, and %q already exists again, which this object did not create; choose another name, or set the annotation %s=%s to take it over",
		f.Record.Name, AcceptAnnotation, f.offer(Create)).pending("", f.offer(Create)).backingOff()
}

func (f *Facts) needsClaim(id Identity) bool {
	return f.Object.Policy.Manages() && !(f.Record.Exists() && containsAll(f.Record.Claims, id.Keys)) && !containsAll(f.Claimed, id.Keys)
}

func containsAll(all, some []string) bool {
	return !slices.ContainsFunc(some, func(key string) bool { return !slices.Contains(all, key) })
}

func claimSeen(f *Facts) Step { return Step{Do: Claim, Identity: f.Seen.Identity} }

// FoundOwner takes in the answer to a Claim or a FindOwner, which is nil if no other object has the resource.
func (f *Facts) FoundOwner(step Step, owner *Owner) {
	r, id := &f.Record, step.Identity
	switch f.Owner = owner; {
	case owner != nil:
		r.Rival = &Rival{Keys: id.Keys, Heir: owner.Name != "" && owner.HasResource, Barred: owner.Name == "" || f.barred(id)}
	case step.Do == FindOwner:
		f.Unowned = true
	default:
		f.Claimed = append(slices.Clip(f.Claimed), id.Keys...)
		r.Claims = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Claims, id.Keys))))
	}
}

func (f *Facts) barred(id Identity) bool {
	rival := f.Record.Rival
	return rival != nil && rival.Barred && slices.Equal(rival.Keys, id.Keys)
}

// ownedByAnother also holds once an owner elsewhere has let go: an object must not lie in wait for another tenant's resource.
func ownedByAnother(f *Facts) bool {
	return f.Owner != nil || (f.found() && f.Object.Policy.Manages() && f.barred(f.Seen.Identity))
}

func yieldToOwner(f *Facts) Step {
	f.Record.shelveResource()
	f.Record.Intent = nil
	f.Forget()
	if f.Object.Deleting {
		return Step{Do: Finalize}
	}
	const ways = "; change this object's name or external name, delete it, or give it the management policy [Observe]"
	switch {
	case f.Owner == nil:
		return stalled(ReasonAlreadyManaged, "an object in another namespace managed this resource, and has let go; to take it over, delete this object and create it again").backingOff()
	case f.Owner.Name == "":
		return stalled(ReasonAlreadyManaged, "an object in another namespace manages this resource"+ways).backingOff()
	default:
		return stalled(ReasonAlreadyManaged, "%s manages this resource"+ways, f.Owner.Name).backingOff()
	}
}

func adopt(f *Facts) Step {
	r, seen, name := &f.Record, *f.Seen, cmp.Or(f.ExternalName(), f.Seen.Name)
	// With no fingerprint to go by, a resource is the former one only if that never vanished.
	former := r.Former
	returned := f.isFormer() || (former != nil && former.Name == name && former.Fingerprint == seen.Fingerprint && (r.Name == "" || r.Rival != nil))
	// Only an object that has been restored, or has lost its record, comes with the notes of a create and no record.
	restored := !f.Stored && f.Object.Annotations[CreatePendingAnnotation] != ""

	f.rename(name, f.Object.Annotations[ExternalNameAnnotation])
	r.Scope, r.NameArgument, r.Rival, r.Last, r.Replacing = f.Connection.Scope, seen.NameArgument, nil, Attempt{}, ""
	f.Forget()
	if returned {
		r.State, r.Standing, r.Former = former.State, former.Standing, nil
		return Step{}
	}
	r.State, r.Standing = seen.State, Standing{Starting: true, AnswerLost: restored}
	f.Observed(seen)
	return Step{}
}

// keptClaims returns the claims that the record still has a use for.
func (f *Facts) keptClaims() []string {
	r := &f.Record
	var wanted []string
	switch {
	case !f.Object.Policy.Manages() || r.Rival != nil:
	case r.Exists() && f.found():
		wanted = f.Seen.Identity.Keys
	case r.Exists() || r.Intent != nil || (f.Applied && r.Last.Error != nil):
		return r.Claims
	case f.Create != nil && f.Create.Existing == nil:
		wanted = f.Create.Identity.Keys
	}
	if containsAll(wanted, r.Claims) {
		return r.Claims
	}
	kept := slices.DeleteFunc(slices.Clone(r.Claims), func(key string) bool { return !slices.Contains(wanted, key) })
	if len(kept) == 0 {
		return nil
	}
	return kept
}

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
	return len(r.Twins) > 0 || (!f.Memory.TwinsSought && f.Now.Before(r.Created.Add(twinTime)))
}

// FoundTwins takes in the answer to SearchTwins. After a search that failed, the next reconcile tries again.
func (f *Facts) FoundTwins(ids []string, err *Error) {
	f.Twins = &Twins{IDs: ids}
	f.Memory.TwinsSought = err == nil || !err.Class.Transient()
	if err == nil && !slices.Equal(ids, f.Record.Twins) {
		f.Record.Twins = ids
	}
}
