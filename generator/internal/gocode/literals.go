package gocode

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/terrakind/terrakind/engine/kind"
)

// literals writes the values of package kind as Go expressions. It goes by
// reflection, so that compiled tables have every field that a bundle's have.
// An object type that occurs more than once is declared once, as a variable.
type literals struct {
	uses         map[*kind.Type]int
	variables    map[*kind.Type]string
	declarations []jen.Code
}

func newLiterals(roots ...*kind.Type) *literals {
	l := &literals{uses: map[*kind.Type]int{}, variables: map[*kind.Type]string{}}
	for _, root := range roots {
		if root != nil {
			l.count(root)
		}
	}
	return l
}

func (l *literals) count(t *kind.Type) {
	for t.Elem != nil {
		t = t.Elem
	}
	if l.uses[t]++; l.uses[t] == 1 {
		for _, f := range t.Fields {
			l.count(f.Type)
		}
	}
}

// readingOrder puts the short fields of a literal before the long ones. Fields that it lacks come first.
var readingOrder = []string{
	"Resource", "NameArgument", "NameAlternatives", "IDTemplate", "Implicit", "AliasOf", "Stateless", "Versioned", "Trigger", "NeedsConsent", "Health",
	"GeneratedPassword", "Connection", "SchemaVersion", "Schema", "IdentityVersion", "Identity", "ListQuery",
	"Name", "API", "Flags", "Safe", "Type", "Reference", "Adapter", "Path",
}

// fields returns a struct's fields that are set, as the elements of a literal.
func (l *literals) fields(v reflect.Value) []jen.Code {
	all := reflect.VisibleFields(v.Type())
	slices.SortStableFunc(all, func(a, b reflect.StructField) int {
		return cmp.Compare(slices.Index(readingOrder, a.Name), slices.Index(readingOrder, b.Name))
	})
	var elements []jen.Code
	for _, field := range all {
		if content := v.FieldByIndex(field.Index); !content.IsZero() {
			elements = append(elements, keyed(field.Name, l.value(content)))
		}
	}
	return elements
}

func (l *literals) value(v reflect.Value) jen.Code {
	switch value := v.Interface().(type) {
	case *kind.Type:
		return l.of(value)
	case kind.Flags:
		return flags(value)
	case []string:
		return stringList(value)
	case int64:
		return jen.Lit(int(value))
	}
	switch t := v.Type(); t.Kind() {
	case reflect.Pointer:
		return jen.Op("&").Qual(kindPkg, t.Elem().Name()).Values(l.fields(v.Elem())...)
	case reflect.Slice:
		return jen.Index().Qual(kindPkg, t.Elem().Name()).CustomFunc(lines, func(g *jen.Group) {
			for i := range v.Len() {
				g.Values(l.fields(v.Index(i))...)
			}
		})
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
		return jen.Id(t.String()).CustomFunc(lines, func(g *jen.Group) {
			for _, key := range keys {
				g.Lit(key.String()).Op(":").Add(l.value(v.MapIndex(key)))
			}
		})
	default:
		return jen.Lit(v.Interface())
	}
}

func (l *literals) of(t *kind.Type) jen.Code {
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

func (l *literals) object(t *kind.Type) jen.Code {
	if name, ok := l.variables[t]; ok {
		return jen.Id(name)
	}
	value := composite("ShapeObject", "Fields", l.value(reflect.ValueOf(t.Fields)))
	if l.uses[t] < 2 {
		return value
	}
	name := fmt.Sprint("shared", len(l.variables)+1)
	l.variables[t] = name
	l.declarations = append(l.declarations, jen.Id(name).Op(":=").Add(value))
	return jen.Id(name)
}

func composite(shape, key string, parts jen.Code) jen.Code {
	return jen.Op("&").Qual(kindPkg, "Type").Values(keyed("Shape", jen.Qual(kindPkg, shape)), keyed(key, parts))
}

// flagNames has the name of each bit of kind.Flags, from the lowest.
var flagNames = []string{
	"Required", "Optional", "Computed", "Sensitive", "WriteOnly", "Block", "Group", "Single", "Omitted", "FreeForm", "Concealed", "OnDelete",
}

func flags(set kind.Flags) jen.Code {
	return jen.CustomFunc(jen.Options{Separator: "|"}, func(g *jen.Group) {
		for bit, name := range flagNames {
			if set&(1<<bit) != 0 {
				g.Qual(kindPkg, name)
			}
		}
		if unnamed := set >> len(flagNames) << len(flagNames); unnamed != 0 {
			g.Lit(int(unnamed))
		}
	})
}

func stringList(values []string) jen.Code {
	return jen.Index().String().ValuesFunc(func(g *jen.Group) {
		for _, value := range values {
			g.Lit(value)
		}
	})
}

// lines is a composite literal with an element on each line.
var lines = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}

func keyed(key string, value jen.Code) jen.Code { return jen.Id(key).Op(":").Add(value) }
