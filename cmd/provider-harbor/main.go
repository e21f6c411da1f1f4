// Command provider-harbor is the Crossplane provider for Harbor.
package main

import (
	config "github.com/terrakind/terrakind/config/harbor"
	"github.com/terrakind/terrakind/engine"
	"github.com/terrakind/terrakind/internal/bundle"
	clients "github.com/terrakind/terrakind/internal/clients/harbor"
	controller "github.com/terrakind/terrakind/internal/controller/harbor"
)

func main() {
	engine.Main(config.Provider(), bundle.OrCompiled(controller.Provider()), clients.Configure)
}
