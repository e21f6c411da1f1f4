package harbor_test

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

// Each resource of the examples is orphaned, and then adopted by its external name alone.
func TestImport(t *testing.T) {
	e := start(t)
	var all harness.Objects
	var texts []string
	for _, name := range []string{"team", "robots", "replication", "system"} {
		all = append(all, e.example(name)...)
		texts = append(texts, e.Read("examples/harbor/"+name+".yaml"))
	}
	all.WaitReady()
	manifests, err := sandbox.Decode([]byte(strings.Join(texts, "---\n")))
	harness.Check(t, err)

	ids := map[*harness.Object]string{}
	for i, o := range all {
		if o.GVK.Kind != "Secret" {
			ids[o] = idOf(o)
			manifests[i].SetAnnotations(map[string]string{"crossplane.io/external-name": o.ExternalName()})
			o.Patch("spec: {managementPolicies: [Observe]}")
		}
	}
	e.DeleteAll()
	writes := len(e.Cloud.Writes())

	for _, manifest := range manifests {
		spec, _ := manifest.Object["spec"].(map[string]any)
		// Harbor cannot show a generated secret again, so nothing can publish it.
		delete(spec, "writePullSecretToRef")
		// The generated password went with its user, and a new one would rightly be sent.
		if manifest.GetKind() == "HarborUser" {
			arguments, _ := spec["forProvider"].(map[string]any)
			delete(arguments, "passwordSecretRef")
		}
		text, err := yaml.Marshal(manifest)
		harness.Check(t, err)
		e.Apply(string(text))
	}
	all.WaitReady()
	for o, id := range ids {
		if got := idOf(o); got != id {
			t.Errorf("%s was %s, and is now %s", o, id, got)
		}
	}
	e.AwaitPolls(1)
	// Harbor never shows these two secrets, so the ones that the specs give are sent.
	secretsAt := []string{ids[all.Kind("HarborRegistry")], ids[all.Named("HarborRobotAccount", "ci")]}
	for _, call := range e.Cloud.Writes()[writes:] {
		// The default scanner is read only once it is managed, so adopting sets the scans again.
		if !strings.HasSuffix(call.Path, "/scanAll/schedule") && !slices.Contains(secretsAt, strings.TrimPrefix(call.Path, "/api/v2.0")) {
			t.Errorf("adopting wrote to Harbor: %v", call)
		}
	}

	// An ID from a Terraform state works too.
	robot := all.Named("HarborRobotAccount", "puller")
	e.adopt("HarborRobotAccount", "by-id", ids[robot], "{managementPolicies: [Observe], forProvider: {}}").
		WaitField("status.atProvider.fullName", "robot$shop+puller")
}

func TestLookups(t *testing.T) {
	e := start(t)
	all := e.example("lookups")
	e.wantUnsynced(all.Kind("HarborRegistryLookup"), "not found in Harbor", "upstream")
	e.portal("POST", "/registries", `{"name": "upstream", "type": "harbor", "url": "https://upstream.example.com"}`)
	all.WaitReady()
	e.inHarbor(idOf(all.Kind("HarborReplication")), map[string]string{"src_registry.url": "https://upstream.example.com", "dest_namespace": "library"})

	all.Delete()
	e.wantCount("/replication/policies", 0)
	e.wantCount("/registries", 1)
	e.wantCount("/projects", 1)
}

func TestLookupsThatList(t *testing.T) {
	e := start(t)
	e.portal("POST", "/users", `{"username": "lead", "realname": "Lead", "email": "lead@example.com", "password": "Example-1234"}`)
	e.portal("POST", "/usergroups", `{"group_name": "team", "group_type": 3}`)
	e.portal("POST", "/projects/library/members", `{"role_id": 2, "member_group": {"group_name": "team", "group_type": 3}}`)
	e.portal("POST", "/robots", `{"name": "ci", "level": "system", "duration": -1,
		"permissions": [{"kind": "project", "namespace": "library", "access": [{"resource": "repository", "action": "pull"}]}]}`)
	for _, c := range []struct{ kind, arguments, path, want string }{
		{"Projects", "name: library", "projects[0].name", "library"},
		{"Users", "username: lead", "users[0].email", "lead@example.com"},
		{"Groups", "groupName: team", "groups[0].groupType", "3"},
		{"RobotAccounts", "level: system", "robotAccounts[0].duration", "-1"},
		{"ProjectMemberUsers", "projectId: /projects/1", "projectMemberUsers[0].userName", "admin"},
		{"ProjectMemberGroups", "projectId: /projects/1", "projectMemberGroups[0].role", "developer"},
	} {
		e.Apply("{apiVersion: harbor.terrakind.io/v1beta1, kind: Harbor" + c.kind + "Lookup, metadata: {name: found}, spec: {forProvider: {" + c.arguments + "}}}")[0].
			WaitField("status.atProvider."+c.path, c.want)
	}
}
