package own_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/test/harness"
)

const acmeResources = `
apiVersion: acme.terrakind.io/v1beta1
kind: Shelf
metadata: {name: top}
spec:
  providerConfigRef: {kind: ProviderConfig, name: default}
  forProvider: {}
---
apiVersion: acme.terrakind.io/v1beta1
kind: Widget
metadata: {name: gear}
spec:
  providerConfigRef: {kind: ProviderConfig, name: default}
  writeConnectionSecretToRef: {name: gear}
  forProvider:
    shelfIdRef: {name: top}
    size: {widthMm: 9007199254740993, folded: false}
    ports:
      - {portNumber: 22, pinSecretRef: {name: acme, key: pin}}
    parts:
      spare_cog: {unitPrice: 0.25}
    payload: {snake_key: [1, two]}
`

func acmePlugin(t *testing.T) string { return acmeVersion(t, "1") }

// acmeVersion builds a major version of the plugin, unless an earlier test has.
func acmeVersion(t *testing.T, major string) string {
	box, _ := harness.Sandbox(t)
	plugin := filepath.Join(box.Dir, "terraform-provider-acme_v"+major+".2.3")
	if _, err := os.Stat(plugin); err == nil {
		return plugin
	}
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-ldflags=-w -X main.version="+major, "-o", plugin, "./terraform-provider-acme")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return plugin
}

func TestPlugin(t *testing.T) {
	e := harness.New(t)
	m := initModule(t, "acme", "--plugin", acmePlugin(t))
	if env := m.pack(); !strings.Contains(env, "TERRAKIND_PLUGIN=") {
		t.Errorf("the package's environment is %s, which names no plugin", env)
	}
	m.run(e, "Shelf", "Widget")
	m.must("kubectl", "apply", "--dry-run=server", "--recursive", "--filename", "examples-generated")
	checkTenantRules(t, e)
	checkLifeCycle(t, e)

	m.must("cp", "-r", "package/acme/crds", "released")
	if report := m.must("make", "schema", "generate", "PLUGIN="+acmeVersion(t, "2")); !strings.Contains(report, `"acme_shelf": "acme_storage_shelf"`) {
		t.Errorf("the upgrade says:\n%s", report)
	}
	m.must(harness.Build(t, "terrakind"), "diff", "released", "package/acme/crds")
	if again := m.must("make", "generate", "build"); !strings.Contains(again, "3 kinds, 0 files written") {
		t.Errorf("generating again says:\n%s", again)
	}
}

func TestLinkedFramework(t *testing.T) {
	if !*linked {
		t.Skip("run make test-linked")
	}
	e := harness.New(t)
	// The provider becomes a module of its own, in a folder, as its author would have it.
	dir := filepath.Join(t.TempDir(), "terraform-provider-acme")
	harness.Check(t, os.CopyFS(dir, os.DirFS("acme")))
	goMod := strings.Replace(e.Read("go.mod"), "github.com/terrakind/terrakind", "example.com/acme/v2", 1)
	harness.Check(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte(goMod), 0o644))
	harness.Check(t, os.WriteFile(filepath.Join(dir, "go.sum"), []byte(e.Read("go.sum")), 0o644))

	m := initModule(t, "acme", "--import", dir)
	if out := m.must("make", "generate"); !strings.Contains(out, "2 kinds, 0 files written") {
		t.Errorf("generating again says %s", out)
	}
	m.run(e, "Shelf", "Widget")
	checkLifeCycle(t, e)
}

func providerConfig(kind, name, spec string) string {
	return fmt.Sprintf("{apiVersion: acme.terrakind.io/v1beta1, kind: %s, metadata: {name: %s}, spec: {%s}}", kind, name, spec)
}

