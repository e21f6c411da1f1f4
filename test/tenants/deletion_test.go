package tenants_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/test/faults"
	"github.com/terrakind/terrakind/test/harness"
)

// deleteQuickly deletes each of n labels between 0 and 1,000 ms after its create. Harbor takes 300 ms over a write.
// A busy provider would never see them, so with fromFinalizer the time counts from when it has.
func deleteQuickly(e *tenant, n int, fromFinalizer bool) {
	first := e.apply("HarborLabel", "first", "")
	model := first.Get()
	first.WaitReady().Delete()
	e.Before("^(POST|DELETE) ", func(w http.ResponseWriter, r *http.Request, rest http.Handler) {
		time.Sleep(300 * time.Millisecond)
		rest.ServeHTTP(w, r)
	})
	const atOnce = 10
	var group sync.WaitGroup
	for worker := range atOnce {
		group.Go(func() {
			for i := worker; i < n; i += atOnce {
				label := &unstructured.Unstructured{Object: map[string]any{"spec": model.DeepCopy().Object["spec"]}}
				label.SetGroupVersionKind(first.GVK)
				label.SetNamespace(e.Namespace)
				label.SetName(fmt.Sprint("label-", i))
				// Most delays are short, since that is when the finalizer is added.
				share := float64(i) / float64(n)
				if err := e.createAndDelete(label, time.Duration(share*share*float64(time.Second)), fromFinalizer); err != nil {
					e.t.Error(err)
				}
			}
		})
	}
	group.Wait()
	e.becomes("the number of state Secrets", func() any { return len(e.states()) }, 0)
	e.equal("labels", e.inHarbor(labels), "[]")
	e.becomes("the number of claims", func() any { return len(e.claims()) }, 0)
	creates := e.writes("^POST") - 1
	e.t.Logf("%d objects, of which %d came to a create, left nothing", n, creates)
	e.equal("whether any came to a create", creates > 0, true)
}

// createAndDelete returns when the object has gone.
func (e *tenant) createAndDelete(u *unstructured.Unstructured, delay time.Duration, fromFinalizer bool) error {
	ctx, cancel := context.WithTimeout(e.t.Context(), e.Patience)
	defer cancel()
	err := e.Kube.Create(ctx, u)
	for err == nil && fromFinalizer && len(u.GetFinalizers()) == 0 {
		time.Sleep(100 * time.Millisecond)
		err = e.Kube.Get(ctx, client.ObjectKeyFromObject(u), u)
	}
	if time.Sleep(delay); err == nil {
		err = e.Kube.Delete(ctx, u)
	}
	for ; err == nil; time.Sleep(100 * time.Millisecond) {
		err = e.Kube.Get(ctx, client.ObjectKeyFromObject(u), u)
	}
	return client.IgnoreNotFound(err)
}

// overtake has the provider add its finalizer to a label, and create it, while a webhook holds the request that deletes
// the object. The API server has seen no finalizer by then, and so does not wait for it. finish lets the request go on.
func (e *tenant) overtake(name string) (finish func()) {
	e.t.Helper()
	var calls atomic.Int64
	held, release := make(chan struct{}), make(chan struct{})
	hold := sync.OnceFunc(func() {
		close(held)
		select {
		case <-release:
		case <-e.t.Context().Done():
		}
	})
	webhook := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if json.NewDecoder(r.Body).Decode(&review) != nil {
			return
		}
		if calls.Add(1); !*review.Request.DryRun {
			hold()
		}
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
		_ = json.NewEncoder(w).Encode(review) // The delete fails if this does.
	}))
	e.t.Cleanup(webhook.Close)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: webhook.Certificate().Raw})
	e.Apply(fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: %[1]s}
