package gocode

import (
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/generator/internal/model"
	"github.com/terrakind/terrakind/generator/internal/output"
)

// ControllerDir is the folder of a provider's registration.
func ControllerDir(provider string) string { return path.Join("internal", "controller", provider) }

// Controller emits the registration of the provider's kinds, for the module of that path.
func Controller(files *output.Files, p *model.Provider, module string) {
	c := controller{module: module}
	dir := ControllerDir(p.Name)
	emit(files, path.Join(dir, "zz_provider.go"), "controller", func(f *jen.File) { c.provider(f, p) })
	for _, pkg := range p.Packages {
		if len(pkg.Kinds) == 0 {
			continue
		}
		emit(files, path.Join(dir, "zz_"+strings.TrimPrefix(pkg.Service+"_kinds.go", "_")), "controller", func(f *jen.File) {
			for _, k := range pkg.Kinds {
				c.kind(f, pkg, k)
			}
		})
	}
}

type controller struct{ module string }

// api refers to a name in an API package.
func (c controller) api(f *jen.File, pkg *model.Package, name string) *jen.Statement {
	importPath := path.Join(c.module, pkg.Dir)
	f.ImportAlias(importPath, identifier(pkg.Service)+model.Version)
	return jen.Qual(importPath, name)
}

func identifier(service string) string { return strings.ReplaceAll(service, "-", "_") }

// kindFunc names the function that describes a kind. A kind's name starts
// with a capital and a service has none, so no two are the same.
func kindFunc(k *model.Kind) string {
	if k.Service == "" {
		return "describe" + k.Name
	}
	return identifier(k.Service) + k.Name
}

func (c controller) provider(f *jen.File, p *model.Provider) {
	f.PackageComment("Package controller describes the kinds of provider-" + p.Name + " to the engine.")
	var settingsAPI jen.Code = jen.Null()
	if p.SettingsAPI != nil {
		settingsAPI = keyed("SettingsAPI", new(literals).of(p.SettingsAPI.Table()))
	}
	f.Comment("Provider returns everything that was generated for the provider.")
	f.Func().Id("Provider").Params().Qual(kindPkg, "Provider").Block(
		jen.Id("groups").Op(":=").Qual(runtimePkg, "SchemeBuilder").CustomFunc(lines, func(g *jen.Group) {
			for _, pkg := range p.Packages {
				g.Add(c.api(f, pkg, "AddToScheme"))
			}
		}),
		jen.Return(jen.Qual(kindPkg, "Provider").Custom(lines,
			keyed("GroupVersion", c.api(f, p.Packages[0], "GroupVersion")),
			keyed("AddToScheme", jen.Id("groups").Dot("AddToScheme")),
			keyed("Settings", jen.Id("settings").Call()),
			settingsAPI,
			keyed("DataSources", jen.Id("dataSources").Call()),
			keyed("Kinds", jen.Index().Op("*").Qual(kindPkg, "Kind").CustomFunc(lines, func(g *jen.Group) {
				for k := range p.Kinds() {
					g.Id(kindFunc(k)).Call()
				}
			})),
		)),
	).Line()

	typ := jen.Op("*").Qual(kindPkg, "Type")
	f.Func().Id("settings").Params().Add(typ).Block(jen.Return(new(literals).of(p.Settings.Table()))).Line()
	f.Func().Id("dataSources").Params().Map(jen.String()).Add(typ).Block(
		jen.Return(jen.Map(jen.String()).Add(typ).CustomFunc(lines, func(g *jen.Group) {
			for _, name := range slices.Sorted(maps.Keys(p.DataSources)) {
				g.Lit(name).Op(":").Add(new(literals).of(p.DataSources[name].Table()))
			}
		})),
	)
}

func (c controller) kind(f *jen.File, pkg *model.Package, k *model.Kind) {
	table := k.Table()
	gvk := keyed("GVK", c.api(f, pkg, "GroupVersion").Dot("WithKind").Call(jen.Lit(k.Name)))
	table.GVK = schema.GroupVersionKind{}
	l := newLiterals(table.Schema, table.API)
	value := jen.Op("&").Qual(kindPkg, "Kind").Custom(lines, append([]jen.Code{gvk}, l.fields(reflect.ValueOf(*table))...)...)
	f.Func().Id(kindFunc(k)).Params().Op("*").Qual(kindPkg, "Kind").Block(append(l.declarations, jen.Return(value))...).Line()
}
