package object

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A Kind is the way to the objects of one kind that the cluster serves.
type Kind struct {
	GVK schema.GroupVersionKind
	// Live is not cached. Targets serves the objects that others refer to.
	Live    client.Client
	Targets client.Reader
}

// New returns an empty object.
func (k *Kind) New() Managed {
	return resource.MustCreateObject(k.GVK, k.Live.Scheme()).(Managed) // The generator emits them so.
}

// NewList returns an empty list.
func (k *Kind) NewList() resource.ManagedList {
	return resource.MustCreateObject(k.GVK.GroupVersion().WithKind(k.GVK.Kind+"List"), k.Live.Scheme()).(resource.ManagedList)
}
