package gocode

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/internal/model"
)

func kindTypes(f *jen.File, p *model.Provider, k *model.Kind) {
	f.Add(doc(k.Summary()))
	rootType(f, k.Name, []string{
		fmt.Sprintf("resource:path=%s,scope=Namespaced,categories={crossplane,managed,%s}", k.Plural, p.Name),
		"subresource:status",
	},
		jen.Id("Spec").Id(k.GoSpec).Tag(tag("spec")),
		jen.Id("Status").Id(k.GoStatus).Tag(tag("status,omitempty")),
	)

	f.Add(doc(k.SpecDoc()))
	f.Type().Id(k.GoSpec).StructFunc(func(g *jen.Group) {
		g.Qual(xpv2Pkg, "ManagedResourceSpec").Tag(tag(",inline"))
		g.Qual(kindPkg, "Expressions").Tag(tag(",inline"))
		if !k.IsLookup() {
			g.Line().Add(doc(model.DeletionPolicyDoc))
			g.Comment("+kubebuilder:validation:Enum=Delete;Orphan")
			g.Comment("+optional")
			g.Id("DeletionPolicy").String().Tag(tag("deletionPolicy,omitempty"))
		}
		g.Line().Comment(model.ForProviderDoc)
		g.Id("ForProvider").Id(k.APIType().GoParameters).Tag(tag("forProvider"))
		if !k.IsLookup() {
			g.Comment(model.InitProviderDoc)
			g.Comment("+optional")
			g.Id("InitProvider").Id(k.APIType().GoParameters).Tag(tag("initProvider,omitzero"))
		}
		if s := k.ExtraSecret; s != nil {
			name := strings.ToUpper(s.Field[:1]) + s.Field[1:]
			g.Add(doc(k.ExtraSecretDoc()))
			g.Id(name).Op("*").Qual(xpv2Pkg, "LocalSecretReference").Tag(tag(s.Field + ",omitempty"))
		}
	})
	f.Add(doc(k.StatusDoc()))
	f.Type().Id(k.GoStatus).Struct(
		jen.Qual(kindPkg, "Status").Tag(tag(",inline")),
		jen.Line().Comment(model.AtProviderDoc),
		jen.Comment("+optional"),
		jen.Id("AtProvider").Id(k.APIType().GoObservation).Tag(tag("atProvider,omitzero")),
	)

	s := structs{file: f, kind: k, done: map[string]bool{}}
	s.parameters(k.APIType(), k.Resource)
	s.observation(k.APIType(), k.Resource)
}

// rootType declares a kind, whose doc comment the caller has written, and its list.
func rootType(f *jen.File, name string, markers []string, fields ...jen.Code) {
	f.Comment("+kubebuilder:object:root=true")
	for _, marker := range markers {
		f.Comment("+kubebuilder:" + marker)
	}
	f.Type().Id(name).Struct(append([]jen.Code{
		jen.Qual(metaPkg, "TypeMeta").Tag(tag(",inline")),
		jen.Qual(metaPkg, "ObjectMeta").Tag(tag("metadata,omitempty")).Line(),
	}, fields...)...)

	f.Add(comment("%sList is a list of %[1]s.", name))
	f.Comment("+kubebuilder:object:root=true")
	f.Type().Id(name+"List").Struct(
		jen.Qual(metaPkg, "TypeMeta").Tag(tag(",inline")),
		jen.Qual(metaPkg, "ListMeta").Tag(tag("metadata,omitempty")).Line(),
		jen.Id("Items").Index().Id(name).Tag(tag("items")),
	)
}

// structs declares the objects of one kind, each name once.
type structs struct {
	file *jen.File
	kind *model.Kind
	done map[string]bool
}

func (s structs) first(name string) bool {
	defer func() { s.done[name] = true }()
	return !s.done[name]
}

func (s structs) parameters(obj *model.Type, path string) {
	if !s.first(obj.GoParameters) {
		return
	}
	s.file.Add(comment("%s has the arguments of %s.", obj.GoParameters, path))
	s.file.Type().Id(obj.GoParameters).StructFunc(func(g *jen.Group) {
		for _, f := range obj.Fields {
			if f.InSpec() {
				argument(g, f)
			}
		}
		if obj == s.kind.APIType() && s.kind.GeneratedPassword != "" {
			g.Add(doc(s.kind.GeneratedPasswordDoc()))
			g.Id("AutoGeneratePassword").Op("*").Bool().Tag(tag("autoGeneratePassword,omitempty"))
		}
	})
	for _, f := range obj.Fields {
		if nested := f.Nested(); nested != nil && f.InSpec() {
			s.parameters(nested, path+"."+f.Name)
		}
	}
}

