package convert

import (
	"context"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/generator"
)

// An origin is a kind of another provider.
type origin struct {
	*catalog
	service, kind string
	namespaced    bool
	// jet is set for the Terrajet providers, and handWritten for those that came before them.
	jet, handWritten bool
}

const groupPattern = `(?:([a-z0-9]+)\.)??(aws|azure|harbor)(\.m|\.jet)?\.(upbound|crossplane)\.io`

var (
	wholeGroup  = regexp.MustCompile(`^` + groupPattern + `$`)
	groupInText = regexp.MustCompile(`(?:^|[^a-z0-9./-])(?:[a-z0-9]+\.)*` + groupPattern + `(?:/v\d|$)`)
)

func (c *Converter) originOf(gvk schema.GroupVersionKind) (origin, bool) {
	m := wholeGroup.FindStringSubmatch(gvk.Group)
	if m == nil || c.catalogs[m[2]] == nil {
		return origin{}, false
	}
	return origin{
		catalog: c.catalogs[m[2]], service: m[1], kind: gvk.Kind, namespaced: m[3] == ".m", jet: m[3] == ".jet",
		// upjet generates the Harbor providers, though their groups end in crossplane.io.
		handWritten: m[3] == "" && m[4] == "crossplane" && m[2] != "harbor",
	}, true
}

// Takes reports whether the group is one of a provider whose manifests can be converted.
func (c *Converter) Takes(group string) bool {
	_, foreign := c.originOf(schema.GroupVersionKind{Group: group})
	return foreign
}

// KindFor returns our kind for one of the old providers', or nil.
func (c *Converter) KindFor(ctx context.Context, gvk schema.GroupVersionKind) (*generator.APIKind, error) {
	from, foreign := c.originOf(gvk)
	if !foreign {
		return nil, nil
	}
	if err := from.load(ctx); err != nil {
		return nil, err
	}
	return from.ours(), nil
}

// IsConfig reports whether the kind is one of the two kinds of ProviderConfig.
func IsConfig(kind string) bool { return kind == "ProviderConfig" || kind == "ClusterProviderConfig" }

// mention returns the first value that names a group of the old providers, as a Usage or a template does.
func (c *Converter) mention(n *yaml.Node) *yaml.Node {
	if strings.Contains(n.Value, ".io") && groupInText.MatchString(n.Value) {
		return n
	}
	for _, child := range n.Content {
		if found := c.mention(child); found != nil {
			return found
		}
	}
	return nil
}
