package values_test

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

func share(o *harness.Object, with string) {
	o.Patch(fmt.Sprintf("metadata: {annotations: {terrakind.io/share-with: %q}}", with))
}

// Each namespace has a process of its own, so the targets are also in another shard.
func TestSharingAcrossNamespaces(t *testing.T) {
	team := setUp(t)
	platform := team.neighbour()
	team.Install(harbor, "HarborProject")
	team.StartProvider(noPolls)
	platform.StartProvider(noPolls)
	there := "namespace: " + platform.Namespace
	labels := harness.Objects{
		team.apply("Label", "name: by-ref", "forProvider: {projectIdRef: {name: base, "+there+"}}"),
		team.apply("Label", "name: by-selector", "forProvider: {projectIdSelector: {matchLabels: {tier: base}, "+there+"}}"),
		team.apply("Label", "name: by-value", described(of("Project", "base, "+there), "x.name")),
		team.apply("Label", "name: by-config", described("{apiVersion: v1, kind: ConfigMap, name: base, "+there+"}", "x.name")),
	}
	messages := func() (all []string) {
		for _, label := range labels {
			all = append(all, label.WaitCondition("Synced", "False", "must list "+team.Namespace+" in its annotation terrakind.io/share-with").Message)
		}
		return all
	}
	absent := messages()

	targets := platform.Apply(manifest("Project", "name: base, labels: {tier: base}, annotations: {terrakind.io/share-with: others}", "forProvider: {}") + configMap("name: base", "name: base")).WaitReady()
	for _, label := range labels {
		label.Patch("metadata: {annotations: {crossplane.io/reconcile-requested-at: now}}").WaitField("status.lastHandledReconcileAt", "now")
	}
	if unshared := messages(); fmt.Sprint(unshared) != fmt.Sprint(absent) {
		t.Errorf("the messages show that the target exists:\n%q\n%q", absent, unshared)
	}

	share(targets[0], "others, "+team.Namespace)
	share(targets[1], "*")
	labels.WaitReady()
	for _, label := range labels[:2] {
		label.WaitField("status.atProvider.projectId", targets[0].Field("status.atProvider.id"))
	}

	t.Log("withdrawing stops resolution, and destroys nothing")
	writes := len(team.Cloud.Writes())
	share(targets[0], "others")
	share(targets[1], "")
	messages()
	for _, label := range labels {
		if ready := label.Condition("Ready"); ready.Status != "True" || len(team.Cloud.Writes()) != writes {
			t.Errorf("%s has %v, and Harbor got %v", label, ready, team.Cloud.Writes()[writes:])
		}
	}
	noWarnings(t, labels...)
}

func TestACycleIsNamedOnEachMember(t *testing.T) {
	e := setUp(t)
	e.StartProvider(noPolls)
	all := e.Apply(manifest("Project", "name: a", "forProvider: {}, values: ["+entry("name", of("Label", "b"), "x.name")+"]") +
		manifest("Label", "name: b", described(of("Label", "c"), "x.name")) +
		manifest("Label", "name: c", "forProvider: {projectIdSelector: {}}") +
		manifest("Label", "name: outside", "forProvider: {projectIdRef: {name: a}}"))
	names := []string{`HarborProject "a"`, `HarborLabel "b"`, `HarborLabel "c"`, `HarborProject "a"`, `HarborLabel "b"`, `HarborLabel "c"`}
	for i, member := range all[:3] {
		contains(t, member.WaitCondition("Synced", "False", "ReferenceCycle").Message, strings.Join(names[i:i+4], " -> "))
	}
	all[3].WaitCondition("Synced", "False", `Waiting waiting for HarborProject "a" to be ready`)
	e.apply("Project", "name: a", "forProvider: {}")
	all.WaitReady()
}

func TestServerSideApplyOfReferencesInLists(t *testing.T) {
	e := setUp(t)
	e.StartProvider(noPolls)
	e.Apply(manifest("Project", "name: older", "forProvider: {}") + manifest("Project", "name: chosen, labels: {pull: 'yes'}", "forProvider: {}") + manifest("Project", "name: named", "forProvider: {}")).WaitReady()
	e.Install(harbor, "HarborRobotAccount")
	robot := e.Object(harbor, "HarborRobotAccount", "ci")
	// The harness would force its way past a conflict.
	apply := func(projects ...string) {
		t.Helper()
		for i, project := range projects {
			projects[i] = "{kind: project, access: [{resource: repository, action: pull}], " + project + "}"
		}
		objects, err := sandbox.Decode([]byte(manifest("RobotAccount", "name: ci, namespace: "+e.Namespace, "forProvider: {level: system, permissions: ["+strings.Join(projects, ", ")+"]}")))
		harness.Check(t, err)
		harness.Check(t, e.Kube.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(objects[0]), client.FieldOwner("kubectl")))
	}
	const selector, ref = "namespaceSelector: {matchLabels: {pull: 'yes'}}", "namespaceRef: {name: named}"
	apply(selector, ref)
	contains(t, robot.WaitReady().Field("status.atProvider.permissions"), `"chosen"`, `"named"`)
	apply(selector, ref)
	if generation := robot.Get().GetGeneration(); generation != 1 {
		t.Errorf("the spec has changed %d times", generation-1)
	}

	t.Log("the selector keeps its choice when its item moves, and a removed reference takes its value along")
	e.apply("Project", "name: older, labels: {pull: 'yes'}", "forProvider: {}")
	apply("namespace: library", selector)
	e.Eventually("the new permissions", func() error {
		if got := robot.Field("status.atProvider.permissions"); !strings.Contains(got, "library") || !strings.Contains(got, "chosen") || strings.Contains(got, "named") {
			return fmt.Errorf("they are %s", got)
		}
		return nil
	})
}

func TestAStackIsDeletedInOrder(t *testing.T) {
	e := setUp(t)
	provider := e.StartProvider(noPolls)
	all := e.Apply(manifest("Registry", "name: hub", "forProvider: {providerName: docker-hub, endpointUrl: 'https://hub.example.com'}") +
		manifest("Project", "name: cache", "forProvider: {registryIdRef: {name: hub}}") +
		manifest("Label", "name: about", described(of("Project", "cache"), "x.name")) +
		manifest("Project", "name: left", "forProvider: {}") +
		manifest("Label", "name: stays", described(of("Project", "left"), "x.name"))).WaitReady()
	registry, project, label, left := all[0], all[1], all[2], all[3]
	writes := len(e.Cloud.Writes())

	t.Log("the deletes arrive in the wrong order, and the last is held up past the grace and a restart")
	label.Patch("metadata: {annotations: {crossplane.io/paused: 'true'}}").WaitCondition("Synced", "False", "ReconcilePaused")
	for _, step := range []struct {
		target    *harness.Object
		dependant string
	}{{registry, `HarborProject "cache"`}, {project, `HarborLabel "about"`}, {left, `HarborLabel "stays"`}} {
		step.target.StartDelete()
		contains(t, step.target.WaitCondition("Synced", "False", "InUse").Message, step.dependant)
	}
	label.StartDelete()
	left.WaitGone()
	provider.Restart()
	label.Patch("metadata: {annotations: {crossplane.io/paused: null}}")
	registry.WaitGone()

	if got := e.deletes(writes); got != "projects labels projects registries" {
		t.Errorf("Harbor got the deletes %s", got)
	}
	noWarnings(t, registry, project, left)
}
