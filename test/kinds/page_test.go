package kinds_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/test/harness"
)

const tableHead = `# Kinds of provider-%[1]s

%[2]d of the %[3]d kinds pass. ` + "`make test-kinds PROVIDER=%[1]s`" + ` wrote this page, with the real
Terraform provider against an emulator. Nothing here ran against the real cloud.

A kind passes if its example in examples-generated/%[1]s is created, plans no change afterwards, is
adopted by a new object that has only the manifest and the external name, and is deleted. The adoption may
plan one update, if that only sets arguments which the provider cannot read back and the next plan is clean.

| Service | Kind | Result |
|---|---|---|
`

const (
	passes = "passes"
	isRead = "is read; a lookup is not counted"
)

// tableRow captures the example's name.
var tableRow = regexp.MustCompile(`(?m)^\|.*\(\.\./examples-generated/\w+/(.+)\.yaml\).*\|$`)

// writePage records the outcomes in docs/<provider>-kinds.md. A kind that ONLY left out keeps its row.
func writePage(t *testing.T, root, provider string, examples []*example) {
	file := filepath.Join(root, "docs", provider+"-kinds.md")
	before, err := os.ReadFile(file)
	if !os.IsNotExist(err) {
		harness.Check(t, err)
	}
	rows := map[string]string{}
	for _, found := range tableRow.FindAllStringSubmatch(string(before), -1) {
		rows[found[1]] = found[0]
	}
	for _, x := range examples {
		gvk := x.objects[0].GroupVersionKind()
		service, _, _ := strings.Cut(gvk.Group, ".")
		rows[x.name] = fmt.Sprintf("| %s | [%s](../examples-generated/%s/%s.yaml) | %s |", service, gvk.Kind, provider, x.name, x.result())
	}

	var table strings.Builder
	for _, name := range exampleNames(t, filepath.Join(root, "examples-generated", provider)) {
		if row, tried := rows[name]; tried {
			table.WriteString(row + "\n")
		}
	}
	count := func(text string) int { return strings.Count(table.String(), text) }
	page := fmt.Sprintf(tableHead, provider, count("| "+passes+" |\n"), count("\n")-count(isRead)) + table.String()
	harness.Check(t, os.WriteFile(file, []byte(page), 0o644)) //nolint:gosec // It is a page of the docs.
}

func (x *example) result() string {
	switch {
	case x.outcome == nil && isLookup(x.objects[0]):
		return isRead
	case x.outcome == nil:
		return passes
	case x.limit != nil:
		return fmt.Sprintf("stops at %s: %s", x.limit.Step, x.limit.Why)
	default:
		return fmt.Sprintf("**fails** at %s", x.outcome.step)
	}
}
