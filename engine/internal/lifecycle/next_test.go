package lifecycle

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	now     = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	scope   = Scope{ProviderConfig: "default", Account: "111"}
	present = State{Attributes: json.RawMessage(`{"id":"a"}`)}
	key     = Identity{Keys: []string{"key"}}
)

// fresh is a new object that is connected and has no resource.
func fresh() Facts {
	return Facts{
		Now:    now,
		Object: Object{Name: "x", Annotations: map[string]string{}, Policy: Policy{Create: true, Update: true, Delete: true}, Finalizer: true},
		Spec:   &Spec{Digest: "spec"}, Connection: &Connection{Scope: scope},
	}
}

// existing has a resource that has been read and claimed.
func existing() Facts {
	f := fresh()
	f.Object.Annotations[ExternalNameAnnotation] = "a"
	f.Stored, f.Claimed = true, key.Keys
	f.Record = Record{Scope: scope, Name: "a", State: present, Claims: key.Keys, Standing: Standing{Created: now.Add(-24 * time.Hour)}}
	f.Seen = &Observation{State: present, Name: "a", Identity: key}
	return f
}

// interrupted has a create that got no answer a minute ago, and of which a search has found nothing.
func interrupted() Facts {
	f := fresh()
	f.Stored, f.Seen = true, &Observation{}
	f.Record = Record{Scope: scope, Intent: &Intent{Unanswered: now.Add(-time.Minute)}}
	return f
}

// adopting names a resource that an import has found.
func adopting() Facts {
	f := fresh()
	f.Object.Annotations[ExternalNameAnnotation], f.Seen = "a", existing().Seen
	return f
}

// replacing has a plan that needs a new resource.
func replacing() Facts {
	f := existing()
	f.Update, f.Create, f.Delete = &Plan{Action: Replace, Hash: "hash"}, &Plan{Action: Create}, &Plan{Action: Delete}
	return f
}

// succeeding has a stateless resource that may be replaced, and whose successor can be there beside it.
func succeeding() Facts {
	f := replacing()
	f.Kind.Stateless, f.Create.Independent, f.Object.Annotations[ReplaceAnnotation] = true, true, "stateless"
	return f
}

// succeeded has the new resource, and the old one, which has been read.
func succeeded() Facts {
	f := succeeding()
	f.Update, f.Retire, f.SeenDeposed, f.Claimed = &Plan{}, &Plan{Action: Delete}, &Observation{State: present}, []string{"key", "old"}
	f.Record.Deposed = &Deposed{Former: Former{Name: "old", State: present}, Scope: scope, Keys: []string{"old"}, Hash: "hash"}
	return f
}

type want struct {
	do     Verb
	action Action
	reason Reason
}

