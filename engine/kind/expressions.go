package kind

import (
	"maps"
	"slices"
)

// The most that a spec's expressions may be. Admission refuses more.
const (
	MaxValues           = 64
	MaxSources          = 16
	MaxConnectionKeys   = 64
	MaxFieldLength      = 512
	MaxExpressionLength = 16 << 10
)

// Expressions is the part of a managed resource's spec that is written in CEL. The generator has its schema.
type Expressions struct {
	// Values compute fields of forProvider from other objects.
	Values []Value `json:"values,omitempty"`
	// ConnectionKeys has an expression for each further key of the connection Secret.
	ConnectionKeys map[string]string `json:"connectionKeys,omitempty"`
}

// A Value computes one field of forProvider.
type Value struct {
	// Field is a path in forProvider.
	Field string `json:"field"`
	// From has the objects that the expression reads, by the names that it uses for them.
	From map[string]Source `json:"from,omitempty"`
	// Expression is CEL.
	Expression string `json:"expression"`
}

// A Source is a managed resource or a ConfigMap.
type Source struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	// Namespace is the resource's own if it is empty.
	Namespace string `json:"namespace,omitempty"`
}

// DeepCopyInto copies e into out.
func (e *Expressions) DeepCopyInto(out *Expressions) {
	*out = Expressions{Values: slices.Clone(e.Values), ConnectionKeys: maps.Clone(e.ConnectionKeys)}
	for i := range out.Values {
		out.Values[i].From = maps.Clone(out.Values[i].From)
	}
}
