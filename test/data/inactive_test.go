package data_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"github.com/terrakind/terrakind/config/aws"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/internal/bundle"
	"github.com/terrakind/terrakind/test/harness"
)

// BenchmarkInactiveKinds starts the AWS controller as each of its two packages does, with the same ten kinds active.
// A start ends when a resource has been reconciled. The plugin is the same for both, so its CPU time and memory are left out.
func BenchmarkInactiveKinds(b *testing.B) {
	e := harness.AWS(b)
	for _, kind := range []string{"VPC", "Subnet", "SecurityGroup", "SecurityGroupRule", "RouteTable", "Route", "InternetGateway", "NATGateway", "EIP", "Instance"} {
		e.Install("ec2.aws.terrakind.io/v1beta1", kind)
	}
	data, err := generator.AsData(b.Context(), aws.Provider(), generator.Options{Resources: []string{"*", "data.*"}})
	harness.Check(b, err)
	file := filepath.Join(b.TempDir(), "kinds.zip")
	harness.Check(b, os.WriteFile(file, data.Bundle, 0o644))
	provider := e.StartProvider("--poll=1h")
	vpc := e.Apply(network).WaitReady().Kind("VPC")

	packages := []struct {
		name, bundle            string
		wall, cpu, residentSize float64
	}{{name: "common"}, {name: "all", bundle: file}}
	// The two take turns, so that other work on the machine weighs on both.
	for round := 0; b.Loop(); round++ {
		for i := range packages {
			p := &packages[i]
			provider.Stop()
			request := fmt.Sprint(p.name, round)
			vpc.Patch("metadata: {annotations: {crossplane.io/reconcile-requested-at: " + request + "}}")
			provider.Env = []string{bundle.Variable + "=" + p.bundle}
			start := time.Now()
			provider.Start()
			vpc.WaitField("status.lastHandledReconcileAt", request)
			p.wall += time.Since(start).Seconds()

			process, err := procfs.NewProc(provider.PID())
			harness.Check(b, err)
			stat, err := process.Stat()
			harness.Check(b, err)
			p.cpu, p.residentSize = p.cpu+stat.CPUTime(), p.residentSize+float64(stat.ResidentMemory())
		}
	}
	for _, p := range packages {
		b.ReportMetric(p.wall/float64(b.N), p.name+"-s")
		b.ReportMetric(p.cpu/float64(b.N), p.name+"-cpu-s")
		b.ReportMetric(p.residentSize/1e6/float64(b.N), p.name+"-MB")
	}
}
