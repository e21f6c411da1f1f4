package infer

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/kind"
)

var (
	versionNouns = []string{"version", "revision"}
	// counterWords may follow such a noun in the name of the attribute that tells versions apart.
	counterWords = []string{"id", "number"}
)

// findVersioned decides whether a resource is one version of something: it is
// called so, and the cloud numbers it. One that its user numbers is not, since only they can name the next.
func (c *catalog) findVersioned(e *entry) {
	if stated, ok := c.rules.Versioned[e.short]; ok {
		e.Versioned = stated
		return
	}
	e.Versioned = slices.Contains(versionNouns, last(e.words)) && slices.ContainsFunc(e.fields(), func(f field) bool {
		noun := lastWord(f.name)
		for _, counter := range counterWords {
			if f.name == last(e.words)+"_"+counter {
				noun = last(e.words)
			}
		}
		return f.topLevel() && !f.settable && slices.Contains(versionNouns, noun)
	})
}

// hashArguments are the names that providers give to an argument whose only use is that its change deploys the content again.
var hashArguments = []string{"source_code_hash", "source_hash", "content_hash"}

// contentTag is the attribute that changes with a stored object's content.
const contentTag = "etag"

// findTrigger pairs such an argument with a reference to a stored object. The provider must
// keep the argument's value while the config leaves it out, since it is sent only on a change.
func (c *catalog) findTrigger(e *entry) {
	i := slices.IndexFunc(hashArguments, func(name string) bool {
		a := e.block.Attributes[name]
		return a != nil && a.Optional && a.Computed && a.AttributeType == cty.String
	})
	if i < 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(e.References)) {
		target := c.byFull[e.References[name].Targets[0].Resource]
		if e.block.Attributes[name] != nil && target != nil && target.block.Attributes[contentTag] != nil {
			e.Trigger = &kind.Trigger{Reference: name, Path: contentTag, Argument: hashArguments[i]}
			return
		}
	}
}
