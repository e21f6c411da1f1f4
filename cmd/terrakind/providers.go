package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/config/aws"
	"github.com/terrakind/terrakind/config/azure"
	"github.com/terrakind/terrakind/config/harbor"
)

func builtIn() []config.Provider {
	return []config.Provider{aws.Provider(), azure.Provider(), harbor.Provider()}
}

// selection has the flags that choose providers and their resources.
type selection struct {
	Provider string   `placeholder:"NAME" help:"aws, azure or harbor. The default is all three."`
	All      bool     `xor:"kinds" help:"Every resource of the provider, not only those that its config lists."`
	Kinds    []string `xor:"kinds" placeholder:"GLOB" help:"Terraform resources to take instead of the config's: names or globs, separated by commas. With + before the first, they add to the config's. Data sources start with 'data.'."`
}

func (s selection) providers() ([]config.Provider, error) {
	all := builtIn()
	if s.Provider == "" {
		if len(s.Kinds) > 0 {
			return nil, errors.New("--kinds needs --provider")
		}
		return all, nil
	}
	var names []string
	for _, p := range all {
		if strings.EqualFold(p.Name, s.Provider) {
			return []config.Provider{p}, nil
		}
		names = append(names, p.Name)
	}
	return nil, fmt.Errorf("there is no provider %q: choose one of %s", s.Provider, strings.Join(names, ", "))
}

func (s selection) resources() []string {
	if s.All {
		return []string{"*"}
	}
	return globs(s.Kinds)
}

// globs splits the values of --kinds at spaces too.
func globs(kinds []string) []string {
	var all []string
	for _, list := range kinds {
		all = slices.AppendSeq(all, strings.FieldsSeq(list))
	}
	return all
}
