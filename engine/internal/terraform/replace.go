package terraform

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// independent reports whether a planned resource can be there beside the one that it replaces, given that it has another ID.
func (c *Client) independent(f lifecycle.Facts, planned cty.Value) bool {
	fields := c.kind.Schema.Fields
	// The connection Secret could not say which of the two a secret that the cloud made belongs to.
	makesSecret := slices.ContainsFunc(fields, func(field kind.Field) bool { return field.Is(kind.Sensitive) && field.Is(kind.Computed) })
	old, err := c.current(f.Record.State)
	if err != nil || f.Update == nil || c.kind.Implicit || makesSecret {
		return false
	}
	if c.kind.Versioned {
		return true
	}
	// A rule with lists stands for one rule for each of their items. Another port makes them all new, and another list only those that it gains.
	otherItems, keepsItem := false, false
	for i := range fields {
		field := &fields[i]
		forces := slices.ContainsFunc(f.Update.Forcing, func(name string) bool { return apiTop(name) == field.API })
		switch {
		case isList(field):
			was := items(old.Value.GetAttr(field.Name))
			otherItems = otherItems || forces
			keepsItem = keepsItem || slices.ContainsFunc(items(planned.GetAttr(field.Name)), func(item cty.Value) bool { return slices.ContainsFunc(was, item.RawEquals) })
		case forces && field.Type.Shape != kind.ShapeBool:
			return true
		}
	}
	return otherItems && !keepsItem
}

// partOfOld reports whether what a lookup has found is the resource that is being replaced, or some of its
// items. A provider finds a rule under the ID of any rule whose items it has too.
func (c *Client) partOfOld(f lifecycle.Facts, found cty.Value) bool {
	old, err := c.current(f.Record.State)
	if err != nil || !f.Record.Exists() || !c.kind.Stateless {
		return false
	}
	return !slices.ContainsFunc(c.kind.Schema.Fields, func(field kind.Field) bool {
		was, now := old.Value.GetAttr(field.Name), found.GetAttr(field.Name)
		switch {
		case !field.Settable() || field.Name == "id" || value.Empty(now):
			return false
		case isList(&field):
			return slices.ContainsFunc(items(now), func(item cty.Value) bool { return !slices.ContainsFunc(items(was), item.RawEquals) })
		default:
			return !now.RawEquals(was)
		}
	})
}

func apiTop(path string) string {
	name, _, _ := strings.Cut(top(path), "[")
	return name
}

// isList reports whether an argument is a list or set of strings or numbers.
func isList(f *kind.Field) bool {
	return f.Settable() && (f.Type.Shape == kind.ShapeList || f.Type.Shape == kind.ShapeSet) && value.Type(f.Type.Elem).IsPrimitiveType()
}

func items(list cty.Value) []cty.Value {
	if !list.IsKnown() || list.IsNull() {
		return nil
	}
	return list.AsValueSlice()
}

// withTrigger has the provider fetch the content again that a reference leads to, if that has changed since it was sent.
// Content that is seen for the first time counts as sent, so neither an adoption nor an upgrade deploys anything.
func (c *Client) withTrigger(config cty.Value, notes *lifecycle.State) cty.Value {
	t := c.kind.Trigger
	if t == nil || c.spec.Content == "" || notes.Content == "" || !value.Get(config, t.Argument).IsNull() {
		notes.Content = c.spec.Content
	}
	if notes.Content == c.spec.Content {
		return config
	}
	return value.Set(config, t.Argument, cty.StringVal(c.spec.Content))
}
