package derived

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/engine"
	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// A guard keeps a tenant's ProviderConfig from the pod's files and identity. It
// cannot know what a provider does with its settings, so it refuses the usual ways.
type guard struct {
	// api is as SettingsAPI in kind.Provider.
	settings, api *kind.Type
	reachPod      []string
	// linked is set if the provider shares the controller's environment.
	linked bool
}

func (g guard) check(block cty.Value, access engine.Access) error {
	if access.PodIdentity("") == nil {
		return nil
	}
	if what := g.borrowed(block); what != "" {
		return access.PodIdentity(what)
	}
	return nil
}

// borrowed names the first thing in the block that would draw on the pod, if any.
func (g guard) borrowed(block cty.Value) string {
	var found, secrets []string
	hasSecret := false
	var visit func(t *kind.Type, v cty.Value, path, api string)
	visit = func(t *kind.Type, v cty.Value, path, api string) {
		if t.Elem != nil && !v.IsNull() {
			for _, item := range v.Elements() {
				visit(t.Elem, item, path, api)
			}
		}
		for i := range t.Fields {
			f := &t.Fields[i]
			given, at, name := value.Get(v, f.Name), path+f.Name, api+f.SpecName()
			local, unset := slices.Contains(g.reachPod, at), value.Empty(given)
			if f.Is(kind.Sensitive) {
				secrets, hasSecret = append(secrets, name), hasSecret || !unset
			}
			switch {
			case unset && g.linked && (local || f.Is(kind.Sensitive)):
				if variable := inEnvironment(f.Name); variable != "" {
					found = append(found, fmt.Sprintf("leaving out %s, with %s in the provider's environment,", name, variable))
				}
			case unset:
			case local && !given.RawEquals(cty.False):
				found = append(found, name)
			case slices.ContainsFunc(value.Texts(given), namesFile):
				found = append(found, name+", which names a file,")
			default:
				visit(f.Type, given, at+".", name+".")
			}
		}
	}
	visit(g.settings, block, "", "spec.")
	switch {
	case len(found) > 0:
		return found[0]
	case len(secrets) > 0 && !hasSecret:
		return "giving none of " + strings.Join(secrets, ", ")
	default:
		return ""
	}
}

// namesFile catches the settings that take either a path or the content.
func namesFile(text string) bool {
	for _, prefix := range []string{"~/", "file:", "unix:"} {
		if strings.HasPrefix(strings.ToLower(text), prefix) {
			return true
		}
	}
	info, err := os.Stat(text)
	return err == nil && !info.IsDir()
}

// inEnvironment returns a variable that a provider may take a setting's default from, such as ACME_API_TOKEN for api_token.
func inEnvironment(setting string) string {
	for _, entry := range os.Environ() {
		if name, text, _ := strings.Cut(entry, "="); text != "" && strings.HasSuffix(name, "_"+strings.ToUpper(setting)) {
			return name
		}
	}
	return ""
}
