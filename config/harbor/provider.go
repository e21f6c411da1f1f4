// Package harbor describes provider-harbor, which links its Terraform provider in.
package harbor

import (
	_ "embed"
	"regexp"
	"slices"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/internal/harbor"
)

// released is the record of the API, as the generator wrote it.
//
//go:embed api.txt
var released []byte

// Provider returns the description of provider-harbor.
func Provider() config.Provider {
	return config.Provider{
		Name:      "harbor",
		RootGroup: "terrakind.io",
		Linked:    harbor.Server,
		Released:  released,
		Rules:     config.Rules{KindPrefix: "Harbor"},
		Resources: slices.Concat(projects(), accounts(), registries(), system()),
		// The official binary cannot look most objects up by name, and says so
		// in these words. Under it they are made without that check, and Harbor
		// itself refuses a duplicate.
		MalformedID: regexp.MustCompile(`unexpected status code got: (404|422)|strconv\.(Atoi|ParseInt): parsing`),
	}
}
