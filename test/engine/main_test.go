// Package engine_test tests plans, approval, replacement and lookups. They are
// the same for every provider, so it uses Harbor, which is the quickest.
package engine_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/internal/sandbox/fakeharbor"
	"github.com/terrakind/terrakind/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type env struct{ harness.HarborEnv }

func setUp(t *testing.T) env { return env{harness.OwnHarbor(t)} }

// manifest writes a Harbor resource. metadata and spec are YAML without their braces.
func manifest(kind, metadata, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: harbor.terrakind.io/v1beta1, kind: %s, metadata: {%s}, spec: {providerConfigRef: {kind: ProviderConfig, name: default}, %s}}\n", kind, metadata, spec)
}

func (e env) apply(kind, metadata, spec string) *harness.Object {
	e.T.Helper()
	return e.Apply(manifest(kind, metadata, spec))[0]
}

// harbor calls Harbor as an administrator would, behind the controller's back.
func (e env) harbor(method, path, body string) string {
	e.T.Helper()
	request := httptest.NewRequestWithContext(e.T.Context(), method, "/api/v2.0"+path, strings.NewReader(body))
	request.SetBasicAuth(fakeharbor.Admin, fakeharbor.AdminPassword)
	request.Header.Set("Content-Type", "application/json")
	answer := httptest.NewRecorder()
	e.Fake.ServeHTTP(answer, request)
	text, _ := io.ReadAll(answer.Body)
	if answer.Code >= http.StatusBadRequest {
		e.T.Fatalf("%s %s: %d %s", method, path, answer.Code, text)
	}
	return string(text)
}

// awaitPlan waits for status.plan to have that action and a hash other than the one given.
func (e env) awaitPlan(o *harness.Object, action, notHash string) kind.Plan {
	e.T.Helper()
	var plan kind.Plan
	e.Eventually("a plan to "+action, func() error {
		plan = kind.Plan{}
		if text := o.Field("status.plan"); json.Unmarshal([]byte(text), &plan) != nil || plan.Action != action || (notHash != "" && plan.Hash == notHash) {
			return fmt.Errorf("status.plan is %q", text)
		}
		return nil
	})
	return plan
}

func approve(o *harness.Object, hash string) {
	o.Patch(fmt.Sprintf(`metadata: {annotations: {terrakind.io/approve: %q}}`, hash))
}

func (e env) assertWrites(want int) {
	e.T.Helper()
	if writes := e.Cloud.Writes(); len(writes) != want {
		e.T.Fatalf("Harbor got the writes %v, want %d", writes, want)
	}
}

func (e env) assertChanges(plan kind.Plan, want ...kind.Change) {
	e.T.Helper()
	if !slices.Equal(plan.Changes, want) {
		e.T.Fatalf("the plan has the changes %+v, want %+v", plan.Changes, want)
	}
}
