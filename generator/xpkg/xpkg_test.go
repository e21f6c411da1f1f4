package xpkg_test

import (
	"archive/tar"
	"bytes"
	"crypto/x509"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/validate"

	"github.com/terrakind/terrakind/generator/xpkg"
)

const (
	meta = "apiVersion: meta.pkg.crossplane.io/v1\nkind: Provider\nmetadata: {name: widgets}\n"
	crd  = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.example.org}\n"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// program returns a Linux program with no code. It starts with a loader if one is named.
func program(machine elf.Machine, loader string, dynamic ...elf.DynTag) string {
	const segmentsAt, tableAt = 64, 64 + 2*56
	table := make([]elf.Dyn64, len(dynamic))
	for i, tag := range dynamic {
		table[i].Tag = int64(tag)
	}
	header := elf.Header64{
		Type: uint16(elf.ET_EXEC), Machine: uint16(machine), Version: 1,
		Phoff: segmentsAt, Phentsize: 56, Phnum: 2,
	}
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01")
	linking := elf.Prog64{Type: uint32(elf.PT_DYNAMIC), Off: tableAt, Filesz: uint64(binary.Size(table))}
	var segment elf.Prog64
	if loader != "" {
		segment = elf.Prog64{Type: uint32(elf.PT_INTERP), Off: tableAt + linking.Filesz, Filesz: uint64(len(loader) + 1)}
	}
	var file []byte
	for _, part := range []any{header, segment, linking, table} {
		file = must(binary.Append(file, binary.LittleEndian, part))
	}
	return string(file) + loader + "\x00"
}

// build packs a provider whose files are as usual but for changes. An empty one removes the file.
func build(t *testing.T, changes map[string]string) (string, error) {
	t.Helper()
	files := map[string]string{
		"package/crossplane.yaml":      meta,
		"package/crds/widget.yaml":     "---\n" + crd,
		"package/examples/widget.yaml": "kind: Widget",
		"package/NOTICE":               "notice",
		"controller":                   program(elf.EM_X86_64, ""),
		"plugin/program":               program(elf.EM_X86_64, "", elf.DT_NULL),
		"sysroot/lib/ld.so":            program(elf.EM_X86_64, ""),
		"plugin/LICENSE.txt":           "licence",
	}
	maps.Copy(files, changes)
	dir := t.TempDir()
	stamp := time.Unix(int64(len(changes))*1000, 0)
	for name, content := range files {
		if path := filepath.Join(dir, name); content != "" {
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600), os.Chtimes(path, stamp, stamp)); err != nil {
				t.Fatal(err)
			}
		}
	}
	file := filepath.Join(dir, "dist", "widgets.xpkg")
	return file, xpkg.Build(t.Context(), xpkg.Package{
		Dir: dir + "/package", Controller: dir + "/controller", Plugin: dir + "/plugin/program", Sysroot: dir + "/sysroot",
	}, file)
}

func unpack(image v1.Image) (modes map[string]int64, contents map[string][]byte) {
	modes, contents = map[string]int64{}, map[string][]byte{}
	files := tar.NewReader(mutate.Extract(image))
	for header, err := files.Next(); err == nil; header, err = files.Next() {
		modes[header.Name], contents[header.Name] = header.Mode, must(io.ReadAll(files))
	}
	return modes, contents
}

func TestImageHoldsOnlyWhatThePodNeeds(t *testing.T) {
	image := must(tarball.ImageFromPath(must(build(t, nil)), nil))
	if err := validate.Image(image); err != nil {
		t.Error(err)
	}
	modes, contents := unpack(image)
	if diff := cmp.Diff(map[string]int64{
		"etc": 0o755, "etc/ssl": 0o755, "etc/ssl/certs": 0o755, "etc/ssl/certs/ca-certificates.crt": 0o644,
		"licenses": 0o755, "licenses/LICENSE.txt": 0o644, "licenses/NOTICE": 0o644,
		"usr": 0o755, "usr/local": 0o755, "usr/local/bin": 0o755, "usr/local/bin/provider": 0o755, "usr/local/bin/terraform-provider": 0o755,
		"package.yaml": 0o644, "tmp": 0o1777,
	}, modes); diff != "" {
		t.Error(diff)
	}
	if got := string(contents["package.yaml"]); got != meta+"---\n"+crd {
		t.Errorf("package.yaml is\n%s", got)
	}
	if !x509.NewCertPool().AppendCertsFromPEM(contents["etc/ssl/certs/ca-certificates.crt"]) {
		t.Error("there are no CA roots")
	}
	config := must(image.ConfigFile()).Config
	if got := fmt.Sprint(config.Entrypoint, config.Env, config.User); got != "[/usr/local/bin/provider] [TERRAKIND_PLUGIN=/usr/local/bin/terraform-provider]65532:65532" {
		t.Errorf("the image runs %s", got)
	}
}

