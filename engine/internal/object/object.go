// Package object is the engine's way to a managed resource in the cluster, whether or not its kind has a Go type.
package object

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/engine/internal/lifecycle"
	"github.com/terrakind/terrakind/engine/internal/reconcile"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// Managed is a managed resource of any kind.
type Managed interface {
	resource.ModernManaged
	Parts() kind.Parts
}

// Ready reports whether the status says so.
func Ready(o Managed) bool { return o.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue }

// An Object is a [reconcile.Object]: one reconcile's copy of a managed resource, which its writes keep current.
type Object struct {
	Managed
	GVK schema.GroupVersionKind
	// Spec is the spec as JSON. Resolving references adds to it.
	Spec map[string]any
	// Generation is the one that this reconcile reports on.
	Generation int64

	// client is nil if nothing may be written.
	client  client.Client
	policy  managed.ManagementPoliciesChecker
	allowed lifecycle.Policy
	onWrite func(Managed)
	// extraSecret is the name that the spec gives the kind's extra Secret.
	extraSecret string
}

// New wraps a copy that the caller gives up. onWrite is told of each write. With no client, writes change only the copy.
func New(o Managed, gvk schema.GroupVersionKind, c client.Client, onWrite func(Managed), extraSecretField string) (*Object, error) {
	o.GetObjectKind().SetGroupVersionKind(gvk)
	wrapped := &Object{Managed: o, GVK: gvk, Generation: o.GetGeneration(), client: c, onWrite: onWrite}
	wrapped.policy = managed.NewManagementPoliciesResolver(true, o.GetManagementPolicies())
	wrapped.allowed = policyOf(wrapped.policy)
	err := value.Recode(o.Parts().Spec, &wrapped.Spec)
	wrapped.extraSecret, _ = wrapped.Section(extraSecretField)["name"].(string)
	return wrapped, err
}

// PolicyOf says which writes management policies allow.
func PolicyOf(policies xpv2.ManagementPolicies) lifecycle.Policy {
	return policyOf(managed.NewManagementPoliciesResolver(true, policies))
}

func policyOf(p managed.ManagementPoliciesChecker) lifecycle.Policy {
	return lifecycle.Policy{Create: p.ShouldCreate(), Update: p.ShouldUpdate(), Delete: p.ShouldDelete()}
}

// Section returns an object of the spec, such as forProvider.
func (o *Object) Section(name string) map[string]any {
	section, _ := o.Spec[name].(map[string]any)
	return section
}

// SecretNames returns those of the connection Secret and the kind's extra one. Either may be empty.
func (o *Object) SecretNames() (connection, extra string) {
	if ref := o.GetWriteConnectionSecretToReference(); ref != nil {
		connection = ref.Name
	}
	return connection, o.extraSecret
}

// Validate refuses management policies that Crossplane does not support.
func (o *Object) Validate() error {
	if err := o.policy.Validate(); err != nil && !meta.IsPaused(o) {
		return lifecycle.Errorf(lifecycle.Refused, "spec.managementPolicies is %v, a combination that Crossplane does not support", o.GetManagementPolicies())
	}
	return nil
}

// Facts describes the object as it is now.
func (o *Object) Facts() lifecycle.Object {
	connection, extra := o.SecretNames()
	finalizers, policy := o.GetFinalizers(), o.allowed
	policy.Delete = policy.Delete && o.Spec["deletionPolicy"] != string(xpv2.DeletionOrphan)
	return lifecycle.Object{
		Name:            Name(o.GVK.GroupKind(), client.ObjectKeyFromObject(o)),
		Annotations:     o.GetAnnotations(),
		Policy:          policy,
		Paused:          meta.IsPaused(o) || o.policy.IsPaused(),
		Deleting:        meta.WasDeleted(o),
		Finalizer:       slices.Contains(finalizers, managed.FinalizerName),
		Foreground:      slices.Contains(finalizers, metav1.FinalizerDeleteDependents),
		OtherFinalizers: slices.ContainsFunc(finalizers, func(name string) bool { return name != managed.FinalizerName }),
		Ready:           Ready(o),
		WantsSecret:     connection != "" || extra != "",
	}
}

// Name names an object to people, and in state Secrets and claims.
func Name(kind schema.GroupKind, key types.NamespacedName) string {
	return kind.String() + " " + key.String()
}

// A patch is a JSON merge patch.
type patch struct {
	Metadata struct {
		UID             types.UID `json:"uid"`
		ResourceVersion string    `json:"resourceVersion"`
		// A nil annotation is removed.
		Annotations map[string]*string `json:"annotations,omitempty"`
		Finalizers  []string           `json:"finalizers,omitzero"`
	} `json:"metadata"`
	Spec map[string]any `json:"spec,omitempty"`
}

