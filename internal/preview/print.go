package preview

import (
	"cmp"
	"fmt"
	"strings"
)

var signs = map[string]string{"Create": "+", "Update": "~", "Replace": "-/+", Delete: "-", Orphan: ".", None: "=", Failed: "!"}

// String is the readable form of the report. It leaves out resources about which there is nothing to say.
func (r Report) String() string {
	var b strings.Builder
	for _, result := range r.Resources {
		if !result.quiet() {
			b.WriteString(result.text())
		}
	}
	for _, subject := range r.Skipped {
		fmt.Fprintf(&b, "Skipped %s (%s): it is not a managed resource of these providers.\n", subject, subject.File)
	}
	return b.String() + r.summary() + ".\n"
}

func (r Report) summary() string {
	counts := map[string]int{}
	for _, result := range r.Resources {
		counts[result.Action]++
	}
	text := fmt.Sprintf("Plan: %d to create, %d to update, %d to replace", counts["Create"], counts["Update"], counts["Replace"])
	if counts[Delete]+counts[Orphan] > 0 {
		text += fmt.Sprintf(", %d to delete, %d to orphan", counts[Delete], counts[Orphan])
	}
	text += fmt.Sprintf(", %d unchanged", counts[None])
	if counts[Failed] > 0 {
		text += fmt.Sprintf(", %d with errors", counts[Failed])
	}
	return text
}

func (r Result) quiet() bool { return r.Action == None && r.Message == "" }

func (r Result) text() string {
	b := &strings.Builder{}
	fmt.Fprintf(b, "%s %s (%s)\n", signs[r.Action], r.Subject, cmp.Or(r.File, "in no file"))
	for _, c := range r.Changes {
		fmt.Fprintf(b, "    %s: ", c.Path)
		if r.Action != "Create" {
			b.WriteString(c.Current + " -> ")
		}
		b.WriteString(c.Wanted)
		if c.ForcesReplacement {
			b.WriteString("  # forces replacement")
		}
		b.WriteString("\n")
	}
	if r.Message != "" {
		fmt.Fprintf(b, "    %s\n", r.Message)
	}
	return b.String() + "\n"
}

// ExitCode is 1 if any resource could not be planned, 2 if any would change, and otherwise 0.
func (r Report) ExitCode() int {
	code := 0
	for _, result := range r.Resources {
		switch result.Action {
		case Failed:
			return 1
		case None:
		default:
			code = 2
		}
	}
	return code
}