func argument(g *jen.Group, f *model.Field) {
	if f.Description != "" {
		g.Add(comment("%s: %s", f.Go, f.Description))
	}
	switch t := f.Shown(); {
	case f.Is(kind.Sensitive):
		secretRef(g.Id(f.Go), f)
	case isCollection(f):
		// An empty collection is not an unset one, so omitempty will not do.
		g.Comment("+optional")
		g.Id(f.Go).Add(goType(t, parametersOf)).Tag(tag(f.API + ",omitzero"))
	default:
		g.Id(f.Go).Op("*").Add(fieldType(f, parametersOf)).Tag(tag(f.API + ",omitempty"))
	}

	if r := f.Reference; r != nil {
		ref, selector := jen.Qual(xpv2Pkg, "NamespacedReference"), jen.Qual(xpv2Pkg, "NamespacedSelector")
		if r.IsChoice() {
			ref, selector = jen.Qual(kindPkg, "ChoiceReference"), jen.Qual(kindPkg, "ChoiceSelector")
		}
		holder := jen.Op("*")
		if f.Type.IsList() {
			holder = jen.Index()
		}
		g.Id(r.GoRef).Add(holder, ref).Tag(tag(r.Ref + ",omitempty"))
		g.Id(r.GoSelector).Op("*").Add(selector).Tag(tag(r.Selector + ",omitempty"))
	}
}

func secretRef(field *jen.Statement, f *model.Field) {
	switch f.SecretForm() {
	case model.SecretKeys:
		field.Index().Qual(kindPkg, "SecretKeyRef")
	case model.WholeSecret:
		field.Op("*").Qual(xpv2Pkg, "LocalSecretReference")
	case model.SecretKey:
		field.Op("*").Qual(kindPkg, "SecretKeyRef")
	}
	field.Tag(tag(f.SpecName() + ",omitempty"))
}

func (s structs) observation(obj *model.Type, path string) {
	if !s.first(obj.GoObservation) {
		return
	}
	s.file.Add(comment("%s has the attributes of %s.", obj.GoObservation, path))
	s.file.Type().Id(obj.GoObservation).StructFunc(func(g *jen.Group) {
		for _, f := range obj.Fields {
			if !f.InStatus() {
				continue
			}
			field := g.Id(f.Go)
			if !isCollection(f) {
				field.Op("*")
			}
			field.Add(fieldType(f, observationOf)).Tag(tag(f.API + ",omitempty"))
		}
	})
	for _, f := range obj.Fields {
		if nested := f.Nested(); nested != nil {
			s.observation(nested, path+"."+f.Name)
		}
	}
}

func parametersOf(t *model.Type) string  { return t.GoParameters }
func observationOf(t *model.Type) string { return t.GoObservation }

func isCollection(f *model.Field) bool {
	t := f.Shown()
	return !f.Is(kind.FreeForm) && (t.Elem != nil || t.Shape == kind.ShapeTuple)
}

func fieldType(f *model.Field, nameOf func(*model.Type) string) jen.Code {
	if f.Is(kind.FreeForm) {
		return jen.Qual(extPkg, "JSON")
	}
	return goType(f.Shown(), nameOf)
}

func goType(t *model.Type, nameOf func(*model.Type) string) jen.Code {
	switch t.Shape {
	case kind.ShapeString:
		return jen.String()
	case kind.ShapeNumber:
		return jen.Qual(kindPkg, "Number")
	case kind.ShapeBool:
		return jen.Bool()
	case kind.ShapeList, kind.ShapeSet:
		return jen.Index().Add(goType(t.Elem, nameOf))
	case kind.ShapeMap:
		return jen.Map(jen.String()).Add(goType(t.Elem, nameOf))
	case kind.ShapeObject:
		return jen.Id(nameOf(t))
	case kind.ShapeTuple:
		return jen.Index().Qual(extPkg, "JSON")
	default:
		return jen.Qual(extPkg, "JSON")
	}
}
