package harness

import (
	"archive/tar"
	"io"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// PackageYAML returns the package.yaml of an .xpkg file.
func PackageYAML(t testing.TB, file string) []byte {
	t.Helper()
	image, err := tarball.ImageFromPath(file, nil)
	Check(t, err)
	layers, err := image.Layers()
	Check(t, err)
	content, err := layers[len(layers)-1].Uncompressed()
	Check(t, err)
	defer content.Close()
	archive := tar.NewReader(content)
	_, err = archive.Next()
	Check(t, err)
	text, err := io.ReadAll(archive)
	Check(t, err)
	return text
}
