package preview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/terrakind/terrakind/engine/kind"
)

// Domain ends the API groups of the providers that Terrakind ships.
const Domain = "terrakind.io"

// Groups are the ends of the API groups that belong to the providers of a plan.
type Groups []string

// Has reports whether the group is one of them, or below one.
func (g Groups) Has(group string) bool {
	return slices.ContainsFunc(g, func(end string) bool { return strings.HasSuffix("."+group, "."+end) })
}

// Mistyped returns an error for a document that no provider answered for, if it
// was surely meant for one. Skipping it would pass a change that apply refuses.
func (g Groups) Mistyped(d Document) (Result, bool) {
	// An apiVersion that lacks its version reads as a version with no group.
	group, _, _ := strings.Cut(strings.ToLower(d.Object.GetAPIVersion()), "/")
	labels := strings.Split(group, ".")
	for _, end := range g {
		for i := range labels {
			tail := strings.Join(labels[i:], ".")
			// The second test is for a wrong or missing top-level domain, as in terrakind.com.
			if levenshtein.Distance(tail, end, nil) <= 2 || i >= len(labels)-2 && strings.HasPrefix(Domain, labels[i]+".") {
				message := fmt.Sprintf("no provider serves %s; check the apiVersion, whose group should end in %s", d.Object.GetAPIVersion(), end)
				return Result{Subject: d.Subject(), Plan: kind.Plan{Action: Failed}, Message: message}, true
			}
		}
	}
	return Result{}, false
}