webhooks:
  - name: slow.example.com
    clientConfig: {url: %q, caBundle: %s}
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    objectSelector: {matchLabels: {overtaken: "yes"}}
    rules: [{apiGroups: [harbor.terrakind.io], apiVersions: ["*"], operations: [DELETE], resources: [harborlabels]}]
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 30`, e.Namespace, webhook.URL, base64.StdEncoding.EncodeToString(authority)))

	// The label waits for a ProviderConfig, and so has no finalizer.
	label := e.apply("HarborLabel", name, "", "providerConfigRef: {kind: ProviderConfig, name: late}").Patch(`metadata: {labels: {overtaken: "yes"}}`)
	refused(label, "Waiting")
	object := label.Get()
	e.equal("finalizers", object.GetFinalizers(), "[]")
	e.becomes("the webhook's start", func() any {
		harness.Check(e.t, e.Kube.Delete(e.t.Context(), object.DeepCopy(), client.DryRunAll))
		return calls.Load() > 0
	}, true)
	deleted := make(chan error, 1)
	go func() { deleted <- e.Kube.Delete(e.t.Context(), object.DeepCopy()) }()
	<-held
	e.config("ProviderConfig", "late", e.Cloud)
	e.equal("finalizers", label.WaitReady().Get().GetFinalizers(), "[finalizer.managedresource.crossplane.io]")
	return func() {
		close(release)
		harness.Check(e.t, <-deleted)
		e.equal("whether the object went at once", e.Kube.Get(e.t.Context(), client.ObjectKeyFromObject(object), object) != nil, true)
	}
}

func deletionMissesTheFinalizer(e *tenant) {
	finish := e.overtake("overtaken")
	finish()
	e.becomes("labels", func() any { return e.inHarbor(labels) }, "[]")
	e.becomes("the number of state Secrets", func() any { return len(e.states()) }, 0)
}

func TestDeletionThatMissesTheFinalizerOutlastsAKill(t *testing.T) {
	t.Parallel()
	e := newTenant(t)
	provider := e.StartProvider()
	released, forced := e.apply("HarborLabel", "released", "").WaitReady(), e.apply("HarborLabel", "forced", "").WaitReady()
	finish := e.overtake("overtaken")
	provider.Kill()
	finish()
	// These two look the same to the next process, but a person has asked to keep their resources.
	released.Patch("metadata: {finalizers: null}").Delete()
	forced.StartDelete()
	forced.Patch("metadata: {finalizers: null}").WaitGone()

	provider.Flags = append(provider.Flags, "--sync=2s")
	provider.Start()
	e.becomes("the number of state Secrets", func() any { return len(e.states()) }, 0)
	e.equal("labels", e.inHarbor(labels), "[forced released]")
}

func finalizerRemovedByHand(e *tenant) {
	label := e.apply("HarborLabel", "kept", "").WaitReady()
	annotate(label, "crossplane.io/paused", "true").WaitCondition("Synced", "False", "ReconcilePaused")
	label.Patch("metadata: {finalizers: null}").Delete()
	e.awaitWarning(label, "^ResourceLeftBehind: .*its resource kept ")
	e.equal("labels", e.inHarbor(labels), "[kept]")
	e.adopt("HarborLabel", "next", "kept", "").WaitReady()
}

// A deletion in the foreground takes the ProviderConfigUsage first.
func configOutlivesItsResource(e *tenant) {
	label, config := e.apply("HarborLabel", "release", "").WaitReady(), e.Object("harbor.terrakind.io/v1beta1", "ProviderConfig", "default")
	usage := e.Object("harbor.terrakind.io/v1beta1", "ProviderConfigUsage", string(label.Get().GetUID()))
	used := usage.Get()
	busy := e.Before("^DELETE ", faults.Refuse("harbor", http.StatusPreconditionFailed, "PRECONDITION"))
	for _, o := range []*harness.Object{config, label} {
		harness.Check(e.t, e.Kube.Delete(e.t.Context(), o.Get(), client.PropagationPolicy(metav1.DeletePropagationForeground)))
	}
	// The garbage collector takes up to a minute to learn of a new kind.
	harness.Check(e.t, client.IgnoreNotFound(e.Kube.Delete(e.t.Context(), used)))
	usage.WaitGone()
	e.struck(busy, 3)
	config.Get()
	busy.Lift()
	label.WaitGone()
	config.WaitGone()
	e.equal("labels", e.inHarbor(labels), "[]")
}
