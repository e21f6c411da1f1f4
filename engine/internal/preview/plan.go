package preview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/managed"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/terraform"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/internal/preview"
)

const (
	// planTime is long because some reads retry "not found" for minutes before they believe it.
	planTime = 5 * time.Minute
	// maxValue gives a terminal room for a whole policy document.
	maxValue = 64 << 10
)

// plan fills in the result of a draft, after those of the drafts that it refers to.
func (p *planner) plan(ctx context.Context, d *draft) {
	if d.begun {
		return
	}
	d.begun, d.result.Action = true, preview.None
	ctx, cancel := context.WithTimeout(ctx, planTime)
	defer cancel()
	p.planning = append(p.planning, d)
	err := p.planDraft(ctx, d)
	p.planning = p.planning[:len(p.planning)-1]
	if err = cmp.Or(d.cycle, err); err != nil {
		d.result.Changes, d.result.Action, d.result.Message = nil, preview.Failed, err.Error()
	}
}

func (p *planner) planDraft(ctx context.Context, d *draft) error {
	o, err := object.New(d.object, d.kind.GVK, nil, nil, d.kind.ExtraSecretField())
	if err = errors.Join(err, o.Validate()); err != nil {
		return err
	}
	if o.Facts().Deleting {
		return errors.New("it is being deleted; apply it again when it is gone")
	}
	access := &access{planner: p, draft: d}
	finder := newFinder(p, o)
	resource := managed.Resource{Kind: d.kind, Object: o, Finder: finder, Secrets: access, Connect: access.connect, Memory: new(terraform.Memory), States: d.kind.Type.NewCodec()}
	if d.kind.Type.IsLookup() {
		d.after, err = resource.Lookup(ctx)
		return err
	}
	r := resource.Reconciler()
	parts := &parts{Claims: p.states.Claims(o.GetUID(), o.Facts().Name, o.GetCreationTimestamp().Time), File: p.states.Open(o.GetUID(), o.Facts().Name)}
	r.Now, r.Memory, r.Secrets = p.connector.Clock.Now, new(lifecycle.Memory), parts
	r.Records, r.Claims, r.Operations, r.Reporter = parts, parts, parts, parts
	result, err := r.Run(ctx)
	if err != nil {
		return err
	}
	if d.after, _ = resource.States.Decode(result.Record.State); finder.missing && result.Step.Reason == lifecycle.ReasonWaiting {
		return fmt.Errorf("it refers to nothing, in the cluster or in the manifests: it would be %s", result.Step.Message)
	}
	return d.accept(result)
}

// accept makes the step at which a reconcile stopped the draft's result.
func (d *draft) accept(result reconcile.Result) error {
	step, f, t := result.Step, &result.Facts, d.kind.Schema().Schema
	change, _ := result.Change.(*terraform.Change)
	held := step.Hash != "" && (step.Reason == lifecycle.ReasonAwaitingApproval || step.Reason == lifecycle.ReasonReplacementRequired)
	switch {
	case step.Reason == lifecycle.ReasonPaused:
		d.result.Message = "It is paused."
	case f.Running != lifecycle.Nowhere:
		return errors.New("an operation on it is running; plan again when that has ended")
	case step.Reason == lifecycle.ReasonWaiting && !f.Record.Exists() && f.ExternalName() == "" && f.Object.Policy.Create:
		// It may wait for a Secret that another of the manifests will publish.
		d.result.Action, d.result.Message, d.after = string(lifecycle.Create), "It would be "+step.Message+".", cty.UnknownVal(value.Type(t))
	case step.Reason == lifecycle.ReasonUnhealthy, step.Reason == lifecycle.ReasonDuplicateFound:
		d.result.Message = step.Message
	case step.Reason != lifecycle.ReasonSuccess && !held && !f.Queued:
		return errors.New(step.Message)
	case change == nil || (f.Record.Exists() && !f.Object.Policy.Update):
	default:
		d.result.Plan, d.after = change.ShowUpTo(math.MaxInt, maxValue), change.Planned()
		if step.Action == lifecycle.Replace {
			d.after = change.Replacement()
		}
		if held {
			d.hold(result)
		}
	}
	return nil
}

func (d *draft) hold(result reconcile.Result) {
	d.result.Message = "It would wait for approval."
	// The controller comes to the same hash only from the same key and the same values.
	if f := result.Facts; f.Stored && !f.Spec.Pending {
		d.result.Hash = result.Step.Hash
		d.result.Message = fmt.Sprintf("It would wait for the annotation %s: %q.", lifecycle.ApproveAnnotation, d.result.Hash)
	}
}
