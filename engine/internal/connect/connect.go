// Package connect leads from a resource's ProviderConfig to a configured provider, and holds the config to the tenant rules.
package connect

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"github.com/zclconf/go-cty/cty"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/pool"
	"github.com/terrakind/terrakind/engine/internal/scrub"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/internal/watch"
	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/protocol"
)

// A Connector serves all resources of a provider.
type Connector struct {
	Written   *config.Provider
	Generated *kind.Provider
	Configure func(context.Context, resource.ProviderConfig, Access) (Settings, error)
	Pool      *pool.Pool
	Clock     clock.WithDelayedExecution

	// Plugin is the provider's binary, or "" for the linked one, and PluginEnv its environment.
	Plugin    string
	PluginEnv []string
	// TenantPodIdentity lets a namespaced ProviderConfig use the pod's identity.
	TenantPodIdentity bool
	// OnCall times the provider's calls.
	OnCall func(name string) (done func())

	httpOnce sync.Once
	http     *http.Client
	// launching counts the plugins whose process is not ready for calls yet.
	launching atomic.Int64
}

// Launching reports whether a plugin is being launched, which takes the machine's time and not the cloud's.
func (c *Connector) Launching() bool { return c.launching.Load() > 0 }

// A Request asks for one resource's connection.
type Request struct {
	Config    Config
	Namespace string
	// Region is the one that the resource asks for, and RegionField where it must do so, if anywhere.
	Region, RegionField string
	// Resource and Named are as in Access, and Arguments are the spec's.
	Arguments cty.Value
	Resource  string
	Named     bool
	Secrets   watch.SecretStore
	// Vet, if set, can refuse the settings before a provider gets them. It is told if they draw on the pod.
	Vet func(usesPod bool) error
	// Apart, if set, gives the resource a provider that no other uses.
	Apart   string
	Signals Signals
	// OnStart, if set, is called when a provider is started for this request.
	OnStart func()
}

// Signals pass on what a resource's errors mean for others. They may come after its reconcile has ended.
type Signals struct {
	Throttled, Succeeded, Crashed func()
}

// A Connection is a resource's way to its cloud. It needs one Release, and one more for each Retain.
type Connection struct {
	*pool.Instance
	Signals

	Settings Settings
	// Key changes with the settings and the credentials.
	Key   string
	Scope lifecycle.Scope
	// Annotations are the ProviderConfig's, and Shared is set for the cluster's.
	Annotations map[string]string
	Shared      bool
	Clock       clock.WithDelayedExecution

	// HTTP is for Settings.CheckCreate, and nil without one.
	HTTP *http.Client

	generated *kind.Provider
}

// Connect reads the credentials, and takes the provider instance for them.
func (c *Connector) Connect(ctx context.Context, r Request) (*Connection, error) {
	a := &access{Request: r, tenantPodIdentity: c.TenantPodIdentity}
	settings, err := c.Configure(ctx, r.Config.Object, a)
	if err != nil {
		return nil, refusal(fmt.Errorf("%s: %w", r.Config, err))
	}
	if r.Vet != nil {
		if err := r.Vet(a.usedPod); err != nil {
			return nil, err
		}
	}
	region := cmp.Or(r.Region, settings.Region)
	if region == "" && r.RegionField != "" {
		return nil, lifecycle.Errorf(lifecycle.Refused, "set spec.forProvider.%s, or a default for it in %s", r.RegionField, r.Config)
	}
	identity, err := json.Marshal([]any{settings.Config, settings.Env})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Config, err)
	}
	connection := &Connection{
		Signals: r.Signals, Settings: settings, Key: fmt.Sprintf("%x", sha256.Sum256(identity)), Clock: c.Clock,
		Annotations: r.Config.Object.GetAnnotations(), Shared: r.Config.Kind == ClusterKind, generated: c.Generated,
	}
	if settings.CheckCreate != nil {
		c.httpOnce.Do(func() { c.http = pluginsClient(c.PluginEnv) })
		connection.HTTP = c.http
	}
	// Settings can differ by region, as between partitions, and by what they have asked about the resource.
	source := fmt.Sprint(client.ObjectKeyFromObject(r.Config.Object), " ", region, " ", r.Apart, a.given)
	if r.Named {
		source += r.Resource
	}
	connection.Instance, err = c.Pool.Acquire(ctx, pool.Request{Namespace: r.Namespace, Source: source, Key: connection.Key + r.Apart}, c.starter(settings, r.OnStart))
	if errors.Is(err, pool.ErrBusy) {
		return nil, fmt.Errorf("%w: %w", lifecycle.WaitingFor("a provider process"), err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot configure the provider with %s%s: %w", r.Config, connection.Origin(), scrubbed(err, settings.Secrets))
	}
	connection.Scope = lifecycle.Scope{ProviderConfig: r.Config.Kind + "/" + r.Config.Object.GetName(), Account: connection.account(), Region: region}
	return connection, nil
}

