// Package tenants_test checks what docs/guarantees.md promises to those who share a provider:
// one owner for each resource, no lost secret or leaked resource, and no tenant that stalls another.
package tenants_test

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
	"github.com/terrakind/terrakind/test/faults"
	"github.com/terrakind/terrakind/test/harness"
)

func TestMain(m *testing.M) {
	if starts := os.Getenv(startsVariable); starts != "" {
		servePlugin(starts)
		return
	}
	harness.Main(m)
}

const (
	labels       = "/labels?scope=g"
	externalName = "crossplane.io/external-name"
	robot        = "level: system, permissions: [{kind: project, namespace: library, access: [{resource: repository, action: pull}]}]"
	noDelete     = "managementPolicies: [Observe, Create, Update, LateInitialize]"
	// noPolls leaves only events to wake a resource.
	noPolls = "--poll=24h"
)

// TestOneProvider runs its cases on one provider that serves the whole cluster, and polls each resource every
// 5 s. It is not parallel, so the tests that start providers of their own wait until it has ended.
func TestOneProvider(t *testing.T) {
	host := newTenant(t)
	host.serveCluster("--poll=5s", "--sync=5s", "--max-concurrent-operations=25")
	for name, run := range map[string]func(*tenant){
		"copy":                     copyIsANewResource,
		"second object":            secondObjectIsRefused,
		"owner turns observer":     observerLetsGoOnceReconciled,
		"same name at once":        sameNameAtOnce,
		"other namespace":          otherNamespaceIsRefused,
		"stranger after delete":    strangerAfterDelete,
		"stranger after refusal":   strangerAfterRefusal,
		"allowed namespaces":       allowedNamespaces,
		"shared generated Secret":  sharedGeneratedSecret,
		"orphan":                   orphanKeepsItsSecrets,
		"foreign Secrets":          foreignSecretsStay,
		"exact bytes":              secretsKeepTheirBytes,
		"config outlives resource": configOutlivesItsResource,
		"quick deletes":            func(e *tenant) { deleteQuickly(e, 20, true) },
		"overtaken deletion":       deletionMissesTheFinalizer,
		"finalizer removed":        finalizerRemovedByHand,
		"hanging cloud":            hangStallsNoOther,
		"operation limits":         operationsAreCapped,
		"throttling":               throttlingPausesTheConfig,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(newTenant(t))
		})
	}
}

// A tenant is a namespace with a cloud of its own behind a proxy.
type tenant struct {
	*harness.Env
	*faults.Proxy
	t       *testing.T
	console faults.Console
}

func newTenant(t *testing.T) *tenant {
	t.Helper()
	return wrap(t, harness.Harbor(t, fakeharbor.New()))
}

func wrap(t *testing.T, e *harness.Env) *tenant {
	return &tenant{Env: e, Proxy: faults.NewProxy(e.Cloud), t: t, console: faults.NewConsole(t, e.Cloud)}
}

// neighbour is another namespace whose ProviderConfig leads to the same cloud.
func (e *tenant) neighbour() *tenant {
	e.t.Helper()
	other := *e
	other.Env = harness.New(e.t)
	// The end of a test closes its cloud, and this one is another's.
	other.Cloud = e.Cloud
	e.t.Cleanup(func() { other.Cloud = nil })
	harness.Check(e.t, e.Kube.Configure(e.t.Context(), e.Cloud, "ProviderConfig", other.Namespace, "credentials"))
	return &other
}

// serveCluster starts a provider for all namespaces.
func (e *tenant) serveCluster(flags ...string) {
	e.t.Helper()
	provider := e.StartProvider(flags...)
	provider.Flags = slices.DeleteFunc(provider.Flags, func(flag string) bool { return strings.HasPrefix(flag, "--watch-namespace") })
	provider.Restart()
}

func watching(others ...*tenant) (flags []string) {
	for _, other := range others {
		flags = append(flags, "--watch-namespace="+other.Namespace)
	}
	return flags
}

// apply applies a managed resource, of a kind such as "HarborLabel" or "ec2/VPC". more are further entries of its spec.
func (e *tenant) apply(kind, name, forProvider string, more ...string) *harness.Object {
	e.t.Helper()
	return e.adopt(kind, name, "", forProvider, more...)
}

func (e *tenant) adopt(kind, name, external, forProvider string, more ...string) *harness.Object {
	e.t.Helper()
	group, annotations := e.Cloud.Group(), ""
	if service, rest, ok := strings.Cut(kind, "/"); ok {
		group, kind = service+"."+group, rest
	}
	if external != "" {
		annotations = fmt.Sprintf("%s: %q", externalName, external)
	}
	return e.Apply(fmt.Sprintf("{apiVersion: %s/v1beta1, kind: %s, metadata: {name: %s, annotations: {%s}}, spec: {forProvider: {%s}, %s}}",
		group, kind, name, annotations, forProvider, strings.Join(more, ", ")))[0]
}

func (e *tenant) labels(prefix string, n int, more ...string) (all harness.Objects) {
	e.t.Helper()
	for i := range n {
		all = append(all, e.apply("HarborLabel", fmt.Sprint(prefix, i), "", more...))
	}
	return all
}

