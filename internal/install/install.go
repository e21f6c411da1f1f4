// Package install puts a provider's CRDs into a cluster that has no Crossplane to do it.
package install

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/terrakind/terrakind/generator/apidiff"
)

const (
	// atOnce is how many CRDs the API server is given to check at a time.
	atOnce = 4
	// maxListed bounds the changes that an error lists for one kind.
	maxListed = 5
)

type definition = extv1.CustomResourceDefinition

// A Cluster is where to install.
type Cluster struct {
	kube    client.Client
	written []string
	// AllowBreaking replaces a CRD even if stored objects may no longer fit it.
	AllowBreaking bool
}

// Connect makes no request yet.
func Connect(config *rest.Config) (*Cluster, error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), extv1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	kube, err := client.New(config, client.Options{Scheme: scheme})
	return &Cluster{kube: kube}, err
}

// Namespace creates a namespace, unless it exists.
func (c *Cluster) Namespace(ctx context.Context, name string) error {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	err := c.kube.Get(ctx, client.ObjectKeyFromObject(namespace), namespace)
	if apierrors.IsNotFound(err) {
		err = client.IgnoreAlreadyExists(c.kube.Create(ctx, namespace))
	}
	return err
}

// CRDs creates or updates the CRDs. It checks all of them before it changes one, and deletes none.
func (c *Cluster) CRDs(ctx context.Context, defs iter.Seq[*definition]) error {
	var refusals []error
	// changing has the metadata in the cluster, which is empty for a new CRD.
	changing := map[string]metav1.ObjectMeta{}
	for def := range defs {
		have := &definition{}
		switch err := c.kube.Get(ctx, client.ObjectKeyFromObject(def), have); {
		case apierrors.IsNotFound(err):
			changing[def.Name] = metav1.ObjectMeta{}
		case err != nil:
			return err
		case len(have.OwnerReferences) > 0:
			owner := have.OwnerReferences[0]
			return fmt.Errorf("%s belongs to the %s %s, whose controller would act on the same resources: uninstall that provider, or choose another --group",
				def.Name, owner.Kind, owner.Name)
		case !equality.Semantic.DeepEqual(have.Spec.Versions, def.Spec.Versions) || !equality.Semantic.DeepEqual(have.Spec.Names, def.Spec.Names):
			changing[def.Name] = have.ObjectMeta
			refusals = append(refusals, c.checkChange(ctx, have, def))
		}
	}
	if err := errors.Join(refusals...); err != nil || len(changing) == 0 {
		return err
	}

	work, ctx := errgroup.WithContext(ctx)
	work.SetLimit(atOnce)
	for def := range defs {
		if have, changes := changing[def.Name]; changes {
			work.Go(func() error { return c.put(ctx, def, have) })
		}
	}
	c.written = slices.Collect(maps.Keys(changing))
	return work.Wait()
}

// AwaitServed waits until the API server serves the CRDs that were written. For many that takes a while.
func (c *Cluster) AwaitServed(ctx context.Context) error {
	for _, name := range c.written {
		if err := c.awaitServed(ctx, name); err != nil {
			return fmt.Errorf("%s is not served: %w", name, err)
		}
	}
	return nil
}

func (c *Cluster) awaitServed(ctx context.Context, name string) error {
	return wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, 5*time.Minute, true, func(ctx context.Context) (bool, error) {
		def := &definition{}
		if err := c.kube.Get(ctx, client.ObjectKey{Name: name}, def); err != nil {
			return false, err
		}
		if names := apihelpers.FindCRDCondition(def, extv1.NamesAccepted); names != nil && names.Status == extv1.ConditionFalse {
			return false, errors.New(names.Message)
		}
		return apihelpers.IsCRDConditionTrue(def, extv1.Established), nil
	})
}

func (c *Cluster) put(ctx context.Context, def *definition, have metav1.ObjectMeta) error {
	if have.ResourceVersion == "" {
		return c.kube.Create(ctx, def)
	}
	def.ObjectMeta = have
	return c.kube.Update(ctx, def)
}

// checkChange protects stored objects: the API server drops their fields that a
// CRD no longer has, and the provider would then take those for unset.
func (c *Cluster) checkChange(ctx context.Context, have, want *definition) error {
	changes, err := apidiff.Compare(apidiff.Of(have), apidiff.Of(want))
	if err != nil || c.AllowBreaking {
		return err
	}
	var breaking []string
	for _, change := range changes {
		if change.Breaking && len(breaking) < maxListed {
			breaking = append(breaking, "\n  "+change.String())
		}
	}
	if len(breaking) == 0 {
		return nil
	}
	var objects metav1.PartialObjectMetadataList
	objects.SetGroupVersionKind(schema.GroupVersionKind{Group: have.Spec.Group, Version: have.Spec.Versions[0].Name, Kind: have.Spec.Names.ListKind})
	if err := c.kube.List(ctx, &objects, client.Limit(1)); err != nil || len(objects.Items) == 0 {
		return err
	}
	return fmt.Errorf("%s has objects, and its new CRD would break them. Give the plugin, --kinds and --config that they were made with, or --allow-breaking:%s",
		have.Name, strings.Join(breaking, ""))
}
