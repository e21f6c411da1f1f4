package harbor

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// A selection is the repositories and tags that a retention or immutability rule applies to.
type selection struct {
	Scope struct {
		Repository []selector `json:"repository"`
	} `json:"scope_selectors"`
	Tags []selector `json:"tag_selectors"`
}

type selector struct {
	Kind       string `json:"kind"`
	Decoration string `json:"decoration"`
	Pattern    string `json:"pattern"`
	Extras     string `json:"extras,omitempty"`
}

// decorations maps Harbor's word for each way to select to the argument.
var decorations = map[string]string{
	"repoMatches": "repo_matching", "repoExcludes": "repo_excluding", "matches": "tag_matching", "excludes": "tag_excluding",
}

var patternGroups = regexp.MustCompile(`\{[^{}]*\}|\[[^\]]*\]`)

// asPattern refuses a list as Harbor's portal takes it, which the portal rewrites
// and the API does not. It matches no name, so a retention rule with it would
// keep nothing, and an exclusion would exclude nothing.
var asPattern = validText(func(pattern string) error {
	outside := pattern
	for patternGroups.MatchString(outside) {
		outside = patternGroups.ReplaceAllString(outside, "")
	}
	if strings.Contains(outside, ",") || strings.ContainsFunc(pattern, unicode.IsSpace) {
		return fmt.Errorf("%q would miss what it names, as no name has a space or a comma; write a list as {a,b}", pattern)
	}
	return nil
})

func withSelection(f fields) fields {
	f["repo_matching"] = text("Pattern for the repositories to include. By default, all.", asPattern)
	f["repo_excluding"] = text("Pattern for the repositories to leave out, instead.", asPattern)
	f["tag_matching"] = text("Pattern for the tags to include. By default, all.", asPattern)
	f["tag_excluding"] = text("Pattern for the tags to leave out, instead.", asPattern)
	return f
}

func wantedSelection(text func(argument string) string) selection {
	pick := func(include, exclude string) []selector {
		if pattern := text(decorations[exclude]); pattern != "" {
			return []selector{{Kind: "doublestar", Decoration: exclude, Pattern: pattern}}
		}
		return []selector{{Kind: "doublestar", Decoration: include, Pattern: cmp.Or(text(decorations[include]), "**")}}
	}
	var s selection
	s.Scope.Repository, s.Tags = pick("repoMatches", "repoExcludes"), pick("matches", "excludes")
	return s
}

func checkSelection(b block) error {
	for _, part := range []string{"repo", "tag"} {
		if b.text(part+"_matching") != "" && b.text(part+"_excluding") != "" {
			return fmt.Errorf("a rule takes %[1]s_matching or %[1]s_excluding; remove one", part)
		}
	}
	return nil
}

func (s selection) attributes() values {
	attributes := values{"repo_matching": "", "repo_excluding": "", "tag_matching": "", "tag_excluding": ""}
	for _, selectors := range [][]selector{s.Scope.Repository, s.Tags} {
		for _, sel := range selectors {
			if name, ok := decorations[sel.Decoration]; ok {
				attributes[name] = sel.Pattern
			}
		}
	}
	return attributes
}

// name is unique among a project's immutability rules: "**:v*", with ! before a pattern that excludes.
func (s selection) name() string {
	a := s.attributes()
	pattern := func(part string) string {
		if excluded := as[string](a[part+"_excluding"]); excluded != "" {
			return "!" + excluded
		}
		return as[string](a[part+"_matching"])
	}
	return pattern("repo") + ":" + pattern("tag")
}

// RuleName returns the name that finds the immutability rule with these arguments.
func RuleName(text func(argument string) string) string { return wantedSelection(text).name() }
