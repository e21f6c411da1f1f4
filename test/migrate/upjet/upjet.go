// Package upjet has what the tests beside a real upjet provider share: its start, the kills, and the watch for harm.
package upjet

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

// The API versions of the two providers.
const (
	OldAPI = "harbor.crossplane.io/v1beta1"
	OurAPI = "harbor.terrakind.io/v1beta1"
)

// Kinds are those of the upjet provider. Ours have Harbor before each.
var Kinds = []string{"Project", "Label", "User", "RobotAccount"}

// An Env is a test's share of the sandbox, with a fake Harbor.
type Env struct {
	*harness.Env
	T *testing.T
}

// StartProviders runs the upjet provider and ours, on one fake Harbor.
func (e Env) StartProviders(binary string) {
	box, _ := harness.Sandbox(e.T)
	crds, err := sandbox.DecodeFiles(filepath.Join(box.Root, "bench", "generated", "migrate", "crds", "*.yaml"))
	harness.Check(e.T, err)
	harness.Check(e.T, e.Kube.InstallCRDs(e.T.Context(), crds...))
	for _, kind := range Kinds {
		e.Install(OurAPI, "Harbor"+kind)
	}
	harness.Check(e.T, e.Kube.Configure(e.T.Context(), e.Cloud, "ClusterProviderConfig", e.Namespace, "credentials"))
	harness.Check(e.T, e.Kube.PutAll(e.T.Context(),
		"{apiVersion: v1, kind: Secret, metadata: {namespace: crossplane-system, name: password}, stringData: {password: Their-password-1}}"))
	cmd := exec.Command(binary)
	cmd.Env = []string{"KUBECONFIG=" + e.Kube.Kubeconfig, "HARBOR_LOGIN=" + e.Cloud.Credentials}
	process, err := box.Start("upjet", cmd)
	harness.Check(e.T, err)
	e.T.Cleanup(process.Kill)
	e.StartProvider("--poll=30s")
}

// ListOf returns an empty list of a kind.
func ListOf(apiVersion, kind string) *unstructured.UnstructuredList {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(schema.FromAPIVersionAndKind(apiVersion, kind+"List"))
	return list
}

// MigrateUntilKilled kills the command once the API server has taken that many
// of its writes, before it has the last answer. It is false if the command ended first.
func (e Env) MigrateUntilKilled(writes int, names ...string) bool {
	e.T.Helper()
	server, err := url.Parse(e.Kube.Config.Host)
	harness.Check(e.T, err)
	proxy := httputil.NewSingleHostReverseProxy(server)
	proxy.Transport, err = rest.TransportFor(e.Kube.Config)
	harness.Check(e.T, err)
	ctx, kill := context.WithCancel(e.T.Context())
	defer kill()
	var count atomic.Int64
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy.ModifyResponse = func(answer *http.Response) error {
		if r := answer.Request; r.Method != http.MethodGet && !r.URL.Query().Has("dryRun") && answer.StatusCode < 300 && count.Add(1) >= int64(writes) {
			kill()
			<-r.Context().Done()
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	defer front.Close()
	kubeconfig := filepath.Join(e.T.TempDir(), "kubeconfig")
	harness.Check(e.T, os.WriteFile(kubeconfig, fmt.Appendf(nil,
		"{current-context: a, contexts: [{name: a, context: {cluster: a}}], clusters: [{name: a, cluster: {server: %q}}]}", front.URL), 0o600))

	cmd := exec.CommandContext(ctx, harness.Build(e.T, "terrakind"), append([]string{"migrate", "--apply", "-n", e.Namespace}, names...)...)
	cmd.Env = []string{"KUBECONFIG=" + kubeconfig}
	output, err := cmd.CombinedOutput()
	if err != nil && ctx.Err() == nil {
		e.T.Fatalf("%v\n%s", err, output)
	}
	return err != nil
}

// WatchForHarm fails the test if a Secret is deleted or loses a key, or if ours may write before upjet has confirmed its pause.
func (e Env) WatchForHarm(count int) (stop func()) {
	kube, err := client.NewWithWatch(e.Kube.Config, client.Options{})
	harness.Check(e.T, err)
	ctx, cancel := context.WithCancel(e.T.Context())
	var watchers sync.WaitGroup
	each := func(list client.ObjectList, see func(watch.Event)) {
		// With no version, the API server waits for its cache to catch up with etcd, and may give up.
		events, err := kube.Watch(ctx, list, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})
		harness.Check(e.T, err)
		watchers.Go(func() {
			for event := range events.ResultChan() {
				if event.Type != watch.Error {
					see(event)
				}
			}
			if ctx.Err() == nil {
				e.T.Error("a watch ended early")
			}
		})
	}
	each(&corev1.SecretList{}, e.secretsKeepTheirKeys())

	// Resource versions come from one counter of etcd's, so they order the two kinds' events.
	var mutex sync.Mutex
	stopped, started := map[string]string{}, map[string]string{}
	first := func(versions map[string]string, key string, o *unstructured.Unstructured, now bool) {
		mutex.Lock()
		defer mutex.Unlock()
		if now && versions[key] == "" {
			versions[key] = fmt.Sprintf("%020s", o.GetResourceVersion())
		} else if !now && versions[key] != "" {
			e.T.Errorf("%s went back", key)
		}
	}
	for _, kind := range Kinds {
		each(ListOf(OldAPI, kind), func(event watch.Event) {
			o := event.Object.(*unstructured.Unstructured)
			first(stopped, kind+" "+o.GetName(), o, meta.IsPaused(o) && strings.Contains(fmt.Sprint(o.Object["status"]), "ReconcilePaused"))
		})
		each(ListOf(OurAPI, "Harbor"+kind), func(event watch.Event) {
			o := event.Object.(*unstructured.Unstructured)
			policies, _, _ := unstructured.NestedStringSlice(o.Object, "spec", "managementPolicies")
			first(started, kind+" "+o.GetName(), o, !slices.Equal(policies, []string{"Observe"}))
		})
	}
	stop = sync.OnceFunc(func() {
		cancel()
		watchers.Wait()
		for key, version := range started {
			if stopped[key] == "" || stopped[key] > version {
				e.T.Errorf("%s: ours could write at version %s, and upjet stopped at %q", key, version, stopped[key])
			}
		}
		if len(started) != count {
			e.T.Errorf("ours was seen to take charge of %d", len(started))
		}
	})
	e.T.Cleanup(stop)
	return stop
}

// secretsKeepTheirKeys returns a check for each event of a watch on Secrets.
func (e Env) secretsKeepTheirKeys() func(watch.Event) {
	keys := map[client.ObjectKey][]string{}
	return func(event watch.Event) {
		secret := event.Object.(*corev1.Secret)
		name := client.ObjectKeyFromObject(secret)
		lost := slices.ContainsFunc(keys[name], func(key string) bool { return len(secret.Data[key]) == 0 })
		if strings.HasPrefix(secret.Name, "shop-") && (lost || event.Type == watch.Deleted) {
			e.T.Errorf("the Secret %s was %s, and has %v of %v", name, event.Type, slices.Collect(maps.Keys(secret.Data)), keys[name])
		}
		if keys[name] == nil {
			keys[name] = slices.DeleteFunc(slices.Collect(maps.Keys(secret.Data)), func(key string) bool { return len(secret.Data[key]) == 0 })
		}
	}
}
