package preview

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/terrakind/terrakind/internal/manifest"
)

const two = `# A comment.
---
apiVersion: v1
kind: Limit
metadata:
  name: a
size: 9007199254740993
---
apiVersion: v1
kind: List
items:
  - {apiVersion: x.io/v1, kind: Thing, metadata: {name: b, namespace: own}}
`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(two)
	for name, text := range map[string]string{
		"clean.yaml": two, "crlf.YML": strings.ReplaceAll(two, "\n", "\r\n"), "bom.yaml": "\ufeff" + two, "utf16.yaml": utf16,
		"no final newline.yaml": strings.TrimSpace(two), "deep/er/trailing.yaml": two + "---\n",
	} {
		dir := t.TempDir()
		for file, text := range map[string]string{name: text, "README.md": "not: [yaml", ".git/x.yaml": "not: [yaml", "kustomization.yaml": "resources: [a.yaml]"} {
			path := filepath.Join(dir, file)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		documents, err := Read([]string{dir}, nil, "usual")
		if err != nil || len(documents) != 2 {
			t.Fatalf("%s: %v, %v", name, documents, err)
		}
		got := fmt.Sprint(documents[0].Subject(), documents[0].Object.Object["size"], documents[1].Subject())
		if want := "Limit usual/a 9007199254740993 Thing own/b"; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestBadInputNamesItsPlaceAndCause(t *testing.T) {
	for text, want := range map[string]string{
		two + "---\nkind: [":                    "standard input:14: did not find expected node content",
		two + "---\n" + two:                     "Limit usual/a is also in standard input",
		`{"kind": "A"} {"kind": "B"}`:           "more text follows",
		"kind: A\r---\rkind: B":                 "more text follows",
		"- a\n- b":                              "standard input:1: it is not a Kubernetes object",
		"kind: Thing":                           "it needs an apiVersion and a kind",
		"kind: A\nkind: B":                      "standard input:2: the key is repeated",
		"kind: List\nitems: [1]":                "items member is not an object",
		strings.Repeat("#", manifest.MaxFile+1): "larger than 64 MiB",
	} {
		if _, err := Read([]string{"-"}, strings.NewReader(text), "usual"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

func TestErrorsNeverQuoteASecret(t *testing.T) {
	for _, data := range []string{
		"stringData: {password: *hunter2}", "stringData:\n  password: {{hunter2}}", "stringData:\n  password: !!int hunter2",
		"stringData:\n  password: {hunter2}", "stringData:\n  password: [hunter2]", "stringData: hunter2", "data: {password: hunter2}",
		"stringData:\n  password: &hunter2 [*hunter2]", "stringData:\n  password: \"hunter2", "stringData:\n  password: a: hunter2",
		"stringData:\nhunter2: x", "stringData:\n  key: |\n-----hunter2-----\n", "stringData: {a: hunter2, hunter2, hunter2}",
		"stringData:\n  ~: hunter2",
	} {
		_, err := Read([]string{"-"}, strings.NewReader("apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"+data), "usual")
		if err == nil || strings.Contains(err.Error(), "hunter2") || !strings.HasPrefix(err.Error(), "standard input:") {
			t.Errorf("%q: got %v", data, err)
		}
	}
}
