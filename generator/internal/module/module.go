// Package module finds the Go module that generated code goes into, and copies it.
package module

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/terrakind/terrakind/generator/internal/output"
	"github.com/terrakind/terrakind/internal/textfile"
)

// A Module is a Go module on disk.
type Module struct {
	// Dir is the absolute path of its root, and Path its import path.
	Dir, Path string
}

// ErrNone says that Find found nothing.
var ErrNone = errors.New("not in a Go module")

// Unpack makes a module of the files in a temporary folder, which the caller removes.
func Unpack(source fs.FS) (Module, error) {
	dir, err := os.MkdirTemp("", "terrakind-source-")
	if err != nil {
		return Module{}, err
	}
	if err := os.CopyFS(dir, source); err != nil {
		return Module{}, errors.Join(err, os.RemoveAll(dir))
	}
	return Find(dir)
}

// Builds reports whether the module has the provider's program and its config.
func (m Module) Builds(provider string) bool {
	_, noProgram := os.Stat(filepath.Join(m.Dir, "cmd", "provider-"+provider))
	_, noConfig := os.Stat(filepath.Join(m.Dir, "config", provider))
	return noProgram == nil && noConfig == nil
}

// Find returns the module that dir is in.
func Find(dir string) (Module, error) {
	start, err := filepath.Abs(dir)
	if err != nil {
		return Module{}, err
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		file, err := readGoMod(dir)
		switch {
		case err == nil:
			return Module{Dir: dir, Path: file.Module.Mod.Path}, nil
		case !errors.Is(err, fs.ErrNotExist):
			return Module{}, err
		case dir == filepath.Dir(dir):
			return Module{}, fmt.Errorf("%s is %w: run this in the provider's checkout", start, ErrNone)
		}
	}
}

func readGoMod(dir string) (*modfile.File, error) {
	name := filepath.Join(dir, "go.mod")
	data, err := textfile.Read(name)
	if err != nil {
		return nil, err
	}
	file, err := modfile.Parse(name, data, nil)
	if err == nil && file.Module == nil {
		err = fmt.Errorf("%s has no module line", name)
	}
	return file, err
}

// Is reports whether dir is the module's root.
func (m Module) Is(dir string) bool {
	a, errA := os.Stat(m.Dir)
	b, errB := os.Stat(dir)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// copyMark heads the go.mod of a copy. Only a module that has it is ever overwritten.
const copyMark = "// " + output.Notice + "\n"

// AddCopy adds what a copy of the module in the folder out needs, besides
// generated files, to build and pack one provider. It returns what an earlier
// copy may have left there.
func (m Module) AddCopy(files *output.Files, provider, out string) ([]output.Owned, error) {
	names, err := m.written("cmd/provider-"+provider, "apis/"+provider+"/v1beta1")
	if err != nil {
		return nil, err
	}
	for _, pattern := range []string{"go.sum", path.Join("package", provider, "*")} {
		matches, err := fs.Glob(os.DirFS(m.Dir), pattern)
		if err != nil {
			return nil, err
		}
		names = append(names, slices.DeleteFunc(matches, func(name string) bool {
			info, err := os.Stat(filepath.Join(m.Dir, name))
			return err == nil && info.IsDir()
		})...)
	}

	previous, _ := os.ReadFile(filepath.Join(out, "go.mod")) // One that cannot be read is not a copy's.
	isCopy := bytes.HasPrefix(previous, []byte(copyMark))
	for _, name := range append([]string{"go.mod"}, names...) {
		if _, err := os.Lstat(filepath.Join(out, name)); err == nil && !isCopy {
			return nil, fmt.Errorf("%s has a %s that terrakind did not write: choose an empty folder", out, name)
		}
	}

	var owned []output.Owned
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(m.Dir, name))
		if err != nil {
			return nil, err
		}
		files.Add(name, content)
		if sources := (output.Owned{Dir: path.Dir(name), Pattern: "*.go"}); isCopy && path.Ext(name) == ".go" && !slices.Contains(owned, sources) {
			owned = append(owned, sources)
		}
	}
	goMod, err := m.relocatableGoMod()
	files.Add("go.mod", append([]byte(copyMark+"\n"), goMod...))
	return owned, err
}

// relocatableGoMod returns go.mod with the folders that replace modules made absolute.
func (m Module) relocatableGoMod() ([]byte, error) {
	file, err := readGoMod(m.Dir)
	if err != nil {
		return nil, err
	}
	for _, r := range file.Replace {
		if r.New.Version == "" && !filepath.IsAbs(r.New.Path) {
			if err := file.AddReplace(r.Old.Path, r.Old.Version, filepath.Join(m.Dir, r.New.Path), ""); err != nil {
				return nil, err
			}
		}
	}
	return file.Format()
}
