package main

import (
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
)

type versionCmd struct{}

func (versionCmd) Run(out io.Writer) error {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	if _, err := fmt.Fprintf(out, "terrakind %s %s/%s\n", version, runtime.GOOS, runtime.GOARCH); err != nil {
		return err
	}
	for _, p := range builtIn() {
		if p.Source != "" {
			fmt.Fprintf(out, "provider-%s uses %s %s\n", p.Name, p.Source, p.Version)
		}
	}
	return nil
}
