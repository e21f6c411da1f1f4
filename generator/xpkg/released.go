package xpkg

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/terrakind/terrakind/generator/released"
)

// Released returns the record of the API that a package was built with.
func Released(file string) ([]byte, error) {
	image, err := tarball.ImageFromPath(file, nil)
	var layers []v1.Layer
	if err == nil {
		layers, err = image.Layers()
	}
	if err != nil {
		return nil, fmt.Errorf("%s is no package: %w", file, err)
	}
	// The record is near the top, far above the plugin's gigabyte.
	for _, layer := range slices.Backward(layers) {
		switch record, err := readFile(layer, recordPath); {
		case err == nil:
			return record, nil
		case !errors.Is(err, io.EOF):
			return nil, fmt.Errorf("%s is damaged: %w", file, err)
		}
	}
	return nil, fmt.Errorf("%s has no record of its API: build it again from its own plugin, with terrakind build", file)
}

// readFile returns io.EOF if the layer has no such file.
func readFile(layer v1.Layer, name string) ([]byte, error) {
	content, err := layer.Uncompressed()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	for files := tar.NewReader(content); ; {
		header, err := files.Next()
		if err != nil {
			return nil, err
		}
		if header.Name == name {
			return io.ReadAll(io.LimitReader(files, released.MaxBytes+1))
		}
	}
}
