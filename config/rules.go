package config

// Rules tell inference about the habits of one provider. They apply to all of
// its resources, shipped or not. The zero value suits a small provider: every
// kind is in the root group and is named after its resource.
//
// Resource names are written here without the provider's prefix. A field
// pattern is "start_of_resource:end_of.path", in whole words; the part up to
// the colon can be left out. "$" after the first part, or "^" before the
// second, makes it match only the whole. Of several that match, the one with
// the longest first part wins, then the longest second. A pattern that applies
// nowhere is an error.
type Rules struct {
	// Services makes the first word of a resource's name its API group, and the rest its kind.
	Services bool
	// Groups lists, for each API group, the names that belong to it instead.
	// A pattern matches whole words from the start of a name, or all of it if
	// it ends in "$", and the longest match wins. Words in parentheses are
	// left out of the kind: "(msk)" makes msk_cluster a Cluster. The group
	// named like the provider is the root group.
	Groups map[string][]string
	// KindPrefix starts every inferred kind.
	KindPrefix string
	// Spellings are words that kinds spell in their own way, such as "EventHub".
	Spellings []string
	// Abbreviations are words that kinds write out, and that arguments may:
	// "lb" for "load_balancer".
	Abbreviations map[string]string
	// Kinds names the resources that follow no rule.
	Kinds map[string]string

	// NameArguments corrects which argument names a resource. "" means none.
	NameArguments map[string]string
	// IdentityIsID says that a resource whose identity is one attribute has that attribute for its ID.
	IdentityIsID bool
	// IDPrefixes turn the start of an ID layout into a template. With them, a
	// resource whose ID is a path gets a template, and widget_id asks for the
	// whole ID of a widget even if the widget has an attribute widget_id.
	IDPrefixes map[string]string
	// IDTemplates has the IDs that follow no rule. "" means that the ID cannot be known beforehand.
	IDTemplates map[string]string
	// Implicit lists the ends of the names of resources that read as existing before they are created.
	Implicit []string

	// Nouns has other names by which arguments call resources: "disk" for
	// "big_volume small_volume". The attribute follows from the argument's last word.
	Nouns map[string]string
	// References maps field patterns to their targets, each a resource and
	// perhaps an attribute other than id: "widget.arn gadget". "" means no reference.
	References map[string]string
	// SingularRefs are field patterns of lists whose ref and selector are
	// named for one item: widgetIdRefs, not widgetIdsRefs.
	SingularRefs []string

	// LocalFiles are field patterns of arguments that name a file on the
	// provider's machine, and NotLocalFiles of those that only seem to.
	LocalFiles, NotLocalFiles []string
	// Sensitive are field patterns of secrets that the provider did not mark,
	// and Concealed of free-form values that may hold one. NotSecret are those
	// of fields that only seem to be either. The best match of all three counts.
	Sensitive, Concealed, NotSecret []string

	// OnDelete says, by field pattern, whether a top-level argument only steers a delete.
	OnDelete map[string]bool
	// Safe maps field patterns of protections to the value that has them on. "" means that it is none.
	Safe map[string]string
	// Health corrects, by resource, which attribute says how it is doing. The zero Health means none.
	Health map[string]Health
	// Aliases maps a resource to another that stands for the same things in the cloud. "" means none.
	Aliases map[string]string
	// Stateless says, by the end of a resource's name, whether it can be
	// replaced with nothing lost. The longest end counts, and "^" makes it the whole name.
	Stateless map[string]bool
	// Versioned says, by resource, whether it is one version of something.
	Versioned map[string]bool
	// NeedsConsent says, by data source, whether it returns secrets or has effects.
	NeedsConsent map[string]bool
}
