package crd

import (
	_ "embed"
	"encoding/json"
	"maps"
	"slices"
	"sync"
)

// partsJSON has the schemas that controller-tools gives the library types which
// generated types embed or hold. `go test ./generator/internal/crd -update` writes it.
//
//go:embed zz_parts.json
var partsJSON []byte

var parts = sync.OnceValue(func() (all map[string]*props) {
	if err := json.Unmarshal(partsJSON, &all); err != nil {
		panic(err) // The file is embedded, and a test reads it.
	}
	return all
})

// part returns the schema of the library type of that name.
func part(name string) props { return *parts()[name].DeepCopy() }

// object returns the schema of a struct that embeds the library types of those names.
func object(description string, embedded ...string) props {
	s := props{Type: "object", Description: description, Properties: map[string]props{}}
	for _, name := range embedded {
		inner := part(name)
		maps.Copy(s.Properties, inner.Properties)
		require(&s, inner.Required...)
	}
	return s
}

// require adds to an object's required properties, which controller-tools keeps sorted.
func require(s *props, names ...string) {
	s.Required = append(s.Required, names...)
	slices.Sort(s.Required)
}

func described(s props, description string) props {
	s.Description = description
	return s
}
