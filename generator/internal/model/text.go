package model

import (
	"regexp"
	"strings"
	"unicode"
)

// maxProse bounds one description, which a CRD repeats.
const maxProse = 1000

var link = regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`)

// Plain returns text as one line of printable characters.
func Plain(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}

// Summary is what kubectl explain says of the kind as a whole.
func (k *Kind) Summary() string {
	text := k.Name + " manages the Terraform resource " + k.Resource + "."
	switch source, lookup := k.DataSource(); {
	case k.Removed != "":
		text = "Deprecated: " + k.Resource + " was " + removal(k.Removed) + ". Existing objects are left as they are, and can be orphaned."
	case k.NeedsConsent:
		text = k.Name + " reads the Terraform data source " + source + " on each poll. That returns secrets or has effects, " +
			"so a ClusterProviderConfig serves it only if its allowedLookups name it."
	case lookup:
		text = k.Name + " reads the Terraform data source " + source + " on each poll, and changes nothing."
	case k.Versioned:
		text += " It is versioned: an edit makes a new version, and leaves the earlier ones."
	case k.Stateless:
		text += " It is stateless: terrakind.io/replace: stateless lets it be replaced."
	}
	return Plain(text + " " + k.Description)
}

// Prose makes Markdown fit for a terminal: one bounded line, with only the text of each link.
func Prose(markdown string) string {
	if markdown == "" {
		return ""
	}
	text := Plain(link.ReplaceAllString(markdown, "$1"))
	if runes := []rune(text); len(runes) > maxProse {
		return string(runes[:maxProse]) + "..."
	}
	return text
}
