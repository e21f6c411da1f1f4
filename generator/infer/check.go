package infer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// checkRules lists the rules that would silently do nothing.
func (c *catalog) checkRules(schema *tfjson.ProviderSchema) []error {
	// Field patterns apply to lookups too.
	all := slices.Clone(c.entries)
	sources := map[string]bool{}
	for name, source := range schema.DataSourceSchemas {
		e := c.newEntry(nil, name, source.Block)
		all, sources[e.short] = append(all, e), true
	}
	secrets := slices.Concat(c.rules.Sensitive, c.rules.Concealed, c.rules.NotSecret)
	return slices.Concat(
		c.checkNames(),
		checkFields(all, "References", keys(c.rules.References)),
		checkFields(all, "SingularRefs", c.rules.SingularRefs),
		checkFields(all, "LocalFiles", c.rules.LocalFiles),
		checkFields(all, "NotLocalFiles", c.rules.NotLocalFiles),
		checkTable(all, "Sensitive, Concealed or NotSecret", "field", secrets, func(field) bool { return true }),
		checkTable(c.entries, "OnDelete", "top-level argument", keys(c.rules.OnDelete), func(f field) bool { return f.settable && f.topLevel() }),
		checkTable(c.entries, "Safe", "optional argument", keys(c.rules.Safe), func(f field) bool { return f.settable && !f.required }),
		idle("NeedsConsent", "is no data source", keys(c.rules.NeedsConsent), func(name string) bool { return sources[name] }),
		c.checkResources("Stateless", keys(c.rules.Stateless), func(end string) func(*entry) bool {
			return func(e *entry) bool { return endsIn(e.short, end) }
		}),
		c.checkResources("Groups", slices.Concat(slices.Collect(maps.Values(c.rules.Groups))...), func(text string) func(*entry) bool {
			pattern := parseGroupPattern("", text)
			return func(e *entry) bool { return pattern.matches(e.words) }
		}),
		c.checkResources("Implicit", c.rules.Implicit, func(end string) func(*entry) bool {
			return func(e *entry) bool { return endsIn(e.short, end) }
		}),
		c.checkResources("Spellings", c.rules.Spellings, func(word string) func(*entry) bool {
			word = strings.ToLower(word)
			return func(e *entry) bool { return slices.Contains(e.words, word) }
		}),
	)
}

// checkNames refuses resources and fields that the schema lacks.
func (c *catalog) checkNames() []error {
	named := slices.Concat(keys(c.rules.Kinds), keys(c.rules.IDTemplates), keys(c.rules.Aliases), keys(c.rules.Versioned))
	for resource, health := range c.rules.Health {
		named = append(named, strings.TrimSuffix(resource+"."+health.Attribute, "."))
	}
	for resource, argument := range c.rules.NameArguments {
		named = append(named, strings.TrimSuffix(resource+"."+argument, "."))
	}
	for _, table := range []map[string]string{c.rules.Nouns, c.rules.References, c.rules.Aliases} {
		for _, targets := range table {
			named = append(named, strings.Fields(targets)...)
		}
	}
	var errs []error
	for _, missing := range slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(named, c.has)))) {
		errs = append(errs, fmt.Errorf("the provider's Rules name %s, which its schema lacks; write resources without the provider's prefix", missing))
	}
	return errs
}

// has reports whether there is a "resource" or "resource.field".
func (c *catalog) has(name string) bool {
	resource, path, _ := strings.Cut(name, ".")
	field, _, _ := strings.Cut(path, ".")
	e := c.byShort[resource]
	return e != nil && (field == "" || e.block.Attributes[field] != nil || e.block.NestedBlocks[field] != nil)
}

// checkFields refuses field patterns that are the best match for no argument.
func checkFields(entries []*entry, rule string, texts []string) []error {
	patterns, used := parseFieldPatterns(texts), map[string]bool{}
	for _, e := range entries {
		for _, a := range e.arguments {
			if len(patterns[lastWord(a.name)]) > 0 {
				text, _ := patterns.match(e.short, a.path())
				used[text] = true
			}
		}
	}
	return idle(rule, "is the best match for no string or number argument", texts, func(text string) bool { return used[text] })
}

// checkTable is like checkFields, for the patterns of a fieldTable that applies to the fields that fit.
func checkTable(entries []*entry, rule, what string, texts []string, fits func(field) bool) []error {
	patterns, used := parseFieldPatterns(texts), map[string]bool{}
	open := slices.Concat(slices.Collect(maps.Values(patterns))...)
	// With the smallest first, the fields of the largest are seldom needed.
	for _, e := range slices.SortedFunc(slices.Values(entries), func(a, b *entry) int { return len(a.arguments) - len(b.arguments) }) {
		if !slices.ContainsFunc(open, func(p fieldPattern) bool { return p.covers(e.short) }) {
			continue
		}
		for _, f := range e.fields() {
			if text, ok := patterns.match(e.short, f.path); ok && fits(f) && !used[text] {
				used[text], open = true, slices.DeleteFunc(open, func(p fieldPattern) bool { return p.text == text })
			}
		}
	}
	return idle(rule, "is the best match for no "+what, texts, func(text string) bool { return used[text] })
}

func keys[V any](table map[string]V) []string { return slices.Collect(maps.Keys(table)) }

// checkResources refuses patterns whose test no resource passes.
func (c *catalog) checkResources(rule string, texts []string, test func(text string) func(*entry) bool) []error {
	return idle(rule, "matches no resource", texts, func(text string) bool { return slices.ContainsFunc(c.entries, test(text)) })
}

func idle(rule, why string, texts []string, used func(string) bool) []error {
	var errs []error
	for _, text := range slices.Sorted(slices.Values(texts)) {
		if !used(text) {
			errs = append(errs, fmt.Errorf("the provider's Rules.%s has %q, which %s: correct or remove it", rule, text, why))
		}
	}
	return errs
}
