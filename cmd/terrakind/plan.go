package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/terrakind/terrakind/internal/preview"
)

type planCmd struct {
	Filename       []string          `short:"f" required:"" sep:"none" placeholder:"PATH" help:"A manifest, a folder of them, or - for standard input."`
	Namespace      string            `short:"n" help:"The namespace of objects that name none. The default is the kubeconfig's."`
	AllowNamespace []string          `placeholder:"NAMESPACE" help:"Another namespace whose Secrets the resources in it may use."`
	JSON           bool              `help:"Print JSON."`
	Provider       map[string]string `placeholder:"NAME=PATH" help:"A provider's binary. The default is provider-NAME on the PATH, or beside terrakind."`
	Plugin         map[string]string `placeholder:"NAME=PATH" help:"The Terraform provider's binary, for a provider that needs one."`
	ProviderFlag   []string          `sep:"none" placeholder:"FLAG" help:"Pass a flag to each provider, such as --provider-flag=--allow-tenant-pod-identity."`
	StateNamespace string            `default:"crossplane-system" help:"The namespace in which the providers run and keep their state."`
}

// exitError ends the program with no further message.
type exitError int

func (c exitError) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

func (c *planCmd) Run(ctx context.Context, out io.Writer) error {
	kubeconfig := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(clientcmd.NewDefaultClientConfigLoadingRules(), nil)
	// The provider reports a kubeconfig that cannot be read.
	usual, _, _ := kubeconfig.Namespace()
	c.Namespace = cmp.Or(c.Namespace, usual, "default")
	documents, err := preview.Read(c.Filename, os.Stdin, c.Namespace)
	if err != nil {
		return err
	}
	answers, err := c.ask(ctx, documents)
	if err != nil {
		return err
	}
	report := preview.Report{Format: preview.Format, Resources: []preview.Result{}}
	for _, d := range documents {
		switch result, answered := answers[d.Subject()]; {
		case answered:
			report.Resources = append(report.Resources, result)
		case d.Object.GetKind() == "Secret" || strings.HasSuffix(d.Object.GetKind(), "ProviderConfig"):
		case providerOf(d) != "":
			report.Resources = append(report.Resources, preview.Unknown(d))
		default:
			report.Skipped = append(report.Skipped, d.Subject())
		}
	}
	if c.JSON {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(report)
	} else {
		_, err = fmt.Fprint(out, report)
	}
	if err == nil && report.ExitCode() != 0 {
		return exitError(report.ExitCode())
	}
	return err
}

// providerOf names the provider of an object in one of our own API groups.
func providerOf(d preview.Document) string {
	rest, ours := strings.CutSuffix(d.Object.GroupVersionKind().Group, ".terrakind.io")
	if !ours {
		return ""
	}
	return rest[strings.LastIndex(rest, ".")+1:]
}

func (c *planCmd) ask(ctx context.Context, documents []preview.Document) (map[preview.Subject]preview.Result, error) {
	binaries := map[string]string{}
	maps.Copy(binaries, c.Provider)
	for _, d := range documents {
		if name := providerOf(d); name != "" && binaries[name] == "" {
			var err error
			if binaries[name], err = findProvider(name); err != nil {
				return nil, fmt.Errorf("%s: %s is in group %s, and %w", d.File, d.Subject(), d.Object.GroupVersionKind().Group, err)
			}
		}
	}
	request := preview.Request{Format: preview.Format, Documents: documents, Namespaces: append([]string{c.Namespace}, c.AllowNamespace...)}
	answers := map[preview.Subject]preview.Result{}
	for _, name := range slices.Sorted(maps.Keys(binaries)) {
		flags := append([]string{"--namespace=" + c.StateNamespace}, c.ProviderFlag...)
		if plugin := c.Plugin[name]; plugin != "" {
			flags = append(flags, "--plugin="+plugin)
		}
		results, err := preview.Ask(ctx, binaries[name], flags, request)
		if err != nil {
			return nil, err
		}
		for _, result := range results {
			answers[result.Subject] = result
		}
	}
	return answers, nil
}

func findProvider(name string) (string, error) {
	binary := "provider-" + name
	self, _ := os.Executable()
	for _, place := range []string{binary, filepath.Join(filepath.Dir(self), binary)} {
		if path, err := exec.LookPath(place); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not on the PATH; check the apiVersion, or give the binary with --provider %s=PATH", binary, name)
}
