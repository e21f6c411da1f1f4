// Package share decides how many of a fixed number of places one namespace may
// hold. A holder can hang and cannot be preempted, so places are kept free in
// advance for namespaces that have yet to ask.
package share

// Reserve is how many of the places go only to namespaces that hold none. It is
// also how many namespaces can hang while another still gets a place at once.
func Reserve(limit int) int {
	if limit < 2 {
		return 0
	}
	return min(max((limit-1)/2, 1), 8)
}

// Allows reports whether a namespace that holds held of the used places may take
// another. Besides the reserve, it leaves one place free for each three that it
// holds, so that a second busy namespace gets more than one. Zero means no limit.
func Allows(limit, used, held int) bool {
	switch {
	case limit <= 0:
		return true
	case held == 0:
		return used < limit
	default:
		return limit-used > max(Reserve(limit), held/3)
	}
}

// Scarce reports whether at most one place is free beyond the reserve.
func Scarce(limit, used int) bool { return limit > 0 && limit-used <= Reserve(limit)+1 }
