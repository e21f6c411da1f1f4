package discover

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/engine/kind"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/internal/preview"
)

// contents are what a resource stores. There can be millions, and reading one reads the data, so only their exact name selects them.
var contents = []string{"aws_s3_object", "aws_secretsmanager_secret_version"}

// neededAllTheSame has an argument for each list call whose schema requires none, though it takes exactly one of several.
var neededAllTheSame = map[string]string{"azurerm_mssql_database": "mssql_server_id"}

// A survey has the list calls for a selection of kinds.
type survey struct {
	kinds map[string]*generator.APIKind
	// queries also has the parents that are not wanted themselves.
	queries []preview.Query
	wanted  map[string]bool
	// unlisted has the selected types that get no list call, by the reason.
	unlisted map[string][]string
}

// matches takes a glob for Terraform's name, with or without the provider's prefix, or for the kind.
func matches(glob string, k *generator.APIKind) bool {
	_, short, _ := strings.Cut(k.Resource, "_")
	return slices.ContainsFunc([]string{k.Resource, short, k.Name, k.Name + "." + k.Service, k.Name + "." + k.Group}, func(name string) bool {
		match, _ := path.Match(strings.ToLower(glob), strings.ToLower(name)) // A bad glob matches nothing, which is reported.
		return match
	})
}

func newSurvey(kinds []*generator.APIKind, globs []string) (*survey, error) {
	kinds = slices.DeleteFunc(slices.Clone(kinds), (*generator.APIKind).IsLookup)
	slices.SortFunc(kinds, func(a, b *generator.APIKind) int { return strings.Compare(a.Resource, b.Resource) })
	s := &survey{kinds: map[string]*generator.APIKind{}, wanted: map[string]bool{}, unlisted: map[string][]string{}}
	for _, k := range kinds {
		s.kinds[k.Resource] = k
	}
	for _, glob := range globs {
		if !slices.ContainsFunc(kinds, func(k *generator.APIKind) bool { return matches(glob, k) }) {
			return nil, fmt.Errorf("--kinds: %q matches no kind; see terrakind kinds, and give --all if the cluster has the package with every kind", glob)
		}
	}
	for _, k := range kinds {
		selecting := slices.DeleteFunc(slices.Clone(globs), func(glob string) bool { return !matches(glob, k) })
		var reason string
		switch {
		case len(globs) > 0 && len(selecting) == 0:
			continue
		case k.ListQuery == nil:
			reason = "the Terraform provider has no list call for these"
		case slices.Contains(contents, k.Resource) && !slices.ContainsFunc(selecting, func(glob string) bool { return !strings.ContainsAny(glob, "*?[") }):
			reason = "these hold data, and are listed only if --kinds names them"
		case !s.add(k, kinds, nil):
			reason = "the list call of these needs an argument that no listed type supplies"
		default:
			s.wanted[k.Resource] = true
			continue
		}
		s.unlisted[reason] = append(s.unlisted[reason], k.Resource)
	}
	return s, nil
}

// add puts a kind's query after that of its parent, and reports whether it could. below has the kinds that wait for this one.
func (s *survey) add(k *generator.APIKind, kinds, below []*generator.APIKind) bool {
	if slices.ContainsFunc(s.queries, func(q preview.Query) bool { return q.Resource == k.Resource }) {
		return true
	}
	required := slices.DeleteFunc(slices.Clone(k.ListQuery.Fields), func(f *generator.APIField) bool {
		return !f.Is(kind.Required) && neededAllTheSame[k.Resource] != f.Name
	})
	if len(required) == 0 {
		s.queries = append(s.queries, preview.Query{Resource: k.Resource})
		return true
	}
	// Of two types whose names end alike, the parent is in the same service: mysql_flexible_server for mysql_flexible_database.
	parents := slices.Clone(kinds)
	slices.SortStableFunc(parents, func(a, b *generator.APIKind) int {
		return cmp.Or(sharedPrefix(k.Resource, b.Resource)-sharedPrefix(k.Resource, a.Resource), len(a.Resource)-len(b.Resource))
	})
	for _, parent := range parents {
		if parent.ListQuery == nil || parent == k || slices.Contains(below, parent) {
			continue
		}
		if arguments := supplied(k, required, parent); arguments != nil && s.add(parent, kinds, append(below, k)) {
			s.queries = append(s.queries, preview.Query{Resource: k.Resource, Parent: parent.Resource, Arguments: arguments})
			return true
		}
	}
	return false
}

func sharedPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// supplied returns the parent's attribute for each required argument, or nil. One of the arguments
// must stand for the parent itself. The others, such as the parent's own parent, go by their names.
func supplied(k *generator.APIKind, required []*generator.APIField, parent *generator.APIKind) map[string]string {
	arguments, identified := map[string]string{}, false
	for _, argument := range required {
		attribute := identifying(k, argument.Name, parent)
		identified = identified || attribute != nil
		attribute = cmp.Or(attribute, parent.Schema.Field(argument.Name))
		if attribute == nil || attribute.Type.Shape != kind.ShapeString || argument.Type.Shape != kind.ShapeString {
			return nil
		}
		arguments[argument.Name] = attribute.Name
	}
	if !identified {
		return nil
	}
	return arguments
}

// identifying returns the attribute of the parent that an argument asks for, by the kind's reference or else by the argument's name.
func identifying(k *generator.APIKind, argument string, parent *generator.APIKind) *generator.APIField {
	if own := k.Schema.Field(argument); own != nil && own.Reference != nil {
		for _, target := range own.Reference.Targets {
			if at := slices.IndexFunc(parent.Schema.Fields, func(f *generator.APIField) bool { return f.API == target.Path }); target.Kind == parent && at >= 0 {
				return parent.Schema.Fields[at]
			}
		}
		return nil
	}
	for _, attribute := range []string{"id", "arn", "name"} {
		if noun, cut := strings.CutSuffix(argument, "_"+attribute); cut && strings.HasSuffix(parent.Resource, "_"+noun) {
			return parent.Schema.Field(attribute)
		}
	}
	return nil
}
