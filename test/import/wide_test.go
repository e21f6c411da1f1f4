package import_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/terrakind/terrakind/test/harness"
)

var wide = flag.Bool("wide", false, "also import the larger configurations, which takes many minutes")

func TestWide(t *testing.T) {
	if !*wide {
		t.Skip("run make test-import")
	}
	for name, c := range map[string]struct {
		start  func(*testing.T) *workspace
		count  int
		writes []string
		// discover has the flags that list every kind.
		discover string
		// unlisted has the report's words for the kinds that the emulator cannot list.
		unlisted []string
	}{
		// moto does not speak CloudWatch's protocol, and its queues have URLs that the provider does not take for AWS's.
		"aws":   {onAWS, 40, []string{"ModifyDBInstance"}, "--region eu-west-1", []string{"error   aws_cloudwatch_metric_alarm: ", "error   aws_sqs_queue: "}},
		"azure": {onAzure, 16, []string{serverPassword}, "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := c.start(t)
			more, err := os.ReadFile(filepath.Join("testdata", "wide", name+".tf"))
			harness.Check(t, err)
			harness.Check(t, os.WriteFile(filepath.Join(w.dir, "wide.tf"), more, 0o600))
			w.tofu("apply -auto-approve -parallelism=30")
			// Only now does a parent's state list the parts that were made after it.
			w.tofu("apply -auto-approve -refresh-only")
			w.discover(c.discover+" --manage --show-secrets", min(1, len(c.unlisted)), c.unlisted...)
			w.takeOver(c.count, c.writes...)
		})
	}
}
