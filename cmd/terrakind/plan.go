package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/terrakind/terrakind/internal/kube"
	"github.com/terrakind/terrakind/internal/preview"
)

type planCmd struct {
	Filename       []string `short:"f" required:"" xor:"input" sep:"none" placeholder:"PATH" help:"A manifest, a folder of them, or - for standard input."`
	Live           bool     `required:"" xor:"input,prune" help:"Plan the cluster's resources as they are, to see what these binaries would change."`
	Namespace      string   `short:"n" help:"The namespace of objects that name none. The default is the kubeconfig's, and with --live all."`
	AllowNamespace []string `placeholder:"NAMESPACE" help:"Another namespace whose Secrets the resources in it may use."`
	Prune          bool     `xor:"prune" help:"Also show what becomes of the live resources that match --selector and are in no file."`
	Selector       string   `short:"l" help:"The labels of the resources that these files hold, for --prune, or of those to plan, for --live."`
	JSON           bool     `xor:"output" help:"Print JSON."`
	Markdown       bool     `xor:"output" help:"Print a comment for a pull request."`
	ProviderFlag   []string `sep:"none" placeholder:"FLAG" help:"Pass a flag to each provider, such as --provider-flag=--allow-tenant-pod-identity."`
	StateNamespace string   `default:"crossplane-system" help:"The namespace in which the providers run and keep their state."`
	planProviders
}

// Validate is called by kong.
func (c *planCmd) Validate() error {
	if !c.Live && c.Prune != (c.Selector != "") {
		return errors.New("--prune and --selector must be used together")
	}
	return nil
}

// exitError ends the program with no further message.
type exitError int

func (c exitError) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

func (c *planCmd) Run(ctx context.Context, out io.Writer) error {
	report, err := c.plan(ctx)
	switch {
	case err != nil:
	case c.JSON:
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(report)
	case c.Markdown:
		_, err = fmt.Fprint(out, report.Markdown())
	default:
		_, err = fmt.Fprint(out, report)
	}
	if err == nil && report.ExitCode() != 0 {
		return exitError(report.ExitCode())
	}
	return err
}

func (c *planCmd) plan(ctx context.Context) (preview.Report, error) {
	report := preview.Report{Format: preview.Format, Resources: []preview.Result{}}
	selector, err := labels.Parse(c.Selector)
	if err != nil {
		return report, fmt.Errorf("--selector: %w", err)
	}
	if c.Live {
		return c.planLive(ctx, selector)
	}
	namespace := cmp.Or(c.Namespace, kube.Namespace())
	documents, err := preview.Read(c.Filename, os.Stdin, namespace)
	if err != nil {
		return report, err
	}
	// With --prune, a pull request that removes the last manifest has a plan too.
	if len(documents) == 0 && !c.Prune {
		return report, fmt.Errorf("%s: no objects in any .yaml, .yml or .json file", strings.Join(c.Filename, ", "))
	}
	request := preview.Request{Format: preview.Format, Documents: documents, Namespaces: append([]string{namespace}, c.AllowNamespace...)}
	answers, groups, err := c.ask(ctx, request)
	if err != nil {
		return report, err
	}
	for _, d := range documents {
		result, answered := answers[d.Subject()]
		ours := groups.Has(d.Object.GroupVersionKind().Group)
		if !answered && !ours {
			result, answered = groups.Mistyped(d)
		}
		switch {
		case answered:
			report.Resources = append(report.Resources, result)
		case d.Object.GetKind() == "Secret" || strings.HasSuffix(d.Object.GetKind(), "ProviderConfig") && d.Object.GroupVersionKind().Group != preview.Domain:
		case ours:
			report.Resources = append(report.Resources, preview.Unknown(d))
		default:
			report.Skipped = append(report.Skipped, d.Subject())
		}
	}
	if !c.Prune {
		return report, nil
	}
	cluster, err := kube.Connect()
	if err != nil {
		return report, err
	}
	pruned, err := preview.Prune(ctx, cluster, groups, request, selector)
	report.Resources = append(report.Resources, pruned...)
	return report, err
}

// ask returns the providers' answers, and the API groups that those show to be theirs.
func (c *planCmd) ask(ctx context.Context, request preview.Request) (map[preview.Subject]preview.Result, preview.Groups, error) {
	scratch, err := os.MkdirTemp("", "terrakind-plan-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(scratch)
	commands, err := c.commands(ctx, request.Documents, scratch)
	if err != nil {
		return nil, nil, err
	}
	answers, groups := map[preview.Subject]preview.Result{}, preview.Groups{preview.Domain}
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		cmd := commands[name]
		cmd.Args = slices.Concat(cmd.Args, []string{"--namespace=" + c.StateNamespace}, c.ProviderFlag)
		results, err := preview.Ask(cmd, request)
		if err != nil {
			return nil, nil, err
		}
		for _, result := range results {
			answers[result.Subject] = result
			// A provider of the user's own has its name in each group, before a domain of theirs.
			group, _, _ := strings.Cut(result.APIVersion, "/")
			if at := strings.LastIndex("."+group, "."+name+"."); at >= 0 && !groups.Has(group) {
				groups = append(groups, group[at:])
			}
		}
	}
	return answers, groups, nil
}
