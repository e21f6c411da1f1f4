package engine

import (
	"context"

	"github.com/terrakind/terrakind/engine/internal/connect"
)

// A ConfigureFunc turns the spec of a ProviderConfig or ClusterProviderConfig
// into provider settings. It runs on every reconcile, so it must not call the cloud.
type ConfigureFunc[Spec any] func(context.Context, *Spec, Access) (Settings, error)

// Access is what a ProviderConfig may draw on: Secrets, and the pod's identity. It enforces the tenant rules.
type Access = connect.Access

// Settings configure one provider instance. Config is Terraform's provider block.
type Settings = connect.Settings
