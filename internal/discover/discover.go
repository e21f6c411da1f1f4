// Package discover writes manifests for the cloud resources that no object of a cluster stands for.
//
// queries.go chooses the list calls, and the provider's binary makes them. filter.go,
// managed.go and overlap.go choose among what was found, and the rules of terrakind import write the manifests.
package discover

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"github.com/terrakind/terrakind/config"
	"github.com/terrakind/terrakind/generator"
	"github.com/terrakind/terrakind/internal/kube"
	"github.com/terrakind/terrakind/internal/preview"
)

// Options say where to look, and what to write.
type Options struct {
	// Discovery is without its Queries.
	preview.Discovery
	// Style is as for an import. Its Resources are the kinds that the cluster's package has.
	Style generator.ImportOptions
	// Kinds are globs. None means all.
	Kinds []string
	Tags  map[string]string
	// WithSecrets allows manifests that hold secrets. Otherwise such resources are skipped.
	WithSecrets bool
	// Command returns a new command that runs the provider.
	Command func() *exec.Cmd
}

// A Result has the manifests, and says what they lack.
type Result struct {
	*generator.Imported
	// Unlisted has a line for each group of types that have no list call, and Failures one for each call that failed.
	Unlisted, Failures []string
	// Managed counts the selected resources that have an object already.
	Managed int
}

// A resource is one that was found.
type resource struct {
	generator.Existing
	ExternalName    string
	claimed, marked bool
	kind            *generator.APIKind
	parent          *resource
	attributes      map[string]any
	selected        bool
}

type discovery struct {
	Options
	adopter *generator.Adopter
	found   []*resource
	// skipped and notes are added to those of the import.
	skipped, notes []string
}

// Run writes nothing, to the cluster or to the cloud.
func Run(ctx context.Context, cluster *kube.Cluster, p config.Provider, o Options) (*Result, error) {
	adopter, err := generator.NewAdopter(ctx, p, generator.Options{Resources: o.Style.Resources})
	if err != nil {
		return nil, err
	}
	s, err := newSurvey(adopter.Kinds, o.Kinds)
	if err != nil {
		return nil, err
	}
	tests, err := o.tests(p, adopter.Kinds)
	if err != nil {
		return nil, err
	}
	d, result := &discovery{Options: o, adopter: adopter}, &Result{}
	for _, reason := range slices.Sorted(maps.Keys(s.unlisted)) {
		result.Unlisted = append(result.Unlisted, reason+": "+strings.Join(s.unlisted[reason], ", "))
	}
	if result.Failures, err = d.list(s); err != nil {
		return nil, err
	}
	for _, by := range tests {
		narrow(d.found, by)
	}
	known, err := takeCensus(ctx, cluster, p, adopter.Kinds, d.found, o)
	if err != nil {
		return nil, err
	}
	known.giveNames(d.found)
	result.Managed = d.omitManaged(known)
	if result.Imported, err = d.manifests(ctx); err != nil {
		return nil, err
	}
	result.Skipped, result.Notes = append(result.Skipped, d.skipped...), append(result.Notes, d.notes...)
	return result, nil
}

// tests also takes the region out of the request, for a provider whose list calls know none.
func (o *Options) tests(p config.Provider, kinds []*generator.APIKind) ([]test, error) {
	anyHas := func(attribute string) bool {
		return slices.ContainsFunc(kinds, func(k *generator.APIKind) bool { return k.Schema.Field(attribute) != nil })
	}
	var tests []test
	if len(o.Tags) > 0 {
		if !anyHas("tags") {
			return nil, fmt.Errorf("--tag: the resources of %s have no tags", p.Name)
		}
		tests = append(tests, hasTags(o.Tags))
	}
	if o.Region != "" && p.Region == nil {
		if !anyHas("location") {
			return nil, fmt.Errorf("--region: %s has no regions", p.Name)
		}
		tests, o.Region = append(tests, isLocated(o.Region)), ""
	}
	return tests, nil
}

func (d *discovery) list(s *survey) (failures []string, err error) {
	if len(s.queries) == 0 {
		return nil, nil
	}
	d.Queries = s.queries
	listings, err := preview.List(d.Command(), d.Discovery)
	if err != nil {
		return nil, err
	}
	byType := map[string][]*resource{}
	for i, listing := range listings {
		for _, message := range slices.Compact(listing.Errors) {
			failures = append(failures, listing.Resource+": "+message)
		}
		parents := byType[s.queries[i].Parent]
		for _, found := range listing.Found {
			r := &resource{
				Existing:     generator.Existing{Resource: listing.Resource, Attributes: found.Attributes, Identity: found.Identity},
				ExternalName: found.ExternalName, claimed: found.Claimed, marked: found.Marked, kind: s.kinds[listing.Resource], selected: s.wanted[listing.Resource],
			}
			if json.Unmarshal(found.Attributes, &r.attributes) != nil || r.kind == nil {
				return nil, errors.New("the provider's answer does not fit; use terrakind and the provider from one release")
			}
			r.selected = r.selected && !r.isCloudsOwn()
			if found.Parent < len(parents) {
				r.parent = parents[found.Parent]
			}
			byType[listing.Resource] = append(byType[listing.Resource], r)
		}
		// A cloud lists in no fixed order, and two runs should give the same text.
		d.found = append(d.found, slices.SortedFunc(slices.Values(byType[listing.Resource]), func(a, b *resource) int {
			return cmp.Or(strings.Compare(a.ExternalName, b.ExternalName), strings.Compare(a.text("id"), b.text("id")))
		})...)
	}
	return failures, nil
}

