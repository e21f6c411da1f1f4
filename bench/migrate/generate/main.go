// Command generate writes the peer of make test-migrate to generated/migrate.
// It needs goimports and controller-gen on the PATH.
package main

import (
	_ "embed"
	"errors"
	"log"
	"os"
	"os/exec"
	"text/template"

	"github.com/crossplane/upjet/v2/pkg/pipeline"
	"github.com/crossplane/upjet/v2/pkg/types"

	"github.com/terrakind/terrakind/bench/migrate"
	"github.com/terrakind/terrakind/bench/upjet"
)

const dir = "generated/migrate"

//go:embed methods.go.tmpl
var methods string

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755), os.WriteFile(dir+"/boilerplate.go.txt", nil, 0o600)); err != nil {
		return err
	}
	p := migrate.Provider()
	(&pipeline.PipelineRunner{
		DirAPIs: dir + "/apis", DirControllers: dir + "/controller", DirExamples: dir + "/examples", DirHack: dir,
		ModulePathAPIs: upjet.Module + "/" + dir + "/apis", ModulePathControllers: upjet.Module + "/" + dir + "/controller",
		Scope: types.CRDScopeCluster,
	}).Run(p)
	cmd := exec.Command("controller-gen", "object", "paths=./apis/...", "crd:allowDangerousTypes=true,crdVersions=v1", "output:artifacts:config=crds")
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return err
	}
	file, err := os.Create(dir + "/apis/harbor/v1beta1/zz_methods.go")
	if err != nil {
		return err
	}
	return errors.Join(template.Must(template.New("").Parse(methods)).Execute(file, p.Resources), file.Close())
}
