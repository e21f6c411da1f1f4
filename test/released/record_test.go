package released

import (
	"encoding/json"
	"flag"
	"net/http"
	"net/http/httputil"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/test/harness"
)

var release = flag.String("release", "", "record the clusters that the providers in this folder make")

func TestRecordClusters(t *testing.T) {
	if *release == "" {
		t.Skip("make record-clusters runs this")
	}
	for name, start := range clouds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := start(t)
			r := &recording{Namespace: e.Namespace, URL: e.Cloud.URL, Account: e.Cloud.Account}
			r.recordWrites(t, e.Cloud)
			provider := e.StartProvider()
			provider.Binary = filepath.Join(*release, "provider-"+name)
			provider.Restart()
			objects := e.ApplyFile("test/released/testdata/" + name + "-cluster.yaml").WaitReady()
			e.AwaitPolls(2)
			provider.Stop()
			r.recordObjects(t, e, objects)
			text, err := json.MarshalIndent(r, "", " ")
			harness.Check(t, err)
			harness.Check(t, os.WriteFile(recordingOf(name), append(text, '\n'), 0o644))
		})
	}
}

// recordWrites lets them through one at a time, so that a replay hands out the same IDs.
func (r *recording) recordWrites(t *testing.T, cloud *sandbox.Cloud) {
	var turn sync.Mutex
	cloud.Intercept(func(call sandbox.Call, emulator http.Handler) http.Handler {
		if !call.Write {
			return emulator
		}
		return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			turn.Lock()
			defer turn.Unlock()
			text, err := httputil.DumpRequest(request, true)
			if err != nil {
				t.Error(err)
			}
			r.Writes = append(r.Writes, string(text))
			emulator.ServeHTTP(w, request)
		})
	})
}

func (r *recording) recordObjects(t *testing.T, e *harness.Env, objects harness.Objects) {
	t.Helper()
	for _, o := range objects {
		if u := o.Get(); u.GetKind() != "Secret" {
			for _, field := range []string{"managedFields", "resourceVersion", "creationTimestamp", "generation"} {
				unstructured.RemoveNestedField(u.Object, "metadata", field)
			}
			r.Resources = append(r.Resources, u)
		}
	}
	var secrets corev1.SecretList
	harness.Check(t, e.Kube.List(t.Context(), &secrets))
	for _, s := range secrets.Items {
		if (s.Namespace != e.Namespace || s.Name == "credentials") && !strings.Contains(s.Annotations["terrakind.io/owner"], " "+e.Namespace+"/") {
			continue
		}
		kept := corev1.Secret{Type: s.Type, StringData: map[string]string{}, ObjectMeta: metav1.ObjectMeta{
			Namespace: s.Namespace, Name: s.Name, Labels: s.Labels, Annotations: s.Annotations, OwnerReferences: s.OwnerReferences,
		}}
		for key, value := range s.Data {
			kept.StringData[key] = string(value)
		}
		r.Secrets = append(r.Secrets, kept)
	}
}
