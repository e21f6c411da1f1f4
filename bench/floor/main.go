// Command floor stands where a provider would, and makes only the writes to Kubernetes that a create
// needs. It has no cloud and decides nothing, so its time is the limit that the API server sets.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/go-logr/logr"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const (
	workers = 32
	// recordBytes is about the size of a project's state.
	recordBytes = 900
)

var harborKind = schema.GroupVersion{Group: "harbor.terrakind.io", Version: "v1beta1"}.WithKind

type fields = map[string]any

type options struct {
	MetricsBindAddress, HealthProbeBindAddress, PprofBindAddress string

	Namespace string `env:"POD_NAMESPACE"`
}

func main() {
	var o options
	command := kong.Parse(&o)
	ctrl.SetLogger(logr.Discard())
	command.FatalIfErrorf(run(o))
}

func run(o options) error {
	config, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	manager, err := ctrl.NewManager(config, ctrl.Options{
		Metrics: metricsserver.Options{BindAddress: o.MetricsBindAddress}, HealthProbeBindAddress: o.HealthProbeBindAddress, PprofBindAddress: o.PprofBindAddress,
		Client: client.Options{Cache: &client.CacheOptions{Unstructured: true}},
	})
	if err != nil {
		return err
	}
	for _, kind := range []string{"HarborRegistry", "HarborProject", "HarborLabel"} {
		c := creator{Client: manager.GetClient(), kind: harborKind(kind), namespace: o.Namespace}
		err = errors.Join(err, ctrl.NewControllerManagedBy(manager).For(c.blank()).
			WithOptions(controller.Options{MaxConcurrentReconciles: workers}).
			WithEventFilter(predicate.Funcs{UpdateFunc: func(event.UpdateEvent) bool { return false }}).Complete(c))
	}
	if err := errors.Join(err, manager.AddReadyzCheck("ping", healthz.Ping)); err != nil {
		return err
	}
	return manager.Start(ctrl.SetupSignalHandler())
}

type creator struct {
	client.Client
	kind      schema.GroupVersionKind
	namespace string
}

func (c creator) blank() *unstructured.Unstructured {
	o := &unstructured.Unstructured{}
	o.SetGroupVersionKind(c.kind)
	return o
}

// Reconcile makes the writes in the order that a crash at any point allows.
func (c creator) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	o := c.blank()
	if err := c.Get(ctx, request.NamespacedName, o); err != nil {
		return reconcile.Result{}, err
	}
	uid, now := string(o.GetUID()), time.Now().UTC().Format(time.RFC3339)
	patch := func(metadata fields) error {
		text, err := json.Marshal(fields{"metadata": metadata})
		return errors.Join(err, c.Patch(ctx, o, client.RawPatch(types.MergePatchType, text)))
	}
	claim := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace, Name: uid}, Spec: coordinationv1.LeaseSpec{HolderIdentity: &uid}}
	state := &corev1.Secret{ObjectMeta: claim.ObjectMeta, StringData: map[string]string{"intent": now}}
	err := errors.Join(
		c.Create(ctx, usageOf(o)),
		c.Create(ctx, claim),
		patch(fields{"finalizers": []string{"finalizer.managedresource.crossplane.io"}, "annotations": fields{"crossplane.io/external-create-pending": now}}),
		c.Create(ctx, state))
	state.Data = map[string][]byte{"record": []byte(strings.Repeat("x", recordBytes))}
	err = errors.Join(err,
		c.Update(ctx, state),
		patch(fields{"annotations": fields{"crossplane.io/external-name": o.GetName(), "crossplane.io/external-create-succeeded": now}}))
	o.SetManagedFields(nil)
	o.Object["status"] = fields{"atProvider": fields{"id": uid, "name": o.GetName()}, "conditions": []any{
		fields{"type": "Synced", "status": "True", "reason": "ReconcileSuccess", "lastTransitionTime": now},
		fields{"type": "Ready", "status": "True", "reason": "Available", "lastTransitionTime": now},
	}}
	if err != nil {
		// The object then never becomes Ready, so no trial is timed with writes missing.
		return reconcile.Result{}, reconcile.TerminalError(fmt.Errorf("%s: %w", request, err))
	}
	return reconcile.Result{}, c.Status().Update(ctx, o)
}

func usageOf(o *unstructured.Unstructured) *unstructured.Unstructured {
	usage := &unstructured.Unstructured{Object: fields{
		"providerConfigRef": fields{"kind": "ProviderConfig", "name": "default"},
		"resourceRef":       fields{"apiVersion": o.GetAPIVersion(), "kind": o.GetKind(), "name": o.GetName()},
	}}
	usage.SetGroupVersionKind(harborKind("ProviderConfigUsage"))
	usage.SetNamespace(o.GetNamespace())
	usage.SetName(string(o.GetUID()))
	usage.SetLabels(map[string]string{"crossplane.io/provider-config": "default", "crossplane.io/provider-config-kind": "ProviderConfig"})
	usage.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(o, o.GroupVersionKind())})
	return usage
}
