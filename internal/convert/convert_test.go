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
