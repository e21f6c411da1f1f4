package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/terrakind/terrakind/internal/discover"
	"github.com/terrakind/terrakind/internal/kube"
	"github.com/terrakind/terrakind/internal/preview"
)

type discoverCmd struct {
	Provider string   `required:"" placeholder:"NAME" help:"aws, azure or harbor."`
	Kinds    []string `placeholder:"GLOB" help:"Look only for these: kinds or Terraform resources, as names or globs, separated by commas."`
	Region   string   `help:"The region to look in. For AWS the default is the ProviderConfig's, and for Azure all."`
	Tag      []string `sep:"none" placeholder:"KEY=VALUE" help:"Take only resources with this tag, and their parts that have no tags. Repeat it to require several."`
	Manage   bool     `help:"Give full management to the resources that it would not change. The default is to observe only."`

	Namespace      string `short:"n" help:"The namespace to write into the manifests. The default is none, which means the kubeconfig's."`
	ProviderConfig string `default:"default" placeholder:"NAME" help:"The ClusterProviderConfig whose account to look in. The default is ${default}."`
	Namespaced     bool   `help:"It is a ProviderConfig of the namespace, not a ClusterProviderConfig."`
	Out            string `type:"path" placeholder:"DIR" help:"Write resources.yaml and secrets.yaml into this folder. The default is to print the manifests that hold no secret."`
	ShowSecrets    bool   `help:"Without --out, also print the resources that hold secrets, and their Secrets."`

	All            bool     `help:"The cluster has the package with every kind."`
	Binary         string   `placeholder:"PATH" help:"The provider's binary. The default is provider-NAME on the PATH, or beside terrakind."`
	Plugin         string   `placeholder:"PATH" help:"The Terraform provider's binary, for AWS and Azure."`
	ProviderFlag   []string `sep:"none" placeholder:"FLAG" help:"Pass a flag to the provider."`
	StateNamespace string   `default:"crossplane-system" help:"The namespace in which the provider runs and keeps its state."`
}

func (c *discoverCmd) Run(ctx context.Context, out io.Writer, command *kong.Context) error {
	// The manifests are written as an import's are.
	like := &importCmd{
		selection: selection{Provider: c.Provider, All: c.All}, Out: c.Out,
		Namespace: c.Namespace, Manage: c.Manage, ProviderConfig: []string{c.ProviderConfig}, Namespaced: c.Namespaced,
	}
	result, err := c.discover(ctx, like)
	switch {
	case err != nil || result.Count == 0:
	case c.Out != "":
		err = like.write(result.Imported)
	default:
		_, err = out.Write(slices.Concat(result.Secrets, result.Resources))
	}
	if err != nil {
		return err
	}
	for _, line := range result.Unlisted {
		fmt.Fprintln(command.Stderr, "not listed:", line)
	}
	printImportReport(command.Stderr, result.Imported)
	for _, line := range result.Failures {
		fmt.Fprintln(command.Stderr, "error  ", line)
	}
	fmt.Fprintf(command.Stderr, "%d discovered, %d managed already, %d skipped\n", result.Count, result.Managed, len(result.Skipped))
	if len(result.Failures) > 0 {
		return exitError(1)
	}
	return nil
}

func (c *discoverCmd) discover(ctx context.Context, like *importCmd) (*discover.Result, error) {
	providers, err := like.providers()
	if err != nil {
		return nil, err
	}
	o := discover.Options{
		Discovery: preview.Discovery{ConfigKind: "ClusterProviderConfig", ConfigName: c.ProviderConfig, Namespace: cmp.Or(c.Namespace, kube.Namespace()), Region: c.Region},
		Kinds:     globs(c.Kinds), Tags: map[string]string{}, WithSecrets: c.Out != "" || c.ShowSecrets,
	}
	if c.Namespaced {
		o.ConfigKind = "ProviderConfig"
	}
	if o.Style, err = like.options(); err != nil {
		return nil, err
	}
	for _, tag := range c.Tag {
		key, value, whole := strings.Cut(tag, "=")
		if earlier, twice := o.Tags[key]; !whole || key == "" || twice && earlier != value {
			return nil, fmt.Errorf("--tag %q: give KEY=VALUE, and each key once", tag)
		}
		o.Tags[key] = value
	}
	cluster, err := kube.Connect()
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "terrakind-discover-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if o.Command, err = c.command(ctx, providers[0].Name, scratch); err != nil {
		return nil, err
	}
	return discover.Run(ctx, cluster, providers[0], o)
}

// command finds the provider as a plan does.
func (c *discoverCmd) command(ctx context.Context, name, scratch string) (func() *exec.Cmd, error) {
	programs := planProviders{Provider: map[string]string{name: c.Binary}, All: c.All}
	if c.Binary == "" {
		found, err := findProvider(name)
		if err != nil {
			return nil, fmt.Errorf("provider-%s is not on the PATH; give it with --binary PATH", name)
		}
		programs.Provider[name] = found
	}
	if c.Plugin != "" {
		programs.Plugin = []string{name + "=" + strings.TrimPrefix(c.Plugin, name+"=")}
	}
	commands, err := programs.commands(ctx, nil, scratch)
	if err != nil {
		return nil, err
	}
	first := commands[name]
	return func() *exec.Cmd {
		cmd := exec.CommandContext(ctx, first.Args[0], slices.Concat(first.Args[1:], []string{"--namespace=" + c.StateNamespace}, c.ProviderFlag)...)
		cmd.Env = first.Env
		return cmd
	}, nil
}
