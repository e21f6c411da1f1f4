package main

import (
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

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator"
)

type importCmd struct {
	State string `required:"" placeholder:"FILE" help:"A state file or the output of 'terraform show -json'. Give - for standard input."`
	selection
	Plugin string `type:"existingfile" placeholder:"PATH" help:"A Terraform provider's binary, for the kinds that terrakind run and build make of it."`
	ownNames

	Out            string   `type:"path" placeholder:"DIR" help:"Write resources.yaml and secrets.yaml into this folder. The default is to print them, if they hold no secret."`
	ShowSecrets    bool     `help:"Without --out, print the Secrets too, and values that may hold one, such as user data."`
	Namespace      string   `short:"n" help:"The namespace to write into the manifests. The default is none."`
	Manage         bool     `help:"Give the resources full management. The default is to observe only."`
	ProviderConfig []string `sep:"none" placeholder:"[BLOCK=]NAME" help:"The ClusterProviderConfig to use: for one provider block, such as aws.west=prod, or for all that have no alias."`
	Namespaced     bool     `help:"Refer to ProviderConfigs, not to ClusterProviderConfigs."`
}

func (c *importCmd) Run(ctx context.Context, out io.Writer, command *kong.Context) error {
	imported, err := c.read(ctx)
	if err != nil {
		return err
	}
	switch {
	case c.Out != "":
		err = c.write(imported)
	case !c.ShowSecrets && (len(imported.Secrets) > 0 || len(imported.Concealed) > 0):
		err = refuseToPrint(imported)
	default:
		_, err = out.Write(slices.Concat(imported.Secrets, imported.Resources))
	}
	if err != nil {
		return err
	}
	printImportReport(command.Stderr, imported)
	fmt.Fprintf(command.Stderr, "%d imported, %d skipped\n", imported.Count, len(imported.Skipped))
	return nil
}

func printImportReport(out io.Writer, imported *generator.Imported) {
	for _, line := range imported.Skipped {
		fmt.Fprintln(out, "skipped", line)
	}
	for _, line := range imported.Notes {
		fmt.Fprintln(out, "check  ", line)
	}
	for _, line := range imported.Concealed {
		fmt.Fprintln(out, "check  ", line, "may hold a secret, and is in the manifest as it is")
	}
}

// refuseToPrint explains why nothing is printed. The manifests without those
// values would not do: once managed, they would remove them from the cloud.
func refuseToPrint(imported *generator.Imported) error {
	return fmt.Errorf("the manifests hold secrets, or values that may be one: write them to files with --out DIR, or print them with --show-secrets\n%s",
		strings.Join(slices.Concat(imported.Sensitive, imported.Concealed), "\n"))
}

func (c *importCmd) options() (generator.ImportOptions, error) {
	o := generator.ImportOptions{
		Resources: c.resources(), Namespace: c.Namespace, Manage: c.Manage, Namespaced: c.Namespaced, ProviderConfigs: map[string]string{},
	}
	if reasons := validation.IsDNS1123Label(c.Namespace); c.Namespace != "" && len(reasons) > 0 {
		return o, fmt.Errorf("--namespace %q: %s", c.Namespace, reasons[0])
	}
	for _, given := range c.ProviderConfig {
		at := strings.LastIndex(given, "=")
		block, name := given[:max(at, 0)], given[at+1:]
		if reasons := validation.IsDNS1123Subdomain(name); len(reasons) > 0 {
			return o, fmt.Errorf("--provider-config %q: %s", given, reasons[0])
		}
		o.ProviderConfigs[block] = name
	}
	return o, nil
}

// sources returns the providers whose resources to import.
func (c *importCmd) sources(ctx context.Context, o *generator.ImportOptions) ([]config.Provider, error) {
	if c.Plugin == "" {
		if c.ownNames != (ownNames{}) {
			return nil, errNeedsPlugin
		}
		return c.providers()
	}
	if c.Provider != "" {
		return nil, errors.New("give either --provider or --plugin")
	}
	// Generating first reports a fault in the config file with its line.
	own, _, err := ownFlags{Plugin: c.Plugin, Kinds: c.resources(), ownNames: c.ownNames}.generate(ctx)
	if err != nil {
		return nil, err
	}
	o.Resources = own.options.Resources
	return []config.Provider{own.config}, nil
}

func (c *importCmd) read(ctx context.Context) (*generator.Imported, error) {
	options, err := c.options()
	if err != nil {
		return nil, err
	}
	providers, err := c.sources(ctx, &options)
	if err != nil {
		return nil, err
	}
	name, state := "standard input", os.Stdin
	if c.State != "-" {
		if state, err = os.Open(c.State); err != nil {
			return nil, err
		}
		defer state.Close()
		name = c.State
	}
	imported, err := generator.Import(ctx, state, providers, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return imported, nil
}

// write leaves both files or neither. It replaces none, since the user may have edited it.
func (c *importCmd) write(imported *generator.Imported) error {
	if err := os.MkdirAll(c.Out, 0o755); err != nil {
		return err
	}
	resources := filepath.Join(c.Out, "resources.yaml")
	mode := os.FileMode(0o644)
	if len(imported.Concealed) > 0 {
		mode = 0o600
	}
	if err := createFile(resources, imported.Resources, mode); err != nil || len(imported.Secrets) == 0 {
		return err
	}
	if err := createFile(filepath.Join(c.Out, "secrets.yaml"), imported.Secrets, 0o600); err != nil {
		return errors.Join(err, os.Remove(resources))
	}
	return nil
}

func createFile(name string, content []byte, mode os.FileMode) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s exists: remove it, or choose another folder", name)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}
