// Package report tells users about a resource: its conditions and status, its events, and its connection Secrets.
package report

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	ujresource "github.com/crossplane/upjet/v2/pkg/resource"
	"github.com/zclconf/go-cty/cty"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"

	"github.com/terrakind/terrakind/engine/internal/adapt"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// The conditions that kstatus reads. Each is there only while it is True.
const (
	typeReconciling xpv2.ConditionType = "Reconciling"
	TypeStalled     xpv2.ConditionType = "Stalled"
)

// A Reporter is the [reconcile.Reporter] of one reconcile.
type Reporter struct {
	Events
	Object *object.Object
	Kind   *kind.Kind
	Clock  clock.PassiveClock
	// Decode returns the value of a state.
	Decode func(lifecycle.State) (cty.Value, error)
}

// Planned makes an event of a change, unless the status shows it already.
func (r Reporter) Planned(plan kind.Plan) {
	if was := r.Object.Parts().Status.Plan; was == nil || was.Action != plan.Action || !slices.Equal(was.Changes, plan.Changes) {
		r.planned(plan)
	}
}

// Status stores the result of a reconcile.
func (r Reporter) Status(ctx context.Context, result reconcile.Result) error {
	f := &result.Facts
	shown := cty.NilVal
	// A read that failed leaves the last one's values.
	if observed := f.Seen != nil || f.Applied || !f.Record.Exists(); observed && !result.Unread && !f.Object.Paused {
		shown, _ = r.Decode(f.Record.State) // So does a state that only the provider can read.
	}
	if old := f.Record.Deposed; old != nil && !f.Record.Exists() {
		shown, _ = r.Decode(old.State)
	}
	plan, known := pendingPlan(result)
	if plan != nil && len(plan.Changes) > 0 && plan.Action != string(lifecycle.Create) {
		r.Planned(*plan)
	}
	return r.write(ctx, result.Conclusion, shown, func(status *kind.Status) []xpv2.Condition {
		if known {
			status.Plan = plan
		}
		if result.Unread {
			return nil
		}
		return operationConditions(f, status)
	})
}

// Conclude stores a status that comes of no record: a lookup's, or that of an object that is not valid. With no value, atProvider stays.
func (r Reporter) Conclude(ctx context.Context, c lifecycle.Conclusion, shown cty.Value) error {
	return r.write(ctx, c, shown, func(*kind.Status) []xpv2.Condition { return nil })
}

// pendingPlan is not known while an update runs or an error hides the cloud, and the status then keeps the one that it has.
func pendingPlan(result reconcile.Result) (plan *kind.Plan, known bool) {
	f, step := &result.Facts, result.Step
	switch {
	case step.Action == "":
		return nil, f.Seen != nil || !f.Record.Exists() && !result.Unread || (f.Applied && f.Record.Last.Error == nil)
	case step.Hash == "" && (step.Action == lifecycle.Create || step.Action == lifecycle.Delete):
		// Ready says what is happening.
		return nil, true
	case result.Change != nil && result.Change.Facts().Action == step.Action:
		plan = new(result.Change.Show())
	default:
		plan = &kind.Plan{Action: string(step.Action)}
	}
	plan.Hash = step.Hash
	return plan, true
}

// operationConditions are the two that the official providers have for work in the background.
func operationConditions(f *lifecycle.Facts, status *kind.Status) []xpv2.Condition {
	last := f.Record.Last
	if f.Running != lifecycle.Nowhere {
		return []xpv2.Condition{ujresource.AsyncOperationOngoingCondition()}
	}
	if last.Action == "" && !f.Applied && status.GetCondition(ujresource.TypeAsyncOperation).Reason == "" {
		return nil
	}
	outcome := ujresource.LastAsyncOperationCondition(nil)
	if last.Error != nil {
		outcome.Status, outcome.Message, outcome.Reason = corev1.ConditionFalse, last.Error.Message, ujresource.ReasonAsyncDeleteFailure
		switch last.Action {
		case lifecycle.Create:
			outcome.Reason = ujresource.ReasonAsyncCreateFailure
		case lifecycle.Update:
			outcome.Reason = ujresource.ReasonAsyncUpdateFailure
		}
	}
	return []xpv2.Condition{ujresource.AsyncOperationFinishedCondition(), outcome}
}

