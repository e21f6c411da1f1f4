package gocode

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/internal/model"
)

// literals writes model types as expressions of type *kind.Type. An object
// that occurs more than once is declared once, as a variable.
type literals struct {
	uses         map[int]int
	variables    map[int]string
	declarations []jen.Code
}

func newLiterals(root *model.Type) *literals {
	l := &literals{uses: map[int]int{}, variables: map[int]string{}}
	l.count(root)
	return l
}

func (l *literals) count(t *model.Type) {
	obj := t.Object()
	if obj == nil {
		return
	}
	if l.uses[obj.Class]++; l.uses[obj.Class] == 1 {
		for _, f := range obj.Fields {
			l.count(f.Type)
		}
	}
}

func (l *literals) of(t *model.Type) jen.Code {
	switch t.Shape {
	case kind.ShapeString:
		return jen.Qual(kindPkg, "StringType")
	case kind.ShapeNumber:
		return jen.Qual(kindPkg, "NumberType")
	case kind.ShapeBool:
		return jen.Qual(kindPkg, "BoolType")
	case kind.ShapeList:
		return jen.Qual(kindPkg, "ListOf").Call(l.of(t.Elem))
	case kind.ShapeSet:
		return jen.Qual(kindPkg, "SetOf").Call(l.of(t.Elem))
	case kind.ShapeMap:
		return jen.Qual(kindPkg, "MapOf").Call(l.of(t.Elem))
	case kind.ShapeTuple:
		return composite("ShapeTuple", "Items", jen.Index().Op("*").Qual(kindPkg, "Type").ValuesFunc(func(g *jen.Group) {
			for _, item := range t.Items {
				g.Add(l.of(item))
			}
		}))
	case kind.ShapeObject:
		return l.object(t)
	default:
		return jen.Qual(kindPkg, "DynamicType")
	}
}

func (l *literals) object(t *model.Type) jen.Code {
	if name, ok := l.variables[t.Class]; ok {
		return jen.Id(name)
	}
	value := composite("ShapeObject", "Fields", jen.Index().Qual(kindPkg, "Field").CustomFunc(lines, func(g *jen.Group) {
		for _, f := range t.Fields {
			g.Add(l.field(f))
		}
	}))
	if l.uses[t.Class] < 2 {
		return value
	}
	name := fmt.Sprint("shared", len(l.variables)+1)
	l.variables[t.Class] = name
	l.declarations = append(l.declarations, jen.Id(name).Op(":=").Add(value))
	return jen.Id(name)
}

func composite(shape, key string, parts jen.Code) jen.Code {
	return jen.Op("&").Qual(kindPkg, "Type").Values(keyed("Shape", jen.Qual(kindPkg, shape)), keyed(key, parts))
}

var flagNames = []struct {
	flag kind.Flags
	name string
}{
	{kind.Required, "Required"},
	{kind.Optional, "Optional"},
	{kind.Computed, "Computed"},
	{kind.Sensitive, "Sensitive"},
	{kind.WriteOnly, "WriteOnly"},
	{kind.Block, "Block"},
	{kind.Group, "Group"},
	{kind.Single, "Single"},
	{kind.Omitted, "Omitted"},
	{kind.FreeForm, "FreeForm"},
	{kind.Concealed, "Concealed"},
	{kind.OnDelete, "OnDelete"},
}

func (l *literals) field(f *model.Field) jen.Code {
	return jen.ValuesFunc(func(g *jen.Group) {
		g.Add(keyed("Name", jen.Lit(f.Name)))
		g.Add(keyed("API", jen.Lit(f.API)))
		if f.Flags != 0 {
			g.Add(keyed("Flags", jen.CustomFunc(jen.Options{Separator: "|"}, func(g *jen.Group) {
				for _, n := range flagNames {
					if f.Is(n.flag) {
						g.Qual(kindPkg, n.name)
					}
				}
			})))
		}
		unlessZero(g, "Safe", f.Safe)
		g.Add(keyed("Type", l.of(f.Type)))
		if f.Reference != nil {
			g.Add(keyed("Reference", reference(f.Reference)))
		}
	})
}

func reference(r *model.Reference) jen.Code {
	return jen.Op("&").Qual(kindPkg, "Reference").Values(
		keyed("Ref", jen.Lit(r.Ref)),
		keyed("Selector", jen.Lit(r.Selector)),
		keyed("Targets", jen.Index().Qual(kindPkg, "Target").CustomFunc(lines, func(g *jen.Group) {
			for _, t := range r.Targets {
				g.Values(keyed("Resource", jen.Lit(t.Kind.Resource)), keyed("Path", jen.Lit(t.Path)))
			}
		})),
	)
}
