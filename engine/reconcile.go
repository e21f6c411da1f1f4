package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpmanaged "github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/zclconf/go-cty/cty"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/internal/connect"
	"github.com/terrakind/terrakind/engine/internal/fair"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/managed"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/operation"
	"github.com/terrakind/terrakind/engine/internal/pool"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/report"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/internal/watch"
	"github.com/terrakind/terrakind/engine/kind"
)

const (
	// reconcileTime is long because some reads retry "not found" for minutes before they believe it.
	reconcileTime = 5 * time.Minute
	// reportTime is kept beyond it, to say that the time is up.
	reportTime = 30 * time.Second

	// A ProviderConfig that sets no limits gets these.
	defaultOperations = 20
	defaultRate       = 50
	// readsPerConfig bounds its reconciles at a time.
	readsPerConfig = 32
	// busyRetry is when to ask for a provider process again.
	busyRetry = 2 * time.Second
)

// Reconcile waits for the object's turn, and then gives package reconcile the cluster's parts.
func (c *controller) Reconcile(ctx context.Context, r watch.Reader) (ctrl.Result, error) {
	e, k := c.known(r.UID), c.kinds[r.Kind]
	if e == nil {
		// An object can come back to the shard just as it is being forgotten.
		if !c.holds(ctx, k, r.NamespacedName, r.UID) {
			return ctrl.Result{}, nil
		}
		e = c.entry(r)
	}
	if err := c.surveyStates(ctx); err != nil {
		return ctrl.Result{}, err
	}
	found, writer, err := c.read(ctx, k, e)
	if found == nil {
		return ctrl.Result{}, err
	}
	c.index.Forget(r)
	key := connect.KeyOf(found)
	c.index.Note(r, key)
	config, configErr := connect.ReadConfig(ctx, c.manager.GetClient(), c.connector.Generated.GroupVersion, key)
	priority := priorityPoll
	if e.urgent.Load() {
		priority = priorityWork
	}
	tenant, reads, operations := c.limits(r, key, config, priority)
	if c.options.Plugin != "" && configErr == nil && !c.rounds.Enter(r, tenant, priority) {
		return ctrl.Result{}, nil
	}
	leave, admitted := c.turns.Enter(r, tenant, reads, priority)
	if !admitted {
		return ctrl.Result{}, nil
	}
	defer func() {
		// An operation that goes on keeps the process busy. Its end brings another reconcile.
		if !e.operating.Load() {
			c.rounds.Done(r)
		}
	}()
	defer leave()
	e.urgent.Store(false)

	e.begin(found.GetResourceVersion())
	defer func() {
		if e.end() {
			c.enqueue(r, priorityWork)
		}
	}()
	o, err := object.New(found, k.GVK, writer, c.onWrite(e, found), k.ExtraSecretField())
	if err != nil {
		return ctrl.Result{}, err
	}
	a := &attempt{controller: c, entry: e, kind: k, object: o, config: config, configErr: configErr, tenant: tenant, operations: operations}
	step, gone, err := a.run(ctx)
	var stalled stall
	if reason := o.GetCondition(report.TypeStalled).Reason; reason != "" {
		stalled = stall{configName(tenant.Config), string(reason)}
	}
	c.metrics.moveStall(&e.stall, stalled)
	if gone && writer == nil {
		c.forget(e)
	}
	return c.schedule(e, o, step, gone, err), nil
}

// limits holds what a ProviderConfig asks for under the operator's caps.
func (c *controller) limits(r watch.Reader, key watch.Key, config connect.Config, priority int) (tenant fair.Tenant, reads, operations fair.Limits) {
	asked := *cmp.Or(config.Tenancy.Limits, &kind.Limits{})
	tenant = fair.Tenant{Namespace: r.Namespace, Config: key.String()}
	reads = fair.Limits{Concurrent: readsPerConfig, PerSecond: float64(min(cmp.Or(int(asked.ReconcilesPerSecond), defaultRate), c.options.MaxReconcileRate))}
	operations = fair.Limits{Concurrent: min(cmp.Or(int(asked.MaxConcurrentOperations), defaultOperations), c.options.MaxConcurrentOperations)}
	if priority == priorityWork {
		// A reconcile sees a short operation through, so fewer of them would be the lower limit.
		reads.Concurrent = max(reads.Concurrent, operations.Concurrent)
	}
	return tenant, reads, operations
}

func (c *controller) onWrite(e *entry, found object.Managed) func(object.Managed) {
	had := meta.FinalizerExists(found, xpmanaged.FinalizerName)
	return func(o object.Managed) {
		var added time.Time
		if !had && meta.FinalizerExists(o, xpmanaged.FinalizerName) {
			had, added = true, c.clock.Now()
			e.file.Finalized(o.GetResourceVersion())
		}
		e.wrote(o, added)
	}
}

