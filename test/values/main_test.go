// Package values_test tests spec.values, connection keys and the graph of references.
// They are the same for every provider, so it uses Harbor wherever it can.
package values_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const (
	harbor = "harbor.terrakind.io/v1beta1"
	// noPolls leaves only a watch to wake a resource.
	noPolls = "--poll=1h"
)

type env struct{ harness.HarborEnv }

func setUp(t *testing.T) env { return env{harness.OwnHarbor(t)} }

func (e env) neighbour() env { return env{e.Neighbour()} }

// manifest writes a Harbor resource. metadata and spec are YAML without their braces.
func manifest(kind, metadata, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: Harbor%s, metadata: {%s}, spec: {providerConfigRef: {kind: ProviderConfig, name: default}, %s}}\n", harbor, kind, metadata, spec)
}

func (e env) apply(kind, metadata, spec string) *harness.Object {
	e.T.Helper()
	return e.Apply(manifest(kind, metadata, spec))[0]
}

func configMap(metadata, data string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {%s}, data: {%s}}\n", metadata, data)
}

// of names a Harbor resource as a source.
func of(kind, name string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: Harbor%s, name: %s}", harbor, kind, name)
}

const settings = "{apiVersion: v1, kind: ConfigMap, name: settings}"

// entry is an item of spec.values whose one source is called x.
func entry(field, source, expression string) string {
	return fmt.Sprintf("{field: %q, from: {x: %s}, expression: %q}", field, source, expression)
}

// described is the spec of a label whose description is computed.
func described(source, expression string) string {
	return "forProvider: {}, values: [" + entry("description", source, expression) + "]"
}

// deletes lists the collections that Harbor was asked to delete from, after so many writes.
func (e env) deletes(after int) string {
	var deleted []string
	for _, call := range e.Cloud.Writes()[after:] {
		if call.Method == http.MethodDelete {
			deleted = append(deleted, strings.Split(call.Path, "/")[3])
		}
	}
	return strings.Join(deleted, " ")
}

func contains(t *testing.T, got string, want ...string) {
	t.Helper()
	for _, part := range want {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in:\n%s", part, got)
		}
	}
}

func noWarnings(t *testing.T, objects ...*harness.Object) {
	t.Helper()
	for _, o := range objects {
		if warnings := o.Warnings(); len(warnings) > 0 {
			t.Errorf("%s has the warnings %q", o, warnings)
		}
	}
}
