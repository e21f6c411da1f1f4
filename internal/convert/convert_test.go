package convert_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/config/aws"
	"github.com/terrakind/terrakind/config/azure"
	"github.com/terrakind/terrakind/internal/convert"
	"github.com/terrakind/terrakind/internal/manifest"
)

var update = flag.Bool("update", false, "rewrite the .want files")

// The tests share one converter, whose catalogs take seconds to build.
var converter = convert.New([]config.Provider{aws.Provider(), azure.Provider()}, convert.Options{Function: "patch"})

func run(t *testing.T, namespace, text string) convert.File {
	t.Helper()
	converter.Namespace = namespace
	files, err := converter.Files(t.Context(), []manifest.File{{Name: "in.yaml", Text: []byte(text)}})
	if err != nil {
		t.Fatal(err)
	}
	return files[0]
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Each .want file has the remarks and then, if it differs from the input, the result.
func TestCases(t *testing.T) {
	for name, namespace := range map[string]string{"resources": "team", "older": "team", "composition": "", "problems": "team"} {
		t.Run(name, func(t *testing.T) {
			input := read(t, name+".yaml")
			file := run(t, namespace, input)
			var got strings.Builder
			for _, r := range file.Remarks {
				fmt.Fprintf(&got, "%d: %s%s\n", r.Line, map[bool]string{true: "ERROR "}[r.Problem], r.Text)
			}
			if string(file.Text) != input {
				fmt.Fprintf(&got, "\n%s", file.Text)
			}
			if *update {
				if err := os.WriteFile(filepath.Join("testdata", name+".want"), []byte(got.String()), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(read(t, name+".want"), got.String()); diff != "" || file.Err != nil {
				t.Errorf("%v (-want +got):\n%s", file.Err, diff)
			}
			if again := run(t, "other", string(file.Text)); string(again.Text) != string(file.Text) {
				t.Errorf("a second conversion gave\n%s", again.Text)
			}
			crlf := strings.NewReplacer("\n", "\r\n").Replace
			if diff := cmp.Diff(crlf(string(file.Text)), string(run(t, namespace, crlf(input)).Text)); diff != "" {
				t.Errorf("with CRLF (-want +got):\n%s", diff)
			}
		})
	}
}

func TestOrphanNeverBecomesDelete(t *testing.T) {
	for _, policies := range []string{"", `["*"]`, "[Observe, Create, Update, Delete]", "[Observe]", "[]", "null"} {
		for _, format := range []string{"{deletionPolicy: Orphan, managementPolicies: %s}", "{managementPolicies: %s, deletionPolicy: Orphan}"} {
			file := run(t, "", "{apiVersion: s3.aws.upbound.io/v1beta1, kind: Bucket, spec: "+fmt.Sprintf(format, policies)+"}")
			if text := string(file.Text); file.Failed() || !strings.Contains(text, "managementPolicies: [") || strings.Contains(text, "Delete") || strings.Contains(text, "*") {
				t.Errorf("%s became %s %v", policies, text, file.Remarks)
			}
		}
	}
}

func TestWholeSecretLosesItsKey(t *testing.T) {
	file := run(t, "", "{apiVersion: iot.aws.upbound.io/v1beta1, kind: Authorizer, spec: {forProvider: {tokenSigningPublicKeysSecretRef: {name: keys, key: one}}}}")
	if text := string(file.Text); file.Failed() || !strings.Contains(text, "{name: keys}") {
		t.Errorf("got %s %v", text, file.Remarks)
	}
}

func TestJSONStaysJSON(t *testing.T) {
	file := run(t, "team", "{\n\t"+`"kind": "List", "apiVersion": "v1", "items": [{"apiVersion": "sqs.aws.upbound.io\/v1beta1", "kind": "Queue",
		"metadata": {"name": "no", "uid": "1"}, "spec": {"forProvider": {"delaySeconds": 9007199254740993, "fifoQueue": true, "tags": {"a": "\ud83d\ude00"}}}, "status": {}}]}`)
	got, err := json.Marshal(json.RawMessage(file.Text))
	want := `{"kind":"List","apiVersion":"v1","items":[{"apiVersion":"sqs.aws.terrakind.io/v1beta1","kind":"Queue",` +
		`"metadata":{"name":"no","namespace":"team"},"spec":{"forProvider":{"delaySeconds":9007199254740993,"fifoQueue":true,"tags":{"a":"😀"}}}}]}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v, %v", file.Text, file.Err, err)
	}
}

// Whatever stands in place of any one value, the result is a conversion or a problem, and never a panic.
func TestValuesOfTheWrongType(t *testing.T) {
	for _, name := range []string{"resources.yaml", "older.yaml", "composition.yaml"} {
		for _, d := range (manifest.File{Text: []byte(read(t, name))}).Documents() {
			document, err := d.Decode()
			if err != nil {
				t.Fatal(err)
			}
			spoil(document, func() {
				text, _ := json.Marshal(document)
				if file := run(t, "", string(text)); !json.Valid(file.Text) || file.Failed() && string(file.Text) != string(text) {
					t.Errorf("%s became %s", text, file.Text)
				}
			})
		}
	}
}

func spoil(value any, try func()) {
	each := func(child any, set func(any)) {
		for _, wrong := range []any{nil, "x", []any{"x"}, []any{}, map[string]any{}} {
			set(wrong)
			try()
		}
		set(child)
		spoil(child, try)
	}
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			each(child, func(other any) { value[key] = other })
		}
	case []any:
		for i, child := range value {
			each(child, func(other any) { value[i] = other })
		}
	}
}

func TestArgumentsOfEarlierAPIVersions(t *testing.T) {
	for input, want := range map[string]string{
		"rds.aws.upbound.io/v1beta1, kind: Instance, spec: {forProvider: {name: shop}}":                                     "{dbName: shop}",
		"ec2.aws.upbound.io/v1beta1, kind: EIP, spec: {forProvider: {vpc: true}}":                                           "forProvider: {}",
		"autoscaling.aws.upbound.io/v1beta1, kind: Attachment, spec: {forProvider: {albTargetGroupArnRef: {name: web}}}":    "{lbTargetGroupArnRef: {name: web}}",
		"elasticache.aws.upbound.io/v1beta1, kind: ReplicationGroup, spec: {forProvider: {replicationGroupDescription: a}}": "{description: a}",
	} {
		if file := run(t, "", "{apiVersion: "+input+"}"); file.Failed() || !strings.Contains(string(file.Text), want) {
			t.Errorf("want %s, got %s %v", want, file.Text, file.Remarks)
		}
	}
}

func TestAComposedCompositeFollowsItsComposition(t *testing.T) {
	const composition = "{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, metadata: {name: %s}, spec: {resources: [{base: %s}]}}\n---\n"
	const claim = "{apiVersion: example.org/v1, kind: Shop, metadata: {name: a}, spec: {compositionRef: {name: outer}}}\n"
	file := run(t, "", fmt.Sprintf(composition, "outer", "{apiVersion: example.org/v1, kind: XInner, spec: {compositionRef: {name: inner}}}")+
		fmt.Sprintf(composition, "inner", "{apiVersion: s3.aws.upbound.io/v1beta1, kind: Bucket}")+claim)
	for _, want := range []string{"{name: outer-terrakind}", "compositionRef: {name: inner-terrakind}", claim, "change that to outer-terrakind once"} {
		if got := fmt.Sprint(string(file.Text), file.Remarks); file.Failed() || !strings.Contains(got, want) {
			t.Errorf("want %s, got %s", want, got)
		}
	}
}

func TestTextFromAWebPageIsExplained(t *testing.T) {
	for text, want := range map[string]string{"```yaml\na: b\n```\n": "Markdown fence", "a:\n\tb: c\n": "not tabs", "a:\u00a0b\nc: d\n": "no-break spaces"} {
		if err := run(t, "", text).Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}
