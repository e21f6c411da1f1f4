package migrate_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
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
	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
	"github.com/terrakind/terrakind/test/harness"
)

var (
	peer      = flag.String("peer", "", "the upjet provider's binary; without it the test beside upjet is skipped")
	resources = flag.Int("resources", 200, "how many resources to move")
)

const oldAPI, ourAPI = "harbor.crossplane.io/v1beta1", "harbor.terrakind.io/v1beta1"

var harborKinds = []string{"Project", "Label", "User", "RobotAccount"}

const userSecret = "  writeConnectionSecretToRef: {namespace: crossplane-system, name: NAME-user}\n"

// shop has five resources: one that is referred to, two that refer to it, one
// that is given a password, and one whose secret Harbor shows only once.
const shop = `
# The team's own project.
apiVersion: harbor.crossplane.io/v1beta1
kind: Project
metadata: {name: NAME, labels: {repo: REPO, shop: NAME}}
spec:
  deletionPolicy: Delete
  forProvider: {name: NAME, storageQuota: 5}
---
apiVersion: harbor.crossplane.io/v1beta1
kind: Label
metadata: {name: NAME-by-name, labels: {repo: REPO}}
spec:
  deletionPolicy: Orphan
  forProvider: {name: tested, projectIdRef: {name: NAME}}
---
apiVersion: harbor.crossplane.io/v1beta1
kind: Label
metadata: {name: NAME-by-label, labels: {repo: REPO}}
spec:
  forProvider: {name: signed, projectIdSelector: {matchLabels: {shop: NAME}}}
---
apiVersion: harbor.crossplane.io/v1beta1
kind: User
metadata: {name: NAME, labels: {repo: REPO}}
spec:
  forProvider: {username: NAME, fullName: Lead, email: NAME@example.com, passwordSecretRef: {namespace: crossplane-system, name: password, key: password}}
` + userSecret + `---
apiVersion: harbor.crossplane.io/v1beta1
kind: RobotAccount
metadata: {name: NAME, labels: {repo: REPO}}
spec:
  forProvider: {name: NAME, level: system, permissions: [{kind: project, namespace: library, access: [{resource: repository, action: pull}]}]}
  writeConnectionSecretToRef: {namespace: REPO, name: NAME-robot}
---`

func TestMovingFromUpjet(t *testing.T) {
	if *peer == "" {
		t.Skip("needs an upjet provider: run make test-migrate")
	}
	e := env{harness.Harbor(t, fakeharbor.New()), t, t.TempDir()}
	e.startProviders()
	var manifests strings.Builder
	shops := *resources / 5
	for i := range shops {
		text := shop
		if i%2 == 1 {
			text = strings.Replace(text, userSecret, "", 1) // Nothing then records that Harbor has the password.
		}
		manifests.WriteString(strings.NewReplacer("NAME", fmt.Sprint("shop-", i), "REPO", e.Namespace).Replace(text))
	}
	var prunable []string
	for _, kind := range harborKinds {
		prunable = append(prunable, oldAPI+"/"+kind, ourAPI+"/Harbor"+kind)
	}
	e.commit(manifests.String())
	e.sync(prunable...)
	e.awaitAll(oldAPI, "", 5*shops)
	writes, robot := len(e.Cloud.Writes()), e.Secret("shop-0-robot", "attribute.secret")["attribute.secret"]
	stopWatching := e.watchForHarm()

	e.terrakind("convert -f . --write", 1, "it is live in the cluster")
	e.terrakind("migrate label/shop-0-by-name", 1, "refers to the HarborProject shop-0, which is not moving")
	e.terrakind("migrate", 0, fmt.Sprintf("%d to move, 0 moved already, 0 cannot move", 5*shops))
	if len(e.list(ourAPI, "Harbor")) > 0 || e.committed() != manifests.String() {
		t.Fatal("something was written")
	}

	// One shop is killed after every single write, and the rest at random.
	kills := 0
	for e.migrateUntilKilled(1, "project/shop-0", "label/shop-0-by-label", "user/shop-0", "user/shop-1", "robotaccount/shop-0") {
		kills++
	}
	random := rand.New(rand.NewPCG(1, 2))
	for e.migrateUntilKilled(1 + random.IntN(*resources)) {
		if kills++; kills%3 == 0 {
			e.sync(prunable...)
		}
	}
	t.Logf("moved %d resources through %d kills", 5*shops, kills)

	e.sync(prunable...)
	e.terrakind("convert -f . --write -n other", 1, "it has moved to the namespace "+e.Namespace)
	e.terrakind("convert -f . --write", 0, fmt.Sprintf("%d converted", 5*shops))
	e.sync(prunable...)
	e.awaitAll(oldAPI, "", 0)
	e.awaitAll(ourAPI, "Harbor", 5*shops)
	e.assertWrites(writes)
	stopWatching()
	for i := range shops {
		user, bot := e.secret(e.Namespace, fmt.Sprint("shop-", i-i%2, "-user")), e.secret(e.Namespace, fmt.Sprint("shop-", i, "-robot"))
		if string(user.Data["attribute.password"]) != "Their-password-1" || len(bot.Data["attribute.secret"]) == 0 || metav1.GetControllerOf(bot).Kind != "HarborRobotAccount" {
			t.Errorf("shop %d has the keys %v and %v", i, slices.Collect(maps.Keys(user.Data)), slices.Collect(maps.Keys(bot.Data)))
		}
	}
	var secrets corev1.SecretList
	harness.Check(t, e.Kube.List(t.Context(), &secrets, client.InNamespace(e.Namespace)))
	if slices.ContainsFunc(secrets.Items, func(s corev1.Secret) bool { return strings.HasSuffix(s.Name, "-moving") }) {
		t.Error("a Secret of the move is left over")
	}
	if string(e.secret(e.Namespace, "shop-0-robot").Data["attribute.secret"]) != robot {
		t.Error("the robot's secret has changed")
	}
}

