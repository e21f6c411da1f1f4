package providers_test

import (
	"fmt"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/test/harness"
)

// BenchmarkFirstReady times terrakind run from the command to a Ready resource, with
// nothing cached and no CRD installed. It takes all of the Kubernetes provider's resources.
func BenchmarkFirstReady(b *testing.B) {
	plugin(b, "kubernetes")
	e := harness.New(b)
	harness.Build(b, "terrakind")
	var served time.Duration
	for round := 0; b.Loop(); round++ {
		domain, began := fmt.Sprintf("round%d.terrakind.io", round), time.Now()
		group, process := "kubernetes."+domain, start(b, "kubernetes", "--group", domain)
		for _, kind := range []string{"ClusterProviderConfig", "ConfigMapV1"} {
			e.Eventually(kind+" to be served", func() error {
				harness.Check(b, process.Err())
				_, err := e.Kube.RESTMapper().RESTMapping(schema.GroupKind{Group: group, Kind: kind}, "v1beta1")
				return err
			})
		}
		served += time.Since(began)
		configure(b, e, group)
		e.Apply(fmt.Sprintf(`{apiVersion: %s/v1beta1, kind: ConfigMapV1, metadata: {name: first},
			spec: {forProvider: {metadata: {name: round%d, namespace: %s}}}}`, group, round, e.Namespace)).WaitReady()

		b.StopTimer()
		process.Stop()
		b.StartTimer()
	}
	b.ReportMetric(served.Seconds()/float64(b.N), "s-to-served/op")
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s-to-ready/op")
}
