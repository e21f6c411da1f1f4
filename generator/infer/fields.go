package infer

import (
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// maxDepth bounds how many blocks deep arguments are looked at. Only the
// unrolled recursion of rule languages goes deeper.
const maxDepth = 8

// An argument is a settable string or number, or a list or set of them.
type argument struct {
	// blocks are the names of those that enclose it.
	blocks []string
	name   string
	// item is the type of the value, or of each one if there are many.
	item      cty.Type
	many      bool
	sensitive bool
	// siblings are the attributes of the same block.
	siblings map[string]*tfjson.SchemaAttribute
	// fields counts the attributes and blocks of that block.
	fields int
}

func (a argument) path() string { return strings.Join(append(slices.Clip(a.blocks), a.name), ".") }

func settable(a *tfjson.SchemaAttribute) bool { return a != nil && (a.Required || a.Optional) }

func secret(a *tfjson.SchemaAttribute) bool { return a.Sensitive || a.WriteOnly }

// sortedKeys allocates once, which counts in a schema of a hundred thousand blocks.
func sortedKeys[V any](table map[string]V) []string {
	names := slices.AppendSeq(make([]string, 0, len(table)), maps.Keys(table))
	slices.Sort(names)
	return names
}

// arguments appends those of a block and of the blocks within it, in a stable order.
func arguments(all []argument, block *tfjson.SchemaBlock, blocks []string) []argument {
	if block == nil || len(blocks) > maxDepth {
		return all
	}
	for _, name := range sortedKeys(block.Attributes) {
		attribute := block.Attributes[name]
		if !settable(attribute) {
			continue
		}
		item, many := attribute.AttributeType, false
		if item != cty.NilType && (item.IsListType() || item.IsSetType()) {
			item, many = item.ElementType(), true
		}
		if item == cty.String || item == cty.Number {
			all = append(all, argument{blocks, name, item, many, secret(attribute), block.Attributes, len(block.Attributes) + len(block.NestedBlocks)})
		} else if !secret(attribute) {
			all = arguments(all, members(attribute, item), append(slices.Clip(blocks), name))
		}
	}
	for _, name := range sortedKeys(block.NestedBlocks) {
		all = arguments(all, block.NestedBlocks[name].Block, append(slices.Clip(blocks), name))
	}
	return all
}

// members shows an attribute that holds objects as a block. It is nil for any other.
func members(attribute *tfjson.SchemaAttribute, item cty.Type) *tfjson.SchemaBlock {
	if nested := attribute.AttributeNestedType; nested != nil {
		return &tfjson.SchemaBlock{Attributes: nested.Attributes}
	}
	if !item.IsObjectType() {
		return nil
	}
	block := &tfjson.SchemaBlock{Attributes: map[string]*tfjson.SchemaAttribute{}}
	for name, t := range item.AttributeTypes() {
		block.Attributes[name] = &tfjson.SchemaAttribute{AttributeType: t, Optional: true}
	}
	return block
}

// A field is any attribute or block, at any depth.
type field struct {
	path, name string
	// typ is cty.NilType for a block or a nested attribute.
	typ cty.Type
	// settable is false inside an attribute that is only computed.
	settable, required, computed, secret bool
}

func (f field) topLevel() bool { return f.path == f.name }

// fields appends those of a block, in a stable order. It does not look into sensitive attributes.
func fields(all []field, block *tfjson.SchemaBlock, prefix string, inSpec bool) []field {
	if block == nil {
		return all
	}
	for _, name := range sortedKeys(block.Attributes) {
		a := block.Attributes[name]
		f := field{prefix + name, name, a.AttributeType, inSpec && settable(a), a.Required, a.Computed, secret(a)}
		all = append(all, f)
		item := a.AttributeType
		for item != cty.NilType && item.IsCollectionType() {
			item = item.ElementType()
		}
		if inner := members(a, item); inner != nil && !f.secret {
			all = fields(all, inner, f.path+".", f.settable)
		}
	}
	for _, name := range sortedKeys(block.NestedBlocks) {
		b := block.NestedBlocks[name]
		all = append(all, field{path: prefix + name, name: name, settable: inSpec, required: b.MinItems > 0})
		all = fields(all, b.Block, prefix+name+".", inSpec)
	}
	return all
}
