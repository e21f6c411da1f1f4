package soak_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/test/harness"
)

// What the person does is counted under these.
const (
	saidMade    = "said that a create had made a resource"
	saidNothing = "said that a create had made nothing"
	adopted     = "adopted what a create had made before it was refused"
	deletedTwin = "deleted a twin that was named"
	deletedLeft = "deleted what the SDK's first try had made for a deleted object"
)

// A person does what conditions and events ask for, and looks in the cloud for the answers. They do
// nothing unasked, so a twin or a leak that no provider has spoken of is still there for the comparison.
type person struct {
	// done counts their acts, and answered has the questions that need no second answer.
	done     map[string]int
	answered map[string]bool
	// misled has each question that had no cause.
	misled []string
}

func (p *person) String() string {
	var b strings.Builder
	for _, act := range []string{saidMade, saidNothing, adopted, deletedTwin, deletedLeft} {
		fmt.Fprintf(&b, "%3d times a person %s\n", p.done[act], act)
	}
	return b.String()
}

// repeatRefused is how AWS answers the SDK's repeat of a create that has a name, and whose answer was lost.
var repeatRefused = regexp.MustCompile(`EntityAlreadyExists|InvalidPermission\.Duplicate`)

// attend has the person go through the cluster once.
func (s *soak) attend(objects cluster) {
	for _, c := range s.clouds {
		var events corev1.EventList
		harness.Check(s.t, c.Kube.List(s.t.Context(), &events, client.InNamespace(c.Namespace), client.MatchingFields{"type": corev1.EventTypeWarning}))
		warnings := map[string]string{}
		for _, event := range events.Items {
			warnings[event.InvolvedObject.Name] += event.Reason + ": " + event.Message + "\n"
		}
		listing := sync.OnceValue(func() []item { return c.list(c) })
		for _, r := range s.all {
			items := func() []item {
				return slices.DeleteFunc(slices.Clone(listing()), func(one item) bool { return one.name != r.name })
			}
			if o := objects[r.name]; r.cloud == c && o != nil {
				s.answer(r, o, items)
			} else if r.cloud == c && r.deleted && s.person.firstTime(r.name, warnings[r.name]) {
				s.clearUp(r, warnings[r.name], items)
			}
		}
	}
}

func (p *person) firstTime(name, question string) bool {
	known := p.answered[name+question]
	p.answered[name+question] = true
	return question != "" && !known
}

func (s *soak) answer(r *resource, o *object, items func() []item) {
	p, synced := &s.person, o.condition("Synced")
	switch {
	case synced.Reason == "DuplicateFound":
		if s.deleteTwins(r, synced.Message, o.Status.AtProvider.ID, items()) == 0 && p.firstTime(r.name, "twin") {
			p.misled = append(p.misled, fmt.Sprintf("%s: %s", r.name, o))
		}
	case synced.Reason == "CreateOutcomeUnknown" && p.firstTime(r.name, o.Status.Plan.Hash):
		if !r.cloud.weather.cutSince(meta.GetExternalCreatePending(&o.Metadata)) {
			p.misled = append(p.misled, fmt.Sprintf("%s: %s", r.name, o))
		}
		if found := items(); len(found) > 0 {
			s.annotate(r, saidMade, meta.AnnotationKeyExternalName, found[0].externalName)
		} else {
			s.annotate(r, saidNothing, "terrakind.io/approve", o.Status.Plan.Hash)
		}
	case synced.Reason == "NameTaken" || repeatRefused.MatchString(synced.Message):
		// Only the soak makes resources of these names.
		if found := items(); len(found) > 0 && p.firstTime(r.name, "taken") {
			s.annotate(r, adopted, meta.AnnotationKeyExternalName, cmp.Or(found[0].externalName, r.name))
		}
	}
}

func (s *soak) annotate(r *resource, act, key, value string) {
	s.person.done[act]++
	s.t.Logf("%s: a person %s", r.name, act)
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %q}}}`, key, value))
	// The provider goes on searching, and may have found and deleted the resource by now.
	harness.Check(s.t, client.IgnoreNotFound(r.cloud.Kube.Patch(s.t.Context(), r.stub(r.cloud.Namespace), patch)))
}

// deleteTwins deletes the items that a message names.
func (s *soak) deleteTwins(r *resource, message, own string, items []item) (deleted int) {
	for _, one := range items {
		if one.id != "" && one.id != own && strings.Contains(message, one.id) {
			one.remove()
			deleted++
			s.person.firstTime(r.name, "twin")
			s.t.Logf("%s: a person %s", r.name, deletedTwin)
		}
	}
	s.person.done[deletedTwin] += deleted
	return deleted
}

// clearUp acts on the warnings about an object that has gone.
func (s *soak) clearUp(r *resource, warnings string, items func() []item) {
	if strings.Contains(warnings, "DuplicateFound") {
		s.deleteTwins(r, strings.Join(regexp.MustCompile("(?m)^DuplicateFound: .*").FindAllString(warnings, -1), " "), "", items())
	}
	if repeatRefused.MatchString(warnings) && !s.person.answered[r.name+"taken"] {
		for _, one := range items() {
			one.remove()
			s.person.done[deletedLeft]++
			s.t.Logf("%s: a person %s", r.name, deletedLeft)
		}
	}
}
