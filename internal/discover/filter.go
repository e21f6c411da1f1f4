package discover

import (
	"cmp"
	"strings"
)

// A test says whether a resource is selected. It does not apply to one whose kind lacks the attribute.
type test func(*resource) (passes, applies bool)

func hasTags(wanted map[string]string) test {
	return func(r *resource) (passes, applies bool) {
		tags := r.tags()
		for key, value := range wanted {
			if got, has := tags[key]; !has || got != value {
				return false, r.kind.Schema.Field("tags") != nil
			}
		}
		return true, true
	}
}

// isLocated is for a provider that lists all regions at once. West Europe and westeurope are the same.
func isLocated(region string) test {
	plain := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "")) }
	return func(r *resource) (passes, applies bool) {
		return plain(r.text("location")) == plain(region), r.text("location") != ""
	}
}

// narrow unselects the resources that fail a test. Where it does not apply, a resource follows the one
// below which it was listed, or else any that it names, as a bucket's policy does its bucket.
func narrow(all []*resource, by test) {
	passed, handles := map[*resource]bool{}, map[string]bool{}
	for _, r := range all {
		if passes, applies := by(r); passes && applies {
			passed[r] = true
			for _, attribute := range []string{"id", "arn", r.kind.NameArgument} {
				handles[r.text(attribute)] = true
			}
		}
	}
	delete(handles, "")
	// A parent comes before what is listed below it.
	for _, r := range all {
		switch _, applies := by(r); {
		case applies:
		case r.parent != nil:
			passed[r] = passed[r.parent]
		default:
			for _, f := range r.kind.Schema.Fields {
				passed[r] = passed[r] || f.Reference != nil && handles[r.text(f.Name)]
			}
		}
		r.selected = r.selected && passed[r]
	}
}

func (r *resource) tags() map[string]any {
	all, _ := r.attributes["tags_all"].(map[string]any)
	if len(all) == 0 {
		all, _ = r.attributes["tags"].(map[string]any)
	}
	return all
}

func (r *resource) text(attribute string) string {
	value, _ := r.attributes[attribute].(string)
	return value
}

// title is what people call the resource.
func (r *resource) title() string {
	tag, _ := r.tags()["Name"].(string)
	id := r.ExternalName
	switch {
	case strings.HasPrefix(id, "arn:") || strings.HasPrefix(id, "https://"):
		id = id[strings.LastIndexAny(id, ":/")+1:]
	case strings.HasPrefix(id, "/subscriptions/"):
		id = id[strings.LastIndex(id, "/")+1:]
	}
	return cmp.Or(slug(r.text(r.kind.NameArgument)), slug(tag), slug(r.text("name")), slug(id), slug(r.kind.Name))
}
