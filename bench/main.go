// Command bench measures Terrakind beside upjet, and on the AWS plugin. Run it
// through `make bench`, `make bench-aws` and `make bench-fleet`, which build what it starts.
// It reads /proc, so it needs Linux. docs/performance.md has the method.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/terrakind/terrakind/internal/sandbox"
)

type commands struct {
	Compare compareCmd `cmd:"" help:"Run the same work on upjet and on Terrakind."`
	AWS     awsCmd     `cmd:"" name:"aws" help:"Measure provider-aws with its plugin, on moto."`
	Fleet   fleetCmd   `cmd:"" help:"Measure how one process copes with many resources."`
}

// A checkout is the root of the repository.
type checkout string

func (c checkout) path(parts ...string) string {
	return filepath.Join(append([]string{string(c)}, parts...)...)
}

func main() {
	log.SetLogger(logr.Discard())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	command := kong.Parse(&commands{}, kong.BindTo(ctx, (*context.Context)(nil)))
	root, err := sandbox.Root()
	command.FatalIfErrorf(err)
	command.FatalIfErrorf(command.Run(checkout(root)))
}

func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
