package infer

import (
	"slices"
	"strings"
)

// statelessNouns end the names of resources that only configure or connect others.
var statelessNouns = strings.Fields("rule rules route attachment policy assignment association permission permissions membership propagation")

// findStateless decides whether a resource can be replaced with nothing lost. Any doubt says no.
func (c *catalog) findStateless(e *entry) {
	for i := range e.words {
		end := strings.Join(e.words[i:], "_")
		if stated, ok := c.rules.Stateless["^"+end]; ok && i == 0 {
			e.Stateless = stated
			return
		}
		if stated, ok := c.rules.Stateless[end]; ok {
			e.Stateless = stated
			return
		}
	}
	if !slices.Contains(statelessNouns, last(e.words)) || len(e.Sensitive) > 0 || c.calledFor(e) {
		return
	}
	e.Stateless = !slices.ContainsFunc(e.fields(), func(f field) bool {
		// The cloud gives tags and an ARN to what stands on its own.
		return f.secret || f.path == "tags" || f.path == "arn" && !f.settable
	})
}

// calledFor reports whether another resource has an argument that takes e's identity, such as lid_policy_id.
func (c *catalog) calledFor(e *entry) bool {
	if c.callers == nil {
		c.callers = map[string][]*entry{}
		for _, caller := range c.entries {
			for _, a := range caller.arguments {
				if parts := strings.Split(a.name, "_"); len(parts) > 2 && slices.Contains(identityWords, last(parts)) {
					noun := strings.Join(parts[len(parts)-3:len(parts)-1], "_")
					c.callers[noun] = append(c.callers[noun], caller)
				}
			}
		}
	}
	noun := strings.Join(e.words[max(0, len(e.words)-2):], "_")
	return slices.ContainsFunc(c.callers[noun], func(caller *entry) bool { return caller != e && caller.words[0] == e.words[0] })
}

var identityWords = []string{"id", "ids", "arn", "arns", "name", "names"}
