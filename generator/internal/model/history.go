package model

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/infer"
	"github.com/terrakind/terrakind/generator/released"
	"github.com/terrakind/terrakind/generator/snapshot"
)

// A history is the released API, and what the provider has done since.
type history struct {
	*released.API
	// version and schema are as in released.API, for the present snapshot.
	version, schema string
	// moved is the config's.
	moved map[string]string
	// stale has the faults of the config that this run has put up with.
	stale []string
}

func newHistory(p config.Provider, s *snapshot.Snapshot) (*history, error) {
	api, err := released.Read(p.Released)
	h := &history{API: api, version: s.Version, moved: p.Moved}
	if len(p.Snapshot) > 0 {
		h.schema = fmt.Sprintf("%.8x", sha256.Sum256(p.Snapshot))
	}
	return h, err
}

// upgrading reports whether the snapshot is another than the record was made from.
func (h *history) upgrading() bool { return h.Schema != "" && h.Schema != h.schema }

// tolerate returns the faults of the config that no upgrade explains. Those that
// an upgrade brings are recorded, so that later runs go on while a new typo still stops them.
func (h *history) tolerate(faults []error) []error {
	return slices.DeleteFunc(faults, func(fault error) bool {
		text := Plain(fault.Error())
		known := h.upgrading() || slices.Contains(h.Stale, text)
		if known && !slices.Contains(h.stale, text) {
			h.stale = append(h.stale, text)
		}
		return known
	})
}

// removedIn is the version since which something is gone.
func (h *history) removedIn(fate released.Fate) string {
	return cmp.Or(fate.Removed, h.version, released.Unversioned)
}

// removal completes "the field was".
func removal(version string) string {
	if version == released.Unversioned {
		return "removed from the Terraform provider"
	}
	return "removed in version " + Plain(version) + " of the Terraform provider"
}

// follow returns the present name of what the config or the record says has moved, or "". The config's keys start with prefix.
func (h *history) follow(prefix, name, recorded string, exists func(string) bool) string {
	next := cmp.Or(h.moved[prefix+name], recorded)
	for range len(h.moved) + 1 {
		if next == "" || exists(next) {
			return next
		}
		next = h.moved[prefix+next]
	}
	return ""
}

func schemaOf(s *tfjson.ProviderSchema, resource string) *tfjson.Schema {
	if source, ok := strings.CutPrefix(resource, infer.DataPrefix); ok {
		return s.DataSourceSchemas[source]
	}
	if resource == released.Settings {
		return s.ConfigSchema
	}
	return s.ResourceSchemas[resource]
}

// presentName returns the provider's name for a resource, or "" if it is gone.
func (b *builder) presentName(resource string) string {
	exists := func(name string) bool {
		return schemaOf(b.snapshot.Schema, name) != nil && isLookup(name) == isLookup(resource)
	}
	if exists(resource) || b.Kinds[resource] == nil {
		return resource
	}
	return b.follow("", resource, b.Kinds[resource].Now, exists)
}

// infer has the rules work around the released names. A resource that is gone stays
// in their schema with no fields, so that it keeps its kind and no new one takes that.
func (b *builder) infer() (err error) {
	p, schema := b.config, *b.snapshot.Schema
	p.Resources, p.Rules.NameArguments = slices.Clone(p.Resources), orEmpty(p.Rules.NameArguments)
	schema.ResourceSchemas, schema.DataSourceSchemas = orEmpty(schema.ResourceSchemas), orEmpty(schema.DataSourceSchemas)
	renamed := map[string]string{}
	for resource, was := range b.Kinds {
		if resource == released.Settings {
			continue
		}
		keepNames(&p, resource, was, schemaOf(&schema, resource))
		if now := b.presentName(resource); now != resource {
			renamed[resource] = now
			if source, ok := strings.CutPrefix(resource, infer.DataPrefix); ok {
				schema.DataSourceSchemas[source] = &tfjson.Schema{Block: &tfjson.SchemaBlock{}}
			} else {
				schema.ResourceSchemas[resource] = &tfjson.Schema{Block: &tfjson.SchemaBlock{}}
			}
		}
	}
	var complete func(string)
	if b.inferred, complete, err = infer.OnDemand(p, &schema, b.snapshot.Facts, b.tolerate); err != nil {
		return err
	}
	b.complete = func(resource string) {
		// One that was renamed has its successor's.
		if renamed[resource] == "" {
			complete(resource)
		}
	}
	for resource, names := range b.inferred {
		was := b.Kinds[resource]
		if was != nil && was.Name == names.Kind {
			names.Plural = was.Plural
		}
		if successor := b.inferred[renamed[resource]]; successor != nil {
			complete(renamed[resource])
			like := *successor
			like.Group, like.Kind, like.Plural, like.AliasOf = names.Group, names.Kind, names.Plural, cmp.Or(like.AliasOf, renamed[resource])
			*names = like
		}
	}
	return nil
}

func orEmpty[V any](m map[string]V) map[string]V {
	clone := make(map[string]V, len(m))
	maps.Copy(clone, m)
	return clone
}

// keepNames states the released names as the config would, unless that does.
func keepNames(p *config.Provider, resource string, was *released.Kind, schema *tfjson.Schema) {
	i := slices.IndexFunc(p.Resources, func(r config.Resource) bool { return r.Name == resource })
	if i < 0 {
		i, p.Resources = len(p.Resources), append(p.Resources, config.Resource{Name: resource})
	}
	entry := &p.Resources[i]
	entry.Group, entry.Kind = cmp.Or(entry.Group, was.Service, p.Name), cmp.Or(entry.Kind, was.Name)

	if schema == nil || isLookup(resource) {
		return
	}
	_, stated := p.Rules.NameArguments[infer.Short(resource)]
	if a := schema.Block.Attributes[was.NameArgument]; !stated && (was.NameArgument == "" || a != nil && (a.Required || a.Optional)) {
		p.Rules.NameArguments[infer.Short(resource)] = was.NameArgument
	}
}

// checkMoved refuses the entries that start at nothing released, or lead nowhere.
func (b *builder) checkMoved() {
	for _, key := range slices.Sorted(maps.Keys(b.moved)) {
		b.fault("provider "+b.config.Name, fmt.Sprintf("Moved[%q]", key), b.checkMove(key))
	}
}

func (b *builder) checkMove(key string) error {
	rest, lookup := strings.CutPrefix(key, infer.DataPrefix)
	resource, path, isField := strings.Cut(rest, ".")
	if lookup {
		resource = infer.DataPrefix + resource
	}
	was, now := b.Kinds[resource], b.presentName(resource)
	switch {
	case was == nil:
		return fmt.Errorf("the released API has no %s%s", resource, suggest(resource, slices.Collect(maps.Keys(b.Kinds))))
	case now == "":
		return fmt.Errorf("the provider has neither %s nor what it is said to be now", resource)
	case !isField && now == resource:
		return errors.New("the entry does nothing: the provider still has that resource")
	case !isField:
		return nil
	}
	present := fromSchema(schemaOf(b.snapshot.Schema, now))
	switch {
	case was.Find(path) == nil:
		return fmt.Errorf("the released API of %s has no %s: write Terraform's names", resource, path)
	case present.takes(path):
		return errors.New("the entry does nothing: the provider still has that argument")
	case b.follow(resource+".", path, "", present.has) == "":
		_, err := present.find(b.moved[key])
		return err
	}
	return nil
}

func (t *Type) has(path string) bool {
	f, err := t.find(path)
	return err == nil && !f.Is(kind.Omitted)
}

func (t *Type) takes(path string) bool {
	f, err := t.find(path)
	return err == nil && f.InSpec()
}
