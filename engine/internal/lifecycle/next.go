package lifecycle

// A rule is one row of the table. The first whose condition holds decides.
type rule struct {
	name string
	when func(*Facts) bool
	then func(*Facts) Step
}

// A phase is a run of rules about one question.
type phase struct {
	name  string
	rules []rule
}

var table = []phase{
	{"Busy", []rule{
		{"paused", func(f *Facts) bool { return f.Object.Paused }, paused},
		{"operation runs here", func(f *Facts) bool { return f.Running == Here }, awaitOperation},
		{"operation runs elsewhere", func(f *Facts) bool { return f.Running == Elsewhere }, awaitReplica},
		{"operation was cut off", func(f *Facts) bool { return f.Record.Operation != nil }, forgetOperation},
		{"created and not claimed", createdUnclaimed, claimCreated},
		{"operation has just failed", justFailed, repeatLater},
	}},
	{"Leaving", []rule{
		{"nothing has replaced the deposed resource", noSuccessor, reinstate},
		{"other finalizers remain", finalizersRemain, awaitFinalizers},
		{"orphaned", func(f *Facts) bool { return f.Object.Deleting && !f.Object.Policy.Delete }, do(Orphan)},
		{"external name changed", renamed, letGo},
		{"record lost during a create", createWasUnderWay, recallIntent},
		{"nothing to delete", nothingToDelete, do(Finalize)},
		{"secrets outlived the resource", secretsOutlived, do(Unpublish)},
	}},
	{"Inputs", []rule{
		{"spec not resolved", func(f *Facts) bool { return f.Spec == nil }, do(Resolve)},
		{"nothing to observe yet", nothingToObserve, specProblem},
		{"not connected", func(f *Facts) bool { return f.Connection == nil }, do(Connect)},
		{"account changed", moved, followMove},
	}},
	{"Known resource", []rule{
		{"not read", func(f *Facts) bool { return f.Record.Exists() && f.Seen == nil }, do(Read)},
		{"new and not shown yet", mayStillShow, awaitShowing},
		{"gone, or another in its place", vanished, dropVanished},
	}},
	{"Open create", []rule{
		{"can be made twice", canBeMadeTwice, closeIntent},
		{"not looked for", notLookedFor, lookForCreated},
		{"found", func(f *Facts) bool { return f.Record.Intent != nil && f.found() }, recoverCreated},
		{"made nothing", madeNothing, closeIntent},
		{"may show soon", mayShowSoon, awaitCreated},
		{"only a person can tell", cannotRepeat, askAboutCreate},
	}},
	{"Ownership", []rule{
		{"named and not looked up", notLookedUp, importNamed},
		{"stranger under our name", strangerFound, refuseStranger},
		{"owned by another", ownedByAnother, yieldToOwner},
		{"not claimed", func(f *Facts) bool { return f.found() && f.needsClaim(f.Seen.Identity) }, claimSeen},
		{"adopted", func(f *Facts) bool { return !f.Record.Exists() && f.found() }, adopt},
	}},
	{"Twins", []rule{
		{"twins not looked for", twinsNotSought, do(SearchTwins)},
		{"twin would be left behind", twinsHoldDelete, holdForTwins},
	}},
	{"Delete", []rule{
		{"already gone", func(f *Facts) bool { return f.Object.Deleting && !f.Record.Exists() }, do(Finalize)},
		{"dependants go first", inUse, awaitDependants},
		{"deposed resource goes first", func(f *Facts) bool { return f.Object.Deleting && f.Record.Deposed != nil }, deleteDeposed},
		{"delete refused, spec not applied", updateMayFreeDelete, updateBeforeDelete},
		{"to be deleted", func(f *Facts) bool { return f.Object.Deleting }, deleteResource},
	}},
	{"Spec", []rule{
		{"spec cannot be applied", func(f *Facts) bool { return f.Spec.Problem != nil }, specProblem},
		{"external name names nothing", namesNothing, refuseUnknownName},
		{"absent, and no create allowed", func(f *Facts) bool { return !f.Record.Exists() && !f.Object.Policy.Create }, stayAbsent},
		{"password missing", func(f *Facts) bool { return f.Spec.Ungenerated != "" }, supplyPassword},
	}},
	{"Create", []rule{
		{"create not planned", func(f *Facts) bool { return !f.Record.Exists() && f.Create == nil }, do(PlanCreate)},
		{"name taken", func(f *Facts) bool { return !f.Record.Exists() && f.Create.Existing != nil }, nameTaken},
		{"to be created", func(f *Facts) bool { return !f.Record.Exists() }, createResource},
	}},
	{"Faulty resource", []rule{
		{"create ended badly meanwhile", failedUnwatched, noteCreateFailure},
		{"still being created", stillProvisioning, awaitProvisioning},
		{"fault accepted", faultAccepted, acceptFault},
		{"replacement of a faulty one approved", faultyReplacementApproved, replaceFaulty},
	}},
	{"Update", []rule{
		{"update not planned", func(f *Facts) bool { return f.Update == nil }, do(PlanUpdate)},
		{"create failed", createFailed, reportFault},
		{"deposed resource remains", deposedDue, deleteDeposed},
		{"nothing differs", func(f *Facts) bool { return f.Update.Action == "" }, upToDate},
		{"no update allowed", func(f *Facts) bool { return !f.Object.Policy.Update }, showDrift},
		{"to be updated", func(f *Facts) bool { return f.Update.Action == Update }, updateResource},
		{"next version due", nextVersionDue, makeNextVersion},
		{"replacement not allowed", replacementHeld, holdReplacement},
		{"to be replaced", func(*Facts) bool { return true }, replaceResource},
	}},
}

const maxNotes = 100

// Next returns the step that the facts call for, and the facts as the rules leave them.
func Next(f Facts) (Step, Facts) {
	// Each rule that only takes a note makes its own condition false. Should two undo each other, one resource must not hang a worker.
	var step Step
	for range maxNotes {
		if step = first(&f); step.Do != note {
			return step, f
		}
	}
	return stalled(ReasonError, "the rule %q keeps applying, which is a bug in Terrakind", step.Rule), f
}

func first(f *Facts) Step {
	for _, phase := range table {
		for _, rule := range phase.rules {
			if rule.when(f) {
				step := rule.then(f)
				step.Rule = rule.name
				return step
			}
		}
	}
	panic("the last rule always holds")
}
