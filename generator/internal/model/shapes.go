package model

import (
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/released"
)

func shapes(t *Type) released.Type {
	var all released.Type
	for ; t != nil; t = t.Elem {
		if t.IsList() {
			all = append(all, kind.ShapeList)
		} else {
			all = append(all, t.Shape)
		}
	}
	return all
}

// typeOf is the reverse of shapes. inner is the object, if there is one and it is known.
func typeOf(shapes released.Type, inner *Type) *Type {
	switch {
	case len(shapes) > 1:
		return &Type{Shape: shapes[0], Elem: typeOf(shapes[1:], inner)}
	case shapes[0] == kind.ShapeObject && inner != nil:
		return inner
	default:
		return &Type{Shape: shapes[0]}
	}
}

// around returns a copy of t that holds the object inner in place of its own.
func (t *Type) around(inner *Type) *Type {
	switch {
	case t.Elem != nil:
		return &Type{Shape: t.Shape, Elem: t.Elem.around(inner)}
	case t.Shape == kind.ShapeObject:
		return inner
	default:
		return t
	}
}

// adapts reports whether a released field can stand for a present one.
func adapts(r *released.Field, p *Field) bool {
	now := shapes(p.Shown())
	if r.Sensitive && secretForm(r.Type) == secretForm(now) {
		return true
	}
	ok, _ := r.Type.AdaptsTo(now)
	// The engine sees only references to Secrets, which it can put in a list or take out of one.
	return ok && (!r.Sensitive || r.Type.Leaf() == kind.ShapeString && now.Leaf() == kind.ShapeString && len(r.Type)+len(now) == 3)
}

func secretForm(t released.Type) SecretForm { return (&Field{Type: typeOf(t, nil)}).SecretForm() }

// shapeSuffix ends the name of a field that offers a new shape beside the released one.
func shapeSuffix(t *Type) string {
	return map[kind.Shape]string{
		kind.ShapeString: "String", kind.ShapeNumber: "Number", kind.ShapeBool: "Bool", kind.ShapeDynamic: "Value",
		kind.ShapeList: "List", kind.ShapeSet: "List", kind.ShapeTuple: "List", kind.ShapeMap: "Map", kind.ShapeObject: "Object",
	}[t.Shape]
}
