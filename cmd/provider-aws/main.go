// Command provider-aws is the Crossplane provider for AWS.
package main

import (
	config "github.com/terrakind/terrakind/config/aws"
	"github.com/terrakind/terrakind/engine"
	"github.com/terrakind/terrakind/internal/bundle"
	clients "github.com/terrakind/terrakind/internal/clients/aws"
	controller "github.com/terrakind/terrakind/internal/controller/aws"
)

func main() {
	engine.Main(config.Provider(), bundle.OrCompiled(controller.Provider()), clients.Configure)
}
