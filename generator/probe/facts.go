// Package probe learns what a provider's schema omits, by asking the provider
// to validate and plan made-up configurations. It keeps only what is certain, so that
// nothing the provider accepts is refused on the strength of a fact.
package probe

// Facts are keyed by resource. They are stored, as JSON, in the snapshot.
type Facts map[string]Resource

// A Resource holds the facts about one resource. Paths are Terraform's names
// joined by dots, without indexes.
type Resource struct {
	// Single lists the blocks that take at most one item, though the schema does not say so.
	Single []string `json:"single,omitempty"`
	// Allowed has the only values of a string, or of the items of a list or set of strings.
	Allowed map[string]Allowed `json:"allowed,omitempty"`
	// Conflicts are pairs of fields of one block that cannot both be set.
	Conflicts [][]string `json:"conflicts,omitempty"`
	// AtLeastOne are groups of fields of one block, of which one must be set
	// whenever that block is. "Exactly one" is this and Conflicts together.
	AtLeastOne [][]string `json:"atLeastOne,omitempty"`
	// Companions has, for a field, those that must be set whenever it is.
	Companions map[string][]string `json:"companions,omitempty"`
	// Whole lists the numbers, and the lists and sets of numbers, that cannot have a fraction.
	Whole []string `json:"whole,omitempty"`
	// Ranges has the bounds of numbers.
	Ranges map[string]Range `json:"ranges,omitempty"`
	// Defaults has, as text, the value that the provider gives an argument that is left out.
	Defaults map[string]string `json:"defaults,omitempty"`
	// Replaces lists the arguments whose every change replaces the resource,
	// and MayReplace those for which the one change that was tried does.
	Replaces   []string `json:"replaces,omitempty"`
	MayReplace []string `json:"mayReplace,omitempty"`
	// UUIDs are the strings that the provider checks for being one.
	UUIDs []string `json:"uuids,omitempty"`
	// IDLayout is the ID that import expects, if it is a path. "{}" stands for one
	// segment, "{a|b}" for a choice and "{...}" for another ID: "/groups/{}/widgets/{}".
	IDLayout string `json:"idLayout,omitempty"`
	// Expects has the layout of each argument that must be such an ID.
	Expects map[string]string `json:"expects,omitempty"`
}

// Allowed is a closed set of values.
type Allowed struct {
	Values []string `json:"values"`
	// AnyCase is set if the provider ignores case, which a CRD's enum cannot.
	AnyCase bool `json:"anyCase,omitempty"`
}

// A Range has its ends in decimal digits. Either is empty if it is open.
type Range struct {
	Min string `json:"min,omitempty"`
	Max string `json:"max,omitempty"`
}
