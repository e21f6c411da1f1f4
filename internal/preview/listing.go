package preview

import (
	"encoding/json"
	"fmt"
	"os/exec"
)

// A Discovery asks a provider, in place of a plan, for the resources that a ProviderConfig leads to.
type Discovery struct {
	// ConfigKind and ConfigName are as in a providerConfigRef of a resource in Namespace.
	ConfigKind string `json:"configKind"`
	ConfigName string `json:"configName"`
	Namespace  string `json:"namespace"`
	Region     string `json:"region,omitempty"`
	// Queries have each parent before the types that are listed below it.
	Queries []Query `json:"queries"`
}

// A Query asks for the resources of one type.
type Query struct {
	Resource string `json:"resource"`
	// Parent is set for a type that is listed below each resource of another.
	Parent string `json:"parent,omitempty"`
	// Arguments has the parent's attribute for each argument of the list call.
	Arguments map[string]string `json:"arguments,omitempty"`
}

// A Listing answers a Query. Beside Errors, it has the resources that could be read.
type Listing struct {
	Resource string   `json:"resource"`
	Found    []Found  `json:"found"`
	Errors   []string `json:"errors,omitempty"`
}

// A Found is one cloud resource.
type Found struct {
	ExternalName string `json:"externalName"`
	// Parent is the position, in its Listing, of the resource below which this one was listed.
	Parent int `json:"parent"`
	// Claimed is set if an object of the cluster owns it, and Marked if its tags show that some Crossplane provider made it.
	Claimed bool `json:"claimed,omitempty"`
	Marked  bool `json:"marked,omitempty"`
	// Attributes and Identity are as in a Terraform state file. They can hold secrets.
	Attributes json.RawMessage `json:"attributes"`
	Identity   json.RawMessage `json:"identity,omitempty"`
}

// List runs a provider's command on a discovery, and returns a listing for each query.
func List(cmd *exec.Cmd, d Discovery) ([]Listing, error) {
	report, err := ask(cmd, Request{Format: Format, Namespaces: []string{d.Namespace}, Discovery: &d})
	if err == nil && len(report.Listings) != len(d.Queries) {
		return nil, fmt.Errorf("%s cannot discover; use terrakind and the provider from one release", cmd.Args[0])
	}
	return report.Listings, err
}
