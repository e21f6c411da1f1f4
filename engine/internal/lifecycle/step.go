package lifecycle

import (
	"cmp"
	"fmt"
	"time"
)

// A Verb is what a step does.
type Verb int

// The verbs. Each but Stop, Finalize and Orphan adds to the facts, after which Next is asked again.
const (
	// note only changes the facts, and Next goes on by itself.
	note Verb = iota
	// Stop ends the reconcile.
	Stop
	// Resolve gathers the Spec, and Connect the Connection.
	Resolve
	Connect
	// Read refreshes the state, Import looks up the step's Name, and Search looks for what the intent describes.
	Read
	Import
	Search
	// Locate looks the recorded resource up by its name, and finds only that very resource.
	Locate
	SearchTwins
	// Claim takes the step's Identity, or finds its Owner. FindOwner only looks.
	Claim
	FindOwner
	// Generate fills in the missing passwords: with the resource's own where they are known, and otherwise anew.
	Generate
	// Unpublish deletes the connection Secrets.
	Unpublish
	PlanCreate
	PlanUpdate
	PlanDelete
	// ReadDeposed and PlanRetire are Read and PlanDelete for the deposed resource.
	ReadDeposed
	PlanRetire
	// Apply carries out the plan for the step's Action.
	Apply
	// Finalize lets the object go. Orphan first leaves its Secrets to the resource that stays.
	Finalize
	Orphan
)

// A Reason is that of the condition Synced or Ready.
type Reason string

// The reasons. docs/troubleshooting.md has a section for each that is not Crossplane's own.
const (
	ReasonSuccess     Reason = "ReconcileSuccess"
	ReasonError       Reason = "ReconcileError"
	ReasonPaused      Reason = "ReconcilePaused"
	ReasonAvailable   Reason = "Available"
	ReasonUnavailable Reason = "Unavailable"
	ReasonCreating    Reason = "Creating"
	ReasonDeleting    Reason = "Deleting"

	ReasonWaiting                Reason = "Waiting"
	ReasonAwaitingApproval       Reason = "AwaitingApproval"
	ReasonReplacementRequired    Reason = "ReplacementRequired"
	ReasonReplacementIneffective Reason = "ReplacementIneffective"
	ReasonUpdateIneffective      Reason = "UpdateIneffective"
	ReasonUpdateFailed           Reason = "UpdateFailed"
	ReasonCreateFailed           Reason = "CreateFailed"
	ReasonCreateOutcomeUnknown   Reason = "CreateOutcomeUnknown"
	ReasonUnhealthy              Reason = "Unhealthy"
	ReasonAlreadyManaged         Reason = "AlreadyManaged"
	ReasonNameTaken              Reason = "NameTaken"
	ReasonExternalNameNotFound   Reason = "ExternalNameNotFound"
	ReasonDeletionProtected      Reason = "DeletionProtected"
	ReasonSecretLost             Reason = "SecretLost"
	ReasonDuplicateFound         Reason = "DuplicateFound"
	ReasonTooLarge               Reason = "TooLarge"
	ReasonReferenceCycle         Reason = "ReferenceCycle"
	ReasonInUse                  Reason = "InUse"
)

// A Step is one thing to do.
type Step struct {
	// Rule names the row of the table that chose it.
	Rule string
	Do   Verb

	Name     string
	Identity Identity
	// Action is the one to apply or, for Stop, the one that is pending. For Claim it is Replace if the identity is not that of the record's resource.
	Action Action

	// Reason and Message are those of Synced, for Stop.
	Reason  Reason
	Message string
	// Stalled is set if nothing will change until a person acts.
	Stalled bool
	// Hash is what that person approves or accepts.
	Hash string
	// RetryAt is when to look again at the latest. With BackOff, that is soon at first, and then ever later.
	RetryAt time.Time
	BackOff bool
}

func do(verb Verb) func(*Facts) Step { return func(*Facts) Step { return Step{Do: verb} } }

func synced() Step { return Step{Do: Stop, Reason: ReasonSuccess} }

func stalled(reason Reason, format string, arguments ...any) Step {
	return Step{Do: Stop, Reason: reason, Message: fmt.Sprintf(format, arguments...), Stalled: true}
}

func waiting(what string) Step { return StopFor(WaitingFor("%s", what)) }

// StopFor ends a reconcile with an error.
func StopFor(err *Error) Step {
	if err.Class == Waiting {
		return Step{Do: Stop, Reason: ReasonWaiting, Message: err.Message}
	}
	return Step{Do: Stop, Reason: cmp.Or(err.Reason, ReasonError), Message: err.Message, Stalled: !err.Class.Transient() || err.Class == Denied, BackOff: true}
}

func (s Step) until(when time.Time) Step {
	s.RetryAt, s.BackOff = when, false
	return s
}

func (s Step) backingOff() Step {
	s.BackOff = true
	return s
}

func (s Step) pending(action Action, hash string) Step {
	s.Action, s.Hash = action, hash
	return s
}
