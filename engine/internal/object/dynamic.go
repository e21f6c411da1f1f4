package object

import (
	"bytes"
	"encoding/json"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/engine/kind"
)

// DynamicScheme serves a kind that has no Go type. Each needs a scheme of its own, in which Dynamic stands for that kind alone.
func DynamicScheme(gvk schema.GroupVersionKind) *runtime.Scheme {
	scheme, version := runtime.NewScheme(), gvk.GroupVersion()
	scheme.AddKnownTypeWithName(gvk, &Dynamic{})
	scheme.AddKnownTypeWithName(version.WithKind(gvk.Kind+"List"), &DynamicList{})
	metav1.AddToGroupVersion(scheme, version)
	return scheme
}

// A Dynamic is a managed resource that keeps as JSON what differs by kind.
type Dynamic struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   dynamicSpec   `json:"spec"`
	Status dynamicStatus `json:"status,omitzero"`
}

// A dynamicSpec is written as it was read. The engine changes a stored spec only by patches.
type dynamicSpec struct {
	shared xpv2.ManagedResourceSpec
	raw    json.RawMessage
}

func (s dynamicSpec) MarshalJSON() ([]byte, error) { return s.raw.MarshalJSON() }

func (s *dynamicSpec) UnmarshalJSON(data []byte) error {
	*s = dynamicSpec{raw: bytes.Clone(data)}
	return json.Unmarshal(data, &s.shared)
}

type dynamicStatus struct {
	kind.Status `json:",inline"`

	AtProvider json.RawMessage `json:"atProvider,omitempty"`
}

// Parts points at the pieces that differ by kind.
func (d *Dynamic) Parts() kind.Parts {
	return kind.Parts{Spec: &d.Spec, AtProvider: &d.Status.AtProvider, Status: &d.Status.Status}
}

// DeepCopyObject copies d. Its JSON is replaced but never changed, so the copy shares it.
func (d *Dynamic) DeepCopyObject() runtime.Object {
	out := &Dynamic{TypeMeta: d.TypeMeta, Spec: dynamicSpec{raw: d.Spec.raw}, Status: dynamicStatus{AtProvider: bytes.Clone(d.Status.AtProvider)}}
	d.DeepCopyInto(&out.ObjectMeta)
	d.Spec.shared.DeepCopyInto(&out.Spec.shared)
	d.Status.DeepCopyInto(&out.Status.Status)
	return out
}

// GetCondition returns a condition of the status.
func (d *Dynamic) GetCondition(t xpv2.ConditionType) xpv2.Condition { return d.Status.GetCondition(t) }

// SetConditions sets conditions of the status.
func (d *Dynamic) SetConditions(c ...xpv2.Condition) { d.Status.SetConditions(c...) }

// GetManagementPolicies returns that field of the spec.
func (d *Dynamic) GetManagementPolicies() xpv2.ManagementPolicies {
	return d.Spec.shared.ManagementPolicies
}

// SetManagementPolicies sets it, in this copy only.
func (d *Dynamic) SetManagementPolicies(p xpv2.ManagementPolicies) {
	d.Spec.shared.ManagementPolicies = p
}

// GetProviderConfigReference returns that field of the spec.
func (d *Dynamic) GetProviderConfigReference() *xpv2.ProviderConfigReference {
	return d.Spec.shared.ProviderConfigReference
}

// SetProviderConfigReference sets it, in this copy only.
func (d *Dynamic) SetProviderConfigReference(r *xpv2.ProviderConfigReference) {
	d.Spec.shared.ProviderConfigReference = r
}

// GetWriteConnectionSecretToReference returns that field of the spec.
func (d *Dynamic) GetWriteConnectionSecretToReference() *xpv2.LocalSecretReference {
	return d.Spec.shared.WriteConnectionSecretToReference
}

// SetWriteConnectionSecretToReference sets it, in this copy only.
func (d *Dynamic) SetWriteConnectionSecretToReference(r *xpv2.LocalSecretReference) {
	d.Spec.shared.WriteConnectionSecretToReference = r
}

// A DynamicList is a list of Dynamic.
type DynamicList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Dynamic `json:"items"`
}

// DeepCopyObject copies l.
func (l *DynamicList) DeepCopyObject() runtime.Object {
	out := &DynamicList{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy(), Items: make([]Dynamic, len(l.Items))}
	for i := range l.Items {
		out.Items[i] = *l.Items[i].DeepCopyObject().(*Dynamic) // See above.
	}
	return out
}

// GetItems returns the items.
func (l *DynamicList) GetItems() []resource.Managed {
	items := make([]resource.Managed, len(l.Items))
	for i := range l.Items {
		items[i] = &l.Items[i]
	}
	return items
}
