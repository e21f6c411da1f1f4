// Package reconcile carries out what package lifecycle decides, for one
// resource. This file is a whole reconcile, from top to bottom.
//
// It reaches the cluster and the cloud only through the interfaces in ports.go.
// The controller, terrakind plan and the simulation each bring their own.
package reconcile

import (
	"context"
	"errors"
	"time"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
)

// A Reconciler makes one reconcile.
type Reconciler struct {
	Now  func() time.Time
	Kind lifecycle.Kind
	// Timeout, if set, bounds the calls that gather facts. What they come to is still reported.
	Timeout time.Duration
	// Memory is kept by the caller from one reconcile to the next.
	Memory *lifecycle.Memory

	Object     Object
	Records    Records
	Claims     Claims
	Inputs     Inputs
	Connect    ConnectFunc
	Secrets    Secrets
	Operations Operations
	Reporter   Reporter

	facts   lifecycle.Facts
	cloud   Cloud
	changes map[lifecycle.Action]Change
}

// Run asks for one step after another until one ends the reconcile, and then
// stores and reports the result. Its error is one that the status cannot show.
func (r *Reconciler) Run(ctx context.Context) (Result, error) {
	defer r.disconnect()
	if err := r.load(ctx); err != nil {
		return r.reportUnloaded(ctx, err)
	}
	gathering, released := ctx, r.facts.Record
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		gathering, cancel = context.WithTimeout(ctx, r.Timeout)
		defer cancel()
	}
	for {
		var step lifecycle.Step
		r.facts.Now, r.facts.Object = r.Now(), r.Object.Facts()
		step, r.facts = lifecycle.Next(r.facts)
		if released.Exists() && r.facts.Record.Name == "" {
			r.Reporter.Released(released.Name)
			released = lifecycle.Record{}
		}

		var err error
		switch step.Do {
		case lifecycle.Stop:
			return r.finish(ctx, step)
		case lifecycle.Finalize, lifecycle.Orphan:
			if err = r.finalize(ctx, step); err == nil {
				return Result{Facts: r.facts, Step: step, Gone: true}, nil
			}
		case lifecycle.Apply:
			err = r.apply(ctx, step.Action)
		default:
			err = r.gather(gathering, step)
		}
		if err != nil {
			return r.finishWith(ctx, err)
		}
	}
}

// load gathers the facts that every decision needs.
func (r *Reconciler) load(ctx context.Context) (err error) {
	r.changes = map[lifecycle.Action]Change{}
	f := &r.facts
	*f = lifecycle.Facts{Now: r.Now(), Kind: r.Kind, Object: r.Object.Facts(), Memory: *r.Memory}
	// This is asked first, so that an operation which has ended is in the record.
	if r.Operations.Running() {
		f.Running = lifecycle.Here
	}
	if f.Record, f.Stored, err = r.Records.Load(ctx); err != nil {
		return err
	}
	if op := f.Record.Operation; op != nil && f.Running == lifecycle.Nowhere && op.Process != r.Operations.Process() {
		alive, err := r.Operations.Alive(ctx, *op)
		if alive {
			f.Running = lifecycle.Elsewhere
		}
		return err
	}
	return nil
}

// gather carries out a step that changes nothing in the cloud, and adds its answer to the facts.
func (r *Reconciler) gather(ctx context.Context, step lifecycle.Step) error {
	f := &r.facts
	switch step.Do {
	case lifecycle.Resolve:
		spec, err := r.Inputs.Resolve(ctx, f.Record)
		return set(&f.Spec, spec, err)
	case lifecycle.Connect:
		return r.connect(ctx)
	case lifecycle.Generate:
		return r.generate(ctx)
	case lifecycle.Unpublish:
		return r.unpublish(ctx)
	case lifecycle.Claim, lifecycle.FindOwner:
		ask := r.Claims.Owner
		if step.Do == lifecycle.Claim {
			ask = r.Claims.Take
		}
		owner, err := ask(ctx, step.Identity)
		if err == nil {
			f.FoundOwner(step, owner)
		}
		return err
	case lifecycle.PlanCreate, lifecycle.PlanUpdate, lifecycle.PlanDelete, lifecycle.PlanRetire:
		return r.plan(ctx, step.Do)
	default:
		return r.observe(ctx, step)
	}
}

