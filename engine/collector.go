package engine

import (
	"os"
	"runtime"
	"runtime/debug"
	runtimemetrics "runtime/metrics"
)

// Between two collections the heap may grow by headroom bytes, but within these percentages of what is live.
const (
	headroom                = 32 << 20
	leastGrowth, mostGrowth = 50, 400
)

// paceCollector replaces Go's fixed growth of 100%, unless the user has chosen. That collects
// a small heap so often that it takes a sixth of the time, and doubles a large one.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []runtimemetrics.Sample{{Name: "/gc/heap/live:bytes"}}
	runtimemetrics.Read(live)
	debug.SetGCPercent(min(max(int(100*headroom/(live[0].Value.Uint64()+1)), leastGrowth), mostGrowth))
	// The next collection frees this, and so paces the one after it.
	runtime.AddCleanup(new(*int), func(again func()) { again() }, paceCollector)
}
