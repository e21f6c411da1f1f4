package faults_test

import (
	"os"
	"regexp"
	"testing"

	lua "github.com/yuin/gopher-lua"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/terrakind/terrakind/test/harness"
)

// argoHealth runs the health check of the docs on the Lua interpreter that Argo CD has.
func argoHealth(t *testing.T, o *unstructured.Unstructured) string {
	t.Helper()
	page, err := os.ReadFile("../../docs/troubleshooting.md")
	harness.Check(t, err)
	var configMap struct{ Data map[string]string }
	harness.Check(t, yaml.Unmarshal(regexp.MustCompile("(?s)(data:\\s+resource.customizations.*?)```").FindSubmatch(page)[1], &configMap))
	var checks map[string]map[string]string
	harness.Check(t, yaml.Unmarshal([]byte(configMap.Data["resource.customizations"]), &checks))

	state := lua.NewState()
	defer state.Close()
	state.SetGlobal("obj", toLua(state, o.Object))
	harness.Check(t, state.DoString(checks["*.terrakind.io/*"]["health.lua"]))
	return state.GetField(state.Get(-1), "status").String()
}

func toLua(state *lua.LState, decoded any) lua.LValue {
	table := state.NewTable()
	switch v := decoded.(type) {
	case map[string]any:
		for key, item := range v {
			table.RawSetString(key, toLua(state, item))
		}
	case []any:
		for _, item := range v {
			table.Append(toLua(state, item))
		}
	case string:
		return lua.LString(v)
	case int64:
		return lua.LNumber(v)
	default:
		return lua.LNil // The check reads no other type.
	}
	return table
}
