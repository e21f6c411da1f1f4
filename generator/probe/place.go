package probe

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// values are the fields of one block that a question sets.
type values map[string]cty.Value

// with returns a copy that also has more.
func (v values) with(more values) values {
	all := maps.Clone(v)
	maps.Copy(all, more)
	return all
}

func (v values) has(name string) bool {
	_, ok := v[name]
	return ok
}

// marker is a string that no closed set holds, and that tells in a message which field is meant.
func marker(n int) string { return fmt.Sprintf("probe%dx", n) }

// A place is a resource's root, or a block or nested attribute within it.
type place struct {
	parent *place
	// path is dotted, and ends in a dot unless it is empty.
	name, path string
	mode       tfjson.SchemaNestingMode
	// unbounded is set for a list or set whose schema does not limit its items.
	unbounded  bool
	block      *tfjson.SchemaBlock
	objectType cty.Type
	// nested has the places directly within, and unset the value of every field when it is not given.
	nested map[string]*place
	unset  values
	// fields counts those of this place and of all within it.
	fields int
}

func newRoot(block *tfjson.SchemaBlock) *place {
	return newPlace(nil, "", tfjson.SchemaNestingModeSingle, 0, block)
}

func newPlace(parent *place, name string, mode tfjson.SchemaNestingMode, maxItems uint64, block *tfjson.SchemaBlock) *place {
	p := &place{parent: parent, name: name, mode: mode, block: block, nested: map[string]*place{}, unset: values{}}
	p.unbounded = maxItems == 0 && (mode == tfjson.SchemaNestingModeList || mode == tfjson.SchemaNestingModeSet)
	if parent != nil {
		p.path = parent.path + name + "."
	}
	for name, a := range block.Attributes {
		ty := a.AttributeType
		if nested := a.AttributeNestedType; nested != nil {
			child := newPlace(p, name, nested.NestingMode, nested.MaxItems, &tfjson.SchemaBlock{Attributes: nested.Attributes})
			ty = child.none().Type()
			if a.Required || a.Optional {
				p.nested[name] = child
			}
		}
		p.unset[name] = cty.NullVal(ty)
	}
	for name, b := range block.NestedBlocks {
		p.nested[name] = newPlace(p, name, b.NestingMode, b.MaxItems, b.Block)
		p.unset[name] = p.nested[name].none()
	}
	p.fields = len(p.unset)
	for _, child := range p.nested {
		p.fields += child.fields
	}
	p.objectType = p.object(nil).Type()
	return p
}

func (p *place) children() []*place {
	var children []*place
	for _, name := range slices.Sorted(maps.Keys(p.nested)) {
		if name != "timeouts" {
			children = append(children, p.nested[name])
		}
	}
	return children
}

func (p *place) object(given values) cty.Value { return cty.ObjectVal(p.unset.with(given)) }

// none is the value of a block that is not written.
func (p *place) none() cty.Value {
	switch p.mode {
	case tfjson.SchemaNestingModeList:
		return cty.ListValEmpty(p.objectType)
	case tfjson.SchemaNestingModeSet:
		return cty.SetValEmpty(p.objectType)
	case tfjson.SchemaNestingModeMap:
		return cty.MapValEmpty(p.objectType)
	case tfjson.SchemaNestingModeGroup:
		return p.object(nil)
	default:
		return cty.NullVal(p.objectType)
	}
}

// holding is the value of a block that is written. Only lists and sets take more than one item.
func (p *place) holding(items ...cty.Value) cty.Value {
	switch p.mode {
	case tfjson.SchemaNestingModeList:
		return cty.ListVal(items)
	case tfjson.SchemaNestingModeSet:
		return cty.SetVal(items)
	case tfjson.SchemaNestingModeMap:
		return cty.MapVal(values{"key": items[0]})
	default:
		return items[0]
	}
}

// config is a whole resource in which only this place, and the way to it, is set.
func (p *place) config(given values) cty.Value {
	if p.parent == nil {
		return p.object(given)
	}
	return p.parent.config(values{p.name: p.holding(p.object(given))})
}

// settable lists the fields that a configuration can set, sorted.
func (p *place) settable() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.unset)), func(name string) bool {
		a := p.block.Attributes[name]
		return a != nil && !a.Required && !a.Optional || p.parent == nil && (name == "timeouts" || name == "id" && a != nil && a.Computed)
	})
}

// requires reports whether every configuration has the field.
func (p *place) requires(name string) bool {
	if a := p.block.Attributes[name]; a != nil {
		return a.Required
	}
	return p.block.NestedBlocks[name].MinItems > 0
}

// placeAt returns the place at a dotted path below p, or nil.
func (p *place) placeAt(path string) *place {
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		if p = p.nested[name]; p == nil {
			break
		}
	}
	return p
}

// filled sets every field: each string to its own marker, and each block to one empty item.
func (p *place) filled() values {
	all := values{}
	for i, name := range p.settable() {
		if child := p.nested[name]; child != nil {
			all[name] = child.holding(child.object(nil))
		} else if value := sample(p.unset[name].Type(), marker(i)); !value.IsNull() {
			all[name] = value
		}
	}
	return all
}

// sample makes a value whose strings are text. It is null for a type that is not worth the trouble.
func sample(ty cty.Type, text string) cty.Value {
	switch {
	case ty == cty.String:
		return cty.StringVal(text)
	case ty == cty.Number:
		return cty.NumberIntVal(1)
	case ty == cty.Bool:
		return cty.True
	case !ty.IsCollectionType() || !ty.ElementType().IsPrimitiveType():
		return cty.NullVal(ty)
	case ty.IsListType():
		return cty.ListVal([]cty.Value{sample(ty.ElementType(), text)})
	case ty.IsSetType():
		return cty.SetVal([]cty.Value{sample(ty.ElementType(), text)})
	}
	return cty.MapVal(values{"key": sample(ty.ElementType(), "value")})
}