// Annotate adds our finalizer, and changes annotations.
func (o *Object) Annotate(ctx context.Context, annotations map[string]string) error {
	var finalizers []string
	if !meta.FinalizerExists(o, managed.FinalizerName) && !meta.WasDeleted(o) {
		finalizers = append(slices.Clone(o.GetFinalizers()), managed.FinalizerName)
	}
	return o.patch(ctx, annotations, finalizers, nil)
}

// PatchSpec merges spec into the stored one, and changes annotations with it.
func (o *Object) PatchSpec(ctx context.Context, spec map[string]any, annotations map[string]string) error {
	err := o.patch(ctx, annotations, nil, spec)
	o.Generation = o.GetGeneration()
	return err
}

// RemoveFinalizer lets the object go.
func (o *Object) RemoveFinalizer(ctx context.Context) error {
	if !meta.FinalizerExists(o, managed.FinalizerName) {
		return nil
	}
	return o.patch(ctx, nil, slices.DeleteFunc(slices.Clone(o.GetFinalizers()), func(name string) bool { return name == managed.FinalizerName }), nil)
}

// patch changes the object, unless it has changed since it was read.
func (o *Object) patch(ctx context.Context, annotations map[string]string, finalizers []string, spec map[string]any) error {
	p := patch{Spec: spec}
	p.Metadata.UID, p.Metadata.ResourceVersion, p.Metadata.Finalizers = o.GetUID(), o.GetResourceVersion(), finalizers
	p.Metadata.Annotations = make(map[string]*string, len(annotations))
	for key, text := range annotations {
		if p.Metadata.Annotations[key] = nil; text != "" {
			p.Metadata.Annotations[key] = &text
		}
	}
	if o.client == nil {
		return nil
	}
	data, err := json.Marshal(p)
	if err != nil {
		return err
	}
	merge := client.RawPatch(types.MergePatchType, data)
	if spec == nil {
		return o.patchMetadata(ctx, merge)
	}
	// The answer is decoded into a copy of its own, since decoding leaves in a map the keys that have gone.
	patched := o.blank()
	if err := o.client.Patch(ctx, patched, merge); err != nil {
		return stale(err, "cannot write the object")
	}
	o.wrote(patched)
	return nil
}

// patchMetadata asks for only the metadata in return, which both sides encode several times faster.
func (o *Object) patchMetadata(ctx context.Context, merge client.Patch) error {
	patched := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: o.GetNamespace(), Name: o.GetName()}}
	patched.SetGroupVersionKind(o.GVK)
	if err := o.client.Patch(ctx, patched, merge); err != nil {
		return stale(err, "cannot write the object")
	}
	o.SetResourceVersion(patched.ResourceVersion)
	o.SetAnnotations(patched.Annotations)
	o.SetLabels(patched.Labels)
	o.SetFinalizers(patched.Finalizers)
	o.wrote(o.Managed)
	return nil
}

// UpdateStatus stores the copy's status.
func (o *Object) UpdateStatus(ctx context.Context) error {
	if o.client == nil {
		return nil
	}
	if err := o.client.Status().Update(ctx, o.Managed); err != nil {
		return stale(err, "cannot write the status")
	}
	o.wrote(o.Managed)
	return nil
}

func (o *Object) wrote(result Managed) {
	o.Managed = result
	// An answer has no kind, which usages and events need.
	o.GetObjectKind().SetGroupVersionKind(o.GVK)
	// The API server keeps the managed fields that a write leaves out, and is slow to parse those that it is sent.
	o.SetManagedFields(nil)
	o.onWrite(result)
}

func (o *Object) blank() Managed {
	blank := resource.MustCreateObject(o.GVK, o.client.Scheme()).(Managed) // The object itself came from there.
	blank.SetNamespace(o.GetNamespace())
	blank.SetName(o.GetName())
	return blank
}

// Metadata returns the object's metadata as the API server has it, managed fields included.
func (o *Object) Metadata(ctx context.Context) (*metav1.PartialObjectMetadata, error) {
	live := &metav1.PartialObjectMetadata{}
	if o.client == nil {
		return live, nil
	}
	live.SetGroupVersionKind(o.GVK)
	if err := o.client.Get(ctx, client.ObjectKeyFromObject(o), live); err != nil {
		return nil, stale(err, "cannot read the object")
	}
	if live.ResourceVersion != o.GetResourceVersion() {
		return nil, reconcile.ErrStale
	}
	return live, nil
}

// Confirm returns [reconcile.ErrStale] unless the API server has the version that was read.
func (o *Object) Confirm(ctx context.Context) error {
	_, err := o.Metadata(ctx)
	return err
}

func stale(err error, doing string) error {
	if kerrors.IsConflict(err) || kerrors.IsNotFound(err) {
		return reconcile.ErrStale
	}
	return fmt.Errorf("%s: %w", doing, err)
}
