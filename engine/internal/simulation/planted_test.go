package simulation

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var planting = flag.Int("planted", 0, "plant each bug, and give the simulation so many histories to catch it")

// A bug replaces the part of a file that stands between « and »: a condition by another, or a statement by one in braces.
type bug struct{ name, file, at, with string }

var bugs = []bug{
	{"the approval mode is ignored", "lifecycle/approval.go", "if «!held» ||", "true"},
	{"any hash approves", "lifecycle/approval.go", "«word(f.Object.Annotations[ApproveAnnotation]) == hash»", `f.Object.Annotations[ApproveAnnotation] != ""`},
	{"every kind counts as stateless", "lifecycle/approval.go", "«f.Kind.Stateless»", "true"},
	{"a replacement needs no consent", "lifecycle/update.go", "|| «f.replacesFreely()»", "true"},
	{"a replacement in vain is repeated", "lifecycle/update.go", "«f.Record.Replaced == f.Spec.Digest»", "false"},
	{"a replacement leaves a twin behind", "lifecycle/update.go", "case «f.twinsOpen()»", "false"},
	{"an orphan is deleted", "lifecycle/next.go", "«f.Object.Deleting && !f.Object.Policy.Delete»", "false"},
	{"a paused object is reconciled", "lifecycle/next.go", "«f.Object.Paused»", "false"},
	{"an update needs no policy", "lifecycle/next.go", "«!f.Object.Policy.Update»", "false"},
	{"another replica's operation counts as cut off", "reconcile/reconcile.go", "if «alive» {", "false"},
	{"a protection is no obstacle", "lifecycle/operation.go", "case «plan.Obstacle != nil»", "false"},
	{"a create with no answer counts as refused", "lifecycle/operation.go", "case «err.Class == Unanswered»:", "false"},
	{"a create that failed counts as having made nothing", "lifecycle/operation.go", "case «err.Class == Failed»:", "false"},
	{"a failed update is not owed", "lifecycle/operation.go", "«r.Owed = plan.Owed»", "{}"},
	{"the failure of a create is forgotten", "lifecycle/operation.go", "«r.CreateFailure = err.Message»", "{}"},
	{"the fingerprint of a new resource is not kept", "lifecycle/operation.go", "«r.Fingerprint = made.Fingerprint»", "{}"},
	{"a create that cannot be found is repeated", "lifecycle/intent.go", "return «f.Record.Intent != nil && !f.repeatable()»", "false"},
	{"stripped annotations count as a person's answer", "lifecycle/intent.go", "&& «f.showsOwnTag()») ||", "true"},
	{"a copy takes over the original's open create", "lifecycle/intent.go", "«tagBelongsTo(a[OwnerTagAnnotation], f.Object.Name)»", "true"},
	{"a restore forgets an open create", "lifecycle/intent.go", "return «!f.Stored» &&", "false"},
	{"fingerprints are not compared", "lifecycle/observe.go", "«r.Fingerprint != f.Seen.Fingerprint»", "false"},
	{"a new resource must show at once", "lifecycle/observe.go", "«f.Now.Before(f.showsBy())»", "false"},
	{"a change of account goes unnoticed", "lifecycle/observe.go", "return «placed» &&", "false"},
	{"a stranger's resource under our name is adopted", "lifecycle/ownership.go", "«!f.isFormer()» &&", "false"},
	{"an object may lie in wait for another tenant's resource", "lifecycle/ownership.go", "&& «f.barred(f.Seen.Identity)»", "false"},
	{"an adoption takes no claim", "lifecycle/ownership.go", "&& «!containsAll(f.Claimed, id.Keys)»", "false"},
	{"an assigned ID is claimed only after a read", "lifecycle/ownership.go", "«len(f.Record.Unclaimed) > 0»", "false"},
	{"twins are not looked for", "lifecycle/twins.go", "«f.Memory.TwinsSought != f.Seen.Tag»", "false"},
	{"an unhealthy resource is Ready", "lifecycle/conclude.go", "case «f.Seen.Health == Unhealthy»", "false"},
	{"a resource that is still being created is Ready", "lifecycle/conclude.go", "case «f.Seen.Health == Provisioning && r.Starting»", "false"},
	{"a delete does not wait for an open create", "lifecycle/leaving.go", "«r.Intent == nil» && known", "true"},
	{"a delete does not wait for other finalizers", "lifecycle/leaving.go", "«o.OtherFinalizers»", "false"},
	{"the Secret of a resource that has gone stays", "lifecycle/leaving.go", "&& «r.Rival == nil» &&", "false"},
	{"a live resource gets a new password unasked", "lifecycle/create.go", "case «f.approves(hash)»", "true"},
	{"an operation's end overwrites another replica's record", "reconcile/operation.go", "«!lifecycle.Superseded(op.begun, op.ended, current)»", "true"},
	{"an operation begins from a stale object", "reconcile/reconcile.go", "} else {\n\t\t«err = r.Object.Confirm(ctx)»", "{}"},
	{"a replica with an old record releases a claim", "reconcile/reconcile.go", "«len(keys) == 0»", "len(keys) == 0 || r.Claims.Release(ctx, keys) == nil"},
	{"an heir takes a stranger's resource", "lifecycle/ownership.go", `(«owner.Fingerprint == ""» ||`, "true"},
	{"an observer in another namespace gets the secrets", "reconcile/reconcile.go", `«owner == nil || owner.Name != ""»`, "true"},
}

