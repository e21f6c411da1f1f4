package kind

// A Shape is the outermost form of a Terraform value.
type Shape uint8

// The shapes of protocols 5 and 6.
const (
	ShapeString Shape = iota
	ShapeNumber
	ShapeBool
	ShapeDynamic
	ShapeList
	ShapeSet
	ShapeMap
	ShapeObject
	ShapeTuple
)

// A Type describes a Terraform value and how the API shows it. Blocks, nested
// attributes and attributes of object type are all objects, or collections of them.
type Type struct {
	Shape Shape
	// Elem is the item of a list, set or map.
	Elem *Type
	// Fields are an object's, sorted by name.
	Fields []Field
	// Items are a tuple's.
	Items []*Type
}

// The types that have no parts.
var (
	StringType  = &Type{Shape: ShapeString}
	NumberType  = &Type{Shape: ShapeNumber}
	BoolType    = &Type{Shape: ShapeBool}
	DynamicType = &Type{Shape: ShapeDynamic}
)

// ListOf returns the type of a list of elem.
func ListOf(elem *Type) *Type { return &Type{Shape: ShapeList, Elem: elem} }

// SetOf returns the type of a set of elem.
func SetOf(elem *Type) *Type { return &Type{Shape: ShapeSet, Elem: elem} }

// MapOf returns the type of a map of elem.
func MapOf(elem *Type) *Type { return &Type{Shape: ShapeMap, Elem: elem} }

// Field returns the field that Terraform calls name, or nil.
func (t *Type) Field(name string) *Field {
	for i := range t.Fields {
		if t.Fields[i].Name == name {
			return &t.Fields[i]
		}
	}
	return nil
}

// Flags say how a field behaves.
type Flags uint16

const (
	// Required marks an argument that Terraform requires, or a block with a minimum of items.
	Required Flags = 1 << iota
	// Optional marks any other field that the spec can set. The members of an
	// attribute of object type are all Optional.
	Optional
	// Computed marks a field that the provider can fill in.
	Computed
	// Sensitive marks a field that is never in the status. The spec gives it as
	// <API>SecretRef: a list of SecretKeyRef for a list or set of strings, the
	// name of a whole Secret for a map of strings, and otherwise one
	// SecretKeyRef, whose value is JSON unless the field is a string.
	Sensitive
	// WriteOnly marks an argument that is never in the state. It is also Sensitive.
	WriteOnly
	// Block marks a nested block: an absent collection of blocks is empty, not null.
	Block
	// Group marks a Block of nesting mode "group", which is never null.
	Group
	// Single marks a list or set of at most one object, which the API shows as that object.
	Single
	// Omitted marks a field that is in neither the spec nor the status.
	Omitted
	// FreeForm marks a field too large for a CRD to describe. It keeps its Type
	// and API names, but the API server neither checks nor prunes what is in
	// it. It holds no Sensitive field and no Reference.
	FreeForm
	// Concealed marks a field that the spec gives as it is, but that may hold a
	// secret, as user data and headers do. The status never has its value, and
	// a plan shows only that it changes.
	Concealed
	// OnDelete marks a top-level argument that only says how to delete, such as
	// whether to take a snapshot first. The cloud does not store it.
	OnDelete
)

// A Field is one attribute or block of an object.
type Field struct {
	// Name is Terraform's name, and API the JSON name in the spec and the status.
	Name, API string
	Type      *Type
	Flags     Flags
	// Reference is set if other resources can supply the value.
	Reference *Reference
	// Safe is set for a protection or a security check: it is the value, as
	// text, that has it on. While the cloud has that value, a spec that leaves
	// the field out does not change it.
	Safe string
	// Adapter is set only in a kind's API, for a field that Terraform no longer has in this place.
	Adapter *Adapter
}

// An Adapter says what has become of a released field. A change of shape needs
// none, since the two types say how to convert.
type Adapter struct {
	// Up and Path lead to the field that it is now: out of so many objects of the API, and then down Terraform's names.
	Up   int64
	Path []string
	// Dissolved marks a block that is gone, but of which some fields have moved elsewhere.
	Dissolved bool
	// Removed is set if the provider no longer takes the field, and says since when.
	Removed string
}

// Is reports whether the field has any of the flags.
func (f *Field) Is(flags Flags) bool { return f.Flags&flags != 0 }

// Settable reports whether the spec can give the field a value.
func (f *Field) Settable() bool { return f.Is(Required|Optional) && !f.Is(Omitted) }

// Shown is the field's type as the API shows it.
func (f *Field) Shown() *Type {
	if f.Is(Single) {
		return f.Type.Elem
	}
	return f.Type
}

// SpecName is the JSON name under which the spec gives the field.
func (f *Field) SpecName() string {
	if f.Is(Sensitive) {
		return f.API + "SecretRef"
	}
	return f.API
}

// A Reference lets a string or a number, or a list or set of them, come from other resources.
type Reference struct {
	// Ref and Selector are the JSON names of the two fields beside the value.
	Ref, Selector string
	// Targets has the default first. A ref or selector picks another by its "kind".
	Targets []Target
}

// A Target is a kind that a reference can point at.
type Target struct {
	// Resource is the target's Terraform name.
	Resource string
	// Path leads from the target's status.atProvider to the value, as a
	// Crossplane field path in API names: "identity[0].oidc[0].issuer".
	Path string
}
