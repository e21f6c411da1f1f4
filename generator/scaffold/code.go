package scaffold

import (
	"bytes"
	"path"

	"github.com/dave/jennifer/jen"

	"github.com/terrakind/terrakind/generator/internal/gocode"
	"github.com/terrakind/terrakind/generator/internal/model"
	"github.com/terrakind/terrakind/generator/internal/output"
)

const (
	configPackage    = library + "/config"
	generatorPackage = library + "/generator"
	enginePackage    = library + "/engine"
	derivedPackage   = library + "/engine/derived"
	protocolPackage  = "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	upgradePackage   = "github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	serverPackage    = "github.com/hashicorp/terraform-plugin-framework/providerserver"
)

// record is the file with the released API.
const record = "config/api.txt"

// addGo adds the three files that are the user's to edit. linked is nil for a plugin.
func (m *Module) addGo(files *output.Files, linked *constructor) {
	add := func(name, pkg string, fill func(*jen.File)) {
		files.Make(name, func() ([]byte, error) {
			f := jen.NewFile(pkg)
			for _, imported := range []string{generatorPackage, enginePackage, derivedPackage, protocolPackage, upgradePackage, serverPackage, m.Path + "/config", m.apiPackage()} {
				f.ImportName(imported, path.Base(imported))
			}
			f.ImportAlias(configPackage, "terrakind")
			f.ImportName(m.controllerPackage(), "controller")
			fill(f)
			var text bytes.Buffer
			err := f.Render(&text)
			return text.Bytes(), err
		})
	}
	add("config/provider.go", "config", func(f *jen.File) { m.config(f, linked) })
	add("cmd/generate/main.go", "main", m.generate)
	add("cmd/provider-"+m.Name+"/main.go", "main", m.main)
}

func (m *Module) apiPackage() string        { return path.Join(m.Path, "apis", m.Name, model.Version) }
func (m *Module) controllerPackage() string { return path.Join(m.Path, gocode.ControllerDir(m.Name)) }

// lines is the body of a composite literal with an element on each line.
var lines = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}

func field(name string, value jen.Code) jen.Code { return jen.Id(name).Op(":").Add(value) }

func commented(comment string, code jen.Code) jen.Code { return jen.Comment(comment).Line().Add(code) }

func (m *Module) config(f *jen.File, linked *constructor) {
	f.PackageComment("Package config describes provider-" + m.Name + ". After a change, run make generate.")
	fields := []jen.Code{field("Name", jen.Lit(m.Name)), field("RootGroup", jen.Lit(m.RootGroup))}
	f.Anon("embed")
	f.Comment("//go:embed " + path.Base(record))
	f.Var().Id("released").Index().Byte().Line()
	if linked == nil {
		f.Comment("//go:embed schema.json.gz")
		f.Var().Id("snapshot").Index().Byte()
		fields = append(fields, field("Source", jen.Lit("terraform-provider-"+m.Name)), field("Snapshot", jen.Id("snapshot")))
	} else {
		f.ImportAlias(linked.pkg, "upstream")
		fields = append(fields, field("Linked", linked.server()))
	}
	fields = append(fields, field("Released", jen.Id("released")))
	fields = append(fields, commented("After an upgrade, an entry says where the provider has put a released field or resource.",
		field("Moved", jen.Map(jen.String()).String().Values())))
	fields = append(fields, commented("An entry corrects what is inferred about a resource: its kind, references, secrets and so on.",
		field("Resources", jen.Index().Qual(configPackage, "Resource").Values())))
	f.Comment("Provider is read by the generator and by the controller.")
	f.Func().Id("Provider").Params().Qual(configPackage, "Provider").Block(jen.Return(jen.Qual(configPackage, "Provider").Custom(lines, fields...)))
}

// server is a function for config.Provider.Linked.
func (c *constructor) server() jen.Code {
	provider := jen.Qual(c.pkg, c.name).CallFunc(func(g *jen.Group) {
		if c.takesVersion {
			g.Lit("terrakind")
		}
	})
	if c.curried {
		provider.Call()
	}
	ctx, server := jen.Id("ctx"), jen.Qual(upgradePackage, "UpgradeServer").Call(jen.Id("ctx"), provider.Clone().Dot("GRPCProvider"))
	if c.framework {
		ctx, server = jen.Null(), jen.Qual(serverPackage, "NewProtocol6WithError").Call(provider).Call()
	}
	return jen.Func().Params(ctx.Qual("context", "Context")).Params(jen.Qual(protocolPackage, "ProviderServer"), jen.Error()).Block(jen.Return(server))
}

func (m *Module) generate(f *jen.File) {
	f.PackageComment("Command generate writes the provider's kinds, CRDs and examples.")
	f.Comment("//go:generate go run .").Line()
	corrections := jen.Map(jen.String()).Bool().Values()
	f.Var().Id("options").Op("=").Qual(generatorPackage, "Options").Custom(lines,
		commented("These Terraform resources become kinds. Globs work.", field("Resources", jen.Index().String().ValuesFunc(func(g *jen.Group) {
			for _, glob := range m.Kinds {
				g.Lit(glob)
			}
		}))),
		commented("The ProviderConfig is derived from the provider's schema. An entry corrects one setting.",
			field("Settings", jen.Op("&").Qual(generatorPackage, "Settings").Values(field("Sensitive", corrections), field("Pod", corrections)))),
		field("Record", jen.Lit(record)),
	).Line()
	f.Func().Id("main").Params().Block(
		jen.List(jen.Id("result"), jen.Err()).Op(":=").Qual(generatorPackage, "Generate").Call(
			jen.Qual("context", "Background").Call(), jen.Qual(m.Path+"/config", "Provider").Call(), jen.Id("options")),
		jen.If(jen.Err().Op("!=").Nil()).Block(
			jen.Qual("fmt", "Fprintln").Call(jen.Qual("os", "Stderr"), jen.Err()),
			jen.Qual("os", "Exit").Call(jen.Lit(1)),
		),
		jen.Qual("fmt", "Printf").Call(jen.Lit("%s%d kinds, %d files written, %d removed\n"), jen.Id("result").Dot("Report"),
			jen.Id("result").Dot("Kinds"), jen.Len(jen.Id("result").Dot("Written")), jen.Len(jen.Id("result").Dot("Removed"))),
	)
}

func (m *Module) main(f *jen.File) {
	f.PackageComment("Command provider-" + m.Name + " is the Crossplane provider.")
	both := jen.List(jen.Id("written"), jen.Id("generated"))
	f.Func().Id("main").Params().Block(
		both.Clone().Op(":=").List(jen.Qual(m.Path+"/config", "Provider").Call(), jen.Qual(m.controllerPackage(), "Provider").Call()),
		jen.Qual(enginePackage, "Main").Call(both, jen.Qual(derivedPackage, "Configure").Types(jen.Qual(m.apiPackage(), model.SettingsType)).Call(both)),
	)
}
