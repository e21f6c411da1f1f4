package preview

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxComment leaves room for the summary within the 65,536 characters of a GitHub comment.
const maxComment = 60_000

// urgency orders a comment, so that what is cut from a long one matters least.
var urgency = []string{Failed, Delete, "Replace", Orphan, "Update", "Create", None}

var backticks = regexp.MustCompile("`+")

// Markdown is the report as a comment for a pull request. All text from the
// manifests and the cloud stands in a code block, where it cannot be markup.
func (r Report) Markdown() string {
	results := slices.DeleteFunc(slices.Clone(r.Resources), Result.quiet)
	slices.SortStableFunc(results, func(a, b Result) int { return slices.Index(urgency, a.Action) - slices.Index(urgency, b.Action) })
	var body strings.Builder
	omitted := 0
	for _, result := range results {
		text := result.text()
		if body.Len()+len(text) > maxComment {
			result.Changes, result.Message = nil, "The details are too long for a comment."
			text = result.text()
		}
		if body.Len()+len(text) > maxComment {
			omitted++
			continue
		}
		body.WriteString(text)
	}

	comment := "### " + r.summary() + "\n"
	if body.Len() > 0 {
		fence := "```"
		for _, run := range backticks.FindAllString(body.String(), -1) {
			fence = max(fence, run+"`")
		}
		comment += "\n" + fence + "diff\n" + strings.TrimSpace(body.String()) + "\n" + fence + "\n"
	}
	if omitted > 0 {
		comment += fmt.Sprintf("\n%d more did not fit. Run `terrakind plan` without `--markdown` to see them.\n", omitted)
	}
	if len(r.Skipped) > 0 {
		comment += fmt.Sprintf("\nOther objects, which were skipped: %d.\n", len(r.Skipped))
	}
	return comment
}
