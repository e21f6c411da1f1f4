package lifecycle

// finalizersRemain follows Crossplane: whoever else holds the object may still
// need the resource. An orphan waits only for the garbage collector, which
// would otherwise take the Secrets that are left to the resource.
func finalizersRemain(f *Facts) bool {
	o := f.Object
	return o.Deleting && o.Finalizer && (o.Foreground || (o.OtherFinalizers && o.Policy.Delete))
}

func awaitFinalizers(*Facts) Step { return waiting("the object's other finalizers to be removed") }

func nameChanged(f *Facts) bool { return f.Record.Name != "" && f.ExternalName() != f.Record.Name }

// renamed is false while the create of a successor is open, since the new name then says what that made.
func renamed(f *Facts) bool {
	return nameChanged(f) && (f.Record.Deposed == nil || f.Record.Intent == nil)
}

// letGo leaves the old resource as it is. Its Secrets go first, so that they are never taken for the new one's.
func letGo(f *Facts) Step {
	if !f.Unpublished {
		return Step{Do: Unpublish}
	}
	old := f.Record
	old.shelveResource()
	f.Record = Record{Former: old.Former, Claims: old.Claims, Key: old.Key, Applied: old.Applied}
	f.Forget()
	if old.Intent != nil {
		// The new name may be a person's answer to what this create made.
		f.Record.Scope, f.Record.Intent = old.Scope, old.Intent
	}
	return Step{}
}

// nothingToDelete is false for an object that has lost its record, whose external name may still lead to a resource.
func nothingToDelete(f *Facts) bool {
	r := &f.Record
	known := (f.Stored && !r.NameUnchecked) || f.ExternalName() == ""
	return f.Object.Deleting && (!f.Object.Finalizer || r.Deleted || (!r.Exists() && r.Intent == nil && known))
}

// secretsOutlived is false for an object that has yielded to an owner, since its Secrets still work.
func secretsOutlived(f *Facts) bool {
	r := &f.Record
	return !r.Exists() && r.Name != "" && r.Rival == nil && r.Deposed == nil && r.Intent == nil && !f.Unpublished
}

func inUse(f *Facts) bool { return f.Object.Deleting && f.Spec.InUse != nil }

func awaitDependants(f *Facts) Step {
	return Step{Do: Stop, Reason: ReasonInUse, Message: f.Spec.InUse.Message}.until(f.Spec.InUse.Until)
}

// updateMayFreeDelete covers a delete that is refused until a field is changed, which the user has then done.
func updateMayFreeDelete(f *Facts) bool {
	last := f.Record.Last
	return f.Object.Deleting && f.Object.Policy.Update && last.Action == Delete && last.Error != nil && !last.Error.Class.Transient() &&
		f.Spec.Problem == nil && f.Spec.Ungenerated == "" && f.Memory.UpdatedFor != f.Spec.Digest
}

func updateBeforeDelete(f *Facts) Step {
	if f.Update == nil {
		return Step{Do: PlanUpdate}
	}
	if f.Update.Action == Update && f.Update.Obstacle == nil {
		if _, held := f.awaitApproval(f.Update); !held {
			return f.apply(Update, f.Update)
		}
	}
	f.Memory.UpdatedFor = f.Spec.Digest
	return Step{}
}

func deleteResource(f *Facts) Step {
	if f.Delete == nil {
		return Step{Do: PlanDelete}
	}
	if step, held := f.awaitApproval(f.Delete); held {
		return step
	}
	return f.apply(Delete, f.Delete)
}
