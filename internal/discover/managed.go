package discover

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/internal/convert"
	"github.com/terrakind/terrakind/internal/kube"
)

// A census has the cluster's managed resources of the types that were found, ours and the official providers'.
type census struct {
	// byID is keyed by the type and by each ID or external name, in lower case.
	byID map[[2]string][]*unstructured.Unstructured
	// names has the types and names that are taken in the manifests' namespace.
	names  map[[2]string]bool
	config string
}

func field(o *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(o.Object, path...) // A value of another type counts as none.
	return value
}

// typeOf is the same for the kinds that are names of one resource.
func typeOf(k *generator.APIKind) string { return cmp.Or(k.AliasOf, k.Resource) }

func takeCensus(ctx context.Context, cluster *kube.Cluster, p config.Provider, kinds []*generator.APIKind, found []*resource, o Options) (*census, error) {
	c := &census{byID: map[[2]string][]*unstructured.Unstructured{}, names: map[[2]string]bool{}, config: o.ConfigName}
	types := map[string]bool{olderRule: true}
	for _, r := range found {
		types[typeOf(r.kind)] = true
		for whole := range r.wholes() {
			types[typeOf(whole)] = true
		}
	}
	official := convert.New([]config.Provider{p}, convert.Options{})
	served, err := cluster.ManagedKinds(func(group string) bool {
		return official.Takes(group) || strings.HasSuffix("."+group, "."+p.Name+"."+p.RootGroup)
	})
	if err != nil {
		return nil, err
	}
	for _, s := range served {
		k, err := official.KindFor(ctx, s.GroupVersionKind)
		if err != nil {
			return nil, err
		}
		ours := slices.IndexFunc(kinds, func(k *generator.APIKind) bool { return k.Group == s.Group && k.Name == s.Kind })
		if ours >= 0 {
			k = kinds[ours]
		}
		if k == nil || !types[typeOf(k)] {
			continue
		}
		list := s.List()
		if err := cluster.List(ctx, list); err != nil {
			return nil, fmt.Errorf("cannot tell which resources are managed already: %w", err)
		}
		for i := range list.Items {
			c.add(k, &list.Items[i], ours >= 0 && list.Items[i].GetNamespace() == o.Namespace)
		}
	}
	return c, nil
}

func (c *census) add(k *generator.APIKind, o *unstructured.Unstructured, takesName bool) {
	// An external name can be unique only below a parent, so it counts only until the object has found its ID.
	key := [2]string{typeOf(k), strings.ToLower(cmp.Or(field(o, "status", "atProvider", "id"), meta.GetExternalName(o)))}
	if k.Resource == olderRule {
		key = ruleKey(field(o, "status", "atProvider", "securityGroupId"), field(o, "status", "atProvider", "type"))
	}
	if strings.TrimSpace(key[1]) != "" {
		c.byID[key] = append(c.byID[key], o)
	}
	if takesName {
		c.names[[2]string{k.Resource, o.GetName()}] = true
	}
}

// assignedID matches an ID that no other account has too.
var assignedID = regexp.MustCompile(`[0-9a-f]{8}`)

// holder returns the object that stands for the resource already, or nil.
func (c *census) holder(r *resource) *unstructured.Unstructured {
	for _, id := range []string{strings.ToLower(r.text("id")), strings.ToLower(r.ExternalName)} {
		for _, o := range c.byID[[2]string{typeOf(r.kind), id}] {
			arn, region := field(o, "status", "atProvider", "arn"), cmp.Or(field(o, "status", "atProvider", "region"), field(o, "spec", "forProvider", "region"))
			name := field(o, "status", "atProvider", "name")
			switch {
			case arn != "" && r.text("arn") != "":
				if arn == r.text("arn") {
					return o
				}
			case region != "" && r.text("region") != "" && region != r.text("region"):
			case !assignedID.MatchString(id) && name != "" && r.text("name") != "" && !strings.EqualFold(name, r.text("name")):
				// Each Harbor counts from 1, and each namespace may have a config of this name.
			case assignedID.MatchString(id) || cmp.Or(field(o, "spec", "providerConfigRef", "name"), "default") == c.config:
				return o
			}
		}
	}
	return nil
}

// maxName keeps a name fit for a label's value.
const maxName = 63

var notInAName = regexp.MustCompile(`[^a-z0-9]+`)

func slug(s string) string {
	return strings.Trim(notInAName.ReplaceAllString(strings.ToLower(s), "-"), "-")
}

// giveNames names each resource by its title. Applying a manifest under the name of an object
// that exists would point that at another resource, so such a name ends in a hash, as twins' do.
func (c *census) giveNames(all []*resource) {
	uses := map[[2]string]int{}
	for _, r := range all {
		uses[[2]string{r.Resource, r.title()}]++
	}
	for _, r := range all {
		r.Name = r.title()
		if key := [2]string{r.Resource, r.Name}; uses[key] > 1 || c.names[key] || len(r.Name) > maxName {
			sum := sha256.Sum256(fmt.Append(nil, r.ExternalName, r.text("id"), r.text("arn"), string(r.Identity)))
			suffix := fmt.Sprintf("-%x", sum[:4])
			r.Name = strings.TrimRight(r.Name[:min(len(r.Name), maxName-len(suffix))], "-") + suffix
		}
	}
}
