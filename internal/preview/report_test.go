package preview

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/terrakind/terrakind/engine/kind"
)

func TestMistypedGroups(t *testing.T) {
	for apiVersion, want := range map[string]bool{
		"ec2.aws.terakind.io/v1beta1": true, "ec2.aws.terrakind.com/v1beta1": true, "ec2.aws.Terrakind.io/v1beta1": true,
		"harbor.terrakind/v1beta1": true, "harbor.terrakind.io": true, "harbor.terrakidn.io/v1beta1": true, "acme.exampel.org/v1beta1": true,
		"v1": false, "apps/v1": false, "ec2.aws.upbound.io/v1beta1": false, "app.terraform.io/v1alpha2": false,
		"platform.example.org/v1": false, "terrakind.example.com/v1": false,
	} {
		d := Document{Object: &unstructured.Unstructured{Object: map[string]any{"apiVersion": apiVersion}}}
		if _, got := (Groups{Domain, "acme.example.org"}).Mistyped(d); got != want {
			t.Errorf("%s: got %t", apiVersion, got)
		}
	}
}

func TestMarkdownKeepsTextInItsBlockAndFitsAComment(t *testing.T) {
	result := func(action, wanted string) Result {
		return Result{
			Subject: Subject{File: "a.yaml", Kind: "Bucket", Namespace: "team", Name: "b"},
			Plan:    kind.Plan{Action: action, Changes: []kind.Change{{Path: "policy", Current: "1", Wanted: wanted}}},
		}
	}
	report := Report{Resources: []Result{result("Update", "\n```\n@everyone"), {Plan: kind.Plan{Action: None}}}}
	want := "### Plan: 0 to create, 1 to update, 0 to replace, 1 unchanged\n\n````diff\n~ Bucket team/b (a.yaml)\n    policy: 1 -> \n```\n@everyone\n````\n"
	if got := report.Markdown(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	for range 2000 {
		report.Resources = append(report.Resources, result("Create", strings.Repeat("x", 100)))
	}
	report.Resources = append(report.Resources, result(Delete, ""))
	if got := report.Markdown(); len(got) > 65536 || !strings.Contains(got, "diff\n- Bucket") || !strings.Contains(got, "more did not fit") {
		t.Errorf("a long comment must fit and start with the deletion, but has %d bytes and starts %.200q", len(got), got)
	}
}
