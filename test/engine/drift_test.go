package engine_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

func TestDriftIsReportedAndRepairedOnlyWithTheUpdatePolicy(t *testing.T) {
	e := setUp(t)
	metrics, err := sandbox.FreeAddress()
	harness.Check(t, err)
	e.StartProvider("--metrics-bind-address=" + metrics)
	project := e.apply("HarborProject", "name: shop", "managementPolicies: [Observe, Create, Delete], forProvider: {public: false}").WaitReady()
	e.AssertIdle()

	e.harbor(http.MethodPut, "/projects/shop", `{"metadata": {"public": "true"}}`)
	e.assertChanges(e.awaitPlan(project, "Update", ""), kind.Change{Path: "public", Current: "true", Wanted: "false"})
	e.AssertIdle()
	e.Eventually("an event", func() error {
		for _, event := range project.Events() {
			if event.Reason == "PlannedChange" && event.Message == "Update public: true -> false" && event.Count == 1 {
				return nil
			}
		}
		return errors.New("there is none")
	})
	answer, err := http.Get("http://" + metrics + "/metrics")
	harness.Check(t, err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	harness.Check(t, err)
	if want := `terrakind_drift_total{group="harbor.terrakind.io",kind="HarborProject",provider_config="` + e.Namespace + `/default"} 1` + "\n"; !strings.Contains(string(text), want) {
		t.Errorf("the metrics lack %s", want)
	}

	project.Patch(`spec: {managementPolicies: ["*"]}`).WaitField("status.atProvider.public", "false").WaitField("status.plan", "")
	project.Delete()
}

func TestPlanHidesSecretsAndIsBounded(t *testing.T) {
	e := setUp(t)
	e.StartProvider()
	e.SetSecret("token", map[string]string{"token": "first-secret"})
	registry := e.apply("HarborRegistry", "name: hub", `forProvider: {providerName: docker-hub, endpointUrl: "https://hub.docker.com",
		accessId: me, accessSecretSecretRef: {name: token, key: token}}`).WaitReady()

	registry.Patch(fmt.Sprintf(`spec: {managementPolicies: [Observe], forProvider: {description: %s}}`, strings.Repeat("x", 5000))).WaitReady()
	e.SetSecret("token", map[string]string{"token": "second-secret"})
	registry.WaitField("status.plan.changes[0].path", "accessSecretSecretRef")
	e.assertChanges(e.awaitPlan(registry, "Update", ""),
		kind.Change{Path: "accessSecretSecretRef", Current: "(hidden)", Wanted: "(hidden)"},
		kind.Change{Path: "description", Current: `""`, Wanted: `"` + strings.Repeat("x", 255) + "..."})
	if shown := fmt.Sprint(registry.Field("status"), registry.Events()); strings.Contains(shown, "-secret") {
		t.Errorf("a secret is shown: %s", shown)
	}
}
