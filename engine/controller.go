package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/gate"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/customresourcesgate"
	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlcontroller "sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/terrakind/terrakind/engine/internal/connect"
	"github.com/terrakind/terrakind/engine/internal/fair"
	"github.com/terrakind/terrakind/engine/internal/foreign"
	"github.com/terrakind/terrakind/engine/internal/graph"
	"github.com/terrakind/terrakind/engine/internal/managed"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/operation"
	"github.com/terrakind/terrakind/engine/internal/state"
	"github.com/terrakind/terrakind/engine/internal/watch"
)

const (
	// workers bounds the reconciles at a time. The gate lets no tenant take them all, and long operations hold none.
	workers = 256
	// operationsPerCap is how many times --max-concurrent-operations run in all.
	operationsPerCap = 4
)

type queue = workqueue.TypedRateLimitingInterface[watch.Reader]

// A controller reconciles all kinds of one provider from one queue, so that its workers can be shared out fairly.
type controller struct {
	options   options
	log       logr.Logger
	clock     clock.WithDelayedExecution
	started   time.Time
	manager   manager.Manager
	kinds     managed.Kinds
	byOwner   map[string]*managed.Kind
	connector *connect.Connector

	// live is not cached, and typed caches the shard's objects of all kinds that have a Go type.
	live  client.WithWatch
	typed cache.Cache
	// caches has the cache of each active kind, by Terraform's name.
	caches  sync.Map
	secrets *watch.Secrets
	index   *watch.Index
	states  *state.Store
	runner  *operation.Runner
	turns   *fair.Gate[watch.Reader]
	rounds  *fair.Rounds[watch.Reader]
	events  event.Recorder
	metrics *metrics

	loop  ctrlcontroller.TypedController[watch.Reader]
	queue atomic.Pointer[priorityqueue.PriorityQueue[watch.Reader]]
	// entries has an *entry for each object, by its UID, and resources counts them.
	entries   sync.Map
	resources atomic.Int64
	survey    survey

	foreign *foreign.Watches
	graph   *graph.Graph
	// linked is when the first object was put into the graph.
	linked atomic.Pointer[time.Time]
}

func newController(m manager.Manager, o options, kinds managed.Kinds, connector *connect.Connector, logger logr.Logger) (c *controller, err error) {
	c = &controller{options: o, log: logger, clock: connector.Clock, started: connector.Clock.Now(), manager: m, kinds: kinds, byOwner: kinds.ByGroupKind(), connector: connector}
	if c.live, c.typed, err = c.newClients(m.GetScheme()); err != nil {
		return nil, err
	}
	wake := func(r watch.Reader) { c.enqueue(r, priorityWork) }
	c.index, c.graph = watch.NewIndex(wake), graph.New(wake)
	c.secrets = &watch.Secrets{Reader: c.live, OnVersion: c.sawSecret, OnChange: func(name types.NamespacedName) { c.index.Changed(watch.SecretKey(name)) }}
	c.states = &state.Store{Client: c.live, Namespace: o.Namespace, MoveFrom: o.MoveStateFrom, Clock: c.clock, Inspect: c.inspect}
	c.turns = fair.NewGate(c.clock, fair.Limits{Concurrent: workers - 1, PerSecond: float64(o.MaxReconcileRate)}, c.enqueue)
	c.rounds = fair.NewRounds(c.clock, connector.Launching, c.enqueue)
	c.runner = operation.NewRunner(c.clock, operationsPerCap*o.MaxConcurrentOperations, newReplica(o, c.live, connector.Generated.GroupVersion.Group, c.clock, logger), wake)
	c.events = c.recorder("managed/" + connector.Generated.GroupVersion.Group)
	c.metrics = newMetrics(connector.Pool.Len, c.runner.Len)
	connector.OnCall = c.metrics.timeCall

	c.loop, err = ctrlcontroller.NewTyped("managed", m, ctrlcontroller.TypedOptions[watch.Reader]{Reconciler: c, MaxConcurrentReconciles: workers, UsePriorityQueue: new(true)})
	if err != nil {
		return nil, err
	}
	c.secrets.Metadata, err = metadata.NewForConfigAndClient(m.GetConfig(), m.GetHTTPClient())
	c.foreign = &foreign.Watches{Manager: m, Metadata: c.secrets.Metadata, Index: c.index}
	return c, errors.Join(err, m.Add(c.secrets), m.Add(manager.RunnableFunc(c.tend)), m.Add(manager.RunnableFunc(c.sweep)),
		c.loop.Watch(source.TypedFunc[watch.Reader](func(_ context.Context, q queue) error {
			c.queue.Store(new(q.(priorityqueue.PriorityQueue[watch.Reader]))) // See UsePriorityQueue.
			return nil
		})))
}

