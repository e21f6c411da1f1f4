package config

import (
	"context"
	"regexp"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// A Provider describes how one Terraform provider becomes a Crossplane provider.
type Provider struct {
	// Name is the provider's part of each API group and of its binary's name.
	Name string
	// RootGroup ends each API group.
	RootGroup string

	// Source and Version pin a plugin, and Snapshot is its compressed schema.
	Source, Version string
	Snapshot        []byte
	// Linked makes a new instance of a provider that is compiled in. Such a
	// provider needs no snapshot.
	Linked func(context.Context) (tfprotov6.ProviderServer, error)

	// Released is the record of the API that users have, which the generator keeps to.
	Released []byte
	// Moved says what the provider now calls a released resource, as in "acme_old": "acme_new",
	// or where it has put a released field, as in "acme_widget.size": "shape.width".
	Moved map[string]string

	// Rules guide what is inferred about every resource.
	Rules Rules
	// Resources are the ones that ship as kinds.
	Resources []Resource
	// Outputs are top-level arguments that, in every resource, appear only in the status.
	Outputs []string
	// Switches are top-level arguments that only steer how a change is made. The
	// cloud does not return them, and an adoption makes no update for their sake.
	Switches []string
	// RisingVersions are the paths of versions that the cloud raises by itself. A
	// later one of the same major version counts as what the spec asks for.
	RisingVersions []string
	// DataSources are those that Metadata, Existing and the resources' Publish functions read.
	DataSources []string
	// Example is YAML with values for the generated examples. Each applies to
	// every kind that has a top-level argument of that API name.
	Example string

	// Region is set if resources choose their own region.
	Region *Region
	// OwnerTags is the top-level map in which a resource with a cloud-assigned
	// ID gets an ownership tag, by which an interrupted create is found again.
	OwnerTags string
	// MalformedID matches the error with which the cloud says that an ID cannot
	// name anything. When an external name is looked up, that counts as not found.
	MalformedID *regexp.Regexp
	// IDsIgnoreCase says that two IDs which differ only in letter case name one resource.
	IDsIgnoreCase bool
	// DefaultDocument matches a policy or other document that the cloud puts in
	// place by itself. A create overwrites no other that it finds.
	DefaultDocument *regexp.Regexp
	// Existing says, by resource, shipped or not, how to keep a create from taking over what is there.
	Existing map[string]Existing
	// Metadata learns facts about the account, once per provider instance. ID
	// templates see them as .setup.client_metadata.
	Metadata func(context.Context, ReadFunc) (map[string]string, error)
}

// Region says how one provider instance serves many regions.
type Region struct {
	// Argument is the top-level argument that holds the region.
	Argument string
	// ImportID adds the region to an import ID.
	ImportID func(id, region string) string
}
