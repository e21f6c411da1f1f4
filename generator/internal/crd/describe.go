package crd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator/internal/model"
)

// describeAttribute is the text that kubectl explain shows for a field of the status.
func describeAttribute(f *model.Field) string {
	if f.Is(kind.Concealed) {
		return describeField(f) + " Never shown, since it may hold a secret."
	}
	return describeField(f)
}

func describeField(f *model.Field) string {
	text := f.Description
	if text != "" && !strings.HasSuffix(text, ".") {
		text += "."
	}
	text = strings.TrimSpace(text + " Terraform: " + model.Plain(f.Name) + ".")
	if f.Deprecated {
		text += " Deprecated."
	}
	return strings.TrimSpace(text + " " + f.Fate())
}

// describeArgument is the text for a field of the spec, which is in obj.
func describeArgument(obj *model.Type, f *model.Field, page string) string {
	sentences := []string{describeField(f)}
	say := func(when bool, format string, args ...any) {
		if when {
			sentences = append(sentences, fmt.Sprintf(format, args...))
		}
	}
	say(f.Mandatory(), "Required.")
	say(f.Is(kind.Required) && f.Admission.Optional && !f.SuppliedLater(), "The provider requires it.")
	say(f.Default != "", "Defaults to %s.", f.Default)
	say(f.Default == "" && f.ProviderDefault != "", "Defaults to %s.", model.Prose(f.ProviderDefault))
	say(f.Replaces, "A change replaces the resource.")
	say(f.MayReplace, "A change can replace the resource.")
	say(f.Range.Min != "", "At least %s.", model.Plain(f.Range.Min))
	say(f.Range.Max != "", "At most %s.", model.Plain(f.Range.Max))
	say(f.Safe != "", "A protection: while the cloud has %s, leaving it out keeps that.", model.Plain(f.Safe))
	say(f.Is(kind.OnDelete), "Only steers a delete, which goes by what the spec says at that time.")
	say(f.Is(kind.Concealed), "It may hold a secret, so the status and plans never show its value.")
	if r := f.Reference; r != nil {
		say(f.Is(kind.Required) && f.Default == "", "Required, and awaited while it is missing.")
		say(true, "%s or %s can take it from %s.", r.Ref, r.Selector, targetKinds(r))
	}
	// The empty string is often allowed too, and means nothing.
	allowed := slices.DeleteFunc(slices.Clone(f.Allowed.Values), func(value string) bool { return value == "" })
	say(len(allowed) > 0, "Allowed values: %s.", model.Plain(strings.Join(allowed, ", ")))
	say(f.Allowed.AnyCase, "Case does not matter.")
	for _, group := range obj.AtLeastOne {
		say(slices.Contains(group, f), "At least one of %s is required.", specNames(group))
	}
	var conflicts []*model.Field
	for _, group := range obj.AtMostOne {
		for _, other := range group {
			if other != f && slices.Contains(group, f) && !slices.Contains(conflicts, other) {
				conflicts = append(conflicts, other)
			}
		}
	}
	say(conflicts != nil, "Conflicts with %s.", specNames(conflicts))
	if f.Is(kind.Sensitive) {
		form := f.SecretForm()
		say(form == model.WholeSecret, "Names a Secret whose keys and values are the map.")
		say(form == model.SecretKeys, "Each item names the key of a Secret that holds one value.")
		say(form == model.SecretKey && f.Type.Shape == kind.ShapeString, "Names the key of a Secret that holds the value.")
		say(form == model.SecretKey && f.Type.Shape != kind.ShapeString, "Names the key of a Secret that holds the value as JSON.")
	}
	say(f.Is(kind.FreeForm), "Free-form: it takes Terraform's nested fields in lowerCamel, and the provider checks them.")
	say(page != "", "See %s", page)
	return strings.Join(sentences, " ")
}

// describeTargets ends a sentence about the ref or the selector of f.
func describeTargets(f *model.Field) string {
	return fmt.Sprintf("what supplies %s: %s.", f.API, targetKinds(f.Reference))
}

func targetKinds(r *model.Reference) string {
	kinds := make([]string, len(r.Targets))
	for i, t := range r.Targets {
		kinds[i] = fmt.Sprintf("the %s of %s (%s)", t.Path, t.Kind.Name, t.Kind.Group)
	}
	return strings.Join(kinds, " or ")
}

func specNames(fields []*model.Field) string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.SpecName()
	}
	return strings.Join(names, ", ")
}
