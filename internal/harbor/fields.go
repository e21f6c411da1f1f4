package harbor

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)

type (
	fields = map[string]*schema.Schema
	// values are attributes or JSON members by name.
	values = map[string]any
	option func(*schema.Schema)
)

// field declares an argument, which is optional unless an option says otherwise.
func field(t schema.ValueType, description string, options ...option) *schema.Schema {
	s := &schema.Schema{Type: t, Description: description, Optional: true}
	for _, o := range options {
		o(s)
	}
	return s
}

func text(description string, options ...option) *schema.Schema {
	return field(schema.TypeString, description, options...)
}

func number(description string, options ...option) *schema.Schema {
	return field(schema.TypeInt, description, options...)
}

func flag(description string, options ...option) *schema.Schema {
	return field(schema.TypeBool, description, options...)
}

func texts(description string, options ...option) *schema.Schema {
	return field(schema.TypeList, description, append(options, ofText)...)
}

func required(s *schema.Schema)  { s.Required, s.Optional = true, false }
func output(s *schema.Schema)    { s.Computed, s.Optional = true, false }
func computed(s *schema.Schema)  { s.Computed = true }
func immutable(s *schema.Schema) { s.ForceNew = true }
func sensitive(s *schema.Schema) { s.Sensitive = true }
func writeOnly(s *schema.Schema) { s.WriteOnly = true }
func ofText(s *schema.Schema)    { s.Elem = &schema.Schema{Type: schema.TypeString} }

func of(f fields) option {
	return func(s *schema.Schema) { s.Elem = &schema.Resource{Schema: f} }
}

func atMost(items int) option {
	return func(s *schema.Schema) { s.MaxItems = items }
}

func byDefault(value any) option {
	return func(s *schema.Schema) { s.Default = value }
}

func conflictsWith(names ...string) option {
	return func(s *schema.Schema) { s.ConflictsWith = names }
}

func oneOf(allowed ...string) option {
	return func(s *schema.Schema) { s.ValidateFunc = validation.StringInSlice(allowed, false) }
}

func between(low, high int) option {
	return func(s *schema.Schema) { s.ValidateFunc = validation.IntBetween(low, high) }
}

// spelled makes values with the same canonical form equal, and keeps the user's in the state.
func spelled(canonical func(string) string) option {
	return func(s *schema.Schema) {
		s.DiffSuppressOnRefresh = true
		s.DiffSuppressFunc = func(_, before, after string, d *schema.ResourceData) bool {
			return d.Id() != "" && canonical(before) == canonical(after)
		}
	}
}

// aliases is the canonical form for a value with other names.
func aliases(names map[string]string) func(string) string {
	return func(value string) string {
		if name, ok := names[value]; ok {
			return name
		}
		return value
	}
}

// kept leaves to Harbor a top-level argument that the config leaves out: its
// default counts only for a create. Marking it as computed would do the same,
// but the SDK would then ignore an empty string too.
func kept(s *schema.Schema) {
	s.DiffSuppressFunc = func(key, _, _ string, d *schema.ResourceData) bool {
		name, _, _ := strings.Cut(key, ".")
		return d.Id() != "" && leftOut(d, name)
	}
}

// leftOut reports whether there is a config, and it lacks a top-level argument or block.
func leftOut(d *schema.ResourceData, name string) bool {
	config := d.GetRawConfig()
	if config.IsNull() {
		return false
	}
	value := config.GetAttr(name)
	return value.IsNull() || (value.IsKnown() && value.Type().IsListType() && value.LengthInt() == 0)
}

// allKept is for settings, of which a config names a few.
func allKept(f fields) fields {
	for _, s := range f {
		kept(s)
	}
	return f
}

// validText makes a check of a string into an option. Its error follows the argument's name.
func validText(check func(string) error) option {
	return func(s *schema.Schema) {
		s.ValidateFunc = func(value any, name string) ([]string, []error) {
			if err := check(as[string](value)); err != nil {
				return nil, []error{fmt.Errorf("%s %w", name, err)}
			}
			return nil, nil
		}
	}
}

// keptIfUnset leaves to Harbor an argument that the official schema does not mark as computed.
func keptIfUnset(s *schema.Schema) {
	s.DiffSuppressFunc = func(_, _, after string, d *schema.ResourceData) bool {
		return d.Id() != "" && (after == "" || after == "0")
	}
}

// keptIfUnread accepts any value for an argument that an import was not allowed to read.
func keptIfUnread(s *schema.Schema) {
	s.DiffSuppressFunc = func(_, before, _ string, d *schema.ResourceData) bool { return d.Id() != "" && before == "" }
}

// An enum maps the schema's names to Harbor's numbers.
type enum map[string]int

func (e enum) option() option { return oneOf(slices.Sorted(maps.Keys(e))...) }

func (e enum) name(n int) string {
	for name, value := range e {
		if value == n {
			return name
		}
	}
	return ""
}

// A block reads the attributes of a resource, or of a block in it.
type block struct{ attribute func(string) any }

// as returns the zero value for a null, as the SDK does elsewhere.
func as[T any](v any) T {
	t, _ := v.(T)
	return t
}

func (b block) text(name string) string { return as[string](b.attribute(name)) }
func (b block) number(name string) int  { return as[int](b.attribute(name)) }
func (b block) flag(name string) bool   { return as[bool](b.attribute(name)) }

func (b block) items(name string) []any {
	value := b.attribute(name)
	if set, ok := value.(*schema.Set); ok {
		return set.List()
	}
	return as[[]any](value)
}

func (b block) texts(name string) []string { return each(b.items(name), as[string]) }

func (b block) blocks(name string) []block {
	return each(b.items(name), func(item any) block {
		return block{func(name string) any { return as[values](item)[name] }}
	})
}

// each maps a slice. The result is never nil, so that JSON has [] for it.
func each[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

// sameSet reports whether two slices hold the same strings, in any order and number.
func sameSet(a, b []string) bool {
	normal := func(s []string) []string { return slices.Compact(slices.Sorted(slices.Values(s))) }
	return slices.Equal(normal(a), normal(b))
}
