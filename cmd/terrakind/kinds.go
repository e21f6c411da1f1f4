package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/terrakind/terrakind/generator"
)

type kindsCmd struct {
	selection

	JSON bool `help:"Print JSON, with each kind's references."`
}

func (c *kindsCmd) Run(ctx context.Context, out io.Writer) error {
	providers, err := c.providers()
	if err != nil {
		return err
	}
	all := []generator.Kind{}
	for _, p := range providers {
		kinds, err := generator.Kinds(ctx, p, generator.Options{Resources: c.resources()})
		if err != nil {
			return err
		}
		all = append(all, kinds...)
	}
	if c.JSON {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(all)
	}
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "RESOURCE\tGROUP\tKIND\tCLASS")
	for _, k := range all {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", k.Resource, k.Group, k.Kind, class(k))
	}
	return table.Flush()
}

func class(k generator.Kind) string {
	switch {
	case k.Versioned:
		return "versioned"
	case k.Stateless:
		return "stateless"
	case k.NeedsConsent:
		return "needs-consent"
	default:
		return "-"
	}
}
