package own_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

func stock(kind, name, forProvider string) string {
	return fmt.Sprintf(`{apiVersion: stock.terrakind.io/v1beta1, kind: %s, metadata: {name: %s},
		spec: {providerConfigRef: {kind: ProviderConfig, name: default}, forProvider: {%s}}}`, kind, name, forProvider)
}

func TestBuildSinceKeepsRunningObjects(t *testing.T) {
	w, cloud := newWorkstation(t), newService(t)
	e := w.e
	var running *sandbox.Process
	roll := func(file, major, config string, report []string, flags ...string) {
		w.write("stock.yaml", "name: stock\n"+config)
		w.terrakind(append([]string{"build", "--config", "stock.yaml", "--out", file, "--plugin", acmeVersion(t, major)}, flags...), 0, report...)
		if running != nil {
			running.Stop()
		}
		objects, err := sandbox.Decode(harness.PackageYAML(t, filepath.Join(w.dir, file)))
		harness.Check(t, err)
		harness.Check(t, e.Kube.InstallCRDs(t.Context(), objects[1:]...))
		if major == "2" {
			cloud.with(cloud.moveOn)
		}
		running = w.start(w.unpack(filepath.Join(w.dir, file)), "stock.terrakind.io", "Shelf", "Widget")
	}
	harness.Check(t, e.Kube.PutAll(t.Context(), "{apiVersion: v1, kind: Namespace, metadata: {name: crossplane-system}}"))
	roll("first.xpkg", "1", "", nil)
	e.SetSecret("acme", map[string]string{"token": acmeToken})
	e.Apply(fmt.Sprintf(`{apiVersion: stock.terrakind.io/v1beta1, kind: ProviderConfig, metadata: {name: default},
		spec: {endpoint: %q, tokenSecretRef: {name: acme, key: token}}}`, cloud.url))
	shelf, spare := e.Apply(stock("Shelf", "top", ""))[0], e.Apply(stock("Shelf", "spare", ""))[0].WaitReady()
	plain := e.Apply(stock("Widget", "plain", "shelfIdRef: {name: top}, size: {widthMm: 40}"))[0].WaitReady()
	loaded := e.Apply(stock("Widget", "loaded", "shelfIdRef: {name: top}, payload: text"))[0].WaitReady()

	// With no word from the maintainer, the shelf and its ID count as removed.
	roll("second.xpkg", "2", "", []string{`"acme_shelf": "acme_storage_shelf"`, `"acme_widget.shelf_id": "storage_shelf_id"`}, "--since", "first.xpkg")
	shelf.WaitCondition("Synced", "False", "acme_shelf was removed in version 2.2.3")
	plain.WaitCondition("Synced", "False", "spec.forProvider.shelfIdRef was removed in version 2.2.3")
	spare.StartDelete()
	spare.WaitCondition("Synced", "False", "set spec.deletionPolicy to Orphan")
	spare.Patch("spec: {deletionPolicy: Orphan}").WaitGone()

	roll("third.xpkg", "2", "moved: {acme_shelf: acme_storage_shelf, acme_widget.shelf_id: storage_shelf_id}", nil, "--since", "second.xpkg")
	shelf.WaitReady()
	plain.WaitReady().WaitField("status.atProvider.sizeList", `[{"widthMm":"40"}]`)
	loaded.WaitCondition("Synced", "False", "spec.forProvider.payload was removed")
	loaded.Patch("spec: {forProvider: {payload: null}}").WaitReady()
	cloud.with(func() {
		if len(cloud.documents) != 4 || cloud.writes != 4 {
			t.Errorf("the service has %d documents after %d writes, want the 4 that were created", len(cloud.documents), cloud.writes)
		}
	})

	plain.Patch("spec: {forProvider: {size: {widthMm: 50}}}").WaitField("status.atProvider.size.widthMm", "50")
	harness.Check(t, cloud.has(plain.ExternalName(), "size", `[{"width_mm":"50"}]`)())
	harness.Objects{plain, loaded, shelf}.Delete()
}

// moveOn gives the widgets the form in which version 2 of the provider reads them.
func (s *service) moveOn() {
	for id, old := range s.documents {
		if old["shelf_id"] == nil {
			continue
		}
		s.documents[id] = map[string]json.RawMessage{"id": old["id"], "name": old["name"], "storage_shelf_id": old["shelf_id"], "size": []byte("null")}
		if string(old["size"]) != "null" {
			s.documents[id]["size"] = []byte(`[{"width_mm":"40"}]`)
		}
	}
}
