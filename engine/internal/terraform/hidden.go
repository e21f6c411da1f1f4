package terraform

import (
	"encoding/base64"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/scrub"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// secrets returns a scrubber for the credentials, the spec and some states.
func (c *Client) secrets(states ...cty.Value) scrub.Scrubber {
	all := slices.Concat(c.spec.Secrets(), c.connection.Settings.Secrets)
	for _, v := range append(states, c.spec.ForProvider, c.spec.InitProvider) {
		all = slices.AppendSeq(all, maps.Values(value.Secrets(c.kind.Schema, v)))
		value.Walk(c.kind.Schema, v, func(_ string, f *kind.Field, inner cty.Value) bool {
			if f.Is(kind.Concealed) {
				for _, text := range value.Texts(inner) {
					all = append(all, concealedParts(text)...)
				}
			}
			return !f.Is(kind.Concealed)
		})
	}
	return scrub.New(all)
}

// minConcealed is the shortest free-form value that is taken for a secret. Shorter ones are mostly names and switches.
const minConcealed = 8

// concealedParts returns what may be secret in a free-form value: the strings of a JSON document, or the text, also as base64 spells it.
func concealedParts(text string) []string {
	parts := []string{text}
	if document, err := value.FromJSON(kind.DynamicType, []byte(text), ""); err == nil && document.CanIterateElements() {
		parts = value.Texts(document)
	} else if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
		parts = append(parts, string(decoded))
	}
	return slices.DeleteFunc(parts, func(part string) bool { return len(part) < minConcealed })
}
