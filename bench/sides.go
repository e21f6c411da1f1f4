package main

// A side is one of those that are compared.
type side string

const (
	upjet side = "upjet"
	// tuned is upjet with what a user can set, and with its caches trimmed as ours are.
	tuned     side = "upjet_tuned"
	terrakind side = "terrakind"
	// floor makes only the writes that a create needs.
	floor side = "floor"
)

func (s side) isPeer() bool { return s == upjet || s == tuned }

// provider returns the side's binary, and the pattern of its CRDs.
func (s side) provider(root checkout) (binary, crds string) {
	binary, crds = root.path("bin", "provider-harbor"), root.path("package", "harbor", "crds", "*.yaml")
	switch {
	case s.isPeer():
		return root.path("bin", "bench", "provider"), root.path("bench", "generated", "harbor", "crds", "*.yaml")
	case s == floor:
		return root.path("bin", "bench", "floor"), crds
	default:
		return binary, crds
	}
}

// flags come before those of a trial.
func (s side) flags() []string {
	if s != tuned {
		return nil
	}
	return []string{"--trim-caches", "--workers=100", unlimitedRate}
}

// collector trades memory for time as terrakind generate does. A trial of memory does without it.
func (s side) collector() []string {
	if s != tuned {
		return nil
	}
	return []string{"GOGC=300", "GOMEMLIMIT=1500MiB"}
}
