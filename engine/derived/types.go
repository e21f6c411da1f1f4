package derived

import (
	"encoding/json"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/engine/kind"
)

// A rawSpec is the spec of any provider's ProviderConfig, as the API server gave it.
type rawSpec struct {
	tenancy kind.Tenancy
	text    json.RawMessage
}

// GetTenancy is how the engine finds the part that all providers share.
func (s *rawSpec) GetTenancy() *kind.Tenancy { return &s.tenancy }

func (s rawSpec) MarshalJSON() ([]byte, error) { return s.text.MarshalJSON() }

func (s *rawSpec) UnmarshalJSON(text []byte) error {
	*s = rawSpec{text: slices.Clone(text)}
	return json.Unmarshal(text, &s.tenancy)
}

// A rawConfig is a ProviderConfig or a ClusterProviderConfig. A scheme needs a
// Go type for each kind, and Scope only tells the two apart.
type rawConfig[Scope any] struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   rawSpec                   `json:"spec"`
	Status xpv2.ProviderConfigStatus `json:"status,omitzero"`
}

type (
	namespacedScope struct{}
	clusterScope    struct{}
)

var _ resource.ProviderConfig = (*rawConfig[clusterScope])(nil)

func (c *rawConfig[Scope]) ConfigSpec() *rawSpec              { return &c.Spec }
func (c *rawConfig[Scope]) GetUsers() int64                   { return c.Status.Users }
func (c *rawConfig[Scope]) SetUsers(users int64)              { c.Status.Users = users }
func (c *rawConfig[Scope]) SetConditions(a ...xpv2.Condition) { c.Status.SetConditions(a...) }

func (c *rawConfig[Scope]) GetCondition(t xpv2.ConditionType) xpv2.Condition {
	return c.Status.GetCondition(t)
}

func (c *rawConfig[Scope]) DeepCopyObject() runtime.Object {
	out := &rawConfig[Scope]{TypeMeta: c.TypeMeta, ObjectMeta: *c.DeepCopy(), Status: *c.Status.DeepCopy()}
	out.Spec.text = slices.Clone(c.Spec.text)
	c.Spec.tenancy.DeepCopyInto(&out.Spec.tenancy)
	return out
}

type configList[Scope any] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []rawConfig[Scope] `json:"items"`
}

func (l *configList[Scope]) DeepCopyObject() runtime.Object {
	return &configList[Scope]{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy(), Items: copyItems(l.Items)}
}

type usage struct {
	metav1.TypeMeta               `json:",inline"`
	metav1.ObjectMeta             `json:"metadata,omitzero"`
	xpv2.TypedProviderConfigUsage `json:",inline"`
}

var _ resource.TypedProviderConfigUsage = (*usage)(nil)

func (u *usage) GetResourceReference() xpv2.TypedReference  { return u.ResourceReference }
func (u *usage) SetResourceReference(r xpv2.TypedReference) { u.ResourceReference = r }

func (u *usage) GetProviderConfigReference() xpv2.ProviderConfigReference {
	return u.ProviderConfigReference
}

func (u *usage) SetProviderConfigReference(r xpv2.ProviderConfigReference) {
	u.ProviderConfigReference = r
}

func (u *usage) DeepCopyObject() runtime.Object {
	return &usage{TypeMeta: u.TypeMeta, ObjectMeta: *u.ObjectMeta.DeepCopy(), TypedProviderConfigUsage: *u.TypedProviderConfigUsage.DeepCopy()}
}

type usageList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []usage `json:"items"`
}

func (l *usageList) GetItems() []resource.ProviderConfigUsage {
	items := make([]resource.ProviderConfigUsage, len(l.Items))
	for i := range l.Items {
		items[i] = &l.Items[i]
	}
	return items
}

func (l *usageList) DeepCopyObject() runtime.Object {
	return &usageList{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy(), Items: copyItems(l.Items)}
}

func copyItems[T any, P interface {
	*T
	runtime.Object
}](items []T) []T {
	out := slices.Clone(items)
	for i := range out {
		out[i] = *P(&items[i]).DeepCopyObject().(P) // A copy has the type of its original.
	}
	return out
}

// addToScheme returns a function that registers these types as a provider's ProviderConfig kinds.
func addToScheme(version schema.GroupVersion) func(*runtime.Scheme) error {
	return func(s *runtime.Scheme) error {
		for name, object := range map[string]runtime.Object{
			"ProviderConfig": &rawConfig[namespacedScope]{}, "ProviderConfigList": &configList[namespacedScope]{},
			"ClusterProviderConfig": &rawConfig[clusterScope]{}, "ClusterProviderConfigList": &configList[clusterScope]{},
			"ProviderConfigUsage": &usage{}, "ProviderConfigUsageList": &usageList{},
		} {
			s.AddKnownTypeWithName(version.WithKind(name), object)
		}
		metav1.AddToGroupVersion(s, version)
		return nil
	}
}
