package config

import "github.com/zclconf/go-cty/cty"

// Existing is for a resource whose create returns or takes over one that is there
// already, and whose arguments do not give the ID by which to look first.
type Existing struct {
	// UniqueBy has the arguments in which the one that is there would be the same. That one is
	// reported as taken. The provider must be able to list the kind, or else Find finds the candidates.
	UniqueBy []string
	Find     FindFunc

	// Cleared marks an Implicit resource whose create would empty what it finds. An update is sent in its place.
	Cleared bool
	// Preset reports whether an item of one of its lists is one that the cloud puts there by itself, which may be dropped.
	Preset func(item cty.Value) bool

	// Distinct is for a kind that cannot be searched at all. It names an argument that is only a
	// label, and that gets a suffix of the object's own, so that no other resource is the same.
	Distinct string
}