func (r Reporter) write(ctx context.Context, c lifecycle.Conclusion, shown cty.Value, more func(*kind.Status) []xpv2.Condition) error {
	parts := r.Object.Parts()
	status, before := parts.Status, new(kind.Status)
	status.DeepCopyInto(before)
	changed, err := r.fillAtProvider(parts.AtProvider, shown)
	if err != nil {
		return err
	}
	r.setConditions(status, before, append(conditions(c, before), more(status)...))
	status.ObservedGeneration = r.Object.Generation
	if token, requested := meta.GetReconcileRequest(r.Object); requested {
		status.LastHandledReconcileAt = token
	}
	if !changed && reflect.DeepEqual(status, before) {
		return nil
	}
	if err := r.Object.UpdateStatus(ctx); err != nil {
		return err
	}
	r.warn(before, xpv2.TypeSynced, c.Synced)
	if c.Ready.Reason == lifecycle.ReasonUnhealthy {
		r.warn(before, xpv2.TypeReady, c.Ready)
	}
	return nil
}

// warn makes one event of each new failure. Waiting is none.
func (r Reporter) warn(before *kind.Status, t xpv2.ConditionType, c lifecycle.Condition) {
	quiet := []lifecycle.Reason{lifecycle.ReasonSuccess, lifecycle.ReasonPaused, lifecycle.ReasonWaiting, lifecycle.ReasonInUse, lifecycle.ReasonAwaitingApproval}
	if !slices.Contains(quiet, c.Reason) && before.GetCondition(t).Message != c.Message {
		r.Record(event.Warning(event.Reason(c.Reason), errors.New(c.Message)))
	}
}

func conditions(c lifecycle.Conclusion, before *kind.Status) []xpv2.Condition {
	condition := func(t xpv2.ConditionType, from lifecycle.Condition, holds bool) xpv2.Condition {
		status := corev1.ConditionFalse
		if holds {
			status = corev1.ConditionTrue
		}
		return xpv2.Condition{Type: t, Status: status, Reason: xpv2.ConditionReason(from.Reason), Message: from.Message}
	}
	all := []xpv2.Condition{condition(xpv2.TypeSynced, c.Synced, c.Synced.Reason == lifecycle.ReasonSuccess)}
	if c.Ready.Reason != "" {
		all = append(all, condition(xpv2.TypeReady, c.Ready, c.Ready.Reason == lifecycle.ReasonAvailable))
	}
	why := c.Synced
	if why.Reason == lifecycle.ReasonSuccess {
		if why = c.Ready; why.Reason == "" || why.Reason == lifecycle.ReasonAvailable {
			why = lifecycle.Condition{Reason: "Updating"}
		}
	}
	switch {
	case c.Synced.Reason == lifecycle.ReasonPaused && before.GetCondition(TypeStalled).Status == corev1.ConditionTrue:
		// Pausing mends nothing.
		return append(all, before.GetCondition(TypeStalled))
	case c.Progress == lifecycle.Stalled:
		return append(all, condition(TypeStalled, why, true))
	case c.Progress == lifecycle.InProgress:
		return append(all, condition(typeReconciling, why, true))
	default:
		return all
	}
}

func (r Reporter) setConditions(status, before *kind.Status, now []xpv2.Condition) {
	status.Conditions = slices.DeleteFunc(status.Conditions, func(c xpv2.Condition) bool {
		return (c.Type == typeReconciling || c.Type == TypeStalled) && !slices.ContainsFunc(now, func(n xpv2.Condition) bool { return n.Type == c.Type })
	})
	for _, c := range now {
		c.ObservedGeneration, c.LastTransitionTime = r.Object.Generation, metav1.NewTime(r.Clock.Now())
		if was := before.GetCondition(c.Type); was.Status == c.Status && was.Reason == c.Reason {
			c.LastTransitionTime = was.LastTransitionTime
		}
		if i := slices.IndexFunc(status.Conditions, func(was xpv2.Condition) bool { return was.Type == c.Type }); i >= 0 {
			status.Conditions[i] = c
		} else {
			status.Conditions = append(status.Conditions, c)
		}
	}
}

func (r Reporter) fillAtProvider(atProvider any, shown cty.Value) (changed bool, err error) {
	if shown.Type() == cty.NilType {
		return false, nil
	}
	stored := reflect.ValueOf(atProvider).Elem()
	fresh := reflect.New(stored.Type())
	if status := adapt.ToStatus(r.Kind, shown); status != nil {
		if err := value.Recode(status, fresh.Interface()); err != nil {
			return false, err
		}
	}
	changed = !reflect.DeepEqual(fresh.Interface(), atProvider)
	stored.Set(fresh.Elem())
	return changed, nil
}
