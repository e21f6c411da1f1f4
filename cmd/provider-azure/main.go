// Command provider-azure runs the controllers of the Azure kinds.
package main

import (
	config "github.com/terrakind/terrakind/config/azure"
	"github.com/terrakind/terrakind/engine"
	"github.com/terrakind/terrakind/internal/bundle"
	clients "github.com/terrakind/terrakind/internal/clients/azure"
	controller "github.com/terrakind/terrakind/internal/controller/azure"
)

func main() {
	engine.Main(config.Provider(), bundle.OrCompiled(controller.Provider()), clients.Configure)
}
