package connect

import (
	"context"
	"net/http"

	"github.com/terrakind/terrakind/engine/kind"
)

// Access is what a ProviderConfig may draw on. It enforces the tenant rules.
type Access interface {
	// Secret returns one key of a Secret, and wakes the resource when the Secret
	// changes. Return its errors wrapped with %w: a missing Secret is awaited.
	Secret(context.Context, kind.CredentialsRef) ([]byte, error)
	// Describe names a Secret and key, for errors about their content.
	Describe(kind.CredentialsRef) string
	// PodIdentity returns an error unless this ProviderConfig may use the
	// pod's identity, environment or files. what names the setting that would.
	PodIdentity(what string) error
	// Region is the region that the resource asks for, if any.
	Region() string
	// Resource is Terraform's name for the resource's type.
	Resource() string
	// Named reports whether there is no resource yet, and its user has named one
	// or it has had one before. Only then may a deleted one be recovered.
	Named() bool
	// Gives reports whether the spec has a value for a top-level argument.
	Gives(argument string) bool
}

// Settings configure one provider instance. Resources whose Config and Env are
// equal share an instance.
type Settings struct {
	// Config is Terraform's provider block as JSON would hold it: Terraform's
	// names, and a list for each list or set of blocks.
	Config map[string]any
	// Env is added to a plugin's otherwise bare environment.
	Env map[string]string
	// Region is the default for resources that name none.
	Region string
	// Account names the server or account, where the IDs of its resources do
	// not. When it changes, each resource must be found again before it is touched.
	Account string
	// Endpoint is set if the config leads somewhere other than the cloud's own
	// address. Whoever runs that server can claim any account, so what it says
	// locks nobody else out.
	Endpoint string
	// Origin says where the credentials came from, for when the cloud refuses them.
	Origin string
	// Advice, if set, returns what a user can do about one of the provider's errors, or "".
	Advice func(message string) string
	// CheckCreate, if set, can refuse the create of a resource whose ID the provider finds free, for what only
	// the cloud's own API shows. The client reaches the cloud as the plugin does. Its error is shown to the user.
	CheckCreate func(ctx context.Context, client *http.Client, id string) error
	// Secrets are scrubbed from the provider's errors.
	Secrets []string
}