// The cases give, for some facts, the row that decides and its step. after, if set, must hold for the facts that the row leaves.
var cases = []struct {
	row   string
	base  func() Facts
	with  func(*Facts)
	want  want
	after func(*Facts) bool
}{
	{"paused", existing, func(f *Facts) { f.Object.Paused, f.Object.Deleting = true, true }, want{Stop, "", ReasonPaused}, nil},
	{"operation runs here", existing, func(f *Facts) { f.Running, f.Object.Deleting = Here, true }, want{Stop, "", ReasonSuccess}, nil},
	{"operation runs elsewhere", existing, func(f *Facts) { f.Running = Elsewhere }, want{Stop, "", ReasonSuccess}, nil},
	{"operation was cut off", interrupted, func(f *Facts) { f.Record.Operation = &Operation{Action: Create} }, want{},
		func(f *Facts) bool { return f.Record.Operation == nil && f.Record.Intent.Unanswered.Equal(now) }},
	{"created and not claimed", existing, func(f *Facts) { f.Seen, f.Record.Unclaimed = nil, key.Keys }, want{do: Claim}, nil},
	{"operation has just failed", existing, func(f *Facts) { f.Applied, f.Record.Last = true, Attempt{Action: Update, Error: &Error{Class: Failed}} }, want{Stop, "", ReasonUpdateFailed}, nil},
	{"operation has just failed", existing, func(f *Facts) {
		f.Applied, f.Record.Last = true, Attempt{Action: Update, Error: &Error{Class: Refused}}
	}, want{Stop, "", ReasonError}, nil},

	{"nothing has replaced the deposed resource", succeeded, func(f *Facts) { f.Record.dropResource() }, want{},
		func(f *Facts) bool { return f.ExternalName() == "old" && f.Record.Exists() && f.Record.Deposed == nil }},
	{"other finalizers remain", existing, func(f *Facts) { f.Object.Deleting, f.Object.OtherFinalizers = true, true }, want{Stop, "", ReasonWaiting}, nil},
	{"orphaned", existing, func(f *Facts) {
		f.Object.Deleting, f.Object.OtherFinalizers, f.Object.Policy.Delete = true, true, false
	}, want{do: Orphan}, nil},
	{"external name changed", existing, func(f *Facts) { f.Object.Annotations[ExternalNameAnnotation] = "b" }, want{do: Unpublish}, nil},
	{"external name changed", existing, func(f *Facts) { f.Object.Annotations[ExternalNameAnnotation], f.Unpublished = "b", true }, want{},
		func(f *Facts) bool { return !f.Record.Exists() && f.Record.Former.Name == "a" }},
	{"record lost during a create", fresh, func(f *Facts) {
		f.Object.Annotations[CreatePendingAnnotation], f.Object.Annotations[OwnerTagAnnotation] = "then", f.OwnerTag()
	}, want{}, func(f *Facts) bool { return f.Record.Intent.Tag == f.OwnerTag() }},
	// The external name is that of a resource which has vanished, and the open create was to make it again.
	{"record lost during a create", adopting, func(f *Facts) {
		a := f.Object.Annotations
		a[CreatePendingAnnotation], a[OwnerTagAnnotation], a[priorNameAnnotation] = "then", f.OwnerTag(), "a"
	}, want{}, func(f *Facts) bool { return f.namedByPerson() == "" && !f.Record.Made() }},
	{"nothing to delete", fresh, func(f *Facts) { f.Object.Deleting = true }, want{do: Finalize}, nil},
	{"secrets outlived the resource", existing, func(f *Facts) { f.Record.dropResource() }, want{do: Unpublish}, nil},

	{"spec not resolved", fresh, func(f *Facts) { f.Spec = nil }, want{do: Resolve}, nil},
	{"nothing to observe yet", fresh, func(f *Facts) { f.Spec.Problem = WaitingFor("a Secret") }, want{Stop, "", ReasonWaiting}, nil},
	{"not connected", fresh, func(f *Facts) { f.Connection = nil }, want{do: Connect}, nil},
	{"account changed", existing, func(f *Facts) { f.Connection.Scope.Account, f.Seen = "222", nil }, want{do: Locate}, nil},
	{"account changed", existing, func(f *Facts) { f.Connection.Scope.Account, f.Seen = "222", &Observation{} }, want{Stop, "", ReasonError}, nil},
	{"account changed", existing, func(f *Facts) { f.Connection.Scope.ProviderConfig = "second" }, want{},
		func(f *Facts) bool { return f.Record.Scope.ProviderConfig == "second" }},

	{"not read", existing, func(f *Facts) { f.Seen, f.Spec.Problem = nil, WaitingFor("a reference") }, want{do: Read}, nil},
	{"new and not shown yet", existing, func(f *Facts) {
		f.Record.Created, f.Record.Unseen = now.Add(-5*time.Minute), true
		f.Observed(Observation{})
	}, want{Stop, "", ReasonWaiting}, nil},
	{"new and not shown yet", existing, func(f *Facts) {
		f.Record.Shown = now.Add(-time.Second)
		f.Observed(Observation{})
	}, want{Stop, "", ReasonWaiting}, nil},
	{"gone, or another in its place", existing, func(f *Facts) { f.Observed(Observation{}) }, want{}, func(f *Facts) bool { return !f.Record.Exists() }},
	{"gone, or another in its place", existing, func(f *Facts) { f.Record.Fingerprint, f.Seen.Fingerprint = "ours", "theirs" }, want{},
		func(f *Facts) bool { return f.Record.Former.Fingerprint == "ours" }},

	{"can be made twice", interrupted, func(f *Facts) { f.Kind.Implicit = true }, want{}, func(f *Facts) bool { return f.Record.Intent == nil }},
	{"not looked for", interrupted, func(f *Facts) { f.Seen, f.Record.Intent.ID, f.Kind.Implicit = nil, "a", true }, want{do: Search}, nil},
	{"not looked for", interrupted, func(f *Facts) { f.Seen, f.Object.Annotations[ExternalNameAnnotation] = nil, "a" }, want{do: Import}, nil},
	{"found", interrupted, func(f *Facts) { f.Seen, f.Record.Intent.Failure = existing().Seen, "no capacity" }, want{},
		func(f *Facts) bool {
			return f.Record.Name == "a" && f.Record.Partial && f.Record.CreateFailure == "no capacity"
		}},
	{"made nothing", interrupted, func(f *Facts) { f.Record.Intent.Tag, f.Record.Intent.Answered = "tag", true }, want{}, func(f *Facts) bool { return f.Record.Intent == nil }},
	{"made nothing", interrupted, func(f *Facts) { f.Record.Intent.Asked, f.Object.Annotations[OwnerTagAnnotation] = true, f.OwnerTag() }, want{}, nil},
	{"may show soon", interrupted, func(f *Facts) { f.Record.Intent.ID, f.Object.Deleting = "a", true }, want{Stop, "", ReasonWaiting}, nil},
	{"may show soon", interrupted, func(f *Facts) { f.Record.Intent.Answered, f.Record.Intent.Failure = true, "no capacity" }, want{Stop, "", ReasonWaiting}, nil},
	// A copy's source has put back the original's tag.
	{"only a person can tell", interrupted, func(f *Facts) {
		f.Record.Intent.Asked, f.Object.Annotations[OwnerTagAnnotation] = true, tagFor("random", "another")
	}, want{Stop, Create, ReasonCreateOutcomeUnknown}, nil},
	// Both annotations are gone, which is a tool's doing and no answer.
	{"only a person can tell", interrupted, func(f *Facts) { f.Record.Intent.Asked = true }, want{Stop, Create, ReasonCreateOutcomeUnknown}, nil},

	{"named and not looked up", adopting, func(f *Facts) { f.Seen = nil }, want{do: Import}, nil},
	{"stranger under our name", adopting, func(f *Facts) {
		f.Record.Name, f.Unpublished, f.Create = "a", true, &Plan{ID: "a", Existing: f.Seen}
	}, want{Stop, "", ReasonNameTaken}, nil},
	{"stranger under our name", adopting, func(f *Facts) { f.Record.Name, f.Unpublished, f.Create = "a", true, &Plan{ID: "b"} }, want{}, (*Facts).notFound},
	{"owned by another", adopting, func(f *Facts) { f.Owner = &Owner{} }, want{Stop, "", ReasonAlreadyManaged}, nil},
	{"owned by another", adopting, func(f *Facts) { f.Owner, f.Object.Deleting = &Owner{}, true }, want{do: Finalize}, nil},
	{"owned by another", adopting, func(f *Facts) { f.Record.Rival = &Rival{Keys: key.Keys, Barred: true} }, want{Stop, "", ReasonAlreadyManaged}, nil},
	{"not claimed", adopting, func(*Facts) {}, want{do: Claim}, nil},
	{"adopted", adopting, func(f *Facts) { f.Claimed = key.Keys }, want{}, func(f *Facts) bool { return f.Record.Exists() && f.Record.Name == "a" }},
	{"adopted", adopting, func(f *Facts) { f.Object.Policy = Policy{} }, want{}, func(f *Facts) bool { return f.Record.Exists() && f.Record.Claims == nil }},
	{"adopted", adopting, func(f *Facts) {
		f.Claimed, f.Object.Annotations[GivenNameAnnotation], f.Object.Annotations[actualNameAnnotation] = key.Keys, "given", "a"
	}, want{}, func(f *Facts) bool { return slices.Equal(f.Record.Aliases, []string{"given"}) }},

	{"twins not looked for", existing, func(f *Facts) { f.Record.Created, f.Seen.Tag, f.Object.Ready = now, "tag", true }, want{do: SearchTwins}, nil},
	{"twin would be left behind", existing, func(f *Facts) { f.Object.Deleting, f.Record.Twins = true, []string{"b"} }, want{Stop, "", ReasonDuplicateFound}, nil},
	{"twin would be left behind", existing, func(f *Facts) {
		f.Object.Deleting, f.Record.Created, f.Seen.Tag = true, now, "tag"
		f.FoundTwins(nil, &Error{Class: Throttled})
	}, want{Stop, "", ReasonWaiting}, nil},
	{"twin would be left behind", existing, func(f *Facts) {
		f.Object.Deleting, f.Record.Created, f.Seen.Tag = true, now, "tag"
		f.FoundTwins(nil, &Error{Class: Denied})
	}, want{Stop, "", ReasonWaiting}, nil},

	{"already gone", adopting, func(f *Facts) { f.Object.Deleting, f.Seen = true, &Observation{} }, want{do: Finalize}, nil},
	{"dependants go first", existing, func(f *Facts) { f.Object.Deleting, f.Spec.InUse = true, &Hold{} }, want{Stop, "", ReasonInUse}, nil},
	{"deposed resource goes first", succeeded, func(f *Facts) { f.Object.Deleting = true }, want{Apply, Retire, ""}, nil},
	{"delete refused, spec not applied", existing, func(f *Facts) {
		f.Object.Deleting, f.Record.Last, f.Update = true, Attempt{Action: Delete, Error: &Error{Class: Refused}}, &Plan{Action: Update}
	}, want{Apply, Update, ""}, nil},
	{"to be deleted", replacing, func(f *Facts) { f.Object.Deleting = true }, want{Apply, Delete, ""}, nil},
	{"to be deleted", replacing, func(f *Facts) {
		f.Object.Deleting, f.Delete.Obstacle = true, &Obstacle{Reason: ReasonDeletionProtected}
	}, want{Stop, Delete, ReasonDeletionProtected}, nil},
	{"to be deleted", replacing, func(f *Facts) { f.Object.Deleting, f.Object.Annotations[ApprovalAnnotation] = true, " Destructive" }, want{Stop, Delete, ReasonAwaitingApproval}, nil},
	// Credentials that may not list hold no delete for long.
	{"to be deleted", replacing, func(f *Facts) {
		f.Object.Deleting, f.Record.Created, f.Seen.Tag, f.Memory.SearchRefused = true, now, "tag", now.Add(-settleTime)
		f.FoundTwins(nil, &Error{Class: Denied})
	}, want{Apply, Delete, ""}, nil},

	{"spec cannot be applied", existing, func(f *Facts) { f.Spec.Problem = &Error{Class: Refused} }, want{Stop, "", ReasonError}, nil},
	{"external name names nothing", adopting, func(f *Facts) { f.Seen = &Observation{AssignedID: true} }, want{Stop, "", ReasonExternalNameNotFound}, nil},
	{"absent, and no create allowed", fresh, func(f *Facts) { f.Object.Policy.Create = false }, want{Stop, "", ReasonError}, nil},
	{"password missing", fresh, func(f *Facts) { f.Spec.Ungenerated = "password" }, want{do: Generate}, nil},
	{"password missing", existing, func(f *Facts) { f.Spec.Ungenerated = "password" }, want{Stop, "", ReasonSecretLost}, nil},

	{"create not planned", fresh, func(*Facts) {}, want{do: PlanCreate}, nil},
	// A copy has the original's annotations, whose tag was not made for its name.
	{"create not planned", fresh, func(f *Facts) {
		f.Object.Annotations[CreatePendingAnnotation], f.Object.Annotations[OwnerTagAnnotation], f.Object.Name = "then", f.OwnerTag(), "copy"
	}, want{do: PlanCreate}, nil},
	{"name taken", fresh, func(f *Facts) { f.Create = &Plan{Existing: existing().Seen} }, want{do: FindOwner}, nil},
	{"name taken", fresh, func(f *Facts) { f.Create, f.Unowned = &Plan{Existing: existing().Seen}, true }, want{Stop, "", ReasonNameTaken}, nil},
	{"to be created", fresh, func(f *Facts) { f.Create = &Plan{Action: Create, Identity: key} }, want{do: Claim}, nil},
	{"to be created", fresh, func(f *Facts) { f.Create = &Plan{Action: Create} }, want{Apply, Create, ""}, nil},

	{"create ended badly meanwhile", existing, func(f *Facts) { f.Record.Partial, f.Record.Starting, f.Seen.Health = true, true, Unhealthy }, want{},
		func(f *Facts) bool { return f.Record.CreateFailure != "" }},
	{"still being created", existing, func(f *Facts) { f.Record.Partial, f.Record.Starting, f.Seen.Health = true, true, Provisioning }, want{Stop, "", ReasonSuccess}, nil},
	{"fault accepted", existing, func(f *Facts) {
		f.Record.CreateFailure, f.Object.Annotations[AcceptAnnotation] = "no capacity", f.faultHash(ReasonCreateFailed)
	}, want{}, func(f *Facts) bool { return f.Record.CreateFailure == "" }},
	{"replacement of a faulty one approved", replacing, func(f *Facts) {
		f.Seen.Health, f.Object.Annotations[ApproveAnnotation] = Unhealthy, f.faultHash(ReasonUnhealthy)
	}, want{Apply, Replace, ""}, nil},

	{"update not planned", existing, func(*Facts) {}, want{do: PlanUpdate}, nil},
	{"create failed", existing, func(f *Facts) { f.Record.CreateFailure, f.Update = "no capacity", &Plan{} }, want{Stop, Replace, ReasonCreateFailed}, nil},
	{"nothing differs", existing, func(f *Facts) { f.Update = &Plan{} }, want{Stop, "", ReasonSuccess}, nil},
	{"nothing differs", existing, func(f *Facts) { f.Update, f.Seen.Health = &Plan{}, Unhealthy }, want{Stop, Replace, ReasonUnhealthy}, nil},
	{"no update allowed", existing, func(f *Facts) { f.Update, f.Object.Policy.Update = &Plan{Action: Update}, false }, want{Stop, Update, ReasonSuccess}, nil},
	{"to be updated", existing, func(f *Facts) { f.Update = &Plan{Action: Update} }, want{Apply, Update, ""}, nil},
	{"to be updated", existing, func(f *Facts) {
		f.Update = &Plan{Action: Update, Fields: []string{"size"}}
		f.Record.Last = Attempt{Action: Update, Inputs: f.inputs(), Count: 1, Fields: f.Update.Fields, Ended: now}
	}, want{Stop, Update, ReasonUpdateIneffective}, nil},
	{"deposed resource remains", succeeded, func(*Facts) {}, want{Apply, Retire, ""}, nil},
	{"deposed resource remains", succeeded, func(f *Facts) { delete(f.Object.Annotations, ReplaceAnnotation) }, want{Stop, Replace, ReasonReplacementRequired}, nil},
	{"deposed resource remains", succeeded, func(f *Facts) { f.Record.Deposed.Keys = key.Keys }, want{}, nil},
	{"deposed resource remains", succeeded, func(f *Facts) { f.Record.Deposed.Fingerprint, f.SeenDeposed.Fingerprint = "ours", "theirs" }, want{}, nil},
	{"deposed resource remains", succeeded, func(f *Facts) { f.Object.Annotations[AcceptAnnotation] = "hash" }, want{}, nil},
	{"nothing differs", succeeded, func(f *Facts) { f.Seen.Health = Unhealthy }, want{Stop, Replace, ReasonUnhealthy}, nil},
	{"next version due", replacing, func(f *Facts) {
		f.Kind.Versioned, f.Create.Independent, f.Object.Annotations[ApprovalAnnotation] = true, true, "destructive"
	}, want{Apply, Create, ""}, nil},
	{"next version due", replacing, func(f *Facts) {
		f.Kind.Versioned, f.Create.Independent, f.Object.Annotations[ApprovalAnnotation] = true, true, "all"
	}, want{Stop, Replace, ReasonAwaitingApproval}, nil},
	{"replacement not allowed", replacing, func(f *Facts) { f.Kind.Versioned = true }, want{Stop, Replace, ReasonReplacementRequired}, nil},
	{"to be replaced", succeeding, func(*Facts) {}, want{Apply, Create, ""}, nil},
	{"to be replaced", succeeding, func(f *Facts) { f.Create.Independent = false }, want{Apply, Replace, ""}, nil},
	{"to be replaced", succeeding, func(f *Facts) { f.Record.Collides = "spec" }, want{Apply, Replace, ""}, nil},
	{"to be replaced", succeeding, func(f *Facts) { f.Object.Annotations[AcceptAnnotation] = f.deleteFirstHash() }, want{Apply, Replace, ""}, nil},
	{"to be replaced", succeeding, func(f *Facts) { f.OtherOwner = &Owner{} }, want{Stop, Replace, ReasonAlreadyManaged}, nil},
	{"replacement not allowed", replacing, func(*Facts) {}, want{Stop, Replace, ReasonReplacementRequired}, nil},
	{"replacement not allowed", replacing, func(f *Facts) {
		f.Record.Replaced, f.Object.Annotations[ApprovalAnnotation] = "spec", "all"
	}, want{Stop, Replace, ReasonReplacementIneffective}, nil},
	{"to be replaced", replacing, func(f *Facts) { f.Object.Annotations[ApproveAnnotation] = "hash" }, want{Apply, Replace, ""}, nil},
	{"to be replaced", replacing, func(f *Facts) { f.Object.Annotations[ReplaceAnnotation], f.Record.Twins = "allow", []string{"b"} }, want{Stop, "", ReasonDuplicateFound}, nil},
	{"to be replaced", replacing, func(f *Facts) { f.Object.Annotations[ReplaceAnnotation], f.Create.Existing = "allow", &Observation{} }, want{Stop, Replace, ReasonNameTaken}, nil},
}

