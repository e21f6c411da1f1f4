package reference

import (
	"context"
	"encoding/json"

	"github.com/terrakind/terrakind/engine/internal/value"
	"github.com/terrakind/terrakind/engine/kind"
)

// InLists remembers what the references inside lists gave. That cannot be written into the spec: whoever
// writes to a list owns all of it, and would conflict with each server-side apply of the manifest.
//
// An entry goes by its ref or selector, not by its place, so items can move and a removed reference leaves nothing.
type InLists struct {
	was, now map[string]map[string]any
}

// DecodeInLists reads what Encode returned. With a damaged text, selectors choose again.
func DecodeInLists(text string) *InLists {
	l := &InLists{now: map[string]map[string]any{}}
	_ = value.Parse([]byte(text), &l.was)
	return l
}

// Encode returns the entries for next time as JSON, or "" if there are none.
func (l *InLists) Encode() string {
	if len(l.now) == 0 {
		return ""
	}
	text, _ := json.Marshal(l.now) // They came from JSON.
	return string(text)
}

// restore gives an item what its reference gave before. It returns the entry's key and fields, which are nil if it has no reference.
func (l *InLists) restore(f *kind.Field, item map[string]any) (key string, effects []string) {
	for _, step := range causes(f) {
		if key == "" && given(item[step.cause]) {
			key = f.API + "-" + digest(item[step.cause])
		}
		if key == "" {
			continue
		}
		effects = append(effects, step.effect)
		if was := l.was[key][step.effect]; was != nil && !given(item[step.effect]) {
			item[step.effect] = was
		}
	}
	return key, effects
}

// inItem is field for a parent that is inside a list.
func (r Resolver) inItem(ctx context.Context, f *kind.Field, item map[string]any, where string) error {
	key, effects := r.InLists.restore(f, item)
	if key == "" {
		return nil
	}
	resolved, err := r.resolve(ctx, f, item, where)
	kept := map[string]any{}
	for _, name := range effects {
		var plain any
		if fresh, changed := resolved[name]; changed {
			item[name] = fresh
		}
		if value.Recode(item[name], &plain) == nil && plain != nil {
			kept[name], r.InLists.now[key] = plain, kept
		}
	}
	return err
}
