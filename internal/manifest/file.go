// Package manifest reads files of Kubernetes objects as kubectl does, for the
// commands that take -f. Its errors never quote a value, since any document may be a Secret.
package manifest

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/terrakind/terrakind/internal/textfile"
)

// MaxFile is far above what one apply can send to an API server.
const MaxFile = 64 << 20

// Stdin is the name of the file that the path "-" gives.
const Stdin = "standard input"

// A File has its text in UTF-8, with no byte-order mark.
type File struct {
	Name string
	Text []byte
}

// KustomizationNames are those by which Kustomize knows its files, which may leave out their kind.
var KustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// IsKustomization reports whether the file has one of those names, in any letter case.
func (f File) IsKustomization() bool {
	name := strings.ToLower(filepath.Base(f.Name))
	return strings.TrimSuffix(name, filepath.Ext(name)) == "kustomization"
}

// Read returns the files at the paths. A folder gives the .yaml, .yml and .json
// files in it and its subfolders, but for hidden ones.
func Read(paths []string, stdin io.Reader) ([]File, error) {
	var files []File
	for _, path := range paths {
		names, err := expand(path)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			file, err := open(name, stdin)
			if err != nil {
				return nil, err
			}
			files = append(files, file)
		}
	}
	return files, nil
}

func expand(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil //nolint:nilerr // Opening it gives the error.
	}
	names, err := doublestar.Glob(os.DirFS(path), "**/*.{yaml,yml,json}", doublestar.WithFilesOnly(), doublestar.WithNoHidden(),
		doublestar.WithNoFollow(), doublestar.WithCaseInsensitive(), doublestar.WithFailOnIOErrors())
	for i, name := range names {
		names[i] = filepath.Join(path, name)
	}
	slices.Sort(names)
	return names, err
}

func open(name string, source io.Reader) (File, error) {
	if name == "-" {
		name = Stdin
	} else {
		file, err := os.Open(name)
		if err != nil {
			return File{}, err
		}
		defer file.Close()
		source = file
	}
	data, err := io.ReadAll(io.LimitReader(source, MaxFile+1))
	if len(data) > MaxFile {
		return File{}, fmt.Errorf("%s is larger than %d MiB; split it", name, MaxFile>>20)
	}
	if err == nil {
		data, err = textfile.Decode(data)
	}
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", name, err)
	}
	return File{Name: name, Text: data}, nil
}
