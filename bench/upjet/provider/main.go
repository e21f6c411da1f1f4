//go:build generated

// Command provider is the upjet provider for Harbor. It takes the flags of a
// Terrakind provider that the benchmarks use, and builds once `generate harbor` has run.
package main

import (
	"errors"
	"io"
	"log"
	"time"

	"github.com/alecthomas/kong"
	xpcontroller "github.com/crossplane/crossplane-runtime/v2/pkg/controller"
	"github.com/crossplane/crossplane-runtime/v2/pkg/feature"
	"github.com/crossplane/crossplane-runtime/v2/pkg/gate"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/customresourcesgate"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	ujcontroller "github.com/crossplane/upjet/v2/pkg/controller"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/terrakind/terrakind/bench/generated/harbor/apis"
	controller "github.com/terrakind/terrakind/bench/generated/harbor/controller"
	"github.com/terrakind/terrakind/bench/upjet"
)

type options struct {
	Poll                   time.Duration `default:"10m"`
	MaxReconcileRate       int           `default:"100"`
	MetricsBindAddress     string        `default:"0"`
	HealthProbeBindAddress string        `default:"0"`
	PprofBindAddress       string
	// The default is what Terrakind gives one ProviderConfig.
	Workers    int `default:"32"`
	TrimCaches bool
}

func main() {
	var o options
	command := kong.Parse(&o)
	log.SetOutput(io.Discard)
	ctrl.SetLogger(logr.Discard())
	command.FatalIfErrorf(run(o))
}

func run(o options) error {
	manager, err := newManager(o)
	if err != nil {
		return err
	}
	recorder, states := managed.NewMRMetricRecorder(), statemetrics.NewMRStateMetrics()
	metrics.Registry.MustRegister(recorder, states)
	shared := xpcontroller.Options{
		Logger:                  logging.NewNopLogger(),
		GlobalRateLimiter:       ratelimiter.NewGlobal(o.MaxReconcileRate),
		PollInterval:            o.Poll,
		MaxConcurrentReconciles: o.Workers,
		Features:                &feature.Flags{},
		Gate:                    new(gate.Gate[schema.GroupVersionKind]),
		MetricOptions:           &xpcontroller.MetricOptions{PollStateMetricInterval: 30 * time.Second, MRMetrics: recorder, MRStateMetrics: states},
	}
	shared.Features.Enable(upjet.EnableBetaManagementPolicies)
	if err := errors.Join(
		customresourcesgate.Setup(manager, shared),
		setUpConfigs(manager, shared),
		controller.SetupGated(manager, ujcontroller.Options{
			Options: shared, Provider: upjet.Harbor(), SetupFn: new(connector).setUp,
			PollJitter: o.Poll / 20, OperationTrackerStore: ujcontroller.NewOperationStore(shared.Logger),
		}),
	); err != nil {
		return err
	}
	return manager.Start(ctrl.SetupSignalHandler())
}

func newManager(o options) (ctrl.Manager, error) {
	restConfig, err := ctrl.GetConfig()
	if err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	addConfigKinds(scheme)
	if err := errors.Join(corev1.AddToScheme(scheme), extv1.AddToScheme(scheme), apis.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	caches := cache.Options{
		SyncPeriod: new(time.Hour),
		ByObject:   map[client.Object]cache.ByObject{&extv1.CustomResourceDefinition{}: {Transform: customresourcesgate.TransformStripCRDSchema}},
	}
	if o.TrimCaches {
		caches.DefaultTransform = cache.TransformStripManagedFields()
	}
	manager, err := ctrl.NewManager(ratelimiter.LimitRESTConfig(restConfig, o.MaxReconcileRate), ctrl.Options{
		Scheme:                 scheme,
		Cache:                  caches,
		Metrics:                metricsserver.Options{BindAddress: o.MetricsBindAddress},
		HealthProbeBindAddress: o.HealthProbeBindAddress,
		PprofBindAddress:       o.PprofBindAddress,
	})
	if err != nil {
		return nil, err
	}
	return manager, manager.AddReadyzCheck("ping", healthz.Ping)
}