func (c *controller) schedule(e *entry, o *object.Object, step lifecycle.Step, gone bool, err error) ctrl.Result {
	log := c.log.WithValues("kind", o.GVK.Kind, "resource", e.reader.NamespacedName, "uid", e.reader.UID)
	log.V(1).Info("Reconciled", "rule", step.Rule, "reason", step.Reason, "message", step.Message, "error", err)
	poll := c.options.pollOf(o)
	e.outdated = errors.Is(err, reconcile.ErrStale)
	e.pace.spread = o.GetCreationTimestamp().Time.Before(c.started)
	if c.options.Plugin != "" {
		e.pace.together = connect.KeyOf(o).String()
	}
	var wait time.Duration
	urgent := true
	switch {
	case e.outdated:
		wait = e.pace.backOff(firstStaleBackOff)
	case err != nil:
		log.Error(err, "Cannot report on the resource")
		wait = e.pace.backOff(firstBackOff)
	case gone || step.Reason == lifecycle.ReasonPaused:
		return ctrl.Result{}
	default:
		wait, urgent = e.pace.next(step, poll, c.clock.Now())
	}
	if !urgent {
		return ctrl.Result{RequeueAfter: wait, Priority: new(priorityPoll)}
	}
	e.urgent.Store(true)
	return ctrl.Result{RequeueAfter: wait, Priority: new(priorityWork)}
}

// An attempt has what the controller knows at the start of one reconcile.
type attempt struct {
	*controller
	entry  *entry
	kind   *managed.Kind
	object *object.Object
	// configErr is why there is no config.
	config     connect.Config
	configErr  error
	tenant     fair.Tenant
	operations fair.Limits
	// crowded is set if there was no provider process to be had.
	crowded bool
}

func (a *attempt) run(ctx context.Context) (step lifecycle.Step, gone bool, err error) {
	e, o := a.entry, a.object
	ctx, cancel := context.WithTimeout(ctx, reconcileTime+reportTime)
	defer cancel()
	resource := managed.Resource{
		Kind: a.kind, Object: o, Connect: a.connect, Memory: &e.terraform, States: a.kind.Type.NewCodec(),
		Finder: a.finder(), Graph: a,
		Secrets: watch.ClusterSecrets{Secrets: a.secrets, Client: a.live, Index: a.index, Reader: e.reader},
	}
	reporter := report.Reporter{Events: report.NewEvents(a.events, o), Object: o, Kind: a.kind.Schema(), Clock: a.clock, Decode: resource.States.Decode}
	a.reportOverlap(reporter.Events)
	defer a.metrics.observe(o, a.clock, &gone)()

	if invalid := o.Validate(); invalid != nil {
		step = lifecycle.StopFor(lifecycle.AsError(invalid))
		return step, false, reporter.Conclude(ctx, lifecycle.Unrecorded(step, ""), cty.NilVal)
	}
	if a.kind.Type.IsLookup() {
		return a.lookUp(ctx, resource, reporter)
	}
	r := resource.Reconciler()
	r.Now, r.Timeout, r.Memory, r.Records, r.Reporter = a.clock.Now, reconcileTime, &e.lifecycle, e.file, reporter
	facts := o.Facts()
	claims := a.states.Claims(o.GetUID(), facts.Name, o.GetCreationTimestamp().Time)
	claims.First = !facts.Finalizer
	r.Claims = claims
	if !facts.Finalizer && o.Generation == 1 && len(o.Parts().Status.Conditions) == 0 {
		e.file.Untouched()
	}
	r.Operations = operation.Operations{Runner: a.runner, Reader: e.reader, Tenant: a.tenant, Limits: a.operations, Busy: &e.operating}
	result, err := r.Run(ctx)
	a.note(result, reporter.Events)
	if a.crowded {
		result.Step.RetryAt = a.clock.Now().Add(busyRetry)
	}
	return result.Step, result.Gone, err
}

// note learns from a reconcile what only the process needs to know.
func (a *attempt) note(result reconcile.Result, events report.Events) {
	e, f := a.entry, &result.Facts
	if twins := f.Record.Twins; result.Gone && len(twins) > 0 {
		events.Record(event.Warning(event.Reason(lifecycle.ReasonDuplicateFound), fmt.Errorf("%v carried the resource's tag %s too, and was not deleted", twins, lifecycle.OwnerTag)))
	}
	if result.Gone && f.Record.MayHaveMade() {
		events.Record(event.Warning(reasonLeftBehind, fmt.Errorf("the cloud refused the create since the name was taken, and what has that name was not deleted; it is this object's if the SDK repeated the request: %w", f.Record.Last.Error)))
	}
	if f.Spec == nil || f.Object.Deleting {
		return
	}
	// A counter must be there before its first rise, or Prometheus does not see that.
	drift := a.metrics.drift.WithLabelValues(configName(a.tenant.Config), a.kind.GVK.Group, a.kind.GVK.Kind)
	if differs := f.Applied || f.Create != nil || (f.Update != nil && f.Update.Action != ""); differs && e.matched != "" {
		if e.matched == f.Spec.Digest {
			drift.Inc()
		}
		e.matched = ""
	}
	if f.Update != nil && f.Update.Action == "" {
		e.matched = f.Spec.Digest
		e.suspect.Store(false)
		a.turns.Succeeded(a.tenant.Config)
	}
}

