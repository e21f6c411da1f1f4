package model

import (
	"slices"

	"github.com/terrakind/terrakind/generator/probe"
	"github.com/terrakind/terrakind/generator/released"
)

// An Admission says what the API server lets through though the provider would
// refuse it, because a released CRD did. The provider then says what is wrong, to the objects that it concerns.
type Admission struct {
	Optional, AnyValue bool
	Allowed            probe.Allowed
}

// Admits returns the only values that admission allows, or none if it allows all.
func (f *Field) Admits() probe.Allowed {
	if f.Admission.AnyValue || len(f.Allowed.Values) == 0 {
		return probe.Allowed{}
	}
	all := probe.Allowed{Values: slices.Clip(f.Allowed.Values), AnyCase: f.Allowed.AnyCase || f.Admission.Allowed.AnyCase}
	for _, value := range f.Admission.Allowed.Values {
		if !slices.Contains(all.Values, value) {
			all.Values = append(all.Values, value)
		}
	}
	return all
}

func (f *Field) keepAdmission(r *released.Field) {
	f.Admission = Admission{Optional: !r.Required}
	if !r.Argument {
		return
	}
	f.Admission.AnyValue, f.Admission.Allowed = len(r.Values) == 0, probe.Allowed{Values: r.Values, AnyCase: r.AnyCase}
	if f.MaxItems == 0 || r.MaxItems == 0 || !f.Shown().IsList() {
		f.MaxItems = 0
	} else {
		f.MaxItems = max(f.MaxItems, r.MaxItems)
	}
}

// keepGroups gives obj those groups of the present object that refuse no manifest which was admitted.
func keepGroups(obj *Type, was *released.Object, present *Type) {
	for _, group := range present.AtLeastOne {
		members := obj.standIns(group)
		implied := func(old []string) bool {
			return !slices.ContainsFunc(old, func(name string) bool { return !slices.Contains(terraformNames(group), name) })
		}
		if members != nil && (was == nil || slices.ContainsFunc(was.AtLeastOne, implied)) {
			obj.AtLeastOne = append(obj.AtLeastOne, members)
		}
	}
	for _, group := range present.AtMostOne {
		members := obj.standIns(group)
		old := terraformNames(slices.DeleteFunc(slices.Clone(members), func(f *Field) bool { return f.released == nil || !f.released.Argument }))
		implied := func(other []string) bool {
			return !slices.ContainsFunc(old, func(name string) bool { return !slices.Contains(other, name) })
		}
		if members != nil && (len(old) < 2 || slices.ContainsFunc(was.AtMostOne, implied)) {
			obj.AtMostOne = append(obj.AtMostOne, members)
		}
	}
}

// standIns returns the fields of t for a group of present ones, or nil unless each has exactly one.
func (t *Type) standIns(group []*Field) []*Field {
	var all []*Field
	for _, p := range group {
		found := slices.DeleteFunc(slices.Clone(t.Fields), func(f *Field) bool { return f.present != p })
		if len(found) != 1 {
			return nil
		}
		all = append(all, found[0])
	}
	return all
}

func terraformNames(fields []*Field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}
