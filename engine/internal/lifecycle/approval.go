package lifecycle

import (
	"cmp"
	"fmt"
	"strings"
)

const (
	// ApprovalAnnotation says, on a resource or its ProviderConfig, which changes wait for a person.
	ApprovalAnnotation = "terrakind.io/approval"
	// ApproveAnnotation holds the hash of the plan that a person approved.
	ApproveAnnotation = "terrakind.io/approve"
	// AcceptAnnotation holds the hash of the finding that a person accepts as it is.
	AcceptAnnotation = "terrakind.io/accept"
	// ReplaceAnnotation lets a resource be destroyed and made again.
	ReplaceAnnotation = "terrakind.io/replace"
)

func word(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

func (f *Facts) approves(hash string) bool {
	return hash != "" && word(f.Object.Annotations[ApproveAnnotation]) == hash
}

func (f *Facts) accepts(hash string) bool {
	return word(f.Object.Annotations[AcceptAnnotation]) == hash
}

// offer is the hash of a way out that no plan describes. Like a plan's, it is used up by an apply.
func (f *Facts) offer(action Action) string {
	r := &f.Record
	var started int64
	if r.Intent != nil {
		started = r.Intent.Started.Unix()
	}
	var fingerprint string
	if f.Seen != nil {
		fingerprint = f.Seen.Fingerprint
	}
	return r.Digest(fmt.Appendln(nil, "offer", action, r.Name, r.Applied, started, fingerprint))
}

// awaitApproval reports whether the approval mode holds a plan back.
func (f *Facts) awaitApproval(plan *Plan) (Step, bool) {
	var held bool
	switch mode := word(cmp.Or(f.Object.Annotations[ApprovalAnnotation], f.Connection.Annotations[ApprovalAnnotation], "none")); mode {
	case "none":
	case "destructive":
		held = plan.Action == Replace || plan.Action == Delete
	case "all":
		held = true
	default:
		return stalled(ReasonAwaitingApproval, "the annotation %s is %q; set it to all, destructive or none", ApprovalAnnotation, mode).pending(plan.Action, ""), true
	}
	if !held || f.approves(plan.Hash) {
		return Step{}, false
	}
	return stalled(ReasonAwaitingApproval, "%s is waiting for approval; see status.plan, and set the annotation %s=%s to approve it",
		plan.Action, ApproveAnnotation, plan.Hash).pending(plan.Action, plan.Hash), true
}

// replacesFreely takes only "stateless" from a ProviderConfig, where "allow" would put a whole account's data at stake.
func (f *Facts) replacesFreely() bool {
	own := word(f.Object.Annotations[ReplaceAnnotation])
	return own == "allow" || (f.Kind.Stateless && cmp.Or(own, word(f.Connection.Annotations[ReplaceAnnotation])) == "stateless")
}