// generate and unpublish confirm the record, since another replica may have created the resource that this one's lacks.
func (r *Reconciler) generate(ctx context.Context) error {
	f := &r.facts
	known, err := r.cloud.Passwords(ctx, f.Record)
	if err == nil {
		err = r.Records.Confirm(ctx)
	}
	if err != nil {
		return err
	}
	f.Spec, f.Connection, f.Create = nil, nil, nil
	return r.Inputs.Generate(ctx, known)
}

func (r *Reconciler) unpublish(ctx context.Context) error {
	err := r.Records.Confirm(ctx)
	if err == nil {
		err = r.Secrets.Unpublish(ctx)
	}
	r.facts.Unpublished = err == nil
	return err
}

func (r *Reconciler) connect(ctx context.Context) error {
	r.disconnect()
	cloud, err := r.Connect(ctx, r.facts)
	if err == nil {
		r.cloud, r.facts.Connection = cloud, new(cloud.Facts())
	}
	return err
}

func (r *Reconciler) disconnect() {
	if r.cloud != nil {
		r.cloud.Close()
		r.cloud = nil
	}
}

func (r *Reconciler) observe(ctx context.Context, step lifecycle.Step) error {
	f := &r.facts
	var seen lifecycle.Observation
	var err error
	switch step.Do {
	case lifecycle.Read:
		if seen, err = r.cloud.Read(ctx, f.Record); err == nil {
			f.Observed(seen)
		}
		return err
	case lifecycle.ReadDeposed:
		seen, err = r.cloud.Read(ctx, f.DeposedFacts().Record)
		return set(&f.SeenDeposed, seen, err)
	case lifecycle.SearchTwins:
		ids, err := r.cloud.Twins(ctx, f.Record)
		f.FoundTwins(ids, lifecycle.AsError(err))
		return nil
	case lifecycle.Import:
		seen, err = r.cloud.Import(ctx, *f, step.Name)
	case lifecycle.Locate:
		seen, err = r.cloud.Locate(ctx, f.Record)
	default:
		seen, err = r.cloud.Search(ctx, *f)
	}
	return set(&f.Seen, seen, err)
}

func (r *Reconciler) plan(ctx context.Context, verb lifecycle.Verb) error {
	f := &r.facts
	action, plan, fact := lifecycle.Update, r.cloud.PlanUpdate, &f.Update
	switch verb {
	case lifecycle.PlanCreate:
		action, plan, fact = lifecycle.Create, r.cloud.PlanCreate, &f.Create
	case lifecycle.PlanDelete:
		action, plan, fact = lifecycle.Delete, r.cloud.PlanDelete, &f.Delete
	case lifecycle.PlanRetire:
		action, plan, fact, f = lifecycle.Retire, r.cloud.PlanDelete, &f.Retire, new(f.DeposedFacts())
	}
	change, err := plan(ctx, *f)
	if err != nil {
		return err
	}
	r.changes[action], *fact = change, new(change.Facts())
	if action == lifecycle.Update {
		f.Record.State = f.Update.State
	}
	return nil
}

func set[T any](fact **T, value T, err error) error {
	if err == nil {
		*fact = &value
	}
	return err
}