func (c *controller) recorder(name string) event.Recorder {
	//nolint:staticcheck,nolintlint // Crossplane lets providers write only the core group's events.
	return event.NewAPIRecorder(c.manager.GetEventRecorderFor(name))
}

// newClients returns a client that is not cached, and a cache of the shard's objects.
func (c *controller) newClients(scheme *runtime.Scheme) (client.WithWatch, cache.Cache, error) {
	m := c.manager
	selector, err := labels.Parse(c.options.WatchSelector)
	if err != nil {
		return nil, nil, fmt.Errorf("--watch-selector: %w", err)
	}
	namespaces := map[string]cache.Config{}
	for _, namespace := range c.options.WatchNamespace {
		namespaces[namespace] = cache.Config{}
	}
	shard, err := cache.New(m.GetConfig(), cache.Options{
		HTTPClient: m.GetHTTPClient(), Scheme: scheme, Mapper: m.GetRESTMapper(), SyncPeriod: &c.options.Sync,
		DefaultNamespaces: namespaces, DefaultLabelSelector: selector, DefaultTransform: cache.TransformStripManagedFields(),
	})
	if err != nil {
		return nil, nil, err
	}
	live, err := client.NewWithWatch(m.GetConfig(), client.Options{HTTPClient: m.GetHTTPClient(), Scheme: scheme, Mapper: m.GetRESTMapper()})
	return live, shard, errors.Join(err, m.Add(shard))
}

// run has each kind start when its CRD appears, which is what safe-start asks for.
func (c *controller) run(ctx context.Context) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	crds := new(gate.Gate[schema.GroupVersionKind])
	version := c.connector.Generated.GroupVersion
	configKinds := []schema.GroupVersionKind{version.WithKind(connect.NamespacedKind), version.WithKind(connect.ClusterKind), version.WithKind(connect.UsageKind)}
	when := func(start func() error, kinds ...schema.GroupVersionKind) {
		crds.Register(func() {
			if err := start(); err != nil {
				fail(fmt.Errorf("cannot start a controller: %w", err))
			}
		}, append(kinds, configKinds...)...)
	}
	when(func() error { return c.startConfigController(connect.NamespacedKind) })
	when(func() error { return c.startConfigController(connect.ClusterKind) })
	for _, k := range c.kinds {
		when(func() error { return c.activate(ctx, k) }, k.GVK)
	}
	if err := customresourcesgate.Setup(c.manager, xpcontroller.Options{Logger: logging.NewLogrLogger(c.log), Gate: crds}); err != nil {
		return err
	}
	if err := c.manager.Start(ctx); err != nil {
		return err
	}
	if cause := context.Cause(ctx); !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}

// activate starts to reconcile a kind.
func (c *controller) activate(ctx context.Context, k *managed.Kind) (err error) {
	live, shard := c.live, c.typed
	if !live.Scheme().Recognizes(k.GVK) {
		if live, shard, err = c.newClients(object.DynamicScheme(k.GVK)); err != nil {
			return err
		}
	}
	objects := &object.Kind{GVK: k.GVK, Live: live, Targets: shard}
	if c.options.WatchSelector != "" {
		// A target may be in another shard, where only a poll notices it.
		objects.Targets = live
	}
	c.caches.Store(k.Resource, shard)
	if err := k.Activate(objects); err != nil {
		return fmt.Errorf("%s: %w", k.GVK.Kind, err)
	}
	if c.options.MetricsBindAddress != "0" {
		go c.metrics.countStates(ctx, c.log, objects, shard)
	}
	return c.loop.Watch(source.TypedKind(shard, client.Object(objects.New()), c.handler(k)))
}

// cached returns the cache of an active kind.
func (c *controller) cached(k *managed.Kind) client.Reader {
	shard, _ := c.caches.Load(k.Resource)
	return shard.(cache.Cache) // See the field.
}
