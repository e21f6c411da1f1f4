package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/terrakind/terrakind/internal/convert"
	"github.com/terrakind/terrakind/internal/kube"
	"github.com/terrakind/terrakind/internal/manifest"
	"github.com/terrakind/terrakind/internal/migrate"
)

type convertCmd struct {
	Filename  []string `short:"f" required:"" sep:"none" placeholder:"PATH" help:"A manifest, a folder of them, or - for standard input."`
	Namespace string   `short:"n" help:"The namespace for resources that have none. Without it they name none, and a Composition's go into the claim's."`
	Write     bool     `help:"Rewrite the files instead of printing. It refuses those whose objects are live and have not been moved."`
	Offline   bool     `help:"With --write, do not ask the cluster. Give it only for manifests that no cluster runs."`
	Function  string   `default:"crossplane-contrib-function-patch-and-transform" placeholder:"NAME" help:"The Function that runs a Composition in Resources mode from now on. The default is ${default}."`
}

func (c *convertCmd) Run(ctx context.Context, out io.Writer, command *kong.Context) error {
	if reasons := validation.IsDNS1123Label(c.Namespace); c.Namespace != "" && len(reasons) > 0 {
		return fmt.Errorf("--namespace %q: %s", c.Namespace, reasons[0])
	}
	if c.Write && slices.Contains(c.Filename, "-") {
		return errors.New("--write needs files or folders, not standard input")
	}
	read, err := manifest.Read(c.Filename, os.Stdin)
	if err != nil {
		return err
	}
	if len(read) == 0 {
		return fmt.Errorf("%s: no .yaml, .yml or .json file", strings.Join(c.Filename, ", "))
	}
	files, err := convert.New(builtIn(), convert.Options{Namespace: c.Namespace, Function: c.Function}).Files(ctx, read)
	if err == nil && c.Write && !c.Offline {
		err = guardFiles(ctx, files)
	}
	if err != nil {
		return err
	}

	// A kustomization that is left behind would change what the other files mean, such as Orphan to Delete.
	held := slices.ContainsFunc(files, func(f convert.File) bool { return f.IsKustomization() && f.Failed() })
	converted, failed := 0, 0
	for i, file := range files {
		printRemarks(command.Stderr, file)
		if file.Failed() {
			failed++
		}
		switch {
		case !c.Write:
			err = printFile(out, file.Text, i == 0, i == len(files)-1)
		case held || file.Failed() || len(file.Changes) == 0:
			continue
		default:
			err = replaceFile(file.Name, file.Text)
		}
		if err != nil {
			return err
		}
		converted += len(file.Changes)
	}
	switch {
	case failed == 0:
		fmt.Fprintf(command.Stderr, "%d converted\n", converted)
		return nil
	case c.Write:
		fmt.Fprintf(command.Stderr, "%d converted; files with errors, which were left as they are: %d\n", converted, failed)
	default:
		fmt.Fprintf(command.Stderr, "%d converted; the documents with errors were printed as they are\n", converted)
	}
	return exitError(1)
}

// guardFiles adds a problem for each converted object that a sync would harm.
func guardFiles(ctx context.Context, files []convert.File) error {
	if !slices.ContainsFunc(files, func(f convert.File) bool { return len(f.Changes) > 0 }) {
		return nil
	}
	cluster, err := kube.Connect()
	if err == nil {
		err = cluster.Ping()
	}
	if err != nil {
		return fmt.Errorf("--write must check that the old objects are not live; give --offline if no cluster runs them: %w", err)
	}
	guard := migrate.Guard{Cluster: cluster}
	var kustomizations []manifest.File
	for _, f := range files {
		if f.IsKustomization() {
			kustomizations = append(kustomizations, f.File)
		}
	}
	for i := range files {
		kustomized, err := migrate.FindKustomizations(files[i].Name, kustomizations)
		if err != nil {
			return err
		}
		for _, change := range files[i].Changes {
			if err := guard.Check(ctx, change, kustomized); err != nil {
				files[i].Remarks = append(files[i].Remarks, convert.Remark{
					Line: change.Line, Text: fmt.Sprintf("%s %s: %v", change.Old.Kind, change.Old.Name, err), Problem: true,
				})
			}
		}
	}
	return nil
}

func printRemarks(out io.Writer, file convert.File) {
	if file.Err != nil {
		fmt.Fprintln(out, file.Err)
	}
	slices.SortStableFunc(file.Remarks, func(a, b convert.Remark) int { return a.Line - b.Line })
	for _, r := range slices.Compact(file.Remarks) {
		weight := "note"
		if r.Problem {
			weight = "error"
		}
		fmt.Fprintf(out, "%s:%d: %s: %s\n", file.Name, r.Line, weight, r.Text)
	}
}

// printFile joins files into one stream of documents.
func printFile(out io.Writer, text []byte, first, last bool) error {
	if !first && !bytes.HasPrefix(text, []byte("---")) {
		text = append([]byte("---\n"), text...)
	}
	if !last && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	_, err := out.Write(text)
	return err
}

// replaceFile leaves the old content or the new, wherever it is killed.
func replaceFile(name string, content []byte) error {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(name), ".terrakind-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Chmod(info.Mode()), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}
