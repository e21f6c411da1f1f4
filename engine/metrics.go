package engine

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/crossplane/crossplane-runtime/v2/pkg/statemetrics"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	registry "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/terrakind/terrakind/engine/internal/object"
)

// countStatesEvery is how often the resources are listed to count the ready and the synced.
const countStatesEvery = 30 * time.Second

type metrics struct {
	states *statemetrics.MRStateMetrics
	// The first three are Crossplane's histograms, under its names.
	firstReconcile, firstReady, deletion, calls *prometheus.HistogramVec
	// These have the label configLabel.
	drift, throttled, starts *prometheus.CounterVec
	stalled                  *prometheus.GaugeVec
}

const configLabel = "provider_config"

// configName is the value of configLabel: namespace/name, or only the name of a ClusterProviderConfig.
func configName(config string) string { return strings.TrimPrefix(config, "/") }

// A stall has the labels under which a resource that waits for a person is counted. It is zero for any other.
type stall struct{ config, reason string }

func newMetrics(instances, operations func() int) *metrics {
	seconds := func(name, help string) *prometheus.HistogramVec {
		return prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "crossplane_managed_resource_" + name + "_seconds", Help: help, Buckets: []float64{1, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600},
		}, []string{"gvk"})
	}
	gauge := func(name, help string, count func() int) prometheus.GaugeFunc {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(count()) })
	}
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, append([]string{configLabel}, labels...))
	}
	m := &metrics{
		states:         statemetrics.NewMRStateMetrics(),
		firstReconcile: seconds("first_time_to_reconcile", "From a resource's creation to its first reconcile."),
		firstReady:     seconds("first_time_to_readiness", "From a resource's creation until it is Ready."),
		deletion:       seconds("deletion", "From the request to delete a resource until it is gone."),
		calls: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "terrakind_provider_call_seconds", Help: "How long calls to the Terraform provider took.",
			Buckets: prometheus.ExponentialBuckets(0.001, 4, 12),
		}, []string{"call"}),
		drift:     counter("terrakind_drift_total", "How often a resource that matched its spec was found changed in the cloud.", "group", "kind"),
		throttled: counter("terrakind_throttled_total", "Calls that the cloud throttled."),
		starts:    counter("terrakind_provider_starts_total", "Starts of an instance of the Terraform provider."),
		stalled: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "terrakind_stalled_resources", Help: "Resources that wait for a person.",
		}, []string{configLabel, "reason"}),
	}
	registry.Registry.MustRegister(m.states, m.firstReconcile, m.firstReady, m.deletion, m.calls, m.drift, m.throttled, m.starts, m.stalled,
		gauge("terrakind_running_operations", "Creates, updates and deletes under way.", operations),
		gauge("terrakind_provider_instances", "Live instances of the Terraform provider.", instances))
	return m
}

// moveStall counts a resource under now in place of was.
func (m *metrics) moveStall(was *stall, now stall) {
	if *was == now {
		return
	}
	if *was != (stall{}) {
		m.stalled.WithLabelValues(was.config, was.reason).Dec()
	}
	if *was = now; now != (stall{}) {
		m.stalled.WithLabelValues(now.config, now.reason).Inc()
	}
}

// forgetConfig drops the counters of a config that has been deleted.
func (m *metrics) forgetConfig(config string) {
	for _, counter := range []*prometheus.CounterVec{m.drift, m.throttled, m.starts} {
		counter.DeletePartialMatch(prometheus.Labels{configLabel: configName(config)})
	}
}

func (m *metrics) timeCall(name string) (done func()) {
	timer := prometheus.NewTimer(m.calls.WithLabelValues(name))
	return func() { timer.ObserveDuration() }
}

// observe times the milestones of a resource. It returns what to call when the reconcile has ended.
func (m *metrics) observe(o *object.Object, c clock.PassiveClock, gone *bool) (done func()) {
	version, reconciled, ready := o.GetResourceVersion(), o.GetCondition(xpv2.TypeSynced).Reason != "", o.GetCondition(xpv2.TypeReady)
	return func() {
		since := func(h *prometheus.HistogramVec, start time.Time) {
			h.WithLabelValues(o.GVK.String()).Observe(c.Since(start).Seconds())
		}
		switch {
		case *gone:
			since(m.deletion, o.GetDeletionTimestamp().Time)
		case version == o.GetResourceVersion():
		default:
			if !reconciled && o.GetCondition(xpv2.TypeSynced).Reason != "" {
				since(m.firstReconcile, o.GetCreationTimestamp().Time)
			}
			if object.Ready(o) && (ready.Reason == "" || ready.Reason == xpv2.ReasonCreating) {
				since(m.firstReady, o.GetCreationTimestamp().Time)
			}
		}
	}
}

func (m *metrics) countStates(ctx context.Context, log logr.Logger, objects *object.Kind, shard client.Reader) {
	recorder := statemetrics.NewMRStateRecorder(cachedLists{objects.Live, shard}, logging.NewLogrLogger(log), m.states, objects.NewList(), countStatesEvery)
	if err := recorder.Start(ctx); err != nil && !errors.Is(err, context.Canceled) {
		log.Error(err, "Cannot count resources for the metrics", "kind", objects.GVK.Kind)
	}
}

// cachedLists is a client that lists from a cache.
type cachedLists struct {
	client.Client
	shard client.Reader
}

func (c cachedLists) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	return c.shard.List(ctx, list, append(options, client.UnsafeDisableDeepCopy)...)
}
