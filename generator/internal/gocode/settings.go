package gocode

import (
	"path"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/internal/model"
	"github.com/terrakind/terrakind/generator/internal/output"
)

// Settings emits ProviderConfigSpec from the provider block. reachPod has the paths that tenants may not set.
func Settings(files *output.Files, p *model.Provider, reachPod []string) {
	emit(files, path.Join(p.Packages[0].Dir, "zz_settings.go"), model.Version, func(f *jen.File) {
		f.Add(doc(model.SettingsDoc))
		settingsStruct(f, p.SettingsType(), "", reachPod)
		f.Comment("PodSettings returns the settings that lead to the pod's files, programs or identity.")
		f.Func().Params(jen.Id(model.SettingsType)).Id("PodSettings").Params().Index().String().Block(
			jen.Return(stringList(reachPod)),
		)
	})
}

func settingsStruct(file *jen.File, obj *model.Type, prefix string, reachPod []string) {
	file.Type().Id(obj.GoParameters).StructFunc(func(g *jen.Group) {
		if prefix == "" {
			g.Qual(kindPkg, "Tenancy").Tag(tag(",inline")).Line()
		}
		for _, f := range obj.Fields {
			if f.InSpec() {
				setting(g, f, slices.Contains(reachPod, prefix+f.Name))
			}
		}
	})
	for _, f := range obj.Fields {
		if nested := f.Nested(); nested != nil && f.InSpec() {
			file.Add(doc(nested.SettingsDoc(prefix + f.Name)))
			settingsStruct(file, nested, prefix+f.Name+".", reachPod)
		}
	}
}

func setting(g *jen.Group, f *model.Field, reachesPod bool) {
	g.Add(doc(f.SettingDoc(reachesPod)))
	typ := goType(f.Shown(), parametersOf)
	switch {
	case f.Is(kind.Sensitive):
		typ = jen.Op("*").Qual(kindPkg, "CredentialsRef")
	case !isCollection(f):
		typ = jen.Op("*").Add(typ)
	}
	if f.Demanded() {
		g.Comment("+required")
	} else {
		g.Comment("+optional")
	}
	g.Id(f.Go).Add(typ).Tag(tag(f.SpecName() + ",omitzero"))
}
