package engine_test

import (
	"strings"
	"testing"
)

func TestPlanShowsWhatAPruneWouldRemove(t *testing.T) {
	e := setUp(t)
	e.Install("harbor.terrakind.io/v1beta1", "HarborProject")
	project := func(name, labels, policies string) string {
		return manifest("HarborProject", "name: "+name+", labels: {"+labels+"}", policies+"forProvider: {}")
	}
	kept := project("kept", "app: shop", "")
	e.Apply(kept + project("gone", "app: shop", "") + project("other", "app: other", "") +
		project("stays", "app: shop", "managementPolicies: [Observe, Create, Update], "))

	text, code := e.plan(kept, "--prune", "-l", "app=shop")
	for _, want := range []string{"- HarborProject team/gone (in no file)", ". HarborProject team/stays", "1 to create, 0 to update, 0 to replace, 1 to delete, 1 to orphan"} {
		if code != 2 || !strings.Contains(text, want) {
			t.Errorf("want exit code 2 and %q; got %d and %s", want, code, text)
		}
	}
	if text, code := e.plan(strings.Replace(kept, "terrakind.io", "terakind.io", 1), "--markdown"); code != 1 || !strings.Contains(text, "```diff\n! HarborProject team/kept") {
		t.Errorf("a mistyped group must fail; got %d and %s", code, text)
	}
}