func (a *attempt) connect(ctx context.Context, r connect.Request) (*connect.Connection, error) {
	e, o, config := a.entry, a.object, a.tenant.Config
	if a.configErr != nil {
		return nil, a.configErr
	}
	if err := a.config.Allows(o.GetNamespace(), a.kind.Schema()); err != nil {
		return nil, err
	}
	if err := a.trackUsage(ctx, o, a.config); err != nil {
		return nil, err
	}
	throttled := a.metrics.throttled.WithLabelValues(configName(config))
	r.OnStart = a.metrics.starts.WithLabelValues(configName(config)).Inc
	r.Config, r.Signals = a.config, connect.Signals{
		Throttled: func() { a.turns.Throttled(config); a.runner.Gate.Throttled(config); throttled.Inc() },
		Succeeded: func() { a.turns.Succeeded(config); a.runner.Gate.Succeeded(config) },
		Crashed:   func() { e.suspect.Store(true) },
	}
	// All whose calls a crash has cut off are suspects. Apart, only the one to blame crashes again.
	if e.suspect.Load() {
		r.Apart = string(e.reader.UID)
	}
	connection, err := a.connector.Connect(ctx, r)
	a.crowded = errors.Is(err, pool.ErrBusy)
	return connection, err
}

func (a *attempt) lookUp(ctx context.Context, resource managed.Resource, reporter report.Reporter) (lifecycle.Step, bool, error) {
	o, step := a.object, lifecycle.Step{Reason: lifecycle.ReasonSuccess}
	if facts := o.Facts(); facts.Paused {
		step.Reason = lifecycle.ReasonPaused
		return step, false, reporter.Conclude(ctx, lifecycle.Unrecorded(step, ""), cty.NilVal)
	} else if facts.Deleting {
		return step, true, o.RemoveFinalizer(ctx)
	}
	reading, cancel := context.WithTimeout(ctx, reconcileTime)
	defer cancel()
	found, err := resource.Lookup(reading)
	if errors.Is(err, reconcile.ErrStale) {
		return step, false, err
	}
	ready := lifecycle.ReasonAvailable
	if failure := lifecycle.AsError(err); failure != nil {
		if step = lifecycle.StopFor(failure); a.crowded {
			step.RetryAt = a.clock.Now().Add(busyRetry)
		}
		// An outage is no reason to take the last answer from those who refer to it. A new question is.
		switch same := o.GetCondition(xpv2.TypeReady).ObservedGeneration == o.Generation; {
		case !found.IsNull():
		case same && (failure.Class.Transient() || a.crowded):
			ready = ""
		default:
			found, ready = value.Null(a.kind.Schema().Schema), lifecycle.ReasonUnavailable
		}
	}
	return step, false, reporter.Conclude(ctx, lifecycle.Unrecorded(step, ready), found)
}

// reportOverlap warns of an object that another shard reconciles too. The records keep both from harm, but they do the work twice.
func (a *attempt) reportOverlap(events report.Events) {
	other, overlaps := a.runner.Replica.Overlap(a.object.GetNamespace(), a.object.GetLabels())
	if !overlaps {
		a.entry.overlap = ""
	} else if a.entry.overlap != other.String() {
		a.entry.overlap = other.String()
		err := fmt.Errorf("two shards reconcile this resource: one runs with %s, and one with %s; change the flags of one", a.options.shard(), other)
		events.Record(event.Warning("OverlappingShards", err))
		a.log.Error(err, "Shards overlap", "kind", a.kind.GVK.Kind, "resource", client.ObjectKeyFromObject(a.object))
	}
}

// reportOverlaps reconciles the objects that a new shard has too, which reports them.
func (c *controller) reportOverlaps() {
	c.entries.Range(func(_, known any) bool {
		r := known.(*entry).reader // See the field.
		k := c.kinds[r.Kind]
		if o := k.Objects().New(); c.cached(k).Get(context.Background(), r.NamespacedName, o, client.UnsafeDisableDeepCopy) == nil {
			if _, overlaps := c.runner.Replica.Overlap(r.Namespace, o.GetLabels()); overlaps {
				c.enqueue(r, priorityPoll)
			}
		}
		return true
	})
}
