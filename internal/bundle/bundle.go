// Package bundle stores a provider's kind tables as data, so that a controller
// can serve kinds that it was not compiled with.
//
// A bundle is a zip archive. provider.json has the format's version, what all
// kinds share and the list of kinds. kinds/<resource>.json is one [kind.Kind],
// which is read only when that kind is activated. The same tables always give
// the same bytes.
package bundle

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/engine/kind"
)

const (
	// Variable names the bundle in the environment of a package's controller.
	Variable = "TERRAKIND_BUNDLE"

	// format is the version of the stored form.
	format    = 1
	indexFile = "provider.json"
	// maxFile bounds one file's JSON. The largest table of AWS needs less than a tenth of it.
	maxFile = 128 << 20
)

// A Bundle is a provider without its Go types, so AddToScheme is nil.
type Bundle struct {
	kind.Provider
	// Name and RootGroup are as in config.Provider.
	Name, RootGroup string
	// Derived is set if the ProviderConfig is the provider block, as package engine/derived runs it.
	Derived bool
	// PodSettings are the paths of the settings that a tenant may not use.
	PodSettings []string
}

// The stored types embed those of package kind, so that a field added there is
// stored too. A field of the type hidden stands in front of each function.
type (
	hidden *struct{}

	index struct {
		Format int `json:"terrakindBundle"`
		Bundle
		AddToScheme hidden `json:",omitempty"`
		Kinds       []entry
	}
	entry struct {
		GVK      schema.GroupVersionKind
		Resource string
	}
	table struct {
		kind.Kind
		Decode hidden `json:",omitempty"`
	}
)

func tableFile(resource string) string { return "kinds/" + resource + ".json" }

// Encode returns the stored form. Each of the kinds must be whole.
func (b *Bundle) Encode() ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	write := func(name string, content any) error {
		file, err := archive.Create(name)
		if err != nil {
			return err
		}
		return json.NewEncoder(file).Encode(content)
	}
	stored := index{Format: format, Bundle: *b}
	for _, k := range b.Kinds {
		stored.Kinds = append(stored.Kinds, entry{GVK: k.GVK, Resource: k.Resource})
		if err := write(tableFile(k.Resource), table{Kind: *k}); err != nil {
			return nil, fmt.Errorf("store %s: %w", k.Resource, err)
		}
	}
	if err := errors.Join(write(indexFile, stored), archive.Close()); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// Open reads the bundle in a file, which stays open for the tables.
func Open(name string) (*Bundle, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	b, err := read(file, info.Size())
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", name, err), file.Close())
	}
	return b, nil
}

// Read reads a bundle. Its kinds have only GVK, Resource and Decode.
func Read(data []byte) (*Bundle, error) { return read(bytes.NewReader(data), int64(len(data))) }

func read(data io.ReaderAt, size int64) (*Bundle, error) {
	archive, err := zip.NewReader(data, size)
	if err != nil {
		return nil, fmt.Errorf("not a bundle of kinds: %w", err)
	}
	files := make(map[string]*zip.File, len(archive.File))
	for _, file := range archive.File {
		files[file.Name] = file
	}
	var stored index
	err = decode(files[indexFile], &stored)
	switch {
	case stored.Format > format:
		return nil, fmt.Errorf("the bundle has format %d and this program reads format %d: upgrade the program", stored.Format, format)
	case err != nil:
		return nil, fmt.Errorf("the bundle's %s %w", indexFile, err)
	case stored.Format != format || stored.Settings == nil:
		return nil, fmt.Errorf("not a bundle of kinds: %s has no format or no settings", indexFile)
	}
	b := stored.Bundle
	for _, e := range stored.Kinds {
		file := files[tableFile(e.Resource)]
		b.Kinds = append(b.Kinds, &kind.Kind{GVK: e.GVK, Resource: e.Resource, Decode: func() (*kind.Kind, error) {
			var t table
			if err := decode(file, &t); err != nil {
				return nil, fmt.Errorf("the bundle's table of %s %w", e.Resource, err)
			}
			if t.GVK != e.GVK || t.Schema == nil {
				return nil, fmt.Errorf("the bundle's table of %s is not that of a %s: build it again", e.Resource, e.GVK.Kind)
			}
			return &t.Kind, nil
		}})
	}
	return &b, nil
}

// decode refuses a field that it does not know, since that may be a protection
// which a later release added. Its errors continue a sentence about the file.
func decode(file *zip.File, into any) error {
	if file == nil {
		return errors.New("is missing")
	}
	if file.UncompressedSize64 > maxFile {
		return fmt.Errorf("is larger than the limit of %d MiB", maxFile>>20)
	}
	content, err := file.Open()
	if err != nil {
		return fmt.Errorf("is damaged: %w", err)
	}
	defer content.Close()
	// The checksum is compared only once the file has been read to its end.
	text, err := io.ReadAll(content)
	if err != nil {
		return fmt.Errorf("is damaged: %w", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("is damaged, or from a later release: %w", err)
	}
	return nil
}