// apply stores that an operation begins, and starts it. A short one is seen through, and the reconcile goes on from its outcome.
func (r *Reconciler) apply(ctx context.Context, action lifecycle.Action) error {
	slot, admitted := r.Operations.Admit()
	if !admitted {
		r.facts.Queued = true
		return nil
	}
	r.facts.Now = r.Now()
	begun := lifecycle.Begin(r.facts, action, r.Operations.Process())
	if err := r.begin(ctx, begun); err != nil {
		slot.Cancel()
		return err
	}
	change := r.changes[action]
	if action == lifecycle.Replace {
		change = r.changes[lifecycle.Delete]
	}
	// The plan that is shown for a replacement is that of the update, whichever half comes first.
	if shown := r.pending(lifecycle.Update); shown != nil && action != lifecycle.Delete && action != lifecycle.Retire {
		r.Reporter.Planned(shown.Show())
	}
	begun.Stored = true
	op := &operation{begun: begun, apply: change.Start(), now: r.Now, records: r.Records, reporter: r.Reporter}
	if !slot.Run(ctx, op.run, op.store) {
		r.facts = begun
		r.facts.Running = lifecycle.Here
		return nil
	}
	r.facts = op.ended
	return op.err
}

// begin makes sure that the decision came from the latest object and record, and that a crash leaves word of it.
func (r *Reconciler) begin(ctx context.Context, begun lifecycle.Facts) error {
	var err error
	if annotations := lifecycle.Annotations(begun); len(annotations) > 0 && begun.Record.Intent != nil || !begun.Object.Finalizer {
		err = r.Object.Annotate(ctx, annotations)
	} else {
		err = r.Object.Confirm(ctx)
	}
	if err != nil {
		return err
	}
	// A shutdown must not leave the intent of a create that never began.
	lasting := context.WithoutCancel(ctx)
	if err = r.Records.Save(lasting, begun.Record); errors.Is(err, ErrStale) {
		return err
	}
	saved := err == nil
	if saved && begun.Record.Operation.Action == lifecycle.Create {
		// Another replica that found no intent may be letting the object go. It has then been deleted, which this notices.
		err = r.Object.Confirm(ctx)
	}
	if err == nil {
		return nil
	}
	// With a scope, the annotations that were just set are not taken for those of a lost record.
	if r.facts.Record.Intent == nil && !r.facts.Record.Exists() {
		r.facts.Record.Scope = begun.Record.Scope
	}
	r.Records.Keep(r.facts.Record)
	if saved {
		r.facts.Stored = true
		return errors.Join(err, r.Records.Save(lasting, r.facts.Record))
	}
	return err
}

// finalize removes the finalizer before the record. An object with no record would look its resource up by name, and might find a stranger's.
func (r *Reconciler) finalize(ctx context.Context, step lifecycle.Step) error {
	record := r.facts.Record
	// Another replica may have begun a create since the record was read. A delete has just written it.
	if r.facts.Object.Finalizer && !record.Deleted {
		if err := r.Records.Confirm(ctx); err != nil {
			return err
		}
	}
	if step.Do == lifecycle.Orphan && r.facts.Object.Finalizer && r.facts.Object.Policy.Manages() && record.Exists() {
		if err := r.Secrets.Leave(ctx, record); err != nil {
			return err
		}
	}
	if err := r.Object.RemoveFinalizer(ctx); err != nil {
		return err
	}
	// What is left after an error here has no object, and is swept up later.
	_ = errors.Join(r.Claims.Release(ctx, record.Claims), r.Records.Remove(ctx))
	return nil
}

func (r *Reconciler) finishWith(ctx context.Context, err error) (Result, error) {
	if !errors.Is(err, ErrStale) {
		return r.finish(ctx, lifecycle.StopFor(lifecycle.AsError(err)))
	}
	return Result{Facts: r.facts}, err
}

