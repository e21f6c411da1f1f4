package released

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// A path leads to a field by the API's names, and by Terraform's.
type path struct {
	api       []string
	terraform string
}

// all yields the fields at every depth, parents first.
func (o *Object) all() iter.Seq2[path, *Field] {
	return func(yield func(path, *Field) bool) { o.walk(nil, "", yield) }
}

func (o *Object) walk(api []string, terraform string, yield func(path, *Field) bool) bool {
	for _, f := range o.Fields {
		at := path{append(slices.Clip(api), f.SpecName), terraform + f.Name}
		if !yield(at, f) || !f.walk(at.api, at.terraform+".", yield) {
			return false
		}
	}
	return true
}

func (o *Object) at(api []string) *Field {
	f := o.field(api[0])
	if f == nil || len(api) == 1 {
		return f
	}
	return f.at(api[1:])
}

// alike is the least share of words, or of fields, that a successor has in common with what was removed.
const alike = 0.6

// successor guesses the argument that has taken a removed one's place, or returns "".
func (k *Kind) successor(removed string, was *Field) string {
	best, most := "", 0.0
	for at, f := range k.all() {
		adapts, _ := was.Type.AdaptsTo(f.Type)
		if !adapts || !f.Argument || f.Now != "" || k.gone(at.api) || negated(f.Name) != negated(was.Name) {
			continue
		}
		if share := shared(nameWords(removed), nameWords(at.terraform)); share >= alike && share > most && shared(nameWords(was.Name), nameWords(f.Name)) >= 0.5 {
			best, most = at.terraform, share
		}
	}
	return best
}

func (k *Kind) gone(api []string) bool {
	return len(api) > 0 && (k.at(api).Removed != "" || k.gone(api[:len(api)-1]))
}

// successor guesses the resource that has taken a removed one's place, or returns "".
func (a *API) successor(removed string) string {
	names := func(k *Kind) (all []string) {
		for _, f := range k.Fields {
			all = append(all, f.Name)
		}
		return all
	}
	best, most := "", 0.0
	for _, resource := range slices.Sorted(maps.Keys(a.Kinds)) {
		k := a.Kinds[resource]
		byName := shared(nameWords(removed), nameWords(resource))
		if k.Removed != "" || k.Now != "" || byName < 0.5 || strings.Contains(resource, ".") != strings.Contains(removed, ".") {
			continue
		}
		if byFields := shared(names(a.Kinds[removed]), names(k)); byFields >= alike && byName+byFields > most {
			best, most = resource, byName+byFields
		}
	}
	return best
}

// nameWords spells enable_logs as logs_enabled, and a plural as its singular.
func nameWords(name string) []string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '.' })
	for i, word := range words {
		words[i] = strings.TrimSuffix(strings.Replace(word, "abled", "able", 1), "s")
	}
	return words
}

// negated keeps a switch from being taken for its opposite, which no adapter would invert.
func negated(name string) bool {
	return slices.ContainsFunc(nameWords(name), func(word string) bool { return slices.Contains([]string{"disable", "no", "not", "skip", "deny"}, word) })
}

// shared returns the share of all the words that both lists have.
func shared(a, b []string) float64 {
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
	both := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return !slices.Contains(a, word) || !slices.Contains(b, word) })
	return float64(len(both)) / float64(max(len(all), 1))
}
