package engine

import (
	"runtime"
	runtimemetrics "runtime/metrics"
	"testing"
	"time"
)

func TestALargeHeapGrowsLessThanASmallOne(t *testing.T) {
	t.Setenv("GOGC", "")
	paceCollector()
	await := func(fits func(percent uint64) bool) {
		t.Helper()
		growth := []runtimemetrics.Sample{{Name: "/gc/gogc:percent"}}
		for range 1000 {
			runtime.GC()
			if runtimemetrics.Read(growth); fits(growth[0].Value.Uint64()) {
				return
			}
			time.Sleep(10 * time.Millisecond)
		}
		t.Fatalf("the heap may grow by %d%%", growth[0].Value.Uint64())
	}
	large := make([]byte, 4*headroom)
	await(func(percent uint64) bool { return percent == leastGrowth })
	runtime.KeepAlive(large)
	await(func(percent uint64) bool { return percent > 100 })
}
