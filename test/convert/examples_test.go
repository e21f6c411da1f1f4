// Package convert_test measures terrakind convert on the official providers'
// examples, which are not in this repository.
package convert_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/config/aws"
	"github.com/terrakind/terrakind/config/azure"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/internal/convert"
	"github.com/terrakind/terrakind/internal/manifest"
)

var examplesDir = flag.String("examples", "", "folder with aws-examples.jsonl and azure-examples.jsonl; without it the test is skipped")

// goal is the percentage that must convert and be admitted.
const goal = 97

func TestOfficialExamplesConvertAndAreAdmitted(t *testing.T) {
	if *examplesDir == "" {
		t.Skip("needs data: run make test-convert EXAMPLES=folder")
	}
	for _, p := range []config.Provider{aws.Provider(), azure.Provider()} {
		t.Run(p.Name, func(t *testing.T) {
			converted, total := convertAll(t, p)
			data, err := generator.AsData(t.Context(), p, generator.Options{Resources: []string{"*"}})
			check(t, err)
			admitted := 0
			for crd := range data.CRDs {
				for _, object := range converted[schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}] {
					if err := admit(t.Context(), crd, object.Object); err != nil {
						t.Logf("refused: %s.%s: %v", object.GetKind(), crd.Spec.Group, err)
					} else {
						admitted++
					}
				}
			}
			t.Logf("%d of %d examples convert and are admitted", admitted, total)
			if total == 0 || 100*admitted < goal*total {
				t.Errorf("the goal is %d%%", goal)
			}
		})
	}
}

// convertAll converts each example by itself. total leaves out those of resources that our provider version lacks.
func convertAll(t *testing.T, p config.Provider) (converted map[schema.GroupKind][]unstructured.Unstructured, total int) {
	kinds, err := generator.Kinds(t.Context(), p, generator.Options{Resources: []string{"*"}})
	check(t, err)
	lines, err := os.ReadFile(filepath.Join(*examplesDir, p.Name+"-examples.jsonl"))
	check(t, err)
	converter := convert.New([]config.Provider{p}, convert.Options{Namespace: "default"})
	converted = map[schema.GroupKind][]unstructured.Unstructured{}
	for decoder := json.NewDecoder(bytes.NewReader(lines)); decoder.More(); {
		var example struct {
			Resource string
			Manifest json.RawMessage
		}
		check(t, decoder.Decode(&example))
		if !slices.ContainsFunc(kinds, func(k generator.Kind) bool { return k.Resource == example.Resource }) {
			continue
		}
		total++
		files, err := converter.Files(t.Context(), []manifest.File{{Name: example.Resource, Text: example.Manifest}})
		check(t, err)
		if file := files[0]; file.Failed() || len(file.Changes) == 0 {
			t.Logf("not converted: %s: %v", example.Resource, slices.DeleteFunc(file.Remarks, func(r convert.Remark) bool { return !r.Problem }))
			continue
		}
		var object unstructured.Unstructured
		check(t, object.UnmarshalJSON(files[0].Text))
		if list, err := object.ToList(); err == nil && object.IsList() {
			object = list.Items[0] // The others are its Secrets.
		}
		kind := object.GroupVersionKind().GroupKind()
		converted[kind] = append(converted[kind], object)
	}
	return converted, total
}

// admit runs the API server's own checks of a strict create.
func admit(ctx context.Context, crd *extv1.CustomResourceDefinition, object map[string]any) error {
	var props apiextensions.JSONSchemaProps
	if err := extv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &props, nil); err != nil {
		return err
	}
	shape, err := structural.NewStructural(&props)
	validator, _, otherErr := validation.NewSchemaValidator(&props)
	if err := errors.Join(err, otherErr); err != nil {
		return err
	}
	if unknown := pruning.PruneWithOptions(object, shape, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}); len(unknown) > 0 {
		return fmt.Errorf("unknown fields %v", unknown)
	}
	defaulting.Default(object, shape)
	// These are the API server's limits on the cost of one rule, and of all.
	const ruleCost, objectCost = 1_000_000, 10_000_000
	broken, _ := cel.NewValidator(shape, true, ruleCost).Validate(ctx, nil, shape, object, nil, objectCost)
	return append(validation.ValidateCustomResource(nil, object, validator), broken...).ToAggregate()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