// finish stores the record, and then brings the annotations, the Secrets and the status into line with it.
func (r *Reconciler) finish(ctx context.Context, step lifecycle.Step) (Result, error) {
	result := Result{Facts: r.facts, Step: step, Conclusion: lifecycle.Conclude(r.facts, step), Change: r.pending(step.Action)}
	*r.Memory = r.facts.Memory
	if r.facts.Running == lifecycle.Elsewhere {
		// The replica that runs the operation reports on it.
		return result, nil
	}
	err := r.store(ctx, result.Conclusion)
	if result.Publish && !errors.Is(err, ErrStale) {
		// A secret that the state Secret did not take is safe only once it is published.
		var renewAt time.Time
		var unpublished error
		renewAt, unpublished = r.publish(ctx, result.Record)
		err = errors.Join(err, unpublished)
		if !renewAt.IsZero() && (step.RetryAt.IsZero() || renewAt.Before(step.RetryAt)) {
			result.Step.RetryAt = renewAt
		}
	}
	if errors.Is(err, ErrStale) {
		return result, ErrStale
	}
	if err != nil {
		result.Step.BackOff = true
		if result.Synced.Reason == lifecycle.ReasonSuccess || result.Step.Hash != "" {
			result.Step = lifecycle.StopFor(lifecycle.AsError(err))
			result.Conclusion = lifecycle.Conclude(r.facts, result.Step)
		}
	}
	return result, r.Reporter.Status(ctx, result)
}

func (r *Reconciler) store(ctx context.Context, c lifecycle.Conclusion) error {
	if !c.Store {
		if r.facts.Running == lifecycle.Nowhere {
			r.Records.Keep(c.Record)
		}
		return r.release(ctx, c.Released)
	}
	// Only the finalizer removes the record again, so it comes first.
	if o := r.Object.Facts(); !o.Finalizer && !o.Deleting {
		if err := r.Object.Annotate(ctx, nil); err != nil {
			return err
		}
	}
	if err := r.Records.Save(context.WithoutCancel(ctx), c.Record); err != nil {
		return err
	}
	if err := r.release(ctx, c.Released); err != nil {
		return err
	}
	f := r.facts
	f.Object = r.Object.Facts()
	if annotations := lifecycle.Annotations(f); len(annotations) > 0 {
		return r.Object.Annotate(ctx, annotations)
	}
	return nil
}

// release confirms the record, since another replica may have stored one that needs these claims.
func (r *Reconciler) release(ctx context.Context, keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	if err := r.Records.Confirm(ctx); err != nil {
		return err
	}
	return r.Claims.Release(ctx, keys)
}

func (r *Reconciler) publish(ctx context.Context, record lifecycle.Record) (renewAt time.Time, err error) {
	f := &r.facts
	if !f.Object.WantsSecret {
		return time.Time{}, nil
	}
	secret := true
	if !f.Object.Policy.Manages() && f.Seen != nil {
		owner, err := r.Claims.Owner(ctx, f.Seen.Identity)
		if err != nil {
			return time.Time{}, err
		}
		secret = owner == nil || owner.Name != ""
	}
	details, err := r.cloud.Details(ctx, record, secret)
	// A replica with an older record must not put an older password back.
	confirm := func() error { return r.Records.Confirm(ctx) }
	return details.RenewAt, errors.Join(err, r.Secrets.Publish(ctx, record, details, confirm))
}

// pending returns the plan that users are shown for an action.
func (r *Reconciler) pending(action lifecycle.Action) Change {
	if action == lifecycle.Replace {
		action = lifecycle.Update
	}
	if r.facts.Plan(action) == nil {
		return nil
	}
	return r.changes[action]
}

// reportUnloaded shows why the record cannot be read. With no record, nothing else is known.
func (r *Reconciler) reportUnloaded(ctx context.Context, err error) (Result, error) {
	step := lifecycle.StopFor(lifecycle.AsError(err))
	if o := r.facts.Object; o.Deleting && !o.Policy.Delete && !o.Paused && step.Stalled {
		// A damaged record must not keep an orphan, and may still be of use to a person.
		return Result{Step: step, Gone: true}, r.Object.RemoveFinalizer(ctx)
	}
	result := Result{Step: step, Conclusion: lifecycle.Unrecorded(step, ""), Unread: true}
	return result, r.Reporter.Status(ctx, result)
}
