package convert

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator"
)

// A role is one of the ways in which a spec gives an argument.
type role int

const (
	asValue role = iota
	asSecret
	asRef
	asSelector
)

// A slot is what a key of the old API stands for.
type slot struct {
	*generator.APIField
	role role
}

// key is our name for it. It is empty if our field cannot be given in that way.
func (s slot) key() string {
	switch {
	case s.role == asValue && !s.Is(kind.Sensitive), s.role == asSecret && s.Is(kind.Sensitive):
		return s.SpecName()
	case s.role == asRef && s.Reference != nil:
		return s.Reference.Ref
	case s.role == asSelector && s.Reference != nil:
		return s.Reference.Selector
	}
	return ""
}

var (
	roleSuffix = regexp.MustCompile(`^(.+?)(SecretRefs?|Refs?|Selector)$`)
	// An official reference may be called for its target too, as principalArnFromRoleRef is.
	fromTarget = regexp.MustCompile(`From[A-Z]\w*$`)
	attribute  = regexp.MustCompile(`(?:id|arn|name|identifier)$`)
)

// findSlot matches a key by ever looser rules, since upjet's providers name references by hand.
func findSlot(t *generator.APIType, key string) (slot, bool) {
	for _, f := range t.Fields {
		for _, role := range []role{asValue, asSecret, asRef, asSelector} {
			if s := (slot{f, role}); strings.EqualFold(s.key(), key) && s.InSpec() {
				return s, true
			}
		}
	}
	if f := onlyField(t, key, strings.ToLower); f != nil {
		return slot{f, asValue}, true
	}
	m := roleSuffix.FindStringSubmatch(key)
	if m == nil {
		f := cmp.Or(onlyField(t, key, wording), successor(t, key))
		return slot{f, asValue}, f != nil
	}
	stem, role := m[1], asRef
	switch m[2] {
	case "Selector":
		role = asSelector
	case "SecretRef", "SecretRefs":
		if f := onlyField(t, stem, singular); f != nil {
			return slot{f, asSecret}, true
		}
		stem += "Secret"
	}
	if f := successor(t, stem); f != nil {
		return slot{f, role}, true
	}
	for _, same := range []func(string) string{strings.ToLower, singular, target} {
		if f := onlyField(t, stem, same); f != nil {
			return slot{f, role}, true
		}
	}
	// The last rule is for securityGroupIdRefs beside vpcSecurityGroupIds, and the reverse.
	var found []slot
	for _, f := range t.Fields {
		if ours, theirs := target(f.API), target(stem); f.Reference != nil && ours != "" && theirs != "" && (strings.HasSuffix(ours, theirs) || strings.HasSuffix(theirs, ours)) {
			found = append(found, slot{f, role})
		}
	}
	if len(found) != 1 {
		return slot{}, false
	}
	return found[0], true
}

// renamedArguments has those that a major version of a Terraform provider renamed by no rule, and that the
// official providers' earlier API versions keep. Each applies only to a kind that also has the argument beside.
var renamedArguments = map[string]struct{ to, beside string }{
	"name":                        {"db_name", "instance_class"},
	"albTargetGroupArn":           {"lb_target_group_arn", "autoscaling_group_name"},
	"computeEnvironmentName":      {"name", "compute_resources"},
	"replicationGroupDescription": {"description", "replication_group_id"},
	"numberCacheClusters":         {"num_cache_clusters", "replication_group_id"},
	"availabilityZones":           {"preferred_cache_cluster_azs", "replication_group_id"},
	"automaticChannelUpgrade":     {"automatic_upgrade_channel", "default_node_pool"},
	"nodeOsChannelUpgrade":        {"node_os_upgrade_channel", "default_node_pool"},
}

func successor(t *generator.APIType, key string) *generator.APIField {
	if renamed, ok := renamedArguments[key]; ok && t.Field(renamed.beside) != nil {
		return t.Field(renamed.to)
	}
	return nil
}

func onlyField(t *generator.APIType, name string, normal func(string) string) *generator.APIField {
	var found *generator.APIField
	for _, f := range t.Fields {
		if normal(f.API) == normal(name) {
			if found != nil {
				return nil
			}
			found = f
		}
	}
	return found
}

func singular(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), "list"), "s")
}

var (
	pluralWord = regexp.MustCompile(`s([A-Z]|$)`)
	switchName = regexp.MustCompile(`^enable([A-Z].*)$`)
)

// wording is the same for the names that Terraform providers change between
// major versions with no change of meaning: enableX to xEnabled, and path to paths.
func wording(name string) string {
	return strings.ToLower(pluralWord.ReplaceAllString(switchName.ReplaceAllString(name, "${1}Enabled"), "$1"))
}

// target is what a field refers to: "subnet" for subnets and subnetIds alike.
func target(name string) string {
	return attribute.ReplaceAllString(singular(fromTarget.ReplaceAllString(name, "")), "")
}

// isName reports whether an argument could be the one that names its resource.
func isName(f *generator.APIField) bool {
	return f.Type.Shape == kind.ShapeString && !f.Is(kind.Sensitive) && len(f.Allowed.Values) == 0 &&
		(attribute.MatchString(f.Name) || strings.HasSuffix(f.Name, "domain") || strings.HasSuffix(f.Name, "alias"))
}

// nearest suggests a field for a key that is mistyped or was renamed.
func nearest(t *generator.APIType, key string) string {
	best, distance := "", len(key)/4+2
	for _, f := range t.Fields {
		if d := levenshtein.Distance(strings.ToLower(key), strings.ToLower(f.SpecName()), nil); f.InSpec() && d < distance {
			best, distance = f.SpecName(), d
		}
	}
	if best == "" {
		return "remove it"
	}
	return "use " + best + " if that is meant, or remove it"
}