// plant returns the files with every bug in them. Each is behind a switch, so that one build serves all.
func plant(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, name := range []string{"lifecycle", "reconcile"} {
		files[name+"/planted.go"] = "package " + name + "\n\nimport \"os\"\n\nvar planted = os.Getenv(\"PLANTED_BUG\")\n"
	}
	for i, b := range bugs {
		if files[b.file] == "" {
			source, err := os.ReadFile(filepath.Join("..", b.file))
			if err != nil {
				t.Fatal(err)
			}
			files[b.file] = string(source)
		}
		before, rest, _ := strings.Cut(b.at, "«")
		right, after, _ := strings.Cut(rest, "»")
		if count := strings.Count(files[b.file], before+right+after); count != 1 {
			t.Errorf("the bug %q no longer fits: %s has %q %d times", b.name, b.file, before+right+after, count)
		}
		format := `(planted == "%d" && (%s) || planted != "%[1]d" && (%[3]s))`
		if strings.HasPrefix(b.with, "{") {
			format = `if planted == "%d" %s else { %s }`
		}
		files[b.file] = strings.Replace(files[b.file], before+right+after, before+fmt.Sprintf(format, i, b.with, right)+after, 1)
	}
	return files
}

func TestEveryBugCanBePlanted(t *testing.T) { plant(t) }

// build compiles this test against the planted files.
func build(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, replace := t.TempDir(), map[string]string{}
	write := func(name string, data []byte) string {
		path := filepath.Join(dir, strings.ReplaceAll(name, "/", "-"))
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for name, source := range files {
		replace[filepath.Join("..", name)] = write(name, []byte(source))
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(dir, "planted.test")
	if out, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-ldflags=-w", "-overlay", write("overlay.json", overlay), "-o", program, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

var caught = regexp.MustCompile(`seed (\d+) breaks the promise of ([^:]+)`)

func TestPlantedBugs(t *testing.T) {
	if *planting == 0 {
		t.Skip("make test-planted runs this")
	}
	files := plant(t)
	if t.Failed() {
		return
	}
	program := build(t, files)
	run := func(bug string, arguments ...string) (string, error) {
		command := exec.CommandContext(t.Context(), program, append(arguments, "-test.run=TestHistories", "-first")...)
		command.Env = append(os.Environ(), "PLANTED_BUG="+bug)
		out, err := command.CombinedOutput()
		return string(out), err
	}
	count := 0
	for i, b := range bugs {
		out, _ := run(strconv.Itoa(i), "-histories="+strconv.Itoa(*planting))
		match := caught.FindStringSubmatch(out)
		if match == nil {
			t.Errorf("not caught: %s\n%s", b.name, out)
			continue
		}
		if out, err := run("none", "-histories=1", "-seed="+match[1]); err != nil {
			t.Fatalf("the history that caught %q fails without it too:\n%s", b.name, out)
		}
		count++
		t.Logf("seed %6s, %-22s %s", match[1], match[2]+":", b.name)
	}
	t.Logf("caught %d of %d", count, len(bugs))
}
