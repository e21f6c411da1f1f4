package convert

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator"
)

// block converts an object of arguments. Its path starts below spec.
func (r *resource) block(n *yaml.Node, t *generator.APIType, path string) {
	if !isMapping(n) {
		r.problem(n, "spec.%s must be an object", path)
		return
	}
	var unmatched []*yaml.Node
	for key, value := range pairs(n) {
		s, found := findSlot(t, key.Value)
		switch name := path + "." + key.Value; {
		case isNull(value):
			remove(n, key.Value)
		case !found:
			unmatched = append(unmatched, key)
		case s.Is(kind.Omitted):
			r.problem(key, "spec.%s is not in our API, which reads no file from the provider's pod; give the content in another field", name)
		case !s.InSpec():
			r.note(key, "spec.%s is left out: it is only in the status", name)
			remove(n, key.Value)
		default:
			r.argument(n, key, s, path)
		}
	}
	// These come last, as they may concern the fields beside them.
	for _, key := range unmatched {
		r.unmatched(n, key, t, path)
	}
	for _, f := range t.Fields {
		r.valueAndReference(n, f, path)
	}
}

func (r *resource) argument(block, key *yaml.Node, s slot, path string) {
	value, name := get(block, key.Value), "spec."+path+"."+key.Value
	if ours := s.key(); ours != "" && ours != key.Value {
		if get(block, ours) != nil {
			r.problem(key, "%s and %s are one field here; keep one", name, ours)
		} else if s.role == asValue && !strings.EqualFold(ours, key.Value) {
			r.note(key, "%s is now %s", name, ours)
		}
		key.Value = ours
	}
	switch {
	case s.role == asValue && s.Is(kind.Sensitive):
		r.moveToSecret(block, key, s, name)
	case s.role == asValue:
		r.field(block, key, s.APIField, path+"."+key.Value)
	case s.role == asSecret && s.Is(kind.Sensitive):
		r.secretArgument(value, s, name)
	case s.role == asSecret:
		r.problem(key, "%s: our kind takes that value as it is; give it in %s", name, s.API)
	case s.Reference == nil:
		r.missingReference(block, key, s, path)
	default:
		r.reference(value, s, name)
	}
}

// field takes a block out of its list where we show the one item alone.
func (r *resource) field(block, key *yaml.Node, f *generator.APIField, path string) {
	value := get(block, key.Value)
	if isList(value) && f.Shown().Shape == kind.ShapeObject && len(value.Content) == 0 {
		remove(block, key.Value) // To Terraform an empty list of blocks is none.
		return
	}
	r.value(value, f.Shown(), f, path)
}

func (r *resource) value(n *yaml.Node, t *generator.APIType, f *generator.APIField, path string) {
	switch {
	case isNull(n), t.Shape == kind.ShapeDynamic, t.Shape == kind.ShapeTuple:
	case t.IsList():
		if !isList(n) {
			item := *n
			*n = *list(&item)
			n.Line = item.Line
		}
		for i, item := range n.Content {
			r.value(item, t.Elem, f, fmt.Sprintf("%s[%d]", path, i))
		}
	case isList(n) && len(n.Content) == 1:
		replace(n, n.Content[0])
		r.value(n, t, f, path)
	case isList(n):
		r.problem(n, "spec.%s takes one item in our version of the Terraform provider; keep one", path)
	case t.Shape == kind.ShapeObject:
		r.block(n, t, path)
	case t.Shape == kind.ShapeMap && isMapping(n):
		for key, item := range pairs(n) {
			r.value(item, t.Elem, f, path+"["+key.Value+"]")
		}
	case t.Shape == kind.ShapeMap:
		r.problem(n, "spec.%s must be a map", path)
	default:
		r.scalar(n, t.Shape, f, path)
	}
}

// scalar changes a value's type where the Terraform provider has, as from "30" to 30.
func (r *resource) scalar(n *yaml.Node, shape kind.Shape, f *generator.APIField, path string) {
	var boolean bool
	var number json.Number
	switch tag := n.ShortTag(); {
	case n.Kind != yaml.ScalarNode:
		r.problem(n, "spec.%s takes a single value, not an object", path)
	case shape == kind.ShapeString:
		if tag != "!!str" {
			replace(n, scalar(n.Value))
		} else if n.Style == 0 && n.Decode(&boolean) == nil {
			n.Style = yaml.DoubleQuotedStyle // kubectl would read a bare no or off as false.
		}
		r.choice(n, f, path)
	case shape == kind.ShapeNumber && (tag == "!!int" || tag == "!!float"), shape == kind.ShapeBool && tag == "!!bool":
	case shape == kind.ShapeNumber && tag == "!!str" && json.Unmarshal([]byte(n.Value), &number) == nil && number != "":
		replace(n, &yaml.Node{Kind: yaml.ScalarNode, Value: number.String()})
	case shape == kind.ShapeNumber:
		r.problem(n, "spec.%s must be a number", path)
	case n.Value == "true" || n.Value == "false":
		replace(n, scalar(n.Value == "true"))
	case n.Decode(&boolean) == nil:
		replace(n, scalar(boolean))
	default:
		r.problem(n, "spec.%s must be true or false", path)
	}
}

// choice checks a string against the values that admission allows.
func (r *resource) choice(n *yaml.Node, f *generator.APIField, path string) {
	allowed := f.Allowed.Values
	if len(allowed) == 0 || slices.Contains(allowed, n.Value) {
		return
	}
	switch at := slices.IndexFunc(allowed, func(value string) bool { return strings.EqualFold(value, n.Value) }); {
	case at < 0:
		r.problem(n, "spec.%s must be one of %s in our version of the Terraform provider", path, strings.Join(allowed, ", "))
	case !f.Allowed.AnyCase:
		replace(n, scalar(allowed[at]))
	}
}

// unmatched deals with a key for which the Terraform resource has no argument.
func (r *resource) unmatched(block, key *yaml.Node, t *generator.APIType, path string) {
	value, name := get(block, key.Value), "spec."+path+"."+key.Value
	if reason := r.needless(t, key.Value); reason != "" {
		r.note(key, "%s is left out: %s", name, reason)
		remove(block, key.Value)
		return
	}
	switch {
	case key.Value == "autoGeneratePassword" && t == r.kind.APIType() && r.kind.GeneratedPassword != "":
	case strings.HasPrefix(key.Value, "autoGenerate"):
		r.generate(block, key, t, name)
	case value.Kind != yaml.ScalarNode && len(value.Content) == 0:
		r.note(key, "%s is left out: it is empty, and %s has no such argument", name, r.kind.Resource)
		remove(block, key.Value)
	default:
		r.problem(key, "%s is not an argument of %s; %s", name, r.terraformName(), nearest(t, key.Value))
	}
}

// needless says why a field that Terraform does not have can go, if it is one.
func (r *resource) needless(t *generator.APIType, key string) string {
	switch top := t == r.kind.APIType(); {
	case key == "index" && !top:
		return "it only gave server-side apply a key for the list"
	case (key == "region" || key == "location") && top:
		return "the resource is global, or is where its parent is"
	case key == "vpc" && top && r.kind.Resource == "aws_eip":
		return "every address is for a VPC now"
	case key == "refreshPeriod" && r.kind.IsLookup():
		return "the token is renewed when half of its life is over"
	}
	return ""
}

func (r *resource) terraformName() string {
	if v := r.from.provider.Version; v != "" {
		return r.kind.Resource + " in version " + v + " of its Terraform provider"
	}
	return r.kind.Resource
}