// clone creates what kubectl get shows of an object under another name, and without the annotations that are listed.
func (e *tenant) clone(o *harness.Object, name string, without ...string) *harness.Object {
	e.t.Helper()
	u := o.Get()
	for _, field := range []string{"uid", "resourceVersion", "managedFields"} {
		unstructured.RemoveNestedField(u.Object, "metadata", field)
	}
	for _, annotation := range without {
		unstructured.RemoveNestedField(u.Object, "metadata", "annotations", annotation)
	}
	u.SetName(name)
	u.SetNamespace(e.Namespace)
	harness.Check(e.t, e.Kube.Create(e.t.Context(), u))
	return e.Object(u.GetAPIVersion(), u.GetKind(), name)
}

// config applies a config for a cloud, and returns the entry of a spec that uses it. more are further entries of its own spec.
func (e *tenant) config(kind, name string, cloud *sandbox.Cloud, more ...string) string {
	e.t.Helper()
	e.SetSecret(name, map[string]string{"credentials": cloud.Credentials})
	e.Apply(fmt.Sprintf("{apiVersion: %s/v1beta1, kind: %s, metadata: {name: %s}, spec: {credentials: {source: Secret, secretRef: {namespace: %s, name: %[3]s, key: credentials}}, %[5]s}}",
		cloud.Group(), kind, name, e.Namespace, strings.Join(more, ", ")))
	return fmt.Sprintf("providerConfigRef: {kind: %s, name: %s}", kind, name)
}

func annotate(o *harness.Object, key, value string) *harness.Object {
	return o.Patch(fmt.Sprintf("{metadata: {annotations: {%s: %q}}}", key, value))
}

// reconcileAgain returns when the provider has seen the object once more.
func reconcileAgain(o *harness.Object) *harness.Object {
	token := o.Get().GetResourceVersion()
	return annotate(o, "crossplane.io/reconcile-requested-at", token).WaitField("status.lastHandledReconcileAt", token)
}

func refused(o *harness.Object, reason string) string {
	return o.WaitCondition("Synced", "False", reason).Message
}

func user(name, secret string) string {
	return fmt.Sprintf("fullName: Example, email: %s@example.com, passwordSecretRef: {name: %s, key: %[1]s, generate: true}", name, secret)
}

func publishTo(secret string) string { return "writeConnectionSecretToRef: {name: " + secret + "}" }

// inHarbor returns a collection as "name" or "name=description", sorted.
func (e *tenant) inHarbor(path string) (names []string) {
	e.t.Helper()
	for _, item := range e.console.HarborList(path) {
		names = append(names, strings.TrimSuffix(item.Name+item.Username+"="+item.Description, "="))
	}
	slices.Sort(names)
	return names
}

func (e *tenant) strangersLabel(name string) {
	e.t.Helper()
	e.console.Harbor(http.MethodPost, "/labels", fmt.Sprintf(`{"name": %q, "description": "theirs", "scope": "g"}`, name))
}

// equal compares values as fmt prints them.
func (e *tenant) equal(what string, got, want any) {
	e.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		e.t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// becomes is equal for a value that may take a while.
func (e *tenant) becomes(what string, get func() any, want any) {
	e.t.Helper()
	e.Eventually(fmt.Sprintf("%s to be %v", what, want), func() error {
		if got := get(); fmt.Sprint(got) != fmt.Sprint(want) {
			return fmt.Errorf("it is %v", got)
		}
		return nil
	})
}

func (e *tenant) struck(rule *faults.Rule, times int) {
	e.t.Helper()
	e.becomes(fmt.Sprintf("the hits of %q", rule), func() any { return min(rule.Hits(), times) }, times)
}

// writes counts the provider's writes to the cloud whose action matches.
func (e *tenant) writes(pattern string) int {
	matches := regexp.MustCompile(pattern).MatchString
	return len(slices.DeleteFunc(e.Cloud.Writes(), func(c sandbox.Call) bool { return !matches(c.Action) }))
}

// secret returns nil if there is none.
func (e *tenant) secret(namespace, name string) *corev1.Secret {
	e.t.Helper()
	var secret corev1.Secret
	if err := e.Kube.Get(e.t.Context(), client.ObjectKey{Namespace: namespace, Name: name}, &secret); err != nil {
		harness.Check(e.t, client.IgnoreNotFound(err))
		return nil
	}
	return &secret
}

func (e *tenant) state(namespace string, uid types.UID) *corev1.Secret {
	e.t.Helper()
	return e.secret(namespace, "terrakind-state-"+string(uid))
}

// kept returns what the provider keeps of one kind for the objects of the namespace.
func (e *tenant) kept(apiVersion, kind string) (ours []unstructured.Unstructured) {
	e.t.Helper()
	var list unstructured.UnstructuredList
	list.SetAPIVersion(apiVersion)
	list.SetKind(kind)
	harness.Check(e.t, e.Kube.List(e.t.Context(), &list, client.InNamespace(sandbox.SystemNamespace)))
	return slices.DeleteFunc(list.Items, func(u unstructured.Unstructured) bool {
		return !strings.Contains(u.GetAnnotations()["terrakind.io/owner"], " "+e.Namespace+"/")
	})
}

func (e *tenant) claims() []unstructured.Unstructured {
	return e.kept("coordination.k8s.io/v1", "Lease")
}
func (e *tenant) states() []unstructured.Unstructured { return e.kept("v1", "Secret") }

func (e *tenant) awaitWarning(o *harness.Object, pattern string) {
	e.t.Helper()
	e.Eventually("a warning about "+o.String(), func() error {
		if all := o.Warnings(); !slices.ContainsFunc(all, regexp.MustCompile(pattern).MatchString) {
			return fmt.Errorf("none of %q matches %s", all, pattern)
		}
		return nil
	})
}
