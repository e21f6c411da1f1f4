package gocode

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/terrakind/terrakind/generator/internal/model"
)

// providerConfigTypes wraps the written ProviderConfigSpec in the kinds that Crossplane expects.
func providerConfigTypes(f *jen.File, p *model.Provider) {
	for _, c := range model.Configs {
		markers := []string{fmt.Sprintf("resource:scope=%s,categories={crossplane,provider,%s}", c.Scope, p.Name)}
		fields := []jen.Code{jen.Qual(xpv2Pkg, "TypedProviderConfigUsage").Tag(tag(",inline"))}
		if c.HasSpec {
			markers = append(markers, "subresource:status")
			fields = []jen.Code{
				jen.Id("Spec").Id(model.SettingsType).Tag(tag("spec")),
				jen.Id("Status").Qual(xpv2Pkg, "ProviderConfigStatus").Tag(tag("status,omitempty")),
			}
		}
		for _, column := range c.Columns {
			markers = append(markers, fmt.Sprintf("printcolumn:name=%q,type=%s,JSONPath=%q", column.Name, column.Type, column.JSONPath))
		}
		f.Comment(c.Doc)
		rootType(f, c.Name, markers, fields...)
	}
}

func providerConfigMethods(f *jen.File) {
	for _, name := range []string{"ProviderConfig", "ClusterProviderConfig"} {
		m := methods{f, name}
		m.implements("ProviderConfig")
		m.conditions()
		m.property("Users", jen.Int64(), "Status.Users")
		m.add("ConfigSpec", nil, jen.Op("*").Id("ProviderConfigSpec"), jen.Return(jen.Op("&").Id("r").Dot("Spec")))
	}
	m := methods{f, "ProviderConfigUsage"}
	m.implements("TypedProviderConfigUsage")
	m.property("ProviderConfigReference", jen.Qual(xpv2Pkg, "ProviderConfigReference"), "ProviderConfigReference")
	m.property("ResourceReference", jen.Qual(xpv2Pkg, "TypedReference"), "ResourceReference")
	m.items("ProviderConfigUsage")
}
