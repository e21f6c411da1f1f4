package tenants_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/terrakind/terrakind/test/harness"
)

// follow runs the commands under one heading of docs/backup.md in a directory.
func (e *tenant) follow(heading, dir string) {
	e.t.Helper()
	_, section, _ := strings.Cut(e.Read("docs/backup.md"), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(section, -1)
	if len(blocks) == 0 {
		e.t.Fatalf("docs/backup.md has no commands under %q", heading)
	}
	box, _ := harness.Sandbox(e.t)
	for _, block := range blocks {
		ctx, cancel := context.WithTimeout(e.t.Context(), e.Patience)
		defer cancel()
		command := exec.CommandContext(ctx, "sh", "-euc", block[1])
		command.Dir, command.WaitDelay = dir, time.Second
		command.Env = []string{"PATH=" + filepath.Dir(box.Tool("kubectl")) + ":" + os.Getenv("PATH"), "HOME=" + dir, "KUBECONFIG=" + e.Kube.Kubeconfig, "NAMESPACE=" + e.Namespace}
		if output, err := command.CombinedOutput(); err != nil {
			e.t.Fatalf("%s%v\n%s", block[1], err, output)
		}
	}
}

// lose leaves nothing of the namespace's objects in the cluster, and their resources in the cloud.
func (e *tenant) lose(provider *harness.Provider, objects harness.Objects) {
	e.t.Helper()
	provider.Kill()
	for _, o := range objects {
		o.Patch("metadata: {finalizers: null}").Delete()
	}
	for _, kept := range slices.Concat(e.states(), e.claims()) {
		harness.Check(e.t, e.Kube.Delete(e.t.Context(), &kept))
	}
}

func (e *tenant) secrets(names ...string) (all harness.Objects) {
	for _, name := range names {
		all = append(all, e.Object("v1", "Secret", name))
	}
	return all
}

// otherThanPasswords counts the writes that a restore must not cause. It may send a user the password that its Secret has.
func (e *tenant) otherThanPasswords() int { return e.writes("") - e.writes("^PUT .*/password$") }

func TestBackupAndRestoreByTheBook(t *testing.T) {
	t.Parallel()
	e, dir := newTenant(t), t.TempDir()
	provider := e.StartProvider()
	resources := harness.Objects{
		e.apply("HarborProject", "shop", "public: true"),
		e.apply("HarborLabel", "release", "projectIdRef: {name: shop}"),
		e.apply("HarborUser", "alice", user("alice", "generated"), publishTo("alice")),
		e.apply("HarborUser", "bob", user("bob", "generated")),
		e.apply("HarborRobotAccount", "puller", robot, publishTo("puller"), "writePullSecretToRef: {name: pull}"),
	}.WaitReady()
	secrets := e.secrets("credentials", "generated", "alice", "puller", "pull")
	snapshot := func() (all []any) {
		for _, secret := range secrets {
			all = append(all, e.Secret(secret.Name))
		}
		for _, o := range resources {
			all = append(all, o.Field("status.atProvider.id"))
		}
		return all
	}
	before, writes := snapshot(), e.otherThanPasswords()

	e.follow("Back up", dir)
	e.lose(provider, slices.Concat(secrets, resources, harness.Objects{e.Object("harbor.terrakind.io/v1beta1", "ProviderConfig", "default")}))
	provider.Start()
	e.follow("Restore", dir)

	resources.WaitReady()
	e.equal("the Secrets and IDs", snapshot(), before)
	e.equal("writes", e.otherThanPasswords(), writes)
	e.admits("alice", e.Secret("generated")["alice"])
	e.admits("bob", e.Secret("generated")["bob"])
	e.admits("robot$puller", e.Secret("puller")["password"])
	resources.Delete()
	e.equal("what is left", slices.Concat(e.inHarbor("/projects"), e.inHarbor("/users"), e.inHarbor("/robots")), "[library]")
}

func TestRestoreWithSecretsMissing(t *testing.T) {
	t.Parallel()
	e := newTenant(t)
	provider := e.StartProvider()
	published, late, lost := e.apply("HarborUser", "published", user("published", "published"), publishTo("login")),
		e.apply("HarborUser", "late", user("late", "late")), e.apply("HarborUser", "lost", user("lost", "lost"))
	account := e.apply("HarborRobotAccount", "puller", robot, publishTo("puller"))
	resources := harness.Objects{published, late, lost, account}.WaitReady()
	passwords := map[string]string{"puller": e.Secret("puller", "password")["password"]}
	for _, name := range []string{"published", "late", "lost"} {
		passwords[name] = e.Secret(name, name)[name]
	}
	writes := e.otherThanPasswords()
	var backup []*unstructured.Unstructured
	for _, o := range slices.Concat(e.secrets("login"), resources, e.secrets("puller")) {
		u := o.Get()
		u.SetResourceVersion("")
		u.SetOwnerReferences(nil)
		backup = append(backup, u)
	}
	e.lose(provider, slices.Concat(e.secrets("published", "late", "lost", "login", "puller"), resources))
	for _, u := range backup[:len(backup)-1] {
		harness.Check(t, e.Kube.Create(t.Context(), u))
	}
	provider.Start()

	published.WaitReady()
	e.equal("the password that the connection Secret gave back", e.Secret("published")["published"], passwords["published"])
	for _, o := range []*harness.Object{late, lost, account} {
		refused(o, "SecretLost")
	}
	e.SetSecret("late", map[string]string{"late": passwords["late"]})
	late.WaitReady()
	// A restore skips a Secret that exists, so the provider must not have made one with no password meanwhile.
	harness.Check(t, e.Kube.Create(t.Context(), backup[len(backup)-1]))
	account.WaitReady()
	e.equal("the robot's password", e.Secret("puller")["password"], passwords["puller"])
	e.equal("writes", e.otherThanPasswords(), writes)
	for _, name := range []string{"published", "late", "lost"} {
		e.admits(name, passwords[name])
	}

	annotate(lost, "terrakind.io/approve", hashIn(refused(lost, "SecretLost"))).WaitReady()
	e.becomes("the login with the new password", func() any { return e.console.HarborAdmits("lost", e.Secret("lost", "lost")["lost"]) }, true)
}
