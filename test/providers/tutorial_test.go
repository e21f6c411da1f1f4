package providers_test

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

var codeBlock = regexp.MustCompile("(?s)```(sh|console)\n(.*?)```")

// TestTutorial runs the page's commands but for the first block's, which start a cluster.
func TestTutorial(t *testing.T) {
	plugin(t, "postgresql")
	shared, _ := harness.Sandbox(t)
	page, err := os.ReadFile(filepath.Join(shared.Root, "docs/tutorial.md"))
	harness.Check(t, err)
	var commands, shown []string
	for _, block := range codeBlock.FindAllStringSubmatch(string(page), -1)[1:] {
		if block[1] == "sh" {
			commands = append(commands, block[2])
		} else {
			shown = append(shown, block[2])
		}
	}
	script := strings.Join(commands, "")

	// TestPostgreSQL has a ClusterProviderConfig of the same name in the shared cluster.
	box, err := sandbox.New(t.TempDir())
	harness.Check(t, err)
	defer box.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cluster, err := box.StartCluster(ctx)
	harness.Check(t, err)
	address, err := sandbox.FreeAddress()
	harness.Check(t, err)
	_, port, _ := net.SplitHostPort(address)

	// pg_ctl leaves the shell's process group, so a failure must stop the server itself.
	shell := asUser("bash", "-euxc", "trap 'test ! -d data || { cat provider.log; pg_ctl stop -m immediate --pgdata=data; }' EXIT\n"+script)
	shell.Dir = box.Root
	shell.Env = []string{
		"PATH=" + strings.Join([]string{filepath.Dir(harness.Build(t, "terrakind")), os.Getenv("PATH"), filepath.Dir(box.Tool("kubectl"))}, ":"),
		"KUBECONFIG=" + cluster.Kubeconfig, "HOME=" + t.TempDir(), "TMPDIR=" + filepath.Join(box.Dir, "tmp"), "PGPORT=" + port,
	}
	process, err := box.Start("tutorial", shell)
	harness.Check(t, err)
	defer context.AfterFunc(ctx, process.Stop)()
	if err := process.Wait(); err != nil {
		t.Fatalf("%v\nAll of it:\n%s", err, process.Log())
	}
	for _, text := range shown {
		if !strings.Contains(process.Log(), "\n"+text) {
			t.Errorf("the output lacks %q:\n%s", text, process.Log())
		}
	}
}
