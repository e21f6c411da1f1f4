package released

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A word is one of those at the end of a line: a name, or name=value.
type word struct {
	name  string
	value value
}

// A value gives one list of texts for each time that its word is written.
type value interface {
	get() [][]string
	set(items []string) error
}

func (k *Kind) words() []word {
	own := []word{{"kind", (*text)(&k.Name)}, {"group", (*text)(&k.Service)}, {"plural", (*text)(&k.Plural)}, {"name", (*text)(&k.NameArgument)}}
	return slices.Concat(own, k.Object.words(), k.Fate.words())
}

// words appends to a slice of the caller's, since a record has so many fields that making one for each is half of reading it.
func (f *Field) words(all []word) []word {
	all = append(all, []word{
		{"argument", (*mark)(&f.Argument)}, {"required", (*mark)(&f.Required)}, {"needed", (*mark)(&f.Needed)},
		{"sensitive", (*mark)(&f.Sensitive)}, {"concealed", (*mark)(&f.Concealed)}, {"free-form", (*mark)(&f.FreeForm)},
		{"on-delete", (*mark)(&f.OnDelete)}, {"replaces", (*mark)(&f.Replaces)}, {"safe", (*text)(&f.Safe)}, {"default", (*text)(&f.Default)},
		{"max", (*count)(&f.MaxItems)}, {"values", (*list)(&f.Values)}, {"any-case", (*mark)(&f.AnyCase)},
		{"ref", (*text)(&f.Ref)}, {"selector", (*text)(&f.Selector)}, {"to", (*list)(&f.Targets)}, {"takes", (*text)(&f.Takes)},
	}...)
	return append(append(all, f.Object.words()...), f.Fate.words()...)
}

func (o *Object) words() []word {
	return []word{{"one-of", (*groups)(&o.AtLeastOne)}, {"only-one", (*groups)(&o.AtMostOne)}}
}

func (f *Fate) words() []word {
	return []word{{"deprecated", (*mark)(&f.Deprecated)}, {"now", (*text)(&f.Now)}, {"removed", (*text)(&f.Removed)}}
}

type (
	mark   bool
	text   string
	count  int64
	list   []string
	groups [][]string
)

func once(when bool, items ...string) [][]string {
	if !when {
		return nil
	}
	return [][]string{items}
}

func (m *mark) get() [][]string   { return once(bool(*m)) }
func (t *text) get() [][]string   { return once(*t != "", string(*t)) }
func (c *count) get() [][]string  { return once(*c != 0, strconv.FormatInt(int64(*c), 10)) }
func (l *list) get() [][]string   { return once(len(*l) > 0, *l...) }
func (g *groups) get() [][]string { return *g }

func (m *mark) set([]string) error         { *m = true; return nil }
func (t *text) set(items []string) error   { *t = text(strings.Join(items, ",")); return nil }
func (l *list) set(items []string) error   { *l = items; return nil }
func (g *groups) set(items []string) error { *g = append(*g, items); return nil }

func (c *count) set(items []string) error {
	n, err := strconv.ParseUint(strings.Join(items, ","), 10, 31)
	*c = count(n)
	return err
}

// separator matches what would end a word or an item.
var separator = regexp.MustCompile(`[%,\pZ\pC]`)

func escape(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r <= ',' || r > '~' }) {
		return s
	}
	return separator.ReplaceAllStringFunc(s, url.PathEscape)
}

func writeWords(out *strings.Builder, words []word) {
	for _, w := range words {
		for _, items := range w.value.get() {
			out.WriteString(" " + w.name)
			before := "="
			for _, item := range items {
				out.WriteString(before + escape(item))
				before = ","
			}
		}
	}
	out.WriteByte('\n')
}

func readWords(given []string, words []word) error {
	for _, one := range given {
		name, joined, _ := strings.Cut(one, "=")
		i := slices.IndexFunc(words, func(w word) bool { return strings.EqualFold(w.name, name) })
		if i < 0 {
			return fmt.Errorf("%q is no word of a record", name)
		}
		items := strings.Split(joined, ",")
		for n, item := range items {
			var err error
			if items[n], err = url.PathUnescape(item); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		if err := words[i].value.set(items); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
