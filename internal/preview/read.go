package preview

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/terrakind/terrakind/internal/manifest"
)

// Read returns the objects in files, in folders and their subfolders, and, for
// "-", in stdin. Those that name no namespace get the one given.
func Read(paths []string, stdin io.Reader, namespace string) ([]Document, error) {
	files, err := manifest.Read(paths, stdin)
	if err != nil {
		return nil, err
	}
	r := reader{namespace: namespace, seen: map[Subject]string{}}
	for _, file := range files {
		if file.IsKustomization() {
			continue
		}
		for _, d := range file.Documents() {
			value, err := d.Decode()
			if err != nil {
				return nil, err
			}
			if err := r.take(d.File, value); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", d.File, d.Line, err)
			}
		}
	}
	return r.documents, nil
}

type reader struct {
	namespace string
	documents []Document
	// seen has the file of each object so far.
	seen map[Subject]string
}

func (r *reader) take(file string, value any) error {
	fields, isObject := value.(map[string]any)
	switch object := (&unstructured.Unstructured{Object: fields}); {
	case value == nil:
		return nil
	case !isObject:
		return errors.New("it is not a Kubernetes object")
	case object.IsList():
		return object.EachListItem(func(item runtime.Object) error { return r.add(file, item.(*unstructured.Unstructured)) })
	default:
		return r.add(file, object)
	}
}

func (r *reader) add(file string, object *unstructured.Unstructured) error {
	if object.GroupVersionKind().Version == "" || object.GetKind() == "" {
		return errors.New("it needs an apiVersion and a kind")
	}
	object.SetNamespace(cmp.Or(object.GetNamespace(), r.namespace))
	key := Document{Object: object}.Subject()
	if other, twice := r.seen[key]; twice && key.Name != "" {
		return fmt.Errorf("%s is also in %s; keep one", key, other)
	}
	if key.APIVersion == "v1" && key.Kind == "Secret" {
		if err := checkSecret(object.Object); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	r.seen[key] = file
	r.documents = append(r.documents, Document{File: file, Object: object})
	return nil
}

// checkSecret finds what a provider's decoder would, whose errors quote the
// text. It names no key either: bad indentation makes keys of a value's parts.
func checkSecret(secret map[string]any) error {
	for field := range secret {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "type", "immutable", "data", "stringData"}, field) {
			return errors.New("it has a field that Secrets do not; check the spelling and the indentation of data and stringData")
		}
	}
	for _, field := range []string{"data", "stringData"} {
		values, _, err := unstructured.NestedNullCoercingStringMap(secret, field)
		if err != nil {
			return fmt.Errorf("%s must map keys to strings; put quotes around the values", field)
		}
		for _, value := range values {
			if _, err := base64.StdEncoding.DecodeString(value); err != nil && field == "data" {
				return errors.New("a value of data is not base64; give plain text in stringData")
			}
		}
	}
	return nil
}