func checkLifeCycle(t *testing.T, e *harness.Env) {
	cloud := newService(t)
	e.SetSecret("acme", map[string]string{"token": acmeToken + "\r\n", "pin": "4711"})
	e.Apply(providerConfig("ProviderConfig", "default", fmt.Sprintf("endpoint: %q, tokenSecretRef: {name: acme, key: token}, caller: {teamName: blue}", cloud.url)))
	objects := e.Apply(acmeResources).WaitReady()
	widget := objects.Kind("Widget")
	id := widget.ExternalName()

	for attribute, want := range map[string]string{
		"name":     `"gear"`,
		"shelf_id": fmt.Sprintf("%q", objects.Kind("Shelf").ExternalName()),
		"size":     `{"folded":false,"width_mm":9007199254740993}`,
		"ports":    `[{"pin":"4711","port_number":22}]`,
		"parts":    `{"spare_cog":{"unit_price":0.25}}`,
		"payload":  `{"value":{"snake_key":[1,"two"]},"type":["object",{"snake_key":["tuple",["number","string"]]}]}`,
	} {
		harness.Check(t, cloud.has(id, attribute, want)())
	}
	widget.WaitField("status.atProvider.payload", `{"snake_key":[1,"two"]}`)
	if got := e.Secret("gear", "attribute.access_key")["attribute.access_key"]; got != "key-of-"+id {
		t.Errorf("the connection Secret has the key %q", got)
	}
	if status := widget.Field("status"); strings.Contains(status, "key-of-") || strings.Contains(status, `"4711"`) {
		t.Errorf("the status shows a secret: %s", status)
	}

	// A dynamic value may change its type, and drift in a nested one is repaired.
	widget.Patch(`spec: {forProvider: {payload: plain}}`).WaitField("status.atProvider.payload", "plain")
	cloud.with(func() { cloud.documents[id]["parts"] = []byte(`{}`) })
	e.Eventually("the drift to be repaired", cloud.has(id, "parts", `{"spare_cog":{"unit_price":0.25}}`))

	objects.Delete()
	cloud.with(func() {
		if len(cloud.documents) != 0 || cloud.writes != 6 || cloud.team != "blue" {
			t.Errorf("the service has %d documents after %d writes by team %q; want none after 6 by blue", len(cloud.documents), cloud.writes, cloud.team)
		}
	})
}

func checkTenantRules(t *testing.T, e *harness.Env) {
	cloud := newService(t)
	endpoint := fmt.Sprintf("endpoint: %q, ", cloud.url)
	file := filepath.Join(t.TempDir(), "token")
	harness.Check(t, os.WriteFile(file, []byte(acmeToken), 0o600))
	e.SetSecret("wrong", map[string]string{"token": "not-the-token"})
	shelf := func(kind, name, spec string) *harness.Object {
		e.Apply(providerConfig(kind, name, endpoint+spec))
		return e.Apply(fmt.Sprintf(`{apiVersion: acme.terrakind.io/v1beta1, kind: Shelf, metadata: {name: %s},
			spec: {forProvider: {}, providerConfigRef: {kind: %s, name: %[1]s}}}`, name, kind))[0]
	}

	if _, err := e.TryApply(providerConfig("ProviderConfig", "inline", endpoint+"token: plain")); err == nil || !strings.Contains(err.Error(), "token") {
		t.Errorf("a token in the spec gives the error %v", err)
	}
	shelf("ProviderConfig", "file", "tokenFile: "+file).WaitCondition("Synced", "False", "spec.tokenFile would use the pod's identity or files")
	shelf("ProviderConfig", "ambient", "").WaitCondition("Synced", "False", "giving none of spec.tokenSecretRef")
	shelf("ProviderConfig", "foreign", "tokenSecretRef: {namespace: default, name: acme, key: token}").WaitCondition("Synced", "False", "own namespace")
	refused := shelf("ProviderConfig", "wrong", "tokenSecretRef: {name: wrong, key: token}").WaitCondition("Synced", "False", "401")
	if strings.Contains(refused.Message, "not-the-token") {
		t.Errorf("the condition shows the token: %s", refused.Message)
	}
	shelf("ClusterProviderConfig", "operator", "tokenFile: "+file).WaitReady().Delete()
}
