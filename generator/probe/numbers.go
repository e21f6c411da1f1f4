package probe

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terrakind/terrakind/internal/protocol"
)

// far is outside nearly every range, and fits in 32 bits.
const far = 2000000000

var (
	// notWhole has the wordings of the SDK and of the framework.
	notWhole = regexp.MustCompile(`must be a whole number|is not an integer`)
	between  = regexp.MustCompile(`(?:to be in the range \(|value must be between )(-?[\d.]+) (?:-|and) (-?[\d.]+)\)?, got`)
	atLeast  = regexp.MustCompile(`(?:to be|value must be) at least \(?(-?[\d.]+)\)?, got`)
	atMost   = regexp.MustCompile(`(?:to be|value must be) at most \(?(-?[\d.]+)\)?, got`)
)

// findWhole learns which numbers must be whole. It returns the names of all numbers.
func (b *blockProbe) findWhole() []string {
	var names []string
	for _, name := range b.settable() {
		if ty := b.unset[name].Type(); ty == cty.Number || (ty.IsListType() || ty.IsSetType()) && ty.ElementType() == cty.Number {
			names = append(names, name)
		}
	}
	// The framework stops at the first fraction, so those that were not objected to are tried again.
	for left := names; len(left) > 0; {
		objections := b.objectionsTo(left, func(i int) string { return strconv.Itoa(7000+i) + ".5" })
		before := len(left)
		left = slices.DeleteFunc(slices.Clone(left), func(name string) bool {
			whole := slices.ContainsFunc(objections[name], notWhole.MatchString)
			if whole {
				b.facts.Whole = append(b.facts.Whole, b.path+name)
			}
			return whole
		})
		if len(left) == before {
			break
		}
	}
	return names
}

// findNumbers learns which numbers must be whole, and their ranges. It must run once the rivals are known.
func (b *blockProbe) findNumbers() {
	names := b.findWhole()
	low := b.objectionsTo(names, func(i int) string { return strconv.Itoa(-far - i) })
	high := b.objectionsTo(names, func(i int) string { return strconv.Itoa(far + i) })
	for _, name := range names {
		// Several objections come from a validator that takes any of several ranges.
		if r := (Range{Min: bound(low[name], atLeast, 1), Max: bound(high[name], atMost, 2)}); r != (Range{}) && len(low[name]) < 2 && len(high[name]) < 2 {
			put(&b.facts.Ranges, b.path+name, r)
		}
	}
}

// bound reads one end of a range, which is that submatch of between.
func bound(objections []string, oneSided *regexp.Regexp, end int) string {
	for _, text := range objections {
		var digits string
		if found := between.FindStringSubmatch(text); found != nil {
			digits = found[end]
		} else if found := oneSided.FindStringSubmatch(text); found != nil {
			digits = found[1]
		}
		if n, err := strconv.ParseFloat(digits, 64); err == nil && n > -far && n < far {
			return strconv.FormatFloat(n, 'f', -1, 64)
		}
	}
	return ""
}

// objectionsTo gives each field a number of its own, and returns the messages
// that quote it. The SDK's paths end at a set, so they cannot tell the field.
func (b *blockProbe) objectionsTo(names []string, number func(i int) string) map[string][]string {
	// A conflict or a missing companion would hide the objection, so rivals go in separate questions.
	var rounds [][]string
	for _, name := range names {
		n := slices.IndexFunc(rounds, func(round []string) bool {
			return !slices.ContainsFunc(round, func(other string) bool { return slices.Contains(b.rivals[name], other) })
		})
		if n < 0 {
			n, rounds = len(rounds), append(rounds, nil)
		}
		rounds[n] = append(rounds[n], name)
	}
	objections, filled := map[string][]string{}, b.filled()
	for _, round := range rounds {
		given := values{}
		for _, name := range round {
			given[name] = wrap(b.unset[name].Type(), cty.MustParseNumberVal(number(slices.Index(names, name))))
		}
		for _, name := range round {
			b.addCompanions(given, filled, name)
		}
		refusal, _ := b.ask(given)
		for _, name := range round {
			objections[name] = quoting(refusal, number(slices.Index(names, name)))
		}
	}
	return objections
}

func (b *blockProbe) addCompanions(given, filled values, name string) {
	for _, path := range b.facts.Companions[b.path+name] {
		other := strings.TrimPrefix(path, b.path)
		if _, set := given[other]; !set && filled.has(other) {
			given[other] = filled[other]
		}
	}
}

func quoting(refusal protocol.Refusal, value string) []string {
	var texts []string
	for _, d := range refusal {
		if text := message(d); strings.Contains(text, value) {
			texts = append(texts, text)
		}
	}
	return texts
}

// wrap puts a value into the list or set that the type asks for, if any.
func wrap(ty cty.Type, value cty.Value) cty.Value {
	switch {
	case ty.IsListType():
		return cty.ListVal([]cty.Value{value})
	case ty.IsSetType():
		return cty.SetVal([]cty.Value{value})
	default:
		return value
	}
}