// omitManaged omits those that are not selected too, and returns how many of the selected are managed.
func (d *discovery) omitManaged(known *census) (count int) {
	for _, r := range d.found {
		managed := r.claimed || known.holder(r) != nil
		if r.Omitted = managed || !r.selected; managed && r.selected {
			count++
		}
		if reason := known.overlap(r); reason != "" && !r.Omitted {
			r.Omitted, d.skipped = true, append(d.skipped, r.Address()+": "+reason)
		}
		if !r.Omitted && r.marked {
			d.notes = append(d.notes, r.Address()+": its tags show that a Crossplane provider made it; make sure that no other cluster manages it")
		}
	}
	return count
}

func (d *discovery) adopt(ctx context.Context) (*generator.Imported, error) {
	all := make([]generator.Existing, len(d.found))
	for i, r := range d.found {
		all[i] = r.Existing
	}
	return d.adopter.Adopt(ctx, all, d.Style)
}

func (d *discovery) manifests(ctx context.Context) (*generator.Imported, error) {
	imported, err := d.adopt(ctx)
	if err == nil && !d.WithSecrets && d.omitSecretive(slices.Concat(imported.Sensitive, imported.Concealed)) {
		imported, err = d.adopt(ctx)
	}
	for again := d.Style.Manage; again && err == nil && imported.Count > 0; {
		if again, err = d.observeChanging(imported); err == nil {
			imported, err = d.adopt(ctx)
		}
	}
	return imported, err
}

// omitSecretive takes lines of an address and a field. A manifest without the field would not do: once managed, it could remove the value.
func (d *discovery) omitSecretive(lines []string) bool {
	fields := map[string][]string{}
	for _, line := range lines {
		address, path, _ := strings.Cut(line, ": ")
		fields[address] = append(fields[address], path)
	}
	for _, r := range d.found {
		if paths := fields[r.Address()]; paths != nil {
			r.Omitted = true
			d.skipped = append(d.skipped, fmt.Sprintf("%s: %s may hold a secret; give --out DIR or --show-secrets", r.Address(), strings.Join(paths, ", ")))
		}
	}
	return len(fields) > 0
}

// observeChanging plans the manifests, and leaves a resource observed if managing it would change it or fail.
// It reports whether they must be planned again, because some waited for one that failed.
func (d *discovery) observeChanging(imported *generator.Imported) (again bool, err error) {
	documents, err := preview.Read([]string{"-"}, bytes.NewReader(slices.Concat(imported.Secrets, imported.Resources)), d.Namespace)
	if err != nil {
		return false, err
	}
	results, err := preview.Ask(d.Command(), preview.Request{Format: preview.Format, Documents: documents, Namespaces: []string{d.Namespace}, Unapplied: true})
	if err != nil {
		return false, err
	}
	managed := map[[3]string]*resource{}
	for _, r := range d.found {
		if !r.Omitted && !r.Observed {
			managed[[3]string{r.kind.Group, r.kind.Name, r.Name}] = r
		}
	}
	resourceOf := func(result preview.Result) *resource {
		group, _, _ := strings.Cut(result.APIVersion, "/")
		return managed[[3]string{group, result.Kind, result.Name}]
	}
	changing := slices.DeleteFunc(results, func(result preview.Result) bool { return result.Action == preview.None || resourceOf(result) == nil })
	// Where a target fails or would be replaced, what refers to it cannot be judged yet.
	causes := slices.DeleteFunc(slices.Clone(changing), func(result preview.Result) bool {
		return strings.Contains(result.Message, "waiting for") || strings.Contains(fmt.Sprint(result.Changes), "(known after apply)")
	})
	if len(causes) == 0 {
		causes = changing
	}
	for _, result := range causes {
		r := resourceOf(result)
		r.Observed, d.notes = true, append(d.notes, r.Address()+": it is only observed, because "+obstacle(result))
	}
	return len(causes) < len(changing), nil
}

func obstacle(result preview.Result) string {
	if result.Action == preview.Failed {
		return "its plan fails: " + result.Message
	}
	words := []string{"managing it would " + strings.ToLower(result.Action) + " it"}
	for _, c := range result.Changes {
		words = append(words, fmt.Sprintf("%s: %s -> %s", c.Path, c.Current, c.Wanted))
	}
	return strings.Join(words, "; ")
}
