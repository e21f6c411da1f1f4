// Package tfstate reads the resources of a Terraform or OpenTofu state: a state
// file of version 4, or the output of terraform show -json.
package tfstate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/internal/textfile"
)

const (
	maxBytes     = 256 << 20
	stateVersion = 4
)

// An Instance is one object in the state. A resource with count or for_each has many.
type Instance struct {
	// Module is the address of the module instance, empty for the root.
	Module     string
	Type, Name string
	// Key is nil, a json.Number or a string.
	Key any
	// Provider is the last part of the provider's source. Only a state file tells its Alias.
	Provider, Alias string

	Data, Tainted bool
	// Deposed is set for an object that has been replaced and awaits its deletion.
	Deposed string
	// Omitted is set for one that was found in a cloud, and is not to be adopted.
	Omitted bool

	SchemaVersion int64
	// Attributes and Identity hold numbers as json.Number, and no null members.
	Attributes, Identity map[string]any
	// Typed is set if each dynamic value is wrapped as {"value": ..., "type": ...}.
	Typed bool
	// Sensitive has the paths that Terraform would not print.
	Sensitive []Path
	// DependsOn has the addresses of resources, without any keys.
	DependsOn []string
}

// A Path is a series of attribute names, map keys and list positions.
type Path []string

// Address is what Terraform calls the instance.
func (i *Instance) Address() string {
	address := i.Type + "." + i.Name
	if i.Data {
		address = "data." + address
	}
	if i.Module != "" {
		address = i.Module + "." + address
	}
	switch key := i.Key.(type) {
	case nil:
		return address
	case string:
		return fmt.Sprintf("%s[%q]", address, key)
	default:
		return fmt.Sprintf("%s[%v]", address, key)
	}
}

// document has the top level of both formats, and of the files that get mistaken for them.
type document struct {
	Version   *int           `json:"version"`
	Resources []fileResource `json:"resources"`

	FormatVersion string `json:"format_version"`
	Values        struct {
		Root shownModule `json:"root_module"`
	} `json:"values"`

	Backend   json.RawMessage `json:"backend"`
	Encrypted json.RawMessage `json:"encrypted_data"`
	Planned   json.RawMessage `json:"planned_values"`
}

// Read returns the instances, sorted by address.
func Read(r io.Reader) ([]*Instance, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxBytes {
		return nil, fmt.Errorf("the state is larger than the limit of %d MiB", maxBytes>>20)
	}
	if data, err = textfile.Decode(data); err != nil {
		return nil, err
	}
	doc, err := parse(data)
	if err != nil {
		return nil, err
	}
	instances, err := doc.instances()
	if err != nil {
		return nil, err
	}
	return instances, settle(instances)
}

func parse(data []byte) (*document, error) {
	var doc document
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err := decoder.Decode(&doc)
	line := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

	var syntax *json.SyntaxError
	var mistyped *json.UnmarshalTypeError
	switch {
	case errors.Is(err, io.EOF):
		return nil, errors.New("it is empty; with a remote backend, get the state with `terraform state pull`")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("it is truncated: the JSON breaks off in line %d", line(int64(len(data))))
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("line %d is not JSON: %w; give a state file or the output of `terraform show -json`", line(syntax.Offset), err)
	case doc.Backend != nil:
		return nil, errors.New("it only says where the state is kept; get the state with `terraform state pull`")
	case doc.Version != nil && *doc.Version != stateVersion && (!errors.As(err, &mistyped) || mistyped.Field != "version"):
		return nil, fmt.Errorf("it has state version %d and only version %d is supported; use the output of `terraform show -json`", *doc.Version, stateVersion)
	case errors.As(err, &mistyped):
		return nil, fmt.Errorf("it is not a Terraform state: in line %d, %s cannot be a JSON %s", line(mistyped.Offset), cmp.Or(mistyped.Field, "the state"), mistyped.Value)
	case err != nil:
		return nil, err
	case len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0:
		return nil, fmt.Errorf("more text follows the state, which ends in line %d", line(decoder.InputOffset()))
	}
	return &doc, nil
}

func (d *document) instances() ([]*Instance, error) {
	switch {
	case d.Encrypted != nil:
		return nil, errors.New("it is encrypted; use the output of `tofu show -json`")
	case d.Planned != nil:
		return nil, errors.New("it is a plan; run `terraform show -json` without naming a plan file")
	case d.Version != nil:
		return fromFile(d.Resources)
	case d.FormatVersion == "":
		return nil, errors.New("it is not a Terraform state: it has neither version nor format_version")
	case !strings.HasPrefix(d.FormatVersion, "0.") && !strings.HasPrefix(d.FormatVersion, "1."):
		return nil, fmt.Errorf("it has format version %q and only 0.x and 1.x are supported", d.FormatVersion)
	default:
		return d.Values.Root.instances(), nil
	}
}

// settle checks the instances, and gives them the form that Read promises.
func settle(instances []*Instance) error {
	addresses := make(map[*Instance]string, len(instances))
	for _, i := range instances {
		if i.Type == "" || i.Name == "" {
			return errors.New("a resource has no type or no name")
		}
		addresses[i] = i.Address() + " " + i.Deposed
		dropNulls(i.Attributes)
		dropNulls(i.Identity)
	}
	slices.SortFunc(instances, func(a, b *Instance) int { return cmp.Compare(addresses[a], addresses[b]) })
	for n := 1; n < len(instances); n++ {
		if addresses[instances[n]] == addresses[instances[n-1]] {
			return fmt.Errorf("it has %q twice", instances[n].Address())
		}
	}
	return nil
}

func dropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(_ string, member any) bool { return member == nil })
		for _, member := range value {
			dropNulls(member)
		}
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}
