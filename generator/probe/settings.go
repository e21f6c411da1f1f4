package probe

import (
	"context"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/internal/protocol"
)

// closedPort is a proxy at which nothing listens.
const closedPort = "http://127.0.0.1:1"

// Offline is an environment for a plugin in which its HTTP clients reach nothing.
func Offline() []string { return []string{"HTTP_PROXY=" + closedPort, "HTTPS_PROXY=" + closedPort} }

// configured is like start, and gives the provider made-up settings, since some
// read theirs in every plan. That is done only where the settings themselves can
// make it check no credentials and reach nothing. Other providers get none.
func configured(start starter, settings *tfjson.Schema) starter {
	if settings == nil || settings.Block == nil {
		return start
	}
	root, given := newRoot(settings.Block), values{}
	for name, unset := range root.unset {
		switch ty := unset.Type(); {
		case strings.HasPrefix(name, "skip_") && (ty == cty.Bool || ty == cty.String):
			given[name] = sample(ty, "true")
		case ty == cty.String && (name == "http_proxy" || name == "https_proxy"):
			given[name] = cty.StringVal(closedPort)
		case ty == cty.String && (name == "region" || name == "access_key" || name == "secret_key"), ty == cty.Number && name == "max_retries":
			given[name] = sample(ty, marker(0))
		}
	}
	if !given.has("skip_credentials_validation") || !given.has("http_proxy") || !given.has("https_proxy") {
		return start
	}
	return func(ctx context.Context) (*protocol.Provider, error) {
		provider, err := start(ctx)
		if err == nil {
			// A provider that refuses these settings can still answer the plans that need none.
			_ = provider.Configure(ctx, root.objectType, root.object(given))
		}
		return provider, err
	}
}
