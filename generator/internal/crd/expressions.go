package crd

import (
	"regexp"
	"strconv"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/internal/model"
)

// addExpressions gives a spec the schema of kind.Expressions. Its bounds also keep the rules that search spec.values within the API server's budget.
func addExpressions(spec *props) {
	text := func(description string, length int64) props {
		return props{Type: "string", Description: description, MinLength: new(int64(1)), MaxLength: &length}
	}
	mapOf := func(description string, item props, size int64) props {
		return props{Type: "object", Description: description, Nullable: true, MaxProperties: &size, AdditionalProperties: &extv1.JSONSchemaPropsOrBool{Allows: true, Schema: &item}}
	}
	source := props{Type: "object", Required: []string{"apiVersion", "kind", "name"}, Properties: map[string]props{
		"apiVersion": {Type: "string"}, "kind": {Type: "string"}, "name": {Type: "string"},
		"namespace": {Type: "string", Description: "Another namespace, if the object's annotation terrakind.io/share-with lists this one."},
	}}
	entry := props{Type: "object", Required: []string{"expression", "field"}, Properties: map[string]props{
		"field":      text("A path in forProvider, such as tags.owner or rule[0].arn.", kind.MaxFieldLength),
		"from":       mapOf("Names for objects. Each stands for a resource's status.atProvider, or a ConfigMap's data.", source, kind.MaxSources),
		"expression": text("CEL over the names in from. A map or list becomes JSON for a string field.", kind.MaxExpressionLength),
	}}
	spec.Properties["values"] = props{
		Type: "array", Description: "Values compute fields of forProvider from other resources and ConfigMaps.",
		Items: &extv1.JSONSchemaPropsOrArray{Schema: &entry}, MaxItems: new(int64(kind.MaxValues)), XListType: new("map"), XListMapKeys: []string{"field"},
	}
	spec.Properties["connectionKeys"] = mapOf("ConnectionKeys adds keys to the connection Secret. Each is CEL over self, which is status.atProvider, and secret, the Secret's other keys.",
		text("", kind.MaxExpressionLength), kind.MaxConnectionKeys)
}

// computed is a CEL expression for whether spec.values has an entry for one of the fields, or for a part of one. It is empty if none can.
func (b block) computed(fields ...*model.Field) string {
	var ways []string
	for _, f := range fields {
		path := b.valuePath(f)
		if f.Is(kind.Sensitive) {
			continue
		}
		ways = append(ways, "v.field == "+strconv.Quote(path))
		if shown := f.Shown(); shown.Elem != nil || shown.Shape == kind.ShapeObject {
			ways = append(ways, "v.field.startsWith("+strconv.Quote(path+".")+")", "v.field.startsWith("+strconv.Quote(path+"[")+")")
		}
	}
	if ways == nil {
		return ""
	}
	return "has(self.values) && self.values.exists(v, " + strings.Join(ways, " || ") + ")"
}

// computedSchema is computed for what CEL cannot say. A schema has no "some item", so it says that not all items are others.
func (b block) computedSchema(f *model.Field) props {
	entry := props{Properties: map[string]props{"field": {Pattern: "^" + regexp.QuoteMeta(b.valuePath(f)) + `($|[.\[])`}}}
	others := props{Items: &extv1.JSONSchemaPropsOrArray{Schema: &props{Not: &entry}}}
	return props{Required: []string{"values"}, Properties: map[string]props{"values": {Not: &others}}}
}

func (b block) valuePath(f *model.Field) string {
	return strings.TrimPrefix(b.name(f), "spec.forProvider.")
}