func (e env) startProviders() {
	box, _ := harness.Sandbox(e.t)
	crds, err := sandbox.DecodeFiles(filepath.Join(box.Root, "bench", "generated", "migrate", "crds", "*.yaml"))
	harness.Check(e.t, err)
	harness.Check(e.t, e.Kube.InstallCRDs(e.t.Context(), crds...))
	for _, kind := range harborKinds {
		e.Install(ourAPI, "Harbor"+kind)
	}
	harness.Check(e.t, e.Kube.Configure(e.t.Context(), e.Cloud, "ClusterProviderConfig", e.Namespace, "credentials"))
	harness.Check(e.t, e.Kube.PutAll(e.t.Context(),
		"{apiVersion: v1, kind: Secret, metadata: {namespace: crossplane-system, name: password}, stringData: {password: Their-password-1}}"))
	cmd := exec.Command(*peer)
	cmd.Env = []string{"KUBECONFIG=" + e.Kube.Kubeconfig, "HARBOR_LOGIN=" + e.Cloud.Credentials}
	process, err := box.Start("upjet", cmd)
	harness.Check(e.t, err)
	e.t.Cleanup(process.Kill)
	e.StartProvider("--poll=30s")
}

func listOf(apiVersion, kind string) *unstructured.UnstructuredList {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(schema.FromAPIVersionAndKind(apiVersion, kind+"List"))
	return list
}

func (e env) list(apiVersion, prefix string) (all []unstructured.Unstructured) {
	for _, kind := range harborKinds {
		list := listOf(apiVersion, prefix+kind)
		harness.Check(e.t, e.Kube.List(e.t.Context(), list))
		all = append(all, list.Items...)
	}
	return all
}

// awaitAll waits for exactly that many objects, each Ready and Synced as it is now.
func (e env) awaitAll(apiVersion, prefix string, count int) {
	e.t.Helper()
	e.Eventually("the objects of "+apiVersion, func() error {
		all := e.list(apiVersion, prefix)
		for _, o := range all {
			conditions, _, _ := unstructured.NestedSlice(o.Object, "status", "conditions")
			if fine := slices.DeleteFunc(slices.Clone(conditions), func(item any) bool {
				c := item.(map[string]any)
				// upjet leaves the generation out of a condition that a background operation sets.
				current := apiVersion == oldAPI || c["observedGeneration"] == o.GetGeneration()
				return c["status"] != "True" || c["type"] != "Ready" && (c["type"] != "Synced" || !current)
			}); len(fine) != 2 {
				return fmt.Errorf("%s %s has %v", o.GetKind(), o.GetName(), conditions)
			}
		}
		if len(all) != count {
			return fmt.Errorf("there are %d", len(all))
		}
		return nil
	})
}

