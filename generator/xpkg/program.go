package xpkg

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
)

// maxSegment is far more than a loader's path or a dynamic table takes.
const maxSegment = 64 << 10

// A program is what an image must know of an executable.
type program struct {
	arch string
	// loader is the path of the dynamic loader that it starts with, if any. A
	// position-independent Go program has one, though it needs no library.
	loader string
}

// inspect refuses a program that cannot run in an image with no C library.
func inspect(path string) (program, error) {
	file, err := elf.Open(path)
	if err != nil {
		return program{}, fmt.Errorf("cannot read %s as a Linux program (GOOS=linux builds one): %w", path, err)
	}
	defer file.Close()
	p := program{arch: map[elf.Machine]string{elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64"}[file.Machine]}
	if p.arch == "" {
		return program{}, fmt.Errorf("%s is for %s; packages are for amd64 or arm64", path, file.Machine)
	}
	// This goes by segments, as Linux does. In some of conda-forge's programs the table of sections is damaged.
	for _, segment := range file.Progs {
		if segment.Type != elf.PT_INTERP && segment.Type != elf.PT_DYNAMIC {
			continue
		}
		content, err := io.ReadAll(io.LimitReader(segment.Open(), maxSegment))
		if err != nil {
			return program{}, fmt.Errorf("read %s: %w", path, err)
		}
		if segment.Type == elf.PT_INTERP {
			p.loader = strings.TrimRight(string(content), "\x00")
			continue
		}
		for entry := range slices.Chunk(content, binary.Size(elf.Dyn64{})) {
			if len(entry) >= 8 && elf.DynTag(file.ByteOrder.Uint64(entry)) == elf.DT_NEEDED {
				return program{}, fmt.Errorf("%s needs shared libraries, and the image has none: build it with CGO_ENABLED=0", path)
			}
		}
	}
	return p, nil
}
