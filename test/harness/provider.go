package harness

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terrakind/terrakind/internal/sandbox"
)

// poll is how often a test's provider looks at the cloud.
const poll = 2 * time.Second

// A Provider is a provider process that watches only its test's namespace.
// Changes to Binary, Flags and Env count from the next start.
type Provider struct {
	*sandbox.Provider
	env *Env
	// process is nil while the test has the provider stopped. last never is.
	process, last *sandbox.Process
}

// StartProvider starts the provider of the test's cloud. flags override the harness's own.
func (e *Env) StartProvider(flags ...string) *Provider {
	e.t.Helper()
	name := fmt.Sprintf("%s-provider-%d", e.Namespace, len(e.providers))
	provider, err := e.Kube.NewProvider(e.t.Context(), name, Build(e.t, "provider-"+e.Cloud.Name), e.Cloud)
	Check(e.t, err)
	provider.Flags = slices.Concat(provider.Flags, []string{"--debug", "--poll=" + poll.String(), "--watch-namespace=" + e.Namespace}, flags)
	p := &Provider{Provider: provider, env: e}
	p.Start()
	e.providers = append(e.providers, p)
	return p
}

// Start starts a provider that was stopped or killed.
func (p *Provider) Start() {
	p.env.t.Helper()
	process, err := patiently(p.Provider.Start)
	Check(p.env.t, err)
	p.process, p.last = process, process
}

// Stop shuts the provider down gracefully.
func (p *Provider) Stop() {
	p.last.Stop()
	p.process = nil
}

// Kill ends the provider and its plugins with SIGKILL.
func (p *Provider) Kill() {
	p.last.Kill()
	p.process = nil
}

// Restart stops the provider and starts it again.
func (p *Provider) Restart() {
	p.env.t.Helper()
	p.Stop()
	p.Start()
}

// PID returns the id of the provider's latest process.
func (p *Provider) PID() int { return p.last.PID() }

// Log returns the output of all the provider's runs.
func (p *Provider) Log() string { return p.last.Log() }

// KubeWrites returns the writes that the test's providers have sent to Kubernetes, oldest first.
func (e *Env) KubeWrites() []sandbox.Write {
	e.t.Helper()
	var all []sandbox.Write
	for _, p := range e.providers {
		writes, err := p.Account.Writes()
		Check(e.t, err)
		all = append(all, writes...)
	}
	slices.SortFunc(all, func(a, b sandbox.Write) int { return a.Order - b.Order })
	return all
}

// AssertIdle checks that polling writes nothing, to the cloud or to Kubernetes.
// Call it when the resources are ready.
func (e *Env) AssertIdle() {
	e.t.Helper()
	cloudBefore := len(e.Cloud.Writes())
	e.AwaitPolls(2) // The first may be the last change's own reconcile, whose writes have not reached the audit log.
	kubeBefore := len(e.KubeWrites())
	e.AwaitPolls(2)
	if writes := e.Cloud.Writes()[cloudBefore:]; len(writes) > 0 {
		e.t.Fatalf("idle polls wrote to the cloud: %v", writes)
	}
	// Other tests' providers also look after cluster-scoped ProviderConfigs, so those are not counted.
	writes := slices.DeleteFunc(e.KubeWrites()[kubeBefore:], func(w sandbox.Write) bool {
		return strings.Contains(w.URI, "/clusterproviderconfigs/") || strings.Contains(w.URI, "/leases/")
	})
	if len(writes) > 0 {
		e.t.Fatalf("idle polls wrote to Kubernetes: %v", writes)
	}
}

// AssertHidden checks that secrets are not in an object, its events or any provider's log.
func (e *Env) AssertHidden(o *Object, secrets ...string) {
	e.t.Helper()
	places := map[string]string{"object": fmt.Sprint(o.Get()), "events": fmt.Sprint(o.Events())}
	for _, p := range e.providers {
		places["log"] += p.Log()
	}
	for place, text := range places {
		for _, secret := range secrets {
			if strings.Contains(text, secret) {
				e.t.Errorf("the secret %q of %s is in the %s", secret, o, place)
			}
		}
	}
}

// AwaitPolls lets n poll intervals pass, and in each waits for the provider to call the cloud.
func (e *Env) AwaitPolls(n int) {
	e.t.Helper()
	for range n {
		before := len(e.Cloud.Calls())
		time.Sleep(poll)
		e.Eventually("a poll", func() error {
			if len(e.Cloud.Calls()) == before {
				return fmt.Errorf("the provider has not called %s", e.Cloud.Name)
			}
			return nil
		})
	}
}
