package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Decode reads the objects of a YAML stream.
func Decode(manifest []byte) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifest)); ; {
		var object *unstructured.Unstructured
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		if object != nil {
			objects = append(objects, object)
		}
	}
}

// Put applies an object on the server, and updates it with the answer.
func (c *Cluster) Put(ctx context.Context, object *unstructured.Unstructured) error {
	err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("sandbox"), client.ForceOwnership)
	if err != nil {
		return fmt.Errorf("apply %s %s: %w", object.GetKind(), object.GetName(), err)
	}
	return nil
}

// PutAll applies each object of a YAML stream.
func (c *Cluster) PutAll(ctx context.Context, manifest string) error {
	objects, err := Decode([]byte(manifest))
	if err != nil {
		return err
	}
	for _, object := range objects {
		if err := c.Put(ctx, object); err != nil {
			return err
		}
	}
	return nil
}

// CRDs reads the generated CRDs of the API groups that match a glob.
func (s *Sandbox) CRDs(groups string) ([]*unstructured.Unstructured, error) {
	return DecodeFiles(filepath.Join(s.Root, "package", "*", "crds", "*"+groups+"_*.yaml"))
}

// DecodeFiles reads the objects of the files that match a glob.
func DecodeFiles(glob string) ([]*unstructured.Unstructured, error) {
	files, err := filepath.Glob(glob)
	if err != nil {
		return nil, err
	}
	var all []*unstructured.Unstructured
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		objects, err := Decode(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		all = append(all, objects...)
	}
	return all, nil
}

// Install makes the API server serve one generated kind, if it does not yet.
func (c *Cluster) Install(ctx context.Context, kind schema.GroupKind) error {
	if _, err := c.RESTMapper().RESTMapping(kind); !meta.IsNoMatchError(err) {
		return err
	}
	crds, err := c.sandbox.CRDs(kind.Group)
	if err != nil {
		return err
	}
	for _, crd := range crds {
		if definedKind(crd) == kind {
			return c.InstallCRDs(ctx, crd)
		}
	}
	return fmt.Errorf("no CRD under package/ defines %s: add the resource under config/ and run `make generate`", kind)
}

// InstallCRDs applies CRDs and waits until their kinds are served.
func (c *Cluster) InstallCRDs(ctx context.Context, crds ...*unstructured.Unstructured) error {
	var puts errgroup.Group
	puts.SetLimit(runtime.NumCPU())
	for _, crd := range crds {
		puts.Go(func() error {
			// On a busy machine, compiling a large CRD's rules outlasts the API server's own deadline.
			return retry.OnError(retry.DefaultRetry, apierrors.IsTimeout, func() error { return c.Put(ctx, crd.DeepCopy()) })
		})
	}
	if err := puts.Wait(); err != nil {
		return err
	}
	for _, crd := range crds {
		if err := c.AwaitKind(ctx, definedKind(crd)); err != nil {
			return err
		}
	}
	return nil
}

// AwaitKind waits until the API server serves a kind.
func (c *Cluster) AwaitKind(ctx context.Context, kind schema.GroupKind) error {
	var last error
	if wait.PollUntilContextCancel(ctx, 200*time.Millisecond, true, func(context.Context) (bool, error) {
		_, last = c.RESTMapper().RESTMapping(kind)
		return last == nil, nil
	}) != nil {
		return fmt.Errorf("%s is not served: %w", kind, last)
	}
	return nil
}

func definedKind(crd *unstructured.Unstructured) schema.GroupKind {
	_, group, _ := strings.Cut(crd.GetName(), ".")
	kind, _, _ := unstructured.NestedString(crd.Object, "spec", "names", "kind")
	return schema.GroupKind{Group: group, Kind: kind}
}
