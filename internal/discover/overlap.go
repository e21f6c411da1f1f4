package discover

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/terrakind/terrakind/generator"
)

// cloudsOwn has, by type, the attributes whose value marks what the cloud makes with a parent, and lets nobody delete.
var cloudsOwn = map[string]map[string]string{
	"aws_route":          {"gateway_id": "local", "origin": "EnableVgwRoutePropagation"},
	"aws_security_group": {"name": "default"},
}

func (r *resource) isCloudsOwn() bool {
	for attribute, value := range cloudsOwn[r.Resource] {
		if r.text(attribute) == value {
			return true
		}
	}
	return false
}

// olderRule stands for the same rules as the two types that can be listed, by an ID of its own making.
const olderRule = "aws_security_group_rule"

var ruleDirections = map[string]string{"aws_vpc_security_group_ingress_rule": "ingress", "aws_vpc_security_group_egress_rule": "egress"}

func ruleKey(group, direction string) [2]string { return [2]string{olderRule, group + " " + direction} }

// wholes returns the kinds that may list a resource in their own spec, each with the ID that it would have.
func (r *resource) wholes() map[*generator.APIKind]string {
	found := map[*generator.APIKind]string{}
	for _, f := range r.kind.Schema.Fields {
		if f.Reference != nil && r.text(f.Name) != "" {
			found[f.Reference.Targets[0].Kind] = r.text(f.Name)
		}
	}
	if r.parent != nil {
		found[r.parent.kind] = r.parent.text("id")
	}
	return found
}

// overlap says which object of another kind may manage the resource. With a manifest for it, the two would undo each other's changes.
func (c *census) overlap(r *resource) string {
	if rules := c.byID[ruleKey(r.text("security_group_id"), ruleDirections[r.Resource])]; len(rules) > 0 {
		return fmt.Sprintf("%s %s, or another of its kind, may manage it", rules[0].GetKind(), rules[0].GetName())
	}
	for whole, id := range r.wholes() {
		for _, o := range c.byID[[2]string{typeOf(whole), strings.ToLower(id)}] {
			for _, f := range whole.Schema.Fields {
				// A part is called after the list that it is an item of, as a route is after a table's route.
				items, _, _ := unstructured.NestedSlice(o.Object, "spec", "forProvider", f.API)
				if len(items) > 0 && f.Type.Object() != nil && strings.Contains(r.Resource+"_", "_"+f.Name+"_") {
					return fmt.Sprintf("%s %s manages it, in spec.forProvider.%s", o.GetKind(), o.GetName(), f.API)
				}
			}
		}
	}
	return ""
}
