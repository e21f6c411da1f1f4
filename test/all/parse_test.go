package all

import (
	"bytes"
	"compress/gzip"
	"io"
	"path/filepath"
	goruntime "runtime"
	"syscall"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xpkg/parser"
	pkgmetav1 "github.com/crossplane/crossplane/apis/v2/pkg/meta/v1"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/terrakind/terrakind/test/harness"
)

// BenchmarkParse parses each provider's package in dist as Crossplane does on each reconcile.
func BenchmarkParse(b *testing.B) {
	files, err := filepath.Glob("../../dist/provider-*.xpkg")
	harness.Check(b, err)
	if len(files) == 0 {
		b.Fatal("run make xpkg first")
	}
	for _, file := range files {
		b.Run(filepath.Base(file), func(b *testing.B) {
			text := harness.PackageYAML(b, file)
			var crds []runtime.Object
			heap, before := liveHeap(), cpuTime(b)
			for b.Loop() {
				crds = parse(b, text)
			}
			b.ReportMetric((cpuTime(b)-before).Seconds()/float64(b.N), "cpu-s/op")
			b.ReportMetric((liveHeap()-heap)/1e6, "parsed-MB")
			b.ReportMetric(float64(len(crds)), "CRDs")
			b.ReportMetric(float64(len(text))/1e6, "MB")

			// This is how Crossplane's cache stores it.
			var cached bytes.Buffer
			zip, err := gzip.NewWriterLevel(&cached, gzip.BestSpeed)
			harness.Check(b, err)
			_, err = zip.Write(text)
			harness.Check(b, err)
			harness.Check(b, zip.Close())
			b.ReportMetric(float64(cached.Len())/1e6, "cached-MB")
		})
	}
}

func liveHeap() float64 {
	var stats goruntime.MemStats
	goruntime.GC()
	goruntime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func cpuTime(t testing.TB) time.Duration {
	var usage syscall.Rusage
	harness.Check(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func parse(t testing.TB, text []byte) []runtime.Object {
	meta, objects := runtime.NewScheme(), runtime.NewScheme()
	harness.Check(t, pkgmetav1.SchemeBuilder.AddToScheme(meta))
	harness.Check(t, extv1.AddToScheme(objects))
	parsed, err := parser.New(meta, objects).Parse(t.Context(), io.NopCloser(bytes.NewReader(text)))
	harness.Check(t, err)
	return parsed.GetObjects()
}
