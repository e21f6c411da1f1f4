package lifecycle

// namesNothing holds if the user gave an ID that no create can give a resource.
func namesNothing(f *Facts) bool {
	r := &f.Record
	return !r.Exists() && r.Intent == nil && r.Name == "" && f.notFound() && f.Seen.AssignedID
}

func refuseUnknownName(f *Facts) Step {
	return stalled(ReasonExternalNameNotFound, "no resource has the external name %q, and only the cloud can assign such a name; correct the annotation %s, or remove it to have a new resource created",
		f.ExternalName(), ExternalNameAnnotation).backingOff()
}

func stayAbsent(f *Facts) Step {
	return stalled(ReasonError, "the external resource does not exist: there is no resource with the external name %q, and the management policies do not allow creating one", f.ExternalName())
}

// supplyPassword never gives a live resource a new password unasked, since its Secret may only be restored late.
func supplyPassword(f *Facts) Step {
	hash := f.offer(Update)
	switch {
	case !f.Record.Exists() || (f.Object.Policy.Manages() && f.Seen.KnowsPasswords):
		return Step{Do: Generate}
	case !f.Object.Policy.Update:
		return waiting(f.Spec.Ungenerated)
	case f.approves(hash):
		return Step{Do: Generate}
	default:
		return stalled(ReasonSecretLost, "%s is missing, and the resource's password is not known; restore the Secret, or set the annotation %s=%s to give the resource a new password",
			f.Spec.Ungenerated, ApproveAnnotation, hash).pending("", hash)
	}
}

// nameTaken asks who owns what is there, to name the owner and to let an heir take over.
func nameTaken(f *Facts) Step {
	existing, rival := f.Create.Existing, f.Record.Rival
	inherits := rival != nil && rival.Heir && rival.Fingerprint == existing.Fingerprint && containsAll(rival.Keys, existing.Identity.Keys)
	switch {
	case f.Record.Intent == nil && !f.Unowned:
		return Step{Do: FindOwner, Identity: existing.Identity}
	case f.Record.Intent != nil, rival == nil && f.Record.Name == existing.Name, inherits:
		// It may be ours: an interrupted create has shown since the search, or its owner has let go. The earlier rules tell.
		f.Seen, f.Create = existing, nil
		return Step{}
	case f.Record.MayHaveMade():
		return stalled(ReasonNameTaken, "%q already exists. It appeared during this object's create, which the cloud refused, so it is a stranger's or the result of a request that the SDK repeated. If it is this object's, set the annotation %s to %[1]q; if not, choose another name",
			existing.Name, ExternalNameAnnotation).backingOff()
	default:
		return refuseExisting(existing)
	}
}

func refuseExisting(existing *Observation) Step {
	return stalled(ReasonNameTaken, "%q already exists, and this resource did not create it; choose another name, or set the annotation %s to %[1]q to take it over",
		existing.Name, ExternalNameAnnotation).backingOff()
}

func createResource(f *Facts) Step {
	// What another object owned is gone, so there is nothing to inherit. It may yet be only slow to show.
	if rival := f.Record.Rival; rival != nil && rival.Barred {
		f.Record.Barred = rival.Keys
	}
	f.Record.Rival = nil
	// The approval of a replacement covers the create with which it ends.
	if step, held := f.awaitApproval(f.Create); held && f.Record.Replacing != f.Spec.Digest {
		return step
	}
	return f.apply(Create, f.Create)
}
