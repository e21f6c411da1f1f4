package adopt

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/generator/internal/model"
)

// A Style is what the manifests have that the state cannot tell.
type Style struct {
	Namespace string
	// Manage gives full management in place of Observe.
	Manage bool
	// Observed has the addresses to which Manage does not apply.
	Observed map[string]bool
	// ProviderConfigs has a ProviderConfig's name for "aws" or "aws.alias", or for "", which is every provider without an alias.
	ProviderConfigs map[string]string
	// Namespaced says that they are ProviderConfigs, and not ClusterProviderConfigs.
	Namespaced bool
}

// Manifests returns two YAML streams: the managed resources, and the Secrets that they name.
func (a *Adoption) Manifests(style Style) (resources, secrets []byte, err error) {
	var managed, hidden bytes.Buffer
	for _, r := range a.resources {
		if err := write(&managed, r, r.manifest(style), r.off); err != nil {
			return nil, nil, err
		}
		for _, s := range r.secrets {
			if err := write(&hidden, r, object{"apiVersion": "v1", "kind": "Secret", "metadata": style.metadata(s.name), "data": s.data}, nil); err != nil {
				return nil, nil, err
			}
		}
	}
	return managed.Bytes(), hidden.Bytes(), nil
}

func write(stream *bytes.Buffer, r *resource, manifest object, off []string) error {
	data, err := yaml.Marshal(manifest)
	if err != nil {
		return fmt.Errorf("%s: %w", r.Address(), err)
	}
	fmt.Fprintf(stream, "---\n# %s\n", model.Plain(r.Address()))
	for some := range slices.Chunk(off, 3) {
		fmt.Fprintf(stream, "# false, left out: %s\n", model.Plain(strings.Join(some, ", ")))
	}
	stream.Write(data)
	return nil
}

func (s Style) metadata(name string) object {
	metadata := object{"name": name}
	if s.Namespace != "" {
		metadata["namespace"] = s.Namespace
	}
	return metadata
}

func (r *resource) manifest(style Style) object {
	metadata := style.metadata(r.name)
	metadata["annotations"] = object{"crossplane.io/external-name": r.externalName}
	spec := object{"forProvider": r.forProvider, "managementPolicies": []string{"Observe"}}
	if style.Manage && !style.Observed[r.Address()] {
		spec["managementPolicies"] = []string{"*"}
	}
	if name := style.providerConfig(r); style.Namespaced {
		spec["providerConfigRef"] = object{"kind": "ProviderConfig", "name": name}
	} else if name != "default" {
		spec["providerConfigRef"] = object{"kind": "ClusterProviderConfig", "name": name}
	}
	return object{"apiVersion": r.kind.Group + "/" + model.Version, "kind": r.kind.Name, "metadata": metadata, "spec": spec}
}

// providerConfig keeps an alias apart unless told otherwise: it may be another
// account, and a resource that is looked for in the wrong one is made anew.
func (s Style) providerConfig(r *resource) string {
	if r.Alias != "" {
		return cmp.Or(s.ProviderConfigs[Block(r.Provider, r.Alias)], slug(r.Alias), distinct("alias", r.Alias))
	}
	return cmp.Or(s.ProviderConfigs[r.Provider], s.ProviderConfigs[""], "default")
}

// Block names a provider block as HCL refers to it.
func Block(provider, alias string) string { return strings.TrimSuffix(provider+"."+alias, ".") }
