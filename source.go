package terrakind

import (
	"embed"
	"io/fs"
)

// Generated Go files, whose names start with zz_, are left out.
//
//go:embed go.mod go.sum config engine generator internal/*/*.go
//go:embed apis/*/v1beta1/[^z]*.go cmd/provider-* internal/clients package/*/crossplane.yaml package/*/NOTICE
var source embed.FS

// Source has the source of the generator, the engine and the providers.
// terrakind init and terrakind generate copy it into a new module, which so gets
// the very version that made it, wherever the binary was built from.
func Source() fs.FS { return source }
