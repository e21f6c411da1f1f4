package terraform

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

const (
	// writeOnlySuffix makes the name of an argument's write-only twin.
	writeOnlySuffix = "_wo"
	// versionSuffix makes the name of the argument whose change tells a provider to send a write-only one again.
	versionSuffix = "_version"
)

// withDefaults fills in the name argument and the region.
func (c *Client) withDefaults(ctx context.Context, f lifecycle.Facts, config cty.Value) cty.Value {
	given := func(argument string) bool { return !value.Get(config, argument).IsNull() }
	if region := c.connection.Scope.Region; c.RegionField() != "" && !given(c.provider.Region.Argument) && region != "" {
		config = value.Set(config, c.provider.Region.Argument, cty.StringVal(region))
	}
	argument := c.kind.NameArgument
	if argument == "" || given(argument) || slices.ContainsFunc(c.kind.NameAlternatives, given) {
		return config
	}
	if name := c.defaultName(ctx, f, config); name != "" {
		config = value.Set(config, argument, cty.StringVal(name))
	}
	return config
}

func (c *Client) defaultName(ctx context.Context, f lifecycle.Facts, config cty.Value) string {
	if r := f.Record; r.Exists() || r.NameArgument != "" {
		return r.NameArgument
	}
	name, ids := f.ExternalName(), c.ids(config)
	if ids.Whole(ctx, name) {
		name = ""
	}
	name = cmp.Or(name, c.spec.Name)
	// The config may add what Kubernetes does not allow in a name, such as a prefix with a slash.
	arguments := map[string]any{}
	if ids.Chosen && ids.SetIdentifierArgumentFn != nil {
		ids.SetIdentifierArgumentFn(arguments, name)
	}
	spelled, _ := arguments[c.kind.NameArgument].(string)
	return cmp.Or(spelled, name)
}

// withVersions raises the version of each write-only argument that differs from the one last sent.
func (c *Client) withVersions(config cty.Value, last map[string]lifecycle.Sent) (cty.Value, map[string]lifecycle.Sent) {
	var all map[string]lifecycle.Sent
	value.Walk(c.kind.Schema, config, func(path string, f *kind.Field, given cty.Value) bool {
		if !f.Is(kind.WriteOnly) || given.IsNull() {
			return true
		}
		sent := last[path]
		if digest := c.digest(given); given.IsKnown() {
			if sent.Digest != "" && sent.Digest != digest {
				sent.Changes++
			}
			sent.Digest = digest
		}
		if all == nil {
			all = map[string]lifecycle.Sent{}
		}
		all[path] = sent
		if version := value.Get(config, path+versionSuffix); version.Type() == cty.Number {
			if version.IsNull() {
				version = cty.NumberIntVal(1)
			}
			config = value.Set(config, path+versionSuffix, version.Add(cty.NumberIntVal(sent.Changes)))
		}
		return false
	})
	return config, all
}

// keptTags are those that an update leaves as they are, unless the spec names them: ours, and those of Crossplane's other providers.
var keptTags = []string{lifecycle.OwnerTag, "crossplane-kind", "crossplane-name", "crossplane-providerconfig"}

func (c *Client) tagsField() string { return cmp.Or(c.provider.OwnerTags, "tags") }

func (c *Client) withKeptTags(config, state cty.Value) cty.Value {
	kept := map[string]cty.Value{}
	for _, key := range keptTags {
		if tag := value.Get(state, c.tagsField()+"."+key); !tag.IsNull() && (key == lifecycle.OwnerTag || value.Get(config, c.tagsField()+"."+key).IsNull()) {
			kept[key] = tag
		}
	}
	return c.withTags(config, kept)
}

func (c *Client) withTags(config cty.Value, more map[string]cty.Value) cty.Value {
	given := value.Get(config, c.tagsField())
	if len(more) == 0 || !given.IsKnown() || !given.Type().Equals(cty.Map(cty.String)) || !c.kind.Schema.Field(c.tagsField()).Settable() {
		return config
	}
	tags := map[string]cty.Value{}
	if !given.IsNull() {
		maps.Copy(tags, given.AsValueMap())
	}
	maps.Copy(tags, more)
	return value.Set(config, c.tagsField(), cty.MapVal(tags))
}

// A protection is a field that is on in the cloud, and that only a spec may turn off.
type protection struct {
	path  string
	field *kind.Field
}

func (c *Client) protections(state cty.Value) []protection {
	var on []protection
	value.Walk(c.kind.Schema, state, func(path string, f *kind.Field, v cty.Value) bool {
		if isOn(f, v) {
			on = append(on, protection{path, f})
		}
		return true
	})
	return on
}

// tls12 turns each spelling of TLS 1.3 into that of 1.2, which is safe too, and above some providers' defaults.
var tls12 = strings.NewReplacer("1.3", "1.2", "1_3", "1_2")

func isOn(f *kind.Field, v cty.Value) bool {
	if f.Safe == "" {
		return false
	}
	text := value.Text(v)
	return strings.EqualFold(text, f.Safe) || strings.EqualFold(text, tls12.Replace(f.Safe))
}

// withProtections leaves on what is on in the cloud and the config does not name.
func (c *Client) withProtections(config, state cty.Value) cty.Value {
	var kept []string
	for _, p := range c.protections(state) {
		if !value.Get(config, p.path).IsNull() {
			continue
		}
		// A block that is nothing but the protection goes unnamed with it. Any other is the user's to remove.
		top, _, _ := strings.Cut(p.path, ".")
		if block := c.kind.Schema.Field(top); block.Is(kind.Single) && len(block.Type.Elem.Fields) == 1 && value.Get(config, top).IsNull() {
			p.path = top
		}
		kept = append(kept, p.path)
	}
	return value.Keep(c.kind.Schema, config, state, kept)
}

func missingRequired(t *kind.Type, config cty.Value) []string {
	var paths []string
	value.Walk(t, config, func(path string, f *kind.Field, given cty.Value) bool {
		if f.Is(kind.Required) && given.IsNull() {
			paths = append(paths, path)
		}
		return true
	})
	return paths
}
