package engine

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpmanaged "github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/providerconfig"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/terrakind/terrakind/engine/internal/connect"
	"github.com/terrakind/terrakind/engine/internal/object"
	"github.com/terrakind/terrakind/engine/internal/watch"
)

// heldRetry is when to look again at a config that a resource which is being deleted still needs.
const heldRetry = 2 * time.Second

// inUseFinalizer is the one that crossplane-runtime gives a config, and takes away again.
const inUseFinalizer = "in-use.crossplane.io"

type configQueue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// newObject makes an object of one of the ProviderConfig kinds.
func newObject[T client.Object](c *controller, kind string) T {
	return resource.MustCreateObject(c.connector.Generated.GroupVersion.WithKind(kind), c.live.Scheme()).(T) // The generator emits them so.
}

// startConfigController keeps configs of that kind from being deleted while in use, and wakes their users.
func (c *controller) startConfigController(kind string) error {
	version, name := c.connector.Generated.GroupVersion, providerconfig.ControllerName(kind)
	reconciler := providerconfig.NewReconciler(c.manager,
		resource.ProviderConfigKinds{Config: version.WithKind(kind), Usage: version.WithKind(connect.UsageKind), UsageList: version.WithKind(connect.UsageKind + "List")},
		providerconfig.WithLogger(logging.NewLogrLogger(c.log).WithValues("controller", name)),
		providerconfig.WithRecorder(c.recorder(name)))

	configChanged := func(config client.Object, q configQueue) {
		key := client.ObjectKeyFromObject(config)
		c.index.Changed(watch.Key{Kind: kind, NamespacedName: key})
		c.recount(key, 0, q)
	}
	usageChanged := func(usage client.Object, q configQueue) {
		if usage.GetLabels()[xpv2.LabelKeyProviderKind] == kind {
			c.recount(connect.Key(kind, usage.GetNamespace(), usage.GetLabels()[xpv2.LabelKeyProviderName]).NamespacedName, c.recountDelay(), q)
		}
	}
	return ctrl.NewControllerManagedBy(c.manager).Named(name).
		Watches(newObject[client.Object](c, kind), onChange(configChanged)).
		Watches(newObject[client.Object](c, kind), handler.Funcs{DeleteFunc: func(_ context.Context, e event.DeleteEvent, _ configQueue) {
			c.metrics.forgetConfig(client.ObjectKeyFromObject(e.Object).String())
		}}).
		Watches(newObject[client.Object](c, connect.UsageKind), onChange(usageChanged)).
		Complete(reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
			if needed, err := c.stillNeeded(ctx, watch.Key{Kind: kind, NamespacedName: request.NamespacedName}); needed || err != nil {
				return reconcile.Result{RequeueAfter: heldRetry}, err
			}
			return reconciler.Reconcile(ctx, request)
		}))
}

// recountDelay gathers changes of usage. Each recount lists them all, so the delay grows with their number.
func (c *controller) recountDelay() time.Duration {
	return 200*time.Millisecond + time.Duration(c.resources.Load())*5*time.Millisecond
}

func (c *controller) recount(config types.NamespacedName, after time.Duration, q configQueue) {
	if config.Namespace == "" || c.options.shard().Watches(config.Namespace) {
		q.AddAfter(reconcile.Request{NamespacedName: config}, after)
	}
}

// trackUsage keeps a resource's config from being deleted.
func (c *controller) trackUsage(ctx context.Context, o *object.Object, config connect.Config) error {
	// A namespace that is being deleted takes no new usage.
	if meta.WasDeleted(o) {
		return nil
	}
	if err := c.holdConfig(ctx, config); err != nil {
		return fmt.Errorf("cannot add a finalizer to %s: %w", config, err)
	}
	key := connect.KeyOf(o)
	o.SetProviderConfigReference(&xpv2.ProviderConfigReference{Kind: key.Kind, Name: key.Name})
	tracker := resource.NewProviderConfigUsageTracker(c.manager.GetClient(), newObject[resource.TypedProviderConfigUsage](c, connect.UsageKind))
	return client.IgnoreAlreadyExists(tracker.Track(ctx, o.Managed))
}

// holdConfig does not wait for the config's own controller, which may be behind: a usage holds nothing until the finalizer is there.
func (c *controller) holdConfig(ctx context.Context, config connect.Config) error {
	if meta.FinalizerExists(config.Object, inUseFinalizer) || meta.WasDeleted(config.Object) {
		return nil
	}
	held := &unstructured.Unstructured{}
	held.SetGroupVersionKind(c.connector.Generated.GroupVersion.WithKind(config.Kind))
	held.SetNamespace(config.Object.GetNamespace())
	held.SetName(config.Object.GetName())
	held.SetUID(config.Object.GetUID())
	held.SetFinalizers([]string{inUseFinalizer})
	return c.manager.GetClient().Apply(ctx, client.ApplyConfigurationFromUnstructured(held), client.FieldOwner(inUseFinalizer))
}

// stillNeeded reports whether a config that is being deleted has users whose usages have gone
// before them. A deletion in the foreground, as Argo CD makes it, takes the usage first.
func (c *controller) stillNeeded(ctx context.Context, key watch.Key) (bool, error) {
	config := newObject[client.Object](c, key.Kind)
	if err := c.manager.GetClient().Get(ctx, key.NamespacedName, config); err != nil || !meta.WasDeleted(config) {
		return false, client.IgnoreNotFound(err)
	}
	for _, k := range c.kinds {
		objects := k.Objects()
		if objects == nil {
			continue
		}
		reader, list := objects.Targets, objects.NewList()
		if len(c.options.WatchNamespace) > 0 && key.Namespace == "" {
			reader = objects.Live
		}
		if err := reader.List(ctx, list, client.InNamespace(key.Namespace), client.UnsafeDisableDeepCopy); err != nil {
			return false, err
		}
		for _, item := range list.GetItems() {
			if meta.WasDeleted(item) && meta.FinalizerExists(item, xpmanaged.FinalizerName) && connect.KeyOf(item.(object.Managed)) == key { // The list has only these.
				return true, nil
			}
		}
	}
	return false, nil
}

// onChange passes on both versions of an object, unless only its status or finalizers changed.
func onChange(changed func(client.Object, configQueue)) handler.Funcs {
	return handler.Funcs{
		CreateFunc: func(_ context.Context, e event.CreateEvent, q configQueue) { changed(e.Object, q) },
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, q configQueue) { changed(e.Object, q) },
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, q configQueue) {
			if old, now := e.ObjectOld, e.ObjectNew; old.GetGeneration() != now.GetGeneration() || !maps.Equal(old.GetAnnotations(), now.GetAnnotations()) {
				changed(old, q)
				changed(now, q)
			}
		},
	}
}
