package released

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The sections of a report, in their order.
const (
	newKinds     = "New kinds"
	newFields    = "New fields"
	adapted      = "Adapted, with no change to manifests"
	deprecations = "Deprecations"
	defaults     = "Changed defaults"
	replacing    = "Fields that now force a replacement"
	proposals    = "Perhaps renamed: if so, add the line to the config's Moved, and generate again"
	stale        = "Config that no longer applies"
)

var sections = []string{newKinds, newFields, adapted, deprecations, defaults, replacing, proposals, stale}

type report map[string][]string

func (r report) note(when bool, section, format string, args ...any) {
	if when {
		r[section] = append(r[section], "- "+fmt.Sprintf(format, args...))
	}
}

// Report says in Markdown, for release notes, what has changed since an earlier record. It is empty if nothing has, or if that has no kinds.
func (a *API) Report(earlier *API) string {
	if len(earlier.Kinds) == 0 {
		return ""
	}
	r := report{}
	for _, resource := range slices.Sorted(maps.Keys(a.Kinds)) {
		was, now := earlier.Kinds[resource], a.Kinds[resource]
		if was == nil {
			r.note(true, newKinds, "%s, for `%s`", now.title(), resource)
		} else if was != now {
			r.kind(a, resource, was, now)
		}
	}
	for _, fault := range a.Stale {
		r.note(!slices.Contains(earlier.Stale, fault), stale, "%s", fault)
	}
	var out strings.Builder
	if earlier.Schema != a.Schema {
		fmt.Fprintf(&out, "## From the Terraform provider %s to %s\n\n", cmp.Or(earlier.Version, Unversioned), cmp.Or(a.Version, Unversioned))
		if len(r) == 0 {
			out.WriteString("Nothing changes in the API.\n")
		}
	}
	for _, section := range sections {
		if lines := r[section]; lines != nil {
			fmt.Fprintf(&out, "### %s\n\n%s\n\n", section, strings.Join(lines, "\n"))
		}
	}
	return out.String()
}

func (k *Kind) title() string { return strings.TrimSuffix(k.Name+"."+k.Service, ".") }

func (r report) kind(all *API, resource string, was, now *Kind) {
	if r.fate(now.title(), was.Fate, now.Fate) {
		successor := all.successor(resource)
		r.note(successor != "", proposals, "`%q: %q,`", resource, successor)
		return
	}
	var added []string
	for path, f := range now.all() {
		before := was.at(path.api)
		if before == nil {
			if parent := path.api[:len(path.api)-1]; len(parent) == 0 || was.at(parent) != nil {
				added = append(added, "`"+strings.Join(path.api, ".")+"`")
			}
			continue
		}
		if r.field(now.title()+" `"+strings.Join(path.api, ".")+"`", before, f) && f.Argument {
			successor := now.successor(path.terraform, f)
			r.note(successor != "", proposals, "`%q: %q,`", resource+"."+path.terraform, successor)
		}
	}
	r.note(added != nil, newFields, "%s: %s", now.title(), strings.Join(added, ", "))
}

// fate reports whether the subject has just been removed.
func (r report) fate(subject string, was, now Fate) bool {
	removed := now.Removed != "" && was.Removed == ""
	r.note(removed, deprecations, "%s is removed from the provider. Objects that use it stop, and say so.", subject)
	r.note(now.Deprecated && !was.Deprecated, deprecations, "%s is deprecated by the provider.", subject)
	r.note(now.Now != "" && now.Now != was.Now, adapted, "%s is now Terraform's `%s`.", subject, now.Now)
	return removed
}

// field reports whether the field has just been removed.
func (r report) field(subject string, was, now *Field) bool {
	if r.fate(subject, was.Fate, now.Fate); now.Removed != "" {
		return was.Removed == ""
	}
	r.note(now.Takes != "" && now.Takes != was.Takes, adapted, "%s stays `%s`, where the provider takes `%s`.", subject, now.Type, now.Takes)
	r.note(now.Needed && !was.Needed && !was.Required, adapted, "%s stays optional at admission, though the provider requires it.", subject)
	r.note(now.Concealed && !was.Concealed, adapted, "%s is now a secret, and is no longer shown.", subject)
	r.note(now.Default != was.Default && was.Argument, defaults, "%s: from `%s` to `%s`", subject, cmp.Or(was.Default, "none"), cmp.Or(now.Default, "none"))
	r.note(now.Replaces && !was.Replaces && was.Argument, replacing, "%s", subject)
	return false
}
