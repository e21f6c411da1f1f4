// Package gocode emits a model as Go: the API packages, and the data from
// which the engine runs their kinds.
package gocode

import (
	"bytes"
	"fmt"
	"path"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/terrakind/terrakind/generator/internal/model"
	"github.com/terrakind/terrakind/generator/internal/output"
)

const (
	kindPkg     = "github.com/terrakind/terrakind/engine/kind"
	xpv2Pkg     = "github.com/crossplane/crossplane/apis/v2/core/v2"
	resourcePkg = "github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	metaPkg     = "k8s.io/apimachinery/pkg/apis/meta/v1"
	runtimePkg  = "k8s.io/apimachinery/pkg/runtime"
	schemaPkg   = "k8s.io/apimachinery/pkg/runtime/schema"
	extPkg      = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Types emits the type declarations of every API package: what controller-tools reads.
func Types(p *model.Provider) (*output.Files, error) {
	files := &output.Files{}
	for _, pkg := range p.Packages {
		emit(files, path.Join(pkg.Dir, "zz_groupversion.go"), model.Version, func(f *jen.File) { groupVersion(f, pkg) })
		if pkg.Service == "" {
			emit(files, path.Join(pkg.Dir, "zz_providerconfig_types.go"), model.Version, func(f *jen.File) { providerConfigTypes(f, p) })
		}
		for _, k := range pkg.Kinds {
			// The suffix keeps Go from reading a kind's name as a build constraint.
			name := "zz_" + strings.ToLower(k.Name) + "_types.go"
			emit(files, path.Join(pkg.Dir, name), model.Version, func(f *jen.File) { kindTypes(f, p, k) })
		}
	}
	return files, files.Wait()
}

// Methods emits the methods that crossplane-runtime and the engine call.
func Methods(files *output.Files, p *model.Provider) {
	for _, pkg := range p.Packages {
		emit(files, path.Join(pkg.Dir, "zz_methods.go"), model.Version, func(f *jen.File) {
			if pkg.Service == "" {
				providerConfigMethods(f)
			}
			for _, k := range pkg.Kinds {
				managedMethods(f, k)
			}
		})
	}
}

func emit(files *output.Files, name, pkg string, fill func(*jen.File)) {
	files.Make(name, func() ([]byte, error) {
		f := jen.NewFile(pkg)
		f.HeaderComment(output.Notice)
		f.ImportNames(map[string]string{kindPkg: "kind", resourcePkg: "resource", runtimePkg: "runtime", schemaPkg: "schema"})
		f.ImportAlias(xpv2Pkg, "xpv2")
		f.ImportAlias(metaPkg, "metav1")
		f.ImportAlias(extPkg, "extv1")
		fill(f)
		var buf bytes.Buffer
		err := f.Render(&buf)
		return buf.Bytes(), err
	})
}

// comment is one line of comment. Text from a schema must not start it, or it could pass for a marker.
func comment(format string, args ...any) jen.Code {
	return jen.Comment("// " + model.Plain(fmt.Sprintf(format, args...)))
}

// doc is a comment whose lines the model has made safe.
func doc(text string) jen.Code {
	return jen.Comment("// " + strings.ReplaceAll(text, "\n", "\n// "))
}

func tag(json string) map[string]string { return map[string]string{"json": json} }

func groupVersion(f *jen.File, pkg *model.Package) {
	f.PackageComment(fmt.Sprintf("Package %s has the kinds of %s.", model.Version, pkg.Group))
	f.Comment("+groupName=" + pkg.Group)
	f.Comment("+kubebuilder:object:generate=true")
	f.Line()
	f.Comment("GroupVersion is that of the kinds in this package.")
	f.Var().Id("GroupVersion").Op("=").Qual(schemaPkg, "GroupVersion").Values(
		jen.Id("Group").Op(":").Lit(pkg.Group), jen.Id("Version").Op(":").Lit(model.Version))

	var kinds []string
	if pkg.Service == "" {
		kinds = append(kinds, model.ConfigKinds...)
	}
	for _, k := range pkg.Kinds {
		kinds = append(kinds, k.Name)
	}
	f.Comment("AddToScheme registers the kinds in this package.")
	f.Func().Id("AddToScheme").Params(jen.Id("s").Op("*").Qual(runtimePkg, "Scheme")).Error().BlockFunc(func(g *jen.Group) {
		for _, k := range kinds {
			g.Id("s").Dot("AddKnownTypes").Call(jen.Id("GroupVersion"), jen.Op("&").Id(k).Values(), jen.Op("&").Id(k+"List").Values())
		}
		g.Qual(metaPkg, "AddToGroupVersion").Call(jen.Id("s"), jen.Id("GroupVersion"))
		g.Return(jen.Nil())
	})
}
