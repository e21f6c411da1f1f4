package soak_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

const (
	duplicates   = "duplicates"
	leaks        = "leaks"
	unconverged  = "unconverged"
	secondOwners = "second owners"
	needless     = "needless questions"
	secrets      = "secrets found"
)

// findings has a line for each thing that a comparison found, by its heading.
type findings map[string][]string

func (f findings) add(heading, format string, args ...any) {
	f[heading] = append(f[heading], fmt.Sprintf(format, args...))
}

func (f findings) String() string {
	var b strings.Builder
	for _, heading := range []string{duplicates, leaks, unconverged, secondOwners, needless, secrets} {
		fmt.Fprintf(&b, "%-22s %d\n", heading, len(f[heading]))
		for _, line := range slices.Sorted(slices.Values(f[heading])) {
			fmt.Fprintf(&b, "    %s\n", line)
		}
	}
	return b.String()
}

// compare holds the clouds against what the soak asked for and what the cluster says.
func (s *soak) compare(objects cluster) findings {
	found, listed := findings{}, map[string][]item{}
	for _, c := range s.clouds {
		for _, one := range c.list(c) {
			listed[one.name] = append(listed[one.name], one)
		}
	}
	for name, items := range listed {
		if objects[name] == nil {
			found.add(leaks, "%q %s has no object", name, items[0].id)
		}
		for _, extra := range items[1:] {
			found.add(duplicates, "%q is both %s and %s", name, items[0].id, extra.id)
		}
	}
	for _, r := range s.all {
		r.compare(objects[r.name], listed[r.name], found)
	}
	for _, question := range s.person.misled {
		found.add(needless, "%s", question)
	}
	s.findLeakedStates(slices.AppendSeq(s.compareRivals(objects, found), maps.Values(objects)), found)
	s.findSecrets(found)
	return found
}

func (r *resource) compare(o *object, items []item, found findings) {
	i := slices.IndexFunc(items, func(one item) bool {
		return o != nil && (one.id == "" || strings.EqualFold(one.id, o.Status.AtProvider.ID))
	})
	switch {
	case r.deleted && o == nil:
	case r.deleted || !o.ready():
		found.add(unconverged, "%s (deleted: %t): %s", r.name, r.deleted, o)
	case i < 0:
		found.add(unconverged, "%s claims to be %s, which its cloud does not list", r.name, o.Status.AtProvider.ID)
	case items[i].value != r.value:
		found.add(unconverged, "%s has %q in its cloud, not %q", r.name, items[i].value, r.value)
	case r.kind.secret && !items[i].hasSecret(r.secret):
		found.add(unconverged, "%s does not have its latest secret", r.name)
	}
}

// findLeakedStates finds the state Secrets and the claims that have no object.
func (s *soak) findLeakedStates(objects []*object, found findings) {
	owned := map[string]bool{}
	for _, o := range objects {
		owned[string(o.Metadata.UID)] = true
	}
	kube, system := s.clouds[0].Kube, client.InNamespace(sandbox.SystemNamespace)
	var states corev1.SecretList
	harness.Check(s.t, kube.List(s.t.Context(), &states, system, client.MatchingFields{"type": "terrakind.io/state"}))
	for _, state := range states.Items {
		if !owned[strings.TrimPrefix(state.Name, "terrakind-state-")] {
			found.add(leaks, "the state Secret %s has no object: %v", state.Name, state.Annotations)
		}
	}
	var claims coordinationv1.LeaseList
	harness.Check(s.t, kube.List(s.t.Context(), &claims, system, client.HasLabels{"terrakind.io/claim"}))
	for _, claim := range claims.Items {
		if !owned[*claim.Spec.HolderIdentity] {
			found.add(leaks, "the claim %s has no object: %v", claim.Name, claim.Annotations)
		}
	}
}

func (s *soak) findSecrets(found findings) {
	search := func(place, text string) {
		for _, secret := range s.secrets {
			if i := strings.Index(text, secret); i >= 0 {
				found.add(secrets, "in %s: %q", place, text[max(0, i-200):i+len(secret)])
			}
		}
	}
	for text, name := range s.shown {
		search("the object "+name, text)
	}
	for _, c := range s.clouds {
		search("the log of "+c.Cloud.Name, c.provider.Log()+c.spare.Log())
		var events corev1.EventList
		harness.Check(s.t, c.Kube.List(s.t.Context(), &events, client.InNamespace(c.Namespace)))
		for _, event := range events.Items {
			search("an event of "+event.InvolvedObject.Name, event.Message)
		}
	}
}
