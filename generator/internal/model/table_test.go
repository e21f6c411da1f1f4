package model

import (
	"testing"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/filled"
)

// A field that is added to package kind fails this test until the model has it and Table copies it.
func TestTableLeavesNoFieldOut(t *testing.T) {
	p := filled.New[Provider]()
	// Each filled type has the same class, which would make them one.
	p.Packages[0].Kinds[0].Schema.Class = 0
	p.Packages[0].Kinds[0].Schema.Shape = kind.ShapeObject
	table := p.Table()
	k := table.Kinds[0]
	field := &k.Schema.Fields[0]
	for _, part := range []any{&table, k, k.Schema, field, field.Reference, &field.Reference.Targets[0], k.Health} {
		for _, name := range filled.Unset(part) {
			t.Errorf("Table does not set %s", name)
		}
	}
}
