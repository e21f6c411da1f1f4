package report

import (
	"fmt"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	corev1 "k8s.io/api/core/v1"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/scrub"
	"github.com/terrakind/terrakind/engine/kind"
)

// maxSummary bounds the text of an event about a plan.
const maxSummary = 1000

// Events are about one object. They are safe for concurrent use, and can outlast its reconcile.
type Events struct {
	recorder event.Recorder
	about    *corev1.ObjectReference
}

// NewEvents returns the events of an object.
func NewEvents(recorder event.Recorder, o *object.Object) Events {
	version, kind := o.GVK.ToAPIVersionAndKind()
	return Events{recorder, &corev1.ObjectReference{APIVersion: version, Kind: kind, Namespace: o.GetNamespace(), Name: o.GetName(), UID: o.GetUID()}}
}

// Record makes an event.
func (e Events) Record(what event.Event) { e.recorder.Event(e.about, what) }

// Applied makes Crossplane's usual event for an operation that succeeded.
func (e Events) Applied(action lifecycle.Action) {
	switch action {
	case lifecycle.Create:
		e.Record(event.Normal("CreatedExternalResource", "Successfully requested creation of external resource"))
	case lifecycle.Update:
		e.Record(event.Normal("UpdatedExternalResource", "Successfully requested update of external resource"))
	case lifecycle.Replace, lifecycle.Delete, lifecycle.Retire:
		e.Record(event.Normal("DeletedExternalResource", "Successfully requested deletion of external resource"))
	}
}

// Released says that a resource was let go.
func (e Events) Released(name string) {
	e.Record(event.Normal("ReleasedExternalResource", fmt.Sprintf("The external name changed, so %q is no longer managed. It was left as it is.", name)))
}

func (e Events) planned(plan kind.Plan) {
	lines := make([]string, len(plan.Changes))
	for i, c := range plan.Changes {
		lines[i] = fmt.Sprintf("%s: %s -> %s", c.Path, c.Current, c.Wanted)
	}
	e.Record(event.Normal("PlannedChange", scrub.Shorten(plan.Action+" "+strings.Join(lines, "; "), maxSummary)))
}