func TestPositionIndependentPluginGetsItsLoader(t *testing.T) {
	file := must(build(t, map[string]string{"plugin/program": program(elf.EM_X86_64, "/lib/ld.so", elf.DT_RELA)})) //nolint:misspell // ELF spells it so.
	modes, contents := unpack(must(tarball.ImageFromPath(file, nil)))
	if modes["lib/ld.so"] != 0o755 || string(contents["lib/ld.so"]) != program(elf.EM_X86_64, "") {
		t.Errorf("the image holds %v", modes)
	}
}

func TestSameContentGivesSameBytes(t *testing.T) {
	windows := func(text string) string { return "\ufeff" + strings.TrimSpace(strings.ReplaceAll(text, "\n", "\r\n")) }
	clean := must(os.ReadFile(must(build(t, nil))))
	other := must(os.ReadFile(must(build(t, map[string]string{"package/crossplane.yaml": windows(meta), "package/crds/widget.yaml": windows(crd + "---\n# the end\n")}))))
	if !bytes.Equal(clean, other) {
		t.Error("another folder, time or line ending changed the package")
	}
}

func TestBuildRefusals(t *testing.T) {
	for want, changes := range map[string]map[string]string{
		"crossplane.yaml: no such file":         {"package/crossplane.yaml": ""},
		"must hold one Provider":                {"package/crossplane.yaml": crd},
		"has no CRDs":                           {"package/crds/widget.yaml": ""},
		"widget.yaml: error converting YAML":    {"package/crds/widget.yaml": "kind: ["},
		"object 2 needs an apiVersion":          {"package/crds/widget.yaml": crd + "---\nname: x"},
		"cannot hold a Secret":                  {"package/s.yml": "{apiVersion: v1, kind: Secret, metadata: {name: s}}"},
		"takes no controller":                   {"package/crossplane.yaml": strings.Replace(meta, "Provider", "Configuration", 1), "package/crds/widget.yaml": ""},
		"as a Linux program":                    {"controller": "#!/bin/sh"},
		"CGO_ENABLED=0":                         {"controller": program(elf.EM_X86_64, "/lib/ld.so")},
		"needs shared libraries":                {"plugin/program": program(elf.EM_X86_64, "/lib/ld.so", elf.DT_NEEDED)},
		"sysroot/lib/other.so: no such file":    {"plugin/program": program(elf.EM_X86_64, "/lib/other.so")},
		"is for amd64, but the controller is":   {"controller": program(elf.EM_AARCH64, "")},
		"the plugin has no LICENSE file beside": {"package/NOTICE": "", "plugin/LICENSE.txt": ""},
	} {
		file, err := build(t, changes)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if _, err := os.Stat(file); err == nil {
			t.Errorf("%q left a package", want)
		}
	}
}

func TestPush(t *testing.T) {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	tag := server.Listener.Addr().String() + "/acme/widgets:v1"
	arm := program(elf.EM_AARCH64, "")
	files := map[string]string{"amd64": must(build(t, nil)), "arm64": must(build(t, map[string]string{"controller": arm, "plugin/program": arm}))}

	digest := must(xpkg.Push(t.Context(), tag, files["amd64"], files["arm64"]))
	if got := must(remote.Head(must(name.NewTag(tag)))).Digest.String(); got != digest {
		t.Errorf("the registry has %s, Push said %s", got, digest)
	}
	for arch := range files {
		image := must(remote.Image(must(name.NewTag(tag)), remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch})))
		if err := validate.Image(image); err != nil {
			t.Error(err)
		}
		layers := must(image.Manifest()).Layers
		if got := must(image.ConfigFile()).Architecture; got != arch || layers[len(layers)-1].Annotations["io.crossplane.xpkg"] != "base" {
			t.Errorf("the image for %s is for %s, with layers %v", arch, got, layers)
		}
	}

	for want, args := range map[string][]string{
		"registry/repository:tag": {strings.TrimSuffix(tag, ":v1"), files["amd64"]},
		"both for linux/amd64":    {tag, files["amd64"], files["amd64"]},
		"as a package":            {tag, "xpkg_test.go"},
	} {
		if _, err := xpkg.Push(t.Context(), args[0], args[1:]...); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
