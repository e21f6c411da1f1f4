package released

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
	"github.com/terrakind/terrakind/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// A recording is what a release left in a cluster and in a cloud.
type recording struct {
	// Namespace, URL and Account were the recording's own. A test puts its own in their place.
	Namespace, URL, Account string
	// Writes are the requests that made the cloud's resources.
	Writes    []string
	Resources []*unstructured.Unstructured
	// Secrets are those of the namespace, and the state Secrets.
	Secrets []corev1.Secret
}

var clouds = map[string]func(testing.TB) *harness.Env{
	"aws":    harness.AWS,
	"harbor": func(t testing.TB) *harness.Env { return harness.Harbor(t, fakeharbor.New()) },
}

func recordingOf(cloud string) string { return "testdata/" + cloud + "-cluster.json" }

// load reads a recording as if it had been made in e.
func load(t *testing.T, e *harness.Env) (r recording) {
	t.Helper()
	text, err := os.ReadFile(recordingOf(e.Cloud.Name))
	harness.Check(t, err)
	harness.Check(t, json.Unmarshal(text, &r))
	places := []string{r.Namespace, e.Namespace, strings.TrimPrefix(r.URL, "http://"), strings.TrimPrefix(e.Cloud.URL, "http://")}
	if r.Account != "" {
		places = append(places, r.Account, e.Cloud.Account)
	}
	harness.Check(t, json.Unmarshal([]byte(strings.NewReplacer(places...).Replace(string(text))), &r))
	for _, write := range r.Writes {
		replay(t, e.Cloud, write)
	}
	return r
}

func replay(t *testing.T, cloud *sandbox.Cloud, write string) {
	t.Helper()
	// A body may have changed its length, so it is all that follows the header.
	head, body, _ := strings.Cut(write, "\r\n\r\n")
	request, err := http.ReadRequest(bufio.NewReader(strings.NewReader(head + "\r\n\r\n")))
	harness.Check(t, err)
	request.URL, err = url.Parse(cloud.DirectURL + request.URL.RequestURI())
	harness.Check(t, err)
	request.RequestURI, request.Body, request.ContentLength = "", io.NopCloser(strings.NewReader(body)), int64(len(body))
	answer, err := cloud.Client().Do(request.WithContext(t.Context()))
	harness.Check(t, err)
	defer answer.Body.Close()
	if answer.StatusCode >= http.StatusBadRequest {
		t.Fatalf("the emulator answers %s to %s", answer.Status, write)
	}
}

// install stores the recording's objects. They get new UIDs, which the Secrets must follow.
func (r recording) install(t *testing.T, e *harness.Env) (objects harness.Objects, secrets []corev1.Secret) {
	t.Helper()
	var uids []string
	for _, o := range r.Resources {
		e.Install(o.GetAPIVersion(), o.GetKind())
		was, status := string(o.GetUID()), o.Object["status"]
		o.SetUID("")
		harness.Check(t, e.Kube.Create(t.Context(), o))
		o.Object["status"] = status
		harness.Check(t, e.Kube.Status().Update(t.Context(), o))
		uids, objects = append(uids, was, string(o.GetUID())), append(objects, e.Object(o.GetAPIVersion(), o.GetKind(), o.GetName()))
	}
	text, err := json.Marshal(r.Secrets)
	harness.Check(t, err)
	harness.Check(t, json.Unmarshal([]byte(strings.NewReplacer(uids...).Replace(string(text))), &secrets))
	for _, secret := range secrets {
		harness.Check(t, e.Kube.Create(t.Context(), secret.DeepCopy()))
	}
	return objects, secrets
}

// reconcile returns when the provider has reported on each object, whose status says Ready from the start.
func reconcile(objects harness.Objects, token string) harness.Objects {
	for _, o := range objects {
		o.Patch("metadata: {annotations: {crossplane.io/reconcile-requested-at: " + token + "}}")
	}
	for _, o := range objects {
		o.WaitField("status.lastHandledReconcileAt", token)
	}
	return objects
}

func TestClusterOfTheReleaseIsUpgraded(t *testing.T) {
	for name, start := range clouds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := start(t)
			objects, secrets := load(t, e).install(t, e)
			e.StartProvider("--poll=24h")
			reconcile(objects, "upgraded").WaitReady()
			if writes := e.Cloud.Writes(); len(writes) > 0 {
				t.Errorf("the upgrade wrote to the cloud: %v", writes)
			}
			for _, was := range secrets {
				for key, value := range was.StringData {
					if was.Namespace == e.Namespace && e.Secret(was.Name)[key] != value {
						t.Errorf("key %s of Secret %s has changed", key, was.Name)
					}
				}
			}
			e.DeleteAll()
			if len(e.Cloud.Writes()) == 0 {
				t.Error("deleting the objects deleted nothing")
			}
		})
	}
}

// A later release of the Terraform provider may store a state that this one cannot read.
func TestRollbackPastANewerStateDamagesNothing(t *testing.T) {
	t.Parallel()
	e := clouds["harbor"](t)
	provider := e.StartProvider()
	project := func(name string) *harness.Object {
		return e.Apply("{apiVersion: harbor.terrakind.io/v1beta1, kind: HarborProject, metadata: {name: " + name + "}, spec: {forProvider: {}}}")[0].WaitReady()
	}
	newer, other := project("newer"), project("other")
	provider.Stop()
	state := func() (secret corev1.Secret) {
		harness.Check(t, e.Kube.Get(t.Context(), client.ObjectKey{Namespace: sandbox.SystemNamespace, Name: "terrakind-state-" + string(newer.Get().GetUID())}, &secret))
		return secret
	}
	raised := state()
	raised.Data["record.json"] = []byte(strings.Replace(string(raised.Data["record.json"]), `"attributes":{`, `"schemaVersion":9,"attributes":{"added":true,`, 1))
	harness.Check(t, e.Kube.Update(t.Context(), &raised))
	writes := len(e.Cloud.Writes())
	provider.Start()

	const refusal = "the state has schema version 9, and this release knows only 0; go back to the newer release"
	newer.Patch("spec: {forProvider: {public: true}}").WaitCondition("Synced", "False", refusal)
	newer.StartDelete()
	newer.WaitCondition("Ready", "False", "Deleting")
	newer.WaitCondition("Synced", "False", refusal)
	reconcile(harness.Objects{other}, "rolled-back").WaitReady()
	if now := state(); now.ResourceVersion != raised.ResourceVersion || len(e.Cloud.Writes()) != writes {
		t.Errorf("the state is now %s, and the cloud got %v", now.Data["record.json"], e.Cloud.Writes()[writes:])
	}
}

func TestManifestsOfTheReleaseAreAdmitted(t *testing.T) {
	t.Parallel()
	e := harness.New(t)
	manifests, err := sandbox.DecodeFiles("testdata/manifests.yaml")
	harness.Check(t, err)
	for _, o := range manifests {
		e.Install(o.GetAPIVersion(), o.GetKind())
		if o.GetKind() != "ClusterProviderConfig" {
			o.SetNamespace(e.Namespace)
		}
		if err := e.Kube.Create(t.Context(), o, client.DryRunAll, client.FieldValidation("Strict")); err != nil {
			t.Errorf("%s %s: %v", o.GetKind(), o.GetName(), err)
		}
	}
}
