// Package xpkg builds and pushes Crossplane packages, with no container engine.
// The same inputs give the same bytes.
//
// It follows the xpkg specification itself, since crossplane-runtime's builder
// links Sigstore and three clouds' SDKs, which would add minutes to the first
// `go generate`.
package xpkg

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"os"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// layerKey annotates the layer that holds package.yaml, so that Crossplane
// downloads only that. An .xpkg file has no room for annotations: there, as in
// the Crossplane CLI's files, it prefixes a label that names the layer's digest.
const layerKey = "io.crossplane.xpkg"

// A Package is what goes into an .xpkg file.
type Package struct {
	// Dir holds crossplane.yaml. Every other YAML file below it is packed too,
	// except those under examples/.
	Dir string
	// Controller is the static Linux program of a Provider or Function. The
	// package is for its architecture.
	Controller string
	// Plugin is the Terraform provider that the controller runs, if any. Its
	// licence must be in Dir/NOTICE or in a LICENSE file beside it.
	Plugin string
	// Sysroot is the root folder from which to take the dynamic loader, if the
	// plugin is position-independent. conda-forge's are; the registries' are not.
	Sysroot string

	// Name, if set, replaces the one in crossplane.yaml.
	Name string
	// Args follow the controller in the image's entry point.
	Args []string
	// Bundle and CRDs, if set, are the provider's kinds as data. They replace
	// the managed resources' CRDs in Dir, and the kinds that Controller was compiled with.
	Bundle []byte
	CRDs   iter.Seq[*extv1.CustomResourceDefinition]
	// Record, if set, is that of the package's API, for [Released].
	Record []byte
}

// Build writes the package to file. If it fails, an existing file stays as it was.
func Build(ctx context.Context, p Package, file string) error {
	stream, kind, err := readStream(p.Dir, p.Name, p.CRDs != nil)
	if err != nil {
		return err
	}
	if kind == "Configuration" && p.Controller+p.Plugin != "" {
		return fmt.Errorf("%s is a Configuration, which takes no controller or plugin", p.Dir)
	}
	if kind != "Configuration" && p.Controller == "" {
		return fmt.Errorf("%s is a %s, which needs a controller", p.Dir, kind)
	}
	config := &v1.ConfigFile{OS: "linux", Architecture: "amd64", RootFS: v1.RootFS{Type: "layers"}}
	var layers [][]entry
	if p.Controller != "" {
		if layers, err = runtimeLayers(p, config); err != nil {
			return err
		}
	}
	if p.CRDs != nil {
		if stream, err = appendCRDs(ctx, stream, p.CRDs); err != nil {
			return err
		}
	}
	layers = append(layers, []entry{{name: "package.yaml", mode: 0o644, data: stream}})

	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(file), ".xpkg-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	image, err := assemble(ctx, config, layers, scratch)
	if err != nil {
		return err
	}
	whole := filepath.Join(scratch, "xpkg")
	if err := tarball.WriteToFile(whole, nil, image); err != nil {
		return err
	}
	return os.Rename(whole, file)
}

// assemble makes an image whose last layer is marked as the package's own.
func assemble(ctx context.Context, config *v1.ConfigFile, contents [][]entry, scratch string) (v1.Image, error) {
	var layers []v1.Layer
	for _, entries := range contents {
		layer, err := writeLayer(scratch, entries)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		layers = append(layers, layer)
	}
	digest, err := layers[len(layers)-1].Digest()
	if err != nil {
		return nil, err
	}
	config.Config.Labels = map[string]string{layerKey + ":" + digest.String(): "base"}
	base, err := mutate.ConfigFile(empty.Image, config)
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layers...)
}
