package value

import (
	"math/big"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terrakind/terrakind/engine/kind"
)

// MaxShown is the longest text that the status repeats. An object must fit etcd with its spec and its status.
const MaxShown = 128 << 10

// ToStatus converts a value to the form of status.atProvider. It leaves out the
// fields that may hold a secret, and those that are empty, unknown or too long.
func ToStatus(t *kind.Type, v cty.Value) any {
	switch {
	case !present(v):
		return nil
	case t.Shape == kind.ShapeObject:
		status := map[string]any{}
		for i := range t.Fields {
			f := &t.Fields[i]
			if inner := v.GetAttr(f.Name); !f.Is(kind.Sensitive|kind.Concealed|kind.Omitted) && present(inner) && !Empty(inner) && !Long(inner) {
				status[f.API] = fieldToStatus(f, inner)
			}
		}
		return status
	case t.Shape == kind.ShapeDynamic:
		return Plain(v)
	default:
		return plain(v, func(i int, inner cty.Value) any { return ToStatus(itemType(t, i), inner) })
	}
}

// Long reports whether v is a text of over MaxShown bytes.
func Long(v cty.Value) bool {
	return present(v) && v.Type() == cty.String && len(v.AsString()) > MaxShown
}

func fieldToStatus(f *kind.Field, v cty.Value) any {
	status := ToStatus(f.Type, v)
	if items, ok := status.([]any); ok && f.Is(kind.Single) && len(items) > 0 {
		return items[0]
	}
	return status
}

// Plain converts a value to Go's JSON types, under Terraform's names. Nulls and unknowns are left out of objects.
func Plain(v cty.Value) any {
	return plain(v, func(_ int, inner cty.Value) any { return Plain(inner) })
}

func plain(v cty.Value, each func(int, cty.Value) any) any {
	if !present(v) {
		return nil
	}
	switch ty := v.Type(); {
	case ty == cty.String:
		return v.AsString()
	case ty == cty.Bool:
		return v.True()
	case ty == cty.Number:
		return plainNumber(v.AsBigFloat())
	case ty.IsMapType() || ty.IsObjectType():
		entries := make(map[string]any, v.LengthInt())
		for key, inner := range v.Elements() {
			if present(inner) {
				entries[key.AsString()] = each(0, inner)
			}
		}
		return entries
	default:
		items := make([]any, 0, v.LengthInt())
		for _, inner := range v.Elements() {
			items = append(items, each(len(items), inner))
		}
		return items
	}
}

// plainNumber holds a number as the API server will, so that a status reads back as it was written.
func plainNumber(n *big.Float) any {
	if integer, accuracy := n.Int64(); accuracy == big.Exact && n.IsInt() {
		return integer
	}
	float, _ := n.Float64()
	return float
}

// Text returns a string, number or bool as a Secret would hold it, and "" for anything else.
func Text(v cty.Value) string {
	if !present(v) || !v.Type().IsPrimitiveType() {
		return ""
	}
	text, _ := convert.Convert(v, cty.String)
	return text.AsString()
}
