package bundle

import (
	"fmt"
	"os"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/terrakind/terrakind/engine/kind"
)

// OrCompiled returns the provider with the kinds of the bundle that [Variable]
// names or, if it names none, as it was compiled. It is for a main function,
// and ends the process if the bundle cannot be used.
func OrCompiled(compiled kind.Provider) kind.Provider {
	name := os.Getenv(Variable)
	if name == "" {
		return compiled
	}
	b, err := Open(name)
	if err == nil {
		compiled, err = b.Replace(compiled)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", Variable, err)
		os.Exit(1)
	}
	return compiled
}

// Replace returns the compiled provider with the bundle's kinds in place of its
// own. Of the Go types only the ProviderConfig's remain: among more kinds a
// compiled kind has more references, for which its Go type has no fields.
func (b *Bundle) Replace(compiled kind.Provider) (kind.Provider, error) {
	version := compiled.GroupVersion
	if b.GroupVersion != version {
		return compiled, fmt.Errorf("the bundle has the kinds of %s, and this is the provider of %s", b.GroupVersion, version)
	}
	all := runtime.NewScheme()
	if err := compiled.AddToScheme(all); err != nil {
		return compiled, err
	}
	var kept []reflect.Type
	for name, goType := range all.KnownTypes(version) {
		switch strings.TrimSuffix(name, "List") {
		case "ProviderConfig", "ClusterProviderConfig", "ProviderConfigUsage":
			kept = append(kept, goType)
		}
	}
	compiled.Kinds, compiled.Settings, compiled.DataSources = b.Kinds, b.Settings, b.DataSources
	compiled.AddToScheme = func(s *runtime.Scheme) error {
		for _, goType := range kept {
			s.AddKnownTypes(version, reflect.New(goType).Interface().(runtime.Object)) // A scheme holds nothing else.
		}
		metav1.AddToGroupVersion(s, version)
		return nil
	}
	return compiled, nil
}
