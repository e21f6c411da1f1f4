package xpkg

import (
	"encoding/pem"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	mozilla "golang.org/x/crypto/x509roots/fallback/bundle"

	"github.com/terrakind/terrakind/internal/bundle"
)

const (
	controllerPath = "usr/local/bin/provider"
	pluginPath     = "usr/local/bin/terraform-provider"
	bundlePath     = "usr/local/share/kinds.zip"
	recordPath     = "usr/local/share/api.txt"
)

// runtimeLayers returns what a pod needs, least often changed first, and says
// in config how to run it. Any user may read it all, and write only to /tmp.
func runtimeLayers(p Package, config *v1.ConfigFile) ([][]entry, error) {
	controller, err := inspect(p.Controller)
	if err != nil {
		return nil, err
	}
	if controller.loader != "" {
		return nil, fmt.Errorf("%s is linked dynamically: build it with CGO_ENABLED=0 and no -buildmode", p.Controller)
	}
	config.Architecture = controller.arch
	config.Config = v1.Config{Entrypoint: append([]string{"/" + controllerPath}, p.Args...), User: "65532:65532"}
	layers := [][]entry{{
		{name: "tmp/", mode: 0o1777},
		{name: "etc/ssl/certs/ca-certificates.crt", mode: 0o644, data: caRoots()},
	}}
	if p.Plugin != "" {
		plugin, err := pluginLayer(p, controller.arch)
		if err != nil {
			return nil, err
		}
		layers = append(layers, plugin)
		config.Config.Env = []string{"TERRAKIND_PLUGIN=/" + pluginPath}
	}
	layers = append(layers, []entry{{name: controllerPath, mode: 0o755, source: p.Controller}})
	if p.Bundle != nil {
		layers = append(layers, []entry{{name: bundlePath, mode: 0o644, data: p.Bundle}})
		config.Config.Env = append(config.Config.Env, bundle.Variable+"=/"+bundlePath)
	}
	if p.Record != nil {
		layers = append(layers, []entry{{name: recordPath, mode: 0o644, data: p.Record}})
	}
	return layers, nil
}

func pluginLayer(p Package, arch string) ([]entry, error) {
	plugin, err := inspect(p.Plugin)
	if err != nil {
		return nil, err
	}
	if plugin.arch != arch {
		return nil, fmt.Errorf("the plugin %s is for %s, but the controller is for %s", p.Plugin, plugin.arch, arch)
	}
	entries := []entry{{name: pluginPath, mode: 0o755, source: p.Plugin}}
	notice := filepath.Join(p.Dir, "NOTICE")
	if _, err := os.Stat(notice); err == nil {
		entries = append(entries, entry{name: "licenses/NOTICE", mode: 0o644, source: notice})
	}
	siblings, err := os.ReadDir(filepath.Dir(p.Plugin))
	if err != nil {
		return nil, err
	}
	for _, file := range siblings {
		if strings.HasPrefix(strings.ToUpper(file.Name()), "LICEN") && !file.IsDir() {
			entries = append(entries, entry{name: "licenses/" + file.Name(), mode: 0o644, source: filepath.Join(filepath.Dir(p.Plugin), file.Name())})
		}
	}
	if len(entries) == 1 {
		return nil, fmt.Errorf("the plugin has no LICENSE file beside it: state its licence and source in %s", notice)
	}
	if plugin.loader == "" {
		return entries, nil
	}
	loader, err := loaderEntry(p, plugin)
	return append(entries, loader), err
}

// loaderEntry takes the loader that the plugin asks for from the sysroot.
func loaderEntry(p Package, plugin program) (entry, error) {
	name := strings.TrimPrefix(plugin.loader, "/")
	if p.Sysroot == "" || !fs.ValidPath(name) {
		return entry{}, fmt.Errorf("the plugin %s starts with the loader %s: name a sysroot that holds it, or use a statically linked plugin", p.Plugin, plugin.loader)
	}
	source := filepath.Join(p.Sysroot, name)
	if _, err := inspect(source); err != nil {
		return entry{}, fmt.Errorf("the plugin's loader: %w", err)
	}
	return entry{name: name, mode: 0o755, source: source}, nil
}

// caRoots returns Mozilla's roots at the version that go.mod pins, so the build machine plays no part.
func caRoots() []byte {
	var roots []byte
	for root := range mozilla.Roots() {
		if root.Constraint == nil { // PEM cannot express partial trust.
			roots = append(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return roots
}
