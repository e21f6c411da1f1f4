package infer

import (
	"regexp"

	"github.com/zclconf/go-cty/cty"
)

var (
	// steersDelete matches the names that providers give to the parameters of a delete call.
	steersDelete = regexp.MustCompile(`^(force|skip)_(destroy|delete|deletion|detach|drop|final)(_|$)|^final_(snapshot|backup)(_|$)` +
		`|_(on|before)_(destroy|delete|deletion|detaching)$|^(recovery|deletion)_window(_|$)|^delet(e|ion)_(policy|options)$|(^|_)cascade$`)
	// switchesDelete matches further names, of bools only. Most that start with "delete" are stored settings of a clean-up job.
	switchesDelete = regexp.MustCompile(`^retain_|^delete_(automated|associated|all)_|^preserve$`)
)

// findOnDelete lists the top-level arguments that only say how to delete.
func (c *catalog) findOnDelete(e *entry) {
	for _, f := range e.fields() {
		if !f.topLevel() || !f.settable {
			continue
		}
		is, stated := c.onDelete.lookup(e.short, f.path)
		if !stated {
			is = steersDelete.MatchString(f.name) || f.typ == cty.Bool && switchesDelete.MatchString(f.name)
		}
		if is {
			e.OnDelete = append(e.OnDelete, f.path)
		}
	}
}
