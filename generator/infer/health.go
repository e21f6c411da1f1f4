package infer

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/config"
)

// findHealth picks the attribute in which the cloud says how the resource itself
// is doing. One that the spec can set is a switch, such as a rule's state.
func (c *catalog) findHealth(e *entry) {
	if stated, ok := c.rules.Health[e.short]; ok {
		if stated.Attribute != "" {
			e.Health = &stated
		}
		return
	}
	names := []string{"provisioning_state", "state", "status"}
	for i := range e.words {
		// A big_widget's own is big_widget_state or widget_state, and not lid_state.
		own := strings.Join(e.words[i:], "_")
		names = append(names, own+"_state", own+"_status")
	}
	for _, name := range append(names, "lifecycle_state", "creation_status") {
		if a := e.block.Attributes[name]; a != nil && a.AttributeType == cty.String && !settable(a) && !secret(a) {
			e.Health = &config.Health{Attribute: name}
			return
		}
	}
}
