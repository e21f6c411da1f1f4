package derived

import (
	"context"
	"fmt"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine"
	"github.com/terrakind/terrakind/internal/bundle"
)

// Run runs a provider that is only a bundle and a plugin, with a provider's flags in args.
func Run(ctx context.Context, args []string, b *bundle.Bundle) error {
	if !b.Derived {
		return fmt.Errorf("this bundle is for the program provider-%s, which has its ProviderConfig", b.Name)
	}
	written := config.Provider{Name: b.Name, RootGroup: b.RootGroup, Source: "terraform-provider-" + b.Name}
	generated := b.Provider
	generated.AddToScheme = addToScheme(b.GroupVersion)
	return engine.Run(ctx, args, written, generated, configureWith[rawSpec](guard{settings: b.Settings, reachPod: b.PodSettings}))
}