func TestRows(t *testing.T) {
	for _, c := range cases {
		t.Run(c.row, func(t *testing.T) {
			f := c.base()
			c.with(&f)
			step := first(&f)
			if got := (want{step.Do, step.Action, step.Reason}); step.Rule != c.row || got != c.want {
				t.Fatalf("the row %q gave %+v, want %+v", step.Rule, got, c.want)
			}
			if c.after != nil && !c.after(&f) {
				t.Errorf("it left the record %+v", f.Record)
			}
			if step.Do == note && first(&f).Rule == c.row {
				t.Error("it took a note, and applies again")
			}
		})
	}
}

func TestEveryRowHasACase(t *testing.T) {
	covered := map[string]bool{}
	for _, c := range cases {
		covered[c.row] = true
	}
	for _, phase := range table {
		for _, rule := range phase.rules {
			if !covered[rule.name] {
				t.Errorf("the row %q has no case, or has another's name", rule.name)
			}
			delete(covered, rule.name)
		}
	}
}

func TestTheDocsHaveTheTable(t *testing.T) {
	page, err := os.ReadFile("../../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(strings.ReplaceAll(string(page), "\r", ""), "| Phase | When | Then |\n|---|---|---|\n")
	rest, _, _ = strings.Cut(rest, "\n\n")
	var documented, rows []string
	for line := range strings.Lines(rest) {
		// A phase is named in its first row, and a row's name may be followed by a colon and more.
		cells := append(strings.Split(line, "|"), "", "")
		name, _, _ := strings.Cut(cells[2], ":")
		documented = append(documented, strings.TrimSpace(cells[1])+"|"+strings.TrimSpace(name))
	}
	for _, phase := range table {
		name := phase.name
		for _, rule := range phase.rules {
			rows, name = append(rows, name+"|"+rule.name), ""
		}
	}
	if !slices.Equal(documented, rows) {
		t.Errorf("docs/architecture.md has the rows\n%q\nand next.go has\n%q", documented, rows)
	}
}
