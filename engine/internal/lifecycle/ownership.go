package lifecycle

import (
	"cmp"
	"slices"
)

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
	return !r.Exists() && f.found() && r.Name != "" && (r.Rival == nil || r.Rival.Fingerprint != f.Seen.Fingerprint) && f.Object.Policy.Manages() && !f.isFormer() && !f.accepts(f.offer(Create))
}

// refuseStranger leaves the stranger behind once the spec asks for another name.
func refuseStranger(f *Facts) Step {
	if f.Object.Policy.Create && f.Spec.Problem == nil {
		if f.Create == nil {
			return Step{Do: PlanCreate}
		}
		if existing := f.Create.Existing; f.Create.ID != "" && (existing == nil || existing.Name != f.Seen.Name) {
			f.Seen = &Observation{}
			return Step{}
		}
		f.Create = nil
	}
	return stalled(ReasonNameTaken, "the resource of this object is gone, and %q already exists again, which this object did not create; choose another name, or set the annotation %s=%s to take it over",
		f.Record.Name, AcceptAnnotation, f.offer(Create)).pending("", f.offer(Create)).backingOff()
}

func (f *Facts) needsClaim(id Identity) bool {
	recorded := f.Record.Exists() && containsAll(f.Record.Claims, id.Keys)
	return f.Object.Policy.Manages() && !recorded && !containsAll(f.Claimed, id.Keys)
}

func containsAll(all, some []string) bool {
	return !slices.ContainsFunc(some, func(key string) bool { return !slices.Contains(all, key) })
}

func claimSeen(f *Facts) Step { return Step{Do: Claim, Identity: f.Seen.Identity} }

// createdUnclaimed does not wait for a read, which may take minutes to show the resource. A copy of the object could claim it meanwhile.
func createdUnclaimed(f *Facts) bool { return len(f.Record.Unclaimed) > 0 && f.Object.Policy.Manages() }

func claimCreated(f *Facts) Step {
	if f.found() {
		return claimSeen(f)
	}
	return Step{Do: Claim, Identity: Identity{Keys: f.Record.Unclaimed}}
}

// FoundOwner takes in the answer to a Claim or a FindOwner, which is nil if no other object has the resource.
func (f *Facts) FoundOwner(step Step, owner *Owner) {
	r, id := &f.Record, step.Identity
	if createdUnclaimed(f) {
		// Whoever has been quicker is dealt with once the resource has been read.
		if r.Unclaimed = nil; owner != nil {
			return
		}
	}
	if step.Action == Replace && owner != nil {
		f.OtherOwner = owner
		return
	}
	switch f.Owner = owner; {
	case owner != nil:
		r.Rival = &Rival{Keys: id.Keys, Heir: owner.Name != "" && owner.HasResource, Barred: owner.Name == "" || f.barred(id)}
		if f.found() {
			r.Rival.Fingerprint = f.Seen.Fingerprint
		} else if f.Create != nil && f.Create.Existing != nil {
			r.Rival.Fingerprint = f.Create.Existing.Fingerprint
		}
		// The owner may not have noticed yet that a stranger's has taken the place of its own.
		r.Rival.Heir = r.Rival.Heir && (owner.Fingerprint == "" || owner.Fingerprint == r.Rival.Fingerprint)
	case step.Do == FindOwner:
		f.Unowned = true
	default:
		f.Claimed = append(slices.Clip(f.Claimed), id.Keys...)
		r.Claims = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Claims, id.Keys))))
	}
}

func (f *Facts) barred(id Identity) bool {
	rival := f.Record.Rival
	return (rival != nil && rival.Barred && slices.Equal(rival.Keys, id.Keys)) || (len(id.Keys) > 0 && slices.Equal(f.Record.Barred, id.Keys))
}

// ownedByAnother also holds once an owner elsewhere has let go: an object must not lie in wait for another tenant's resource.
func ownedByAnother(f *Facts) bool {
	// The create of a part of something else would take that over too.
	creates := f.Kind.Implicit && f.Create != nil && f.barred(f.Create.Identity)
	return f.Owner != nil || creates || (f.found() && f.Object.Policy.Manages() && f.barred(f.Seen.Identity))
}

func yieldToOwner(f *Facts) Step {
	f.Record.shelveResource()
	if f.Record.Intent = nil; f.Record.Deposed != nil {
		return reinstate(f)
	}
	ways := "; change this object's external name, delete it, or give it the management policy [Observe]"
	if f.Create != nil || f.ExternalName() == "" {
		ways = "; change the name in this object's spec, or delete the object"
	}
	f.Forget()
	if f.Object.Deleting {
		return Step{Do: Finalize}
	}
	switch {
	case f.Owner == nil:
		return stalled(ReasonAlreadyManaged, "an object in another namespace manages this resource, or did when this object first named it; if that has let go, delete this object and create it again to take the resource over").backingOff()
	case f.Owner.Name == "":
		return stalled(ReasonAlreadyManaged, "an object in another namespace manages this resource%s", ways).backingOff()
	default:
		return stalled(ReasonAlreadyManaged, "%s manages this resource%s", f.Owner.Name, ways).backingOff()
	}
}

func adopt(f *Facts) Step {
	r, seen, name := &f.Record, *f.Seen, cmp.Or(f.ExternalName(), f.Seen.Name)
	// With no fingerprint to go by, a resource is the former one only if that never vanished.
	former := r.Former
	returned := f.isFormer() || (former != nil && former.Name == name && former.Fingerprint == seen.Fingerprint && (r.Name == "" || r.Rival != nil))
	// Only an object that has been restored, or has lost its record, comes with the notes of a create and no record.
	restored := !f.Stored && f.Object.Annotations[CreatePendingAnnotation] != ""

	f.recallAlias(name)
	f.rename(name, f.Object.Annotations[ExternalNameAnnotation])
	r.Scope, r.NameArgument, r.Rival, r.Last, r.Replacing, r.NameUnchecked = f.Connection.Scope, seen.NameArgument, nil, Attempt{}, "", false
	f.Forget()
	if returned {
		r.State, r.Standing, r.Former = former.State, former.Standing, nil
		return Step{}
	}
	r.State, r.Standing = seen.State, Standing{Unseen: true, Starting: true, AnswerLost: restored}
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
	if r.Deposed != nil && f.Object.Policy.Manages() {
		wanted = slices.Concat(wanted, r.Deposed.Keys)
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