// refusal takes an error that has no class for a fault in the config.
func refusal(err error) error {
	if _, classed := errors.AsType[*lifecycle.Error](err); classed {
		return err
	}
	return lifecycle.Errorf(lifecycle.Refused, "%s", err)
}

func scrubbed(err error, secrets []string) error {
	return errors.New(scrub.New(secrets).Message(err.Error()))
}

func (c *Connection) account() string {
	var facts []string
	if c.Settings.Account != "" {
		facts = append(facts, c.Settings.Account)
	}
	for name, fact := range c.Metadata {
		facts = append(facts, name+"="+fact)
	}
	slices.Sort(facts)
	return strings.Join(facts, ",")
}

// Origin ends a message with where the credentials came from.
func (c *Connection) Origin() string {
	if c.Settings.Origin == "" {
		return ""
	}
	return " (credentials from " + c.Settings.Origin + ")"
}

// Block returns the provider block that the instance was configured with.
func (c *Connection) Block() cty.Value {
	block, _ := providerBlock(c.generated, c.Settings) // The instance would not have started.
	return block
}

// ReadDataSource is a [config.ReadFunc].
func (c *Connection) ReadDataSource(ctx context.Context, name string, arguments map[string]cty.Value) (cty.Value, error) {
	return dataReader(c.generated, c.Provider)(ctx, name, arguments)
}

func (c *Connector) starter(settings Settings, onStart func()) pool.StartFunc {
	return func(ctx context.Context) (*protocol.Provider, map[string]string, error) {
		if onStart != nil {
			onStart()
		}
		block, err := providerBlock(c.Generated, settings)
		if err != nil {
			return nil, nil, err
		}
		provider, err := c.Launch(ctx, settings.Env)
		if err != nil {
			return nil, nil, err
		}
		provider.OnCall = c.OnCall
		var metadata map[string]string
		if err = provider.Configure(ctx, value.Type(c.Generated.Settings), block); err == nil && c.Written.Metadata != nil {
			metadata, err = c.Written.Metadata(ctx, dataReader(c.Generated, provider))
		}
		if err != nil {
			provider.Close()
			return nil, nil, err
		}
		return provider, metadata, nil
	}
}

func providerBlock(generated *kind.Provider, settings Settings) (cty.Value, error) {
	if settings.Config == nil {
		settings.Config = map[string]any{}
	}
	block, err := value.FromGo(generated.Settings, settings.Config, "provider")
	if err != nil {
		return cty.NilVal, err
	}
	return value.Complete(generated.Settings, block), nil
}

// Launch starts a provider that is not configured yet.
func (c *Connector) Launch(ctx context.Context, variables map[string]string) (*protocol.Provider, error) {
	if c.Plugin == "" {
		server, err := c.Written.Linked(ctx)
		return protocol.Link(server), err
	}
	env := slices.Clone(c.PluginEnv)
	for name, text := range variables {
		env = append(env, name+"="+text)
	}
	c.launching.Add(1)
	defer c.launching.Add(-1)
	return protocol.Launch(ctx, c.Plugin, env)
}

func dataReader(generated *kind.Provider, provider *protocol.Provider) config.ReadFunc {
	return func(ctx context.Context, name string, arguments map[string]cty.Value) (cty.Value, error) {
		t := generated.DataSources[name]
		if t == nil {
			return cty.NilVal, fmt.Errorf("add %s to the config's DataSources, and run go generate", name)
		}
		return provider.ReadData(ctx, protocol.Resource{Name: name, Type: value.Type(t)}, value.Block(t, arguments))
	}
}
