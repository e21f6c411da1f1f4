package infer

import (
	"maps"
	"slices"
	"strings"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator/probe"
)

// An entry is one resource: what is known of it, and what has been inferred so far.
type entry struct {
	*Resource
	// name is Terraform's. short lacks the provider's prefix, and words are its parts.
	name, short string
	words       []string
	// terms are the words in the form in which they are compared.
	terms     []string
	block     *tfjson.SchemaBlock
	arguments []argument
	identity  *tfjson.IdentitySchema
	facts     probe.Resource
	// These two work when first called. A few resources have most of a schema's fields, and are seldom wanted.
	fields      func() []field
	findSecrets func()
}

// A catalog holds all resources of a provider, indexed, and its rules, parsed.
type catalog struct {
	rules  config.Rules
	region string

	// entries are sorted by name.
	entries         []*entry
	byFull, byShort map[string]*entry
	// byWord has the resources whose name holds a term, and byLayout those whose ID has a layout, in lower case.
	byWord, byLayout map[string][]*entry

	// compounds are words that some names write as two, and synonyms turn a written-out word into its abbreviation.
	compounds map[string]bool
	synonyms  map[string]string
	// nouns is Rules.Nouns, keyed by terms.
	nouns map[string]string

	stated, singularLists, localFiles, notLocalFiles fieldPatterns

	secrecy  fieldTable[secrecy]
	onDelete fieldTable[bool]
	safe     fieldTable[string]
	// callers has, for the last two words of a resource's name, the resources with an argument that is named after it.
	callers map[string][]*entry
	// scratch is where lists grow, so that each entry's are allocated once.
	scratch struct {
		fields    []field
		arguments []argument
	}
}

func newCatalog(p config.Provider, schema *tfjson.ProviderSchema, facts probe.Facts, resources map[string]*Resource) *catalog {
	c := &catalog{
		rules:  p.Rules,
		byFull: map[string]*entry{}, byShort: map[string]*entry{}, byWord: map[string][]*entry{}, byLayout: map[string][]*entry{},
		compounds: map[string]bool{}, synonyms: map[string]string{}, nouns: map[string]string{},

		stated:        keyPatterns(p.Rules.References),
		singularLists: parseFieldPatterns(p.Rules.SingularRefs),
		localFiles:    parseFieldPatterns(slices.Concat(fileArguments, p.Rules.LocalFiles)),
		notLocalFiles: parseFieldPatterns(p.Rules.NotLocalFiles),
		secrecy:       secrecyTable(p.Rules),
		onDelete:      newFieldTable(p.Rules.OnDelete),
		safe:          newFieldTable(p.Rules.Safe),
	}
	if p.Region != nil {
		c.region = p.Region.Argument
	}
	for short, long := range p.Rules.Abbreviations {
		joined := strings.Join(terms(long), "")
		c.compounds[joined], c.synonyms[joined] = true, short
	}
	for name := range resources {
		for _, word := range terms(words(name)...) {
			c.compounds[word] = true
		}
	}
	for noun, targets := range p.Rules.Nouns {
		c.nouns[strings.Join(c.join(terms(noun)), "_")] = targets
	}
	for _, name := range slices.Sorted(maps.Keys(resources)) {
		e := c.newEntry(resources[name], name, schema.ResourceSchemas[name].Block)
		e.identity, e.facts = schema.ResourceIdentitySchemas[name], facts[name]
		c.add(e)
	}
	return c
}

func (c *catalog) newEntry(r *Resource, name string, block *tfjson.SchemaBlock) *entry {
	e := &entry{Resource: r, name: name, words: words(strings.TrimPrefix(name, DataPrefix)), block: block}
	e.short, e.terms = strings.Join(e.words, "_"), c.join(terms(e.words...))
	c.scratch.arguments = arguments(c.scratch.arguments[:0], block, nil)
	e.arguments = slices.Clone(c.scratch.arguments)
	e.fields = sync.OnceValue(func() []field {
		c.scratch.fields = fields(c.scratch.fields[:0], block, "", true)
		return slices.Clone(c.scratch.fields)
	})
	e.findSecrets = sync.OnceFunc(func() { c.findSecrets(e) })
	return e
}

func (c *catalog) add(e *entry) {
	c.entries = append(c.entries, e)
	c.byFull[e.name], c.byShort[e.short] = e, e
	for _, word := range slices.Compact(slices.Sorted(slices.Values(e.terms))) {
		c.byWord[word] = append(c.byWord[word], e)
	}
	if layout := strings.ToLower(e.facts.IDLayout); layout != "" {
		c.byLayout[layout] = append(c.byLayout[layout], e)
	}
}

// parent returns the resource whose name is the longest start of e's, or nil.
func (c *catalog) parent(e *entry) *entry {
	for end := len(e.words) - 1; end > 0; end-- {
		if found := c.byShort[strings.Join(e.words[:end], "_")]; found != nil {
			return found
		}
	}
	return nil
}

// mentions reports whether e has a top-level argument that is named after the other resource.
func (e *entry) mentions(other *entry) bool {
	return slices.ContainsFunc(e.arguments, func(a argument) bool {
		return len(a.blocks) == 0 && last(readPhrase(a).noun) == last(terms(other.short))
	})
}

// needs reports whether e has a required argument that is named after the other resource.
func (e *entry) needs(other *entry) bool {
	return slices.ContainsFunc(e.arguments, func(a argument) bool {
		return len(a.blocks) == 0 && a.siblings[a.name].Required && last(readPhrase(a).noun) == last(other.terms)
	})
}
