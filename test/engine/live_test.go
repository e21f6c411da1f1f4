package engine_test

import (
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/test/harness"
)

func TestLivePlanShowsWhatTheseBinariesWouldChange(t *testing.T) {
	e := setUp(t)
	provider := e.StartProvider()
	project := e.apply("HarborProject", "name: shop", "forProvider: {public: false}").WaitReady()
	e.apply("HarborLabel", "name: tested", "forProvider: {projectIdRef: {name: shop}}").WaitReady()
	provider.Stop()
	plan := func(wantCode int, want string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), harness.Build(t, "terrakind"), "plan", "--live", "-n", e.Namespace, "--provider", "harbor="+harness.Build(t, "provider-harbor"))
		cmd.Env = []string{"KUBECONFIG=" + e.Kube.Kubeconfig}
		text, _ := cmd.CombinedOutput()
		if got := strings.ReplaceAll(string(text), e.Namespace, "team"); got != want || cmd.ProcessState.ExitCode() != wantCode {
			t.Errorf("it exited with %d, and printed:\n%s", cmd.ProcessState.ExitCode(), got)
		}
	}
	plan(0, "Plan: 0 to create, 0 to update, 0 to replace, 2 unchanged.\n")
	e.harbor(http.MethodPut, project.Field("status.atProvider.id"), `{"metadata": {"public": "true"}}`)
	plan(2, "~ HarborProject team/shop (in no file)\n    public: true -> false\n\nPlan: 0 to create, 1 to update, 0 to replace, 1 unchanged.\n")
	e.assertWrites(2)
}
