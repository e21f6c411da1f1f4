package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"
)

// A key is one thing that is measured. Lower is always better.
type key struct {
	name, unit string
	// headline is set for those that go into the JSON.
	headline bool
}

var (
	keyReady     = key{"ready", "s", true}
	keyChains    = key{"chains", "s", true}
	keyIdleCPU   = key{"idle_cpu", "CPU ms per poll", true}
	keyWrites    = key{"writes", "per resource", true}
	keyMemory    = key{"memory", "MB", true}
	keyGenerate  = key{"generate", "CPU s", true}
	keySlowCloud = key{"slow_cloud", "s", true}
	keyDrift     = key{"drift", "s", true}
	keyTeardown  = key{"teardown", "s", true}
	keyRefused   = key{"teardown_refused", "calls", true}

	keyCalls        = key{name: "calls to the slow cloud", unit: "per resource"}
	keyReadyCPU     = key{name: "creating", unit: "CPU ms per resource"}
	keyClusterCPU   = key{name: "creating, in the cluster", unit: "CPU ms per resource"}
	keyIdleWrites   = key{name: "idle writes", unit: "per poll"}
	keyPeakMemory   = key{name: "peak after a restart", unit: "MB"}
	keySmallTime    = key{name: "loading a tenth", unit: "ms per resource"}
	keyLargeTime    = key{name: "loading all", unit: "ms per resource"}
	keySmallCPU     = key{name: "loading a tenth", unit: "CPU ms per resource"}
	keyLargeCPU     = key{name: "loading all", unit: "CPU ms per resource"}
	keySmallMemory  = key{name: "loaded a tenth", unit: "MB"}
	keyLargeMemory  = key{name: "loaded all", unit: "MB"}
	keyGenerateWall = key{name: "generate, by the clock", unit: "s"}

	keys = []key{
		keyReady, keyChains, keyIdleCPU, keyWrites, keyMemory, keyGenerate, keySlowCloud, keyDrift, keyTeardown, keyRefused,
		keyCalls, keyReadyCPU, keyClusterCPU, keyIdleWrites, keyPeakMemory, keySmallTime, keyLargeTime, keySmallCPU, keyLargeCPU, keySmallMemory, keyLargeMemory, keyGenerateWall,
	}
)

// results hold the figure of each run.
type results map[key]map[side][]float64

func (r results) add(k key, s side, value float64) {
	if r[k] == nil {
		r[k] = map[side][]float64{}
	}
	r[k][s] = append(r[k][s], value)
	progress("    %s: %.2f %s", k.name, value, k.unit)
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// peer is the better of upjet's two medians.
func (r results) peer(k key) float64 {
	defaults, set := median(r[k][upjet]), median(r[k][tuned])
	if math.IsNaN(defaults) || set < defaults {
		return set
	}
	return defaults
}

func (r results) print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nKEY\tUNIT\tUPJET\tTUNED\tTERRAKIND\tRATIO\tFLOOR")
	for _, k := range keys {
		if r[k] != nil {
			of := func(s side) string { return figure(median(r[k][s])) }
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", k.name, k.unit, of(upjet), of(tuned), of(terrakind), figure(r.peer(k)/median(r[k][terrakind])), of(floor))
		}
	}
	return table.Flush()
}

func figure(value float64) string {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return "-"
	}
	return fmt.Sprintf("%.2f", value)
}

// save gives upjet the better of its two figures, and names each of them too.
func (r results) save(path string) error {
	medians := map[string]map[side]float64{}
	for k, sides := range r {
		if !k.headline {
			continue
		}
		figures := map[side]float64{upjet: r.peer(k), "upjet_default": median(sides[upjet])}
		for _, s := range []side{tuned, terrakind, floor} {
			figures[s] = median(sides[s])
		}
		medians[k.name] = map[side]float64{}
		for s, value := range figures {
			if !math.IsNaN(value) {
				medians[k.name][s] = math.Round(value*1000) / 1000
			}
		}
	}
	text, err := json.MarshalIndent(medians, "", "  ")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o644)
}