// migrateUntilKilled kills the command once the API server has taken that many
// of its writes, before it has the last answer. It is false if the command ended first.
func (e env) migrateUntilKilled(writes int, names ...string) bool {
	e.t.Helper()
	server, err := url.Parse(e.Kube.Config.Host)
	harness.Check(e.t, err)
	proxy := httputil.NewSingleHostReverseProxy(server)
	proxy.Transport, err = rest.TransportFor(e.Kube.Config)
	harness.Check(e.t, err)
	ctx, kill := context.WithCancel(e.t.Context())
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
	kubeconfig := filepath.Join(e.t.TempDir(), "kubeconfig")
	harness.Check(e.t, os.WriteFile(kubeconfig, fmt.Appendf(nil,
		"{current-context: a, contexts: [{name: a, context: {cluster: a}}], clusters: [{name: a, cluster: {server: %q}}]}", front.URL), 0o600))

	cmd := exec.CommandContext(ctx, harness.Build(e.t, "terrakind"), append([]string{"migrate", "--apply", "-n", e.Namespace}, names...)...)
	cmd.Env = []string{"KUBECONFIG=" + kubeconfig}
	output, err := cmd.CombinedOutput()
	if err != nil && ctx.Err() == nil {
		e.t.Fatalf("%v\n%s", err, output)
	}
	return err != nil
}

// watchForHarm fails the test if a Secret is deleted or loses a key, or if ours may write before upjet has confirmed its pause.
func (e env) watchForHarm() (stop func()) {
	kube, err := client.NewWithWatch(e.Kube.Config, client.Options{})
	harness.Check(e.t, err)
	ctx, cancel := context.WithCancel(e.t.Context())
	var watchers sync.WaitGroup
	each := func(list client.ObjectList, see func(watch.Event)) {
		// With no version, the API server waits for its cache to catch up with etcd, and may give up.
		events, err := kube.Watch(ctx, list, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})
		harness.Check(e.t, err)
		watchers.Go(func() {
			for event := range events.ResultChan() {
				if event.Type != watch.Error {
					see(event)
				}
			}
			if ctx.Err() == nil {
				e.t.Error("a watch ended early")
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
			e.t.Errorf("%s went back", key)
		}
	}
	for _, kind := range harborKinds {
		each(listOf(oldAPI, kind), func(event watch.Event) {
			o := event.Object.(*unstructured.Unstructured)
			first(stopped, kind+" "+o.GetName(), o, meta.IsPaused(o) && strings.Contains(fmt.Sprint(o.Object["status"]), "ReconcilePaused"))
		})
		each(listOf(ourAPI, "Harbor"+kind), func(event watch.Event) {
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
				e.t.Errorf("%s: ours could write at version %s, and upjet stopped at %q", key, version, stopped[key])
			}
		}
		if len(started) != *resources/5*5 {
			e.t.Errorf("ours was seen to take charge of %d", len(started))
		}
	})
	e.t.Cleanup(stop)
	return stop
}

// secretsKeepTheirKeys returns a check for each event of a watch on Secrets.
func (e env) secretsKeepTheirKeys() func(watch.Event) {
	keys := map[client.ObjectKey][]string{}
	return func(event watch.Event) {
		secret := event.Object.(*corev1.Secret)
		name := client.ObjectKeyFromObject(secret)
		lost := slices.ContainsFunc(keys[name], func(key string) bool { return len(secret.Data[key]) == 0 })
		if strings.HasPrefix(secret.Name, "shop-") && (lost || event.Type == watch.Deleted) {
			e.t.Errorf("the Secret %s was %s, and has %v of %v", name, event.Type, slices.Collect(maps.Keys(secret.Data)), keys[name])
		}
		if keys[name] == nil {
			keys[name] = slices.DeleteFunc(slices.Collect(maps.Keys(secret.Data)), func(key string) bool { return len(secret.Data[key]) == 0 })
		}
	}
}
