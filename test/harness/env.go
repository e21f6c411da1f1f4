package harness

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/internal/sandbox"
	"github.com/terrakind/terrakind/internal/sandbox/fakeazure"
)

// An Env is one test's share of the sandbox.
type Env struct {
	Namespace string
	// Kube has an administrator's rights.
	Kube *sandbox.Cluster
	// Cloud is what the ProviderConfig "default" points at, through the key
	// "credentials" of the Secret "credentials".
	Cloud *sandbox.Cloud
	// Patience bounds each wait.
	Patience time.Duration

	t         testing.TB
	objects   Objects
	providers []*Provider
}

var (
	serial      atomic.Int64
	notInALabel = regexp.MustCompile(`[^a-z0-9]+`)
)

// New gives a test a namespace and nothing else.
func New(t testing.TB) *Env {
	t.Helper()
	_, kube := Sandbox(t)
	name := notInALabel.ReplaceAllString(strings.ToLower(t.Name()), "-")
	e := &Env{t: t, Kube: kube, Patience: patience, Namespace: fmt.Sprintf("%.40s-%d", name, serial.Add(1))}
	Check(t, kube.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: e.Namespace}}))
	t.Cleanup(e.finish)
	return e
}

// AWS gives a test a namespace, and an account of its own on moto.
func AWS(t testing.TB) *Env {
	t.Helper()
	return New(t).connect(AWSAccount(t))
}

// AWSAccount opens an empty account on moto.
func AWSAccount(t testing.TB) *sandbox.Cloud {
	t.Helper()
	Sandbox(t)
	m, err := moto()
	Check(t, err)
	return m.Account(fmt.Sprintf("1%011d", serial.Add(1)))
}

// Azure gives a test a namespace that is set up for a fake Resource Manager.
func Azure(t testing.TB, fake *fakeazure.Server) *Env {
	t.Helper()
	e := New(t)
	return e.connect(box.ServeAzure(fake))
}

// Harbor gives a test a namespace that is set up for a fake Harbor.
func Harbor(t testing.TB, fake http.Handler) *Env {
	t.Helper()
	e := New(t)
	return e.connect(box.ServeHarbor(fake))
}

func (e *Env) connect(cloud *sandbox.Cloud) *Env {
	e.t.Helper()
	e.Cloud = cloud
	once(e.t, "prepare "+cloud.Name, func() (string, error) {
		return patiently(func(ctx context.Context) (string, error) { return "", e.Kube.Prepare(ctx, cloud) })
	})
	Check(e.t, e.Kube.Configure(e.t.Context(), cloud, "ProviderConfig", e.Namespace, "credentials"))
	return e
}

func (e *Env) finish() {
	if e.t.Failed() {
		e.t.Log(e.report())
	}
	for _, p := range e.providers {
		p.Kill()
	}
	if e.Cloud != nil {
		e.Cloud.Close()
	}
	e.releaseClaims()
}

// releaseClaims keeps the test's objects from owning the resources of a later test, whose emulator may get the same port.
func (e *Env) releaseClaims() {
	var claims coordinationv1.LeaseList
	Check(e.t, e.Kube.List(background(e.t), &claims, client.InNamespace(sandbox.SystemNamespace), client.HasLabels{"terrakind.io/claim"}))
	for i := range claims.Items {
		if claim := &claims.Items[i]; strings.Contains(claim.Annotations["terrakind.io/owner"], " "+e.Namespace+"/") {
			Check(e.t, client.IgnoreNotFound(e.Kube.Delete(background(e.t), claim)))
		}
	}
}

// Eventually polls check until it passes. what completes "waiting for".
func (e *Env) Eventually(what string, check func() error) {
	e.t.Helper()
	for deadline := time.Now().Add(e.Patience); ; time.Sleep(200 * time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		for _, p := range e.providers {
			if p.process != nil && p.process.Err() != nil {
				e.t.Fatalf("while waiting for %s: %v", what, p.process.Err())
			}
		}
		if time.Now().After(deadline) {
			e.t.Fatalf("gave up waiting for %s after %s: %v", what, e.Patience, err)
		}
	}
}

// Secret waits for a Secret of the namespace to hold data, keys among them, and returns the data.
func (e *Env) Secret(name string, keys ...string) map[string]string {
	e.t.Helper()
	var secret corev1.Secret
	e.Eventually("Secret "+name, func() error {
		if err := e.Kube.Get(e.t.Context(), client.ObjectKey{Namespace: e.Namespace, Name: name}, &secret); err != nil {
			return err
		}
		for _, key := range keys {
			if len(secret.Data[key]) == 0 {
				return fmt.Errorf("it has no key %q", key)
			}
		}
		if len(secret.Data) == 0 {
			return fmt.Errorf("%s is empty", name)
		}
		return nil
	})
	data := map[string]string{}
	for key, value := range secret.Data {
		data[key] = string(value)
	}
	return data
}

// SetSecret creates a Secret in the namespace, or replaces its data.
func (e *Env) SetSecret(name string, data map[string]string) {
	e.t.Helper()
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: e.Namespace, Name: name}, StringData: data}
	err := e.Kube.Update(e.t.Context(), secret)
	if client.IgnoreNotFound(err) == nil && err != nil {
		err = e.Kube.Create(e.t.Context(), secret)
	}
	Check(e.t, err)
}
