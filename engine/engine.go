package engine

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-logr/logr"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/crossplane/crossplane-runtime/v2/pkg/ratelimiter"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/customresourcesgate"

	"github.com/terrakind/terrakind/engine/internal/connect"
	"github.com/terrakind/terrakind/engine/internal/managed"
	"github.com/terrakind/terrakind/engine/internal/operation"
	"github.com/terrakind/terrakind/engine/internal/pool"
	"github.com/terrakind/terrakind/engine/internal/preview"
	"github.com/terrakind/terrakind/engine/kind"
)

const (
	// On shutdown, operations get finishTime to end by themselves, and then
	// stopTime to return what they have. Together they fit a pod's 30 s.
	finishTime = 10 * time.Second
	stopTime   = 14 * time.Second
	// An instance is kept for this long beyond the poll interval.
	spareIdleTime = 2 * time.Minute
	// busyPerCap is how many times --max-provider-instances can be busy, so that long creates and clouds that hang stall nobody.
	busyPerCap = 3
)

// run serves the cluster until ctx ends, or answers terrakind plan.
func run(ctx context.Context, o options, connector *connect.Connector, logger logr.Logger) error {
	written := connector.Written
	if o.Plugin == "" && written.Linked == nil {
		return fmt.Errorf("give the path of %s %s with --plugin or TERRAKIND_PLUGIN", written.Source, written.Version)
	}
	connector.Plugin, connector.PluginEnv, connector.TenantPodIdentity = o.Plugin, o.PluginEnv, o.AllowTenantPodIdentity
	limits := pool.Options{MaxAge: o.MaxProviderAge, Clock: connector.Clock}
	// A linked instance is only a client.
	if o.Plugin != "" {
		limits.MaxIdle, limits.MaxBusy = o.MaxProviderInstances, busyPerCap*o.MaxProviderInstances
	}
	connector.Pool = pool.New(limits)
	defer connector.Pool.Close()

	adapt, err := fitToPlugin(ctx, connector)
	if err != nil {
		return err
	}
	kinds := managed.NewKinds(written, connector.Generated.Kinds, adapt)
	restConfig, scheme, err := findCluster(o, connector.Generated)
	if err != nil {
		return err
	}
	if o.Plan {
		return preview.Answer(ctx, os.Stdin, os.Stdout, preview.Cluster{Config: restConfig, Scheme: scheme, StateNamespace: o.Namespace}, kinds, connector)
	}
	m, err := newManager(o, restConfig, scheme, connector.Generated.GroupVersion.Group)
	if err != nil {
		return err
	}
	c, err := newController(m, o, kinds, connector, logger)
	if err != nil {
		return err
	}
	return c.run(ctx)
}

// fitToPlugin is for a plugin that stands in for the linked provider, and may lack attributes that ours has.
func fitToPlugin(ctx context.Context, connector *connect.Connector) (func(*kind.Kind) *kind.Kind, error) {
	if connector.Plugin == "" || connector.Written.Linked == nil {
		return nil, nil
	}
	plugin, err := connector.Launch(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer plugin.Close()
	schema, err := plugin.Schema(ctx)
	if err != nil {
		return nil, err
	}
	return func(k *kind.Kind) *kind.Kind {
		theirs := schema.ResourceSchemas[k.Resource]
		if source, isLookup := strings.CutPrefix(k.Resource, "data."); isLookup {
			theirs = schema.DataSourceSchemas[source]
		}
		if theirs == nil {
			return k
		}
		fitted, fields := *k, *k.Schema
		fields.Fields = slices.DeleteFunc(slices.Clone(fields.Fields), func(f kind.Field) bool {
			return theirs.Block.Attributes[f.Name] == nil && theirs.Block.NestedBlocks[f.Name] == nil
		})
		if fitted.Schema = &fields; schema.ListResourceSchemas[k.Resource] == nil {
			fitted.ListQuery = nil
		}
		return &fitted
	}, nil
}

func findCluster(o options, generated *kind.Provider) (*rest.Config, *runtime.Scheme, error) {
	restConfig, err := ctrl.GetConfig()
	if err != nil {
		return nil, nil, fmt.Errorf("cannot find a cluster; set KUBECONFIG: %w", err)
	}
	restConfig.WarningHandlerWithContext = log.NewKubeAPIWarningLogger(log.KubeAPIWarningLoggerOptions{Deduplicate: true})
	scheme := runtime.NewScheme()
	err = errors.Join(corev1.AddToScheme(scheme), coordinationv1.AddToScheme(scheme), extv1.AddToScheme(scheme), generated.AddToScheme(scheme))
	return ratelimiter.LimitRESTConfig(restConfig, o.MaxReconcileRate), scheme, err
}

func newManager(o options, restConfig *rest.Config, scheme *runtime.Scheme, group string) (manager.Manager, error) {
	m, err := ctrl.NewManager(restConfig, ctrl.Options{
		Scheme: scheme,
		Cache: cache.Options{
			DefaultTransform: cache.TransformStripManagedFields(),
			ByObject:         map[client.Object]cache.ByObject{&extv1.CustomResourceDefinition{}: {Transform: customresourcesgate.TransformStripCRDSchema}},
		},
		Metrics:                       metricsserver.Options{BindAddress: o.MetricsBindAddress},
		HealthProbeBindAddress:        o.HealthProbeBindAddress,
		PprofBindAddress:              o.PprofBindAddress,
		LeaderElection:                o.LeaderElection,
		LeaderElectionID:              leaseName(group, o.shard()),
		LeaderElectionNamespace:       o.Namespace,
		LeaderElectionReleaseOnCancel: true,
		GracefulShutdownTimeout:       new(finishTime + stopTime + 3*time.Second),
	})
	if err != nil {
		return nil, err
	}
	return m, errors.Join(m.AddHealthzCheck("ping", healthz.Ping), m.AddReadyzCheck("ping", healthz.Ping))
}

// leaseName differs by shard, so that each elects its own leader.
func leaseName(group string, shard operation.Shard) string {
	name := "terrakind-" + group
	if len(shard.Namespaces) == 0 && shard.Selector == "" {
		return name
	}
	sum := sha256.Sum256(fmt.Append(nil, shard.Namespaces, shard.Selector))
	return fmt.Sprintf("%s-%x", name, sum[:5])
}

func newReplica(o options, live client.Client, group string, c clock.Clock, logger logr.Logger) *operation.Replica {
	return &operation.Replica{Client: live, Clock: c, Log: logger, Namespace: o.Namespace, Name: strings.ToLower(rand.Text()[:16]), Group: group, Shard: o.shard()}
}

// tend keeps the replica's Lease and closes idle instances, and winds operations down when ctx ends.
// The manager stays the leader until this returns.
func (c *controller) tend(ctx context.Context) error {
	alive, leave := context.WithCancel(context.WithoutCancel(ctx))
	var replica wait.Group
	defer replica.Wait()
	defer leave()
	replica.Start(func() { c.runner.Replica.Run(alive, func() bool { return c.runner.Len() > 0 }, c.reportOverlaps) })

	instances := c.connector.Pool
	wait.UntilWithContext(ctx, func(context.Context) { instances.CloseIdle(c.options.Poll + spareIdleTime) }, spareIdleTime/4)
	ended := c.runner.Close()
	select {
	case <-ended:
		return nil
	case <-c.clock.After(finishTime):
	}
	stopping, cancel := context.WithTimeout(alive, stopTime)
	defer cancel()
	instances.Stop(stopping)
	select {
	case <-ended:
	case <-stopping.Done():
		c.log.Info("Some operations did not stop in time. The next start will look for what they made.")
	}
	return nil
}
