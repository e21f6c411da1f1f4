package shards_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/faults"
	"github.com/terrakind/terrakind/test/harness"
)

// awaitPage waits until a page has a line that starts like each pattern.
func (e *env) awaitPage(url string, patterns ...string) {
	e.t.Helper()
	e.Eventually(url, func() error {
		request, err := http.NewRequestWithContext(e.t.Context(), http.MethodGet, url, nil)
		harness.Check(e.t, err)
		response, err := e.Cloud.Client().Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		page, err := io.ReadAll(response.Body)
		for _, pattern := range patterns {
			if !regexp.MustCompile("(?m)^" + pattern).Match(page) {
				return fmt.Errorf("no line matches %s", pattern)
			}
		}
		return err
	})
}

func TestMetricsAndProfiles(t *testing.T) {
	e := start(t)
	metrics, err := sandbox.FreeAddress()
	harness.Check(t, err)
	pprof, err := sandbox.FreeAddress()
	harness.Check(t, err)
	e.startShard("a", "--metrics-bind-address="+metrics, "--pprof-bind-address="+pprof)
	metrics = "http://" + metrics + "/metrics"

	awaitCreates, release := e.holdCreates("a-", func(string) bool { return true })
	projects := e.projects("a", 2)
	e.projects("b", 1)
	awaitCreates(2)
	e.awaitPage(metrics, "terrakind_running_operations 2$", "terrakind_provider_instances 1$")
	release()
	projects.WaitReady()

	// The counts of resources come from the cache, so they also show that it holds only the shard.
	const kind = `\{gvk="[^"]*Kind=HarborProject"\} `
	e.awaitPage(metrics, "terrakind_running_operations 0$", `terrakind_provider_call_seconds_count\{call="apply"\} 2$`,
		"crossplane_managed_resource_exists"+kind+"2$", "crossplane_managed_resource_ready"+kind+"2$", "crossplane_managed_resource_synced"+kind+"2$",
		"crossplane_managed_resource_first_time_to_reconcile_seconds_count"+kind+"2$", "crossplane_managed_resource_first_time_to_readiness_seconds_count"+kind+"2$")
	projects.Delete()
	e.awaitPage(metrics, "crossplane_managed_resource_deletion_seconds_count"+kind+"2$")

	e.awaitPage("http://"+pprof+"/debug/pprof/heap?debug=1", "heap profile")
}

func TestEveryMetricOfTheDashboardAndTheAlertsIsServed(t *testing.T) {
	e := start(t)
	address, err := sandbox.FreeAddress()
	harness.Check(t, err)
	e.startShard("a", "--metrics-bind-address="+address)
	page, config := "http://"+address+"/metrics", `provider_config="`+e.Namespace+`/default"`
	e.Cloud.Throttle("^POST ", 1)
	project := e.projects("a", 1)[0].WaitReady()
	faults.NewConsole(t, e.Cloud).Harbor(http.MethodPut, project.Field("status.atProvider.id"), `{"metadata": {"public": "true"}}`)
	e.awaitPage(page, `terrakind_drift_total\{.*kind="HarborProject",`+config+`\} 1$`, `terrakind_throttled_total\{`+config+`\} 1$`, `terrakind_provider_starts_total\{`+config+`\} 1$`)
	stalled := `terrakind_stalled_resources\{` + config + `,reason="ReplacementRequired"\} `
	project.Patch("spec: {forProvider: {name: other}}")
	e.awaitPage(page, stalled+"1$")

	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	var alerts struct {
		Groups []struct{ Rules []struct{ Expr string } }
	}
	harness.Check(t, errors.Join(json.Unmarshal([]byte(e.Read("monitoring/dashboard.json")), &dashboard), yaml.Unmarshal([]byte(e.Read("monitoring/alerts.yaml")), &alerts)))
	named := regexp.MustCompile(`(terrakind|crossplane)_\w+`).FindAllString(fmt.Sprint(dashboard, alerts), -1)
	if len(named) < len(dashboard.Panels)+len(alerts.Groups[0].Rules) {
		t.Fatalf("the queries name only %v", named)
	}
	for _, name := range named {
		e.awaitPage(page, name+"[{ ]")
	}
	project.Delete()
	e.awaitPage(page, stalled+"0$")
}
