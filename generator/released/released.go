// Package released reads and writes the record of a provider's released API,
// which the generator keeps to, and reports what lies between two records.
//
// A record is text with one line for each kind and field, so that a review
// shows what an upgrade does, and a maintainer can drop a line. docs/upgrade.md has the format.
package released

import (
	"slices"
	"strings"

	"github.com/terrakind/terrakind/engine/kind"
)

// Settings stands in the place of a resource's name, for a ProviderConfig that is derived from the provider block.
const Settings = "provider"

// Unversioned stands for the version of a provider that does not tell its own.
const Unversioned = "unversioned"

// An API is one record.
type API struct {
	// Version and Schema say what it was made from: the provider's version, and the digest of its snapshot.
	Version, Schema string
	// Stale has the faults of config entries that were right until an upgrade of the provider.
	Stale []string
	// Kinds are keyed by Terraform's names.
	Kinds map[string]*Kind
}

// A Kind is the API of one resource or data source.
type Kind struct {
	// Service is the first part of the API group, empty for the root group.
	Service, Name, Plural string
	// NameArgument is the inferred one. If it changed, an argument that manifests leave out would.
	NameArgument string
	Fate
	Object
}

// A Fate says what the provider has done with a resource or a field since it was released.
type Fate struct {
	// Removed is the version that no longer has it, and Now Terraform's present name or path for it.
	Removed, Now string
	Deprecated   bool
}

// An Object is a kind, or what one of its fields holds.
type Object struct {
	Fields []*Field
	// AtLeastOne and AtMostOne are the groups that admission checks, by Terraform's names.
	AtLeastOne, AtMostOne [][]string
}

// A Field is one argument or attribute.
type Field struct {
	// SpecName is the JSON name, which ends in SecretRef if the field is sensitive. Name is Terraform's.
	SpecName, Name string
	Type           Type

	// Argument is set if the spec has the field, and Required if admission may ask for it.
	Argument, Required bool
	// These are as the flags of package kind.
	Sensitive, Concealed, FreeForm, OnDelete bool
	Safe                                     string
	// MaxItems, Values and AnyCase are what admission allows. Their zero values allow all.
	MaxItems int64
	Values   []string
	AnyCase  bool
	// Ref and Selector name a reference. Each of Targets is "resource:attribute", and the first is the default.
	Ref, Selector string
	Targets       []string

	// Takes is the type that the provider has now, if that is another. Needed is set if it requires a field that admission does not.
	Takes  string
	Needed bool
	// Default and Replaces are only for the report.
	Default  string
	Replaces bool
	Fate
	Object
}

// API returns the JSON name without the SecretRef.
func (f *Field) API() string {
	if f.Sensitive {
		return strings.TrimSuffix(f.SpecName, "SecretRef")
	}
	return f.SpecName
}

// Find returns the first field at a dotted Terraform path, or nil.
func (o *Object) Find(path string) *Field {
	name, rest, nested := strings.Cut(path, ".")
	i := slices.IndexFunc(o.Fields, func(f *Field) bool { return f.Name == name })
	switch {
	case i < 0:
		return nil
	case nested:
		return o.Fields[i].Find(rest)
	default:
		return o.Fields[i]
	}
}

func (o *Object) field(specName string) *Field {
	for _, f := range slices.Backward(o.Fields) {
		if f.SpecName == specName {
			return f
		}
	}
	return nil
}

// A Type has the shapes of a value as the API shows it, from the outside in. A set is a list there.
type Type []kind.Shape

var shapeNames = []string{
	kind.ShapeString: "string", kind.ShapeNumber: "number", kind.ShapeBool: "bool", kind.ShapeDynamic: "any",
	kind.ShapeList: "list", kind.ShapeMap: "map", kind.ShapeObject: "object", kind.ShapeTuple: "tuple",
}

func (t Type) String() string {
	names := make([]string, len(t))
	for i, shape := range t {
		names[i] = shapeNames[shape]
	}
	return strings.Join(names, "/")
}

// Leaf is what the lists and maps hold.
func (t Type) Leaf() kind.Shape { return t[len(t)-1] }

// AdaptsTo reports whether the engine can take values of the released type t to the
// present one and back, and whether t can then say all that the present one can.
func (t Type) AdaptsTo(present Type) (adapts, saysAll bool) {
	was, now := t[0], present[0]
	switch {
	case was == now && len(t) > 1:
		return t[1:].AdaptsTo(present[1:])
	case was == now:
		return true, true
	case was == kind.ShapeList:
		return t[1:].AdaptsTo(present)
	case now == kind.ShapeList:
		adapts, _ = t.AdaptsTo(present[1:])
		return adapts, false
	case was == kind.ShapeString:
		adapts = now == kind.ShapeNumber || now == kind.ShapeBool
		return adapts, adapts
	default:
		return now == kind.ShapeString && (was == kind.ShapeNumber || was == kind.ShapeBool), false
	}
}
