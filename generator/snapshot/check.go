package snapshot

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// maxNesting bounds the depth of the JSON. A level of blocks takes three.
const maxNesting = 200

// checkNesting runs before decoding, because decoding a type takes time
// quadratic in its depth.
func checkNesting(text []byte) error {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '}' || c == ']':
			depth--
		case c == '{' || c == '[':
			if depth++; depth > maxNesting {
				return fmt.Errorf("the schema's JSON nests deeper than the limit of %d levels", maxNesting)
			}
		}
	}
	return nil
}

// check finds the holes that JSON can leave in a schema, so that later stages need not.
func check(schema *tfjson.ProviderSchema) error {
	if schema == nil || len(schema.ResourceSchemas) == 0 {
		return errors.New("the provider's schema has no resources")
	}
	settings := map[string]*tfjson.Schema{}
	if schema.ConfigSchema != nil && schema.ConfigSchema.Block != nil {
		settings["provider"] = schema.ConfigSchema
	}
	for _, schemas := range []map[string]*tfjson.Schema{settings, schema.ResourceSchemas, schema.DataSourceSchemas, schema.ListResourceSchemas} {
		err := each(schemas, func(s *tfjson.Schema) error { return checkBlock(s.Block) })
		if err != nil {
			return fmt.Errorf("the schema is incomplete: %w", err)
		}
	}
	err := each(schema.ResourceIdentitySchemas, func(s *tfjson.IdentitySchema) error {
		return each(s.Attributes, func(a *tfjson.IdentityAttribute) error { return checkType(a.IdentityType) })
	})
	if err != nil {
		return fmt.Errorf("an identity schema is incomplete: %w", err)
	}
	return nil
}

func checkBlock(block *tfjson.SchemaBlock) error {
	if block == nil {
		return errors.New("it has no block")
	}
	if err := each(block.Attributes, checkAttribute); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(block.NestedBlocks)) {
		if block.Attributes[name] != nil {
			return fmt.Errorf("%s: it is both an attribute and a block", name)
		}
	}
	return each(block.NestedBlocks, func(b *tfjson.SchemaBlockType) error {
		if err := checkMode(b.NestingMode); err != nil {
			return err
		}
		return checkBlock(b.Block)
	})
}

func checkAttribute(a *tfjson.SchemaAttribute) error {
	if a.AttributeNestedType == nil {
		return checkType(a.AttributeType)
	}
	if err := checkMode(a.AttributeNestedType.NestingMode); err != nil {
		return err
	}
	return each(a.AttributeNestedType.Attributes, checkAttribute)
}

func checkType(t cty.Type) error {
	if t == cty.NilType {
		return errors.New("it has no type")
	}
	return nil
}

func checkMode(mode tfjson.SchemaNestingMode) error {
	switch mode {
	case tfjson.SchemaNestingModeSingle, tfjson.SchemaNestingModeGroup,
		tfjson.SchemaNestingModeList, tfjson.SchemaNestingModeSet, tfjson.SchemaNestingModeMap:
		return nil
	default:
		return fmt.Errorf("the nesting mode %q is unknown", mode)
	}
}

// each names the first entry, by name, that fails.
func each[T any](entries map[string]*T, check func(*T) error) (first error) {
	var firstName string
	for name, entry := range entries {
		if first != nil && name > firstName {
			continue
		}
		if entry == nil {
			firstName, first = name, fmt.Errorf("%s: it is null", name)
		} else if err := check(entry); err != nil {
			firstName, first = name, fmt.Errorf("%s: %w", name, err)
		}
	}
	return first
}
